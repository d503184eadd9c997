//! The passages for one prompt. A step that would change them gives new evidence instead.

use carrel_access::PassageKey;

use crate::base::api::Grounding;
use crate::library::search::Passage;

/// A passage, and whether it bears on what was asked.
pub(crate) struct Weighed {
    pub passage: Passage,
    pub bears: bool,
}

impl Weighed {
    pub(super) fn bearing(passage: Passage) -> Self {
        Self { passage, bears: true }
    }
}

/// Best first.
#[derive(Clone)]
pub(super) struct Evidence {
    passages: Vec<Passage>,
    bearing: Vec<bool>,
    unless_backed: Grounding,
}

impl Evidence {
    pub(super) fn of(weighed: impl IntoIterator<Item = Weighed>) -> Self {
        let (passages, bearing): (_, Vec<bool>) = weighed.into_iter().map(|one| (one.passage, one.bears)).unzip();
        let unless_backed = if bearing.contains(&true) { Grounding::Unbacked } else { Grounding::Unrelated };
        Self { passages, bearing, unless_backed }
    }

    pub(super) fn passages(&self) -> &[Passage] {
        &self.passages
    }

    pub(super) fn keys(&self) -> Vec<PassageKey> {
        self.passages.iter().map(Passage::key).collect()
    }

    /// For each passage, whether it bears on the question.
    pub(super) fn bearing(&self) -> &[bool] {
        &self.bearing
    }

    pub(super) fn into_weighed(self) -> impl Iterator<Item = Weighed> {
        self.passages.into_iter().zip(self.bearing).map(|(passage, bears)| Weighed { passage, bears })
    }

    /// How the answer stands if no passage turns out to back it.
    pub(super) fn unless_backed(&self) -> Grounding {
        self.unless_backed
    }

    pub(super) fn or_else(self, unless_backed: Grounding) -> Self {
        Self { unless_backed, ..self }
    }

    /// The number that a passage has in the prompt, or would get.
    pub(super) fn number_of(&self, key: PassageKey) -> usize {
        self.passages.iter().position(|known| known.key() == key).unwrap_or(self.passages.len()) + 1
    }

    /// With a passage that a tool has found.
    pub(super) fn with(mut self, Weighed { passage, bears }: Weighed) -> Self {
        let at = self.number_of(passage.key()) - 1;
        if at == self.passages.len() {
            self.passages.push(passage);
            self.bearing.push(false);
        }
        self.bearing[at] |= bears;
        if bears && self.unless_backed == Grounding::Unrelated { self.or_else(Grounding::Unbacked) } else { self }
    }

    pub(super) fn first(mut self, count: usize) -> Self {
        self.passages.truncate(count);
        self.bearing.truncate(count);
        self
    }

    /// The same evidence in terms of the passages of an earlier prompt, if they hold all that bears here.
    pub(super) fn among(&self, earlier: Vec<Passage>) -> Option<Self> {
        let wanted = self.passages.iter().zip(&self.bearing).filter(|(_, bears)| **bears);
        let wanted: Vec<_> = wanted.map(|(passage, _)| passage.key()).collect();
        let bearing: Vec<bool> = earlier.iter().map(|passage| wanted.contains(&passage.key())).collect();
        let holds_all = !wanted.is_empty() && bearing.iter().filter(|bears| **bears).count() == wanted.len();
        holds_all.then_some(Self { passages: earlier, bearing, unless_backed: self.unless_backed })
    }
}
