//! A sheet as records: named columns, and rows that can each be given to a different person.

use std::fmt;

use carrel_words::Words;
use serde::{Deserialize, Serialize};

/// The one table of a file. `Debug` leaves out the text.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// What the file turned out to be: `csv`, `xlsx` and so on.
    pub format: String,
    /// Two or more names, never empty, and unique without regard to case.
    pub columns: Vec<String>,
    /// In the order of the sheet, without the empty ones. There may be none.
    pub rows: Vec<Row>,
    /// What was left out or not understood, in words for the user. They name sheets and columns, so they must not be
    /// logged, but they hold no cell of any row.
    pub warnings: Vec<Words>,
}

/// One record. Each list is as long as [`Table::columns`]. `Debug` leaves them out.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// As the sheet shows them, trimmed and on one line. A spreadsheet's dates are in ISO form.
    pub cells: Vec<String>,
    /// The value of each cell that is an amount; 12% is 0.12. A merged cell's counts in its first row only.
    pub numbers: Vec<Option<f64>>,
    /// Of each amount that has one: an ISO code, or a sign such as `$` that several countries use.
    pub currencies: Vec<Option<String>>,
    /// Each cell that is a date, as ISO 8601 writes it, with any time after a space.
    pub dates: Vec<Option<String>>,
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Table").field("format", &self.format).finish_non_exhaustive()
    }
}

impl fmt::Debug for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Row").finish_non_exhaustive()
    }
}
