//! One claim beside one sentence: the ways in which the first can say what the second does not.

use crate::terms::{Condition, NON, Term, Value, Word};

/// A negation or a party bears on so many words beside it.
const REACH: usize = 3;
/// Outside English, two stems this long are forms of one word if one goes on from the other.
const SHORTEST_ROOT: usize = 5;

pub(crate) struct Pair<'a> {
    pub claim: &'a [Term],
    pub sentence: &'a [Term],
    pub question: &'a [Term],
    pub is_english: bool,
}

fn clauses(terms: &[Term]) -> impl Iterator<Item = &[Term]> {
    terms.chunk_by(|_, next| !matches!(next, Term::Break(_)))
}

fn stretches(terms: &[Term]) -> impl Iterator<Item = &[Term]> {
    terms.split(|term| matches!(term, Term::Break(_) | Term::And))
}

pub(crate) fn content(terms: &[Term]) -> impl DoubleEndedIterator<Item = &Term> + Clone {
    terms.iter().filter(|term| term.is_content())
}

/// The words and values, with whoever does a thing before it.
fn as_active(terms: &[Term]) -> Vec<&Term> {
    let active = |clause| {
        let mut words: Vec<&Term> = content(clause).collect();
        if let Some(by) = clause.windows(2).position(|pair| pair[0] == Term::Passive && pair[1].is_name()) {
            words.swap(0, content(&clause[..by]).count());
        }
        words
    };
    clauses(terms).flat_map(active).collect()
}

fn is_same_value(claimed: &Value, stated: &Value) -> bool {
    let is_its_year =
        |key: &String| stated.is_date() && claimed.unit.is_none() && stated.keys[0].split('-').next() == Some(key);
    let agrees = claimed.unit.is_none() || stated.unit.is_none() || claimed.unit == stated.unit;
    agrees && claimed.keys.iter().any(|key| stated.keys.contains(key) || is_its_year(key))
}

