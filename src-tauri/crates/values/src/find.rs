//! Finds the values in running text.

use std::ops::Range;

use crate::amount::plain;
use crate::{Date, currency, digits, letters};

/// Fewer digits in groups are a range, a score or a clause, and no account or telephone number.
const SHORTEST_ACCOUNT: usize = 6;
const IBAN_LENGTHS: Range<usize> = 15..35;
/// No amount or account number has more groups, and a row of figures must not be read again from each of its own.
const MOST_GROUPS: usize = 10;

/// The words for powers of ten.
const POWERS: [(i32, &str); 5] = [
    (3, "k thousand tausend tsd"),
    (4, "万"),
    (6, "m mn mio million millions millionen millón millones milhão milhões milione milioni miljoen"),
    (8, "亿 億"),
    (9, "bn billion mrd milliarde milliarden milliard milliards bilhão bilhões"),
];

/// An amount, a date or an account number in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    /// Bytes of the text, without any currency or sign.
    pub range: Range<usize>,
    /// The same for each of its spellings: `1250.5`, `2026-03-15` or `de02120300000000202051`.
    pub key: String,
}

/// The values of a text in NFKC, in order. A stretch that can be read in several ways gives each.
pub fn find(text: &str) -> Vec<Value> {
    let mut found = Vec::new();
    let (mut at, mut grouped_until) = (0, 0);
    while let Some(start) = text[at..].find(|c: char| c.is_ascii_digit()).map(|offset| at + offset) {
        let mut push = |range: Range<usize>, key: String| found.push(Value { range, key });
        if let Some((range, date)) = date_at(text, start) {
            let [one, other] = date.readings;
            other
                .filter(|other| Some(other) != one.as_ref())
                .into_iter()
                .chain(one)
                .for_each(|key| push(range.clone(), key));
            at = range.end;
            continue;
        }
        if let Some((range, key)) = iban_at(text, start) {
            at = range.end;
            push(range, key);
            continue;
        }
        let rest = &text[start..];
        let close = &rest[..grouped(rest, ".,'’")];
        let letters = &text[text[..start].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..start];
        // The digits of a code such as `A1001` are no amount.
        if !letters.is_empty() && currency(&letters.to_uppercase()).is_none() {
            at = start + close.len();
            continue;
        }
        if start >= grouped_until {
            let spaced = &rest[..grouped(rest, ".,'’ -/")];
            if let Some((length, key)) = spaced_amount(spaced).or_else(|| account(spaced, close)) {
                grouped_until = start + length;
                push(start..grouped_until, key);
            }
        }
        at = start + close.len();
        if at > grouped_until
            && let Some(key) = amount(close)
        {
            match power(&text[at..]) {
                Some((length, power)) => push(start..at + length, scaled(&key, power)),
                None => push(start..at, key),
            }
        }
    }
    found
}

/// The day that begins at a number, or at the word before it.
fn date_at(text: &str, number: usize) -> Option<(Range<usize>, Date)> {
    let word = text[..number].trim_end_matches([' ', '.']).trim_end_matches(char::is_alphabetic).len();
    [number, word].into_iter().find_map(|start| {
        let (date, rest) = Date::opening(&text[start..]).filter(|(date, _)| date.is_day())?;
        Some((start..text.len() - rest.len(), date))
    })
}

/// The length of the digits that open a text, in groups that single `marks` part.
fn grouped(text: &str, marks: &str) -> usize {
    let mut rest = digits(text).1;
    for _ in 1..MOST_GROUPS {
        match rest.strip_prefix(|c| marks.contains(c)).map(digits) {
            Some((group, after)) if !group.is_empty() => rest = after,
            _ => break,
        }
    }
    text.len() - rest.len()
}

/// Three digits after a lone mark are taken for thousands: few amounts have three decimals.
fn amount(number: &str) -> Option<String> {
    let plain = [plain(number, '.'), plain(number, ',')].into_iter().flatten().max_by_key(|plain| plain.find('.'))?;
    Some(plain.trim_end_matches('0').trim_end_matches('.').to_owned())
}

/// Such as `18 400,00`.
fn spaced_amount(spaced: &str) -> Option<(usize, String)> {
    let number = spaced.split(['-', '/']).next()?;
    number.contains(' ').then(|| Some((number.len(), amount(number)?)))?
}

