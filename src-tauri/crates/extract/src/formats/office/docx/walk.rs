//! Goes through the paragraphs, tables and runs of a Word file's part.

use std::collections::HashMap;

use roxmltree::Node;

use super::styles::{Styles, is_on, number, shading, value};
use crate::Error;
use crate::formats::office::drawings;
use crate::formats::office::model::{Block, Cell, Document, Flow};
use crate::formats::office::numbering::{Lists, NoteMarks};
use crate::formats::office::package::{Links, Package, attribute, child, name};
use crate::inline::{Colour, Font, Format, tick};
use crate::writer::Look;

/// Each run is added to the words of every open comment.
const MOST_OPEN_COMMENTS: usize = 32;

pub(super) struct Walk<'a> {
    pub package: Package<'a>,
    styles: &'a Styles<'a, 'a>,
    lists: Lists,
    pub marks: NoteMarks,
    /// Whether each note that has been met is an endnote, its id and its mark.
    pub notes: Vec<(bool, String, String)>,
    /// The words that each comment is about, by its id.
    pub commented: HashMap<String, String>,
    pub document: Document,
    open_comments: Vec<String>,
    /// The part that is being read, and its links.
    part: (String, Links),
    fields: Vec<Field>,
}

/// An open field.
#[derive(Default)]
struct Field {
    /// Its instructions have ended, and what it shows has begun.
    is_result: bool,
    /// It is a tick box or a list, which shows its state whatever result it has stored.
    is_drawn: bool,
}

/// Of the ways in which a file offers something, the one that today's programs take.
fn chosen<'a, 'x>(alternatives: Node<'a, 'x>) -> Option<Node<'a, 'x>> {
    alternatives.first_element_child()
}

impl<'a> Walk<'a> {
    pub fn new(package: Package<'a>, styles: &'a Styles<'a, 'a>, lists: Lists) -> Self {
        let (marks, notes, commented, document, open_comments, part, fields) = Default::default();
        Self { package, styles, lists, marks, notes, commented, document, open_comments, part, fields }
    }

    /// The blocks below a node of the part with this name.
    pub fn part(&mut self, name: &str, node: Node, ground: Option<Colour>) -> Result<Vec<Block>, Error> {
        if self.part.0 != name {
            self.part = (name.to_owned(), self.package.relationships(name)?);
        }
        self.fields.clear();
        self.open_comments.clear();
        self.blocks(node, Format { ground, ..Format::default() })
    }

    fn blocks(&mut self, parent: Node, format: Format) -> Result<Vec<Block>, Error> {
        let mut flow = Flow::default();
        self.children(parent, format, &mut flow)?;
        Ok(flow.finish())
    }

    fn children(&mut self, parent: Node, format: Format, flow: &mut Flow) -> Result<(), Error> {
        parent.children().filter(Node::is_element).try_for_each(|node| self.node(node, format, flow))
    }

