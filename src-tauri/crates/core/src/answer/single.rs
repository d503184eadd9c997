//! What one document says to one question. A conversation takes these steps for each that is named, and a review for each cell.

use std::sync::Arc;

use super::evidence::{CLOSEST, Weighed};
use super::ranking::{Ranked, Verdict};
use super::words::{self, FRAMING, MEASURE, WHETHER};
use super::{glossary, look_up, understand};
use crate::base::api::{CellState, ConversationId};
use crate::base::error::Result;
use crate::library::documents::reading::Quote;
use crate::library::search::papers::Paper;
use crate::library::search::{Projection, Reach};
use crate::session::Call;

/// A quote with this share of a question's words is on the very thing that is asked.
const HAS_IT: f32 = 0.8;
/// From this confidence, so is one in other words.
const SURE: f32 = 12.0;

/// A clause, a term or the parties, if that is what is asked for.
pub(super) async fn looked_up(
    call: &Call,
    conversation: Option<ConversationId>,
    reach: &Reach,
    papers: &[Arc<Paper>],
    query: &str,
) -> Result<Vec<Weighed>> {
    let passages = look_up::find(call, conversation, reach, query).await?;
    match (&passages[..], papers) {
        ([], [paper]) => look_up::parties(call, conversation, paper, query).await,
        _ => Ok(passages),
    }
}

pub(super) async fn ranked(
    call: &Call,
    reach: &Reach,
    query: &str,
    party: Option<&str>,
    terse: bool,
) -> Result<Ranked> {
    // No other clause stands in for one that the outline lacks.
    let clause = look_up::clause(query).unwrap_or_default();
    glossary::rank(call, reach, query, party, terse, |passage| passage.text.contains(&clause)).await
}

/// The evidence for a cell.
pub(crate) struct Finding {
    pub state: CellState,
    /// Best first.
    pub quotes: Vec<Quote>,
    pub others: Vec<Quote>,
}

fn quote(Weighed { passage, quote, .. }: Weighed) -> Quote {
    Quote {
        key: passage.key(),
        start: quote.start as u32,
        page: passage.page,
        text: passage.text[quote].into(),
        place: passage.place,
    }
}

/// Nobody reads every cell of a table, so it takes more to be found there than in a conversation. The reranker's
/// confidence alone does not tell the clause from one on something like it.
async fn is_sure(
    call: &Call,
    reach: &Reach,
    query: &str,
    Weighed { passage, quote, confidence, .. }: &Weighed,
) -> bool {
    let subject = words::without(query, WHETHER.all().chain(MEASURE.all()).chain(FRAMING.all()));
    let quote = format!("{}. {}", passage.place.as_deref().unwrap_or_default(), &passage.text[quote.clone()]);
    let share = call.session.hold::<Projection>().await.view(reach).share(&subject, &quote);
    confidence.is_some_and(|confidence| share >= HAS_IT || confidence >= SURE)
}

/// Only a document that was read in full, and judged by the reranker, is said to lack something.
pub(crate) async fn find(call: &Call, paper: &Arc<Paper>, question: &str, is_complete: bool) -> Result<Finding> {
    let (reach, query) = (Reach::default().narrowed(paper.parts.clone()), understand::spelt_out(question));
    let looked_up = looked_up(call, None, &reach, std::slice::from_ref(paper), &query).await?;
    if !looked_up.is_empty() {
        return Ok(Finding {
            state: CellState::Found,
            quotes: looked_up.into_iter().map(quote).collect(),
            others: Vec::new(),
        });
    }
    let Ranked { passages, verdict } = ranked(call, &reach, &query, None, false).await?;
    let is_sure = match passages.first() {
        Some(first) => is_sure(call, &reach, &query, first).await,
        None => false,
    };
    let (state, shown) = match verdict {
        Verdict::Found if is_sure => (CellState::Found, passages.iter().filter(|one| one.bears).count().min(CLOSEST)),
        Verdict::NotFound | Verdict::Far if is_complete && call.config().store().reranker().is_some() => {
            (CellState::NotFound, 0)
        }
        _ => (CellState::Unsure, CLOSEST),
    };
    let mut quotes = passages.into_iter().map(quote);
    Ok(Finding { state, quotes: quotes.by_ref().take(shown).collect(), others: quotes.collect() })
}
