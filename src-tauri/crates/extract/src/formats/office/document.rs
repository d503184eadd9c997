//! Text documents (DOCX, DOC, ODT, RTF, EPUB) and two old binary formats, through `anydoc`.

use std::collections::HashMap;
use std::mem;

use anydoc::model::{Block, CellSlot, Inline, List, Table, TableKind};
use anydoc::{ConvertError, Format};

use super::word;
use crate::formats::Omissions;
use crate::formats::kind::Kind;
use crate::formats::sheets::Rows;
use crate::writer::Writer;
use crate::{Error, Limit, Source};

pub(in crate::formats) fn read(
    source: &Source,
    format: Format,
    _depth: usize,
    writer: &mut Writer,
    _omitted: &mut Omissions,
) -> Result<(), Error> {
    let (bytes, name) = (source.bytes.as_slice(), Kind::Document(format).name());
    if format == Format::Rtf && has_open_group(bytes) {
        return Err(Error::damaged(name));
    }
    // Where this fails, `anydoc` either mends the file or names what is wrong with it.
    let plain = (format == Format::Docx).then(|| word::with_plain_runs(bytes).ok()?).flatten();
    let document = anydoc::to_document(plain.as_deref().unwrap_or(bytes), format).map_err(|error| match error {
        ConvertError::Encrypted => Error::UnusablePassword,
        ConvertError::Unsupported(_) => Error::Unsupported,
        ConvertError::ResourceLimit { limit, .. } => Error::TooLarge(match limit {
            "max_xml_depth" | "max_record_depth" => Limit::Nesting,
            "max_entry_bytes" => Limit::Part,
            _ => Limit::Content,
        }),
        _ => Error::damaged(name),
    })?;
    let notes = document.notes.iter().map(|note| note.id.as_str());
    let mut walk = Walk { writer, notes: notes.zip(1..).collect(), marker: String::new() };
    walk.blocks(&document.blocks, false)?;
    walk.writer.section();
    for (note, number) in document.notes.iter().zip(1..) {
        walk.marker = format!("[{number}] ");
        walk.blocks(&note.blocks, false)?;
    }
    if format == Format::Docx {
        // The body is worth having even where a header is broken.
        word::margins(bytes).unwrap_or_default().iter().for_each(|line| writer.lines(line));
    }
    Ok(())
}

/// Whether rich text is cut off. The parser reads such a file as far as it goes.
fn has_open_group(rtf: &[u8]) -> bool {
    let (mut depth, mut escaped) = (0_i64, false);
    for &byte in rtf {
        depth += i64::from(byte == b'{' && !escaped) - i64::from(byte == b'}' && !escaped);
        escaped = byte == b'\\' && !escaped;
    }
    // The braces inside raw binary data do not count.
    depth > 0 && !rtf.windows(4).any(|word| word == b"\\bin")
}

struct Walk<'a> {
    writer: &'a mut Writer,
    /// The number of each footnote and endnote, by its id.
    notes: HashMap<&'a str, usize>,
    /// A list item's or a note's label, until its first paragraph is written.
    marker: String,
}

impl Walk<'_> {
    fn blocks(&mut self, blocks: &[Block], in_list: bool) -> Result<(), Error> {
        for block in blocks {
            match block {
                Block::Heading { content, .. } => {
                    let text = mem::take(&mut self.marker) + &self.inline(content);
                    self.writer.heading(&text);
                }
                Block::Paragraph(content) => {
                    let text = mem::take(&mut self.marker) + &self.inline(content);
                    self.writer.lines(&text);
                }
                Block::List(list) => {
                    for (label, blocks) in items(list) {
                        self.marker = label;
                        self.blocks(blocks, true)?;
                    }
                    self.marker.clear();
                }
                Block::Table(table) => self.table(table)?,
                Block::BlockQuote(blocks) => self.blocks(blocks, in_list)?,
                Block::CodeBlock { text, .. } | Block::Math(text) => self.writer.preformatted(text),
                Block::Rule => {}
            }
            if !in_list {
                self.writer.end_block();
            }
        }
        Ok(())
    }

    fn table(&mut self, table: &Table) -> Result<(), Error> {
        if table.kind == TableKind::Layout || table.grid.iter().all(|row| row.len() < 2) {
            return cells(table).try_for_each(|blocks| self.blocks(blocks, false));
        }
        let text = |slot: &CellSlot| match slot {
            CellSlot::Origin(cell) => self.flat(&cell.blocks),
            CellSlot::Covered { .. } => String::new(),
        };
        // A cell that spans rows is repeated in each, since a passage may hold only one of them.
        let repeated = |(column, slot): (usize, &CellSlot)| match *slot {
            CellSlot::Covered { origin_row, origin_col } if origin_col == column => {
                text(&table.grid[origin_row][column])
            }
            _ => text(slot),
        };
        let grid: Vec<Vec<String>> =
            table.grid.iter().map(|row| row.iter().enumerate().map(repeated).collect()).collect();
        let mut rows = Rows::new(self.writer);
        grid.into_iter().try_for_each(|row| rows.push(None, row))?;
        rows.finish()
    }

    /// The content of a cell on one line.
    fn flat(&self, blocks: &[Block]) -> String {
        let parts = blocks.iter().map(|block| match block {
            Block::Heading { content, .. } | Block::Paragraph(content) => self.inline(content),
            Block::List(list) => items(list).map(|(label, blocks)| label + &self.flat(blocks)).collect(),
            Block::Table(table) => cells(table).map(|blocks| self.flat(blocks)).collect(),
            Block::BlockQuote(blocks) => self.flat(blocks),
            Block::CodeBlock { text, .. } | Block::Math(text) => text.clone(),
            Block::Rule => String::new(),
        });
        parts.map(|part| part + " ").collect()
    }

    fn inline(&self, content: &[Inline]) -> String {
        let parts = content.iter().map(|inline| match inline {
            Inline::Text { text, .. } | Inline::Math(text) => text.replace('\n', " "),
            Inline::Link { content, .. } => self.inline(content),
            Inline::NoteRef(id) => self.notes.get(id.as_str()).map(|number| format!("[{number}]")).unwrap_or_default(),
            Inline::LineBreak => "\n".to_owned(),
            Inline::Checkbox(checked) => if *checked { "☑" } else { "☐" }.to_owned(),
            Inline::Image { .. } | Inline::Anchor(_) => String::new(),
        });
        parts.collect()
    }
}

/// Each item's label, such as `3.1 `, and content.
fn items(list: &List) -> impl Iterator<Item = (String, &[Block])> {
    list.items.iter().zip(0..).map(|(item, index)| {
        let label = match &item.marker_label {
            Some(label) => label.clone(),
            None if list.ordered() => list.marker.label(list.start.saturating_add(index)),
            None => "•".to_owned(),
        };
        (label + " ", item.blocks.as_slice())
    })
}

fn cells(table: &Table) -> impl Iterator<Item = &[Block]> {
    table.grid.iter().flatten().filter_map(|slot| match slot {
        CellSlot::Origin(cell) => Some(cell.blocks.as_slice()),
        CellSlot::Covered { .. } => None,
    })
}
