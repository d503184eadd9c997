//! Numbers that are written in words.

use chinese_number::{ChineseCountMethod, ChineseToNumber};

const HAN_DIGITS: &str = "〇零一二两三四五六七八九十";
const HAN_POWERS: &str = "百千万亿";

/// The text with digits for the words of a language, by its ISO code.
pub(crate) fn in_digits(text: &str, language: &str) -> String {
    match text2num::get_interpreter_for(language) {
        Some(interpreter) => text2num::replace_numbers_in_text(text, &interpreter, 0.0),
        None => text.to_owned(),
    }
}

/// The same for Chinese numerals.
pub(crate) fn han_in_digits(text: &str) -> String {
    let (mut written, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(|c| HAN_DIGITS.contains(c)) {
        let (before, numeral) = rest.split_at(start);
        let end = numeral.find(|c| !HAN_DIGITS.contains(c) && !HAN_POWERS.contains(c)).unwrap_or(numeral.len());
        let plain = numeral[..end].replace('两', "二").replace('〇', "零");
        // A year is read digit by digit.
        let value: Result<u64, _> = match plain.contains(|c| c == '十' || HAN_POWERS.contains(c)) {
            true => plain.as_str().to_number(ChineseCountMethod::TenThousand),
            false => plain.as_str().to_number_naive(),
        };
        written.extend([before, &value.map_or(plain, |value| value.to_string())]);
        rest = &numeral[end..];
    }
    written + rest
}
