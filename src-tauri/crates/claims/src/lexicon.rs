//! The words that decide what a sentence claims. `words/all.txt` describes the files that list them.

use std::collections::HashMap;
use std::sync::OnceLock;

use carrel_index::Tongue;

use crate::terms::tokens;

const SHARED: &str = include_str!("../words/all.txt");
const FILES: [(&str, &str); 6] = [
    ("en", include_str!("../words/en.txt")),
    ("de", include_str!("../words/de.txt")),
    ("pt", include_str!("../words/pt.txt")),
    ("es", include_str!("../words/es.txt")),
    ("fr", include_str!("../words/fr.txt")),
    ("zh", include_str!("../words/zh.txt")),
];
/// No phrase has more tokens.
const LONGEST: usize = 5;
/// A shorter word is listed in each of its forms, as its stem would be that of other words too.
const SHORTEST_STEMMED: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub group: &'static str,
    /// The first of the words that mean the same.
    pub sense: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) struct Lexicon {
    pub code: &'static str,
    pub tongue: Tongue,
    phrases: &'static Phrases,
    /// Whether its language has a file. In any other, Carrel cannot tell a "not" from the rest.
    pub is_listed: bool,
}

/// Each by its tokens, and by their stems.
#[derive(Default)]
struct Phrases {
    written: HashMap<Vec<String>, Entry>,
    stemmed: HashMap<Vec<String>, Entry>,
    answers: Vec<(Vec<String>, bool)>,
    asking: Vec<String>,
    opening: Vec<String>,
}

/// Their words are verbs, nouns or adjectives. The others' are taken as they are written.
fn inflects(group: &str) -> bool {
    !["not", "may", "must", "if", "only if", "unless", "break", "and", "by", "party", "bound", "order", "deadline"]
        .contains(&group)
}

impl Phrases {
    fn read(file: &'static str, tongue: Tongue) -> Self {
        let mut phrases = Self::default();
        let lines = SHARED.lines().chain(file.lines()).filter(|line| !line.starts_with('#'));
        for (group, senses) in lines.filter_map(|line| line.split_once(": ")) {
            for words in senses.split(" / ") {
                let entry = Entry { group, sense: words.split(", ").next().unwrap_or(words) };
                for phrase in words.split(", ") {
                    let written: Vec<String> = tokens(phrase).map(str::to_lowercase).collect();
                    if group == "asks" {
                        phrases.asking.extend(written);
                        continue;
                    }
                    if group == "opens" {
                        phrases.opening.extend(written);
                        continue;
                    }
                    if let "yes" | "no" = group {
                        phrases.answers.push((written, group == "yes"));
                        continue;
                    }
                    if inflects(group) && phrase.len() >= SHORTEST_STEMMED {
                        phrases.stemmed.insert(written.iter().map(|word| tongue.stem(word).into()).collect(), entry);
                    }
                    // Its stem would make an insurer of "insure".
                    if let ("party", [word]) = (group, &written[..]) {
                        phrases.written.extend(["s", "es", "n"].map(|ending| (vec![format!("{word}{ending}")], entry)));
                    }
                    phrases.written.insert(written, entry);
                }
            }
        }
        phrases
    }
}

impl Lexicon {
    pub fn of(text: &str) -> Self {
        static READ: [OnceLock<Phrases>; FILES.len() + 1] = [const { OnceLock::new() }; FILES.len() + 1];
        let count = |range: std::ops::RangeInclusive<char>| text.chars().filter(|c| range.contains(c)).count();
        let is_chinese = count('一'..='鿿') * 2 > count('a'..='z') && count('ぁ'..='ヿ') == 0;
        let tongue = if is_chinese { Tongue::named("") } else { Tongue::of(text) };
        let code = if is_chinese { "zh" } else { tongue.code() };
        let file = FILES.iter().position(|(known, _)| *known == code);
        let phrases = READ[file.unwrap_or(FILES.len())].get_or_init(|| match file {
            Some(file) => Phrases::read(FILES[file].1, tongue),
            None => Phrases::read("", Tongue::named("")),
        });
        Self { code, tongue, phrases, is_listed: file.is_some() }
    }

    /// The longest phrase with which some tokens in lower case begin, and its length.
    pub fn opening(&self, tokens: &[String]) -> Option<(Entry, usize)> {
        let tokens = &tokens[..tokens.len().min(LONGEST)];
        let stems: Vec<String> = tokens.iter().map(|word| self.tongue.stem(word).into()).collect();
        let entry = |length| self.phrases.written.get(&tokens[..length]).or(self.phrases.stemmed.get(&stems[..length]));
        (1..=tokens.len()).rev().find_map(|length| Some((*entry(length)?, length)))
    }

    /// Whether a question asks for more than a yes or a no.
    pub fn is_open(&self, question: &str) -> bool {
        tokens(question).any(|token| self.phrases.asking.contains(&token.to_lowercase()))
    }

    /// The same, by a word that has other uses too, as in "Under which law". Chinese leaves it where the answer would stand.
    pub fn seems_open(&self, question: &str) -> bool {
        let mut first = tokens(question).take(if self.code == "zh" { usize::MAX } else { 2 });
        self.is_open(question) || first.any(|token| self.phrases.opening.contains(&token.to_lowercase()))
    }

    /// Whether a sentence opens with yes or with no, and the rest of it.
    pub fn answer<'a>(&self, sentence: &'a str) -> Option<(bool, &'a str)> {
        let (opening, rest) = sentence.split_once([',', '.', '!', ':', '，', '。', '—']).unwrap_or((sentence, ""));
        let opening: Vec<String> = tokens(opening).map(str::to_lowercase).collect();
        let (_, is_yes) = self.phrases.answers.iter().find(|(words, _)| *words == opening)?;
        // As in "No. 5".
        (!rest.trim_start().starts_with(char::is_numeric) || sentence.contains(',')).then_some((*is_yes, rest))
    }
}
