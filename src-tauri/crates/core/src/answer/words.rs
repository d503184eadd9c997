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

/// The words of a text in lower case.
pub(super) fn split(text: &str) -> Vec<String> {
    let lower = text.to_lowercase().replace('’', "'");
    let words = lower.split(|letter: char| !letter.is_alphanumeric() && letter != '\'');
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// A text without some words and phrases, which are given in lower case.
pub(super) fn without<'a>(text: &str, phrases: impl Iterator<Item = &'a str>) -> String {
    let whole =
        |phrase| if is_unspaced(phrase) { regex::escape(phrase) } else { format!(r"\b{}\b", regex::escape(phrase)) };
    let lower = text.to_lowercase();
    let held: Vec<String> = phrases.filter(|phrase| lower.contains(phrase)).map(whole).collect();
    let pattern = Regex::new(&format!("(?i){}", held.join("|"))).ok().filter(|_| !held.is_empty());
    pattern.map_or(text.into(), |pattern| pattern.replace_all(text, " ").into())
}

pub(super) fn is_unspaced(word: &str) -> bool {
    word.contains(|letter| ('\u{3040}'..='\u{9fff}').contains(&letter))
}

impl List {
    pub(super) fn all<'a>(self) -> impl Iterator<Item = &'a str> {
        static LISTS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
            let mut lists = HashMap::<_, Vec<_>>::new();
            let lines = FILES.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with('#'));
            lines
                .filter_map(|line| line.split_once(": "))
                .for_each(|(list, words)| lists.entry(list).or_default().extend(words.split(", ")));
            lists
        });
        LISTS[self.0].iter().copied()
    }

    /// Of a word in lower case.
    pub(super) fn has(self, word: &str) -> bool {
        self.all().any(|known| known == word)
    }

    /// Whether a text holds one of its words or phrases.
    pub(super) fn is_in(self, text: &str) -> bool {
        let spaced = format!(" {} ", split(text).join(" "));
        self.all().any(|phrase| {
            if is_unspaced(phrase) { spaced.contains(phrase) } else { spaced.contains(&format!(" {phrase} ")) }
        })
    }
}
