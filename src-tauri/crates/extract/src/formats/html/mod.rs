//! HTML as a reader sees it: no scripts, styles, menus or hidden parts. Nothing is fetched.

use std::mem;

use dom_query::{Document, NodeRef};
use encoding_rs::Encoding;
use html5ever::tendril::TendrilSink;

use super::sheets::book::{Book, Cell, Line, Value};
use super::text;
use crate::limits::MAX_NESTING;
use crate::writer::Writer;
use crate::{Error, Limit, clean};

/// The parser slows with the square of the depth, so the depth is checked after each such piece.
const PIECE_BYTES: usize = 16 * 1024;
/// Browsers allow no wider span.
const WIDEST_SPAN: usize = 1000;

pub(super) fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    text::declared(bytes, "charset").or_else(|| text::declared_by_source(bytes))
}

pub(super) fn read(html: &str, writer: &mut Writer, _omitted: &mut super::Omissions) -> Result<(), Error> {
    let document = parse(html)?;
    let mut walk = Walk { writer, text: String::new(), lists: Vec::new() };
    if !document.select("h1").exists() {
        walk.writer.heading(&document.select("head > title").text());
    }
    walk.children(document.root(), 0)?;
    walk.end_block();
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

struct Walk<'a> {
    writer: &'a mut Writer,
    /// The inline text of the block that is open.
    text: String,
    /// The open lists, with the next number of each ordered one.
    lists: Vec<Option<i64>>,
}

impl Walk<'_> {
    fn children(&mut self, parent: NodeRef, depth: usize) -> Result<(), Error> {
        if depth > MAX_NESTING {
            return Err(Error::TooLarge(Limit::Nesting));
        }
        parent.children_it(false).try_for_each(|node| self.node(node, depth + 1))
    }

    fn node(&mut self, node: NodeRef, depth: usize) -> Result<(), Error> {
        if node.is_text() {
            self.text.push_str(&node.text().replace('\n', " "));
        }
        let Some(name) = node.node_name().filter(|name| is_shown(node, name)) else {
            return Ok(());
        };
        if &*name == "br" {
            self.text.push('\n');
        }
        if !is_block(&name) {
            return self.children(node, depth);
        }
        // An item's marker waits for the text of a block inside the item.
        if !clean::is_list_marker(self.text.trim()) {
            self.end_block();
        }
        match &*name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => self.writer.heading(&flat(node, depth)?),
            "pre" => self.writer.preformatted(&node.text()),
            "table" if is_data_table(node) => self.table(node, depth)?,
            "ul" | "ol" => {
                let start = node.attr("start").and_then(|start| start.parse().ok());
                self.lists.push((&*name == "ol").then_some(start.unwrap_or(1)));
                self.children(node, depth)?;
                self.lists.pop();
            }
            "li" => {
                self.text = match self.lists.last_mut() {
                    Some(Some(number)) => {
                        format!("{}. ", mem::replace(number, number.saturating_add(1)))
                    }
                    _ => "• ".to_owned(),
                };
                self.children(node, depth)?;
                if clean::is_list_marker(self.text.trim()) {
                    self.text.clear();
                }
            }
            _ => self.children(node, depth)?,
        }
        self.end_block();
        Ok(())
    }

    fn end_block(&mut self) {
        for (index, paragraph) in mem::take(&mut self.text).split("\n\n").enumerate() {
            if index > 0 {
                self.writer.end_block();
            }
            self.writer.lines(paragraph);
        }
        if self.lists.is_empty() {
            self.writer.end_block();
        }
    }

    fn table(&mut self, table: NodeRef, depth: usize) -> Result<(), Error> {
        for caption in table.children_it(false).filter(|node| node.has_name("caption")) {
            self.writer.paragraph(&flat(caption, depth)?);
        }
        let mut sheet = super::sheets::Rows::new(self.writer);
        grid(table, depth, |cells| sheet.push(None, cells.into_iter().map(|cell| cell.text).collect()))?;
        sheet.finish()
    }
}

