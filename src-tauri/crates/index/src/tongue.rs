//! A text's language, for callers that compare words as the index does.

use std::borrow::Cow;

use crate::analysis::{Language, Languages, words};

/// A language, with its stemmer and stop words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tongue(Language);

impl Tongue {
    /// The best guess, however short the text.
    pub fn of(text: &str) -> Self {
        let words = words(text);
        let stops = |language| words.iter().filter(|word| word.is_written() && word.stop.contains(language)).count();
        // Neighbours share most of their stop words, and then the more widely used is the likelier.
        let widest = ["de", "es", "pt", "fr"].map(|code| Self::named(code).0);
        let better = |best, other| if stops(other) > stops(best) { other } else { best };
        let by_stops = widest.into_iter().chain(Language::all()).fold(Language::ENGLISH, better);
        let detected = Language::detect(text, &words, Language::OTHER);
        Self(detected.unwrap_or_else(|| if stops(by_stops) > 0 { by_stops } else { Language::guess(&[text]) }))
    }

    /// The one with this code, or else one that stems as English does and has no stop words.
    pub fn named(code: &str) -> Self {
        Self(Language::all().find(|language| language.iso_code() == code).unwrap_or(Language::OTHER))
    }

    /// Its two letters in ISO 639 if it has a list of stop words, and otherwise nothing.
    pub fn code(self) -> &'static str {
        self.0.iso_code()
    }

    /// Of a word in lower case.
    pub fn stem(self, word: &str) -> Cow<'_, str> {
        self.0.stem(word)
    }

    /// Of a word in lower case.
    pub fn is_stop(self, word: &str) -> bool {
        Languages::stopping(word).contains(self.0)
    }
}
