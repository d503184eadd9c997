//! Search of a member's own history. As with documents, only messages that they may read now are ranked, and each
//! hit is checked again as its text is read.

use std::collections::HashMap;

use carrel_access::{Scope, sql};
use carrel_index::{Index, View, pack_terms};

use crate::base::api::{Code, ConversationId, HistoryResult, HistoryResults, SearchHistory};
use crate::base::error::Result;
use crate::base::sentences::{sentences, without_markers};
use crate::library::search;
use crate::session::{Call, Holds, Kept};

/// An excerpt takes in the sentences after its best one up to about this many bytes.
const EXCERPT: usize = 160;

/// A session's index of messages, each under its number. It is filled by the first search.
#[derive(Default)]
struct HistoryIndex {
    index: Index,
    conversations: HashMap<i64, ConversationId>,
    /// Numbers only grow, and a message never changes.
    loaded_through: i64,
}

impl Kept for HistoryIndex {
    const HOLDS: Holds = Holds::DerivedText;
}

fn terms(text: &str) -> Vec<u8> {
    pack_terms(&[&without_markers(text)])
}

pub(crate) async fn store_terms(scope: &mut Scope<'_>, number: i64, text: &str) -> Result<()> {
    scope.query(sql!("REPLACE INTO message_terms VALUES (?, ?)")).bind(number).bind(terms(text)).run().await?;
    Ok(())
}

impl HistoryIndex {
    /// Loads what is new, and gives the messages that may be searched.
    async fn refresh(&mut self, call: &Call) -> Result<Vec<i64>> {
        let mut scope = call.read().await?;
        let sql = sql!("SELECT number, conversation_id, packed FROM message_terms WHERE number > ? ORDER BY number");
        let rows: Vec<(i64, ConversationId, Vec<u8>)> = scope.query(sql).bind(self.loaded_through).all().await?;
        let admitted = scope.searchable_messages().await?;
        drop(scope);
        for (number, conversation, packed) in rows {
            if self.index.insert(number, &packed, &[]).is_err() {
                self.rebuild(call, conversation, number).await?;
            }
            self.conversations.insert(number, conversation);
            self.loaded_through = number;
        }
        Ok(admitted)
    }

    /// Terms that are damaged, or of another version, are made again from the text. Those of a message that is withheld
    /// or in the Trash wait for a later session.
    async fn rebuild(&mut self, call: &Call, conversation: ConversationId, number: i64) -> Result<()> {
        let mut scope = match call.write_in(conversation).await {
            Err(fault) if fault.code() == Code::NotFound => return Ok(()),
            scope => scope?,
        };
        let sql = sql!("SELECT text FROM messages WHERE number = ? AND standing < {withheld}");
        if let Some((text,)) = scope.query(sql).bind(number).optional::<(String,)>().await? {
            store_terms(&mut scope, number, &text).await?;
            self.index.insert(number, &terms(&text), &[]).map_err(|_| carrel_access::VaultError::DamagedDatabase)?;
        }
        Ok(scope.commit().await?)
    }
}

pub(crate) async fn search(call: &Call, request: SearchHistory) -> Result<HistoryResults> {
    let limit = search::checked(&request.query, request.limit.unwrap_or(20))?;
    let mut history = call.session.hold::<HistoryIndex>().await;
    let admitted = call.stage("filter", history.refresh(call)).await?;
    let view = history.index.within(&admitted);
    let hits = view.search(Some(&request.query), None, limit);

    let mut results = Vec::new();
    for hit in &hits {
        let mut scope = match call.read_in(history.conversations[&hit.part]).await {
            Err(fault) if fault.code() == Code::NotFound => continue,
            scope => scope?,
        };
        let sql = sql!(
            "SELECT c.id AS conversation_id, c.title, m.id AS message_id, m.role, m.created_at, m.text
                   FROM entered c, messages m WHERE m.number = ? AND m.standing < {withheld}"
        );
        let found: Option<HistoryResult> = scope.query(sql).bind(hit.part).optional().await?;
        results.extend(found.map(|found| HistoryResult { text: excerpt(&view, &request.query, &found.text), ..found }));
    }
    call.note(|details| (details.hits, details.kept) = (Some(hits.len() as u32), Some(results.len() as u32)));
    Ok(HistoryResults { results })
}

fn excerpt(view: &View<'_>, query: &str, message: &str) -> String {
    let text = without_markers(message);
    let sentences = sentences(&text);
    let scored = sentences.iter().map(|sentence| (view.share(query, &text[sentence.clone()]), sentence));
    let Some((_, best)) = scored.rev().max_by(|one, other| one.0.total_cmp(&other.0)) else { return text };
    let ends = sentences.iter().map(|sentence| sentence.end).filter(|end| *end <= best.start + EXCERPT);
    text[best.start..ends.fold(best.end, usize::max)].into()
}
