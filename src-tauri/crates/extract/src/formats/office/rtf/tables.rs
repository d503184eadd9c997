//! The tables at the head of rich text: fonts, colours, styles and lists.

use std::collections::HashMap;

use encoding_rs::{Encoding, WINDOWS_1252};

use super::tree::{Item, groups, named, number};
use crate::formats::office::numbering::{LEVELS, Level, List, Lists, format_named};
use crate::inline::{Colour, Font};

pub(super) struct Tables {
    pub encoding: &'static Encoding,
    pub fonts: HashMap<i32, (&'static Encoding, Font)>,
    pub colours: Vec<Option<Colour>>,
    /// In lower case.
    pub style_names: HashMap<i32, String>,
    pub lists: Lists,
}

/// Turns the text of a group into characters. A character's bytes may come in several items, and one that is given by
/// its number is followed by stand-ins for older readers.
#[derive(Default)]
pub(super) struct Decoder {
    bytes: Vec<u8>,
    units: Vec<u16>,
    stand_ins: usize,
}

impl Decoder {
    /// Takes an item, unless it is not text.
    pub fn take(&mut self, item: &Item, encoding: &'static Encoding, stand_ins: usize) -> bool {
        match item {
            Item::Text(text) => {
                self.bytes.extend(text.iter().skip(self.stand_ins));
                self.stand_ins = self.stand_ins.saturating_sub(text.len());
            }
            Item::Byte(_) if self.stand_ins > 0 => self.stand_ins -= 1,
            Item::Byte(byte) => self.bytes.push(*byte),
            Item::Word("u", Some(unit)) => {
                self.decode(encoding);
                self.units.push(*unit as u16);
                self.stand_ins = stand_ins;
            }
            _ => return false,
        }
        true
    }

    fn decode(&mut self, encoding: &'static Encoding) {
        self.units.extend(encoding.decode_without_bom_handling(&std::mem::take(&mut self.bytes)).0.encode_utf16());
    }

    pub fn finish(&mut self, encoding: &'static Encoding) -> String {
        self.decode(encoding);
        self.stand_ins = 0;
        String::from_utf16_lossy(&std::mem::take(&mut self.units))
    }
}

/// A group's own text, without that of the groups in it.
pub(super) fn text(items: &[Item], encoding: &'static Encoding) -> String {
    let mut decoder = Decoder::default();
    items.iter().for_each(|item| _ = decoder.take(item, encoding, 1));
    decoder.finish(encoding)
}

fn code_page(number: i32) -> Option<&'static Encoding> {
    codepage::to_encoding(number.try_into().ok()?)
}

/// The code pages of the character sets that a font may have.
const CHARACTER_SETS: [(i32, i32); 16] = [
    (0, 1252),
    (2, 1252),
    (77, 10000),
    (128, 932),
    (129, 949),
    (134, 936),
    (136, 950),
    (161, 1253),
    (162, 1254),
    (163, 1258),
    (177, 1255),
    (178, 1256),
    (186, 1257),
    (204, 1251),
    (222, 874),
    (238, 1250),
];

impl Tables {
    pub fn of(root: &[Item]) -> Self {
        let encoding =
            number(root, "ansicpg").or(number(root, "mac").map(|_| 10000)).and_then(code_page).unwrap_or(WINDOWS_1252);
        let name = |entry: &[Item]| text(entry, encoding).trim_end_matches([';', ' ']).trim().to_lowercase();
        let font = |entry: &[Item]| {
            let set = CHARACTER_SETS.iter().find(|(set, _)| Some(*set) == number(entry, "fcharset"));
            let own = number(entry, "cpg").or(set.map(|(_, page)| *page)).and_then(code_page);
            Some((number(entry, "f")?, (own.unwrap_or(encoding), Font::named(&name(entry)))))
        };
        // Each font has a group of its own, or they follow one another.
        let fonts = named(root, "fonttbl")
            .flat_map(|table| groups(table).chain(table.split_inclusive(|item| matches!(item, Item::Text(_)))));
        let colour = |entry: &[Item]| {
            Some([number(entry, "red")? as u8, number(entry, "green")? as u8, number(entry, "blue")? as u8])
        };
        let colours = named(root, "colortbl")
            .flat_map(|table| table.split(|item| matches!(item, Item::Text(text) if text.contains(&b';'))));
        let styles =
            named(root, "stylesheet").flat_map(groups).filter_map(|style| Some((number(style, "s")?, name(style))));
        Self {
            encoding,
            fonts: fonts.filter_map(font).collect(),
            colours: colours.map(colour).collect(),
            style_names: styles.collect(),
            lists: lists(root, encoding),
        }
    }
}

fn lists(root: &[Item], encoding: &'static Encoding) -> Lists {
    let level = |level: &[Item]| {
        let pattern = named(level, "leveltext").next().map(|pattern| text(pattern, encoding)).unwrap_or_default();
        let mut pattern = pattern.chars();
        Level {
            format: format_named(number(level, "levelnfcn").or(number(level, "levelnfc")).unwrap_or(0)),
            // Its first character is its length.
            pattern: pattern.next().map(|length| pattern.take(length as usize).collect()).unwrap_or_default(),
            start: number(level, "levelstartat").unwrap_or(1).max(0) as u32,
            restarts_below: (number(level, "levelnorestart") == Some(1)).then_some(0),
            is_legal: number(level, "levellegal") == Some(1),
        }
    };
    let definition = |list| Some((number(list, "listid")?, named(list, "listlevel").take(LEVELS).map(level).collect()));
    let definitions: HashMap<i32, Vec<Level>> =
        named(root, "listtable").flat_map(|table| named(table, "list")).filter_map(definition).collect();
    let list = |entry: &[Item]| {
        let definition = number(entry, "listid")?;
        let mut list = List { definition, levels: definitions.get(&definition)?.clone(), ..List::default() };
        for ((change, own), restart) in named(entry, "lfolevel").zip(&mut list.levels).zip(&mut list.restarts) {
            named(change, "listlevel").for_each(|changed| *own = level(changed));
            own.start = number(change, "levelstartat").map_or(own.start, |start| start.max(0) as u32);
            *restart = number(change, "listoverridestartat").map(|_| own.start);
        }
        Some((number(entry, "ls")?, list))
    };
    let mut lists = Lists::default();
    lists.lists.extend(named(root, "listoverridetable").flat_map(groups).filter_map(list));
    lists
}
