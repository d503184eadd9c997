//! The words by which a question is understood. They are in `words/`, a file for each language.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

const FILES: [&str; 6] = [
    include_str!("../../words/en.txt"),
    include_str!("../../words/de.txt"),
    include_str!("../../words/pt.txt"),
    include_str!("../../words/es.txt"),
    include_str!("../../words/fr.txt"),
    include_str!("../../words/zh.txt"),
];

#[derive(Clone, Copy)]
pub(super) struct List(&'static str);

pub(super) const SMALL_TALK: List = List("small talk");
/// These may go with small talk, and make none alone.
pub(super) const COURTESY: List = List("courtesy");
/// These point back at something.
pub(super) const POINTER: List = List("pointer");
/// These carry on from the turn before.
pub(super) const OPENER: List = List("opener");
/// These say how to answer, and not what about.
pub(super) const MANNER: List = List("manner");
/// With a word that points back, these ask for the last answer in other words.
pub(super) const REWORDING: List = List("rewording");
/// These ask about the member or the conversation, which memories and history answer.
pub(super) const ABOUT_US: List = List("about us");
/// These ask for the model's own work or knowledge.
pub(super) const REQUEST: List = List("request");
pub(super) const SUMMARY: List = List("summary");
/// These ask how two documents differ.
pub(super) const CHANGES: List = List("changes");
/// These may stand in such a question, and make none alone.
pub(super) const BESIDE_CHANGES: List = List("beside changes");
/// Kinds of document, beside which other words are its name.
pub(super) const PAPER: List = List("paper");
/// These lead from a kind of document to a party, as in "the agreement with".
pub(super) const LINK: List = List("link");
pub(super) const CONJUNCTION: List = List("conjunction");
/// What follows these is a noun or a defined term, whatever its case.
pub(super) const ARTICLE: List = List("article");
/// These end the scope of the turn before.
pub(super) const EVERYWHERE: List = List("everywhere");
/// These go before the number of a clause.
pub(super) const CLAUSE: List = List("clause");
pub(super) const DEFINITION: List = List("definition");

/// These ask who has made a contract.
pub(super) const PARTIES: List = List("parties");
/// These stand before the parties at its head.
pub(super) const BETWEEN: List = List("between");
/// These say what kind of answer is wanted, and an answer does not repeat them.
pub(super) const MEASURE: List = List("measure");
/// A question has these for its form alone, so a quote that lacks them lacks nothing.
pub(super) const FRAMING: List = List("framing");
/// These ask for an amount, a period or a date.
pub(super) const QUANTITY: List = List("quantity");
/// These ask whether a document has a clause on some subject.
pub(super) const WHETHER: List = List("whether");
/// Each entry has some ways of saying one thing, parted by slashes.
pub(super) const SAME: List = List("same");
/// These ask for a sum.
pub(super) const TOTAL: List = List("total");
/// These name a column of money, or ask for one.
pub(super) const AMOUNT: List = List("amount");
/// These may stand in a question for a sum, and change nothing in which rows count.
pub(super) const BESIDE_A_TOTAL: List = List("beside a total");

/// The words of a text in lower case.
pub(super) fn split(text: &str) -> Vec<String> {
    let lower = text.to_lowercase().replace('’', "'");
    let words = lower.split(|letter: char| !letter.is_alphanumeric() && letter != '\'');
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// A text without some words and phrases, which are given in lower case.
pub(super) fn without<'a>(text: &str, phrases: impl Iterator<Item = &'a str>) -> String {
    replaced(text, phrases, " ")
}

/// The same, with something else in their place.
pub(super) fn replaced<'a>(text: &str, phrases: impl Iterator<Item = &'a str>, instead: &str) -> String {
    let whole =
        |phrase| if is_unspaced(phrase) { regex::escape(phrase) } else { format!(r"\b{}\b", regex::escape(phrase)) };
    let lower = text.to_lowercase();
    let held: Vec<String> = phrases.filter(|phrase| lower.contains(phrase)).map(whole).collect();
    let pattern = Regex::new(&format!("(?i){}", held.join("|"))).ok().filter(|_| !held.is_empty());
    pattern.map_or(text.into(), |pattern| pattern.replace_all(text, instead).into())
}

/// Those of some words and phrases that a text holds.
pub(super) fn held<'a, I: Iterator<Item = &'a str>>(
    text: &str,
    phrases: I,
) -> impl Iterator<Item = &'a str> + use<'a, I> {
    let spaced = format!(" {} ", split(text).join(" "));
    phrases.filter(
        move |phrase| {
            if is_unspaced(phrase) { spaced.contains(phrase) } else { spaced.contains(&format!(" {phrase} ")) }
        },
    )
}

pub(super) fn is_unspaced(word: &str) -> bool {
    word.contains(|letter| ('\u{3040}'..='\u{9fff}').contains(&letter))
}

/// One of the files.
#[derive(Clone, Copy)]
pub(super) struct Language(usize);

impl Language {
    pub(super) fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..FILES.len()).map(Self)
    }

    /// One of Carrel's sentences, with a value for each name in braces.
    pub(super) fn say(self, line: &str, values: &[(&str, &str)]) -> String {
        let mut pieces = self.lines(line)[0].split('{');
        let filled = pieces.next().map(String::from).into_iter().chain(pieces.filter_map(|piece| {
            let (name, rest) = piece.split_once('}')?;
            Some(format!("{}{rest}", values.iter().find(|value| value.0 == name)?.1))
        }));
        String::from_iter(filled)
    }

    /// The lines of one name as they are written: a sentence of Carrel's, or a list.
    pub(super) fn lines(self, name: &str) -> &'static [&'static str] {
        type Lines = HashMap<&'static str, Vec<&'static str>>;
        fn read(file: &'static str) -> Lines {
            let mut all = Lines::new();
            let lines = file.lines().filter_map(|line| line.split_once(": "));
            lines.for_each(|(name, line)| all.entry(name).or_default().push(line));
            all
        }
        static LINES: LazyLock<[Lines; 6]> = LazyLock::new(|| FILES.map(read));
        LINES[self.0].get(name).map_or(&[], Vec::as_slice)
    }
}

impl List {
    pub(super) fn of<'a>(self, language: Language) -> impl Iterator<Item = &'a str> {
        language.lines(self.0).iter().flat_map(|line| line.split(", "))
    }

    pub(super) fn all<'a>(self) -> impl Iterator<Item = &'a str> {
        Language::all().flat_map(move |language| self.of(language))
    }

    /// Of a word in lower case.
    pub(super) fn has(self, word: &str) -> bool {
        self.all().any(|known| known == word)
    }

    /// Whether a text holds one of its words or phrases.
    pub(super) fn is_in(self, text: &str) -> bool {
        held(text, self.all()).next().is_some()
    }
}
