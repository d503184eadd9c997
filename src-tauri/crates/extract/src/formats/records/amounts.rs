//! Amounts as people write them. `1,234` has two readings, so the decimal mark is decided for a whole column.

use crate::formats::sheets::book::{Cell, Value};

/// Longer ones come first. Only known codes count, as any three letters before a number also make an id.
const CURRENCIES: &str = "US$ AU$ CA$ NZ$ HK$ MX$ A$ C$ R$ S$ AED AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD HUF ILS \
    INR JPY KRW MXN NOK NZD PLN RON RUB SEK SGD TRY UAH USD ZAR Fr. kr. Rs. kr Rs zł Kč Ft 円 元";

/// A float holds no more, and a longer number is an id.
const MOST_DIGITS: usize = 15;

/// A column's numbers could have either decimal mark.
pub(super) struct Ambiguous;

/// Gives each written amount in a column its value, unless that would be a guess.
pub(super) fn settle(rows: &mut [Vec<Cell>], column: usize) -> Result<(), Ambiguous> {
    // Beside 007, 123 is an id too.
    let is_ids = rows.iter().any(|row| row[column].value != Value::Other && is_padded(&row[column].text));
    let mut written = Vec::new();
    for cell in rows.iter_mut().map(|row| &mut row[column]) {
        match cell.value {
            _ if is_ids => cell.value = Value::Other,
            Value::Number(_) if is_dashed(&cell.text) => cell.value = Value::Other,
            Value::Written => written.extend(readings(&cell.text).map(|readings| (cell, readings))),
            _ => {}
        }
    }
    let fits = |mark: usize| written.iter().all(|(_, readings)| readings[mark].is_some());
    let mark = match (fits(0), fits(1)) {
        (true, false) => 0,
        (false, true) => 1,
        _ if written.iter().all(|(_, [point, comma])| point == comma) => 0,
        _ => return Err(Ambiguous),
    };
    for (cell, readings) in written {
        cell.value = readings[mark].map_or(Value::Other, Value::Number);
    }
    Ok(())
}

/// The rows that a sum leaves out, in a settled column that is mostly amounts.
pub(super) fn strays(rows: &[Vec<Cell>], column: usize) -> Vec<usize> {
    let amounts = rows.iter().filter(|row| matches!(row[column].value, Value::Number(_))).count();
    let is_stray = |cell: &Cell| cell.value == Value::Written && !cell.text.is_empty();
    let strays: Vec<_> = (0..rows.len()).filter(|&row| is_stray(&rows[row][column])).collect();
    if strays.len() < amounts { strays } else { Vec::new() }
}

pub(super) fn is_amount(text: &str) -> bool {
    readings(text).is_some()
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_padded(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0') && is_digits(text)
}

/// A number that its format shows as a telephone number or a postcode.
fn is_dashed(text: &str) -> bool {
    text.as_bytes().windows(3).any(|three| three[0].is_ascii_digit() && three[1] == b'-' && three[2].is_ascii_digit())
}

/// The value with a point, and with a comma, as the decimal mark. At least one of them is there.
fn readings(text: &str) -> Option<[Option<f64>; 2]> {
    let text: String = text.chars().map(narrow).collect();
    let is_mark = |character: char| character == '.' || character == ',';
    let (first, last) = (text.find(|c: char| c.is_ascii_digit())?, text.rfind(|c: char| c.is_ascii_digit())?);
    // The point in ".5" belongs to the number, and that in "Rs.5" does not.
    let opens_with_mark = text[..first].strip_suffix(is_mark).is_some_and(|rest| !rest.ends_with(char::is_alphabetic));
    let (before, rest) = text.split_at(first - usize::from(opens_with_mark));
    let (number, after) = rest.split_at(last + 1 - before.len());
    // "12,-" is twelve and no cents.
    let after = after.strip_prefix(is_mark).and_then(|rest| rest.strip_prefix(['-', '–'])).unwrap_or(after);

    let around = format!("{before}#{after}").replace(' ', "").replace(['−', '–'], "-");
    let (sign, exponent) = match without_currency(&around).as_str() {
        "#" | "+#" => ("", 0),
        "-#" | "#-" | "(#)" => ("-", 0),
        "#%" | "+#%" | "%#" => ("", -2),
        "-#%" | "(#%)" | "(#)%" => ("-", -2),
        _ => return None,
    };
    // Without its sign, an exponent is more likely part of an id, as in 12E3.
    let (number, exponent) = match number.split_once(['e', 'E']) {
        Some((number, power)) if power.starts_with(['+', '-']) => {
            (number, exponent + i32::from(power.parse::<i16>().ok()?))
        }
        _ => (number, exponent),
    };
    let value = |mark| format!("{sign}{}e{exponent}", plain(number, mark)?).parse().ok();
    Some([value('.'), value(',')]).filter(|readings| readings.iter().any(Option::is_some))
}

/// Chinese and Japanese keyboards type digits and signs in full width.
fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        _ => character,
    }
}

fn without_currency(text: &str) -> String {
    if text == "#" {
        return text.to_owned();
    }
    let is_sign = |c: char| matches!(c, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20cf}' | '￥');
    match CURRENCIES.split(' ').find(|code| text.contains(code)) {
        Some(code) => text.replacen(code, "", 1),
        None => text.replacen(is_sign, "", 1),
    }
}

/// The digits with a point for `mark`, if the groups of thousands are as they should be.
fn plain(number: &str, mark: char) -> Option<String> {
    let (whole, fraction) = number.split_once(mark).unwrap_or((number, "0"));
    let whole = if whole.is_empty() { "0" } else { whole };
    let groups: Vec<&str> = match whole.chars().find(|c| !c.is_ascii_digit()) {
        Some(separator @ ('.' | ',' | ' ' | '\'' | '’')) => whole.split(separator).collect(),
        _ => vec![whole],
    };
    let is_grouped = match groups[..] {
        [first, ref middle @ .., last] => {
            let all_of = |size| first.len() <= size && middle.iter().all(|group| group.len() == size);
            // India writes 12,34,567.
            last.len() == 3 && (all_of(3) || all_of(2) && whole.contains(','))
        }
        _ => true,
    };
    let digits = groups.concat();
    let is_sound = groups.iter().all(|group| is_digits(group)) && is_digits(fraction) && !is_padded(&digits);
    (is_sound && is_grouped && digits.len() <= MOST_DIGITS).then(|| format!("{digits}.{fraction}"))
}
