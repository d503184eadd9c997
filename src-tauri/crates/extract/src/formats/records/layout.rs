//! Checks that the rows below a header are one table, with each cell under its own column's name.

use std::collections::HashSet;
use std::ops::Range;

use super::amounts;
use super::header::{could_name_columns, heads_values, is_value};
use crate::formats::sheets::book::Line;
use crate::{Error, Row};

/// What a row of totals is called, in lower case, and what may stand before that.
const TOTALS: [&str; 10] = ["total", "totals", "totaal", "sum", "summe", "gesamt", "soma", "合计", "总计", "小计"];
const KINDS_OF_TOTAL: [&str; 5] = ["", "sub", "grand ", "zwischen", "gesamt"];

fn says_total(text: &str) -> bool {
    let label = text.trim_end_matches([':', '：']).to_lowercase();
    KINDS_OF_TOTAL.iter().filter_map(|kind| label.strip_prefix(kind)).any(|word| TOTALS.contains(&word))
}

/// Whether a label such as "Total North" or "Zwischensumme Januar" has such a word in it.
pub(super) fn mentions_total(text: &str) -> bool {
    text.split([' ', '-']).any(says_total) || TOTALS.iter().any(|word| !word.is_ascii() && text.contains(word))
}

impl Row {
    /// Whether it is a row of amounts whose cell in the column `key` is empty or says "Total". As a record it would be
    /// counted twice in every sum.
    pub fn is_total(&self, key: usize) -> bool {
        let is_label = |cell: &String| cell.is_empty() || says_total(cell);
        self.cells.get(key).is_some_and(is_label)
            && self.numbers.iter().any(Option::is_some)
            && self.cells.iter().zip(&self.numbers).all(|(cell, number)| number.is_some() || is_label(cell))
    }
}

/// Where the records end: before a row of totals, and before notes that an empty row sets off.
pub(super) fn footer(lines: &[Line]) -> usize {
    let lone = lines.iter().rev().take_while(|line| line.filled().count() == 1).count();
    let notes = ((lines.len() - lone).max(1)..lines.len()).find(|&at| lines[at].number - lines[at - 1].number > 1);
    let end = notes.unwrap_or(lines.len());
    let is_total = |line: &Line| {
        let mut texts = line.filled().map(|(_, text)| text);
        texts.next().is_some_and(says_total) && texts.all(amounts::is_amount)
    };
    end - usize::from(end > 1 && is_total(&lines[end - 1]))
}

/// The columns of the table. The first may lack a name, as one of row labels often does.
pub(super) fn columns(header: &Line, lines: &[Line]) -> Result<Range<usize>, Error> {
    let mut span = header.span();
    let filled = |column: usize| lines.iter().filter(|line| !line.text(column).is_empty()).count();
    if span.start > 0 && !lines.is_empty() && filled(span.start - 1) == lines.len() {
        span.start -= 1;
    }
    if span.len() < 2 {
        let wider = lines.iter().find(|line| line.filled().count() > 1);
        return Err(wider.map_or(Error::NoTable, |line| too_wide(header, line)));
    }
    // With two tables side by side, each row would hold two people's records.
    let names: Vec<_> = header.filled().map(|(_, text)| text.to_lowercase()).collect();
    let starts_again = (2..names.len()).any(|at| names[0] != names[1] && names[at..].starts_with(&names[..2]));
    let is_parted = span.clone().any(|column| header.text(column).is_empty() && filled(column) == 0);
    if starts_again || is_parted {
        return Err(Error::TablesSideBySide { row: header.number });
    }
    Ok(span)
}

pub(super) fn check_widths(header: &Line, lines: &[Line], span: &Range<usize>) -> Result<(), Error> {
    let outside = lines.iter().find(|line| line.span().start < span.start || line.span().end > span.end);
    outside.map_or(Ok(()), |line| Err(too_wide(header, line)))
}

/// A separator inside an unquoted value moves the rest of its row to the right. Where the last cells are empty, only
/// their number shows it. Some programs do end every row with a separator.
pub(super) fn check_separators(header: &Line, lines: &[Line]) -> Result<(), Error> {
    let fewest = lines.iter().map(|line| line.cells.len()).min().unwrap_or(0);
    let longer = lines.iter().find(|line| line.cells.len() > header.cells.len().max(fewest));
    longer.map_or(Ok(()), |line| Err(too_wide(header, line)))
}

fn too_wide(header: &Line, line: &Line) -> Error {
    Error::TooManyCells { row: line.number, header: header.number }
}

/// Empty rows alone do not end a table. A row that reads like another header does.
pub(super) fn check_one_table(header: &Line, lines: &[Line]) -> Result<(), Error> {
    let names: HashSet<String> = header.filled().map(|(_, text)| text.to_lowercase()).collect();
    let mut above = Above::default();
    for block in lines.chunk_by(|line, next| next.number - line.number == 1) {
        let titles = block.iter().take_while(|line| line.filled().count() == 1).count();
        for (index, line) in block.iter().enumerate() {
            let below = &block[index + 1..];
            let is_header = could_name_columns(line) && {
                let named = line.filled().filter(|(_, text)| names.contains(&text.to_lowercase())).count();
                let breaks = above.words_under_values(line);
                let after_gap = index == titles && above.narrowest.is_some();
                let is_narrower = || {
                    let is_narrow = |line: &Line| Some(line.span().len()) < above.narrowest;
                    !below.is_empty() && is_narrow(line) && below.iter().all(is_narrow)
                };
                named * 2 > line.filled().count()
                    || breaks > 1 && !below.is_empty()
                    || after_gap && (named + breaks + titles > 0 || heads_values(line, below) || is_narrower())
            };
            if is_header {
                return Err(Error::SecondTable { row: line.number });
            }
            above.add(line);
        }
    }
    Ok(())
}

/// What the rows so far have been like.
#[derive(Default)]
struct Above {
    /// For each column that has held anything, whether that was only values.
    only_values: Vec<Option<bool>>,
    narrowest: Option<usize>,
}

impl Above {
    fn add(&mut self, line: &Line) {
        if line.filled().count() < 2 {
            return;
        }
        self.only_values.resize(self.only_values.len().max(line.cells.len()), None);
        for (column, text) in line.filled() {
            self.only_values[column] = Some(self.only_values[column] != Some(false) && is_value(text));
        }
        self.narrowest = Some(self.narrowest.unwrap_or(usize::MAX).min(line.span().len()));
    }

    /// How many different words the row has in columns of values. A record's stand-ins, such as "n/a", are alike.
    fn words_under_values(&self, line: &Line) -> usize {
        let words = line.filled().filter(|&(column, text)| {
            self.only_values.get(column) == Some(&Some(true)) && text.contains(char::is_alphabetic)
        });
        words.map(|(_, text)| text).collect::<HashSet<_>>().len()
    }
}
