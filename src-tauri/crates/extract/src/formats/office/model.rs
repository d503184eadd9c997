//! What the readers of text documents make of a file, whatever its format, and how that is written.

use std::mem;

use crate::formats::sheets::Rows;
use crate::formats::{Omissions, attachments, picture};
use crate::inline::Unseen;
use crate::layout::Comment;
use crate::writer::{Look, Writer};
use crate::{Error, Source, clean, outline};

/// Edges of cells that are closer, in twentieths of a point, are one.
const SAME_EDGE: i32 = 60;
/// No word processor has more.
const MOST_COLUMNS: usize = 1024;

pub(super) enum Block {
    Paragraph(String, Look),
    Table(Vec<Vec<Cell>>),
    Picture(Vec<u8>),
    /// A file that is shown as a part of this one, by its name.
    File(String, Vec<u8>),
}

#[derive(Default)]
pub(super) struct Cell {
    pub blocks: Vec<Block>,
    /// Its right edge, in twentieths of a point.
    pub right: i32,
    /// It is merged with the cell above.
    pub continues: bool,
}

impl Cell {
    /// The right edge of a cell in a format that counts columns.
    pub fn edge_after(columns: usize) -> i32 {
        columns.min(MOST_COLUMNS) as i32 * 10 * SAME_EDGE
    }
}

#[derive(Default)]
pub(super) struct Document {
    pub body: Vec<Block>,
    /// Each with its mark, such as `[2]`.
    pub notes: Vec<(String, Vec<Block>)>,
    /// Headers, footers and watermarks.
    pub margins: Vec<Block>,
    pub comments: Vec<Comment>,
    pub unseen: Unseen,
}

/// The text of some blocks on one line.
pub(super) fn flat(blocks: &[Block]) -> String {
    let parts = blocks.iter().map(|block| match block {
        Block::Paragraph(text, look) => format!("{} {text} ", look.label.as_ref().map_or("", |label| &label.text)),
        Block::Table(rows) => rows.iter().flatten().map(|cell| flat(&cell.blocks) + " ").collect(),
        Block::Picture(_) | Block::File(..) => String::new(),
    });
    clean::line(&parts.collect::<String>())
}

/// Makes one paragraph of a shape's plain ones, which are the lines of a list more often than not.
pub(super) fn as_lines(mut blocks: Vec<Block>) -> Vec<Block> {
    let is_plain = |look: &Look| look.label.is_none() && !look.is_heading();
    blocks.dedup_by(|next, kept| match (next, kept) {
        (Block::Paragraph(next, look), Block::Paragraph(kept, kept_look)) if is_plain(look) && is_plain(kept_look) => {
            kept.extend(["\n", next]);
            true
        }
        _ => false,
    });
    blocks
}

/// Takes the pictures and files out of blocks that are written as flat text.
fn objects(blocks: Vec<Block>) -> Vec<Block> {
    let within = |block| match block {
        Block::Paragraph(..) => Vec::new(),
        Block::Table(rows) => rows.into_iter().flatten().flat_map(|cell: Cell| objects(cell.blocks)).collect(),
        object => vec![object],
    };
    blocks.into_iter().flat_map(within).collect()
}

/// Where a document goes.
pub(in crate::formats) struct Output<'a> {
    pub source: &'a Source,
    pub depth: usize,
    pub writer: &'a mut Writer,
    pub omitted: &'a mut Omissions,
    /// Of a slide.
    pub page: Option<u32>,
}

