//! Checks a sentence against the sentences that should back it. Values are compared as values, and so are names,
//! negation, "may" and "must", opposites and conditions.
//!
//! ```
//! use carrel_claims::{Finding, Source, check};
//!
//! let sources = [Source { sentence: "Interest runs at 1.5% a month.", ..Source::default() }];
//! assert_eq!(check("Monthly interest runs at 1.5 percent.", "", &sources), Finding::Backed(vec![0]));
//! assert_eq!(check("Interest runs at 15% a month.", "", &sources), Finding::Contradicted(0));
//! ```
//!
//! This crate is internal to Carrel: its interface may change in any release.

mod compare;
mod lexicon;
mod numbers;
mod terms;

use std::collections::HashSet;

use compare::{Pair, content};
use lexicon::Lexicon;
use terms::{Condition, Term, Word};

/// A claim is close to a sentence if no more than this share of its words is new.
const MOST_NEW: f32 = 0.3;
/// With more new words than this it adds something, which an entailment model often overlooks.
const MOST_NEW_WORDS: usize = 4;
/// A sentence with so many conditions backs only its own words.
const MANY_CASES: usize = 4;
/// A claim is about a sentence that holds this share of its words.
const ABOUT: f32 = 0.5;
/// The same for the question that a "yes" or a "no" answers.
const ASKS: f32 = 0.7;
/// So many sentences are compared with a claim.
const CANDIDATES: usize = 4;
/// Of a longer claim or sentence, in bytes, nothing is said. Comparing takes more than linear time.
const LONGEST: usize = 3000;

/// A sentence of the evidence, and what may fill in its gaps.
#[derive(Clone, Copy, Default)]
pub struct Source<'a> {
    /// It alone can back a number, a negation or a verb.
    pub sentence: &'a str,
    /// The sentence before it, to which it may point.
    pub before: &'a str,
    /// Its passage, whose names it may mean.
    pub passage: &'a str,
    /// Its document's name, its clause and the names of its columns.
    pub label: &'a str,
}

/// How a claim stands. The numbers are places among the sources.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// These say all that it says.
    Backed(Vec<usize>),
    /// Nothing in it is at odds with these, but it has words that they lack.
    Reworded {
        /// In the order of its clauses.
        sources: Vec<usize>,
        /// The new words are few, and none stands in another's place.
        is_close: bool,
        /// An English entailment model can decide.
        is_english: bool,
    },
    /// This one says otherwise.
    Contradicted(usize),
    /// None says it. This one, if any, comes near.
    Unbacked(Option<usize>),
    /// It is a "yes" or a "no" that depends on the sentences after it, or only leads in to them.
    Empty,
}

impl Finding {
    fn sources(&self) -> Option<&[usize]> {
        if let Self::Backed(sources) | Self::Reworded { sources, .. } = self { Some(sources) } else { None }
    }
}

/// Checks a sentence of an answer to `question`. Of two sources that fit alike, the earlier is taken.
pub fn check(claim: &str, question: &str, sources: &[Source<'_>]) -> Finding {
    if claim.len() > LONGEST {
        return Finding::Unbacked(None);
    }
    let question = &question[..question.floor_char_boundary(LONGEST)];
    // A claim is too short to tell its language by, and one that is backed has that of its source.
    let written: HashSet<&str> = terms::tokens(claim).filter(|token| token.contains(char::is_alphabetic)).collect();
    let shared = |source: &&Source| terms::tokens(source.sentence).filter(|token| written.contains(token)).count();
    let nearest = sources.iter().max_by_key(shared).filter(|source| shared(source) > 0);
    let lexicon = Lexicon::of(&format!("{claim} {}", nearest.map_or(question, |source| source.passage)));
    let read = |source: &Source| {
        if source.sentence.len() > LONGEST { Vec::new() } else { terms::of(source.sentence, &lexicon) }
    };
    let sentences = sources.iter().map(read).collect();
    let checker = Checker { lexicon, question: terms::of(question, &lexicon), sources, sentences };
    match lexicon.answer(claim) {
        None => {
            let claim = terms::of(claim, &lexicon);
            let repeats = |source: usize| {
                checker.pair(&claim, source).overlap(&claim, &checker.question) == content(&claim).count()
            };
            match checker.claim(&claim) {
                // It gives the question back, without what was asked for.
                Finding::Backed(sources) | Finding::Reworded { sources, .. }
                    if lexicon.is_open(question) && repeats(sources[0]) =>
                {
                    Finding::Unbacked(Some(sources[0]))
                }
                finding => finding,
            }
        }
        Some((is_yes, rest)) => match (checker.yes_or_no(is_yes), checker.claim(&terms::of(rest, &lexicon))) {
            (Finding::Backed(_), Finding::Empty) if asks_for_more(question) => Finding::Empty,
            (answer @ Finding::Contradicted(_), _) | (answer, Finding::Empty) => answer,
            (_, rest) => rest,
        },
    }
}

/// Whether a yes or a no would leave a question unanswered.
///
/// ```
/// assert!(carrel_claims::asks_for_more("Under which law is the lease made?"));
/// assert!(!carrel_claims::asks_for_more("May the tenant leave when the lease ends?"));
/// ```
pub fn asks_for_more(question: &str) -> bool {
    Lexicon::of(question).seems_open(question)
}

/// Whether a sentence gives a date, or an amount with its unit, in figures or in words.
///
/// ```
/// assert!(carrel_claims::has_quantity("The goods are warranted for ninety days."));
/// assert!(!carrel_claims::has_quantity("The goods are warranted as clause 1.3 says."));
/// ```
pub fn has_quantity(sentence: &str) -> bool {
    let terms = terms::of(&sentence[..sentence.floor_char_boundary(LONGEST)], &Lexicon::of(sentence));
    terms.iter().filter_map(Term::value).any(|value| value.unit.is_some() || value.is_date())
}

struct Checker<'a> {
    lexicon: Lexicon,
    question: Vec<Term>,
    sources: &'a [Source<'a>],
    sentences: Vec<Vec<Term>>,
}

