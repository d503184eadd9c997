//! Amounts with their signs and currencies.

use crate::is_digits;

/// Only known codes count, as any three letters before a number also make an id.
const CODES: &str = "AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW \
    MXN MYR NGN NOK NZD PHP PKR PLN QAR RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR";

/// Longer ones come first. A sign that several countries use stands for itself.
const SIGNS: [(&str, &str); 33] = [
    ("US$", "USD"),
    ("AU$", "AUD"),
    ("CA$", "CAD"),
    ("NZ$", "NZD"),
    ("HK$", "HKD"),
    ("MX$", "MXN"),
    ("RMB", "CNY"),
    ("A$", "AUD"),
    ("C$", "CAD"),
    ("R$", "BRL"),
    ("S$", "SGD"),
    ("Fr.", "CHF"),
    ("kr.", "kr"),
    ("Rs.", "Rs"),
    ("kr", "kr"),
    ("Rs", "Rs"),
    ("zł", "PLN"),
    ("Kč", "CZK"),
    ("Ft", "HUF"),
    ("円", "JPY"),
    ("元", "CNY"),
    ("$", "$"),
    ("€", "EUR"),
    ("£", "GBP"),
    ("¥", "¥"),
    ("￥", "¥"),
    ("₹", "INR"),
    ("₩", "KRW"),
    ("₽", "RUB"),
    ("₺", "TRY"),
    ("₪", "ILS"),
    ("₴", "UAH"),
    ("฿", "THB"),
];

/// A float holds no more, and a longer number is an id.
const MOST_DIGITS: usize = 15;

/// A text that is one amount. `1,234` has two readings, so its reader decides on the decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    /// The value with a point, and with a comma, as the decimal mark. At least one of them is there. 12% is 0.12.
    pub readings: [Option<f64>; 2],
}

impl Amount {
    /// Reads such as `$1,234.50`, `1.234,50 €`, `(12)`, `12-` and `12.5%`.
    pub fn parse(text: &str) -> Option<Self> {
        let text: String = text.chars().map(narrow).collect();
        let is_mark = |character: char| character == '.' || character == ',';
        let (first, last) = (text.find(|c: char| c.is_ascii_digit())?, text.rfind(|c: char| c.is_ascii_digit())?);
        // The point in ".5" belongs to the number, and that in "Rs.5" does not.
        let opens_with_mark =
            text[..first].strip_suffix(is_mark).is_some_and(|rest| !rest.ends_with(char::is_alphabetic));
        let (before, rest) = text.split_at(first - usize::from(opens_with_mark));
        let (number, after) = rest.split_at(last + 1 - before.len());
        // "12,-" is twelve and no cents.
        let after = after.strip_prefix(is_mark).and_then(|rest| rest.strip_prefix(['-', '–'])).unwrap_or(after);

        let mut around = format!("{before}#{after}").replace(' ', "").replace(['−', '–'], "-");
        if let Some((written, _)) = spelt_currency(&around) {
            around = around.replacen(written, "", 1);
        }
        let (sign, exponent) = match around.as_str() {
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
        let readings = [value('.'), value(',')];
        readings.iter().any(Option::is_some).then_some(Self { readings })
    }
}

/// The currency that an amount or a column's name shows: its ISO code, or a sign such as `$` that has several.
pub fn currency(text: &str) -> Option<&'static str> {
    spelt_currency(text).map(|(_, code)| code)
}

fn spelt_currency(text: &str) -> Option<(&'static str, &'static str)> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic() && byte != b'$') {
        return None;
    }
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let stands_alone = |written: &str| {
        text.match_indices(written).any(|(at, _)| {
            let runs_in = written.starts_with(is_letter) && text[..at].ends_with(char::is_alphabetic);
            let runs_on = written.ends_with(is_letter) && text[at + written.len()..].starts_with(char::is_alphabetic);
            !runs_in && !runs_on
        })
    };
    CODES.split(' ').map(|code| (code, code)).chain(SIGNS).find(|(written, _)| stands_alone(written))
}

/// Chinese and Japanese keyboards type digits and signs in full width.
fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        _ => character,
    }
}

/// The digits with a point for `mark`, if the groups of thousands are as they should be.
pub(crate) fn plain(number: &str, mark: char) -> Option<String> {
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
    let is_padded = digits.len() > 1 && digits.starts_with('0');
    let is_sound = groups.iter().all(|group| is_digits(group)) && is_digits(fraction) && !is_padded;
    (is_sound && is_grouped && digits.len() <= MOST_DIGITS).then(|| format!("{digits}.{fraction}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_currency_is_known_by_its_code_or_sign_but_not_inside_a_word() {
        for (text, expected) in [
            ("1.200,00 €", Some("EUR")),
            ("EUR5", Some("EUR")),
            ("US$ 7", Some("USD")),
            ("$7", Some("$")),
            ("Amount (GBP)", Some("GBP")),
            ("COUNTRY", None),
            ("Bankrate", None),
            ("12.50", None),
        ] {
            assert_eq!(currency(text), expected, "{text}");
        }
    }
}
