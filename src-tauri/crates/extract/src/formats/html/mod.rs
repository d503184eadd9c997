//! HTML as a reader sees it: no scripts, styles, menus or hidden parts. Nothing is fetched.

mod css;
mod table;

use std::mem;

use base64::Engine;
use dom_query::{Document, NodeRef};
use encoding_rs::Encoding;
use html5ever::tendril::TendrilSink;

use self::css::{Rules, Style};
use super::sheets::Rows;
use super::sheets::book::{Book, Line};
use super::{Omissions, picture, text};
use crate::inline::{Format, Unseen, tick};
use crate::limits::MAX_NESTING;
use crate::writer::{Label, Look, Writer};
use crate::{Error, Limit, numerals};

/// The parser slows with the square of the depth, so the depth is checked after each such piece.
const PIECE_BYTES: usize = 16 * 1024;

pub(super) fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    text::declared(bytes, "charset").or_else(|| text::declared_by_source(bytes))
}

pub(super) fn read(html: &str, writer: &mut Writer, omitted: &mut Omissions) -> Result<(), Error> {
    let document = parse(html)?;
    if !document.select("h1").exists() {
        writer.heading(&document.select("head > title").text());
    }
    write(&document, "", writer, omitted)
}

/// A chapter of a book, whose style sheets are given. It is XML, in which any element may close itself.
pub(super) fn read_chapter(
    xhtml: &str,
    sheets: &str,
    writer: &mut Writer,
    omitted: &mut Omissions,
) -> Result<(), Error> {
    let is_empty = |tag: &str| {
        tag.split('>').next().is_some_and(|tag| {
            tag.ends_with('/') && !tag.starts_with("br") && !tag.starts_with("t") || tag == "title/" || tag == "title /"
        })
    };
    let tags = xhtml.split('<').enumerate().map(|(at, tag)| match tag.split_once('>') {
        Some((_, rest)) if at > 0 && is_empty(tag) => rest.to_owned(),
        _ => format!("{}{tag}", if at > 0 { "<" } else { "" }),
    });
    write(&parse(&tags.collect::<String>())?, sheets, writer, omitted)
}

fn write(document: &Document, sheets: &str, writer: &mut Writer, omitted: &mut Omissions) -> Result<(), Error> {
    let mut walk =
        Walk { writer, inline: Inline::of(document, sheets), text: String::new(), label: None, lists: Vec::new() };
    walk.children(document.root(), Format::default(), 0)?;
    walk.end_block();
    let Inline { unseen, pictures, .. } = walk.inline;
    omitted.unseen(unseen);
    pictures.iter().for_each(|bytes| picture::embedded(bytes, None, writer, omitted));
    Ok(())
}

fn parse(mut html: &str) -> Result<Document, Error> {
    let mut parser = html5ever::parse_document(Document::default(), Default::default());
    while !html.is_empty() {
        let (piece, rest) = html.split_at(html.floor_char_boundary(PIECE_BYTES));
        parser.process(piece.into());
        html = rest;
        let root = parser.tokenizer.sink.sink.root();
        if std::iter::successors(Some(root), NodeRef::last_child).nth(MAX_NESTING).is_some() {
            return Err(Error::TooLarge(Limit::Nesting));
        }
    }
    Ok(parser.finish())
}

/// Reads the table that a web application exports in the name of a spreadsheet.
pub(super) fn read_sheet(html: &str, book: &mut impl Book) -> Result<(), Error> {
    let (document, mut lines) = (parse(html)?, Vec::new());
    let mut inline = Inline::of(&document, "");
    for table in document.select("table").nodes().iter().filter(|table| table::holds_data(**table)) {
        if !lines.is_empty() {
            return Err(Error::SecondTable { row: lines.len() as u32 + 1 });
        }
        table::grid(*table, &mut inline, Format::default(), 0, |cells| {
            lines.push(Ok(Line { number: lines.len() as u32 + 1, cells }));
            Ok(())
        })?;
    }
    book.unseen(inline.unseen);
    book.sheet("", false, lines.into_iter())
}

/// Turns nodes into the text that they show.
struct Inline {
    rules: Rules,
    unseen: Unseen,
    /// Those that the page holds itself.
    pictures: Vec<Vec<u8>>,
}

/// An element that is shown, and has more to show inside it.
struct Element {
    name: String,
    style: Style,
    format: Format,
}

impl Inline {
    fn of(document: &Document, sheets: &str) -> Self {
        Self { rules: Rules::of(document, sheets), unseen: Unseen::default(), pictures: Vec::new() }
    }

    /// Appends what a node shows by itself.
    fn enter(
        &mut self,
        node: NodeRef,
        format: Format,
        depth: usize,
        text: &mut String,
    ) -> Result<Option<Element>, Error> {
        if depth > MAX_NESTING {
            return Err(Error::TooLarge(Limit::Nesting));
        }
        if node.is_text() {
            format.write(&node.text().replace('\n', " "), text, &mut self.unseen);
        }
        let Some(name) = node.node_name().filter(|name| is_content(node, name)) else { return Ok(None) };
        let style = self.rules.style(node);
        let (format, attribute) = (style.format(&name, format), |name| node.attr_or(name, "").to_string());
        let shown = match (&*name, attribute("type").to_ascii_lowercase().as_str()) {
            _ if style.is_hidden() => return Ok(None),
            ("br", _) => "\n".to_owned(),
            ("input", "checkbox" | "radio") => format!(" {} ", tick(node.has_attr("checked"))),
            ("input", "" | "text" | "number" | "date" | "email" | "tel") => format!(" {} ", attribute("value")),
            // Without a choice it is a menu, or a question that is still open.
            ("select", _) => node
                .descendants_it()
                .filter(|option| option.has_attr("selected"))
                .map(|option| format!(" {} ", option.text()))
                .collect(),
            ("img", _) => {
                let source = attribute("src").replace(char::is_whitespace, "");
                let encoded = source
                    .strip_prefix("data:image/")
                    .filter(|rest| !rest.starts_with("svg"))
                    .and_then(|rest| rest.split_once(";base64,"));
                self.pictures
                    .extend(encoded.and_then(|(_, data)| base64::engine::general_purpose::STANDARD.decode(data).ok()));
                String::new()
            }
            _ => return Ok(Some(Element { name: name.to_string(), style, format })),
        };
        format.write(&shown, text, &mut self.unseen);
        Ok(None)
    }

