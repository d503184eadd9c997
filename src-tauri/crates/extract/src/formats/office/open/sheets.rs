//! OpenDocument spreadsheets.
//!
//! A cell stores both its value and the text that it shows. `calamine` gives only the value, and
//! `anydoc` only the text; a percentage needs the one and a date the other.

use std::ops::Range;

use calamine::Dimensions;
use roxmltree::Node;

use super::package::{Package, attribute, below, name};
use crate::formats::sheets::book::{Book, Cell, Line, Value};
use crate::limits::MAX_TEXT_BYTES;
use crate::{Error, Limit};

/// The width of a sheet in LibreOffice and in Excel.
const MOST_COLUMNS: usize = 16_384;

pub(in crate::formats) fn read_sheets(bytes: &[u8], book: &mut impl Book) -> Result<(), Error> {
    let mut package = Package::open(bytes, "ods")?;
    let xml = package.part("content.xml")?;
    let document = package.parse(&xml)?;
    let hiding = below(document.root(), "table-properties").filter(|node| attribute(*node, "display") == Some("false"));
    let hiding: Vec<_> = hiding.filter_map(|node| attribute(node.parent()?, "name")).collect();
    for sheet in below(document.root(), "table") {
        let lines = placed(below(sheet, "table-row"), "number-rows-repeated").flat_map(|(place, row)| {
            let cells = cells(row);
            let row_bytes: usize = cells.iter().map(|cell| cell.text.len()).sum();
            let fits = row_bytes.saturating_mul(place.len()) <= MAX_TEXT_BYTES;
            let place = if cells.is_empty() { 0..0 } else { place };
            place.map(move |row| {
                fits.then(|| Line { number: row + 1, cells: cells.clone() }).ok_or(Error::TooLarge(Limit::Text))
            })
        });
        let hidden = attribute(sheet, "style-name").is_some_and(|style| hiding.contains(&style));
        book.sheet(attribute(sheet, "name").unwrap_or_default(), hidden, lines)?;
        book.merged(|| Ok(merged(sheet)))?;
    }
    Ok(())
}

fn merged(sheet: Node) -> Vec<Dimensions> {
    let mut merged = Vec::new();
    for (rows, row) in placed(below(sheet, "table-row"), "number-rows-repeated") {
        for (columns, cell) in placed(row.children().filter(Node::is_element), "number-columns-repeated") {
            let last = |first: u32, key| first.saturating_add(repeats(cell, key).saturating_sub(1));
            let start = (rows.start, columns.start);
            let end = (last(start.0, "number-rows-spanned"), last(start.1, "number-columns-spanned"));
            merged.extend((start != end).then_some(Dimensions { start, end }));
        }
    }
    merged
}

/// Each row or cell, with the positions that it stands for.
fn placed<'a, 'x: 'a>(
    nodes: impl Iterator<Item = Node<'a, 'x>>,
    repeat: &'static str,
) -> impl Iterator<Item = (Range<u32>, Node<'a, 'x>)> {
    nodes.scan(0_u32, move |next, node| {
        let start = *next;
        *next = start.saturating_add(repeats(node, repeat));
        Some((start..*next, node))
    })
}

fn repeats(node: Node, key: &str) -> u32 {
    attribute(node, key).and_then(|count| count.parse().ok()).unwrap_or(1)
}

/// A row up to its last cell with content. The empty rest is often repeated to the sheet's edge.
pub(super) fn cells(row: Node) -> Vec<Cell> {
    let (mut cells, mut column) = (Vec::new(), 0_usize);
    for cell in row.children().filter(Node::is_element) {
        let end = column.saturating_add(repeats(cell, "number-columns-repeated") as usize).min(MOST_COLUMNS);
        let shown = match attribute(cell, "date-value") {
            Some(date) => date.trim_end_matches("T00:00:00").replace('T', " "),
            None => text(cell),
        };
        let shown = match attribute(cell, "value") {
            Some(value) if shown.trim().is_empty() => value.to_owned(),
            _ => shown,
        };
        if !shown.trim().is_empty() {
            let value = match (attribute(cell, "value").map(str::parse), attribute(cell, "value-type")) {
                (Some(Ok(number)), None | Some("float" | "percentage" | "currency")) => Value::Number(number),
                (_, None | Some("string")) => Value::Written,
                _ => Value::Other,
            };
            cells.resize(column, Cell::default());
            cells.resize(end, Cell { text: shown, value });
        }
        column = end;
    }
    cells
}

pub(super) fn text(parent: Node) -> String {
    let parts = parent.children().map(|node| match name(node) {
        "" if node.is_text() => node.text().unwrap_or_default().replace('\n', " "),
        "s" | "tab" => " ".to_owned(),
        "line-break" => "\n".to_owned(),
        "p" | "h" => text(node) + "\n",
        "annotation" => String::new(),
        _ => text(node),
    });
    parts.collect()
}
