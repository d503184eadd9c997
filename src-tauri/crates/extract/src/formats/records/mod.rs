//! Reads a sheet as one table of records. Its rows go to different people, and its column names and warnings may go
//! to all of them, so a layout that could be taken in two ways is refused with its row.

mod amounts;
mod header;
mod layout;
mod sheet;

use std::mem;
use std::ops::Range;

use anydoc::Format;

use super::kind::Kind;
use super::sheets::book::{Cell, Line, Value};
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
    let mut warn =
        |lines: Vec<&Line>, what: &str| warnings.extend(listed(what, lines.iter().map(|line| line.number).collect()));
    warn(sheet.lines.iter().collect(), "Left out above the column names");
    let footer = lines.split_off(layout::footer(&lines));
    warn(footer.iter().collect(), "Left out as a total or a note below the table");

    sheet.widen(&mut header);
    let span = layout::columns(&header, &lines)?;
    layout::check_one_table(&header, &lines)?;
    layout::check_widths(&header, &lines, &span)?;
    if matches!(kind, Kind::Csv | Kind::Tsv) {
        layout::check_separators(&header, &lines)?;
        let short = lines.iter().filter(|line| line.cells.len() < span.end);
        warn(short.collect(), "Some cells are missing, and are taken to be the last ones");
    }

    let columns = header::names(&header, span.clone());
    let numbers: Vec<_> = lines.iter().map(|line| line.number).collect();
    let mut cells: Vec<_> = lines.into_iter().map(|line| within(line.cells, &span)).collect();
    for (index, name) in columns.iter().enumerate() {
        if amounts::settle(&mut cells, index).is_err() {
            warnings.push(format!(
                "The column \"{name}\" cannot be added up: it is not clear whether a point or a comma marks its \
                 decimals. Write them in one way, as in 1234.50."
            ));
        }
        let strays = amounts::strays(&cells, index).into_iter().map(|row| numbers[row]);
        warnings.extend(listed(&format!("Not an amount in the column \"{name}\", and so in no sum"), strays.collect()));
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

/// A warning about some rows, which it names by their numbers alone.
fn listed(what: &str, rows: Vec<u32>) -> Option<String> {
    let numbers = rows.iter().take(LISTED).map(u32::to_string).collect::<Vec<_>>().join(", ");
    match rows.len() {
        0 => None,
        1 => Some(format!("{what}: row {numbers}.")),
        2..=LISTED => Some(format!("{what}: rows {numbers}.")),
        all => Some(format!("{what}: rows {numbers} and {} more.", all - LISTED)),
    }
}
