//! The languages that have a stemmer, their stop words, and how a passage's language is chosen.
//!
//! A query is stemmed once for each language and meets every passage in that passage's own. So a
//! wrong guess loses inflections, never the word itself.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use foldhash::fast::RandomState;
use frostem::{Algorithm, Stemmer};
use whatlang::{Lang, Script};

use super::Word;

/// Each language's names in the detector, its stemmer, and the code of its stop list. Positions are
/// stored. The first row stands for every language not named.
///
/// Without a list, idf alone discounts common words. The Arabic, Indonesian and Nepali lists go
/// unused, as they hold numbers and everyday nouns.
const TABLE: &[(&[Lang], Algorithm, &str)] = &[
    (&[], Algorithm::English, ""),
    (&[Lang::Eng], Algorithm::English, "en"),
    (&[Lang::Ara], Algorithm::Arabic, ""),
    (&[Lang::Cat], Algorithm::Catalan, "ca"),
    (&[Lang::Ces, Lang::Slk], Algorithm::Czech, ""),
    (&[Lang::Dan], Algorithm::Danish, "da"),
    (&[Lang::Deu], Algorithm::German, "de"),
    (&[Lang::Ell], Algorithm::Greek, "el"),
    (&[Lang::Epo], Algorithm::Esperanto, ""),
    (&[Lang::Est], Algorithm::Estonian, ""),
    (&[Lang::Fin], Algorithm::Finnish, "fi"),
    (&[Lang::Fra], Algorithm::French, "fr"),
    (&[Lang::Hin], Algorithm::Hindi, ""),
    (&[Lang::Hrv, Lang::Srp], Algorithm::Serbian, ""),
    (&[Lang::Hun], Algorithm::Hungarian, "hu"),
    (&[Lang::Hye], Algorithm::Armenian, ""),
    (&[Lang::Ind], Algorithm::Indonesian, ""),
    (&[Lang::Ita], Algorithm::Italian, "it"),
    (&[Lang::Lit], Algorithm::Lithuanian, ""),
    (&[Lang::Nep], Algorithm::Nepali, ""),
    (&[Lang::Nld, Lang::Afr], Algorithm::Dutch, "nl"),
    (&[Lang::Nob], Algorithm::Norwegian, "no"),
    (&[Lang::Pes], Algorithm::Persian, ""),
    (&[Lang::Pol], Algorithm::Polish, ""),
    (&[Lang::Por], Algorithm::Portuguese, "pt"),
    (&[Lang::Ron], Algorithm::Romanian, "ro"),
    (&[Lang::Rus, Lang::Bul], Algorithm::Russian, "ru"),
    (&[Lang::Spa], Algorithm::Spanish, "es"),
    (&[Lang::Swe], Algorithm::Swedish, "sv"),
    (&[Lang::Tam], Algorithm::Tamil, "ta"),
    (&[Lang::Tur], Algorithm::Turkish, "tr"),
    (&[Lang::Ukr], Algorithm::Ukrainian, ""),
    (&[Lang::Yid], Algorithm::Yiddish, ""),
];

/// The detector reads this many characters; more cost time and seldom change its mind.
const SAMPLE: usize = 600;
/// Anything longer is no word of any language, and is matched as it stands.
const LONGEST_STEMMED: usize = 96;

static STOP_WORDS: LazyLock<HashMap<&str, Languages, RandomState>> = LazyLock::new(|| {
    let mut stopping = HashMap::<_, Languages, _>::default();
    for language in Language::all() {
        for &word in stop_words::lookup(TABLE[language.index()].2).unwrap_or_default() {
            stopping.entry(word).or_default().insert(language);
        }
    }
    stopping
});

