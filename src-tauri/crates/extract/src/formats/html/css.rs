//! The few things that a page's styles say about what a person reads.

use std::collections::HashMap;

use dom_query::{Document, NodeId, NodeRef};

use crate::inline::{self, BLACK, Colour, Format, WHITE};

const PROPERTIES: [&str; 9] = [
    "display",
    "visibility",
    "text-decoration",
    "vertical-align",
    "list-style",
    "opacity",
    "font-size:0",
    "mso-hide",
    "text-transform",
];
/// Each rule is tried on the whole page.
const MOST_RULES: usize = 200;

/// For each element, the declarations of the rules that match it, in their order.
pub(super) struct Rules(HashMap<NodeId, String>);

/// What matters of an element's declarations.
#[derive(Default)]
pub(super) struct Style(Vec<(String, String)>);

impl Rules {
    /// Rules for other media, and for states such as hovering, are passed over.
    pub fn of(document: &Document, linked: &str) -> Self {
        let sheets = format!("{linked} {}", document.select("style").text());
        let bare: String = sheets
            .split("/*")
            .enumerate()
            .map(|(at, part)| if at == 0 { part } else { part.split_once("*/").map_or("", |(_, rest)| rest) })
            .collect();
        let (mut depth, mut rules) = (0_usize, Vec::new());
        for part in bare.split('}') {
            let opened = part.matches('{').count();
            rules.extend(part.split_once('{').filter(|_| depth == 0 && opened == 1));
            depth = (depth + opened).saturating_sub(1);
        }
        let mut matched = HashMap::<NodeId, String>::new();
        let matters =
            |(_, declarations): &(&str, &str)| PROPERTIES.iter().any(|property| declarations.contains(property));
        for (selector, declarations) in rules.into_iter().filter(matters).take(MOST_RULES) {
            let selector = selector.rsplit([';']).next().unwrap_or(selector).replace("<!--", "");
            let own = Vec::from_iter(
                declarations.split(';').filter(|one| PROPERTIES.iter().any(|property| one.contains(property))),
            )
            .join(";");
            for node in document.try_select(selector.trim()).iter().flat_map(|found| found.nodes()) {
                let all = matched.entry(node.id).or_default();
                all.extend([&own, ";"].into_iter().filter(|_| own.len() < 1000));
            }
        }
        Self(matched)
    }

    pub fn style(&self, node: NodeRef) -> Style {
        let own = node.attr("style").unwrap_or_default();
        let all = self.0.get(&node.id).map_or("", String::as_str).split(';').chain(own.split(';'));
        let tidy = |text: &str| text.to_ascii_lowercase().replace("!important", "").trim().to_owned();
        Style(all.filter_map(|one| one.split_once(':')).map(|(name, value)| (tidy(name), tidy(value))).collect())
    }
}

fn colour(value: &str) -> Option<Colour> {
    let parts = || {
        value
            .strip_prefix("rgb(")?
            .strip_suffix(')')?
            .split(',')
            .map(|part| part.trim().parse().ok())
            .collect::<Option<Vec<u8>>>()
    };
    match value {
        "black" | "#000" => Some(BLACK),
        "white" | "#fff" => Some(WHITE),
        _ => inline::colour(value).or_else(|| parts()?.try_into().ok()),
    }
}

impl Style {
    fn get(&self, names: &[&str]) -> Option<&str> {
        self.0.iter().rfind(|(name, _)| names.contains(&name.as_str())).map(|(_, value)| value.as_str())
    }

    pub fn is_hidden(&self) -> bool {
        self.get(&["display"]) == Some("none")
            || self.get(&["visibility"]) == Some("hidden")
            || self.get(&["opacity"]) == Some("0")
    }

    /// The format of an element with this style, in text of the format given.
    pub fn format(&self, element: &str, mut format: Format) -> Format {
        let line = self.get(&["text-decoration", "text-decoration-line"]);
        format.struck |= line.map_or(matches!(element, "s" | "del" | "strike"), |line| line.contains("line-through"));
        format.raised |= self.get(&["vertical-align"]).map_or(element == "sup", |place| place == "super");
        format.capitals = self.get(&["text-transform"]).map_or(format.capitals, |case| case == "uppercase");
        // Mail sets a size of 0 around its columns, and another inside them.
        format.hidden = self
            .get(&["font-size"])
            .map_or(format.hidden, |size| size.trim_end_matches(char::is_alphabetic).parse() == Ok(0.0));
        // Colours that come from two elements may have a third between them, which a rule sets.
        let (ink, ground) = (self.get(&["color"]), self.get(&["background", "background-color"]));
        if ink.is_some() || ground.is_some() {
            (format.ink, format.ground) = (ink.and_then(colour), ground.and_then(colour));
        }
        format
    }

    /// The format of a list's numbers, as `numerals::spell` names it.
    pub fn numbering(&self, node: NodeRef) -> Option<&'static str> {
        const FORMATS: [(&str, &str); 19] = [
            ("1", "decimal"),
            ("a", "lowerAlpha"),
            ("A", "upperAlpha"),
            ("i", "lowerRoman"),
            ("I", "upperRoman"),
            ("decimal", "decimal"),
            ("decimal-leading-zero", "decimalZero"),
            ("lower-alpha", "lowerAlpha"),
            ("lower-latin", "lowerAlpha"),
            ("upper-alpha", "upperAlpha"),
            ("upper-latin", "upperAlpha"),
            ("lower-roman", "lowerRoman"),
            ("upper-roman", "upperRoman"),
            ("lower-greek", "lowerGreek"),
            ("cjk-ideographic", "chineseCounting"),
            ("hebrew", "hebrew1"),
            ("disc", "bullet"),
            ("circle", "bullet"),
            ("square", "bullet"),
        ];
        let named = |word: &str| FORMATS.iter().find(|(name, _)| *name == word).map(|(_, format)| *format);
        let styled = self.get(&["list-style-type", "list-style"]).and_then(|value| value.split(' ').find_map(named));
        styled.or_else(|| named(&node.attr("type")?))
    }
}
