//! Rich text.

mod tables;
mod tree;

use encoding_rs::Encoding;

use self::tables::{Decoder, Tables, text};
use self::tree::{Item, destination, groups, named, number};
use super::model::{Block, Document, Flow, Output, flat};
use super::numbering::{NoteMarks, language_of};
use crate::Error;
use crate::inline::{Colour, Font, Format, WHITE, tick};
use crate::layout::Comment;
use crate::writer::{Label, Look};

/// Groups that hold no text to read, and do not say so.
const UNSHOWN: &str = "fonttbl colortbl stylesheet info listtable listoverridetable revtbl filetbl nonshppict nonesttables \
    fldinst xe tc pn shprslt objdata ftnsep ftnsepc ftncn aftnsep aftnsepc aftncn";
/// Groups that say so, and do hold some.
const SHOWN: &str = "shppict shpinst nesttableprops do dptxbxtext ud";
const SIGNS: [(&str, &str); 17] = [
    ("line", "\n"),
    ("tab", " "),
    ("~", " "),
    ("emspace", " "),
    ("enspace", " "),
    ("qmspace", " "),
    ("nestcell", " "),
    ("nestrow", "\n"),
    ("_", "-"),
    ("emdash", "—"),
    ("endash", "–"),
    ("bullet", "•"),
    ("lquote", "‘"),
    ("rquote", "’"),
    ("ldblquote", "“"),
    ("rdblquote", "”"),
    ("zwnj", "\u{200c}"),
];

pub(in crate::formats) fn read(bytes: &[u8], output: &mut Output) -> Result<(), Error> {
    let root = tree::parse(bytes)?;
    let tables = Tables::of(&root);
    let font = number(&root, "deff")
        .and_then(|font| tables.fonts.get(&font))
        .map_or(tables.encoding, |(encoding, _)| encoding);
    // White text may stand on a shape or on the page's colour.
    let paper = (!bytes.windows(4).any(|word| word == b"\\shp") && named(&root, "background").next().is_none())
        .then_some(WHITE);
    let state = State {
        format: Format::default(),
        is_deleted: false,
        encoding: font,
        stand_ins: 1,
        paragraph: Paragraph::default(),
        paper,
    };
    let (marks, document, author, label, cells, is_merged) = Default::default();
    let language = language_of(number(&root, "deflang").unwrap_or(0));
    let mut walk = Walk { tables, font, language, marks, document, author, label, cells, is_merged };
    walk.document.body = walk.blocks(&root, state);
    output.document(walk.document)
}

#[derive(Clone, Copy, Default)]
struct Paragraph {
    style: i32,
    heading: Option<u8>,
    list: i32,
    level: usize,
    is_in_table: bool,
    ground: Option<Colour>,
}

/// What a group passes on to those in it.
#[derive(Clone, Copy)]
struct State {
    format: Format,
    is_deleted: bool,
    encoding: &'static Encoding,
    stand_ins: usize,
    paragraph: Paragraph,
    paper: Option<Colour>,
}

impl State {
    fn format(&self) -> Format {
        let ground =
            self.format.ground.or(self.paragraph.ground).or(self.paper.filter(|_| !self.paragraph.is_in_table));
        Format { struck: self.format.struck || self.is_deleted, ground, ..self.format }
    }
}

struct Walk {
    tables: Tables,
    /// That of the default font.
    font: &'static Encoding,
    language: &'static str,
    marks: NoteMarks,
    document: Document,
    /// Of the next comment.
    author: String,
    /// As the writer has drawn it for the open paragraph. It counts deleted paragraphs too, so a list's table goes first.
    label: Option<String>,
    /// The right edges of the row's cells, and whether each is merged with the one above.
    cells: Vec<(i32, bool)>,
    is_merged: bool,
}

impl Walk {
    fn blocks(&mut self, items: &[Item], state: State) -> Vec<Block> {
        let (mut flow, outer) = (Flow::default(), (self.label.take(), std::mem::take(&mut self.cells)));
        let last = self.items(items, state, &mut flow);
        if !flow.text.trim().is_empty() {
            self.end_paragraph(State { is_deleted: false, ..last }, &mut flow);
        }
        (self.label, self.cells) = outer;
        flow.finish()
    }

