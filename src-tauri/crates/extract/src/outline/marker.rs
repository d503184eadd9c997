//! The number with which a clause opens: `11.3`, `(b)`, `Article IV`, `§ 5` or `第三条`.

use crate::numerals;

/// Words that name a clause, from the widest kind to the narrowest.
const WORDS: [(Rank, &str); 4] = [
    (
        Rank::Annex,
        "schedule exhibit annex annexure appendix attachment addendum anlage anhang annexe anexo apêndice allegato bijlage",
    ),
    (
        Rank::Group,
        "part chapter title teil kapitel abschnitt partie chapitre titre parte capítulo título capo hoofdstuk",
    ),
    (Rank::Article, "article art clause § artikel klausel artigo artículo articolo cláusula статья"),
    (Rank::Section, "section sec ziffer seção secção sección sezione"),
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Annex,
    /// It gathers clauses, which are cited without it.
    Group,
    Article,
    Section,
    /// A number alone.
    Plain,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Script {
    Digits,
    Lower,
    Upper,
    LowerRoman,
    UpperRoman,
    Han,
    /// What a program drew at this level of a list, and no rule here knows.
    Drawn(u8),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Punctuation {
    None,
    Stop,
    Bracket,
    Brackets,
}

/// What the numbers of one list have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Family {
    pub rank: Rank,
    pub script: Script,
    pub punctuation: Punctuation,
    pub depth: usize,
}

/// One way to take a marker: `(i)` is the first numeral, or the ninth letter.
#[derive(Clone)]
pub(super) struct Reading {
    pub family: Family,
    pub path: Vec<u32>,
}

impl Reading {
    pub fn value(&self) -> u32 {
        self.path.last().copied().unwrap_or(0)
    }

    /// Whether it is the next of its list. 2.1 follows 1.4.
    pub fn follows(&self, before: &Self) -> bool {
        let same = self.path.iter().zip(&before.path).take_while(|(one, other)| one == other).count();
        let steps = self.path.get(same).zip(before.path.get(same)).is_some_and(|(now, then)| *now == then + 1);
        self.family == before.family && steps && self.path[same + 1..].iter().all(|value| *value <= 1)
    }

    /// Whether its number goes on from that one, as 3.1 does from 3 and from Article III.
    pub fn extends(&self, above: &Self) -> bool {
        let counts = !matches!(above.family.script, Script::Lower | Script::Upper | Script::LowerRoman);
        counts && self.path.len() > above.path.len() && self.path.starts_with(&above.path)
    }
}

#[derive(Clone)]
pub(super) struct Marker {
    /// As it is cited: `11.3`, `b`, `Article IV`.
    pub number: String,
    /// There is at least one.
    pub readings: Vec<Reading>,
}

impl Marker {
    /// The marker with which a line opens, and the rest of the line.
    pub fn parse(line: &str) -> Option<(Self, &str)> {
        let (marker, rest) = named(line).or_else(|| han(line)).or_else(|| plain(line, Rank::Plain))?;
        Some((marker, rest.trim_start_matches([' ', '.', ':', '-', '–', '—', '、', '：'])))
    }

    /// A label that a program has drawn is a clause's number, whatever its form. A bullet is none.
    pub fn drawn(label: &str, level: u8) -> Option<Self> {
        let number = label.trim_matches(|c: char| !c.is_alphanumeric());
        let family =
            Family { rank: Rank::Plain, script: Script::Drawn(level), punctuation: Punctuation::Stop, depth: 1 };
        let unknown = Self { number: number.to_owned(), readings: vec![Reading { family, path: vec![0] }] };
        (!number.is_empty()).then_some(unknown)
    }

    pub fn family(&self) -> Family {
        self.readings[0].family
    }
}

/// Whether the text is a clause's number and nothing else.
pub(crate) fn is_number(text: &str) -> bool {
    opens(text) && rest_of(text).is_empty()
}

/// Whether the line opens with what may be a clause's number. A bare number is too little to go by.
pub(crate) fn opens(line: &str) -> bool {
    Marker::parse(line).is_some_and(|(marker, _)| {
        let Family { rank, punctuation, depth, .. } = marker.family();
        let is_reference = (rank != Rank::Plain || depth > 1) && rest_of(line).starts_with(char::is_lowercase);
        !is_reference && (rank != Rank::Plain || punctuation != Punctuation::None || depth > 1)
    })
}

fn rest_of(line: &str) -> &str {
    let rest = Marker::parse(line).map_or(line, |(_, rest)| rest);
    Marker::parse(rest).filter(|_| rest.starts_with('(')).map_or(rest, |(_, rest)| rest)
}

fn named(line: &str) -> Option<(Marker, &str)> {
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic() && c != '§')?);
    if word.len() > 12 || word.starts_with(char::is_lowercase) || word.is_empty() {
        return None;
    }
    let lower = word.to_lowercase();
    let (rank, _) = WORDS.iter().find(|(_, words)| words.split(' ').any(|known| known == lower))?;
    let stop = if rest.starts_with('.') { "." } else { "" };
    let (mut marker, rest) = plain(rest.trim_start_matches(['.', ' ', '“', '"']), *rank)?;
    let name: String = word.chars().take(1).chain(lower.chars().skip(1)).collect();
    marker.number = format!("{name}{stop} {}", marker.number);
    Some((marker, rest.trim_start_matches(['”', '"'])))
}

