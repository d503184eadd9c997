//! The cells of an HTML table, row by row.

use dom_query::NodeRef;

use super::{Inline, is_content};
use crate::Error;
use crate::formats::sheets::book::{Cell, Value};
use crate::inline::Format;

/// Browsers allow no wider span.
const WIDEST_SPAN: usize = 1000;

/// Mail and old pages are laid out with tables, whose cells are best read as blocks.
pub(super) fn holds_data(table: NodeRef) -> bool {
    let is_layout = |node: NodeRef| ["table", "h1", "h2", "h3"].iter().any(|name| node.has_name(name));
    table.attr("role").as_deref() != Some("presentation")
        && rows(table).filter(|row| row.element_children().len() > 1).nth(1).is_some()
        && !table.descendants_it().any(is_layout)
}

fn rows(table: NodeRef) -> impl Iterator<Item = NodeRef> {
    let rows = table.children_it(false).flat_map(|group| group.children_it(false));
    rows.filter(|row| row.has_name("tr") && is_content(*row, "tr"))
}

/// Hands over each row. A cell that spans rows stands in each of them, and is an amount only in the first.
pub(super) fn grid(
    table: NodeRef,
    inline: &mut Inline,
    format: Format,
    depth: usize,
    mut take: impl FnMut(Vec<Cell>) -> Result<(), Error>,
) -> Result<(), Error> {
    // For each column, a cell from above that reaches down, and for how many more rows.
    let mut hanging: Vec<(Cell, usize)> = Vec::new();
    for row in rows(table) {
        let Some(shown) = inline.enter(row, format, depth, &mut String::new())? else { continue };
        let mut column = 0;
        for cell in row.element_children() {
            while hanging.get(column).is_some_and(|(_, rows)| *rows > 0) {
                column += 1;
            }
            let span = |name| cell.attr(name).and_then(|span| span.parse().ok()).unwrap_or(1).clamp(1, WIDEST_SPAN);
            let end = column + span("colspan");
            hanging.resize(hanging.len().max(end), Default::default());
            hanging[column..end].fill((Cell::default(), span("rowspan")));
            inline.flat(cell, shown.format, depth, &mut hanging[column].0.text)?;
            column = end;
        }
        take(hanging.iter().map(|(cell, _)| cell.clone()).collect())?;
        for (cell, rows) in &mut hanging {
            *rows = rows.saturating_sub(1);
            cell.value = Value::Other;
            if *rows == 0 {
                cell.text.clear();
            }
        }
    }
    Ok(())
}
