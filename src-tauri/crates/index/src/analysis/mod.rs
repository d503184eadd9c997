//! Text to terms. Passages and queries take the same path: `normalize`, `words`, then a `language`'s
//! stemmer. Any change to what it yields needs a new `VERSION` in `blob.rs`.

mod language;
mod normalize;
mod words;

pub(crate) use language::{Language, Languages};
pub use normalize::normalize;
pub(crate) use words::{Kind, Word, sole_values, words, written};

/// A stem's hash, cut to [`TERM_BYTES`]. Among ten million terms, one query word in 28 million
/// meets a stranger, and the index need hold no text.
pub(crate) type Term = u64;

pub(crate) const TERM_BYTES: usize = 6;
const GRAM: usize = 4;

impl Word {
    /// What this word is filed under in a passage of `language`.
    pub(crate) fn term(&self, language: Language) -> Term {
        let (key, text) = match self.kind {
            Kind::Name => (1, self.text.as_str().into()),
            Kind::Character | Kind::Pair | Kind::Value => (0, self.text.as_str().into()),
            _ => (0, language.stem(&self.text)),
        };
        hash(key, &text)
    }

    /// The terms that a compound word of `language` has if this word is a part of it. A short word has none.
    pub(crate) fn grams(&self, language: Language) -> Vec<Term> {
        grams(&language.stem(&self.text))
    }
}

fn hash(key: u64, text: &str) -> Term {
    siphasher::sip::SipHasher13::new_with_keys(key, 0).hash(text.as_bytes()) >> (64 - 8 * TERM_BYTES)
}

/// Each run of [`GRAM`] letters in a word. They find its parts without a list of words.
pub(crate) fn grams(word: &str) -> Vec<Term> {
    let starts: Vec<usize> = word.char_indices().map(|(at, _)| at).chain([word.len()]).take(64).collect();
    let is_word = !word.contains(char::is_numeric);
    starts.windows(GRAM + 1).filter(|_| is_word).map(|run| hash(2, &word[run[0]..run[GRAM]])).collect()
}
