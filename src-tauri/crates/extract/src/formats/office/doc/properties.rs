//! The styles and lists of a Word 97 file, and the properties of its characters and paragraphs.

use std::collections::HashMap;

use super::file::{File, PLF_LFO, PLF_LST, STSHF, STTBF_FFN, changes, number, slice, string};
use crate::formats::office::numbering::{Level, List, Lists, format_named};
use crate::inline::{BLACK, Colour, Font, Format, WHITE};
use crate::writer::Look;

/// Styles that are based on one another further than this go round in a circle.
const LONGEST_CHAIN: usize = 32;

#[derive(Clone, Copy, Default)]
pub(super) struct Character {
    pub format: Format,
    pub is_deleted: bool,
    pub symbol: Option<(Font, u16)>,
    /// Where its picture or its form's field is in the data stream.
    pub data: Option<usize>,
    pub is_field: bool,
}

#[derive(Clone, Default)]
pub(super) struct Paragraph {
    pub look: Look,
    pub character: Character,
    pub list: i32,
    pub level: usize,
    pub is_in_table: bool,
    pub ends_row: bool,
    pub is_shaded: bool,
    /// At a row's end: each cell's right edge, and whether it is merged with the one above.
    pub cells: Vec<(i32, bool)>,
}

struct Style<'a> {
    /// Which of Word's own it is.
    kind: usize,
    base: usize,
    paragraph: &'a [u8],
    character: &'a [u8],
}

pub(super) struct Styles<'a> {
    styles: Vec<Style<'a>>,
    fonts: Vec<Font>,
    data: &'a [u8],
}

/// One of Word's sixteen colours. Only black and white can hide text.
fn indexed(index: usize) -> Option<Colour> {
    [None, Some(BLACK)].get(index).copied().unwrap_or(Some(if index == 8 {
        WHITE
    } else {
        [index as u8 * 12, 128, 255]
    }))
}

fn exact(operand: &[u8]) -> Option<Colour> {
    operand.first_chunk().copied().filter(|_| number(operand, 3, 1) == 0)
}

impl<'a> Styles<'a> {
    pub fn of(file: &'a File) -> Self {
        let sheet = file.get(STSHF);
        let mut at = 2 + number(sheet, 0, 2);
        let style = |_| {
            let style = slice(sheet, at + 2, number(sheet, at, 2));
            at += 2 + style.len();
            let first = string(style, number(sheet, 4, 2)).1 + 2;
            let second = first + 2 + number(style, first, 2).next_multiple_of(2);
            let [first, second] = [first, second].map(|at| slice(style, at + 2, number(style, at, 2)));
            let (paragraph, character) = match number(style, 2, 1) & 15 {
                1 => (slice(first, 2, usize::MAX), second),
                2 => (&[][..], first),
                _ => (&[][..], &[][..]),
            };
            Style {
                kind: number(style, 0, 2) & 0xfff,
                base: if style.is_empty() { 0xfff } else { number(style, 2, 2) >> 4 },
                paragraph,
                character,
            }
        };
        let styles = (0..number(sheet, 2, 2).min(0xfff)).map(style).collect();
        let (names, mut at) = (file.get(STTBF_FFN), 4);
        let font = |_| {
            let font = slice(names, at + 1, number(names, at, 1));
            at += 1 + font.len();
            let name = encoding_rs::UTF_16LE.decode_without_bom_handling(slice(font, 39, 130)).0;
            Font::named(name.split('\0').next().unwrap_or_default())
        };
        Self { styles, fonts: (0..number(names, 0, 2)).map(font).collect(), data: &file.data }
    }