/// Such as `40-41-88` or `4041 8822`. `close` is its first stretch without a space or a dash.
fn account(spaced: &str, close: &str) -> Option<(usize, String)> {
    let key: String = spaced.chars().filter(char::is_ascii_digit).collect();
    let has_amount = |group: &str| group.contains(['.', ',']) && amount(group).is_some();
    let is_account = key.len() >= SHORTEST_ACCOUNT && !spaced.split([' ', '-', '/']).any(has_amount);
    (is_account && (spaced != close || amount(close).is_none())).then_some((spaced.len(), key))
}

/// The IBAN whose check digits begin at `number`.
fn iban_at(text: &str, number: usize) -> Option<(Range<usize>, String)> {
    let start = text[..number].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
    if number - start != 2 {
        return None;
    }
    let (mut key, mut end, mut found) = (String::new(), start, None);
    for (index, group) in text[start..].split([' ', '-']).take(MOST_GROUPS).enumerate() {
        let length = group.bytes().take_while(u8::is_ascii_alphanumeric).count();
        // Only the bank's code is all letters.
        if length == 0 || index > 1 && !group[..length].contains(|c: char| c.is_ascii_digit()) {
            break;
        }
        key += &group[..length].to_ascii_lowercase();
        end += usize::from(index > 0) + length;
        if IBAN_LENGTHS.contains(&key.len()) {
            found = Some((start..end, key.clone()));
        }
        // Its check digits tell where it ends, if it has the right ones.
        if length < group.len() || length < 4 || found.is_some() && is_checked(&key) {
            break;
        }
    }
    found
}

fn is_checked(iban: &str) -> bool {
    let values = iban[4..].chars().chain(iban[..4].chars()).filter_map(|c| c.to_digit(36));
    values.fold(0, |rest, value| (rest * if value < 10 { 10 } else { 100 } + value) % 97) == 1
}

/// The length of a word such as " million" that opens the text, and its power of ten.
fn power(text: &str) -> Option<(usize, i32)> {
    let trimmed = text.strip_prefix(' ').unwrap_or(text);
    let word = match letters(trimmed).0 {
        word if word.starts_with(['万', '亿', '億']) => &word[..'万'.len_utf8()],
        // "5 m" is more often a length.
        word if word.len() == 1 && trimmed.len() < text.len() => return None,
        word => word,
    };
    let lower = word.to_lowercase();
    let (power, _) = POWERS.iter().find(|(_, words)| words.split(' ').any(|known| known == lower))?;
    Some((text.len() - trimmed.len() + word.len(), *power))
}

fn scaled(key: &str, power: i32) -> String {
    format!("{key}e{power}").parse::<f64>().map_or(key.to_owned(), |value| value.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> Vec<String> {
        find(text).into_iter().map(|value| value.key).collect()
    }

    #[test]
    fn each_spelling_of_a_value_has_the_same_key() {
        for (key, spellings) in [
            ("18400", "18400|$18,400.00|18.400,00 EUR|EUR18.400|18 400,00 €|CHF 18'400.-|18.4k|1.84万元"),
            ("1250.5", "1,250.50|1.250,5|1250,50"),
            ("0.125", "0.125|0,125"),
            ("1500000", "£1.5m|1,5 Mio. Euro|15,00,000"),
            ("2026-03-15", "by 15.03.2026.|on March 15, 2026 at noon|(15th March 2026)"),
            ("40418822", "4041 8822|40-41-88-22|no. 40418822"),
            ("de02120300000000202051", "DE02 1203 0000 0000 2020 51.|de02120300000000202051 at the bank"),
            ("gb29nwbk60161331926819", "GB29 NWBK 6016 1331 9268 19 and"),
        ] {
            for text in spellings.split('|') {
                assert_eq!(keys(text), [key], "{text}");
            }
        }
    }

    #[test]
    fn neighbours_stay_apart() {
        assert_eq!(keys("165 copies and 41 letters"), ["165", "41"]);
        assert_eq!(keys("A1001 for EUR12"), ["12"]);
        assert_eq!(keys("1,200.00 3,400.00"), ["1200", "3400"]);
        assert_eq!(keys("BE68 5390 0754 7034 2026"), ["be68539007547034", "2026"]);
        assert_eq!(keys("03/04/2026"), ["2026-03-04", "2026-04-03"]);
    }
}
