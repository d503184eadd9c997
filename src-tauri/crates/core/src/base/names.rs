//! Checks on the short texts that people type.

use unicode_normalization::UnicodeNormalization;

use crate::base::error::{Fault, Result};

const LONGEST_NAME: usize = 255;

pub(crate) fn at_most(what: &'static str, text: &str, limit: usize) -> Result<()> {
    match text.chars().count() {
        size if size > limit => Err(Fault::TooLong { what, size, unit: "characters", limit }),
        _ => Ok(()),
    }
}

/// A name or title as it is stored: trimmed, composed, and on one line.
pub(crate) fn name(what: &'static str, text: &str) -> Result<String> {
    let text = text.trim();
    at_most(what, text, LONGEST_NAME)?;
    if text.is_empty() || text.chars().any(char::is_control) {
        return Err(Fault::BadName(what));
    }
    Ok(text.nfc().collect())
}

/// Any text made fit to be a name, for names that nobody typed, such as a file's.
pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_control()).filter(|words| !words.is_empty());
    words.collect::<Vec<_>>().join(" ").trim().nfc().collect()
}
