//! Finding the passages for a question, and telling which of them bear on it.
//!
//! A search always has a best hit, and no fixed cosine tells relevant from irrelevant. The cosine together with
//! the share of the question's words does. `docs/answers.md` gives the measurements.

use super::evidence::{Evidence, Weighed};
use super::follow_up::{self, Kind};
use crate::base::api::{Grounding, SearchMode};
use crate::base::error::Result;
use crate::base::sentences::sentences;
use crate::chat::context::history;
use crate::chat::conversations::Question;
use crate::chat::memory::proposal;
use crate::library::records::named;
use crate::library::search::{self, Passage, Projection, Reach};
use crate::session::Call;

/// From here a passage bears on the question.
const BEARS: f32 = 0.88;
/// Below this for every passage, none is sent: they would only distract the model, and tie the answer to
/// documents that it has nothing from.
const WORTH_SENDING: f32 = 0.68;
/// A small model answers from whatever it is sent, so it is spared more.
const WORTH_SENDING_TO_A_SMALL_MODEL: f32 = 0.76;
/// Stands in for the cosine of a passage that has no vector yet, so that half of the question's words suffice.
const UNKNOWN_COSINE: f32 = 0.63;

const FOLLOW_UP_CANDIDATES: usize = 12;

/// How many passages a model gets, and how far below the best one's score they may be.
fn appetite(terse: bool) -> (usize, f32) {
    if terse { (3, 0.2) } else { (6, 0.3) }
}

/// The rows whose keys the question names, and then what a search finds.
pub(super) async fn gather(call: &Call, reach: &Reach, question: &Question, terse: bool) -> Result<Evidence> {
    let searched = searched(call, reach, question, terse).await?;
    let rows = named::rows(call, question.conversation, &question.text).await?;
    if rows.is_empty() {
        return Ok(searched);
    }
    // Other rows of the same table would only be mistaken for the one that was asked for.
    let is_elsewhere = |other: &Weighed| rows.iter().all(|row| row.document != other.passage.document);
    let others: Vec<_> = searched.into_weighed().filter(is_elsewhere).collect();
    Ok(Evidence::of(rows.into_iter().map(Weighed::bearing).chain(others)))
}

async fn searched(call: &Call, reach: &Reach, question: &Question, terse: bool) -> Result<Evidence> {
    let kind = follow_up::kind(&question.text);
    if kind == Kind::SmallTalk || (kind == Kind::AboutUs && question.parent.is_some()) || reach.is_nothing() {
        return Ok(Evidence::of([]).or_else(Grounding::General));
    }
    let alone = async || find(call, reach, &question.text, None, terse).await;
    // "My rate is 140 euros" asks nothing, so it is not told that the documents do not answer it.
    if proposal::statement(&question.text).is_some() && sentences(&question.text).len() == 1 {
        let bearing = alone().await?.into_iter().filter(|found| found.bears);
        return Ok(Evidence::of(bearing.map(Found::weighed)).or_else(Grounding::General));
    }
    let earlier = match (kind, question.parent) {
        (Kind::Standalone, _) | (_, None) => Vec::new(),
        _ => {
            history::recent(&mut call.read_in(question.conversation).await?, question.parent, follow_up::REACH).await?
        }
    };
    let Some(in_context) = follow_up::in_context(&question.text, &earlier) else {
        return Ok(Evidence::of(alone().await?.into_iter().map(Found::weighed)));
    };

    let own_words = (kind == Kind::Leaning).then_some(question.text.as_str());
    let mut found = find(call, reach, &in_context, own_words, terse).await?;
    let mut is_sure = found.iter().any(|found| found.holds_own_words);
    if kind == Kind::Leaning && !is_sure {
        // It may only look like a follow-up.
        if let Some(best) = alone().await?.into_iter().find(|found| found.bears) {
            found.retain(|other| other.passage.key() != best.passage.key());
            found.insert(found.len().min(1), best);
            found.truncate(appetite(terse).0);
            is_sure = true;
        }
    }
    let evidence = Evidence::of(found.into_iter().map(Found::weighed));
    // The earlier turn's passages always bear on a query that repeats it. Only the answer shows if they did here.
    Ok(if is_sure { evidence } else { evidence.or_else(Grounding::Unrelated) })
}

struct Found {
    passage: Passage,
    score: f32,
    relevance: f32,
    bears: bool,
    holds_own_words: bool,
}

impl Found {
    fn weighed(self) -> Weighed {
        Weighed { passage: self.passage, bears: self.bears }
    }
}

fn relevance(passage: &Passage, share: f32) -> f32 {
    passage.hit.cosine.unwrap_or(UNKNOWN_COSINE) + share / 2.0
}

/// Whether a passage bears on the query that found it.
pub(super) fn bears(view: &carrel_index::View<'_>, query: &str, passage: &Passage) -> bool {
    relevance(passage, view.share(query, &passage.whole())) >= BEARS
}

/// The passages that are worth sending. For a follow-up, the query mostly repeats the turn before, so more are
/// looked at, and those with the follow-up's `own_words` go first.
async fn find(call: &Call, reach: &Reach, query: &str, own_words: Option<&str>, terse: bool) -> Result<Vec<Found>> {
    let (most, margin) = appetite(terse);
    let limit = if own_words.is_some() { FOLLOW_UP_CANDIDATES } else { most };
    let passages = search::retrieve(call, reach, query, SearchMode::Hybrid, limit).await?;
    let projection = call.session.hold::<Projection>().await;
    let view = projection.view(reach);
    let weigh = |passage: Passage| {
        let own = own_words.map_or(0.0, |words| view.share(words, &passage.whole()));
        let relevance = relevance(&passage, view.share(query, &passage.whole()).max(own));
        let bears = relevance >= BEARS;
        Found { score: passage.hit.score + own, relevance, bears, holds_own_words: bears && own >= 0.5, passage }
    };
    let mut found: Vec<Found> = passages.into_iter().map(weigh).collect();
    found.sort_by(|one, other| other.score.total_cmp(&one.score));
    let best = found.first().map_or(0.0, |found| found.score);
    found.retain(|found| found.score >= best - margin);
    found.truncate(most);
    let highest = found.iter().map(|found| found.relevance).fold(0.0, f32::max);
    call.diagnose("best_relevance", highest.into());
    if highest < if terse { WORTH_SENDING_TO_A_SMALL_MODEL } else { WORTH_SENDING } {
        found.clear();
    }
    Ok(found)
}
