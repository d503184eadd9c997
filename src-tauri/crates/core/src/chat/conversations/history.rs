//! Search of a member's own history. As with documents, only messages that they may read now are ranked, and each
//! hit is checked again as its text is read.

use std::collections::{BTreeMap, HashSet};

use carrel_access::{Scope, sql};
use carrel_index::{Index, View, pack_terms};

use crate::base::api::{Code, ConversationId, HistoryResult, HistoryResults, SearchHistory};
use crate::base::error::Result;
use crate::base::sentences::{sentences, without_markers};
use crate::library::search;
use crate::session::{Call, Holds, Kept};

/// An excerpt takes in the sentences after its best one up to about this many bytes.
const EXCERPT: usize = 160;

/// The stored terms of a member's messages, which each search goes through. They are loaded by the first.
#[derive(Default)]
struct HistoryIndex {
    /// By number. Numbers only grow, and a message never changes.
    messages: Vec<Stored>,
    /// The last number that was loaded from each half of the conversations.
    last: [i64; 2],
}

struct Stored {
    number: i64,
    conversation_id: ConversationId,
    packed: Vec<u8>,
}

impl Kept for HistoryIndex {
    const HOLDS: Holds = Holds::DerivedText;
}

fn terms(text: &str) -> Vec<u8> {
    pack_terms(&[&without_markers(text)])
}

pub(crate) async fn store_terms(scope: &mut Scope<'_>, number: i64, text: &str) -> Result<()> {
    let sql = sql!("REPLACE INTO message_terms VALUES (?, sealed(?, 'message_terms.packed', ?))");
    scope.query(sql).bind(number).bind(terms(text)).bind(number).run().await?;
    Ok(())
}

/// The messages after the `last` in one half of the conversations, whose ids are random.
async fn load(call: &Call, half: u8, last: i64) -> Result<Vec<Stored>> {
    // A row for each message would take longer to hand over than to read. Without the LIMIT, each is opened twice.
    let sql = sql!(
        "SELECT conversation_id, json_group_array(json_array(number, length(packed))), CAST(group_concat(packed, '') AS BLOB)
         FROM (SELECT * FROM message_terms WHERE (conversation_id >= x'80') = ? AND +number > ? ORDER BY conversation_id LIMIT -1)
         GROUP BY conversation_id"
    );
    let rows: Vec<(_, String, Option<Vec<u8>>)> = call.read().await?.query(sql).bind(half).bind(last).all().await?;
    let mut new = Vec::new();
    for (conversation_id, sizes, all) in rows {
        let mut rest = all.as_deref().unwrap_or_default();
        for (number, length) in serde_json::from_str::<Vec<(i64, usize)>>(&sizes)? {
            new.push(Stored { number, conversation_id, packed: rest.split_off(..length).unwrap_or_default().into() });
        }
    }
    Ok(new)
}

impl HistoryIndex {
    /// Loads what is new. That is most of a first search, so two connections share the work.
    async fn refresh(&mut self, call: &Call) -> Result<()> {
        let (lower, upper) = tokio::try_join!(load(call, 0, self.last[0]), load(call, 1, self.last[1]))?;
        for (last, new) in self.last.iter_mut().zip([lower, upper]) {
            *last = new.iter().map(|message| message.number).fold(*last, i64::max);
            self.messages.extend(new);
        }
        self.messages.sort_by_key(|message| message.number);
        Ok(())
    }

    fn message(&mut self, number: i64) -> &mut Stored {
        let at = self.messages.partition_point(|message| message.number < number);
        &mut self.messages[at]
    }

    async fn for_query(&mut self, query: &str) -> Result<(Index, Vec<i64>)> {
        let (messages, query) = (std::mem::take(&mut self.messages), query.to_owned());
        let scan =
            move || (Index::for_query(&query, &mut messages.iter().map(|one| (one.number, &*one.packed))), messages);
        let made;
        (made, self.messages) = tokio::task::spawn_blocking(scan).await?;
        Ok(made)
    }

    /// Terms that are damaged, or of another version, are made again from the text, and stored unless there is a writer.
    async fn rebuild(&mut self, call: &Call, numbers: Vec<i64>) -> Result<()> {
        let mut by_conversation = BTreeMap::<ConversationId, Vec<i64>>::new();
        numbers
            .into_iter()
            .for_each(|number| by_conversation.entry(self.message(number).conversation_id).or_default().push(number));
        for (conversation, numbers) in by_conversation {
            let mut scope = match call.read_in(conversation).await {
                Err(fault) if fault.code() == Code::NotFound => continue,
                scope => scope?,
            };
            let sql = sql!(
                "SELECT number, text FROM messages WHERE number IN (SELECT value FROM json_each(?)) AND standing < {withheld}"
            );
            let texts: Vec<(i64, String)> = scope.query(sql).bind(serde_json::to_string(&numbers)?).all().await?;
            drop(scope);
            texts.iter().for_each(|(number, text)| self.message(*number).packed = terms(text));
            let Some(mut scope) = call.session.gate.write_if_free().await? else { continue };
            for (number, _) in texts {
                // An erasure meanwhile has taken the row away.
                let sql = sql!(
                    "UPDATE message_terms SET packed = sealed(?, 'message_terms.packed', number) WHERE number = ?"
                );
                scope.query(sql).bind(&self.message(number).packed).bind(number).run().await?;
            }
            // On a full disk they are made again next time.
            let _ = scope.commit().await;
        }
        Ok(())
    }
}

pub(crate) async fn search(call: &Call, request: SearchHistory) -> Result<HistoryResults> {
    let limit = search::checked(&request.query, request.limit.unwrap_or(20))?;
    let mut history = call.session.hold::<HistoryIndex>().await;
    history.refresh(call).await?;
    let mut scope = call.read().await?;
    let filter = call.stage("filter", async { Ok(scope.searchable_messages().await?) });
    let (scanned, admitted) = tokio::join!(history.for_query(&request.query), filter);
    let ((mut index, mut damaged), admitted) = (scanned?, admitted?);
    drop(scope);
    if !damaged.is_empty() {
        let readable = HashSet::<&i64>::from_iter(&admitted);
        damaged.retain(|number| readable.contains(number));
    }
    if !damaged.is_empty() {
        history.rebuild(call, damaged).await?;
        (index, _) = history.for_query(&request.query).await?;
    }
    let view = index.within(&admitted);
    let hits = view.search(Some(&request.query), None, limit);

    let mut results = Vec::new();
    for hit in &hits {
        let mut scope = match call.read_in(history.message(hit.part).conversation_id).await {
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
