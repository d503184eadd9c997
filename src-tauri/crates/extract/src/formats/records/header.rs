//! Finds the row that names the columns, and makes sure that it is nobody's record.

use std::collections::HashSet;
use std::ops::Range;

use super::amounts;
use super::sheet::Sheet;
use crate::formats::sheets::book::Line;
use crate::formats::sheets::{SAMPLE, first_table_row, shape, stacked};
use crate::{Error, clean};

/// Makes one row of a header that spans two.
pub(super) fn unstack(sheet: &mut Sheet) {
    let texts = |line: &Line| Vec::from_iter(line.cells.iter().map(|cell| cell.text.clone()));
    let names_at = |at: usize| {
        let [upper, lower, below @ ..] = sheet.lines.get(at..)? else { return None };
        let is_header = lower.number == upper.number + 1
            && could_name_columns(lower)
            && heads_values(lower, below)
            && !is_record(lower, below);
        Some((at, stacked(&texts(upper), &texts(lower)).filter(|_| is_header && could_name_columns(upper))?))
    };
    // Records have values, and a header stands above the first of them.
    let first_record =
        sheet.lines.iter().take(SAMPLE).position(|line| line.filled().count() > 2 && !could_name_columns(line));
    let above =
        first_record.unwrap_or(2).checked_sub(2).filter(|at| !sheet.lines.iter().take(*at).any(has_several_words));
    if let Some((at, names)) = above.and_then(names_at) {
        let number = sheet.lines.remove(at + 1).number;
        sheet.lines[at] = Line::written(number, names);
        sheet.merged.retain(|merged| merged.start.0 >= number);
    }
}

/// The header's place among the sheet's lines.
pub(super) fn find(sheet: &Sheet) -> Result<usize, Error> {
    let lines = &sheet.lines[..];
    let sample = &lines[..lines.len().min(SAMPLE)];
    let margin = sample.iter().map(|line| line.span().start).min().ok_or(Error::NoTable)?;
    let texts = |line: &Line| line.cells[margin..].iter().map(|cell| cell.text.clone()).collect();
    let texts: Vec<Vec<String>> = sample.iter().map(texts).collect();
    let found = first_table_row(&texts.iter().map(Vec::as_slice).collect::<Vec<_>>());
    let (row, below) = (&lines[found], &lines[found + 1..]);

    // That is the first row as wide as the table. But a header with too few names is narrower, and looks like a title.
    let continues = |above: &Line| sheet.merged_in(row).any(|merged| merged.start.0 < above.number);
    let rivals: Vec<usize> = (0..found).filter(|&at| has_several_words(&lines[at]) && !continues(&lines[at])).collect();
    let Some(&nearest) = rivals.last() else {
        return if is_record(row, below) { Err(Error::NoHeader { row: row.number }) } else { Ok(found) };
    };
    if !is_record(row, below) && heads_values(row, below) {
        let is_set_off = (row.number - lines[nearest].number) as usize > found - nearest;
        let names_groups = sheet.merged_in(&lines[nearest]).any(|merged| merged.end.1 > merged.start.1);
        let unclear = Error::UnclearHeader { first: lines[nearest].number, second: row.number };
        return if is_set_off || names_groups { Ok(found) } else { Err(unclear) };
    }
    // Records may stand between the two, and only the first such row is surely none.
    let first = rivals[0];
    if is_record(&lines[first], &lines[first + 1..]) {
        Err(Error::NoHeader { row: lines[first].number })
    } else {
        Ok(first)
    }
}

/// Whether the text is of a kind that records hold and names seldom are: a figure, a code or a mail address.
pub(super) fn is_value(text: &str) -> bool {
    clean::is_figure(text) || is_address(text) || amounts::is_amount(text)
}

fn is_address(text: &str) -> bool {
    !text.contains(' ') && text.split_once('@').is_some_and(|(name, host)| !name.is_empty() && host.contains('.'))
}

fn is_year(text: &str) -> bool {
    matches!(text.parse(), Ok(1900..2100))
}

/// A comment does not count, nor a label with its value.
fn has_several_words(line: &Line) -> bool {
    let is_note = line.filled().next().is_some_and(|(_, first)| first.ends_with(':') || first.starts_with("# "));
    !is_note && line.filled().filter(|(_, text)| !is_value(text) || is_year(text)).count() > 1
}

pub(super) fn could_name_columns(line: &Line) -> bool {
    has_several_words(line) && line.filled().all(|(_, text)| !is_value(text) || is_year(text))
}

/// Whether the row has a word above a column that holds only values.
pub(super) fn heads_values(line: &Line, below: &[Line]) -> bool {
    line.filled().any(|(column, text)| {
        !is_value(text) && sampled(below, column).next().is_some() && sampled(below, column).all(is_value)
    })
}

fn sampled(lines: &[Line], column: usize) -> impl Iterator<Item = &str> {
    lines.iter().take(SAMPLE).map(move |line| line.text(column)).filter(|text| !text.is_empty())
}

/// Whether the row is like those below it. Years, dates and codes such as `Q10` do name columns of other things.
fn is_record(line: &Line, below: &[Line]) -> bool {
    let is_alike = |(column, text): (usize, &str)| {
        let others = || sampled(below, column);
        if is_year(text) {
            others().filter(|other| is_year(other)).count() * 2 >= others().count()
        } else if amounts::is_amount(text) || is_address(text) {
            true
        } else {
            is_value(text) && (below.is_empty() || others().any(|other| shape(other) == shape(text)))
        }
    };
    // One name may well recur, as "Paid" does in its own column.
    let recurring = line.filled().filter(|&(column, text)| below.iter().any(|other| other.text(column) == text));
    let is_repeated = below.iter().any(|other| other.filled().eq(line.filled()));
    line.filled().any(is_alike) || !is_repeated && recurring.count() >= line.filled().count().div_ceil(2).max(2)
}

/// A name for each column. One that is missing or taken is made up, and never displaces one that the sheet gives.
pub(super) fn names(header: &Line, span: Range<usize>) -> Vec<String> {
    let given: HashSet<String> = header.filled().map(|(_, text)| text.to_lowercase()).collect();
    let mut taken = HashSet::new();
    let names = span.zip(1..).map(|(column, position): (usize, usize)| {
        let text = header.text(column);
        let stem = if text.is_empty() { format!("Column {position}") } else { text.to_owned() };
        let (mut name, mut copy) = (stem.clone(), 1);
        while name != text && given.contains(&name.to_lowercase()) || !taken.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{stem} ({copy})");
        }
        name
    });
    names.collect()
}