impl Output<'_> {
    pub(super) fn document(&mut self, document: Document) -> Result<(), Error> {
        let Document { body, notes, margins, comments, unseen } = document;
        self.blocks(body)?;
        for (mark, blocks) in notes {
            self.writer.note(&format!("{mark} {}", flat(&blocks)));
            self.blocks(objects(blocks))?;
        }
        comments.iter().for_each(|comment| self.writer.comment(&comment.author, &comment.about, &comment.text));
        let mut lines = std::collections::HashSet::new();
        for line in margins.chunks(1).map(flat).filter(|line| line.contains(char::is_alphabetic)) {
            if lines.insert(line.clone()) {
                self.writer.margin(&line);
            }
        }
        self.omitted.unseen(unseen);
        let logos = objects(margins);
        if !logos.is_empty() {
            self.writer.close_clauses();
        }
        self.blocks(logos)
    }

    pub(super) fn slide(&mut self, number: u32, slide: Document) -> Result<(), Error> {
        self.page = Some(number);
        self.writer.section();
        self.document(slide)?;
        self.writer.end_page(self.page);
        Ok(())
    }

    fn blocks(&mut self, blocks: Vec<Block>) -> Result<(), Error> {
        let mut in_list = false;
        for block in blocks {
            let is_item = matches!(&block, Block::Paragraph(_, look) if look.label.is_some());
            if !(mem::replace(&mut in_list, is_item) && is_item) {
                self.writer.end_block();
            }
            match block {
                Block::Paragraph(text, look) => self.writer.styled(&text, &look),
                Block::Table(rows) => self.table(rows)?,
                Block::Picture(bytes) => picture::embedded(&bytes, self.page, self.writer, self.omitted),
                Block::File(name, bytes) => {
                    attachments::attach(self.source, name, Ok(bytes), self.depth, self.writer, self.omitted)?
                }
            }
            self.writer.check_size()?;
        }
        self.writer.end_block();
        Ok(())
    }

    fn table(&mut self, rows: Vec<Vec<Cell>>) -> Result<(), Error> {
        let texts: Vec<Vec<String>> =
            rows.iter().map(|row| row.iter().map(|cell| flat(&cell.blocks)).collect()).collect();
        let is_clause = |row: &Vec<String>| {
            let filled: Vec<&String> = row.iter().filter(|text| !text.is_empty()).collect();
            matches!(filled[..], [number, text] if outline::is_number(number) && !clean::is_figure(text))
        };
        // Some lay out a contract as a table, with a column for the clauses' numbers.
        if rows.iter().all(|row| row.len() < 2) || texts.iter().filter(|row| is_clause(row)).count() * 2 > rows.len() {
            return rows
                .into_iter()
                .zip(&texts)
                .try_for_each(|(row, texts)| self.blocks(in_line(row, is_clause(texts))));
        }
        let is_even = rows.iter().all(|row| row.len() == rows[0].len());
        let mut edges: Vec<i32> = rows.iter().flatten().map(|cell| cell.right).collect();
        edges.sort_unstable();
        edges.dedup_by(|next, kept| next.saturating_sub(*kept) < SAME_EDGE);
        let (mut sheet, mut above) = (Rows::new(self.writer), Vec::<String>::new());
        for (row, texts) in rows.iter().zip(texts) {
            let (mut line, mut left) = (Vec::new(), i32::MIN);
            for (cell, text) in row.iter().zip(texts) {
                let column = if is_even { 0 } else { edges.partition_point(|edge| *edge <= left).min(MOST_COLUMNS) };
                line.resize(line.len().max(column), String::new());
                // A cell that spans rows is repeated in each, since a passage may hold only one of them.
                line.push(above.get(line.len()).filter(|_| cell.continues).cloned().unwrap_or(text));
                left = cell.right;
            }
            above.clone_from(&line);
            sheet.push(None, line)?;
        }
        sheet.finish()?;
        self.blocks(objects(vec![Block::Table(rows)]))
    }
}

/// The blocks of a row's cells. The number in a clause's first cell goes before its first paragraph.
fn in_line(row: Vec<Cell>, is_clause: bool) -> Vec<Block> {
    let mut blocks: Vec<Block> = row.into_iter().flat_map(|cell| cell.blocks).collect();
    blocks.retain(|block| !matches!(block, Block::Paragraph(..)) || !flat(std::slice::from_ref(block)).is_empty());
    if let [Block::Paragraph(number, _), Block::Paragraph(text, _), ..] = &mut blocks[..]
        && is_clause
    {
        number.extend([" ", text]);
        blocks.remove(1);
    }
    blocks
}

/// Builds blocks from a stream of text with marks at the ends of paragraphs, cells and rows.
#[derive(Default)]
pub(super) struct Flow {
    /// Of the open paragraph.
    pub text: String,
    /// The boxes and pictures that it anchors, which follow it.
    pub anchored: Vec<Block>,
    is_in_paragraph: bool,
    blocks: Vec<Block>,
    cell: Vec<Block>,
    row: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
}

impl Flow {
    /// Opens a paragraph, in a format whose boxes and pictures may also stand outside one.
    pub fn hold(&mut self) {
        self.settle();
        self.is_in_paragraph = true;
    }

    /// Adds what is anchored, unless it waits for its paragraph.
    pub fn settle(&mut self) {
        if !self.is_in_paragraph {
            self.blocks.append(&mut self.anchored);
        }
    }

    pub fn end_paragraph(&mut self, look: Look, is_in_table: bool) {
        if !is_in_table {
            self.end_table();
        }
        let blocks = if is_in_table { &mut self.cell } else { &mut self.blocks };
        blocks.push(Block::Paragraph(mem::take(&mut self.text), look));
        blocks.append(&mut self.anchored);
        self.is_in_paragraph = false;
    }

    pub fn end_cell(&mut self) {
        self.row.push(Cell { blocks: mem::take(&mut self.cell), ..Cell::default() });
    }

    /// `shapes` give each cell's right edge, and whether it is merged with the one above.
    pub fn end_row(&mut self, shapes: &[(i32, bool)]) {
        let mut row = mem::take(&mut self.row);
        row.iter_mut().zip(shapes).for_each(|(cell, shape)| (cell.right, cell.continues) = *shape);
        self.rows.extend((!row.is_empty()).then_some(row));
    }

    /// Adds a block that is whole already, after any text that waits.
    pub fn push(&mut self, block: Block) {
        if !self.text.is_empty() || !self.anchored.is_empty() {
            self.end_paragraph(Look::default(), false);
        }
        self.blocks.push(block);
    }

    fn end_table(&mut self) {
        if !self.cell.is_empty() {
            self.end_cell();
        }
        self.end_row(&[]);
        self.blocks.extend((!self.rows.is_empty()).then(|| Block::Table(mem::take(&mut self.rows))));
    }

    pub fn finish(mut self) -> Vec<Block> {
        if !self.text.is_empty() || !self.anchored.is_empty() {
            self.end_paragraph(Look::default(), false);
        }
        self.end_table();
        self.blocks
    }
}