impl Checker<'_> {
    fn pair<'a>(&'a self, claim: &'a [Term], source: usize) -> Pair<'a> {
        Pair {
            claim,
            sentence: &self.sentences[source],
            question: &self.question,
            is_english: self.lexicon.code == "en",
        }
    }

    /// The sources that hold most of a claim, each with its share.
    fn nearest(&self, claim: &[Term]) -> Vec<(usize, f32)> {
        let held = |source| self.pair(claim, source).overlap(claim, &self.sentences[source]);
        let mut nearest: Vec<(usize, usize)> = (0..self.sources.len()).map(|source| (source, held(source))).collect();
        nearest.retain(|(_, held)| *held > 0);
        nearest.sort_by_key(|(_, held)| std::cmp::Reverse(*held));
        let share = |(source, held): (usize, usize)| (source, held as f32 / content(claim).count() as f32);
        nearest.into_iter().take(CANDIDATES).map(share).collect()
    }

    /// A "yes" claims what was asked. It is judged only where a sentence has the question's words.
    fn yes_or_no(&self, is_yes: bool) -> Finding {
        let Some(&(source, share)) = self.nearest(&self.question).first() else { return Finding::Empty };
        let pair = self.pair(&self.question, source);
        if share < ASKS || self.question.contains(&Term::Not) || pair.merges_exception() || pair.drops_condition() {
            return Finding::Empty;
        }
        match (pair.turns_negation(), is_yes) {
            (true, true) => Finding::Contradicted(source),
            (true, false) => Finding::Backed(vec![source]),
            _ => match (self.against(&self.question, source), is_yes) {
                (Finding::Backed(_), false) => Finding::Contradicted(source),
                (backed @ Finding::Backed(_), true) => backed,
                _ => Finding::Empty,
            },
        }
    }

    fn claim(&self, claim: &[Term]) -> Finding {
        let whole = self.one_clause(claim);
        let clauses: Vec<&[Term]> = claim.split(|term| *term == Term::Break(Condition::None)).collect();
        if matches!(whole, Finding::Backed(_)) || clauses.len() < 2 {
            return whole;
        }
        // It may draw on several sentences.
        let mut findings: Vec<Finding> = clauses.into_iter().map(|clause| self.one_clause(clause)).collect();
        findings.retain(|finding| *finding != Finding::Empty);
        let Some(all) = findings.iter().map(Finding::sources).collect::<Option<Vec<_>>>() else { return whole };
        let mut sources = all.concat();
        sources.dedup();
        // Clauses of one sentence have been compared with it already.
        if sources.len() < 2 {
            return whole;
        }
        if findings.iter().all(|finding| matches!(finding, Finding::Backed(_))) {
            return Finding::Backed(sources);
        }
        let is_close = !findings.iter().any(|finding| matches!(finding, Finding::Reworded { is_close: false, .. }));
        Finding::Reworded { sources, is_close, is_english: self.lexicon.code == "en" }
    }

    fn one_clause(&self, claim: &[Term]) -> Finding {
        if content(claim).next().is_none() {
            return if claim.contains(&Term::Not) { Finding::Unbacked(None) } else { Finding::Empty };
        }
        let nearest = self.nearest(claim);
        let Some(&(best, share)) = nearest.first() else { return Finding::Unbacked(None) };
        let findings: Vec<Finding> = nearest.iter().map(|(source, _)| self.against(claim, *source)).collect();
        let is_backed = |(finding, (_, other)): &(&Finding, &(usize, f32))| {
            matches!(finding, Finding::Backed(_))
                && (*other == share || !matches!(findings[0], Finding::Contradicted(_)))
        };
        if let Some((backed, _)) = findings.iter().zip(&nearest).find(is_backed) {
            return backed.clone();
        }
        let tied = findings.iter().zip(&nearest).filter(|(_, (_, other))| *other == share).map(|(finding, _)| finding);
        match tied.clone().find(|finding| matches!(finding, Finding::Contradicted(_))).unwrap_or(&findings[0]) {
            reworded @ Finding::Reworded { .. } if share >= MOST_NEW => reworded.clone(),
            _ if share < ABOUT => Finding::Unbacked(None),
            contradicted @ Finding::Contradicted(_) => contradicted.clone(),
            _ => Finding::Unbacked(Some(best)),
        }
    }

    fn against(&self, claim: &[Term], source: usize) -> Finding {
        let (pair, unbacked) = (self.pair(claim, source), Finding::Unbacked(Some(source)));
        let Source { before, passage, label, .. } = self.sources[source];
        let [before, label] = [before, label].map(|text| terms::of(text, &self.lexicon));
        // The number of its clause or page is no part of what it claims.
        let is_reference =
            |term: &Term| term.value().is_some_and(|value| value.unit.is_none()) && pair.holds(&label, term);
        let claim =
            Vec::from_iter(claim.iter().filter(|term| !is_reference(term) || pair.holds(pair.sentence, term)).cloned());
        let pair = self.pair(&claim, source);
        if pair.contradicts() {
            return Finding::Contradicted(source);
        }
        if !self.lexicon.is_listed {
            return if is_excerpt(&pair) { Finding::Backed(vec![source]) } else { unbacked };
        }
        let mut new = Vec::new();
        for term in pair.lacking().filter(|term| term.word().is_none_or(Word::is_source) || !pair.holds(&label, term)) {
            match term {
                // A count of what it lists, or a year from the sentence before, is for the entailment model to judge.
                Term::Value(value)
                    if value.unit.is_none() && (value.keys[0].len() == 1 || pair.holds(&before, term)) =>
                {
                    new.push(term)
                }
                Term::Value(_) => return unbacked,
                Term::Word(word) if word.stem == "each" || word.is_source() && !pair.displaces_beside(term, -1) => {}
                _ if term.is_name() && !pair.holds(&terms::of(passage, &self.lexicon), term) => return unbacked,
                _ if term.is_name() && !pair.displaces_beside(term, -1) => {}
                _ if pair.holds(&before, term) && !pair.displaces(term) => {}
                _ => new.push(term),
            }
        }
        if new.len() > MOST_NEW_WORDS || pair.drops_condition() || pair.brings_other_party() {
            return unbacked;
        }
        let is_recast = pair.merges_exception();
        if new.is_empty() && !is_recast {
            return Finding::Backed(vec![source]);
        }
        // An entailment model takes one case's outcome for another's.
        if pair.sentence.iter().filter(|term| **term == Term::Break(Condition::Loose)).count() >= MANY_CASES {
            return unbacked;
        }
        let are_few = new.len() as f32 <= MOST_NEW * content(&claim).count() as f32;
        let is_close = are_few && !is_recast && !new.iter().any(|term| term.value().is_some() || pair.displaces(term));
        Finding::Reworded { sources: vec![source], is_close, is_english: pair.is_english }
    }
}

/// Without a list of a language's words, only whole clauses of the sentence count as backed, or a value alone.
fn is_excerpt(pair: &Pair) -> bool {
    let claim: Vec<&Term> = content(pair.claim).collect();
    let stretches: Vec<&[Term]> = pair.sentence.split(|term| !term.is_content()).collect();
    let is_run = |from: usize| {
        (from + 1..=stretches.len()).map(|to| stretches[from..to].concat()).any(|run| {
            run.len() == claim.len() && claim.iter().zip(&run).all(|(claimed, stated)| pair.is_same(claimed, stated))
        })
    };
    matches!(claim[..], [value @ Term::Value(_)] if pair.holds(pair.sentence, value))
        || (0..stretches.len()).any(is_run)
}
