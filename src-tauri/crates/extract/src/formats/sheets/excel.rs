//! Excel workbooks: every sheet, hidden ones too, with numbers as shown and dates in ISO form.

use std::io::Cursor;
use std::iter;

use calamine::{Data, ExcelDateTime, Reader, Sheet, SheetType, SheetVisible, Xls, XlsError, Xlsb, Xlsx};
use ssfmt::{FormatOptions, NumberFormat};

use super::biff::CellFormats;
use super::book::{Book, Cell, Line, Value};
use super::{plain_number, xlsb};
use crate::Error;

pub(in crate::formats) fn read_xlsx(bytes: &[u8], book: &mut impl Book) -> Result<(), Error> {
    let damaged = |_| Error::damaged("xlsx");
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut formats: Option<Vec<Option<NumberFormat>>> = None;
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        // Cells are streamed: a range is dense, and one stray cell makes it billions large.
        let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        let formats = formats.get_or_insert_with(|| {
            let codes = reader.styles().iter().map(|style| style.number_format.as_ref());
            codes.map(|code| number_format(&code?.format_code)).collect()
        });
        let cells = iter::from_fn(move || reader.next_cell_with_style_id().transpose()).map(|found| {
            let (found, style) = found.map_err(damaged)?;
            let format = formats.get(style).and_then(Option::as_ref);
            Ok((found.get_position(), cell(&found.get_value().clone().into(), format)))
        });
        hand_over(book, &sheet, cells)?;
        book.merged(|| workbook.merge_cells_by_sheet_name(&sheet.name).map_err(damaged))?;
    }
    Ok(())
}

pub(in crate::formats) fn read_xlsb(bytes: &[u8], book: &mut impl Book) -> Result<(), Error> {
    let damaged = |_| Error::damaged("xlsb");
    let mut workbook = Xlsb::new(Cursor::new(bytes)).map_err(damaged)?;
    let formats = xlsb::formats(bytes).unwrap_or_default();
    for (index, sheet) in workbook.sheets_metadata().to_vec().iter().enumerate() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        let cells = iter::from_fn(move || reader.next_cell().transpose()).map(|found| {
            let found = found.map_err(damaged)?;
            let position = found.get_position();
            Ok((position, cell(&found.get_value().clone().into(), formats.at(index, position))))
        });
        hand_over(book, sheet, cells)?;
        book.merged(|| workbook.merge_cells_by_sheet_name(&sheet.name).map_err(damaged))?;
    }
    Ok(())
}

pub(in crate::formats) fn read_xls(bytes: &[u8], book: &mut impl Book) -> Result<(), Error> {
    let failed = |error| match error {
        XlsError::Password => Error::UnusablePassword,
        _ => Error::damaged("xls"),
    };
    let mut workbook = Xls::new(Cursor::new(bytes)).map_err(failed)?;
    let formats = CellFormats::read(bytes).unwrap_or_default();
    for (index, sheet) in workbook.sheets_metadata().to_vec().iter().enumerate() {
        let range = workbook.worksheet_range(&sheet.name).map_err(failed)?;
        let (top, left) = range.start().unwrap_or_default();
        let cells = range.used_cells().map(|(row, column, value)| {
            let position = (top + row as u32, left + column as u32);
            Ok((position, cell(value, formats.at(index, position))))
        });
        hand_over(book, sheet, cells)?;
        book.merged(|| workbook.merge_cells_by_sheet_name(&sheet.name).map_err(failed))?;
    }
    Ok(())
}

/// Gathers cells, which come row by row, into rows.
fn hand_over(
    book: &mut impl Book,
    sheet: &Sheet,
    cells: impl Iterator<Item = Result<((u32, u32), Cell), Error>>,
) -> Result<(), Error> {
    let mut cells = cells.filter(|found| !matches!(found, Ok((_, cell)) if cell.text.is_empty())).peekable();
    let lines = iter::from_fn(|| {
        let row = cells.peek()?.as_ref().map_or(0, |((row, _), _)| *row);
        let mut in_row = iter::from_fn(|| cells.next_if(|found| !matches!(found, Ok(((at, _), _)) if *at != row)));
        Some(in_row.try_fold(Line { number: row.saturating_add(1), cells: Vec::new() }, |mut line, found| {
            let ((_, column), cell) = found?;
            line.put(u16::try_from(column).map_err(|_| Error::damaged("xlsx"))?.into(), cell);
            Ok(line)
        }))
    });
    book.sheet(&sheet.name, sheet.visible != SheetVisible::Visible, lines)
}

fn cell(data: &Data, format: Option<&NumberFormat>) -> Cell {
    let value = match data {
        Data::Int(value) => Value::Number(*value as f64),
        Data::Float(value) => Value::Number(*value),
        Data::String(_) => Value::Written,
        _ => Value::Other,
    };
    Cell { text: shown(data, format), value }
}

/// `None` for the general and text formats, which show a number as it is.
pub(super) fn number_format(code: &str) -> Option<NumberFormat> {
    code.contains(['0', '#']).then(|| NumberFormat::parse(code).ok())?
}

fn shown(value: &Data, format: Option<&NumberFormat>) -> String {
    let number = |value: f64| {
        let formatted = format.and_then(|format| format.try_format(value, &FormatOptions::default()).ok());
        formatted.unwrap_or_else(|| plain_number(value))
    };
    match value {
        Data::Int(value) => number(*value as f64),
        Data::Float(value) => number(*value),
        Data::Bool(value) => value.to_string().to_uppercase(),
        Data::DateTime(value) => iso(value),
        Data::DateTimeIso(text) => text.trim_end_matches('Z').trim_end_matches("T00:00:00").replace('T', " "),
        other => other.to_string(),
    }
}

fn iso(value: &ExcelDateTime) -> String {
    const DAY: f64 = 86_400.0;
    let days = value.as_f64();
    let seconds = (days.abs() * DAY).round() as u64;
    let clock = |seconds: u64| format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if value.is_duration() || days < 1.0 {
        return format!("{}{}", if days < 0.0 { "-" } else { "" }, clock(seconds));
    }
    let (year, month, day, hour, ..) = value.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match seconds % DAY as u64 {
        // Rounding must not carry the last half second of a day into a date that is not shown.
        0 if hour == 23 => format!("{date} 23:59:59"),
        0 => date,
        time => format!("{date} {}", clock(time)),
    }
}