impl Pair<'_> {
    pub fn is_same(&self, claimed: &Term, stated: &Term) -> bool {
        match (claimed, stated) {
            (Term::Word(one), Term::Word(other)) => one.stem == other.stem || self.share_root(one, other),
            (Term::Value(one), Term::Value(other)) => is_same_value(one, other),
            // "Per month" beside "1 month".
            (Term::Word(word), Term::Value(value)) => value.unit.as_ref() == Some(&word.stem),
            _ => false,
        }
    }

    fn share_root(&self, one: &Word, other: &Word) -> bool {
        let [short, long] = if one.stem.len() < other.stem.len() { [one, other] } else { [other, one] };
        let are_plain = !self.is_english && one.group.is_none() && other.group.is_none();
        let ending = long.stem.strip_prefix(&short.stem);
        are_plain && short.stem.len() >= SHORTEST_ROOT && ending.is_some_and(|ending| ending.len() <= 2)
    }

    pub fn holds(&self, terms: &[Term], term: &Term) -> bool {
        terms.iter().any(|stated| self.is_same(term, stated))
    }

    pub fn overlap(&self, claimed: &[Term], stated: &[Term]) -> usize {
        content(claimed).filter(|term| self.holds(stated, term)).count()
    }

    /// The claim's words and values that the sentence lacks.
    pub fn lacking(&self) -> impl Iterator<Item = &Term> {
        content(self.claim).filter(|term| !self.holds(self.sentence, term))
    }

    /// What the sentence says and the claim does not.
    fn dropped(&self) -> impl Iterator<Item = &Term> {
        content(self.sentence).filter(|stated| !content(self.claim).any(|term| self.is_same(term, stated)))
    }

    pub fn contradicts(&self) -> bool {
        self.changes_value()
            || self.takes_neighbours_value()
            || self.turns_negation()
            || self.changes_modal()
            || self.says_opposite()
            || self.swaps_names()
    }

    fn changes_value(&self) -> bool {
        let is_rival = |one: &Value, other: &Value| {
            let has_other_unit = one.keys == other.keys || one.unit.is_some() && other.unit.is_some();
            has_other_unit || one.unit == other.unit && one.is_date() == other.is_date()
        };
        // Two bare numbers may count different things, unless one stands in the other's place.
        let is_telling = |term: &&Term| {
            term.value().is_some_and(|value| value.unit.is_some() || value.is_date() || self.displaces(term))
        };
        let mut lacking = self.lacking().filter(is_telling).filter_map(Term::value);
        lacking.any(|value| self.dropped().filter_map(Term::value).any(|other| is_rival(value, other)))
    }

    /// As in "the rent is 240", where the rent is 1,850 and the service charge 240.
    fn takes_neighbours_value(&self) -> bool {
        stretches(self.claim).any(|stretch| {
            stretch.iter().enumerate().any(|(at, term)| {
                let Some(value) = term.value().filter(|_| self.holds(self.sentence, term)) else { return false };
                let is_rival = |other: &Value| {
                    (value.unit.is_none() || other.unit == value.unit) && other.is_date() == value.is_date()
                };
                let is_subject = |term: &&Term| {
                    term.word().is_some_and(|word| {
                        !word.is_source()
                            && word.group.is_none_or(|group| !group.starts_with("unit") && group != "count")
                    })
                };
                let subject = match stretch[..at].iter().rfind(is_subject).or(stretch[at..].iter().find(is_subject)) {
                    Some(word) => std::slice::from_ref(word),
                    None => self.question,
                };
                let best = |is_own: bool| {
                    let stretches = stretches(self.sentence).filter(|stated| match is_own {
                        true => self.holds(stated, term),
                        false => !self.holds(stated, term) && stated.iter().filter_map(Term::value).any(is_rival),
                    });
                    let others =
                        |stated| content(stretch).filter(|word| is_subject(word) && self.holds(stated, word)).count();
                    let fits = stretches.map(|stated| (self.overlap(subject, stated), others(stated)));
                    fits.filter(|(nearest, _)| is_own || *nearest > 0).max()
                };
                best(false) > best(true)
            })
        })
    }

    /// The clauses of the sentence that share most with one of the claim.
    fn nearest<'a>(&'a self, clause: &'a [Term]) -> impl Iterator<Item = &'a [Term]> {
        let most = clauses(self.sentence).map(|stated| self.overlap(clause, stated)).max().unwrap_or(0);
        clauses(self.sentence).filter(move |stated| most > 0 && self.overlap(clause, stated) == most)
    }

    /// Whether a clause of the sentence negates words that one of the claim has.
    fn denies(&self, stated: &[Term], clause: &[Term]) -> bool {
        stated.iter().enumerate().filter(|(_, term)| **term == Term::Not).any(|(at, _)| {
            let after: Vec<&Term> = content(&stated[at..]).take(REACH + 1).collect();
            let denied = if after.is_empty() { content(&stated[..at]).collect() } else { after };
            denied.into_iter().any(|word| content(clause).any(|term| self.is_same(term, word)))
        })
    }

    /// "Consent is needed to assign" says in one clause what "may not assign without consent" says in two.
    pub fn merges_exception(&self) -> bool {
        let is_exception = |clause: &&[Term]| clause.starts_with(&[Term::Break(Condition::Strict), Term::Not]);
        let has_own = clauses(self.claim).any(|clause| is_exception(&clause));
        let needs = self.claim.contains(&Term::Break(Condition::Strict)) || !self.claim.contains(&Term::Not);
        !has_own
            && needs
            && clauses(self.sentence).filter(is_exception).any(|stated| self.overlap(self.claim, stated) > 0)
    }

    pub fn turns_negation(&self) -> bool {
        let turns = |clause: &[Term]| {
            let differs = |stated: &[Term]| match clause.contains(&Term::Not) {
                true => !stated.contains(&Term::Not),
                false => self.denies(stated, clause),
            };
            self.nearest(clause).next().is_some() && self.nearest(clause).all(differs)
        };
        !self.merges_exception() && clauses(self.claim).any(turns)
    }

    /// "May not" and "must not" are the same.
    fn changes_modal(&self) -> bool {
        let modals = |terms: &'_ [Term]| {
            let each = clauses(terms).filter(|clause| !clause.contains(&Term::Not)).flat_map(|clause| {
                let modals = clause.iter().enumerate().filter(|(_, term)| matches!(term, Term::Modal(_)));
                modals.filter_map(|(at, modal)| Some((modal.clone(), content(&clause[at..]).next()?.clone())))
            });
            each.collect::<Vec<(Term, Term)>>()
        };
        let stated = modals(self.sentence);
        modals(self.claim).iter().any(|(modal, verb)| {
            let mut same_verb = stated.iter().filter(|(_, other)| self.is_same(verb, other)).peekable();
            same_verb.peek().is_some() && same_verb.all(|(other, _)| other != modal)
        })
    }

    fn says_opposite(&self) -> bool {
        let is_opposite = |word: &Word, other: &Word| {
            let negates = |one: &Word, other: &Word| one.stem.strip_prefix(NON) == Some(&other.stem);
            let is_rival = word.group.is_some() && word.group == other.group && !word.is_name && !word.is_source();
            is_rival || negates(word, other) || negates(other, word)
        };
        let mut lacking = self.lacking().filter_map(Term::word);
        lacking.any(|word| self.dropped().filter_map(Term::word).any(|other| is_opposite(word, other)))
    }

    /// A name stands before or after a word beside which the sentence has only others.
    fn swaps_names(&self) -> bool {
        // Other names than a party's stand beside a year or a number by chance.
        let is_beside_word = |pair: &[&Term]| match pair[1].word() {
            Some(word) => pair[0].is_name() && !word.is_name,
            None => pair[0].word().is_some_and(Word::is_party),
        };
        let swaps = |claim: Vec<&Term>, sentence: Vec<&Term>| {
            claim.windows(2).filter(|pair| is_beside_word(pair)).any(|pair| {
                let places = (0..sentence.len()).filter(|at| self.is_same(pair[1], sentence[*at]));
                let before: Vec<&[&Term]> = places.map(|at| &sentence[at.saturating_sub(REACH)..at]).collect();
                let has_it = before.iter().any(|words| words.iter().any(|word| self.is_same(pair[0], word)));
                let is_party = |term: &Term| term.word().is_some_and(Word::is_party);
                // A sentence may call by its role someone whom the claim calls by name.
                let is_other = |word: &&Term| match self.holds(self.sentence, pair[0]) {
                    true => word.is_name() && (is_party(word) || self.holds(self.claim, word)),
                    false => word.is_name() && is_party(word) == is_party(pair[0]) && !self.holds(self.claim, word),
                };
                !has_it && before.iter().any(|words| words.last().is_some_and(is_other))
            })
        };
        let [claim, sentence] = [self.claim, self.sentence].map(as_active);
        swaps(claim.iter().rev().copied().collect(), sentence.iter().rev().copied().collect()) || swaps(claim, sentence)
    }

    /// The sentence holds only under a condition, of which neither the claim nor the question says anything.
    pub fn drops_condition(&self) -> bool {
        let is_told = |clause: &[Term]| {
            let own = content(clause)
                .filter(|term| clauses(self.sentence).filter(|other| self.holds(other, term)).count() == 1);
            let mut own = own.peekable();
            own.peek().is_none() || own.any(|term| self.holds(self.claim, term) || self.holds(self.question, term))
        };
        // What follows a semicolon is free of the conditions before it.
        let own = self.nearest(self.claim).next().filter(|clause| clause[0] == Term::Break(Condition::None));
        let mut bearing =
            clauses(self.sentence).skip_while(|clause| own.is_some_and(|own| !std::ptr::eq(own, *clause)));
        // One that stands between commas after its verb ends at the second.
        let inset = (0..self.sentence.len()).find_map(|at| match &self.sentence[at..] {
            [Term::Modal(_), Term::And, Term::Break(Condition::Strict), rest @ ..] => {
                rest.split(|term| *term == Term::And).next()
            }
            _ => None,
        });
        bearing.any(|clause| clause[0] == Term::Break(Condition::Strict) && !is_told(clause))
            || inset.is_some_and(|inset| !is_told(inset))
    }

    /// The claim brings in a party, and leaves out someone of whom the sentence speaks.
    pub fn brings_other_party(&self) -> bool {
        self.lacking().filter_map(Term::word).any(Word::is_party) && self.dropped().any(Term::is_name)
    }

    /// Whether one of the claim's words stands where the sentence has another.
    pub fn displaces(&self, word: &Term) -> bool {
        self.displaces_beside(word, -1) || self.displaces_beside(word, 1)
    }

    /// The same, by the word that is `step` from it.
    pub fn displaces_beside(&self, word: &Term, step: isize) -> bool {
        let (claim, sentence): (Vec<&Term>, Vec<&Term>) =
            (content(self.claim).collect(), content(self.sentence).collect());
        let Some(at) = claim.iter().position(|term| std::ptr::eq(*term, word)) else { return false };
        let is_beside = |other: usize| {
            let (own, theirs) =
                (claim.get(at.wrapping_add_signed(step)), sentence.get(other.wrapping_add_signed(step)));
            own.zip(theirs).is_some_and(|(own, theirs)| self.is_same(own, theirs))
        };
        let is_dropped = |other: &usize| self.dropped().any(|term| std::ptr::eq(term, sentence[*other]));
        (0..sentence.len()).filter(is_dropped).any(is_beside)
    }
}
