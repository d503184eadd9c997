//! The best passages for one query, and whether they answer it.
//!
//! A search always has a best hit, and no fixed score tells relevant from irrelevant. The reranker's logit together with
//! the share of the question's words does, and less well the cosine in its place. `docs/answers.md` gives the measurements.

use carrel_index::{Tongue, View};

use super::evidence::Weighed;
use super::quoting;
use super::words::{self, CLAUSE, MEASURE, QUANTITY, WHETHER};
use crate::base::api::SearchMode;
use crate::base::error::Result;
use crate::library::search::{self, Passage, Projection, Reach};
use crate::model;
use crate::session::Call;

pub(super) const CANDIDATES: usize = 12;
/// The verdict rests on so many of the best.
const JUDGED: usize = 3;
/// What the hybrid score, in ordering, and the share, in judging, count for beside the logit.
const WEIGHT: f32 = 8.0;
/// From this confidence, a passage answers.
const FOUND: f32 = 2.5;
/// From this, it may.
const UNSURE: f32 = 0.0;
/// A passage that is further than this behind the best adds nothing to it.
const BEHIND: f32 = 7.0;
/// Below this, the question is about something else.
const FAR: f32 = -3.0;
/// A heading with this share of the question is about it.
const HEADS: f32 = 0.3;
/// A passage with this share of a question has the clause of which it asks whether there is one.
const HAS_IT: f32 = 0.8;
/// What it adds to a sentence's share, in choosing the quote, that it has the kind of thing that is asked for.
const HAS_QUANTITY: f32 = 0.35;
/// Stands in for the share of a question that is in another language than the passage.
const FOREIGN_SHARE: f32 = 0.25;

/// Without the reranker, a passage answers from this relevance.
const BEARS: f32 = 0.88;
/// Stands in for the cosine of a passage that has no vector yet, so that half of the question's words suffice.
const UNKNOWN_COSINE: f32 = 0.63;

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    /// The question is about something else.
    Far,
    NotFound,
    Unsure,
    Found,
}

pub(super) struct Ranked {
    /// Best first.
    pub passages: Vec<Weighed>,
    pub verdict: Verdict,
}

/// What is kept of a ranking.
#[derive(Clone, Copy)]
pub(super) struct Appetite {
    pub most: usize,
    /// Without the reranker, how far below the best one's score a passage may be.
    pub margin: f32,
    /// Below this relevance for every passage, the question is about something else.
    pub near: f32,
}

/// A small model answers from whatever it is sent, so it is spared more.
pub(super) fn appetite(terse: bool) -> Appetite {
    if terse { Appetite { most: 3, margin: 0.2, near: 0.76 } } else { Appetite { most: 6, margin: 0.3, near: 0.68 } }
}

fn relevance(passage: &Passage, share: f32) -> f32 {
    passage.hit.cosine.unwrap_or(UNKNOWN_COSINE) + share / 2.0
}

/// Of the clause or section in which a passage stands.
fn heading(passage: &Passage) -> &str {
    let place = passage.place.as_deref().unwrap_or_default();
    place.strip_prefix("cl. ").map_or(place, |rest| rest.split_once(' ').map_or("", |(_, heading)| heading))
}

/// A clause's later passages do not say what it is about.
fn with_heading(passage: &Passage) -> String {
    let heading = heading(passage);
    if passage.text.contains(heading) { passage.whole() } else { format!("{heading}. {}", passage.whole()) }
}

struct Scored {
    passage: Passage,
    order: f32,
    relevance: f32,
    /// `None` without the reranker.
    confidence: Option<f32>,
}

async fn candidates(call: &Call, reach: &Reach, query: &str) -> Result<Vec<Passage>> {
    let mut passages = search::retrieve(call, reach, query, SearchMode::Hybrid, CANDIDATES).await?;
    passages.retain(|passage| !quoting::lists_contents(&passage.text));
    Ok(passages)
}

/// Headers, footers and tables of contents have a question's words, and answer none.
pub(super) fn is_furniture(passage: &Passage) -> bool {
    passage.is_margin || quoting::lists_contents(&passage.text)
}

/// `party` is a name in the query that stands all over the documents in `reach`, and so tells nothing.
pub(super) async fn rank(
    call: &Call,
    reach: &Reach,
    query: &str,
    party: Option<&str>,
    terse: bool,
    admits: impl Fn(&Passage) -> bool,
) -> Result<Ranked> {
    let mut passages = candidates(call, reach, query).await?;
    passages.retain(admits);
    weigh(call, reach, query, party, appetite(terse), passages).await
}

