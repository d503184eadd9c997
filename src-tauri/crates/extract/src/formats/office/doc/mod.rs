//! Word 97 to 2003.

mod file;
mod properties;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use self::file::{File, GRP_XST_ATN_OWNERS, PLCF_AND_REF, PLCF_END_REF, PLCF_FND_REF, Stretches, Unit};
use self::file::{entries, number, slice, string};
use self::properties::{Character, Styles};
use super::model::{Block, Document, Flow, Output, flat};
use super::numbering::{Lists, NoteMarks, language_of};
use crate::Error;
use crate::inline::{Colour, Font, Format, WHITE, tick};
use crate::layout::Comment;

// Characters that stand for something else.
const PICTURE: u16 = 1;
const NOTE: u16 = 2;
const CELL: u16 = 7;
const FLOATING: u16 = 8;
const FIELD_BEGINS: u16 = 0x13;
const FIELD_SHOWS: u16 = 0x14;
const FIELD_ENDS: u16 = 0x15;

pub(in crate::formats) fn read(output: &mut Output) -> Result<(), Error> {
    let file = File::open(&output.source.bytes)?;
    let ((units, later), [characters, paragraphs]) = (file.text()?, file.formatting());
    let [_, footnotes, margins, macros, comments, endnotes, boxes, margin_boxes, end] = file.stories();
    // The texts of the notes or comments that a table lists, from the table after it.
    let texts = |table: usize, story: Range<usize>| {
        let mut next = story.start;
        let text = move |(_, to, _): (usize, usize, _)| {
            let from = next;
            next = (story.start + to).clamp(from, story.end);
            from..next
        };
        entries(file.get(table + 1), 0).map(text)
    };
    let notes =
        [(PLCF_FND_REF, footnotes..margins), (PLCF_END_REF, endnotes..boxes)].into_iter().flat_map(|(table, story)| {
            let places = entries(file.get(table), 2).zip(texts(table, story));
            places.map(move |((at, ..), text)| (at, (table == PLCF_END_REF, text)))
        });
    let (styles, lists) = (Styles::of(&file), properties::lists(&file));
    let (marks, document, pictures) = Default::default();
    let mut walk = Walk {
        file: &file,
        units: &units,
        later,
        characters,
        paragraphs,
        styles,
        lists,
        notes: notes.collect(),
        marks,
        document,
        pictures,
    };

    // White text may stand on a shape.
    let has_shapes = units.iter().any(|unit| unit.value == FLOATING);
    let mut body = walk.story(0..footnotes, (!has_shapes).then_some(WHITE));
    body.extend(walk.story(boxes..margin_boxes, None));
    body.extend(if has_shapes { pictures_in(&file.main) } else { Vec::new() });
    let in_margins =
        [margins..macros, margin_boxes..end].into_iter().flat_map(|story| walk.story(story, None)).collect();
    let (owners, mut at) = (file.get(GRP_XST_ATN_OWNERS), 0);
    let owners: Vec<String> =
        std::iter::from_fn(|| (at < owners.len()).then(|| string(owners, at)).map(|(name, end)| (at = end, name).1))
            .collect();
    for ((.., about), text) in entries(file.get(PLCF_AND_REF), 30).zip(texts(PLCF_AND_REF, comments..endnotes)) {
        let (author, text) =
            (owners.get(number(about, 20, 2)).cloned().unwrap_or_default(), flat(&walk.story(text, None)));
        walk.document.comments.push(Comment { author, about: String::new(), text });
    }
    output.document(Document { body, margins: in_margins, ..walk.document })
}

struct Walk<'a> {
    file: &'a File,
    units: &'a [Unit],
    later: Vec<&'a [u8]>,
    characters: Stretches<'a>,
    paragraphs: Stretches<'a>,
    styles: Styles<'a>,
    lists: Lists,
    /// By the place of its mark: whether a note is an endnote, and its text.
    notes: HashMap<usize, (bool, Range<usize>)>,
    marks: NoteMarks,
    document: Document,
    /// Those that have been met, by their places in the data stream.
    pictures: HashSet<usize>,
}

/// An open field.
#[derive(Default)]
struct Field {
    is_result: bool,
    /// It is a tick box or a list, which shows its state whatever result it has stored.
    is_drawn: bool,
}