    /// From the one that it is based on down.
    fn lineage(&self, style: usize) -> impl Iterator<Item = &Style<'a>> {
        let lineage = std::iter::successors(self.styles.get(style), |style| self.styles.get(style.base));
        Vec::from_iter(lineage.take(LONGEST_CHAIN)).into_iter().rev()
    }

    /// `own` begins with its style.
    pub fn paragraph(&self, own: &[u8], later: &[u8]) -> Paragraph {
        let mut paragraph = Paragraph::default();
        for style in self.lineage(number(own, 0, 2)) {
            // The headings, the title, and the entries of a table of contents.
            paragraph.look.level = [(1..10, style.kind as u8), (62..63, 1)]
                .into_iter()
                .find(|(kinds, _)| kinds.contains(&style.kind))
                .map(|(_, level)| level)
                .or(paragraph.look.level);
            paragraph.look.is_contents = (19..28).contains(&style.kind);
            change_paragraph(&mut paragraph, style.paragraph);
            self.change_character(&mut paragraph.character, style.character);
        }
        let own = match changes(slice(own, 2, usize::MAX)).next() {
            // sprmPHugePapx
            Some((0x6646, place)) => {
                slice(self.data, number(place, 0, 4) + 2, number(self.data, number(place, 0, 4), 2))
            }
            _ => slice(own, 2, usize::MAX),
        };
        [own, later].into_iter().for_each(|changes| change_paragraph(&mut paragraph, changes));
        paragraph
    }

    pub fn character(&self, paragraph: &Paragraph, own: &[u8], later: &[u8]) -> Character {
        let mut character = paragraph.character;
        // sprmCIstd
        let styles = changes(own)
            .filter(|(code, _)| *code == 0x4a30)
            .take(1)
            .flat_map(|(_, style)| self.lineage(number(style, 0, 2)));
        styles
            .map(|style| style.character)
            .chain([own, later])
            .for_each(|changes| self.change_character(&mut character, changes));
        character
    }

    fn change_character(&self, character: &mut Character, all: &[u8]) {
        let (format, mut strikes) = (&mut character.format, None);
        let font = |operand| self.fonts.get(number(operand, 0, 2)).copied().unwrap_or_default();
        for (code, operand) in changes(all) {
            let value = number(operand, 0, 4);
            // With its high bit, a switch says whether it differs from the style.
            let switch = |before: bool| (value & 1 == 1) != (value & 0x80 != 0 && before);
            match code {
                0x0800 => character.is_deleted = switch(false),
                0x0806 => character.is_field = switch(false),
                0x0837 | 0x2a53 => strikes = strikes.max(Some(switch(format.struck))),
                0x083b => format.capitals = switch(format.capitals),
                0x083c => format.hidden = switch(format.hidden),
                0x2a48 => format.raised = value == 1,
                0x4845 => format.raised |= value as i16 > 4,
                0x2a0c => format.highlight = indexed(value),
                0x2a42 => format.ink = indexed(value),
                0x6870 => format.ink = exact(operand),
                0xca71 => format.ground = exact(slice(operand, 4, 4)).filter(|_| number(operand, 8, 2) == 0),
                0x4a4f => format.font = font(operand),
                0x6a03 => character.data = Some(value),
                0x6a09 => character.symbol = Some((font(operand), number(operand, 2, 2) as u16)),
                _ => {}
            }
        }
        format.struck = strikes.unwrap_or(format.struck);
    }
}

fn change_paragraph(paragraph: &mut Paragraph, all: &[u8]) {
    for (code, operand) in changes(all) {
        let value = number(operand, 0, 2);
        match code {
            0x2416 => paragraph.is_in_table = value == 1,
            0x2417 => paragraph.ends_row = value == 1,
            0x260a => paragraph.level = value,
            0x460b => paragraph.list = i32::from(value as i16).abs(),
            0x2640 => paragraph.look.level = (value < 9).then(|| value as u8 + 1),
            0x442d | 0xc64d => paragraph.is_shaded = true,
            0xd608 => {
                let count = number(operand, 0, 1);
                let cell = |at| {
                    (
                        i32::from(number(operand, 3 + 2 * at, 2) as i16),
                        number(operand, 3 + 2 * count + 20 * at, 1) >> 5 & 3 == 1,
                    )
                };
                paragraph.cells = (0..count).map(cell).collect();
            }
            _ => {}
        }
    }
}

/// Reads an `LVL`, and moves `at` past it.
fn level(table: &[u8], at: &mut usize) -> Level {
    let head = slice(table, *at, 28);
    let pattern;
    (pattern, *at) = string(table, *at + 28 + number(head, 24, 1) + number(head, 25, 1));
    Level {
        format: format_named(number(head, 4, 1) as i32),
        pattern: pattern.replace('\t', " "),
        start: number(head, 0, 4) as u32,
        restarts_below: (number(head, 5, 1) & 8 != 0).then(|| number(head, 26, 1)),
        is_legal: number(head, 5, 1) & 4 != 0,
    }
}

pub(super) fn lists(file: &File) -> Lists {
    let heads = file.get(PLF_LST);
    let heads = slice(heads, 2, 28 * number(heads, 0, 2)).chunks_exact(28);
    // The levels follow the table, whose size leaves them out.
    let mut at = file.place(PLF_LST).0 + 2 + 28 * heads.len();
    let definition = |head: &[u8]| {
        let count = if number(head, 26, 1) & 1 == 1 { 1 } else { 9 };
        (number(head, 0, 4) as i32, (0..count).map(|_| level(&file.table, &mut at)).collect())
    };
    let definitions: HashMap<i32, Vec<Level>> = heads.map(definition).collect();

    let uses = file.get(PLF_LFO);
    let heads = slice(uses, 4, 16 * number(uses, 0, 4).min(2047)).chunks_exact(16);
    let (mut lists, mut at) = (Lists::default(), 4 + 16 * heads.len());
    for (id, head) in (1..).zip(heads) {
        let definition = number(head, 0, 4) as i32;
        let mut list =
            List { definition, levels: definitions.get(&definition).cloned().unwrap_or_default(), ..List::default() };
        at += 4;
        for _ in 0..number(head, 12, 1) {
            let (start, flags) = (number(uses, at, 4) as u32, number(uses, at + 4, 1));
            at += 8;
            let changed = (flags & 0x20 != 0).then(|| level(uses, &mut at));
            if let Some(own) = list.levels.get_mut(flags & 15) {
                *own = changed
                    .unwrap_or(Level { start: if flags & 0x10 == 0 { own.start } else { start }, ..own.clone() });
                list.restarts[flags & 15] = (flags & 0x10 != 0).then_some(own.start);
            }
        }
        lists.lists.insert(id, list);
    }
    lists
}
