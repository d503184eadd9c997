//! OpenDocument spreadsheets.
//!
//! A cell stores both its value and the text that it shows. A percentage needs the one and a date the
//! other, and `calamine` gives only the value.

use std::ops::Range;

use calamine::Dimensions;
use roxmltree::Node;

use super::walk::Walk;
use crate::formats::office::model::{Block, flat};
use crate::formats::office::package::{attribute, below};
use crate::formats::sheets::book::{Book, Cell, Line, Value};
use crate::formats::sheets::shown::signed;
use crate::formats::sheets::totals::adds_up_column;
use crate::inline::Format;
use crate::limits::MAX_TEXT_BYTES;
use crate::{Error, Limit, numerals};

/// The width of a sheet in LibreOffice and in Excel.
const MOST_COLUMNS: usize = 16_384;

pub(in crate::formats) fn read(bytes: &[u8], book: &mut impl Book) -> Result<(), Error> {
    super::open(bytes, "ods", |content, _, mut walk| {
        for sheet in below(content, "table") {
            let (name, hidden) = (attribute(sheet, "name").unwrap_or_default(), walk.styles.is_hidden_sheet(sheet));
            let lines = placed(below(sheet, "table-row"), "number-rows-repeated").flat_map(|(place, row)| {
                let cells = cells(row, (name, place.start), &mut walk).and_then(|cells| {
                    let row_bytes: usize = cells.iter().map(|cell| cell.text.len() + 1).sum();
                    (row_bytes.saturating_mul(place.len()) <= MAX_TEXT_BYTES)
                        .then_some(cells)
                        .ok_or(Error::TooLarge(Limit::Text))
                });
                let place = if cells.as_ref().is_ok_and(Vec::is_empty) { 0..0 } else { place };
                place.map(move |row| Ok(Line { number: row + 1, cells: cells.clone()? }))
            });
            book.sheet(name, hidden, lines)?;
            book.merged(|| Ok(merged(sheet)))?;
        }
        book.unseen(walk.document.unseen);
        walk.document.comments.iter().for_each(|comment| book.comment(&comment.author, &comment.about, &comment.text));
        for block in &walk.document.body {
            if let Block::Picture(bytes) = block {
                book.picture(bytes);
            }
        }
        Ok(())
    })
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
fn cells(row: Node, (sheet, number): (&str, u32), walk: &mut Walk) -> Result<Vec<Cell>, Error> {
    let (mut cells, mut column) = (Vec::new(), 0_usize);
    for node in row.children().filter(Node::is_element) {
        let end = column.saturating_add(repeats(node, "number-columns-repeated") as usize).min(MOST_COLUMNS);
        let (format, comments) =
            (Format { ink: None, ..walk.styles.format(node, false, Format::default()) }, walk.document.comments.len());
        let blocks = walk.blocks(node, format)?;
        let address =
            || format!("{sheet}!{}{}", numerals::spell("upperAlpha", column as u32 + 1, ""), u64::from(number) + 1);
        walk.document.comments[comments..].iter_mut().for_each(|comment| comment.about = address());
        let cell = if format.struck { Cell::default() } else { cell(node, flat(&blocks), (number, column as u32)) };
        walk.document.body.extend(blocks.into_iter().filter(|block| matches!(block, Block::Picture(_))));
        if !cell.text.is_empty() {
            cells.resize(column, Cell::default());
            cells.resize(end, cell);
        }
        column = end;
    }
    Ok(cells)
}

fn cell(node: Node, shown: String, position: (u32, u32)) -> Cell {
    let (stored, formula) = (attribute(node, "value"), attribute(node, "formula"));
    let text = match (attribute(node, "date-value"), stored) {
        (Some(date), _) => date.trim_end_matches("T00:00:00").replace('T', " "),
        (_, Some(value)) if shown.is_empty() => value.to_owned(),
        _ => shown,
    };
    match (stored.map(str::parse), attribute(node, "value-type"), formula) {
        (Some(Ok(number)), None | Some("float" | "percentage" | "currency"), _) => {
            let is_total = formula.is_some_and(|formula| adds_up_column(formula, position));
            Cell {
                text: signed(text, number),
                value: if is_total { Value::Total(number) } else { Value::Number(number) },
            }
        }
        (None, None | Some("float"), Some(formula)) if !node.has_children() => Cell::uncomputed(formula),
        (_, None | Some("string"), _) => Cell { text, value: Value::Written },
        _ => Cell { text, value: Value::Other },
    }
}