/// Reads the table that a web application exports in the name of a spreadsheet.
pub(super) fn read_sheet(html: &str, book: &mut impl Book) -> Result<(), Error> {
    let (document, mut lines) = (parse(html)?, Vec::new());
    for table in document.select("table").nodes().iter().filter(|table| is_data_table(**table)) {
        if !lines.is_empty() {
            return Err(Error::SecondTable { row: lines.len() as u32 + 1 });
        }
        grid(*table, 0, |cells| {
            lines.push(Ok(Line { number: lines.len() as u32 + 1, cells }));
            Ok(())
        })?;
    }
    book.sheet("", false, lines.into_iter())
}

/// Hands over each row. A cell that spans rows stands in each of them, and is an amount only in the first.
fn grid(table: NodeRef, depth: usize, mut take: impl FnMut(Vec<Cell>) -> Result<(), Error>) -> Result<(), Error> {
    // For each column, a cell from above that reaches down, and for how many more rows.
    let mut hanging: Vec<(Cell, usize)> = Vec::new();
    for row in rows(table) {
        let mut column = 0;
        for cell in row.element_children() {
            while hanging.get(column).is_some_and(|(_, rows)| *rows > 0) {
                column += 1;
            }
            let span = |name| cell.attr(name).and_then(|span| span.parse().ok()).unwrap_or(1).clamp(1, WIDEST_SPAN);
            let end = column + span("colspan");
            hanging.resize(hanging.len().max(end), Default::default());
            hanging[column..end].fill((Cell::default(), span("rowspan")));
            hanging[column].0.text = flat(cell, depth)?;
            column = end;
        }
        take(hanging.iter().map(|(cell, _)| cell.clone()).collect())?;
        for (cell, rows) in &mut hanging {
            *rows = rows.saturating_sub(1);
            cell.value = Value::Other;
            if *rows == 0 {
                cell.text.clear();
            }
        }
    }
    Ok(())
}

fn rows(table: NodeRef) -> impl Iterator<Item = NodeRef> {
    let rows = table.children_it(false).flat_map(|group| group.children_it(false));
    rows.filter(|row| row.has_name("tr") && is_shown(*row, "tr"))
}

/// Mail and old pages are laid out with tables, whose cells are best read as blocks.
fn is_data_table(table: NodeRef) -> bool {
    let is_layout = |node: NodeRef| ["table", "h1", "h2", "h3"].iter().any(|name| node.has_name(name));
    table.attr("role").as_deref() != Some("presentation")
        && rows(table).filter(|row| row.element_children().len() > 1).nth(1).is_some()
        && !table.descendants_it().any(is_layout)
}

/// The visible text of a heading or a cell, on one line.
fn flat(parent: NodeRef, depth: usize) -> Result<String, Error> {
    if depth > MAX_NESTING {
        return Err(Error::TooLarge(Limit::Nesting));
    }
    let mut text = String::new();
    for node in parent.children_it(false) {
        match node.node_name() {
            Some(name) if is_shown(node, &name) => {
                let space = if is_block(&name) || &*name == "br" { " " } else { "" };
                text.extend([space, &flat(node, depth + 1)?, space]);
            }
            None if node.is_text() => text.push_str(&node.text()),
            _ => {}
        }
    }
    Ok(text)
}

fn is_shown(node: NodeRef, name: &str) -> bool {
    let is_furniture = matches!(
        name,
        "head"
            | "script"
            | "style"
            | "template"
            | "noscript"
            | "iframe"
            | "object"
            | "svg"
            | "canvas"
            | "nav"
            | "select"
            | "button"
            | "annotation"
            | "rp"
            | "rt"
    );
    let style = node.attr_or("style", "").replace(' ', "").to_ascii_lowercase();
    let is_hidden = node.attr("hidden").is_some_and(|how| &*how != "until-found")
        || style.contains("display:none")
        || style.contains("visibility:hidden");
    let is_translation =
        name == "a" && node.has_attr("hreflang") && node.parent().is_some_and(|parent| parent.has_name("li"));
    !is_furniture
        && !is_hidden
        && !is_translation
        && !matches!(node.attr("role").as_deref(), Some("navigation" | "search"))
}

fn is_block(name: &str) -> bool {
    const BLOCKS: &str = "address article aside blockquote caption center dd details div dl dt \
        fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre \
        section summary table td th tr ul";
    BLOCKS.split(' ').any(|block| block == name)
}