    /// Appends the text of a heading or a cell, on one line.
    fn flat(&mut self, node: NodeRef, format: Format, depth: usize, text: &mut String) -> Result<(), Error> {
        if let Some(element) = self.enter(node, format, depth, text)? {
            let space = if is_block(&element.name) { " " } else { "" };
            text.push_str(space);
            node.children_it(false).try_for_each(|child| self.flat(child, element.format, depth + 1, text))?;
            text.push_str(space);
        }
        Ok(())
    }
}

struct List {
    format: &'static str,
    next: i64,
    step: i64,
}

struct Walk<'a> {
    writer: &'a mut Writer,
    inline: Inline,
    /// The inline text of the block that is open.
    text: String,
    /// An item's label waits for its first text, which may be in a block inside it.
    label: Option<Label>,
    lists: Vec<List>,
}

impl Walk<'_> {
    fn children(&mut self, parent: NodeRef, format: Format, depth: usize) -> Result<(), Error> {
        parent.children_it(false).try_for_each(|node| self.node(node, format, depth + 1))
    }

    fn node(&mut self, node: NodeRef, outer: Format, depth: usize) -> Result<(), Error> {
        let Some(Element { name, style, format }) = self.inline.enter(node, outer, depth, &mut self.text)? else {
            return Ok(());
        };
        if !is_block(&name) {
            return self.children(node, format, depth);
        }
        self.end_block();
        let number = |name| node.attr(name).and_then(|number| number.trim().parse::<i64>().ok());
        match name.as_str() {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.inline.flat(node, outer, depth, &mut self.text)?;
                let look = Look { label: self.label.take(), ..Look::heading(name.as_bytes()[1] - b'0') };
                self.writer.styled(&mem::take(&mut self.text).replace('\n', " "), &look);
            }
            "pre"
                if format.is_seen()
                    && !node
                        .descendants_it()
                        .any(|inner| ["s", "del", "strike"].iter().any(|name| inner.has_name(name))) =>
            {
                self.writer.preformatted(&node.text());
            }
            "table" if table::holds_data(node) => {
                for caption in node.children_it(false).filter(|node| node.has_name("caption")) {
                    self.node(caption, format, depth + 1)?;
                }
                let mut sheet = Rows::new(self.writer);
                table::grid(node, &mut self.inline, format, depth, |cells| {
                    sheet.push(None, cells.into_iter().map(|cell| cell.text).collect())
                })?;
                sheet.finish()?;
            }
            "ul" | "ol" => {
                let items = || node.children_it(false).filter(|item| item.has_name("li")).count() as i64;
                let (first, step) = if node.has_attr("reversed") { (items(), -1) } else { (1, 1) };
                let numbering = style.numbering(node).unwrap_or(if name == "ol" { "decimal" } else { "bullet" });
                self.lists.push(List { format: numbering, next: number("start").unwrap_or(first), step });
                self.children(node, format, depth)?;
                self.end_block();
                self.lists.pop();
            }
            "li" => {
                let level = self.lists.len().saturating_sub(1) as u8;
                let text = self.lists.last_mut().and_then(|list| {
                    let own = number("value").unwrap_or(list.next);
                    list.next = own.saturating_add(list.step);
                    let numbering =
                        Some(style.numbering(node).unwrap_or(list.format)).filter(|format| *format != "bullet")?;
                    Some(u32::try_from(own).map_or(own.to_string(), |own| numerals::spell(numbering, own, "")) + ".")
                });
                self.label = Some(Label { text: text.unwrap_or("•".into()), level });
                self.children(node, format, depth)?;
                self.end_block();
                self.label = None;
            }
            _ => self.children(node, format, depth)?,
        }
        self.end_block();
        Ok(())
    }

    fn end_block(&mut self) {
        let text = mem::take(&mut self.text);
        for (index, paragraph) in text.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty()).enumerate() {
            if index > 0 {
                self.writer.end_block();
            }
            self.writer.styled(paragraph, &Look { label: self.label.take(), ..Look::default() });
        }
        if self.lists.is_empty() {
            self.writer.end_block();
        }
    }
}

/// Whether an element is neither a page's furniture nor hidden by an attribute.
fn is_content(node: NodeRef, name: &str) -> bool {
    const FURNITURE: &str = "head script style template noscript iframe object svg canvas nav button annotation rp rt";
    let is_translation =
        name == "a" && node.has_attr("hreflang") && node.parent().is_some_and(|parent| parent.has_name("li"));
    !FURNITURE.split(' ').any(|furniture| furniture == name)
        && node.attr("hidden").is_none_or(|how| &*how == "until-found")
        && !is_translation
        && !matches!(node.attr("role").as_deref(), Some("navigation" | "search"))
}

fn is_block(name: &str) -> bool {
    const BLOCKS: &str = "address article aside blockquote caption center dd details div dl dt \
        fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre \
        section summary table td th tr ul";
    BLOCKS.split(' ').any(|block| block == name)
}
