//! A sentence as what it says: words by their stems, numbers by their values, and what negates, allows or conditions them.

use carrel_index::normalize;
use unicode_segmentation::UnicodeSegmentation;

use crate::lexicon::{Entry, Lexicon};
use crate::numbers;

/// Opens the stem of a word such as "non-exclusive".
pub(crate) const NON: &str = "non";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    Word(Word),
    Value(Value),
    Not,
    Modal(Modal),
    /// It opens a clause.
    Break(Condition),
    /// It parts a clause into stretches.
    And,
    Passive,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Modal {
    May,
    Must,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Condition {
    None,
    Loose,
    /// Without it, the rest of the sentence says too much.
    Strict,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Word {
    pub stem: String,
    /// Two words of one group with other stems contradict each other.
    pub group: Option<&'static str>,
    pub is_name: bool,
}

impl Word {
    pub fn is_party(&self) -> bool {
        self.group == Some("party")
    }

    /// Such as "the agreement", with which a claim says where it is from.
    pub fn is_source(&self) -> bool {
        self.group == Some("source")
    }
}

/// An amount, a date or a code.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Value {
    /// One for each of its readings.
    pub keys: Vec<String>,
    pub unit: Option<String>,
}

impl Value {
    pub fn is_date(&self) -> bool {
        self.keys[0].matches('-').count() == 2
    }
}

impl Term {
    pub fn is_content(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Value(_))
    }

    pub fn word(&self) -> Option<&Word> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    pub fn value(&self) -> Option<&Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    pub fn is_name(&self) -> bool {
        self.word().is_some_and(|word| word.is_name)
    }
}

/// Words and signs. Each Chinese character is one.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split_word_bounds().filter(|token| !token.trim().is_empty() && !["-", "*", "_", "`"].contains(token))
}

pub(crate) fn of(sentence: &str, lexicon: &Lexicon) -> Vec<Term> {
    let mut text = normalize(&sentence.replace('，', ";")).replace('’', "'");
    if lexicon.code == "zh" {
        text = numbers::han_in_digits(&text);
    }
    let mut reader = Reader { lexicon, terms: Vec::new(), is_first: true };
    reader.read(&text, true);
    with_units(reader.terms)
}

struct Reader<'a> {
    lexicon: &'a Lexicon,
    terms: Vec<Term>,
    is_first: bool,
}

