//! The styles and lists of a Word file, and the properties of its paragraphs and runs.

use std::collections::HashMap;

use roxmltree::Node;

use crate::formats::office::numbering::{LEVELS, Level, List, Lists};
use crate::formats::office::package::{attribute, below, child, name};
use crate::inline::{self, BLACK, Colour, Font, Format, WHITE};
use crate::writer::Look;

/// Styles that are based on one another further than this go round in a circle.
const LONGEST_CHAIN: usize = 32;

pub(super) fn value<'a>(node: Node<'a, '_>, property: &str) -> Option<&'a str> {
    attribute(child(node, property)?, "val")
}

pub(super) fn number<T: std::str::FromStr>(node: Node, property: &str) -> Option<T> {
    value(node, property)?.parse().ok()
}

pub(super) fn is_on(property: Node) -> bool {
    !matches!(attribute(property, "val"), Some("0" | "false" | "off" | "none"))
}

/// What a `shd` element leaves behind the text: `None` for no change, and `Some(None)` for a pattern.
pub(super) fn shading(properties: Node) -> Option<Option<Colour>> {
    let shading = child(properties, "shd")?;
    match attribute(shading, "val") {
        Some("nil") => None,
        Some("solid") => Some(attribute(shading, "color").and_then(inline::colour).or(Some(BLACK))),
        Some("clear") | None => attribute(shading, "fill").and_then(inline::colour).map(Some),
        Some(_) => Some(None),
    }
}

/// Applies an `rPr` element.
pub(super) fn apply(properties: Node, format: &mut Format) {
    let mut strikes = None;
    for property in properties.children() {
        let value = attribute(property, "val").unwrap_or_default();
        match name(property) {
            "strike" | "dstrike" => strikes = strikes.max(Some(is_on(property))),
            "vanish" => format.hidden = is_on(property),
            "caps" => format.capitals = is_on(property),
            "vertAlign" => format.raised = value == "superscript",
            "position" => format.raised |= value.parse().is_ok_and(|half_points: i32| half_points > 4),
            "color" => format.ink = inline::colour(value),
            "highlight" => {
                format.highlight = [("black", BLACK), ("white", WHITE), (value, [255, 255, 1])]
                    .into_iter()
                    .find(|(name, _)| *name == value && value != "none")
                    .map(|(_, colour)| colour)
            }
            "rFonts" => format.font = attribute(property, "ascii").map_or(format.font, Font::named),
            _ => {}
        }
    }
    format.struck = strikes.unwrap_or(format.struck);
    format.ground = shading(properties).unwrap_or(format.ground);
}

/// What a paragraph has from its style and of its own.
#[derive(Clone, Default)]
pub(super) struct Paragraph {
    pub format: Format,
    pub ground: Option<Option<Colour>>,
    pub look: Look,
    pub list: Option<i32>,
    pub level: Option<usize>,
}

impl Paragraph {
    /// Applies a `pPr` element.
    pub fn apply(&mut self, properties: Node) {
        if let Some(numbering) = child(properties, "numPr") {
            (self.list, self.level) =
                (number(numbering, "numId").or(self.list), number(numbering, "ilvl").or(self.level));
        }
        if let Some(level) = number::<u8>(properties, "outlineLvl") {
            self.look.level = (level < 9).then(|| level + 1);
        }
        self.ground = shading(properties).or(self.ground);
    }
}

#[derive(Default)]
pub(super) struct Styles<'a, 'x> {
    paragraphs: HashMap<&'a str, Paragraph>,
    default: Paragraph,
    /// The `rPr` elements of each style, from the one that it is based on down.
    runs: HashMap<&'a str, Vec<Node<'a, 'x>>>,
    pub language: &'a str,
}

