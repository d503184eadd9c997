//! The mails and the dated sentences of one document.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use sha2::{Digest, Sha256};

use crate::base::api::DatedEntry;
use crate::base::sentences::sentences;
use crate::library::documents::reading::{Reading, Units};

/// In bytes. A shorter line before a capital is a heading or a line of an address, and no part of a wrapped sentence.
const SHORT_LINE: usize = 45;

/// A date as it is written, with its readings. Where it has two, the one with the day first comes first.
struct Written {
    range: Range<usize>,
    readings: Vec<String>,
}

fn dates(text: &str) -> Vec<Written> {
    let mut values = carrel_index::values(text);
    values.retain(|value| value.key.contains('-'));
    let same = values.chunk_by(|one, next| one.range == next.range);
    same.map(|own| Written {
        range: own[0].range.clone(),
        readings: own.iter().rev().map(|one| one.key.clone()).collect(),
    })
    .collect()
}

/// Which reading a document's other dates in figures take, if they agree.
fn habit<'a>(dates: impl Iterator<Item = (&'a str, &'a Written)>) -> Option<usize> {
    static FIGURES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^([0-9]{1,2})[-/]([0-9]{1,2})[-/]").expect("a fixed pattern"));
    let order = |(text, date): (&str, &Written)| {
        let figures = FIGURES.captures(&text[date.range.clone()])?;
        [1, 2].into_iter().position(|at| figures[at].parse::<u32>().is_ok_and(|figure| figure > 12))
    };
    let orders = BTreeSet::from_iter(dates.filter_map(order));
    orders.first().copied().filter(|_| orders.len() == 1)
}

/// A paragraph with a space in place of each line break that is only wrapping.
fn unwrapped(paragraph: &str) -> String {
    let lines = Vec::from_iter(paragraph.split('\n'));
    let ends = |line: &str, next: &str| {
        line.contains(" | ")
            || line.len() < SHORT_LINE
                && !next.starts_with(char::is_lowercase)
                && !line.ends_with(|last: char| last.is_lowercase() || last == ',')
    };
    let end = |at: usize| lines.get(at + 1).map_or("", |next| if ends(lines[at], next) { "\n" } else { " " });
    lines.iter().enumerate().flat_map(|(at, line)| [*line, end(at)]).collect()
}

/// The line with the date, if a paragraph is the head of a mail.
fn sent(paragraph: &str) -> Option<Range<usize>> {
    let line = paragraph.lines().find(|line| line.starts_with("Date: ") || line.starts_with("Sent: "))?;
    let start = line.as_ptr() as usize - paragraph.as_ptr() as usize;
    paragraph.lines().any(|line| line.starts_with("From: ")).then_some(start..start + line.len())
}

/// The stretches of a sheet that may be entries, each with the part of it in which a date counts, and whether it heads a mail.
fn stretches(text: &str) -> Vec<(Range<usize>, Range<usize>, bool)> {
    let mut all = Vec::new();
    for paragraph in text.split("\n\n").filter(|paragraph| paragraph.contains(char::is_numeric)) {
        let start = paragraph.as_ptr() as usize - text.as_ptr() as usize;
        let placed = |range: Range<usize>| start + range.start..start + range.end;
        match sent(paragraph) {
            Some(line) => all.push((placed(0..paragraph.len()), placed(line), true)),
            None => all.extend(
                sentences(&unwrapped(paragraph)).into_iter().map(|one| (placed(one.clone()), placed(one), false)),
            ),
        }
    }
    all
}

/// Each with a mail's time of day, which orders it within its day.
pub(super) fn entries(reading: &Reading) -> Vec<(DatedEntry, String)> {
    static TIME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[0-9]{2}:[0-9]{2}").expect("a fixed pattern"));
    let found = Vec::from_iter(reading.sheets.iter().map(|sheet| dates(&sheet.text)));
    let habit = habit(
        reading.sheets.iter().zip(&found).flat_map(|(sheet, dates)| dates.iter().map(|date| (&*sheet.text, date))),
    );
    let (mut entries, mut units, mut seen) = (Vec::new(), Units::of(&reading.sheets), HashSet::new());
    for (sheet, dates) in found.iter().enumerate().filter(|(_, dates)| !dates.is_empty()) {
        let whole = &reading.sheets[sheet].text;
        let stretches = stretches(whole);
        for Written { range, readings } in dates {
            let own = stretches[..stretches.partition_point(|(stretch, ..)| stretch.start <= range.start)].last();
            let Some((stretch, counted, is_mail)) = own.filter(|(_, counted, _)| counted.contains(&range.start)) else {
                continue;
            };
            let Some(passage) = reading.passage_at(sheet, range.start).filter(|passage| !passage.is_margin) else {
                continue;
            };
            let stretch = stretch.start..stretch.end.max(range.end);
            let (date, or_date) = match (&readings[..], habit) {
                ([one, other], None) => (one, Some(other.clone())),
                (_, order) => (readings.get(order.unwrap_or(0)).unwrap_or(&readings[0]), None),
            };
            let text = &whole[stretch.clone()];
            let key = hex::encode(
                &Sha256::digest(format!("{date} {}", Vec::from_iter(text.split_whitespace()).join(" ")))[..8],
            );
            if seen.insert(key.clone()) {
                let time = TIME.find(&whole[counted.clone()]).filter(|_| *is_mail).map_or("", |time| time.as_str());
                let entry = DatedEntry {
                    key,
                    date: date.clone(),
                    or_date,
                    is_mail: *is_mail,
                    text: text.into(),
                    document_id: reading.described.document_id,
                    name: reading.described.name.clone(),
                    page: reading.sheets[sheet].page,
                    place: passage.place.clone(),
                    sheet: sheet as u32,
                    span: units[sheet].span(&stretch),
                    struck: false,
                };
                entries.push((entry, time.into()));
            }
        }
    }
    entries
}
