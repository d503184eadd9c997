//! Dates in figures or with the month's name.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::{digits, letters};

/// In English, German, French, Spanish, Portuguese, Italian, Dutch, the Nordic languages, Polish, Turkish and Russian.
/// Any three or more of the first letters stand for a name, unless another month has them too.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero janeiro gennaio januari stycznia styczeń ocak января январь",
    "february februar février fevrier febrero fevereiro febbraio februari lutego luty şubat февраля февраль",
    "march märz maerz mrz mars marzo março maart mrt marts marca marzec mart марта",
    "april avril abril aprile kwietnia kwiecień nisan апреля апрель",
    "may mai mayo maio maggio mei maj maja mayıs мая май",
    "june juni juin junio junho giugno czerwca czerwiec haziran июня июнь",
    "july juli juillet julio julho luglio lipca lipiec temmuz июля июль",
    "august août aout agosto augustus augusti sierpnia sierpień ağustos августа",
    "september septembre septiembre setembro settembre września wrzesień eylül сентября сентябрь",
    "october oktober octobre octubre outubro ottobre października ekim октября октябрь",
    "november novembre noviembre novembro listopada kasım ноября ноябрь",
    "december dezember décembre decembre diciembre dezembro dicembre desember grudnia grudzień aralık декабря декабрь",
];

/// What stands between the parts of a date, as in "the 15th day of January" and "1º de março de 2026".
const FILLERS: [&str; 11] = ["st", "nd", "rd", "th", "er", "º", "o", "day", "of", "de", "del"];

static BY_NAME: LazyLock<HashMap<&str, Option<u32>>> = LazyLock::new(|| {
    let mut months = HashMap::new();
    for (month, names) in (1..).zip(MONTHS) {
        for name in names.split(' ') {
            for end in name.char_indices().map(|(at, _)| at).skip(3).chain([name.len()]) {
                let known = months.entry(&name[..end]).or_insert(Some(month));
                *known = known.filter(|known| *known == month);
            }
        }
    }
    months
});

/// A day, or a whole month. `03/04/2026` has two readings, so its reader decides on the order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Date {
    /// As ISO 8601 writes it, with the day first and with the month first. At least one of them is there, and they are
    /// the same where the spelling leaves no doubt. A time follows after a space.
    pub readings: [Option<String>; 2],
}

impl Date {
    /// Reads a text that is one date, perhaps after a weekday and before a time.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let after_weekday = || {
            let (weekday, rest) = text.split_once([',', ' '])?;
            let is_word = !weekday.contains(char::is_numeric);
            Self::opening(rest.trim_start()).filter(|(date, _)| is_word && date.is_day())
        };
        let (date, rest) = Self::opening(text).or_else(after_weekday)?;
        let time = match rest.trim_start_matches([' ', ',', 'T', 't']) {
            "" | "." => String::new(),
            rest if date.is_day() => time(rest)?,
            _ => return None,
        };
        Some(Self { readings: date.readings.map(|date| Some(date? + &time)) })
    }

    /// Its one reading, if it has no other.
    pub fn certain(&self) -> Option<&str> {
        match &self.readings {
            [Some(one), Some(other)] if one != other => None,
            [one, other] => one.as_deref().or(other.as_deref()),
        }
    }

    pub(crate) fn is_day(&self) -> bool {
        self.readings.iter().flatten().all(|date| date.len() > "2026-03".len())
    }

    /// The date with which a text opens, and the rest.
    pub(crate) fn opening(text: &str) -> Option<(Self, &str)> {
        if let Some((month, rest)) = month(text) {
            let (first, rest) = digits(skip_fillers(rest));
            let with_day = || {
                let (year, rest) = digits(skip_fillers(rest));
                Some((Self::sure(iso(long_year(year)?, month, Some(small(first)?))?), rest))
            };
            return with_day().or_else(|| Some((Self::sure(iso(long_year(first)?, month, None)?), rest)));
        }
        let (first, rest) = digits(text);
        if let Some(year) = long_year(first) {
            return Self::after_year(year, rest);
        }
        let first = small(first)?;
        if let Some((month, after)) = month(skip_fillers(rest)) {
            let (written, rest) = digits(skip_fillers(after));
            // "3 May 12" may as well be a day and some other number.
            let year = if after.starts_with(['-', '/']) { year(written) } else { long_year(written) };
            return Some((Self::sure(iso(year?, month, Some(first))?), rest));
        }
        let mark = rest.chars().next().filter(|mark| "./-".contains(*mark))?;
        let next = |rest| Some(digits(str::strip_prefix(rest, mark)?.trim_start_matches(|c| c == ' ' && mark == '.')));
        let (second, rest) = next(rest)?;
        let (written, rest) = next(rest)?;
        // 3.2.10 is a clause.
        if written.len() == 2 && mark == '.' && (second.len() < 2 || digits(text).0.len() < 2) {
            return None;
        }
        let (year, second) = (year(written)?, small(second)?);
        let readings = [iso(year, second, Some(first)), iso(year, first, Some(second))];
        match readings {
            [None, None] => None,
            // Those who write dots put the day first.
            [Some(day), _] if mark == '.' => Some((Self::sure(day), rest)),
            readings => Some((Self { readings }, rest)),
        }
    }

    fn after_year(year: u32, rest: &str) -> Option<(Self, &str)> {
        let next = |rest, marks: &str| {
            let (number, rest) = digits(str::strip_prefix(rest, |c| marks.contains(c))?.trim_start());
            Some((small(number)?, rest))
        };
        let (month, after) = next(rest, "-/.年년")?;
        let (day, rest) = match next(after, "-/.月월") {
            Some((day, rest)) => (Some(day), rest),
            None if rest.starts_with('.') => return None,
            None => (None, after),
        };
        Some((Self::sure(iso(year, month, day)?), rest.trim_start_matches(['日', '일', '月', '월'])))
    }

    fn sure(date: String) -> Self {
        Self { readings: [Some(date.clone()), Some(date)] }
    }
}