    /// Those of a note, a comment, a margin or a box, which take nothing from the text around them.
    fn aside(&mut self, items: &[Item], state: State) -> Vec<Block> {
        self.blocks(items, State { format: Format::default(), paragraph: Paragraph::default(), paper: None, ..state })
    }

    fn items(&mut self, items: &[Item], mut state: State, flow: &mut Flow) -> State {
        let mut decoder = Decoder::default();
        for item in items {
            if !decoder.take(item, state.encoding, state.stand_ins) {
                self.write(&decoder.finish(state.encoding), state, flow);
                match item {
                    Item::Group(group) => self.group(group, state, flow),
                    Item::Word(word, number) => self.word(word, *number, &mut state, flow),
                    _ => {}
                }
            }
        }
        self.write(&decoder.finish(state.encoding), state, flow);
        state
    }

    fn write(&mut self, run: &str, state: State, flow: &mut Flow) {
        if !run.is_empty() {
            state.format().write(run, &mut flow.text, &mut self.document.unseen);
        }
    }

    fn group(&mut self, items: &[Item], state: State, flow: &mut Flow) {
        let is_seen = state.format().is_seen();
        match destination(items) {
            ("listtext" | "pntext", _) => {
                self.label = Some(flat(&self.aside(&items[1..], State { is_deleted: false, ..state })))
            }
            ("footnote", _) if is_seen => {
                let mark = self.marks.next(number(items, "ftnalt").is_some());
                flow.text += &mark;
                let blocks = self.aside(items, state);
                self.document.notes.push((mark, blocks));
            }
            ("atnauthor", _) => self.author = text(items, state.encoding),
            ("annotation", _) => {
                let text = flat(&self.aside(items, state));
                self.document.comments.push(Comment {
                    author: std::mem::take(&mut self.author),
                    about: String::new(),
                    text,
                });
            }
            ("header" | "headerl" | "headerr" | "headerf" | "footer" | "footerl" | "footerr" | "footerf", _) => {
                let blocks = self.aside(items, state);
                self.document.margins.extend(blocks);
            }
            ("shptxt" | "dptxbxtext", _) if is_seen => flow.anchored.extend(self.aside(items, state)),
            // Of a shape's properties, these two are a watermark's words and a picture.
            ("sp", _) => match (
                named(items, "sn").next().map(|name| text(name, self.font)).as_deref(),
                named(items, "sv").next(),
            ) {
                (Some("gtextUNICODE"), Some(value)) => {
                    flow.anchored.push(Block::Paragraph(text(value, self.font), Look::default()))
                }
                (Some("pib"), Some(value)) => groups(value).for_each(|picture| self.group(picture, state, flow)),
                _ => {}
            },
            ("pict", _) if is_seen => flow.anchored.push(Block::Picture(picture(items))),
            ("field", _) => match self.drawn(items, state) {
                Some((shown, font)) => {
                    self.write(&shown, State { format: Format { font, ..state.format }, ..state }, flow)
                }
                None => _ = self.items(items, state, flow),
            },
            // The same text for older readers and for newer ones.
            ("upr", _) => named(items, "ud").for_each(|newer| self.group(newer, state, flow)),
            ("footnote" | "shptxt" | "dptxbxtext" | "pict", _) => {}
            (name, is_optional) => {
                let is_among = |names: &str| names.split(' ').any(|known| known == name);
                if if is_optional { is_among(SHOWN) } else { !is_among(UNSHOWN) } {
                    self.items(items, state, flow);
                }
            }
        }
    }

    /// What a tick box, a drop-down list or a symbol shows. Any other field has that as its result.
    fn drawn(&self, field: &[Item], state: State) -> Option<(String, Font)> {
        let mut parts: Vec<&[Item]> = named(field, "fldinst").collect();
        for index in 0..64 {
            parts.extend(parts.get(index).map(|part| groups(part).take(64).collect::<Vec<_>>()).unwrap_or_default());
        }
        let property = |name| parts.iter().find_map(|part| number(part, name));
        let result = property("ffres").filter(|result| *result != 25).or(property("ffdefres")).unwrap_or(0);
        let code: String = parts.iter().map(|part| text(part, state.encoding)).collect();
        let mut words = code.split_whitespace();
        match (property("fftype"), words.next()) {
            (Some(1), _) => Some((tick(result == 1).into(), Font::Text)),
            (Some(2), _) => Some((
                text(parts.iter().filter(|part| destination(part).0 == "ffl").nth(result as usize)?, state.encoding),
                Font::Text,
            )),
            (_, Some("SYMBOL")) => Some((
                char::from_u32(words.next()?.parse().ok()?)?.into(),
                Font::named(code.split('"').nth(1).unwrap_or_default()),
            )),
            _ => None,
        }
    }

