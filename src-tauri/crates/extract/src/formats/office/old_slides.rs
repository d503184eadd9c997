//! PowerPoint 97, through `anydoc`, which does not say where a slide ends.

use anydoc::model::{self, CellSlot, Inline};
use anydoc::{ConvertError, Format};

use super::model::{Block, Cell, Document, Output};
use crate::inline::{self, Unseen};
use crate::writer::{Label, Look};
use crate::{Error, Limit};

pub(in crate::formats) fn read(output: &mut Output) -> Result<(), Error> {
    let slides = anydoc::to_document(&output.source.bytes, Format::Ppt).map_err(|error| match error {
        ConvertError::Encrypted => Error::UnusablePassword,
        ConvertError::Unsupported(_) => Error::Unsupported,
        ConvertError::ResourceLimit { limit: "max_record_depth", .. } => Error::TooLarge(Limit::Nesting),
        ConvertError::ResourceLimit { .. } => Error::TooLarge(Limit::Content),
        _ => Error::damaged("ppt"),
    })?;
    let mut unseen = Unseen::default();
    let mut body = blocks(&slides.blocks, &mut unseen);
    body.extend(slides.assets.into_iter().map(|picture| Block::Picture(picture.bytes)));
    output.document(Document { body, unseen, ..Document::default() })
}

fn blocks(all: &[model::Block], unseen: &mut Unseen) -> Vec<Block> {
    let mut found = Vec::new();
    for block in all {
        match block {
            model::Block::Heading { content, .. } => {
                found.push(Block::Paragraph(text(content, unseen), Look::heading(1)))
            }
            model::Block::Paragraph(content) => found.push(Block::Paragraph(text(content, unseen), Look::default())),
            model::Block::List(list) => {
                for (index, item) in (0..).zip(&list.items) {
                    let mut inner = blocks(&item.blocks, unseen);
                    if let Some(Block::Paragraph(_, look)) = inner.first_mut() {
                        let text = if list.ordered() {
                            list.marker.label(list.start.saturating_add(index))
                        } else {
                            "•".into()
                        };
                        look.label = Some(Label { text, level: 0 });
                    }
                    found.append(&mut inner);
                }
            }
            model::Block::Table(table) => {
                let mut cell = |slot: &CellSlot| match slot {
                    CellSlot::Origin(cell) => Cell { blocks: blocks(&cell.blocks, unseen), ..Cell::default() },
                    CellSlot::Covered { .. } => Cell::default(),
                };
                found.push(Block::Table(table.grid.iter().map(|row| row.iter().map(&mut cell).collect()).collect()));
            }
            model::Block::BlockQuote(inner) => found.extend(blocks(inner, unseen)),
            model::Block::CodeBlock { text, .. } | model::Block::Math(text) => {
                found.push(Block::Paragraph(text.clone(), Look::default()))
            }
            model::Block::Rule => {}
        }
    }
    found
}

fn text(content: &[Inline], unseen: &mut Unseen) -> String {
    let mut all = String::new();
    for part in content {
        match part {
            Inline::Text { text, style } => {
                inline::Format { struck: style.strike, ..Default::default() }.write(text, &mut all, unseen)
            }
            Inline::Link { content, .. } => all += &text(content, unseen),
            Inline::LineBreak => all.push('\n'),
            _ => {}
        }
    }
    all
}
