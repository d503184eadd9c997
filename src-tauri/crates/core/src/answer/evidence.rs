//! The passages for one prompt. A step that would change them gives new evidence instead.

use std::ops::Range;

use carrel_access::PassageKey;

use crate::base::api::Grounding;
use crate::chat::conversations::messages::Sought;
use crate::library::search::Passage;

/// So many passages are shown where none answers.
pub(super) const CLOSEST: usize = 3;

/// A passage, and whether it bears on what was asked.
pub(crate) struct Weighed {
    pub passage: Passage,
    pub bears: bool,
    /// The bytes of its text that answer.
    pub quote: Range<usize>,
    /// Where the reranker has judged it.
    pub confidence: Option<f32>,
}

impl Weighed {
    pub(crate) fn bearing(passage: Passage) -> Self {
        Self { quote: 0..passage.text.len(), passage, bears: true, confidence: None }
    }
}

/// Carrel's own answer.
#[derive(Clone)]
pub(super) struct Totals {
    /// For each passage of the evidence, what its table comes to, as Markdown.
    pub texts: Vec<String>,
    /// All of each table, so that any change to one marks the answer.
    pub behind: Vec<PassageKey>,
    /// Its one text says what has changed between two documents.
    pub is_comparison: bool,
}

/// Best first.
#[derive(Clone)]
pub(super) struct Evidence {
    passages: Vec<Passage>,
    bearing: Vec<bool>,
    quotes: Vec<Range<usize>>,
    /// The question's scope. Empty if it has none.
    sought: Vec<Sought>,
    unless_backed: Grounding,
    totals: Option<Totals>,
}

impl Evidence {
    pub(super) fn of(weighed: impl IntoIterator<Item = Weighed>) -> Self {
        let (passages, bearing, quotes): (_, Vec<bool>, _) =
            weighed.into_iter().map(|one| (one.passage, one.bears, one.quote)).collect();
        let unless_backed = if bearing.contains(&true) { Grounding::Unbacked } else { Grounding::Unrelated };
        Self { passages, bearing, quotes, sought: Vec::new(), unless_backed, totals: None }
    }

    pub(super) fn passages(&self) -> &[Passage] {
        &self.passages
    }

    pub(super) fn keys(&self) -> Vec<PassageKey> {
        let behind = self.totals.iter().flat_map(|totals| &totals.behind);
        self.passages.iter().map(Passage::key).chain(behind.copied()).collect()
    }

    pub(super) fn adding_up(self, totals: Totals) -> Self {
        Self { totals: Some(totals), ..self }
    }

    /// What the table of each passage comes to, if that is the answer.
    pub(super) fn totals(&self) -> Option<&[String]> {
        self.totals.as_ref().map(|totals| &totals.texts[..])
    }

    pub(super) fn is_comparison(&self) -> bool {
        self.totals.as_ref().is_some_and(|totals| totals.is_comparison)
    }

    /// Otherwise a model would fill a gap from its own knowledge, or do sums. A small one cannot tell whether a named
    /// document's closest passages answer, and guesses.
    pub(super) fn is_for_a_model(&self, terse: bool) -> bool {
        let would_guess = terse && self.unless_backed == Grounding::Unsure && !self.sought.is_empty();
        self.unless_backed != Grounding::NotFound && self.totals.is_none() && !would_guess
    }

    /// For each passage, whether it bears on the question.
    pub(super) fn bearing(&self) -> &[bool] {
        &self.bearing
    }

    pub(super) fn into_weighed(self) -> impl Iterator<Item = Weighed> {
        let each = self.passages.into_iter().zip(self.bearing).zip(self.quotes);
        each.map(|((passage, bears), quote)| Weighed { passage, bears, quote, confidence: None })
    }

    /// What is shown of it: the quotes that answer, or else the closest. Each has its passage's place in the evidence.
    pub(super) fn shown(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let is_shown =
            |(at, _): &(usize, Range<usize>)| self.bearing[*at] || !self.bearing.contains(&true) && *at < CLOSEST;
        self.quotes.iter().cloned().enumerate().filter(is_shown)
    }

    pub(super) fn within(self, sought: Vec<Sought>) -> Self {
        Self { sought, ..self }
    }

    pub(super) fn sought(&self) -> &[Sought] {
        &self.sought
    }

    /// How the answer stands if no passage turns out to back it.
    pub(super) fn unless_backed(&self) -> Grounding {
        self.unless_backed
    }

    pub(super) fn or_else(self, unless_backed: Grounding) -> Self {
        Self { unless_backed, ..self }
    }

    /// Its passages are only the closest.
    pub(super) fn in_doubt(self) -> Self {
        Self { bearing: vec![false; self.passages.len()], unless_backed: Grounding::Unsure, ..self }
    }

    /// The number that a passage has in the prompt, or would get.
    pub(super) fn number_of(&self, key: PassageKey) -> usize {
        self.passages.iter().position(|known| known.key() == key).unwrap_or(self.passages.len()) + 1
    }

    /// With a passage that a tool has found.
    pub(super) fn with(mut self, Weighed { passage, bears, quote, .. }: Weighed) -> Self {
        let at = self.number_of(passage.key()) - 1;
        if at == self.passages.len() {
            self.passages.push(passage);
            self.bearing.push(false);
            self.quotes.push(quote);
        }
        self.bearing[at] |= bears;
        if bears && matches!(self.unless_backed, Grounding::Unrelated | Grounding::Unsure) {
            self.or_else(Grounding::Unbacked)
        } else {
            self
        }
    }

    pub(super) fn first(mut self, count: usize) -> Self {
        self.passages.truncate(count);
        self.bearing.truncate(count);
        self.quotes.truncate(count);
        self
    }

    /// The passages as a model gets them. A small one is led astray by all that is beside the point, so it gets the quotes.
    pub(super) fn as_sent(&self, terse: bool) -> Vec<Passage> {
        let sent = |(passage, quote): (&Passage, &Range<usize>)| match terse {
            true => Passage { text: passage.text[quote.clone()].into(), ..passage.clone() },
            false => passage.clone(),
        };
        self.passages.iter().zip(&self.quotes).map(sent).collect()
    }

    /// The same evidence in terms of that of an earlier prompt, if the model was sent all that bears here.
    pub(super) fn among(&self, earlier: &Self, terse: bool) -> Option<Self> {
        let (sent, earlier) = (earlier.as_sent(terse), earlier.passages.clone());
        let was_sent = |(at, quote): (usize, Range<usize>)| {
            sent.iter().any(|passage| passage.text.contains(&self.passages[at].text[quote.clone()]))
        };
        if !self.shown().all(was_sent) {
            return None;
        }
        let wanted = self.passages.iter().zip(&self.bearing).filter(|(_, bears)| **bears);
        let wanted: Vec<_> = wanted.map(|(passage, _)| passage.key()).collect();
        let bearing: Vec<bool> = earlier.iter().map(|passage| wanted.contains(&passage.key())).collect();
        let holds_all = !wanted.is_empty() && bearing.iter().filter(|bears| **bears).count() == wanted.len();
        let quote = |passage: &Passage| {
            self.quotes.get(self.number_of(passage.key()) - 1).cloned().unwrap_or(0..passage.text.len())
        };
        let quotes = earlier.iter().map(quote).collect();
        holds_all.then(|| Self { passages: earlier, bearing, quotes, ..self.clone() })
    }
}
