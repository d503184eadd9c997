//! What Word and PowerPoint draw alike: shapes' text, pictures, charts, diagrams and embedded files.

use std::collections::BTreeMap;

use roxmltree::Node;

use super::model::{Block, Cell};
use super::numbering::{Counter, LEVELS, Level};
use super::package::{Links, Package, attribute, below, child, name};
use crate::Error;
use crate::formats::sheets::plain_number;
use crate::inline::{Format, Unseen};
use crate::writer::Look;

/// The part that an element's attribute links to. A plain `id` beside it is something else.
pub(super) fn target<'a>(node: Node, key: &str, links: &'a Links) -> Option<&'a str> {
    let id = node.attributes().find(|id| id.name() == key && id.namespace().is_some())?;
    Some(&links.get(id.value())?.part)
}

/// What an element links to. A part is given once, however often it is shown.
pub(super) fn object(node: Node, package: &mut Package, links: &Links) -> Result<Vec<Block>, Error> {
    let linked = ["embed", "id", "dm"].into_iter().find_map(|key| target(node, key, links));
    let Some(part) = linked.filter(|part| package.is_new(part)) else { return Ok(Vec::new()) };
    let file_name = part.rsplit('/').next().unwrap_or_default().to_owned();
    Ok(match name(node) {
        "blip" | "imagedata" => vec![Block::Picture(package.bytes(part)?)],
        "chart" | "relIds" => {
            let xml = package.part(part)?;
            let data = package.parse(&xml)?;
            let mut blocks = paragraphs(data.root(), &mut Unseen::default());
            blocks.push(Block::Table(chart_rows(data.root())));
            blocks
        }
        // An equation or another program's object, which only its picture shows.
        "OLEObject" | "oleObj" if file_name.ends_with(".bin") => Vec::new(),
        _ => vec![Block::File(file_name, package.bytes(part)?)],
    })
}

/// Those of a shape or a cell.
pub(super) fn paragraphs(shape: Node, unseen: &mut Unseen) -> Vec<Block> {
    let (mut blocks, mut counter) = (Vec::new(), Counter::default());
    for paragraph in below(shape, "p") {
        let mut text = String::new();
        for run in paragraph.descendants().filter(|node| matches!(name(*node), "t" | "br")) {
            let property = |key| attribute(child(run.parent()?, "rPr")?, key);
            let format = Format {
                struck: property("strike").is_some_and(|kind| kind != "noStrike"),
                raised: property("baseline").is_some_and(|rise| !rise.starts_with(['-', '0'])),
                ..Format::default()
            };
            format.write(run.text().unwrap_or(if name(run) == "br" { "\n" } else { "" }), &mut text, unseen);
        }
        let properties = child(paragraph, "pPr");
        let at = properties
            .and_then(|properties| attribute(properties, "lvl")?.parse().ok())
            .unwrap_or(0_usize)
            .min(LEVELS - 1);
        let label = match properties.and_then(|properties| child(properties, "buAutoNum")) {
            _ if text.trim().is_empty() => None,
            Some(numbering) => counter.next(&vec![level(numbering, at); LEVELS], at, None, ""),
            None => {
                counter.restart_from(at);
                None
            }
        };
        blocks.push(Block::Paragraph(text, Look { label, ..Look::default() }));
    }
    blocks
}

/// Its type is such as `alphaLcParenR`.
fn level(numbering: Node, at: usize) -> Level {
    let kind = attribute(numbering, "type").unwrap_or_default();
    let formats =
        [("alphaLc", "lowerLetter"), ("alphaUc", "upperLetter"), ("romanLc", "lowerRoman"), ("romanUc", "upperRoman")];
    let endings = [("ParenBoth", ("(", ")")), ("ParenR", ("", ")")), ("Period", ("", "."))];
    let (before, after) =
        endings.iter().find(|(ending, _)| kind.ends_with(ending)).map_or(("", ""), |(_, marks)| *marks);
    Level {
        format: formats
            .iter()
            .find(|(name, _)| kind.starts_with(name))
            .map_or("decimal", |(_, format)| format)
            .to_owned(),
        pattern: format!("{before}{}{after}", char::from(at as u8)),
        start: attribute(numbering, "startAt").and_then(|start| start.parse().ok()).unwrap_or(1),
        ..Level::default()
    }
}

/// A chart's stored values: a row for each category and a column for each series.
fn chart_rows(chart: Node) -> Vec<Vec<Cell>> {
    let mut rows: BTreeMap<Option<u32>, Vec<Cell>> = BTreeMap::new();
    // A chart has at most 255 series.
    for (column, series) in (1..256).zip(below(chart, "ser")) {
        for list in series.children() {
            for value in below(list, "v") {
                let index = value.parent().and_then(|point| attribute(point, "idx")?.parse().ok());
                let (row, column) = match name(list) {
                    "tx" => (None, column),
                    "cat" | "xVal" => (index, 0),
                    "val" | "yVal" => (index, column),
                    _ => continue,
                };
                let cells = rows.entry(row).or_default();
                cells.extend(
                    (cells.len()..=column).map(|at| Cell { right: Cell::edge_after(at + 1), ..Cell::default() }),
                );
                let value = value.text().unwrap_or_default();
                cells[column].blocks =
                    vec![Block::Paragraph(value.parse().map_or(value.to_owned(), plain_number), Look::default())];
            }
        }
    }
    rows.into_values().collect()
}
