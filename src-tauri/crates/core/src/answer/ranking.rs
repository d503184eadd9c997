//! The best passages for one query, and whether they answer it.
//!
//! A search always has a best hit, and no fixed score tells relevant from irrelevant. The reranker's logit together with
//! the share of the question's words does, and less well the cosine in its place. `docs/answers.md` gives the measurements.

use carrel_index::{Tongue, View};

use super::evidence::Weighed;
use super::quoting;
use super::words::{self, MEASURE};
use crate::base::api::SearchMode;
use crate::base::error::Result;
use crate::library::search::{self, Passage, Projection, Reach};
use crate::model;
use crate::session::Call;

const CANDIDATES: usize = 12;
/// The verdict rests on so many of the best.
const JUDGED: usize = 3;
/// What the hybrid score, in ordering, and the share, in judging, count for beside the logit.
const WEIGHT: f32 = 8.0;
/// From this confidence, a passage answers.
const FOUND: f32 = 2.5;
/// From this, it may.
const UNSURE: f32 = 0.0;
/// Below this, the question is about something else.
const FAR: f32 = -3.0;
/// A heading with this share of the question is about it.
const HEADS: f32 = 0.3;
/// Stands in for the share of a question that is in another language than the passage.
const FOREIGN_SHARE: f32 = 0.25;

/// Without the reranker, a passage answers from this relevance.
const BEARS: f32 = 0.88;
/// Below this for every passage, too, the question is about something else.
const NEAR: f32 = 0.68;
/// A small model answers from whatever it is sent, so it is spared more.
const NEAR_FOR_A_SMALL_MODEL: f32 = 0.76;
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

/// How many passages a model gets, and without the reranker, how far below the best one's score they may be.
pub(super) fn appetite(terse: bool) -> (usize, f32) {
    if terse { (3, 0.2) } else { (6, 0.3) }
}

fn relevance(passage: &Passage, share: f32) -> f32 {
    passage.hit.cosine.unwrap_or(UNKNOWN_COSINE) + share / 2.0
}

/// Whether a passage bears on the query that found it, by its words and its cosine.
pub(super) fn bears(view: &View<'_>, query: &str, passage: &Passage) -> bool {
    relevance(passage, view.share(query, &passage.whole())) >= BEARS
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
    let query = &words::without(query, MEASURE.all().chain(party));
    let score = |(at, passage): (usize, Passage)| {
        let (share, logit) = (view.share(query, &texts[at]), logits.get(at).and_then(|logits| logits.first()));
        let is_foreign = share == 0.0 && Tongue::of(&passage.text) != tongue;
        // "Not found" is not said of a clause whose heading is what was asked about.
        let least = if view.share(query, heading(&passage)) >= HEADS { UNSURE } else { f32::MIN };
        Scored {
            order: logit.map_or(passage.hit.score, |logit| logit + WEIGHT * passage.hit.score),
            relevance: relevance(&passage, share),
            confidence: logit.map(|logit| least.max(logit + WEIGHT * if is_foreign { FOREIGN_SHARE } else { share })),
            passage,
        }
    };
    let ranked = judge(passages.into_iter().enumerate().map(score).collect(), terse, |name, value| {
        call.diagnose(name, value.into())
    });
    Ok(Ranked {
        passages: ranked.passages.into_iter().map(|weighed| quoted(&view, query, weighed)).collect(),
        ..ranked
    })
}

fn quoted(view: &View<'_>, query: &str, weighed: Weighed) -> Weighed {
    Weighed { quote: quoting::answer(&weighed.passage.text, |text| view.share(query, text)), ..weighed }
}

fn judge(mut scored: Vec<Scored>, terse: bool, diagnose: impl Fn(&'static str, f32)) -> Ranked {
    let (most, margin) = appetite(terse);
    scored.sort_by(|one, other| other.order.total_cmp(&one.order));
    let best = scored.first().map_or(0.0, |best| best.order);
    scored.retain(|one| one.confidence.is_some() || one.order >= best - margin);
    scored.truncate(most);
    let relevance = scored.iter().map(|one| one.relevance).fold(0.0, f32::max);
    let confidence = scored.iter().take(JUDGED).filter_map(|one| one.confidence).reduce(f32::max);
    diagnose("best_relevance", relevance);
    confidence.into_iter().for_each(|confidence| diagnose("best_confidence", confidence));
    let is_near = relevance >= if terse { NEAR_FOR_A_SMALL_MODEL } else { NEAR };
    let verdict = match confidence {
        Some(FOUND..) => Verdict::Found,
        None if relevance >= BEARS => Verdict::Found,
        Some(UNSURE..) => Verdict::Unsure,
        None if is_near => Verdict::Unsure,
        Some(FAR..) if is_near => Verdict::NotFound,
        _ => Verdict::Far,
    };
    let weigh = |(at, one): (usize, Scored)| {
        let bears = one.confidence.map_or(one.relevance >= BEARS, |confidence| at == 0 || confidence >= UNSURE);
        Weighed { bears: bears && verdict == Verdict::Found, ..Weighed::bearing(one.passage) }
    };
    let mut passages: Vec<Weighed> = scored.into_iter().enumerate().map(weigh).collect();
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
    let Ranked { passages, verdict } =
        judge(passages.into_iter().map(score).collect(), terse, |name, value| call.diagnose(name, value.into()));
    let has_own = passages.iter().any(|weighed| weighed.bears && own(&weighed.passage) >= 0.5);
    let passages = passages
        .into_iter()
        .map(|weighed| quoted(&view, own_words.filter(|_| has_own).unwrap_or(query), weighed))
        .collect();
    Ok(Ranked { passages, verdict: if has_own { verdict } else { verdict.min(Verdict::Unsure) } })
}
