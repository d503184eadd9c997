//! What someone has typed into a search: words, and among them phrases and prefixes that a result must have.
//!
//! The index knows which passages hold a condition's words, but not their order. So its caller checks each hit's text
//! with [`Query::is_met_by`], and gives it the words that complete a prefix.

use std::collections::BTreeSet;

use crate::analysis::{Kind, words};

const QUOTES: [char; 8] = ['"', '“', '”', '„', '«', '»', '「', '」'];

/// A text's words as they are compared letter for letter: in lower case and without accents.
pub(crate) fn plain_words(text: &str) -> Vec<(String, Kind)> {
    let plain =
        words(text).into_iter().filter(|word| matches!(word.kind, Kind::Plain | Kind::Unaccented | Kind::Character));
    plain.map(|word| (word.text, word.kind)).collect()
}

/// Words in a row.
pub(crate) struct Condition {
    pub words: Vec<(String, Kind)>,
    /// What the last may go on to, if it is only the beginning of a word.
    pub completions: Option<BTreeSet<String>>,
}

impl Condition {
    fn of(text: &str) -> Option<Self> {
        let words = plain_words(text);
        let is_open = text.trim_end().ends_with('*') && words.last()?.1 != Kind::Character;
        (!words.is_empty()).then(|| Self { words, completions: is_open.then(BTreeSet::new) })
    }

    pub fn prefix(&self) -> Option<&str> {
        self.completions.as_ref().and(self.words.last()).map(|(word, _)| word.as_str())
    }

    pub fn is_met_by(&self, words: &[(String, Kind)]) -> bool {
        let whole = self.words.len() - usize::from(self.completions.is_some());
        words.windows(self.words.len()).any(|row| {
            let is_same = row.iter().zip(&self.words).take(whole).all(|(one, other)| one.0 == other.0);
            is_same && self.prefix().is_none_or(|prefix| row[whole].0.starts_with(prefix))
        })
    }
}

/// A search as it was typed.
pub struct Query {
    pub(crate) text: String,
    pub(crate) conditions: Vec<Condition>,
    /// The amount, date or account number that is all of it, in each of its readings.
    pub(crate) values: Vec<String>,
}

impl Query {
    /// A phrase stands in quotation marks, and a prefix ends in `*`. A mark that is not closed is only a mark.
    pub fn parse(text: &str) -> Self {
        Self::read(text, false)
    }

    /// The same where all that was typed must be there: words outside quotation marks are a phrase too.
    pub fn exactly(text: &str) -> Self {
        Self::read(text, true)
    }

    fn read(text: &str, is_exact: bool) -> Self {
        let values = crate::analysis::sole_values(text);
        let parts: Vec<&str> = text.split(QUOTES).collect();
        let mut conditions = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            // The marks in `3" pipe and 4" pipe` are inches.
            let is_quoted = index % 2 == 1
                && index + 1 < parts.len()
                && !parts[index - 1].ends_with(|c: char| c.is_ascii_alphanumeric());
            let is_prefix = |word: &&str| {
                word.strip_suffix('*').is_some_and(|word| word.ends_with(char::is_alphanumeric) && !word.contains('*'))
            };
            match is_quoted {
                true => conditions.extend(Condition::of(part)),
                false if is_exact && values.is_empty() => {
                    conditions.extend(part.split_inclusive('*').filter_map(Condition::of))
                }
                false => conditions.extend(part.split_whitespace().filter(is_prefix).filter_map(Condition::of)),
            }
        }
        Self { text: text.to_owned(), values: if conditions.is_empty() { values } else { Vec::new() }, conditions }
    }

    /// As it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether hits must be checked with [`Self::is_met_by`].
    pub fn has_conditions(&self) -> bool {
        !self.conditions.is_empty()
    }

    /// The beginnings of words that it asks for.
    pub fn prefixes(&self) -> Vec<String> {
        self.conditions.iter().filter_map(Condition::prefix).map(String::from).collect()
    }

    /// Learns from a [vocabulary](crate::pack_with_vocabulary) which words begin with its prefixes.
    pub fn complete(&mut self, vocabulary: &str) {
        for condition in &mut self.conditions {
            let Some(prefix) = condition.prefix().map(String::from) else { continue };
            let found = vocabulary.split(' ').filter(|word| word.starts_with(&prefix));
            condition.completions.get_or_insert_default().extend(found.map(String::from));
        }
    }

    /// Whether each condition is met by a passage's text or by its file's name.
    pub fn is_met_by(&self, text: &str, name: &str) -> bool {
        let texts = if self.has_conditions() { [text, name].map(plain_words) } else { Default::default() };
        self.conditions.iter().all(|condition| texts.iter().any(|words| condition.is_met_by(words)))
    }
}