fn month(text: &str) -> Option<(u32, &str)> {
    let (name, rest) = letters(text);
    Some(((*BY_NAME.get(name.to_lowercase().as_str())?)?, rest))
}

fn skip_fillers(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '.', ',', '-', '/', '°']);
        match letters(text) {
            (word, rest) if FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(word)) => text = rest,
            _ => return text,
        }
    }
}

fn small(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| digits.len() <= 2)
}

fn long_year(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|year| digits.len() == 4 && (1700..2200).contains(year))
}

/// Two digits are read as POSIX reads them.
fn year(digits: &str) -> Option<u32> {
    let short = small(digits).filter(|_| digits.len() == 2);
    short.map(|year| year + if year < 69 { 2000 } else { 1900 }).or(long_year(digits))
}

fn iso(year: u32, month: u32, day: Option<u32>) -> Option<String> {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let days =
        *[31, 28 + u32::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31].get((month as usize).checked_sub(1)?)?;
    match day {
        Some(day) => (1..=days).contains(&day).then(|| format!("{year}-{month:02}-{day:02}")),
        None => Some(format!("{year}-{month:02}")),
    }
}

/// Such as ` 14:30` or ` 14:30:05`. A zone after it is passed over.
fn time(text: &str) -> Option<String> {
    let (hour, rest) = digits(text);
    let (minute, rest) = digits(rest.strip_prefix(':')?);
    let (second, rest) = rest.strip_prefix(':').map_or(("", rest), digits);
    let hour = match (small(hour)?, rest.trim_start().to_lowercase().replace('.', "").as_str()) {
        (hour, "am") => hour % 12,
        (hour, "pm") => hour % 12 + 12,
        (hour, _) => hour,
    };
    let seconds = small(second).map(|second| format!(":{second:02}")).unwrap_or_default();
    Some(format!(" {hour:02}:{:02}{seconds}", small(minute)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn certain(text: &str) -> Option<String> {
        Date::parse(text)?.certain().map(String::from)
    }

    #[test]
    fn one_day_is_read_in_all_its_spellings() {
        let spellings = "2026-03-14|2026/3/14|14.03.2026|14. 3. 2026|14.03.26|14/03/2026|3/14/26|14 Mar 2026|14-Mar-26|\
            March 14, 2026|Mar. 14th 2026|14th day of March, 2026|Saturday, 14 March 2026|14. März 2026|14 mars 2026|\
            14 de março de 2026|14 de marzo de 2026|14 марта 2026|2026年3月14日";
        for text in spellings.split('|') {
            assert_eq!(certain(text).as_deref(), Some("2026-03-14"), "{text}");
        }
    }

    #[test]
    fn times_and_whole_months_are_kept() {
        assert_eq!(certain("2026-03-31T17:05:09Z").as_deref(), Some("2026-03-31 17:05:09"));
        assert_eq!(certain("3/31/2026 5:05 PM").as_deref(), Some("2026-03-31 17:05"));
        assert_eq!(certain("März 2026").as_deref(), Some("2026-03"));
    }

    #[test]
    fn what_may_be_two_days_or_is_none_is_not_guessed() {
        assert_eq!(
            Date::parse("03/04/2026").unwrap().readings,
            ["2026-04-03", "2026-03-04"].map(|day| Some(day.into()))
        );
        for text in
            ["03/04/2026", "30.02.2026", "3.2.10", "2026", "2026.05", "May", "2026-0417", "INV 2026-03", "1.250,00"]
        {
            assert_eq!(certain(text), None, "{text}");
        }
    }
}
