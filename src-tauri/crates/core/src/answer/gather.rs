//! Finds the evidence for a question, in the way that suits what it asks and of which documents.

use std::sync::Arc;

use super::evidence::{CLOSEST, Evidence, Weighed};
use super::follow_up::{self, Kind};
use super::ranking::{self, Ranked, Verdict};
use super::totals;
use super::understand::{self, Asked, Origin};
use super::words::{REQUEST, TOTAL};
use super::{changes, glossary, look_up, single};
use crate::base::api::Grounding;
use crate::base::error::Result;
use crate::base::sentences::sentences;
use crate::chat::context::{Budget, history};
use crate::chat::conversations::Question;
use crate::chat::conversations::messages::{self, Sought};
use crate::chat::memory::{self, proposal};
use crate::library::records::named;
use crate::library::search::papers::{self, Paper};
use crate::library::search::{self, Passage, Projection, Reach};
use crate::session::Call;

/// So many named documents each get their own evidence. More are searched as one.
const MOST_APART: usize = 4;
/// Each of several gets so many passages.
const PASSAGES_EACH: usize = 2;
/// A memory or an earlier question with this share of a question's words may answer it.
const RECALLS: f32 = 0.5;

/// The rows whose keys the question names, and then what a search finds.
pub(super) async fn evidence(
    call: &Call,
    reach: &Reach,
    question: &Question,
    budget: Option<&Budget>,
) -> Result<Evidence> {
    let terse = budget.is_some_and(|budget| budget.terse);
    let searched = Gatherer { call, reach, question, terse, kind: follow_up::kind(&question.text) }.searched().await?;
    let selected = selected(call, question).await?;
    if let Some(first) = selected.first().filter(|_| budget.is_some() || !searched.bearing().contains(&true)) {
        let sought = vec![Sought { document: first.passage.document, found: None }];
        let is_new =
            |other: &Weighed| other.bears && selected.iter().all(|own| own.passage.key() != other.passage.key());
        let others = Vec::from_iter(searched.into_weighed().filter(is_new));
        let evidence = Evidence::of(selected.into_iter().chain(others)).within(sought);
        // Without a model, nothing says that they answer.
        return Ok(if budget.is_some() { evidence } else { evidence.in_doubt() });
    }
    let rows = named::rows(call, question.conversation, &question.text).await?;
    if searched.totals().is_some() {
        return Ok(searched);
    }
    if rows.is_empty() {
        // A row that a search has found is no total.
        let best = Vec::from_iter(searched.passages().first().map(|passage| passage.hit.part));
        let is_partial = TOTAL.is_in(&question.text) && named::has_table(call, question.conversation, &best).await?;
        return Ok(if is_partial { searched.in_doubt() } else { searched });
    }
    // Other rows of the same table would only be mistaken for the one that was asked for.
    let is_elsewhere = |other: &Weighed| rows.iter().all(|row| row.document != other.passage.document);
    let others: Vec<_> = searched.into_weighed().filter(is_elsewhere).collect();
    Ok(Evidence::of(rows.into_iter().map(Weighed::bearing).chain(others)))
}

/// The words that the member has selected and asks about, as far as they may still be searched.
async fn selected(call: &Call, question: &Question) -> Result<Vec<Weighed>> {
    let mut scope = call.read_in(question.conversation).await?;
    let selected = messages::spans(&mut scope, question.id).await?.selected;
    let passages = search::read_passages(&mut scope, &Vec::from_iter(selected.iter().map(|(key, _)| *key))).await?;
    let quoted = |passage: Passage| {
        let (_, quote) = selected.iter().find(|(key, _)| *key == passage.key())?.clone();
        Some(Weighed { quote, ..Weighed::bearing(passage) })
    };
    Ok(passages.into_iter().filter_map(quoted).collect())
}

struct Gatherer<'a> {
    call: &'a Call,
    reach: &'a Reach,
    question: &'a Question,
    terse: bool,
    kind: Kind,
}

fn general() -> Evidence {
    Evidence::of([]).or_else(Grounding::General)
}

