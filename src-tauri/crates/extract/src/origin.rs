//! What a piece of text is to its document, and the column names that explain it.

use std::rc::Rc;

use crate::Passage;
use crate::passages::{self, FULL};

pub(crate) const CELL_SEPARATOR: &str = " | ";

#[derive(Clone, Default)]
pub(crate) enum Role {
    #[default]
    Body,
    /// A note or a comment, which stands under no clause.
    Aside,
    /// A running header or footer, or a watermark.
    Margin,
    /// A whole passage of a file inside this one.
    Attached(Rc<Passage>),
}

/// Where a piece stands in its document.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    pub role: Role,
    /// The row's number as a spreadsheet shows it.
    pub row: Option<u32>,
    /// The column names of the table, in the rows below them.
    pub columns: Option<Rc<[String]>>,
    /// The cell, in a row that is too wide for one passage.
    pub cell: Option<usize>,
}

/// The clause or heading, and the rows.
pub(crate) fn place(heading: Option<&str>, origins: &[Origin]) -> Option<String> {
    let mut rows = origins.iter().filter_map(|origin| origin.row);
    let rows = rows.next().map(|first| match rows.next_back() {
        Some(last) if last != first => format!("rows {first}–{last}"),
        _ => format!("row {first}"),
    });
    match (heading, rows) {
        (Some(heading), Some(rows)) => Some(format!("{heading}, {rows}")),
        (heading, rows) => rows.or(heading.map(str::to_owned)),
    }
}

/// The column names, for a passage that begins below them.
pub(crate) fn context(origins: &[Origin]) -> String {
    let (first, last) = (&origins[0], &origins[origins.len() - 1]);
    let names = first.columns.as_deref().unwrap_or_default();
    let end = last.cell.map_or(names.len(), |cell| cell + 1);
    let mut room = FULL;
    let fitting = (names.iter().take(end).skip(first.cell.unwrap_or(0))).take_while(|name| {
        room = room.saturating_sub(passages::size(name) + passages::size(CELL_SEPARATOR));
        room > 0
    });
    let names: Vec<&str> = fitting.map(String::as_str).collect();
    names.join(CELL_SEPARATOR)
}
