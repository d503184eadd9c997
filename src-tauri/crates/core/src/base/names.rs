//! Checks on the short texts that people type.

use carrel_words::{Words, words};
use unicode_normalization::UnicodeNormalization;

use crate::base::error::{Fault, Result};

const LONGEST_NAME: usize = 255;

pub(crate) fn at_most(what: Words, text: &str, limit: usize) -> Result<()> {
    match text.chars().count() {
        size if size > limit => Err(Fault::Invalid(words!(general.too_many_characters, what, size, limit))),
        _ => Ok(()),
    }
}

/// A name or title as it is stored: trimmed, composed, and on one line.
pub(crate) fn name(what: Words, text: &str) -> Result<String> {
    let text = text.trim();
    at_most(what.clone(), text, LONGEST_NAME)?;
    if text.is_empty() || text.chars().any(char::is_control) {
        return Err(Fault::Invalid(words!(general.bad_name, what)));
    }
    Ok(text.nfc().collect())
}

/// Any text made fit to be a name, for names that nobody typed, such as a file's.
pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_control()).filter(|words| !words.is_empty());
    words.collect::<Vec<_>>().join(" ").trim().nfc().collect()
}
