//! Reads a sheet as one table of records. Its rows go to different people, and its column names and warnings may go
//! to all of them, so a layout that could be taken in two ways is refused with its row.

mod amounts;
mod header;
mod layout;
mod meanings;
mod sheet;
mod subtotals;

use std::mem;
use std::ops::Range;

use carrel_words::{Parameter, Words, words};

use super::kind::Kind;
use super::sheets::book::{Cell, Value};
use super::sheets::{delimited, read_workbook};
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
        Kind::Html if source.name.trim().to_lowercase().ends_with(".xls") => {
            html::read_sheet(&text::decode(&source, html::declared(bytes))?, &mut sheet)?;
        }
        _ => read_workbook(kind, bytes, &mut sheet)?,
    }
    table(sheet, kind)
}

fn table(mut sheet: Sheet, kind: Kind) -> Result<Table, Error> {
    let mut warnings = mem::take(&mut sheet.warnings);
    header::unstack(&mut sheet);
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
    let totals = subtotals::find(&cells);
    let numbers = numbers.into_iter().zip(&totals).filter_map(|(number, is_total)| is_total.then_some(number));
    warnings.extend(listed(numbers).map(|rows| words!(warning.subtotals, rows)));
    let mut rows: Vec<Row> =
        cells.into_iter().zip(totals).filter(|(_, is_total)| !is_total).map(|(cells, _)| row(cells)).collect();
    meanings::settle_currencies(&mut rows, &columns);
    for (index, name) in columns.iter().enumerate() {
        warnings.extend(meanings::settle_dates(&mut rows, index).err().map(|_| words!(warning.unclear_dates, name)));
    }
    Ok(Table { format: kind.name().to_owned(), columns, rows, warnings })
}

fn within(mut cells: Vec<Cell>, span: &Range<usize>) -> Vec<Cell> {
    cells.resize(span.end, Cell::default());
    cells.drain(..span.start);
    cells
}

fn row(cells: Vec<Cell>) -> Row {
    let parts = cells.into_iter().map(|cell| match cell.value {
        Value::Number(value) | Value::Total(value) if value.is_finite() => (cell.text, Some(value)),
        _ => (cell.text, None),
    });
    let (cells, numbers): (Vec<_>, _) = parts.unzip();
    Row { currencies: vec![None; cells.len()], dates: vec![None; cells.len()], cells, numbers }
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