impl<'a, 'x> Styles<'a, 'x> {
    /// `numbering` is the root of that part, whose levels may name the styles that they belong to.
    pub fn of(root: Node<'a, 'x>, numbering: Node) -> Self {
        let all: HashMap<&str, Node> =
            below(root, "style").filter_map(|style| Some((attribute(style, "styleId")?, style))).collect();
        let linked = below(numbering, "lvl")
            .filter_map(|level| Some((value(level, "pStyle")?, attribute(level, "ilvl")?.parse().ok()?)));
        let linked: HashMap<&str, usize> = linked.collect();
        let language = below(root, "rPrDefault")
            .flat_map(|defaults| below(defaults, "lang"))
            .find_map(|tag| attribute(tag, "val"));
        let mut styles = Self { language: language.unwrap_or_default(), ..Self::default() };
        for (&id, &style) in &all {
            let lineage = std::iter::successors(Some(style), |style| all.get(value(*style, "basedOn")?).copied());
            let (lineage, mut paragraph): (Vec<Node>, _) =
                (lineage.take(LONGEST_CHAIN).collect(), Paragraph::default());
            for style in lineage.iter().rev().copied() {
                let name = value(style, "name").unwrap_or_default().to_lowercase();
                paragraph.look.level = heading_level(&name).or(paragraph.look.level);
                paragraph.look.is_contents = name.starts_with("toc ") && name.len() == 5;
                child(style, "pPr").into_iter().for_each(|properties| paragraph.apply(properties));
                child(style, "rPr").into_iter().for_each(|properties| apply(properties, &mut paragraph.format));
                paragraph.level =
                    attribute(style, "styleId").and_then(|id| linked.get(id).copied()).or(paragraph.level);
            }
            if attribute(style, "type") == Some("paragraph")
                && attribute(style, "default").is_some_and(|is| is == "1" || is == "true")
            {
                styles.default = paragraph.clone();
            }
            styles.paragraphs.insert(id, paragraph);
            styles.runs.insert(id, lineage.iter().rev().filter_map(|style| child(*style, "rPr")).collect());
        }
        styles
    }

    pub fn paragraph(&self, properties: Option<Node>) -> Paragraph {
        let id = properties.and_then(|properties| value(properties, "pStyle"));
        let mut paragraph = id.and_then(|id| self.paragraphs.get(id)).unwrap_or(&self.default).clone();
        // Word knows its own headings, whether or not the file defines them.
        if let Some(id) = id.filter(|id| !self.paragraphs.contains_key(id)) {
            paragraph.look.level = heading_level(&id.to_lowercase());
        }
        properties.into_iter().for_each(|properties| paragraph.apply(properties));
        paragraph
    }

    pub fn run(&self, properties: Option<Node>, mut format: Format) -> Format {
        let style = properties.and_then(|properties| self.runs.get(value(properties, "rStyle")?));
        style.into_iter().flatten().for_each(|properties| apply(*properties, &mut format));
        properties.into_iter().for_each(|properties| apply(properties, &mut format));
        format
    }
}

fn heading_level(name: &str) -> Option<u8> {
    if name == "title" { Some(1) } else { name.strip_prefix("heading")?.trim().parse().ok() }
}

pub(super) fn lists(root: Node) -> Lists {
    let id = |node: Node, key| attribute(node, key)?.parse::<i32>().ok();
    let definitions: HashMap<i32, Node> =
        below(root, "abstractNum").filter_map(|node| Some((id(node, "abstractNumId")?, node))).collect();
    let of_styles: HashMap<&str, i32> =
        definitions.iter().filter_map(|(id, node)| Some((value(*node, "styleLink")?, *id))).collect();
    let list = |node: Node| {
        let own: i32 = number(node, "abstractNumId")?;
        // A definition may only point to that of a list style.
        let definition = value(*definitions.get(&own)?, "numStyleLink")
            .and_then(|style| of_styles.get(style).copied())
            .unwrap_or(own);
        let mut list = List { definition, levels: vec![Level::default(); LEVELS], ..List::default() };
        let index =
            |node: Node| id(node, "ilvl").and_then(|index| usize::try_from(index).ok()).filter(|index| *index < LEVELS);
        for node in below(definitions[&definition], "lvl").chain(below(node, "lvl")) {
            list.levels[index(node)?] = level(node);
        }
        for change in below(node, "lvlOverride") {
            if let Some((index, start)) = index(change).zip(number(change, "startOverride")) {
                (list.restarts[index], list.levels[index].start) = (Some(start), start);
            }
        }
        Some((id(node, "numId")?, list))
    };
    let mut lists = Lists::default();
    lists.lists.extend(below(root, "num").filter_map(list));
    lists
}

fn level(node: Node) -> Level {
    let format = below(node, "numFmt").next();
    let format = match format.map(|format| (attribute(format, "val"), attribute(format, "format").unwrap_or_default()))
    {
        Some((_, custom)) if custom.starts_with("0001") => "decimalZero4",
        Some((_, custom)) if custom.starts_with("001") => "decimalZero3",
        Some((_, custom)) if custom.starts_with('α') => "lowerGreek",
        Some((_, custom)) if custom.starts_with('Α') => "upperGreek",
        Some((Some(name), _)) => name,
        _ => "decimal",
    };
    let pattern = value(node, "lvlText").unwrap_or_default().replace('\t', " ");
    Level {
        format: format.to_owned(),
        pattern: (0..9).fold(pattern, |pattern, level| {
            pattern.replace(&format!("%{}", level + 1), &char::from(level).to_string())
        }),
        start: number(node, "start").unwrap_or(0),
        restarts_below: number(node, "lvlRestart"),
        is_legal: child(node, "isLgl").is_some_and(is_on),
    }
}
