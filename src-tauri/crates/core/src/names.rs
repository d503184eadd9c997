//! Checks on the short texts that people type.

use secrecy::ExposeSecret;
use unicode_normalization::UnicodeNormalization;

use crate::api::{RatePassphrase, Secret};
use crate::error::{Fault, Result};
use crate::{App, Sink};

const LONGEST_NAME: usize = 255;
const SHORTEST_PASSPHRASE: usize = 8;
const LONGEST_PASSPHRASE: usize = 1024;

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

pub(crate) fn new_passphrase(passphrase: &Secret) -> Result<()> {
    let text = passphrase.0.expose_secret();
    if text.trim().nfc().count() < SHORTEST_PASSPHRASE {
        return Err(Fault::Invalid("A passphrase needs at least 8 characters. A few unrelated words make a good one."));
    }
    at_most("passphrase", text, LONGEST_PASSPHRASE)
}

pub(crate) async fn rate_passphrase(_: &App, request: RatePassphrase, _: Sink) -> Result<u8> {
    let rate = move || zxcvbn::zxcvbn(request.passphrase.0.expose_secret(), &["carrel"]).score().into();
    Ok(tokio::task::spawn_blocking(rate).await?)
}