impl<'a> Walk<'a> {
    fn later(&self, unit: Unit) -> &'a [u8] {
        self.later.get(usize::from(unit.piece >> 1)).filter(|_| unit.piece & 1 == 1).copied().unwrap_or_default()
    }

    fn story(&mut self, range: Range<usize>, paper: Option<Colour>) -> Vec<Block> {
        let (mut flow, mut fields, mut at) = (Flow::default(), Vec::new(), range.start);
        let units = self.units.get(range.start..range.end.min(self.units.len())).unwrap_or_default();
        for units in units.split_inclusive(|unit| matches!(unit.value, CELL | 0x0c | 0x0d)) {
            let mark = units[units.len() - 1];
            let mut paragraph = self.styles.paragraph(self.paragraphs.at(mark), self.later(mark));
            let paper = paper.filter(|_| !paragraph.is_in_table && !paragraph.is_shaded);
            let (mut character, mut stretch) = (Character::default(), None);
            for run in units.chunk_by(|one, _| one.value & 0xfc00 == 0xd800) {
                let own = self.characters.at(run[0]);
                if stretch.replace((own.as_ptr(), run[0].piece)) != Some((own.as_ptr(), run[0].piece)) {
                    character = self.styles.character(&paragraph, own, self.later(run[0]));
                    character.format.struck |= character.is_deleted;
                    character.format.ground = character.format.ground.or(paper);
                }
                self.write(run, at, character, &mut fields, &mut flow);
                at += run.len();
            }
            if paragraph.ends_row {
                flow.end_row(&paragraph.cells);
                continue;
            }
            // Without its mark, a paragraph runs into the next and has no number.
            let is_empty = flow.text.trim().is_empty();
            if !(character.is_deleted && (is_empty || mark.value != CELL) || character.format.hidden && is_empty) {
                let is_break = mark.value == 0x0c && is_empty;
                let language = language_of(number(&self.file.main, 6, 2) as i32);
                paragraph.look.label =
                    if is_break { None } else { self.lists.next(paragraph.list, paragraph.level, language) };
                flow.end_paragraph(paragraph.look, paragraph.is_in_table || mark.value == CELL);
            }
            if mark.value == CELL {
                flow.end_cell();
            }
        }
        flow.finish()
    }

    /// One character, at its place in the text.
    fn write(&mut self, units: &[Unit], at: usize, character: Character, fields: &mut Vec<Field>, flow: &mut Flow) {
        let Character { mut format, symbol, data, is_field, .. } = character;
        let data = data.map(|at| (at, slice(&self.file.data, at, number(&self.file.data, at, 4))));
        let is_shown = |fields: &[Field]| fields.iter().rev().take(32).all(|field| field.is_result && !field.is_drawn);
        let text = match (units[0].value, data, symbol) {
            (FIELD_BEGINS, ..) => return fields.push(Field::default()),
            (FIELD_SHOWS, ..) => return fields.last_mut().into_iter().for_each(|field| field.is_result = true),
            (FIELD_ENDS, ..) => return fields.truncate(fields.len().saturating_sub(1)),
            (PICTURE, Some((_, data)), _) if is_field => {
                let (Some(shown), [outer @ .., own]) = (form_field(slice(data, 68, usize::MAX)), &mut fields[..])
                else {
                    return;
                };
                own.is_drawn = true;
                // Word hides the character that holds the field's data.
                format = Format { font: Font::Text, hidden: !is_shown(outer), ..format };
                shown
            }
            _ if !is_shown(fields) => return,
            (PICTURE, Some((place, data)), _) if format.is_seen() && self.pictures.insert(place) => {
                return flow.anchored.extend(pictures_in(data));
            }
            (value, ..) if format.is_seen() && self.notes.contains_key(&at) => {
                let Some((is_endnote, text)) = self.notes.remove(&at) else { return };
                let mark = if value == NOTE { self.marks.next(is_endnote) } else { String::new() };
                // No note has notes of its own.
                let (notes, shown) =
                    (std::mem::take(&mut self.notes), mark.clone() + &String::from_utf16_lossy(&[value]));
                let blocks = self.story(text, None);
                self.notes = notes;
                self.document.notes.push((mark, blocks));
                return flow.text.push_str(&shown);
            }
            (0x28, _, Some((font, sign))) => (format.font = font, String::from_utf16_lossy(&[sign])).1,
            (0x09, ..) => " ".to_owned(),
            (0x0b, ..) => "\n".to_owned(),
            (0x1e, ..) => "-".to_owned(),
            (..0x20, ..) => return,
            _ => String::from_utf16_lossy(&Vec::from_iter(units.iter().map(|unit| unit.value))),
        };
        format.write(&text, &mut flow.text, &mut self.document.unseen);
    }
}

/// What a tick box or a drop-down list shows, from its `FFData`.
fn form_field(data: &[u8]) -> Option<String> {
    let (bits, mut at) = (number(data, 4, 2), string(data, 10).1 + 2);
    let result = Some(bits >> 2 & 31).filter(|result| *result != 25).unwrap_or(number(data, at, 2));
    match bits & 3 {
        _ if number(data, 0, 4) != 0xffff_ffff => None,
        1 => Some(tick(result == 1).into()),
        2 => {
            at = (0..5).fold(at + 2, |at, _| string(data, at).1 + 2);
            let entries = (0..number(data, at + 2, 2))
                .scan(at + 6, |at, _| Some(string(data, *at)).map(|(entry, end)| (*at = end, entry).1));
            entries.take(32).nth(result)
        }
        _ => None,
    }
}

/// The `OfficeArtBlip` records in some bytes. One that is neither PNG nor JPEG comes as it is, and is then reported.
fn pictures_in(bytes: &[u8]) -> Vec<Block> {
    let (mut found, mut at) = (Vec::new(), 0);
    while at + 8 < bytes.len() {
        let (instance, kind) = (number(bytes, at, 2), number(bytes, at + 2, 2));
        at += 1;
        if [(0x6e00, 0xf01e), (0x46a0, 0xf01d), (0x6e20, 0xf01d), (0x3d40, 0xf01a), (0x2160, 0xf01b), (0x7a80, 0xf01f)]
            .contains(&(instance & !0x10, kind))
        {
            let record = slice(bytes, at + 7, number(bytes, at + 3, 4));
            found.push(Block::Picture(slice(record, if instance & 0x10 == 0 { 17 } else { 33 }, usize::MAX).to_vec()));
            at += record.len();
        }
    }
    found
}