/// `第三条`, `三、` and `（三）`.
fn han(line: &str) -> Option<(Marker, &str)> {
    let body = line.trim_start_matches(['第', '（', '(']);
    let (at, end) = body.char_indices().take(8).find(|(_, c)| "条條章节節、）)".contains(*c))?;
    let (written, rest) = (body[..at].trim(), &body[at + end.len_utf8()..]);
    let whole = &line[..line.len() - rest.len()];
    let (rank, punctuation, number) = match end {
        '、' => (Rank::Plain, Punctuation::Stop, written),
        '）' | ')' => (Rank::Plain, Punctuation::Brackets, written),
        _ if !line.starts_with('第') => return None,
        '条' | '條' => (Rank::Article, Punctuation::None, whole),
        _ => (Rank::Group, Punctuation::None, whole),
    };
    let (script, value) = match written.parse::<u8>() {
        Ok(value) if end != ')' => (Script::Digits, value.into()),
        _ => (Script::Han, numerals::from_han(written)?),
    };
    let reading = Reading { family: Family { rank, script, punctuation, depth: 1 }, path: vec![value] };
    Some((Marker { number: number.to_owned(), readings: vec![reading] }, rest))
}

fn plain(line: &str, rank: Rank) -> Option<(Marker, &str)> {
    let body = line.strip_prefix('(').unwrap_or(line);
    let is_figure = body.starts_with(|c: char| c.is_ascii_digit());
    let belongs = |c: char| if is_figure { c.is_ascii_digit() || c == '.' } else { c.is_ascii_alphabetic() };
    let number = body[..body.find(|c| !belongs(c)).unwrap_or(body.len())].trim_end_matches('.');
    let rest = &body[number.len()..];
    let (punctuation, rest) = match (body.len() < line.len(), rest.chars().next()) {
        (true, Some(')')) => (Punctuation::Brackets, &rest[1..]),
        (true, _) => return None,
        (_, Some(')')) => (Punctuation::Bracket, &rest[1..]),
        (_, Some('.')) => (Punctuation::Stop, &rest[1..]),
        _ => (Punctuation::None, rest.trim_start_matches(['º', '°', 'ª'])),
    };
    let runs_into_word = rest.starts_with(char::is_uppercase) && is_figure && punctuation == Punctuation::Stop;
    let is_closed =
        rest.is_empty() || rest.starts_with([' ', '(']) || rank != Rank::Plain && rest.starts_with([':', '”', '"']);
    if number.is_empty() || number.len() > 16 || !is_closed && !runs_into_word {
        return None;
    }
    let mut values: Vec<(Script, Vec<u32>)> = Vec::new();
    if is_figure {
        let mut path: Vec<u32> =
            number.split('.').map(|part| part.parse().ok().filter(|_| part.len() <= 3)).collect::<Option<_>>()?;
        // Some number their clauses 1.0, 2.0.
        if path.len() == 2 && number.ends_with(".0") {
            path.pop();
        }
        values.push((Script::Digits, path));
    } else if punctuation != Punctuation::None || rank != Rank::Plain {
        let is_lower = number.starts_with(char::is_lowercase);
        let (letters, roman) =
            if is_lower { (Script::Lower, Script::LowerRoman) } else { (Script::Upper, Script::UpperRoman) };
        let first = number.as_bytes()[0];
        let is_one_case = number.bytes().all(|byte| byte.is_ascii_lowercase() == is_lower);
        values.extend(
            numerals::from_roman(number).filter(|value| is_one_case && *value < 90).map(|value| (roman, vec![value])),
        );
        if number.len() <= 2 && number.bytes().all(|byte| byte == first) {
            values.push((letters, vec![u32::from(first & 31) + 26 * (number.len() as u32 - 1)]));
        }
    }
    let reading = |(script, path): (Script, Vec<u32>)| {
        // Typists are careless with the stop after a word's number, and after one with several levels.
        let punctuation = if rank != Rank::Plain || path.len() > 1 { Punctuation::None } else { punctuation };
        Reading { family: Family { rank, script, punctuation, depth: path.len() }, path }
    };
    let readings: Vec<Reading> = values.into_iter().map(reading).collect();
    (!readings.is_empty()).then(|| (Marker { number: number.to_owned(), readings }, rest))
}
