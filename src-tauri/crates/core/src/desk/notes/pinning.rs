//! Copying an answer, a quote or a cell into a note, with its sources and its marks.

use crate::chat::conversations::storing::{NewMessage, NewQuote};
use carrel_access::{Error, PassageKey, Scope, SourceSet, sql};
use carrel_words::words;

use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::chat::conversations::messages::{self, Sought, Spans};
use crate::desk::items;
use crate::desk::reviews::{self, Stored, columns};
use crate::library::documents::reading::{self, Quote};
use crate::session::Call;

/// What stands behind it.
enum Behind {
    /// A set of its own, which belongs to no conversation yet.
    Copied(SourceSet),
    Passages(Vec<PassageKey>),
}

struct Pinned {
    text: String,
    spans: Spans,
    grounding: Option<Grounding>,
    ending: Option<Ending>,
    left_out: bool,
    quotes: Vec<Quote>,
    behind: Behind,
}

impl Pinned {
    fn quoting(quotes: Vec<Quote>, behind: Behind) -> Self {
        let spans =
            Spans { head: Some(BlockHead { kind: BlockKind::Quote, ..BlockHead::default() }), ..Spans::default() };
        Self { text: String::new(), spans, grounding: None, ending: None, left_out: false, quotes, behind }
    }
}

async fn answer(scope: &mut Scope<'_>, conversation: ConversationId, id: MessageId) -> Result<Pinned> {
    scope.enter(conversation).await?;
    scope.judge().await?;
    if scope.is_temporary() {
        return Err(Fault::Invalid(words!(desk.temporary)));
    }
    let sql = sql!(
        "SELECT set_id, coalesce((SELECT text FROM messages WHERE id = m.parent_id), '') FROM messages m
         WHERE id = ? AND role = 'assistant' AND standing < {withheld}"
    );
    let (set, question) = scope.query(sql).bind(id).optional().await?.ok_or(Fault::missing(words!(noun.answer)))?;
    let Message { text, grounding, ending, left_out, .. } = messages::one(scope, id).await?;
    let head = Some(BlockHead { kind: BlockKind::Answer, question, decision: None });
    let sql = sql!("SELECT part_id, ordinal, start, page, quote FROM citations WHERE message_id = ? ORDER BY number");
    let quote = |(part, ordinal, start, page, text)| Quote {
        key: PassageKey { part, ordinal },
        start,
        page,
        place: None,
        text,
    };
    let quotes = scope.query(sql).bind(id).all().await?.into_iter().map(quote).collect();
    let (spans, behind) =
        (Spans { head, ..messages::spans(scope, id).await? }, Behind::Copied(scope.copy_sources(Some(set)).await?));
    Ok(Pinned { text, spans, grounding, ending, left_out, quotes, behind })
}

async fn cell(scope: &mut Scope<'_>, review: DeskId, document: DocumentId, column: ColumnId) -> Result<Pinned> {
    scope.enter(DeskKind::Review.at(review)).await?;
    let (question, parts) = (columns::one(scope, column).await?.question, reviews::parts(scope, document).await?);
    let Stored { state, decision, value, quotes, .. } = Stored::read(scope, document, column).await?;
    let (grounding, found) = match state {
        CellState::Found => (Grounding::Grounded, Some(true)),
        CellState::Unsure => (Grounding::Unsure, None),
        CellState::NotFound => (Grounding::NotFound, Some(false)),
        CellState::Changed | CellState::Pending => return Err(Fault::Invalid(words!(desk.not_filled))),
    };
    let head = Some(BlockHead { kind: BlockKind::Cell, question, decision });
    // Any revision may change what the document says to the question.
    let behind = Behind::Passages(
        parts.into_iter().map(PassageKey::whole).chain(quotes.iter().map(|quote| quote.key)).collect(),
    );
    let spans = Spans { head, searched: vec![Sought { document, found }], ..Spans::default() };
    Ok(Pinned { text: value, spans, grounding: Some(grounding), ..Pinned::quoting(quotes, behind) })
}

pub(crate) async fn pin(call: &Call, PinToNote { note, what }: PinToNote) -> Result<MessageId> {
    let mut scope = call.write_in(DeskKind::Note.at(note)).await?;
    let pinned = match what {
        Pinnable::Answer { conversation, message } => answer(&mut scope, conversation, message).await?,
        Pinnable::Citation { conversation, message, number } => {
            let Pinned { quotes, behind, .. } = answer(&mut scope, conversation, message).await?;
            let own = (1..).zip(quotes).find(|(own, _)| *own == number).ok_or(Fault::missing(words!(noun.citation)))?;
            Pinned::quoting(vec![own.1], behind)
        }
        Pinnable::Quote { excerpt } => {
            let quotes = reading::quotes(call, &mut scope, &excerpt).await?;
            let behind = Behind::Passages(quotes.iter().map(|quote| quote.key).collect());
            Pinned::quoting(quotes, behind)
        }
        Pinnable::Cell { review, document, column } => cell(&mut scope, review, document, column).await?,
    };
    scope.enter(note).await?;
    let set = match pinned.behind {
        Behind::Copied(set) => {
            scope
                .query(sql!("UPDATE source_sets SET conversation_id = (SELECT id FROM entered) WHERE id = ?"))
                .bind(set)
                .run()
                .await?;
            set
        }
        Behind::Passages(mut keys) => {
            keys.sort_unstable();
            keys.dedup();
            match scope.record_sources(&keys, &[]).await {
                Err(Error::Withdrawn) => return Err(Fault::Invalid(words!(document.not_searched))),
                set => set?,
            }
        }
    };
    let id = MessageId::random();
    let block = NewMessage {
        sources: Some(set),
        grounding: pinned.grounding,
        ending: pinned.ending,
        left_out: pinned.left_out,
        spans: Some(serde_json::to_string(&pinned.spans)?),
        text: &pinned.text,
        ..NewMessage::default()
    };
    block.store(&mut scope, id).await?;
    for (number, Quote { key, start, page, text, .. }) in (1_u32..).zip(pinned.quotes) {
        NewQuote { passage: key, page, start: start.into(), text: &text }.store(&mut scope, id, number).await?;
    }
    super::place(&mut scope, id, None).await?;
    items::commit(scope).await.map(|()| id)
}
