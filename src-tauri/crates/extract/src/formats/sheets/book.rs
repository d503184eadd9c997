//! What the reader of a spreadsheet hands over, whether it is to become text or a table.

use calamine::Dimensions;

use super::Rows;
use crate::Error;
use crate::writer::Writer;

#[derive(Clone, Default)]
pub(in crate::formats) struct Cell {
    /// As the sheet shows it.
    pub text: String,
    pub value: Value,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::formats) enum Value {
    /// Only the text is known. It may spell an amount.
    #[default]
    Written,
    Number(f64),
    /// A date, a time or anything else that must not be added up.
    Other,
}

/// A row, from the sheet's first column.
pub(in crate::formats) struct Line {
    /// As a spreadsheet shows it, from 1.
    pub number: u32,
    pub cells: Vec<Cell>,
}

impl Line {
    pub fn written<S: Into<String>>(number: u32, texts: impl IntoIterator<Item = S>) -> Self {
        let cells = texts.into_iter().map(|text| Cell { text: text.into(), value: Value::Written });
        Self { number, cells: cells.collect() }
    }

    pub fn put(&mut self, column: usize, cell: Cell) {
        self.cells.resize(self.cells.len().max(column + 1), Cell::default());
        self.cells[column] = cell;
    }
}

/// Takes a workbook's sheets in order.
pub(in crate::formats) trait Book {
    fn sheet(
        &mut self,
        name: &str,
        hidden: bool,
        lines: impl Iterator<Item = Result<Line, Error>>,
    ) -> Result<(), Error>;

    /// Follows each sheet. To `find` its merged cells can take a second pass, so that is left to those who need them.
    fn merged(&mut self, _find: impl FnOnce() -> Result<Vec<Dimensions>, Error>) -> Result<(), Error> {
        Ok(())
    }
}

impl Book for Writer {
    fn sheet(&mut self, name: &str, _: bool, lines: impl Iterator<Item = Result<Line, Error>>) -> Result<(), Error> {
        let mut rows = Rows::of_sheet(self, name);
        for line in lines {
            let Line { number, cells } = line?;
            rows.push(Some(number), cells.into_iter().map(|cell| cell.text).collect())?;
        }
        rows.finish()
    }
}
