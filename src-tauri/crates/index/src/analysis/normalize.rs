//! One spelling for text that looks the same, and a plainer one for people who type no accents.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// NFKC, without invisible characters and optional vowel points, with ASCII digits and hyphens.
pub fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut visible = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            // Soft hyphen, joiners, direction marks and variation selectors.
            '\u{ad}' | '\u{200d}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{61c}' => {}
            '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => {}
            // Hebrew and Arabic vowel points, and the Arabic stretching stroke.
            '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}' | '\u{5c7}' => {}
            '\u{640}' | '\u{64b}'..='\u{652}' | '\u{670}' => {}
            // Persian writes a non-joiner where others would write a hyphen.
            '\u{200c}' | '\u{2010}'..='\u{2013}' | '\u{2212}' => visible.push('-'),
            // NFKC would fuse these with what they follow: `6½` into `61⁄2`, `rent¹` into `rent1`.
            '¼'..='¾' | '⅐'..='⅞' | '¹' | '²' | '³' | '⁰' | '⁴'..='⁹' | '™' => {
                visible.extend(['-', c]);
            }
            // Arabic, Persian and Devanagari digits.
            '٠'..='٩' | '۰'..='۹' => visible.push(char::from(b'0' + (c as u32 & 15) as u8)),
            '०'..='९' => visible.push(char::from(b'0' + (c as u32 - '०' as u32) as u8)),
            _ => visible.push(c),
        }
    }
    // NFKC takes the Thai and Lao vowel AM apart, and the word lists know it only whole.
    let composed: String = visible.nfkc().collect();
    composed.replace("\u{e4d}\u{e32}", "\u{e33}").replace("\u{ecd}\u{eb2}", "\u{eb3}").into()
}

/// Lower case, in which Turkish `İ` is a plain `i`.
pub(super) fn lowercase(word: &str) -> String {
    if word.is_ascii() { word.to_ascii_lowercase() } else { word.replace('İ', "i").to_lowercase() }
}

/// A lower-case word without its accents, if it has any, and with one of each set of letters that
/// writers use for one another. The vowel signs of Indic scripts are letters, and stay.
pub(super) fn unaccented(word: &str) -> Option<String> {
    if word.is_ascii() {
        return None;
    }
    let mut plain = String::with_capacity(word.len());
    for c in word.nfd() {
        match c {
            '\u{300}'..='\u{36f}' | '\u{653}'..='\u{655}' | '\u{93c}' => {}
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'þ' => plain.push_str("th"),
            'đ' | 'ð' => plain.push('d'),
            'ħ' => plain.push('h'),
            'ı' => plain.push('i'),
            'ł' => plain.push('l'),
            'ø' => plain.push('o'),
            'ى' | 'ی' => plain.push('ي'),
            'ک' => plain.push('ك'),
            // Hindi writes a nasal as a dot, as a dot in a crescent, or as half of a consonant.
            '\u{901}' => plain.push('\u{902}'),
            '\u{94d}' if plain.ends_with(['ङ', 'ञ', 'ण', 'न', 'म']) => {
                plain.pop();
                plain.push('\u{902}');
            }
            _ => plain.push(c),
        }
    }
    let plain: String = plain.nfc().collect();
    (plain != word).then_some(plain)
}
