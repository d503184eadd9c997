//! The lines that may open a clause or a section, each taken by itself.

use std::collections::HashMap;

use carrel_values::Date;

use super::marker::{Marker, Punctuation, Rank};
use super::{Line, titles};

pub(super) enum Kind {
    Numbered(Marker),
    /// With its level, if a style gives it.
    Heading(Option<u8>),
    /// What follows is under no clause.
    Closing,
    /// What follows is under nothing at all: another sheet, slide or file begins.
    Restart,
}

pub(super) struct Candidate<'a> {
    pub line: &'a Line<'a>,
    pub kind: Kind,
    pub heading: String,
    /// The piece after its number and heading, if no text shares their line.
    pub title_end: Option<usize>,
    /// Its number is beyond doubt.
    pub is_sure: bool,
    /// It has too few words to be a clause, as the names in a list have.
    pub is_slight: bool,
}

impl Candidate<'_> {
    pub fn marker(&self) -> Option<&Marker> {
        if let Kind::Numbered(marker) = &self.kind { Some(marker) } else { None }
    }
}

pub(super) fn of<'a>(lines: &'a [Line<'a>]) -> Vec<Candidate<'a>> {
    let mut candidates: Vec<Candidate> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let is_taken = candidates.last().is_some_and(|last| last.title_end > Some(line.pieces.start));
        if is_taken || line.look.is_contents || titles::has_leader(line.text) {
            continue;
        }
        let plain = |kind, heading| Candidate {
            line,
            kind,
            heading,
            title_end: Some(line.pieces.end),
            is_sure: true,
            is_slight: false,
        };
        let next = lines.get(index + 1).filter(|next| next.pieces.start == line.pieces.end);
        let numbered = numbered(line, next);
        if line.text.is_empty() {
            candidates.push(plain(Kind::Restart, String::new()));
        } else if !numbered.is_empty() {
            candidates.extend(numbered);
        } else if titles::is_closing(line.text) {
            candidates.push(plain(Kind::Closing, String::new()));
        } else if line.look.is_heading() || titles::is_shouted(line.text) && line.stands_alone {
            candidates.push(plain(Kind::Heading(line.look.level), titles::tidy(line.text)));
        }
    }
    without_contents(candidates)
}

/// A line such as "3.5 (a) …" opens two clauses.
fn numbered<'a>(line: &'a Line<'a>, next: Option<&Line>) -> Vec<Candidate<'a>> {
    let drawn = line.look.label.as_ref().and_then(|label| {
        let (text, rest) = (label.text.as_str(), line.text.strip_prefix(&label.text)?.trim_start());
        let known = Marker::parse(text).filter(|(_, rest)| rest.is_empty()).map(|(marker, _)| marker);
        Some((known.or_else(|| Marker::drawn(text, label.level))?, rest))
    });
    let is_drawn = drawn.is_some();
    let Some((marker, rest)) = drawn.or_else(|| Marker::parse(line.text)) else { return Vec::new() };
    let (inner, rest) = match Marker::parse(rest).filter(|_| rest.starts_with('(')) {
        Some((inner, rest)) => (Some(inner), rest),
        None => (None, rest),
    };
    let family = marker.family();
    let is_bare = family.rank == Rank::Plain && family.punctuation == Punctuation::None;
    let is_reference = rest.starts_with(|c: char| c.is_lowercase() || ",;)%".contains(c));
    let is_figures = !rest.contains(char::is_alphabetic) && family.rank == Rank::Plain && !line.look.is_heading();
    let is_date = || Date::parse(line.text).is_some();
    if !is_drawn && (is_reference && (is_bare || family.rank != Rank::Plain) || is_bare && (is_figures || is_date())) {
        return Vec::new();
    }

    let next_marker = next.and_then(|next| Marker::parse(next.text)).map(|(marker, _)| marker);
    let has_text = next_marker.as_ref().is_none_or(|next| next.family() != family);
    let is_title = titles::is_title(rest) && has_text
        || line.look.is_heading() && titles::run_in(rest).is_none() && !rest.ends_with([';', ',']);
    let (heading, title_end) = match rest {
        "" if next_marker.is_none() && titles::is_title(line.next) => (line.next, Some(line.next_end)),
        "" => ("", Some(line.pieces.end)),
        _ if is_title => (rest, Some(line.pieces.end)),
        _ => (titles::run_in(rest).unwrap_or_default(), None),
    };
    if !is_drawn
        && (family.rank == Rank::Annex && title_end.is_none() || is_bare && family.depth == 1 && heading.is_empty())
    {
        return Vec::new();
    }
    let is_slight = rest.split(' ').count() <= 5 && rest.len() < 50 && !rest.ends_with(['.', ';', ':', ',', '。']);
    let is_sure = is_drawn || inner.is_some() && family.depth > 1 || line.look.level.is_some();
    let candidate = |marker, heading| Candidate {
        line,
        kind: Kind::Numbered(marker),
        heading: titles::tidy(heading),
        title_end,
        is_sure,
        is_slight,
    };
    match inner {
        Some(inner) => vec![candidate(marker, ""), candidate(inner, heading)],
        None => vec![candidate(marker, heading)],
    }
}

/// A table of contents without leaders shows as numbered lines, one below the other, that all come again later.
fn without_contents(candidates: Vec<Candidate>) -> Vec<Candidate> {
    let key = |candidate: &Candidate| {
        let rest = Marker::parse(candidate.line.text).map(|(_, rest)| rest).filter(|rest| !rest.is_empty());
        let letters = rest.unwrap_or(&candidate.heading).chars().filter(|c| c.is_alphabetic()).take(4);
        Some((candidate.marker()?.number.clone(), letters.flat_map(char::to_lowercase).collect::<String>()))
    };
    let last: HashMap<_, usize> = candidates.iter().enumerate().filter_map(|(at, one)| Some((key(one)?, at))).collect();
    let recurs = |at: usize| {
        let candidate = &candidates[at];
        let end = candidate.title_end.unwrap_or(candidate.line.pieces.end);
        let is_bare = candidates.get(at + 1).is_some_and(|next| next.line.pieces.start == end);
        let is_short = candidate.line.text.len() < 90 && candidate.line.look.label.is_none();
        (is_short && key(candidate).is_some_and(|key| last[&key] > at), is_bare)
    };
    let mut kept = vec![true; candidates.len()];
    let mut start = 0;
    for at in 0..candidates.len() {
        let (recurs, is_bare) = recurs(at);
        if !recurs || !is_bare {
            let end = at + usize::from(recurs);
            if end - start >= 4 {
                kept[start..end].fill(false);
            }
            start = at + 1;
        }
    }
    candidates.into_iter().zip(kept).filter_map(|(candidate, is_kept)| is_kept.then_some(candidate)).collect()
}