static LATIN: LazyLock<Languages> = LazyLock::new(|| {
    let is_latin = |lang| Script::Latin.langs().contains(lang);
    Language::all().filter(|language| TABLE[language.index()].0.iter().any(is_latin)).collect()
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Language(u8);

impl Language {
    pub(crate) const COUNT: usize = TABLE.len();
    pub(crate) const ENGLISH: Self = Self(1);
    pub(crate) const OTHER: Self = Self(0);
    /// Marks a passage that takes no part in a search. It is in no set that is made from `all`.
    pub(crate) const ABSENT: Self = Self(63);

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    pub(crate) fn from_code(code: u8) -> Option<Self> {
        (usize::from(code) < Self::COUNT).then_some(Self(code))
    }

    pub(crate) fn code(self) -> u8 {
        self.0
    }

    pub(crate) fn iso_code(self) -> &'static str {
        TABLE[self.index()].2
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// The language of `text`, when it is clear. Prose that is full of the `likely` language's stop
    /// words is spared the detector, which is the slowest step of analysis.
    pub(crate) fn detect(text: &str, words: &[Word], likely: Self) -> Option<Self> {
        let written = || words.iter().filter(|word| word.is_written());
        let stops = written().filter(|word| word.stop.contains(likely)).count();
        if stops >= 4 && stops * 4 >= written().count() {
            return Some(likely);
        }
        // Rows of figures say little of a language, and a sheet has thousands of them.
        if written().filter(|word| word.text.contains(char::is_numeric)).count() * 2 > written().count() {
            return None;
        }
        let guess = whatlang::detect(sample(text))?;
        guess.is_reliable().then(|| Self::named(guess.lang()))
    }

    /// The best guess for a part of which no passage is clear: a note, a table, a short message.
    pub(crate) fn guess(passages: &[&str]) -> Self {
        let text: String = passages.iter().flat_map(|p| p.chars().chain([' '])).take(SAMPLE).collect();
        let Some(guess) = whatlang::detect(&text) else {
            return Self::ENGLISH;
        };
        let language = Self::named(guess.lang());
        if guess.is_reliable() || guess.script() != Script::Latin {
            return language;
        }
        // On a few Latin words the detector is often wrong, so stop words must bear it out.
        let words = super::words(&text);
        let stops = |language| words.iter().filter(|word| word.is_written() && word.stop.contains(language)).count();
        if stops(language) > stops(Self::ENGLISH) { language } else { Self::ENGLISH }
    }

    /// Whether it writes compounds as one word.
    pub(crate) fn compounds(self) -> bool {
        const LANGUAGES: [Lang; 8] =
            [Lang::Deu, Lang::Nld, Lang::Dan, Lang::Nob, Lang::Swe, Lang::Fin, Lang::Est, Lang::Hun];
        TABLE[self.index()].0.first().is_some_and(|lang| LANGUAGES.contains(lang))
    }

    fn named(lang: Lang) -> Self {
        Self::all().find(|language| TABLE[language.index()].0.contains(&lang)).unwrap_or(Self::OTHER)
    }

    /// Numbers and ids stay whole. Latin words amid another script are taken for English.
    pub(crate) fn stem(self, word: &str) -> Cow<'_, str> {
        if word.len() > LONGEST_STEMMED || word.contains(char::is_numeric) {
            return word.into();
        }
        let foreign = word.is_ascii() && !LATIN.contains(self);
        let language = if foreign { Self::ENGLISH } else { self };
        Stemmer::new(TABLE[language.index()].1).stem(without_article(word))
    }
}

/// An Arabic word without "the", and the "and" or preposition before that. The stemmer leaves some of these on,
/// and cuts a word's end differently when it has one.
fn without_article(word: &str) -> &str {
    let mut rests =
        ["ال", "وال", "فال", "بال", "كال", "وبال", "لل", "ولل"].iter().filter_map(|article| word.strip_prefix(article));
    rests.find(|rest| rest.chars().count() >= 2).unwrap_or(word)
}

fn sample(text: &str) -> &str {
    text.char_indices().nth(SAMPLE).map_or(text, |(end, _)| &text[..end])
}

/// A set of languages.
#[derive(Clone, Copy, Default)]
pub(crate) struct Languages(u64);

const _: () = assert!(Language::COUNT <= Language::ABSENT.0 as usize);

impl Languages {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn stopping(word: &str) -> Self {
        STOP_WORDS.get(word).copied().unwrap_or_default()
    }

    pub(crate) fn insert(&mut self, language: Language) {
        self.0 |= 1 << language.0;
    }

    pub(crate) fn contains(self, language: Language) -> bool {
        self.0 >> language.0 & 1 == 1
    }
}

impl FromIterator<Language> for Languages {
    fn from_iter<I: IntoIterator<Item = Language>>(languages: I) -> Self {
        Self(languages.into_iter().fold(0, |set, language| set | 1 << language.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stop_list_that_is_named_exists() {
        for (_, _, code) in TABLE.iter().filter(|(_, _, code)| !code.is_empty()) {
            assert!(stop_words::lookup(code).is_some(), "{code}");
        }
    }
}