    fn word(&mut self, word: &str, number: Option<i32>, state: &mut State, flow: &mut Flow) {
        let (value, format) = (number.unwrap_or(1), &mut state.format);
        let colour = self.tables.colours.get(value as usize).copied().flatten();
        match word {
            "sect" | "page" if flow.text.trim().is_empty() => self.label = None,
            "par" | "sect" | "page" => self.end_paragraph(*state, flow),
            "cell" => {
                self.end_paragraph(
                    State { paragraph: Paragraph { is_in_table: true, ..state.paragraph }, ..*state },
                    flow,
                );
                flow.end_cell();
            }
            "row" => flow.end_row(&self.cells),
            "trowd" => self.cells.clear(),
            "clvmrg" => self.is_merged = true,
            "cellx" => self.cells.push((value, std::mem::take(&mut self.is_merged))),
            "pard" => state.paragraph = Paragraph::default(),
            "s" => state.paragraph.style = value,
            "outlinelevel" => state.paragraph.heading = (0..9).contains(&value).then(|| value as u8 + 1),
            "ls" => state.paragraph.list = value,
            "ilvl" => state.paragraph.level = value as usize,
            "intbl" => state.paragraph.is_in_table = true,
            "cbpat" => state.paragraph.ground = colour,
            "plain" => (*format, state.is_deleted, state.encoding) = (Format::default(), false, self.font),
            "f" => {
                (state.encoding, format.font) =
                    self.tables.fonts.get(&value).copied().unwrap_or((self.font, Font::Text))
            }
            "uc" => state.stand_ins = value.clamp(0, 8) as usize,
            "strike" | "striked" => format.struck = value != 0,
            "deleted" | "mvf" => state.is_deleted = value != 0,
            "v" => format.hidden = value != 0,
            "caps" => format.capitals = value != 0,
            "super" | "sub" | "nosupersub" => format.raised = word == "super" && value != 0,
            "up" => format.raised = number.is_none_or(|half_points| half_points > 4),
            "cf" => format.ink = colour,
            "highlight" => format.highlight = colour,
            "cb" | "chcbpat" => format.ground = colour,
            _ => self.write(SIGNS.iter().find(|(name, _)| *name == word).map_or("", |(_, sign)| sign), *state, flow),
        }
    }

    fn end_paragraph(&mut self, state: State, flow: &mut Flow) {
        let (Paragraph { style, heading, list, level, is_in_table, .. }, drawn) = (state.paragraph, self.label.take());
        // Without its mark, a paragraph runs into the next and has no number.
        if (state.is_deleted || state.format.hidden)
            && (flow.text.trim().is_empty() || state.is_deleted && !is_in_table)
        {
            return;
        }
        let label = match self.tables.lists.lists.contains_key(&list) {
            true => self.tables.lists.next(list, level, self.language),
            false => drawn.filter(|text| !text.is_empty()).map(|text| Label { text, level: level.min(8) as u8 }),
        };
        let name = self.tables.style_names.get(&style).map_or("", |name| name);
        let level = heading
            .or(name.strip_prefix("heading ").and_then(|level| level.parse().ok()))
            .or((name == "title").then_some(1));
        let is_contents = name.starts_with("toc ") || name.starts_with("contents ");
        flow.end_paragraph(Look { level, label, is_contents, ..Look::default() }, is_in_table);
    }
}

fn picture(items: &[Item]) -> Vec<u8> {
    let (mut bytes, mut high) = (Vec::new(), None);
    for item in items {
        match item {
            Item::Binary(data) => bytes.extend(*data),
            Item::Text(hex) => {
                for digit in hex.iter().filter_map(|digit| char::from(*digit).to_digit(16)) {
                    match high.take() {
                        Some(high) => bytes.push((high * 16 + digit) as u8),
                        None => high = Some(digit),
                    }
                }
            }
            _ => {}
        }
    }
    bytes
}
