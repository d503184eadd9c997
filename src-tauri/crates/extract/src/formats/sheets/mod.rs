//! Tables as people keep them: with a title above the header, empty rows, and a margin of empty
//! columns. [`Rows`] finds the header, so that every passage below it carries the column names.

mod biff;
pub(super) mod book;
pub(super) mod delimited;
mod excel;
pub(super) mod shown;
pub(super) mod totals;
mod xlsb;
mod xlsx;

use std::mem;

use super::kind::Kind;
use super::{Omissions, office, text};
use crate::writer::Writer;
use crate::{Error, Source, clean};

/// How many rows are looked at to find the header.
pub(super) const SAMPLE: usize = 30;

pub(super) fn read(kind: Kind, source: &Source, writer: &mut Writer, omitted: &mut Omissions) -> Result<(), Error> {
    match kind {
        Kind::Csv | Kind::Tsv => delimited::read(&text::decode(source, None)?, kind == Kind::Tsv, writer),
        _ => read_workbook(kind, &source.bytes, &mut book::Text { writer, omitted }),
    }
}

pub(super) fn read_workbook(kind: Kind, bytes: &[u8], book: &mut impl book::Book) -> Result<(), Error> {
    match kind {
        Kind::Xlsx => excel::read_xlsx(bytes, book),
        Kind::Xlsb => excel::read_xlsb(bytes, book),
        Kind::Xls => excel::read_xls(bytes, book),
        Kind::Ods => office::open::sheets::read(bytes, book),
        _ => Err(Error::NoTable),
    }
}

/// Takes a table's rows in order and writes them.
pub(super) struct Rows<'a> {
    writer: &'a mut Writer,
    /// The sheet's name, until the sheet proves not to be empty.
    sheet: &'a str,
    /// The first rows, until the header is known.
    sample: Option<Vec<(Option<u32>, Vec<String>)>>,
    /// The empty columns on the left.
    margin: usize,
    last_number: Option<u32>,
    last_had_figures: bool,
}

impl<'a> Rows<'a> {
    pub fn new(writer: &'a mut Writer) -> Self {
        writer.end_block();
        Self { writer, sheet: "", sample: Some(Vec::new()), margin: 0, last_number: None, last_had_figures: false }
    }

    pub fn of_sheet(writer: &'a mut Writer, sheet: &'a str) -> Self {
        writer.section();
        Self { sheet, ..Self::new(writer) }
    }

    /// Adds a row, with its number where the format shows one.
    pub fn push(&mut self, number: Option<u32>, cells: Vec<String>) -> Result<(), Error> {
        if filled(&cells).next().is_none() {
            return Ok(());
        }
        match &mut self.sample {
            Some(sample) if sample.len() < SAMPLE => sample.push((number, cells)),
            _ => {
                self.write_sample();
                self.write(number, &cells, false);
            }
        }
        self.writer.check_size()
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.write_sample();
        self.writer.end_block();
        self.writer.check_size()
    }

    fn write_sample(&mut self) {
        let Some(sample) = self.sample.take().filter(|sample| !sample.is_empty()) else {
            return;
        };
        self.writer.heading(self.sheet);
        self.margin = sample.iter().map(|(_, cells)| indent(cells)).min().unwrap_or(0);
        let rows: Vec<&[String]> = sample.iter().map(|(_, cells)| &cells[self.margin..]).collect();
        let first = first_table_row(&rows);
        // The one name above a column of figures, beside an empty corner, is no title.
        let is_lone_name = |above: &usize| {
            indent(rows[*above]) == 1 && filled(rows[first]).count() == 2 && !names_columns(rows[first])
        };
        let first = first.checked_sub(1).filter(is_lone_name).unwrap_or(first);
        let stacked_at = |upper: usize| Some((upper + 1, stacked(rows.get(upper)?, rows.get(upper + 1)?)?));
        let stacked = first.checked_sub(1).and_then(stacked_at).or_else(|| stacked_at(first));
        for (index, (number, cells)) in sample.iter().enumerate() {
            if index < first {
                self.writer.row(&cells[indent(cells)..], *number);
            } else {
                self.write(*number, cells, index == first && names_columns(cells));
            }
            if let Some((_, names)) = stacked.as_ref().filter(|(lower, _)| *lower == index) {
                self.writer.name_columns(names);
            }
        }
    }

