//! The styles of an OpenDocument file.

use std::collections::HashMap;

use roxmltree::Node;

use crate::formats::office::numbering::{LEVELS, Level};
use crate::formats::office::package::{attribute, below, child, name};
use crate::inline::{self, Font, Format};

/// Styles that are based on one another further than this go round in a circle.
const LONGEST_CHAIN: usize = 32;
/// The name of the list that numbers headings, which no file can give to another.
pub(super) const OUTLINE: &str = "\0";

pub(super) struct Styles<'a> {
    /// By whether they are the margins' own, and their names. A file uses the same names for those as for the body's.
    styles: HashMap<(bool, &'a str), Node<'a, 'a>>,
    pub lists: HashMap<&'a str, Vec<Level>>,
    pub language: &'a str,
}

impl<'a> Styles<'a> {
    pub fn of(content: Node<'a, 'a>, shared: Node<'a, 'a>) -> Self {
        let (mut styles, mut lists, mut language) = (HashMap::new(), HashMap::new(), None);
        for (root, is_shared) in [(shared, true), (content, false)] {
            let groups =
                root.children().flat_map(|root| root.children()).filter(|group| name(*group).ends_with("styles"));
            for (group, style) in groups.flat_map(|group| group.children().map(move |style| (group, style))) {
                let id = attribute(style, "name").unwrap_or_default();
                match name(style) {
                    "style" => drop(styles.insert((is_shared && name(group) == "automatic-styles", id), style)),
                    "list-style" => drop(lists.insert(id, levels(style))),
                    "outline-style" => lists.extend([OUTLINE, id].map(|id| (id, levels(style)))),
                    "default-style" => {
                        language =
                            language.or(below(style, "text-properties").find_map(|text| attribute(text, "language")))
                    }
                    _ => {}
                }
            }
        }
        Self { styles, lists, language: language.unwrap_or_default() }
    }

    /// An element's style, and those that it is based on.
    pub fn lineage(&self, node: Node, in_margin: bool) -> impl Iterator<Item = Node<'a, 'a>> {
        let own = attribute(node, "style-name")
            .and_then(|id| self.styles.get(&(in_margin, id)).or(self.styles.get(&(false, id))));
        std::iter::successors(own.copied(), |style| {
            self.styles.get(&(false, attribute(*style, "parent-style-name")?)).copied()
        })
        .take(LONGEST_CHAIN)
    }

    /// The format of an element that stands in text of the format given.
    pub fn format(&self, node: Node, in_margin: bool, mut format: Format) -> Format {
        let lineage: Vec<Node> = self.lineage(node, in_margin).collect();
        for properties in lineage
            .into_iter()
            .rev()
            .flat_map(|style| style.children())
            .filter(|node| name(*node) != "graphic-properties")
        {
            for property in properties.attributes() {
                match (property.name(), property.value()) {
                    ("text-line-through-style" | "text-line-through-type", value) => format.struck = value != "none",
                    ("display", value) => format.hidden = value == "none",
                    ("text-position", value) => {
                        format.raised = !value.starts_with(['-', '0']) && !value.starts_with("sub")
                    }
                    ("text-transform", value) => format.capitals = value == "uppercase",
                    ("font-name", value) => format.font = Font::named(value.trim_end_matches('1')),
                    ("color", value) => {
                        format.ink = inline::colour(value)
                            .filter(|_| attribute(properties, "use-window-font-color") != Some("true"))
                    }
                    ("background-color" | "fill-color", value) => {
                        format.ground = inline::colour(value).or(format.ground)
                    }
                    _ => {}
                }
            }
        }
        format
    }

    pub fn is_hidden_sheet(&self, sheet: Node) -> bool {
        self.lineage(sheet, false)
            .filter_map(|style| child(style, "table-properties"))
            .any(|table| attribute(table, "display") == Some("false"))
    }
}

fn levels(style: Node) -> Vec<Level> {
    let mut levels = vec![Level::default(); LEVELS];
    for node in style.children() {
        let number = |key| attribute(node, key).and_then(|number| number.parse::<u32>().ok());
        let Some(at) = number("level").and_then(|level| level.checked_sub(1)).filter(|at| *at < LEVELS as u32) else {
            continue;
        };
        let text = |key| attribute(node, key).unwrap_or_default().replace('\t', " ");
        let place = |level: u32| char::from(level as u8).to_string();
        let first = (at + 1).saturating_sub(number("display-levels").unwrap_or(1));
        let shown = (first..=at).filter(|level| *level == at || levels[*level as usize].format != "none");
        let pattern = match attribute(node, "num-list-format") {
            Some(_) => (0..LEVELS as u32).fold(text("num-list-format"), |pattern, level| {
                pattern.replace(&format!("%{}%", level + 1), &place(level))
            }),
            None => text("num-prefix") + &Vec::from_iter(shown.map(place)).join(".") + &text("num-suffix"),
        };
        let is_doubled = attribute(node, "num-letter-sync") == Some("true");
        let format = match attribute(node, "num-format").map(|format| format.split(',').next().unwrap_or_default()) {
            None if name(node) != "outline-level-style" => "bullet",
            None | Some("") => "none",
            Some("a") => {
                if is_doubled {
                    "lowerLetter"
                } else {
                    "lowerAlpha"
                }
            }
            Some("A") => {
                if is_doubled {
                    "upperLetter"
                } else {
                    "upperAlpha"
                }
            }
            Some(first) => FORMATS.iter().find(|(known, _)| *known == first).map_or("decimal", |(_, format)| format),
        };
        let (start, is_legal) = (number("start-value").unwrap_or(1), attribute(node, "is-legal") == Some("true"));
        levels[at as usize] = Level { format: format.to_owned(), pattern, start, restarts_below: None, is_legal };
    }
    levels
}

/// A file names a format by its first numbers.
const FORMATS: [(&str, &str); 22] = [
    ("i", "lowerRoman"),
    ("I", "upperRoman"),
    ("01", "decimalZero"),
    ("001", "decimalZero3"),
    ("0001", "decimalZero4"),
    ("1st", "ordinal"),
    ("One", "cardinalText"),
    ("First", "ordinalText"),
    ("一", "chineseCounting"),
    ("壹", "chineseLegalSimplified"),
    ("甲", "ideographTraditional"),
    ("子", "ideographZodiac"),
    ("①", "decimalEnclosedCircle"),
    ("１", "decimalFullWidth"),
    ("ア", "aiueo"),
    ("イ", "iroha"),
    ("가", "ganada"),
    ("а", "russianLower"),
    ("А", "russianUpper"),
    ("α", "lowerGreek"),
    ("Α", "upperGreek"),
    ("א", "hebrew1"),
];
