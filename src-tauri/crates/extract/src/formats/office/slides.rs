//! PowerPoint: each slide is a page, with its tables, diagrams, charts, pictures, notes and comments.

use std::collections::HashMap;

use roxmltree::Node;

use super::drawings::{self, paragraphs, target};
use super::model::{Block, Cell, Document, Output, flat};
use super::package::{Package, attribute, below, child, name};
use crate::inline::Unseen;
use crate::layout::Comment;
use crate::limits::MAX_PAGES;
use crate::writer::Look;
use crate::{Error, Limit};

pub(in crate::formats) fn read(output: &mut Output) -> Result<(), Error> {
    let mut package = Package::open(&output.source.bytes, "pptx")?;
    let main = package.main_part()?;
    let (xml, links) = (package.part(&main)?, package.relationships(&main)?);
    let presentation = package.parse(&xml)?;
    let slides: Vec<&str> =
        below(presentation.root(), "sldId").filter_map(|slide| target(slide, "id", &links)).collect();
    if slides.len() > MAX_PAGES {
        return Err(Error::TooLarge(Limit::Pages));
    }
    let mut authors = HashMap::new();
    package.each_linked(&main, &["commentAuthors", "authors"], |root| {
        authors.extend(
            root.children().filter_map(|author| {
                Some((attribute(author, "id")?.to_owned(), attribute(author, "name")?.to_owned()))
            }),
        );
    })?;
    for (number, part) in (1..).zip(slides) {
        let mut slide = read_slide(&mut package, part)?;
        package.each_linked(part, &["notesSlide"], |notes| {
            let spoken = below(notes, "sp").filter(|shape| matches!(placeholder(*shape), Some("body") | None));
            spoken.for_each(|shape| slide.body.extend(text(shape, &mut slide.unseen)));
        })?;
        package.each_linked(part, &["comments"], |comments| {
            for comment in comments.descendants().filter(|node| matches!(name(*node), "cm" | "reply")) {
                let author = attribute(comment, "authorId").and_then(|id| authors.get(id)).cloned().unwrap_or_default();
                let plain = child(comment, "text").and_then(|text| text.text()).map(String::from);
                let rich = child(comment, "txBody").map(|body| flat(&paragraphs(body, &mut Unseen::default())));
                slide.comments.push(Comment { author, about: String::new(), text: plain.or(rich).unwrap_or_default() });
            }
        })?;
        output.slide(number, slide)?;
    }
    Ok(())
}

fn read_slide(package: &mut Package, part: &str) -> Result<Document, Error> {
    let (xml, links) = (package.part(part)?, package.relationships(part)?);
    let (root, mut slide) = (package.parse(&xml)?, Document::default());
    // A fallback repeats the shape before it, for older programs.
    let shapes = || {
        root.descendants().filter(|node| {
            matches!(name(*node), "sp" | "tbl" | "relIds" | "chart" | "blip" | "oleObj")
                && !node.ancestors().any(|above| matches!(name(above), "Fallback" | "bg"))
        })
    };
    let is_title = |shape: &Node| name(*shape) == "sp" && matches!(placeholder(*shape), Some("title" | "ctrTitle"));
    for title in shapes().filter(is_title) {
        slide.body.push(Block::Paragraph(flat(&paragraphs(title, &mut slide.unseen)), Look::heading(1)));
    }
    for shape in shapes().filter(|shape| !is_title(shape)) {
        match (name(shape), placeholder(shape)) {
            ("sp", Some("sldNum")) => {}
            ("sp", Some("ftr" | "hdr" | "dt")) => slide.margins.extend(text(shape, &mut slide.unseen)),
            ("sp", _) => slide.body.extend(text(shape, &mut slide.unseen)),
            ("tbl", _) => {
                let mut cell = |cell| Cell {
                    blocks: paragraphs(cell, &mut slide.unseen),
                    right: 0,
                    continues: attribute(cell, "vMerge").is_some(),
                };
                let rows = below(shape, "tr").map(|row| below(row, "tc").map(&mut cell).collect()).collect();
                slide.body.push(Block::Table(rows));
            }
            _ => slide.body.extend(drawings::object(shape, package, &links)?),
        }
    }
    Ok(slide)
}

fn placeholder<'a>(shape: Node<'a, '_>) -> Option<&'a str> {
    attribute(below(shape, "ph").next()?, "type")
}

fn text(shape: Node, unseen: &mut Unseen) -> Vec<Block> {
    super::model::as_lines(paragraphs(shape, unseen))
}
