//! Excel workbooks: every sheet, hidden ones too, with numbers as shown and dates in ISO form.

use std::collections::HashMap;
use std::io::Cursor;
use std::iter;

use calamine::{Reader, Sheet, SheetType, SheetVisible, Xls, XlsError, Xlsb, Xlsx};
use carrel_words::words;

use super::biff::CellFormats;
use super::book::{Book, Cell, Line, Value};
use super::shown::{Style, cell};
use super::{xlsb, xlsx};
use crate::Error;
use crate::formats::office::package::Package;
use crate::inline::Unseen;

pub(in crate::formats) fn read_xlsx(bytes: &[u8], book: &mut impl Book) -> Result<(), Error> {
    let (damaged, mut package, mut unseen) =
        (|_| Error::damaged("xlsx"), Package::open(bytes, "xlsx")?, Unseen::default());
    let bytes = xlsx::with_plain_strings(bytes, &mut package, &mut unseen)?;
    let (has_formulas, is_stale) = (xlsx::has_formulas(&mut package), xlsx::is_stale(&mut package));
    let mut workbook = Xlsx::new(Cursor::new(&*bytes)).map_err(damaged)?;
    let mut styles: Option<Vec<Style>> = None;
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let mut formulas =
            if has_formulas { xlsx::formulas(&mut workbook, &sheet.name, is_stale)? } else { HashMap::new() };
        // Cells are streamed: a range is dense, and one stray cell makes it billions large.
        let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        let styles = styles.get_or_insert_with(|| {
            let own = |style: &calamine::Style| {
                let code = style.number_format.as_ref().map(|format| format.format_code.as_str());
                Style::new(code, style.font.as_ref().is_some_and(|font| font.has_strikethrough()))
            };
            reader.styles().iter().map(own).collect()
        });
        let cells = iter::from_fn(move || reader.next_cell_with_style_id().transpose()).map(|found| {
            let (found, style) = found.map_err(damaged)?;
            let (position, shown) = (found.get_position(), cell(&found.get_value().clone().into(), styles.get(style)));
            Ok((position, formulas.remove(&position).into_iter().fold(shown, |cell, formula| formula.apply(cell))))
        });
        hand_over(book, &sheet, cells)?;
        book.merged(|| workbook.merge_cells_by_sheet_name(&sheet.name).map_err(damaged))?;
    }
    book.unseen(unseen);
    xlsx::read_asides(&mut package, book)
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
    if formats.has_asides {
        book.warn(words!(warning.asides_unread));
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
    if formats.has_asides {
        book.warn(words!(warning.asides_unread));
    }
    Ok(())
}

/// Gathers cells, which come row by row, into rows.
fn hand_over(
    book: &mut impl Book,
    sheet: &Sheet,
    cells: impl Iterator<Item = Result<((u32, u32), Cell), Error>>,
) -> Result<(), Error> {
    let mut cells = cells
        .filter(|found| !matches!(found, Ok((_, cell)) if cell.text.is_empty() && cell.value != Value::Struck))
        .peekable();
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
