//! CSV and TSV. Values stay as they are written: `01/02/2024` and `1.234` are not interpreted.

use std::collections::BTreeMap;
use std::iter;

use csv::{ReaderBuilder, StringRecord};

use super::book::{Book, Line};
use super::{Rows, shape};
use crate::Error;
use crate::writer::Writer;

/// In the order that decides a tie. A comma is last because values hold one most often.
const SEPARATORS: [u8; 4] = *b"\t;|,";
const SAMPLE_BYTES: usize = 64 * 1024;

pub(in crate::formats) fn read(text: &str, is_tsv: bool, writer: &mut Writer) -> Result<(), Error> {
    let (separator, text) = prepared(text, is_tsv);
    let quoted = match row_with_open_quote(&text, separator) {
        // Tab-separated text need not be quoted at all, and then a quotation mark is just text.
        Some(_) if separator == b'\t' => false,
        Some(row) => return Err(Error::OpenQuote { row }),
        None => true,
    };
    let mut rows = Rows::new(writer);
    for (number, record) in numbered(&text, separator, quoted) {
        rows.push(Some(number), record.iter().map(str::to_owned).collect())?;
    }
    rows.finish()
}

/// Like [`read`], for rows that go to different people: no stray quotation mark may draw one row into another.
pub(in crate::formats) fn read_strictly(text: &str, is_tsv: bool, book: &mut impl Book) -> Result<(), Error> {
    let (separator, text) = prepared(text, is_tsv);
    let open = row_with_open_quote(&text, separator);
    let mut records = numbered(&text, separator, true).peekable();
    let lines = iter::from_fn(|| {
        let (row, record) = records.next()?;
        let end = records.peek().map_or(text.len(), |(_, next)| start(next));
        let raw = text[start(&record)..end].trim_matches('\n');
        let runs_on = raw.contains('\n') && (closes_midway(raw, separator) || holds_rows(raw, separator, record.len()));
        Some(if runs_on || open == Some(row) { Err(Error::OpenQuote { row }) } else { Ok(Line::written(row, &record)) })
    });
    book.sheet("", false, lines)
}

/// Whether a quoted value goes on after its closing mark, which then is more likely the opening mark of another.
fn closes_midway(raw: &str, separator: u8) -> bool {
    let (mut rest, separator) = (raw, char::from(separator));
    loop {
        if let Some(mut inside) = rest.strip_prefix('"') {
            while let Some((_, after)) = inside.split_once('"') {
                rest = after;
                let Some(escaped) = after.strip_prefix('"') else { break };
                inside = escaped;
            }
            if rest.trim_start_matches(' ').starts_with(|next| next != separator) {
                return true;
            }
        }
        let Some((_, next)) = rest.split_once(separator) else { return false };
        rest = next;
    }
}

/// Whether the lines of one record would be whole rows of one kind without the quotation marks.
fn holds_rows(raw: &str, separator: u8, width: usize) -> bool {
    let separator = char::from(separator);
    let key = |line: &str| {
        let first = line.split(separator).next().unwrap_or_default().trim_matches('"');
        (width > 1 && line.split(separator).count() >= width).then(|| shape(first))
    };
    let mut keys = raw.lines().map(key);
    keys.next().flatten().is_some_and(|first| keys.flatten().any(|other| other == first))
}

/// The separator, and the text as the CSV reader needs it.
fn prepared(text: &str, is_tsv: bool) -> (u8, String) {
    let (separator, text) = match text.split_once('\n') {
        // Excel's way to name the separator.
        Some((first, rest)) if first.len() == 5 && first.to_ascii_lowercase().starts_with("sep=") => {
            (first.as_bytes()[4], rest)
        }
        _ if is_tsv && text.contains('\t') => (b'\t', text),
        _ => (separator(text), text),
    };
    (separator, without_padding(text, separator))
}

fn start(record: &StringRecord) -> usize {
    record.position().map_or(0, |position| position.byte() as usize)
}

/// Each record with the number that a spreadsheet gives its row, which counts empty lines too.
fn numbered(text: &str, separator: u8, quoted: bool) -> impl Iterator<Item = (u32, StringRecord)> {
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .quoting(quoted)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader.into_records().flatten().scan(0, |number, record| {
        let empty_lines = text.as_bytes()[start(&record)..].iter().take_while(|&&byte| byte == b'\n');
        *number += 1 + empty_lines.count() as u32;
        Some((*number, record))
    })
}

/// The separator that cuts the most rows into the same number of cells.
fn separator(text: &str) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let agreement = |separator: &u8| {
        let mut rows_by_width = BTreeMap::<usize, usize>::new();
        for (_, record) in numbered(&without_padding(sample, *separator), *separator, true) {
            *rows_by_width.entry(record.len()).or_default() += 1;
        }
        let cut = rows_by_width.split_off(&2).into_values().max().unwrap_or(0);
        // Where only a few rows are cut, the file has one column and the mark is punctuation.
        if cut * 2 < rows_by_width.into_values().sum() { 0 } else { cut }
    };
    let best = SEPARATORS.into_iter().rev().max_by_key(agreement);
    best.filter(|best| agreement(best) > 0).unwrap_or(b',')
}

/// The CSV reader sees a quotation mark only right after the separator, and people type `a, "b"`.
fn without_padding(text: &str, separator: u8) -> String {
    let mut kept = String::with_capacity(text.len());
    let (mut in_quotes, mut at_start, mut just_closed) = (false, true, false);
    for character in text.chars() {
        if at_start && character == ' ' {
            continue;
        }
        kept.push(character);
        let toggles = character == '"' && (in_quotes || at_start || just_closed);
        in_quotes ^= toggles;
        just_closed = toggles && !in_quotes;
        at_start = !in_quotes && (character == '\n' || character == char::from(separator));
    }
    kept
}

/// The reader takes the rest of the file for one cell when a quote stays open. A line put after the
/// file then ends up inside that cell.
fn row_with_open_quote(text: &str, separator: u8) -> Option<u32> {
    if !text.contains('"') {
        return None;
    }
    let (number, last) = numbered(&format!("{text}\n\0"), separator, true).last()?;
    (last.as_slice() != "\0").then_some(number)
}
