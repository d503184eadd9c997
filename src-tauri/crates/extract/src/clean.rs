//! Characters as a reader sees them, and the few facts about scripts that layout needs.

use unicode_normalization::char::decompose_compatible;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::outline;

/// One line in NFC: single spaces, nothing invisible, and letters in place of ligatures.
pub(crate) fn line(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for word in visible(text).split_whitespace() {
        if !joined.is_empty() {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    joined
}

/// Like [`line`], but white space stays as it is.
pub(crate) fn visible(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            ' '..='~' | '\t' | '\n' => kept.push(character),
            // A terminal's colour code, as saved logs have them, ends at its first letter.
            '\u{1b}' if characters.as_str().starts_with('[') => drop(characters.find(char::is_ascii_alphabetic)),
            // Soft hyphens, zero-width spaces and direction marks. Joiners carry meaning and stay.
            '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' => {}
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {}
            // Glyph forms that nobody types: CJK radicals, ligatures and shaped Arabic letters.
            '\u{2e80}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
                decompose_compatible(character, |plain| kept.push(plain));
            }
            _ if character.is_control() && character.is_whitespace() => kept.push(' '),
            _ if character.is_control() => {}
            _ => kept.push(character),
        }
    }
    if kept.is_ascii() || is_nfc(&kept) { kept } else { kept.nfc().collect() }
}

/// Whether the character belongs to a script that puts no spaces between words.
pub(crate) fn is_unspaced(character: char) -> bool {
    matches!(character,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}'
        | '\u{2e80}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}'
        | '\u{ff00}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether the character is a letter of a script such as Hebrew or Arabic.
pub(crate) fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && !character.is_numeric()
}

/// Appends a line that was wrapped only for lack of room.
pub(crate) fn unwrap_onto(text: &mut String, next: &str) {
    let unspaced = text.ends_with(is_unspaced) && next.starts_with(is_unspaced);
    if !text.is_empty() && !unspaced {
        text.push(' ');
    }
    text.push_str(next);
}

/// Whether the word is a bullet or a list's number, such as `3.` or `(b)`.
pub(crate) fn is_list_marker(word: &str) -> bool {
    let label = word.strip_prefix('(').unwrap_or(word);
    let numbered = label.strip_suffix(['.', ')']).is_some_and(|label| {
        let digits = label.len() <= 2 && label.bytes().all(|byte| byte.is_ascii_digit());
        let letter = label.len() == 1 && label.bytes().all(|byte| byte.is_ascii_lowercase());
        !label.is_empty() && (digits || letter)
    });
    numbered || word.chars().count() == 1 && "•◦▪▫■□●○‣⁃·➢►✓-*".contains(word)
}

/// Whether the text is a bullet, or the number of an item or a clause.
pub(crate) fn is_marker(text: &str) -> bool {
    is_list_marker(text.trim()) || outline::is_number(text.trim())
}

/// Whether the line opens with one of those.
pub(crate) fn opens_list_item(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(is_list_marker) || outline::opens_clause(line)
}

/// Whether an item of a list may follow the text. After any other, a number such as `(10)` is part of a sentence.
pub(crate) fn leads_to_item(text: &str) -> bool {
    let before_link = ["and", "or", "und", "oder", "ou", "e", "et", "y"]
        .iter()
        .find_map(|link| text.strip_suffix(link)?.strip_suffix(' '));
    // Some fonts name their semicolon as the Greek question mark.
    ends_sentence(text) || before_link.unwrap_or(text).trim_end().ends_with([';', '\u{37e}', '；', ',', '-', '–', '—'])
}

/// Whether the text is a number, an amount or a date rather than words.
pub(crate) fn is_figure(text: &str) -> bool {
    let count = |test: fn(char) -> bool| text.chars().filter(|&c| test(c)).count();
    count(char::is_numeric) > count(char::is_alphabetic)
}

/// Whether the text ends as a sentence does.
pub(crate) fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '\'', '”', '’', '»', ')', '」', ' '])
        .ends_with(['.', '!', '?', ':', '。', '！', '？', '：', '؟', '।'])
}
