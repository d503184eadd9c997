//! Reads a sheet as one table of records. Its rows go to different people, and its column names and warnings may go
//! to all of them, so a layout that could be taken in two ways is refused with its row.

mod amounts;
mod header;
mod layout;
mod sheet;

use std::mem;
use std::ops::Range;

use anydoc::Format;
use carrel_words::{Parameter, Words, words};

use super::kind::Kind;
use super::sheets::book::{Cell, Value};
use super::sheets::{delimited, excel};
use super::{html, office, text};
use crate::{Error, Row, Source, Table};
use sheet::Sheet;

/// How many rows a warning lists.
const LISTED: usize = 5;

pub(crate) fn read(mut source: Source) -> Result<Table, Error> {
    if source.bytes.is_empty() {
        return Err(Error::Empty);
    }
    let mut kind = Kind::of(&source).map_err(|error| match error {
        Error::Unsupported => Error::NoTable,
        other => other,
    })?;
    if kind == Kind::LockedOffice {
        kind = office::unlock(&mut source)?;
    }
    let (bytes, mut sheet) = (&source.bytes, Sheet::default());
    match kind {
        Kind::Csv | Kind::Tsv => {
            delimited::read_strictly(&text::decode(&source, None)?, kind == Kind::Tsv, &mut sheet)?
        }
        Kind::Xlsx => excel::read_xlsx(bytes, &mut sheet)?,
        Kind::Xls => excel::read_xls(bytes, &mut sheet)?,
        Kind::Document(Format::Excel) => excel::read_xlsb(bytes, &mut sheet)?,
        Kind::Ods => office::open_document::read_sheets(bytes, &mut sheet)?,
        Kind::Html if source.name.trim().to_lowercase().ends_with(".xls") => {
            html::read_sheet(&text::decode(&source, html::declared(bytes))?, &mut sheet)?;
        }
        _ => return Err(Error::NoTable),
    }
    table(sheet, kind)
}

fn table(mut sheet: Sheet, kind: Kind) -> Result<Table, Error> {
    let mut warnings = mem::take(&mut sheet.warnings);
    let mut lines = sheet.lines.split_off(header::find(&sheet)?);
    let mut header = lines.remove(0);
    let above = sheet.lines.iter().map(|line| line.number);
    warnings.extend(listed(above).map(|rows| words!(warning.above_header, rows)));
    let footer = lines.split_off(layout::footer(&lines));
    warnings.extend(listed(footer.iter().map(|line| line.number)).map(|rows| words!(warning.below_table, rows)));

    sheet.widen(&mut header);
    let span = layout::columns(&header, &lines)?;
    layout::check_one_table(&header, &lines)?;
    layout::check_widths(&header, &lines, &span)?;
    if matches!(kind, Kind::Csv | Kind::Tsv) {
        layout::check_separators(&header, &lines)?;
        let short = lines.iter().filter(|line| line.cells.len() < span.end).map(|line| line.number);
        warnings.extend(listed(short).map(|rows| words!(warning.cells_missing, rows)));
    }

    let columns = header::names(&header, span.clone());
    let numbers: Vec<_> = lines.iter().map(|line| line.number).collect();
    let mut cells: Vec<_> = lines.into_iter().map(|line| within(line.cells, &span)).collect();
    for (index, name) in columns.iter().enumerate() {
        if amounts::settle(&mut cells, index).is_err() {
            warnings.push(words!(warning.unclear_decimals, name));
        }
        let strays = amounts::strays(&cells, index).into_iter().map(|row| numbers[row]);
        warnings.extend(listed(strays).map(|rows| words!(warning.not_an_amount, name, rows)));
    }
    Ok(Table { format: kind.name().to_owned(), columns, rows: cells.into_iter().map(row).collect(), warnings })
}

fn within(mut cells: Vec<Cell>, span: &Range<usize>) -> Vec<Cell> {
    cells.resize(span.end, Cell::default());
    cells.drain(..span.start);
    cells
}

fn row(cells: Vec<Cell>) -> Row {
    let parts = cells.into_iter().map(|cell| match cell.value {
        Value::Number(value) if value.is_finite() => (cell.text, Some(value)),
        _ => (cell.text, None),
    });
    let (cells, numbers) = parts.unzip();
    Row { cells, numbers }
}

/// The rows that a warning is about, if there are any. It names them by their numbers alone.
fn listed(mut numbers: impl Iterator<Item = u32>) -> Option<Words> {
    let first: Vec<u32> = numbers.by_ref().take(LISTED).collect();
    match (first.len(), numbers.count(), Parameter::from_iter(first)) {
        (0, ..) => None,
        (count, 0, rows) => Some(words!(rows.listed, count, rows)),
        (_, more, rows) => Some(words!(rows.and_more, rows, more)),
    }
}
