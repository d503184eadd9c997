//! PowerPoint: each slide is a page, with its tables, diagrams, charts and notes.
//!
//! `anydoc` reads this format too, but does not say where a slide ends.

use std::collections::{BTreeMap, HashMap};

use roxmltree::Node;

use super::package::{Package, Relationship, attribute, below, name, paragraph_text};
use crate::formats::Omissions;
use crate::limits::MAX_PAGES;
use crate::writer::Writer;
use crate::{Error, Limit};

type Links = HashMap<String, Relationship>;

pub(in crate::formats) fn read(bytes: &[u8], writer: &mut Writer, _omitted: &mut Omissions) -> Result<(), Error> {
    let mut package = Package::open(bytes, "pptx")?;
    let main = package.main_part()?;
    let (xml, links) = (package.part(&main)?, package.relationships(&main)?);
    let presentation = package.parse(&xml)?;
    let slides: Vec<&str> =
        below(presentation.root(), "sldId").filter_map(|slide| target(slide, "id", &links)).collect();
    if slides.len() > MAX_PAGES {
        return Err(Error::TooLarge(Limit::Pages));
    }
    for (number, slide) in (1..).zip(slides) {
        writer.section();
        read_slide(&mut package, slide, writer)?;
        for notes in package.linked(slide, "notesSlide")? {
            let xml = package.part(&notes)?;
            let notes = package.parse(&xml)?;
            let spoken = below(notes.root(), "sp").filter(|shape| matches!(placeholder(*shape), Some("body") | None));
            spoken.for_each(|shape| writer.paragraph(&text(shape)));
        }
        writer.end_page(Some(number));
    }
    Ok(())
}

fn read_slide(package: &mut Package, part: &str, writer: &mut Writer) -> Result<(), Error> {
    let (xml, links) = (package.part(part)?, package.relationships(part)?);
    let slide = package.parse(&xml)?;
    // A fallback repeats the shape before it, for older programs.
    let shapes = || {
        slide.descendants().filter(|node| {
            matches!(name(*node), "sp" | "tbl" | "relIds" | "chart")
                && !node.ancestors().any(|above| name(above) == "Fallback")
        })
    };
    let is_title = |shape: &Node| matches!(placeholder(*shape), Some("title" | "ctrTitle"));
    shapes().filter(is_title).for_each(|title| writer.heading(&text(title)));
    for shape in shapes().filter(|shape| !is_title(shape)) {
        match name(shape) {
            "sp" if placeholder(shape) == Some("sldNum") => {}
            "sp" => writer.paragraph(&text(shape)),
            "tbl" => {
                let rows = below(shape, "tr").map(|row| below(row, "tc").map(text).collect());
                writer.table::<String>(&rows.collect::<Vec<_>>());
            }
            kind => {
                let key = if kind == "chart" { "id" } else { "dm" };
                let Some(part) = target(shape, key, &links).filter(|part| package.has(part)) else {
                    continue;
                };
                let xml = package.part(part)?;
                let data = package.parse(&xml)?;
                writer.paragraph(&text(data.root()));
                writer.table(&chart_rows(data.root()));
            }
        }
    }
    Ok(())
}

/// The part that an element's attribute links to. A plain `id` beside it is something else.
fn target<'a>(node: Node, key: &str, links: &'a Links) -> Option<&'a str> {
    let id = node.attributes().find(|id| id.name() == key && id.namespace().is_some())?;
    Some(&links.get(id.value())?.part)
}

fn placeholder<'a>(shape: Node<'a, '_>) -> Option<&'a str> {
    attribute(below(shape, "ph").next()?, "type")
}

fn text(shape: Node) -> String {
    below(shape, "p").map(|paragraph| paragraph_text(paragraph) + "\n").collect()
}

/// A chart's stored values: a row for each category and a column for each series.
fn chart_rows(chart: Node) -> Vec<Vec<String>> {
    let mut rows: BTreeMap<Option<u32>, Vec<String>> = BTreeMap::new();
    for (column, series) in (1..).zip(below(chart, "ser")) {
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
                cells.resize(cells.len().max(column + 1), String::new());
                let value = value.text().unwrap_or_default();
                cells[column] = value.parse().map_or(value.to_owned(), crate::formats::sheets::plain_number);
            }
        }
    }
    rows.into_values().collect()
}