    fn node(&mut self, node: Node, format: Format, flow: &mut Flow) -> Result<(), Error> {
        let id = || attribute(node, "id").unwrap_or_default().to_owned();
        match name(node) {
            "p" => self.paragraph(node, format, flow)?,
            "tbl" => {
                let mut rows = Vec::new();
                self.rows(node, format, &mut rows)?;
                flow.push(Block::Table(rows));
            }
            "r" => {
                let own = self.styles.run(child(node, "rPr"), format);
                let is_deleted =
                    format.struck && node.ancestors().any(|above| matches!(name(above), "del" | "moveFrom"));
                self.children(node, Format { struck: own.struck || is_deleted, ..own }, flow)?;
            }
            "del" | "moveFrom" => self.children(node, Format { struck: true, ..format }, flow)?,
            "t" | "delText" => self.write(&node.text().unwrap_or_default().replace('\n', " "), format, flow),
            "tab" | "ptab" => self.write(" ", format, flow),
            "br" | "cr" => self.write("\n", format, flow),
            "noBreakHyphen" => self.write("-", format, flow),
            "sym" => {
                let code = attribute(node, "char").and_then(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?));
                let font = Font::named(attribute(node, "font").unwrap_or_default());
                self.write(&String::from_iter(code), Format { font, ..format }, flow);
            }
            "fldChar" => self.field(node, format, flow),
            "footnoteReference" | "endnoteReference" if format.is_seen() => {
                let is_endnote = name(node) == "endnoteReference";
                // Its own mark is the text after it, and the note begins with that too.
                let is_own = attribute(node, "customMarkFollows").is_some_and(|is| is == "1" || is == "true");
                let mark = if is_own { String::new() } else { self.marks.next(is_endnote) };
                flow.text += &mark;
                self.notes.push((is_endnote, id(), mark));
            }
            "commentRangeStart" if self.open_comments.len() < MOST_OPEN_COMMENTS => self.open_comments.push(id()),
            "commentRangeEnd" => self.open_comments.retain(|open| *open != id()),
            "AlternateContent" => {
                chosen(node).into_iter().try_for_each(|choice| self.children(choice, format, flow))?
            }
            "drawing" | "pict" | "object" if format.is_seen() => self.drawing(node, flow)?,
            "altChunk" => {
                drawings::object(node, &mut self.package, &self.part.1)?.into_iter().for_each(|chunk| flow.push(chunk))
            }
            "f" | "sSup" | "sSub" => self.formula(node, format, flow)?,
            "drawing" | "pict" | "object" | "rt" | "instrText" | "delInstrText" => {}
            other if other.ends_with("Pr") => {}
            _ => self.children(node, format, flow)?,
        }
        Ok(())
    }

    fn write(&mut self, run: &str, format: Format, flow: &mut Flow) {
        if self.fields.iter().rev().take(32).any(|field| !field.is_result || field.is_drawn) {
            return;
        }
        let start = flow.text.len();
        format.write(run, &mut flow.text, &mut self.document.unseen);
        for id in &self.open_comments {
            let about = self.commented.entry(id.clone()).or_default();
            about.extend(Some(&flow.text[start..]).filter(|_| about.len() < 200));
        }
    }

    fn paragraph(&mut self, node: Node, outer: Format, flow: &mut Flow) -> Result<(), Error> {
        let properties = child(node, "pPr");
        let mut own = self.styles.paragraph(properties);
        let format = Format {
            struck: outer.struck || own.format.struck,
            ground: own.ground.or(own.format.ground.map(Some)).unwrap_or(outer.ground),
            ..own.format
        };
        self.children(node, format, flow)?;
        // Without its mark, a paragraph runs into the next and has no number. Nor has one that is only a section's end.
        let mark = properties.and_then(|properties| child(properties, "rPr"));
        let is_deleted =
            outer.struck || mark.is_some_and(|mark| child(mark, "del").or(child(mark, "moveFrom")).is_some());
        let is_break = properties.is_some_and(|properties| child(properties, "sectPr").is_some());
        if is_deleted || (is_break || self.styles.run(mark, format).hidden) && flow.text.trim().is_empty() {
            return Ok(());
        }
        let language = mark.and_then(|mark| value(mark, "lang")).unwrap_or(self.styles.language);
        own.look.label = own.list.and_then(|list| self.lists.next(list, own.level.unwrap_or(0), language));
        own.look
            .label
            .iter_mut()
            .filter(|_| own.format.capitals)
            .for_each(|label| label.text = label.text.to_uppercase());
        flow.end_paragraph(own.look, false);
        self.open_comments.iter().for_each(|id| self.commented.entry(id.clone()).or_default().push(' '));
        Ok(())
    }

    /// Rows and cells may stand inside content controls.
    fn rows(&mut self, parent: Node, format: Format, rows: &mut Vec<Vec<Cell>>) -> Result<(), Error> {
        for node in parent.children().filter(|node| node.is_element() && !name(*node).ends_with("Pr")) {
            if name(node) != "tr" {
                self.rows(node, format, rows)?;
                continue;
            }
            let properties = child(node, "trPr");
            let is_deleted = properties.and_then(|properties| child(properties, "del")).is_some();
            let before: usize = properties.and_then(|properties| number(properties, "gridBefore")).unwrap_or(0);
            let mut row =
                Vec::from_iter((before > 0).then(|| Cell { right: Cell::edge_after(before), ..Cell::default() }));
            self.cells(node, Format { struck: format.struck || is_deleted, ..format }, &mut row)?;
            rows.extend((!is_deleted).then_some(row));
        }
        Ok(())
    }

    fn cells(&mut self, parent: Node, format: Format, row: &mut Vec<Cell>) -> Result<(), Error> {
        for node in parent.children().filter(|node| node.is_element() && !name(*node).ends_with("Pr")) {
            if name(node) != "tc" {
                self.cells(node, format, row)?;
                continue;
            }
            let properties = child(node, "tcPr").unwrap_or(node);
            let width = Cell::edge_after(number(properties, "gridSpan").unwrap_or(1));
            row.push(Cell {
                // A table's style may shade any cell.
                blocks: self.blocks(node, Format { ground: shading(properties).flatten(), ..format })?,
                right: row.last().map_or(0, |cell| cell.right).saturating_add(width),
                continues: child(properties, "vMerge").is_some_and(|merge| attribute(merge, "val") != Some("restart")),
            });
        }
        Ok(())
    }

    fn field(&mut self, node: Node, format: Format, flow: &mut Flow) {
        match attribute(node, "fldCharType") {
            Some("begin") => {
                let shown = child(node, "ffData").and_then(|data| {
                    if let Some(check) = child(data, "checkBox") {
                        return Some(tick(child(check, "checked").or(child(check, "default")).is_some_and(is_on)));
                    }
                    let list = child(data, "ddList")?;
                    let mut entries = list.children().filter(|entry| name(*entry) == "listEntry");
                    attribute(entries.nth(number(list, "result").or(number(list, "default")).unwrap_or(0))?, "val")
                });
                self.write(shown.unwrap_or_default(), Format { font: Font::Text, ..format }, flow);
                self.fields.push(Field { is_result: false, is_drawn: shown.is_some() });
            }
            Some("separate") => self.fields.last_mut().into_iter().for_each(|field| field.is_result = true),
            _ => drop(self.fields.pop()),
        }
    }

    fn formula(&mut self, node: Node, format: Format, flow: &mut Flow) -> Result<(), Error> {
        for part in node.children() {
            let (before, after) = match name(part) {
                "num" => ("(", ")"),
                "den" => ("/(", ")"),
                "sup" => ("^(", ")"),
                "sub" => ("_(", ")"),
                "e" => ("", ""),
                _ => continue,
            };
            self.write(before, format, flow);
            self.children(part, format, flow)?;
            self.write(after, format, flow);
        }
        Ok(())
    }

    fn drawing(&mut self, node: Node, flow: &mut Flow) -> Result<(), Error> {
        // An object's picture only shows what the file behind it holds.
        let embedded = child(node, "OLEObject")
            .map(|object| drawings::object(object, &mut self.package, &self.part.1))
            .transpose()?;
        if let Some(file) = embedded.filter(|file| !file.is_empty()) {
            flow.anchored.extend(file);
            return Ok(());
        }
        for node in node.children() {
            match name(node) {
                "txbxContent" => {
                    let fields = std::mem::take(&mut self.fields);
                    flow.anchored.extend(self.blocks(node, Format::default())?);
                    self.fields = fields;
                }
                "textpath" => flow
                    .anchored
                    .extend(attribute(node, "string").map(|text| Block::Paragraph(text.into(), Look::default()))),
                "AlternateContent" => chosen(node).into_iter().try_for_each(|choice| self.drawing(choice, flow))?,
                "blip" | "imagedata" | "chart" | "relIds" => {
                    flow.anchored.extend(drawings::object(node, &mut self.package, &self.part.1)?)
                }
                _ => self.drawing(node, flow)?,
            }
        }
        Ok(())
    }
}
