//! What the reader of a spreadsheet hands over, whether it is to become text or a table.

use calamine::Dimensions;
use carrel_words::{Words, words};

use super::Rows;
use crate::Error;
use crate::formats::{Omissions, picture};
use crate::inline::Unseen;
use crate::writer::Writer;

#[derive(Clone, Default)]
pub(in crate::formats) struct Cell {
    /// As the sheet shows it.
    pub text: String,
    pub value: Value,
}

impl Cell {
    pub const STRUCK: Self = Self { text: String::new(), value: Value::Struck };

    pub fn uncomputed(formula: &str) -> Self {
        Self {
            text: format!("={}", formula.trim_start_matches("of:").trim_start_matches('=')),
            value: Value::Uncomputed,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::formats) enum Value {
    /// Only the text is known. It may spell an amount.
    #[default]
    Written,
    Number(f64),
    /// The value of a formula that adds up other rows.
    Total(f64),
    /// A formula that the file stores no value for. The text is the formula.
    Uncomputed,
    /// Struck out. There is no text.
    Struck,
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

    /// What the sheet of this name is to be warned of on its account.
    pub fn warnings(&self, sheet: &str) -> impl Iterator<Item = Words> + use<> {
        let has = |value| self.cells.iter().any(|cell| cell.value == value);
        let uncomputed = has(Value::Uncomputed).then(|| words!(warning.uncomputed, name = sheet));
        Unseen { struck: has(Value::Struck), covered: false }.warnings().chain(uncomputed)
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

    fn warn(&mut self, warning: Words);

    fn unseen(&mut self, unseen: Unseen) {
        unseen.warnings().for_each(|warning| self.warn(warning));
    }

    fn comment(&mut self, _author: &str, _cell: &str, _text: &str) {}

    fn picture(&mut self, _bytes: &[u8]) {}

    /// Follows each sheet. To `find` its merged cells can take a second pass, so that is left to those who need them.
    fn merged(&mut self, _find: impl FnOnce() -> Result<Vec<Dimensions>, Error>) -> Result<(), Error> {
        Ok(())
    }
}

/// Writes a workbook as text.
pub(super) struct Text<'a> {
    pub writer: &'a mut Writer,
    pub omitted: &'a mut Omissions,
}

impl Book for Text<'_> {
    fn sheet(&mut self, name: &str, _: bool, lines: impl Iterator<Item = Result<Line, Error>>) -> Result<(), Error> {
        let mut rows = Rows::of_sheet(self.writer, name);
        for line in lines {
            let line = line?;
            line.warnings(name).for_each(|warning| self.omitted.warn(warning));
            rows.push(Some(line.number), line.cells.into_iter().map(|cell| cell.text).collect())?;
        }
        rows.finish()
    }

    fn warn(&mut self, warning: Words) {
        self.omitted.warn(warning);
    }

    fn comment(&mut self, author: &str, cell: &str, text: &str) {
        self.writer.comment(author, cell, text);
    }

    fn picture(&mut self, bytes: &[u8]) {
        self.writer.close_clauses();
        picture::embedded(bytes, None, self.writer, self.omitted);
    }
}