impl Gatherer<'_> {
    async fn searched(&self) -> Result<Evidence> {
        let Self { call, reach, question, kind, .. } = *self;
        if reach.is_nothing() {
            return Ok(general());
        }
        let asked = understand::question(call, reach, question).await?;
        let unsearched = || Vec::from_iter(asked.papers.iter().map(|paper| Sought { document: paper.id, found: None }));
        if kind == Kind::SmallTalk || (kind == Kind::AboutUs && question.parent.is_some()) {
            return Ok(general().within(unsearched()));
        }
        // "My rate is 140 euros" asks nothing, so it is not told that the documents do not answer it.
        if proposal::statement(&question.text).is_some() && sentences(&question.text).len() == 1 {
            let bearing = self.rank(reach, &question.text).await?.passages.into_iter().filter(|found| found.bears);
            return Ok(Evidence::of(bearing).or_else(Grounding::General).within(unsearched()));
        }
        if let Some(changes) = changes::evidence(call, question, &asked).await? {
            return Ok(changes);
        }
        if asked.origin != Origin::Unknown
            && let Some(totals) = totals::evidence(call, &asked.reach(reach), question, &asked.query).await?
        {
            return Ok(totals.within(unsearched()));
        }
        let evidence = match &asked.origin {
            Origin::Unknown => Evidence::of([]).or_else(Grounding::NotFound),
            Origin::Everywhere => self.anywhere(reach, &asked.query).await?,
            _ => self.in_scope(&asked).await?,
        };
        let is_open = matches!(evidence.unless_backed(), Grounding::NotFound | Grounding::Unsure);
        let is_the_models = is_open && (REQUEST.is_in(&question.text) || self.is_recalled(&asked).await?);
        Ok(if is_the_models { evidence.or_else(Grounding::General).within(unsearched()) } else { evidence })
    }

    async fn rank(&self, reach: &Reach, query: &str) -> Result<Ranked> {
        glossary::rank(self.call, reach, query, None, self.terse, |_| true).await
    }

    /// What one document of a scope, or all of a large one, has for the question.
    async fn of_papers(&self, asked: &Asked, papers: &[Arc<Paper>]) -> Result<Ranked> {
        let party = if let Origin::Party(name) = &asked.origin { Some(name.as_str()) } else { None };
        let (reach, conversation) = (self.reach.narrowed(papers::parts(papers)), Some(self.question.conversation));
        match single::looked_up(self.call, conversation, &reach, papers, &asked.query).await? {
            passages if passages.is_empty() => single::ranked(self.call, &reach, &asked.query, party, self.terse).await,
            passages => Ok(Ranked { passages, verdict: Verdict::Found }),
        }
    }

    async fn anywhere(&self, reach: &Reach, query: &str) -> Result<Evidence> {
        let looked_up = look_up::find(self.call, Some(self.question.conversation), reach, query).await?;
        if !looked_up.is_empty() {
            return Ok(Evidence::of(looked_up));
        }
        if let Some(evidence) = self.following(reach).await? {
            return Ok(evidence);
        }
        let Ranked { passages, verdict } = self.rank(reach, query).await?;
        Ok(match verdict {
            Verdict::Far => Evidence::of([]),
            Verdict::Found => Evidence::of(passages),
            // Carrel does not know that the question was meant for the documents.
            Verdict::NotFound | Verdict::Unsure => Evidence::of(passages).or_else(Grounding::Unsure),
        })
    }

    /// The evidence for a question that leans on the turns before it.
    async fn following(&self, reach: &Reach) -> Result<Option<Evidence>> {
        let Self { call, question, terse, kind, .. } = *self;
        if kind == Kind::Standalone || question.parent.is_none() {
            return Ok(None);
        }
        let earlier =
            history::recent(&mut call.read_in(question.conversation).await?, question.parent, follow_up::REACH).await?;
        let Some(in_context) = follow_up::in_context(&question.text, &earlier) else { return Ok(None) };
        let own_words = (kind == Kind::Leaning).then_some(question.text.as_str());
        let Ranked { mut passages, verdict } =
            ranking::rank_follow_up(call, reach, &in_context, own_words, terse).await?;
        passages.retain(|_| verdict != Verdict::Far);
        let mut is_sure = verdict == Verdict::Found;
        if kind == Kind::Leaning && !is_sure {
            // It may only look like a follow-up.
            if let Some(best) = self.rank(reach, &question.text).await?.passages.into_iter().find(|found| found.bears) {
                passages.retain(|other| other.passage.key() != best.passage.key());
                passages.insert(passages.len().min(1), best);
                passages.truncate(ranking::appetite(terse).most);
                is_sure = true;
            }
        }
        // The earlier turn's passages always bear on a query that repeats it. Only the answer shows if they did here.
        Ok(Some(if is_sure { Evidence::of(passages) } else { Evidence::of(passages).or_else(Grounding::Unrelated) }))
    }

    async fn in_scope(&self, asked: &Asked) -> Result<Evidence> {
        let sought = |found: &dyn Fn(usize) -> Option<bool>| {
            Vec::from_iter(
                asked.papers.iter().enumerate().map(|(at, paper)| Sought { document: paper.id, found: found(at) }),
            )
        };
        let (is_kept, whole) = (asked.origin == Origin::Kept, asked.reach(self.reach));
        if is_kept
            && self.kind == Kind::Bare
            && let Some(evidence) = self.following(&whole).await?
        {
            return Ok(evidence.within(sought(&|_| None)));
        }
        let mut each = Vec::new();
        for papers in asked.papers.chunks(if asked.papers.len() > MOST_APART { usize::MAX } else { 1 }) {
            each.push(self.of_papers(asked, papers).await?);
        }
        let verdicts: Vec<Verdict> = each.iter().map(|ranked| ranked.verdict).collect();
        let best = verdicts.iter().copied().max().unwrap_or(Verdict::Far);
        if best != Verdict::Found
            && let Some(evidence) = self.otherwise(asked, &whole, best).await?
        {
            return Ok(evidence.within(sought(&|_| None)));
        }
        each.retain(|ranked| ranked.verdict == best || best != Verdict::Found);
        let most = match (each.len(), best) {
            (1, Verdict::Found) => usize::MAX,
            (1, _) => CLOSEST,
            _ => PASSAGES_EACH,
        };
        // Each document's best comes before any second best.
        let mut placed: Vec<(usize, Weighed)> =
            each.into_iter().flat_map(|ranked| ranked.passages.into_iter().take(most).enumerate()).collect();
        placed.sort_by_key(|(place, _)| *place);
        let found = |at: usize| match verdicts.get(at).filter(|_| verdicts.len() == asked.papers.len()) {
            Some(Verdict::Unsure) | None if best == Verdict::Unsure => None,
            Some(verdict) => Some(*verdict == Verdict::Found),
            None => (best != Verdict::Found).then_some(false),
        };
        let evidence = Evidence::of(placed.into_iter().map(|(_, weighed)| weighed)).within(sought(&found));
        Ok(match best {
            Verdict::Found => evidence,
            Verdict::Unsure => evidence.or_else(Grounding::Unsure),
            // A table answers through its totals, which a model gets from a tool.
            _ if named::has_table(self.call, self.question.conversation, &papers::parts(&asked.papers)).await? => {
                evidence.or_else(Grounding::Unsure)
            }
            _ => evidence.or_else(Grounding::NotFound),
        })
    }

    /// What is left to try for a question that did not name its documents, and that those do not answer.
    async fn otherwise(&self, asked: &Asked, scope: &Reach, verdict: Verdict) -> Result<Option<Evidence>> {
        Ok(match &asked.origin {
            Origin::Party(name) => {
                let speaks_of_it = |passage: &Passage| {
                    let mut words = passage.text.split(|letter: char| !letter.is_alphanumeric());
                    !scope.has(passage.hit.part)
                        && words.any(|word| word.contains(char::is_uppercase) && word.to_lowercase() == *name)
                };
                let others = ranking::rank(self.call, self.reach, &asked.query, None, self.terse, speaks_of_it).await?;
                (others.verdict == Verdict::Found).then(|| Evidence::of(others.passages))
            }
            Origin::Kept => {
                match self.following(scope).await?.filter(|evidence| evidence.unless_backed() == Grounding::Unbacked) {
                    None if verdict == Verdict::Far
                        && self.rank(self.reach, &asked.query).await?.verdict == Verdict::Far =>
                    {
                        Some(Evidence::of([]))
                    }
                    evidence => evidence,
                }
            }
            _ => None,
        })
    }

    /// Whether what the member has said may answer it.
    async fn is_recalled(&self, asked: &Asked) -> Result<bool> {
        let Question { conversation, parent, text, .. } = self.question;
        let mut scope = self.call.read_in(*conversation).await?;
        let memories = memory::for_prompt(&mut scope, text).await?.into_iter().take(CLOSEST).map(|memory| memory.text);
        let earlier =
            history::recent(&mut scope, *parent, follow_up::REACH).await?.into_iter().map(|exchange| exchange.question);
        drop(scope);
        let projection = self.call.session.hold::<Projection>().await;
        let view = projection.view(self.reach);
        let mut said = memories.chain(earlier.filter(|said| !said.contains(['?', '？'])));
        Ok(asked.origin != Origin::Named && said.any(|said| view.share(text, &said) >= RECALLS))
    }
}
