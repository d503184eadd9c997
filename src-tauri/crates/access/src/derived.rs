//! What came from some documents: the text that had a passage of them in its prompt, and what only descends from that.

use std::collections::BTreeSet;

use sqlx::SqliteConnection;

use crate::repeating::{telling, words_of};
use crate::{ConversationId, DocumentId, MemberId, Result, Scope, SourceSet};

/// How much of what came from a document goes with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It all stays.
    Nothing,
    /// What had a passage of it in its prompt, and whatever descends from that and repeats a name, a number or a rare word of it.
    Repeating,
    /// All that descends from it.
    Descendants,
}

/// A source set with a passage of the documents behind it.
#[derive(sqlx::FromRow)]
pub(crate) struct Derived {
    pub id: i64,
    pub member_id: MemberId,
    conversation_id: Option<ConversationId>,
    /// It goes under [`Reach::Repeating`].
    pub repeats: bool,
    /// `None` while it is being written, in a temporary chat, and where it is another member's. What cannot be looked at goes,
    text: Option<String>,
    /// unless its member's session found that it repeats nothing of these documents.
    is_unrelated: bool,
    /// It is the set of an answer, a summary or a memory that is stored.
    pub is_stored: bool,
}

/// What an erasure would take of derived text.
#[derive(Default)]
pub struct Loss {
    /// The conversation of each of the member's own answers and summaries.
    pub conversations: Vec<ConversationId>,
    /// The sets of their memories.
    pub memories: Vec<SourceSet>,
    /// How many of other members'.
    pub others: u32,
}

/// `documents` is a JSON list.
pub(crate) async fn of(connection: &mut SqliteConnection, documents: &str) -> Result<Vec<Derived>> {
    let sql = unscoped!(
        "WITH RECURSIVE derived (id, is_direct, document) AS (
             SELECT s.set_id, s.is_direct, p.document_id FROM json_each(?) CROSS JOIN parts p ON p.document_id = unhex(value, '-')
             CROSS JOIN source_passages s ON s.part_id = p.id
             UNION SELECT l.set_id, 0, document FROM derived JOIN source_links l ON l.inherited_id = derived.id
         )
         SELECT s.id, s.member_id, s.conversation_id, max(is_direct) AS repeats,
             min(instr(coalesce(s.unrelated, ''), hex(document))) > 0 AS is_unrelated,
             c.session IS NULL AND coalesce(m.id, y.id, x.id) IS NOT NULL AS is_stored,
             iif(c.session IS NULL, coalesce(
                 opened(m.text, 'messages.text', m.id) || ' ' || opened(m.reasoning, 'messages.reasoning', m.id)
                     || ' ' || opened(m.tools, 'messages.tools', m.id),
                 opened(y.text, 'summaries.text', s.id), opened(x.text, 'memories.text', x.id)), NULL) AS text
         FROM derived d CROSS JOIN source_sets s ON s.id = d.id LEFT JOIN conversations c ON c.id = s.conversation_id
         LEFT JOIN messages m ON m.set_id = s.id LEFT JOIN summaries y ON y.set_id = s.id LEFT JOIN memories x ON x.set_id = s.id
         WHERE s.least_standing < {erased} GROUP BY s.id"
    );
    let mut all: Vec<Derived> = sql.on(connection).bind(documents).all().await?;
    let later = all.iter().filter(|one| !one.repeats).filter_map(|one| one.text.as_deref());
    let mut later = BTreeSet::from_iter(later.flat_map(words_of));
    if !later.is_empty() {
        let known = known_of(connection, documents, &all).await?;
        later = telling(connection, &known, documents, &later).await?;
    }
    for one in &mut all {
        let repeats = |text: &str| words_of(text).iter().any(|word| later.contains(word));
        one.repeats = one.repeats || one.text.as_deref().map_or(!one.is_unrelated, repeats);
    }
    Ok(all)
}

/// Later text can know only what reached a prompt. For a document whose text is gone, the answers and their quotes stand in
/// for that.
async fn known_of(connection: &mut SqliteConnection, documents: &str, all: &[Derived]) -> Result<Vec<String>> {
    let sql = unscoped!(
        "WITH own AS (SELECT p.id FROM json_each(?1) CROSS JOIN parts p ON p.document_id = unhex(value, '-'))
         SELECT 1, x.context || ' ' || x.text FROM own CROSS JOIN passages x ON x.part_id = own.id
         WHERE EXISTS (SELECT 1 FROM source_passages WHERE part_id = own.id AND ordinal IN (x.ordinal, 0xffffffff))
         UNION ALL SELECT 0, coalesce(opened(quote, 'citations.quote', message_id, number), '') FROM citations WHERE part_id IN own"
    );
    let texts: Vec<(bool, String)> = sql.on(connection).bind(documents).all().await?;
    let is_gone = !texts.iter().any(|(is_passage, _)| *is_passage);
    let answers = all.iter().filter(|one| is_gone && one.repeats).filter_map(|one| one.text.clone());
    Ok(texts.into_iter().map(|(_, text)| text).chain(answers).collect())
}

impl Scope<'_> {
    /// What would go with these documents under [`Reach::Repeating`], and what more under [`Reach::Descendants`]. For
    /// administrators.
    pub async fn losses(&mut self, documents: &[DocumentId]) -> Result<[Loss; 2]> {
        self.require_admin()?;
        let mut losses = [Loss::default(), Loss::default()];
        for one in of(self.link.connection(), &serde_json::to_string(documents)?).await? {
            let loss = &mut losses[usize::from(!one.repeats)];
            match one.conversation_id {
                _ if !one.is_stored || one.member_id != self.member => loss.others += u32::from(one.is_stored),
                Some(conversation) => loss.conversations.push(conversation),
                None => loss.memories.push(SourceSet(one.id)),
            }
        }
        Ok(losses)
    }
}
