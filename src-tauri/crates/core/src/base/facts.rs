//! The numbers and names of a sentence.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// Whether each number and name of a sentence stands in one of the texts. A wrong answer often keeps a passage's
/// words and changes just these.
pub(crate) fn facts_stand_in<'a>(sentence: &str, texts: impl Iterator<Item = &'a str>) -> bool {
    // `1,200.50` and `1.200,50` are one number, and a possessive is its name.
    let plain = |word: &str| -> String {
        let word = word.split(['\'', '’']).next().unwrap_or(word);
        word.nfkc().flat_map(char::to_lowercase).filter(|letter| letter.is_alphanumeric()).collect()
    };
    let known: HashSet<String> = texts.flat_map(|text| text.unicode_words()).map(plain).collect();
    let stands = |word: &str| {
        let word = plain(word);
        // A name may take an ending, as German nouns and plurals do. A number may not.
        let is_form_of =
            |other: &String| other.len().min(word.len()) >= 4 && (word.starts_with(other) || other.starts_with(&word));
        known.contains(&word) || (!word.contains(char::is_numeric) && known.iter().any(is_form_of))
    };
    let is_fact = |(position, word): &(usize, &str)| {
        word.contains(char::is_numeric)
            || (*position > 0 && word.chars().count() > 1 && word.starts_with(char::is_uppercase))
    };
    sentence.unicode_words().enumerate().filter(is_fact).all(|(_, word)| stands(word))
}