/// Orders what a search has found, judges it, and cuts each passage to its quote.
pub(super) async fn weigh(
    call: &Call,
    reach: &Reach,
    query: &str,
    party: Option<&str>,
    appetite: Appetite,
    passages: Vec<Passage>,
) -> Result<Ranked> {
    let texts: Vec<String> = passages.iter().map(with_heading).collect();
    let logits = match call.config().store().reranker().filter(|_| !texts.is_empty()) {
        Some(reranker) => {
            let pairs: Vec<[&str; 2]> = texts.iter().map(|text| [query, text]).collect();
            call.stage("rerank", async { Ok(model::worker(call).await?.score(&reranker, &pairs).await?) }).await?
        }
        None => Vec::new(),
    };
    let projection = call.session.hold::<Projection>().await;
    let (view, tongue) = (projection.view(reach), Tongue::of(query));
    let (asked, is_whether) = (query, WHETHER.is_in(query));
    let beside_the_point = WHETHER.all().chain(CLAUSE.all().filter(|_| is_whether)).chain(MEASURE.all()).chain(party);
    let query = &words::without(query, beside_the_point);
    let score = |(at, passage): (usize, Passage)| {
        let (share, logit) = (view.share(query, &texts[at]), logits.get(at).and_then(|logits| logits.first()));
        let is_foreign = share == 0.0 && Tongue::of(&passage.text) != tongue;
        // "Not found" is not said of a clause whose heading is what was asked about.
        let least = if view.share(query, heading(&passage)) >= HEADS { UNSURE } else { f32::MIN };
        // A clause on something like it is no "yes".
        let most = if is_whether && share < HAS_IT && !is_foreign { UNSURE } else { f32::MAX };
        let counted = if is_foreign { FOREIGN_SHARE } else { share };
        Scored {
            order: logit.map_or(passage.hit.score, |logit| logit + WEIGHT * passage.hit.score),
            relevance: relevance(&passage, share),
            confidence: logit.map(|logit| (logit + WEIGHT * counted).clamp(least, most)),
            passage,
        }
    };
    let ranked = judge(call, passages.into_iter().enumerate().map(score).collect(), appetite);
    Ok(Ranked {
        passages: ranked.passages.into_iter().map(|weighed| quoted(&view, asked, query, weighed)).collect(),
        ..ranked
    })
}

/// `query` has the words of the question that an answer may repeat.
fn quoted(view: &View<'_>, question: &str, query: &str, weighed: Weighed) -> Weighed {
    let (wants_quantity, heading) = (QUANTITY.is_in(question), heading(&weighed.passage));
    let fit = |text: &str| match wants_quantity && carrel_claims::has_quantity(text) {
        true => view.share(query, &format!("{heading}. {text}")) + HAS_QUANTITY,
        false => view.share(query, text),
    };
    Weighed { quote: quoting::answer(&weighed.passage.text, heading, fit), ..weighed }
}

fn judge(call: &Call, mut scored: Vec<Scored>, Appetite { most, margin, near }: Appetite) -> Ranked {
    scored.sort_by(|one, other| other.order.total_cmp(&one.order));
    let would_answer = |one: &Scored| one.confidence.map_or(one.relevance >= BEARS, |confidence| confidence >= FOUND);
    let footer = Vec::from_iter(scored.extract_if(.., |one| one.passage.is_margin)).into_iter().find(would_answer);
    let best = scored.first().map_or(0.0, |best| best.order);
    scored.retain(|one| one.confidence.is_some() || one.order >= best - margin);
    scored.truncate(most);
    let relevance = scored.iter().map(|one| one.relevance).fold(0.0, f32::max);
    let confidence = scored.iter().take(JUDGED).filter_map(|one| one.confidence).reduce(f32::max);
    call.diagnose("best_relevance", relevance.into());
    confidence.into_iter().for_each(|confidence| call.diagnose("best_confidence", confidence.into()));
    let is_near = relevance >= near;
    let least = confidence.map_or(UNSURE, |best| UNSURE.max(best - BEHIND));
    let verdict = match confidence {
        Some(FOUND..) => Verdict::Found,
        None if relevance >= BEARS => Verdict::Found,
        Some(UNSURE..) => Verdict::Unsure,
        None if is_near => Verdict::Unsure,
        Some(FAR..) if is_near => Verdict::NotFound,
        _ => Verdict::Far,
    };
    // An invoice has its account's number in the footer. That is no evidence, but "not found" would be untrue.
    let footer = footer.filter(|_| verdict != Verdict::Found);
    let verdict = if footer.is_some() { Verdict::Unsure } else { verdict };
    let weigh = |(at, one): (usize, Scored)| {
        let bears = one.confidence.map_or(one.relevance >= BEARS, |confidence| at == 0 || confidence >= least);
        Weighed {
            bears: bears && verdict == Verdict::Found,
            confidence: one.confidence,
            ..Weighed::bearing(one.passage)
        }
    };
    let mut passages: Vec<Weighed> = footer.into_iter().chain(scored).take(most).enumerate().map(weigh).collect();
    passages.sort_by_key(|weighed| !weighed.bears);
    Ranked { passages, verdict }
}

/// For a follow-up, the query mostly repeats the turn before, which the reranker would only find again. Passages with the
/// follow-up's `own_words` go first, and it is found only if one has them.
pub(super) async fn rank_follow_up(
    call: &Call,
    reach: &Reach,
    query: &str,
    own_words: Option<&str>,
    terse: bool,
) -> Result<Ranked> {
    let passages = candidates(call, reach, query).await?;
    let projection = call.session.hold::<Projection>().await;
    let view = projection.view(reach);
    let own = |passage: &Passage| own_words.map_or(0.0, |words| view.share(words, &passage.whole()));
    let score = |passage: Passage| Scored {
        order: passage.hit.score + own(&passage),
        relevance: relevance(&passage, view.share(query, &passage.whole()).max(own(&passage))),
        confidence: None,
        passage,
    };
    let Ranked { passages, verdict } = judge(call, passages.into_iter().map(score).collect(), appetite(terse));
    let has_own = passages.iter().any(|weighed| weighed.bears && own(&weighed.passage) >= 0.5);
    let passages = passages
        .into_iter()
        .map(|weighed| {
            quoted(&view, own_words.unwrap_or_default(), own_words.filter(|_| has_own).unwrap_or(query), weighed)
        })
        .collect();
    Ok(Ranked { passages, verdict: if has_own { verdict } else { verdict.min(Verdict::Unsure) } })
}
