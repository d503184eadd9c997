//! Writing a message or a note's block, and its quotes, into the entered conversation.

use carrel_access::{PassageKey, Scope, SourceSet, sql};

use crate::base::api::{DocumentId, Ending, Grounding, MessageId, Time};
use crate::base::error::Result;

/// With sources it is derived text, and without them the member's own words.
#[derive(Default)]
pub(crate) struct NewMessage<'a> {
    pub parent: Option<MessageId>,
    pub sources: Option<SourceSet>,
    pub read_all: Option<DocumentId>,
    pub grounding: Option<Grounding>,
    pub ending: Option<Ending>,
    pub left_out: bool,
    /// By default, now.
    pub created_at: Option<Time>,
    /// JSON, as are `tools`.
    pub spans: Option<String>,
    pub text: &'a str,
    pub reasoning: &'a str,
    pub tools: &'a str,
}

impl NewMessage<'_> {
    /// Gives its number.
    pub(crate) async fn store(self, scope: &mut Scope<'_>, id: MessageId) -> Result<i64> {
        let sql = sql!(
            ", new (id, parent, sources, read_all, grounding, ending, left_out, created_at, spans, text, reasoning, tools)
                 AS (VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))
             INSERT INTO messages (id, conversation_id, parent_id, role, set_id, read_all, grounding, ending, left_out, created_at,
                 spans, text, reasoning, tools)
             SELECT new.id, entered.id, parent, iif(sources IS NULL, 'user', 'assistant'), sources, read_all, grounding, ending,
                 left_out, coalesce(new.created_at, now), sealed(spans, 'messages.spans', new.id), sealed(text, 'messages.text', new.id),
                 sealed(reasoning, 'messages.reasoning', new.id), sealed(tools, 'messages.tools', new.id)
             FROM new, entered, me"
        );
        let [text, reasoning, tools] = [self.text, self.reasoning, self.tools].map(|text| scope.keep(text));
        let values = scope.query(sql).bind(id).bind(self.parent).bind(self.sources).bind(self.read_all);
        let values = values.bind(self.grounding).bind(self.ending).bind(self.left_out).bind(self.created_at);
        let number = values.bind(self.spans).bind(text).bind(reasoning).bind(tools).insert().await?;
        if let Some(sources) = self.sources {
            scope.note_unrelated(sources).await?;
        }
        Ok(number)
    }
}

pub(crate) struct NewQuote<'a> {
    pub passage: PassageKey,
    pub page: Option<u32>,
    /// In its passage, in bytes.
    pub start: i64,
    pub text: &'a str,
}

impl NewQuote<'_> {
    pub(crate) async fn store(self, scope: &mut Scope<'_>, message: MessageId, number: u32) -> Result<()> {
        let sql = sql!(
            ", new (message, number) AS (VALUES (?, ?))
             INSERT INTO citations (message_id, number, part_id, ordinal, page_number, start, quote)
             SELECT message, number, ?, ?, ?, ?, sealed(?, 'citations.quote', message, number) FROM new"
        );
        let text = scope.keep(self.text);
        let values = scope.query(sql).bind(message).bind(number).bind(self.passage.part).bind(self.passage.ordinal);
        values.bind(self.page).bind(self.start).bind(text).run().await?;
        Ok(())
    }
}
