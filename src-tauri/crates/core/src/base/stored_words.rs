//! Reads stored failures and warnings as a response gives them: in English, and as keys and parameters.

use carrel_words::Words;

pub(crate) fn one(stored: Option<String>) -> (Option<String>, Option<Words>) {
    stored.as_deref().map(both).unzip()
}

pub(crate) fn all(stored: Vec<String>) -> (Vec<String>, Vec<Words>) {
    stored.iter().map(|stored| both(stored)).unzip()
}

fn both(stored: &str) -> (String, Words) {
    let words = Words::from_stored(stored);
    (words.to_string(), words)
}