impl Reader<'_> {
    /// Figures go first, or the "million" of "2.5 million" would be a number of its own.
    fn read(&mut self, text: &str, may_spell_numbers: bool) {
        let (values, mut at) = (carrel_values::find(text), 0);
        for readings in values.chunk_by(|one, other| one.range == other.range) {
            let range = readings[0].range.clone();
            let Some(before) = text.get(at..range.start) else { continue };
            // As in "No. 5".
            let words = ["No.", "no.", "NO."].iter().find_map(|mark| before.trim_end().strip_suffix(mark));
            self.read_words(words.unwrap_or(before), may_spell_numbers);
            let is_negative =
                before.strip_suffix('-').is_some_and(|rest| rest.ends_with([' ', '(']) || range.start == 1);
            // The 1990s are no year.
            let is_decade = text[range.clone()].ends_with('0')
                && matches!(tokens(&text[range.end..]).next(), Some("s"))
                && text[range.end..].starts_with('s');
            let (sign, decade) = (if is_negative { "-" } else { "" }, if is_decade { "s" } else { "" });
            let keys = readings.iter().map(|value| format!("{sign}{}{decade}", value.key));
            match text[range.clone()].split('-').collect::<Vec<_>>()[..] {
                // A span such as 1185-1226.
                [from, to] => [from, to].into_iter().for_each(|end| self.read(end, false)),
                _ => self.terms.push(Term::Value(Value { keys: keys.collect(), unit: None })),
            }
            let ending = ["st", "nd", "rd", "th", "º", "ª", decade]
                .into_iter()
                .find(|ending| text[range.end..].starts_with(ending));
            (at, self.is_first) = (range.end + ending.map_or(0, str::len), false);
        }
        self.read_words(&text[at..], may_spell_numbers);
    }

    fn read_words(&mut self, text: &str, may_spell_numbers: bool) {
        if may_spell_numbers {
            return self.read(&numbers::in_digits(text, self.lexicon.code), false);
        }
        let written: Vec<&str> = tokens(text).flat_map(|token| self.without_elision(token)).collect();
        let lower: Vec<String> = written.iter().map(|token| token.to_lowercase()).collect();
        let mut at = 0;
        while at < lower.len() {
            // German gives every noun a capital.
            let is_name = written[at].starts_with(char::is_uppercase) && !self.is_first && self.lexicon.code != "de";
            self.is_first &= !written[at].contains(char::is_alphanumeric);
            // The month is no modal verb.
            match self.lexicon.opening(&lower[at..]).filter(|_| !(is_name && written[at] == "May")) {
                Some((entry, length)) => {
                    self.push_listed(entry);
                    at += length;
                }
                None => {
                    self.push_word(written[at], &lower[at], is_name);
                    at += 1;
                }
            }
        }
    }

    fn without_elision<'a>(&self, token: &'a str) -> Vec<&'a str> {
        match self.lexicon.code {
            "fr" => token.split('\'').collect(),
            _ => vec![token.strip_suffix("'s").unwrap_or(token)],
        }
    }

    fn push_listed(&mut self, Entry { group, sense }: Entry) {
        let word = |group| Term::Word(Word { stem: sense.to_owned(), group, is_name: group == Some("party") });
        self.terms.extend(match group {
            "not" => vec![Term::Not],
            "forbidden" => vec![Term::Modal(Modal::May), Term::Not],
            "may" => vec![Term::Modal(Modal::May)],
            "must" => vec![Term::Modal(Modal::Must)],
            "if" => vec![Term::Break(Condition::Loose)],
            "only if" => vec![Term::Break(Condition::Strict)],
            "unless" => vec![Term::Break(Condition::Strict), Term::Not],
            "break" => vec![Term::Break(Condition::None)],
            "and" => vec![Term::And],
            "by" => vec![Term::Passive],
            "filler" => Vec::new(),
            "same" => vec![word(None)],
            _ => vec![word(Some(group))],
        });
    }

    fn push_word(&mut self, written: &str, lower: &str, is_name: bool) {
        let word = |stem: String, group, is_name| Term::Word(Word { stem, group, is_name });
        let term = match carrel_values::currency(written).filter(|_| written.len() <= 3) {
            Some(code) => word(code.to_lowercase(), Some("unit money"), false),
            None if [",", ":", "、"].contains(&lower) => Term::And,
            None if lower.contains(char::is_numeric) => Term::Value(Value { keys: vec![lower.to_owned()], unit: None }),
            None if !lower.contains(char::is_alphabetic) => return,
            // As in "Party A".
            None if self.lexicon.is_listed && self.lexicon.tongue.is_stop(lower) && !(is_name && lower.len() == 1) => {
                return;
            }
            None => word(self.lexicon.tongue.stem(lower).into(), None, is_name),
        };
        self.terms.push(term);
    }
}

fn unit(term: &Term, groups: &[&str]) -> Option<String> {
    let word = term
        .word()
        .filter(|word| word.group.is_some_and(|group| groups.iter().any(|known| group.starts_with(known))))?;
    Some(word.stem.clone())
}

/// Joins each number with its unit, and the two numbers of "sixty (60) days" with each other.
fn with_units(terms: Vec<Term>) -> Vec<Term> {
    let mut joined: Vec<Term> = Vec::new();
    for term in terms {
        // "Not prohibited" negates nothing.
        if term == Term::Not && joined.ends_with(&[Term::Not, Term::Modal(Modal::May)]) {
            joined.remove(joined.len() - 2);
            continue;
        }
        match (joined.last_mut(), term) {
            (Some(Term::Word(last)), Term::Word(word)) if last.group == Some(NON) => {
                *last = Word { stem: format!("{NON}{}", word.stem), group: None, is_name: false };
            }
            (Some(Term::Value(last)), Term::Value(value)) if last.keys == value.keys => {}
            (Some(Term::Value(last)), term) if !last.is_date() && unit(&term, &["unit"]).is_some() => {
                match &last.unit {
                    None => last.unit = unit(&term, &["unit"]),
                    own if *own == unit(&term, &["unit"]) => {}
                    _ => joined.push(term),
                }
            }
            (Some(last), Term::Value(value)) if unit(last, &["unit money", "unit share"]).is_some() => {
                *last = Term::Value(Value { unit: unit(last, &["unit"]), ..value });
            }
            (_, term) => joined.push(term),
        }
    }
    // In most languages a lone 1 is as often an article.
    joined.retain(|term| term.value().is_none_or(|value| value.unit.is_some() || value.keys != ["1"]));
    joined
}