    fn write(&mut self, number: Option<u32>, cells: &[String], is_header: bool) {
        let cells = &cells[self.margin.min(indent(cells))..];
        let has_figures = filled(cells).any(|cell| clean::is_figure(cell));
        let last_number = mem::replace(&mut self.last_number, number);
        let after_gap = number.zip(last_number).is_some_and(|(number, last)| number.saturating_sub(last) > 1);
        // Words alone, after figures and an empty row, head another table on the same sheet.
        let is_next_header = after_gap && self.last_had_figures && !has_figures && filled(cells).nth(1).is_some();
        if filled(cells).nth(1).is_some() {
            self.last_had_figures = has_figures;
        } else if after_gap {
            // A title does not close the gap above the next table's header.
            self.last_number = last_number;
        }
        if is_header || is_next_header {
            self.writer.header(cells, number);
        } else {
            self.writer.row(cells, number);
        }
    }
}

/// The first row that is about as wide as the table. Those above it are titles and notes.
pub(super) fn first_table_row(rows: &[&[String]]) -> usize {
    let widths: Vec<usize> = rows.iter().map(|cells| filled(cells).count()).collect();
    let mut sorted = widths.clone();
    sorted.sort_unstable();
    let usual = sorted[sorted.len() * 3 / 4];
    let is_wide = |width: &usize| width * 3 >= usual * 2 || *width > 2 && width * 2 >= usual;
    let wide = widths.iter().position(is_wide).unwrap_or(0);
    let full = widths.iter().position(|width| *width >= usual).unwrap_or(0);
    // A full row of words beats one with gaps, such as groups of columns. An empty corner is no gap.
    let is_words = !filled(rows[full]).any(|cell| clean::is_figure(cell));
    if is_words && indent(rows[wide]) == 0 { full } else { wide }
}

/// The names that a header of two rows gives its columns, if these are such rows: a name in the upper one stands over
/// several in the lower, and those alone leave a column without a name of its own.
pub(super) fn stacked(upper: &[String], lower: &[String]) -> Option<Vec<String>> {
    let text = |row: &[String], column: usize| row.get(column).map_or("", |text| text.trim()).to_owned();
    let width = upper.len().max(lower.len());
    let is_repeated = |column: usize| (0..width).filter(|other| text(lower, *other) == text(lower, column)).count() > 1;
    let continues = |column: usize| {
        let is_open = text(upper, column).is_empty() || text(upper, column) == text(upper, column - 1);
        is_open && !text(lower, column).is_empty() && !text(lower, column - 1).is_empty()
    };
    let is_named_above = |column: usize| text(lower, column).is_empty() && !text(upper, column).is_empty();
    let are_words =
        filled(lower).all(|cell| !clean::is_figure(cell)) && names_columns(upper) && filled(upper).count() > 1;
    let needs_both =
        || (0..width).any(|column| is_named_above(column) || !text(lower, column).is_empty() && is_repeated(column));
    if width > 256 || !are_words || !(1..width).any(continues) || !needs_both() {
        return None;
    }
    let mut group = String::new();
    let name = |column: usize| {
        if column == 0 || !continues(column) {
            group = text(upper, column);
        }
        match text(lower, column) {
            own if own.is_empty() => group.clone(),
            own if is_repeated(column) => format!("{group} {own}").trim().to_owned(),
            own => own,
        }
    };
    Some((0..width).map(name).collect())
}

fn filled(cells: &[String]) -> impl Iterator<Item = &String> {
    cells.iter().filter(|cell| !cell.trim().is_empty())
}

fn indent(cells: &[String]) -> usize {
    cells.iter().take_while(|cell| cell.trim().is_empty()).count()
}

/// A first row of amounts is data. Years and dates often do name columns.
fn names_columns(cells: &[String]) -> bool {
    let is_period = |cell: &str| {
        let mut numbers = cell.split(|c: char| !c.is_ascii_digit());
        numbers.any(|number| matches!(number.parse(), Ok(1900..2100)))
    };
    let amounts = filled(cells).filter(|cell| clean::is_figure(cell) && !is_period(cell));
    amounts.count() * 3 < filled(cells).count()
}

/// What values of one kind have in common: `A1001` and `BX27` are both `a9`.
pub(super) fn shape(text: &str) -> Vec<char> {
    let kinds = text.chars().filter(|c| *c != ' ').map(|character| match character {
        _ if character.is_numeric() => '9',
        _ if character.is_alphabetic() => 'a',
        other => other,
    });
    let mut kinds: Vec<char> = kinds.collect();
    kinds.dedup();
    kinds
}

/// A number to the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 reads as 0.3.
pub(super) fn plain_number(value: f64) -> String {
    let rounded: f64 = format!("{value:.14e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-9..1e21).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}
