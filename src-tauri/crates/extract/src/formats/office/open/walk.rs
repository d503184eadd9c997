//! Goes through the paragraphs, lists, tables and frames of an OpenDocument file.

use std::collections::HashMap;

use roxmltree::Node;

use super::styles::{OUTLINE, Styles};
use crate::Error;
use crate::formats::office::model::{Block, Cell, Document, Flow, as_lines, flat};
use crate::formats::office::numbering::Counter;
use crate::formats::office::package::{Package, attribute, below, child, name};
use crate::inline::{Format, tick};
use crate::layout::Comment;
use crate::writer::{Label, Look};

/// A cell is repeated to the edge of the widest sheet, and no text table is that wide.
const MOST_REPEATS: usize = 64;

pub(super) struct Walk<'a> {
    pub package: Package<'a>,
    pub styles: &'a Styles<'a>,
    pub document: Document,
    in_margin: bool,
    counters: Vec<Counter>,
    /// The counter of the last list with each style, and of each list that has an id.
    by_name: HashMap<String, usize>,
    item: Option<Item>,
    /// What each of a form's controls shows, by its id.
    controls: HashMap<String, String>,
    /// The comments whose words have not ended, each with its place among them all and where the words begin.
    open_comments: HashMap<String, (usize, usize)>,
}

/// The list that is open.
#[derive(Clone)]
struct Item {
    counter: usize,
    style: Option<String>,
    level: usize,
    /// The next paragraph has a label, with this number if it is told one.
    due: Option<Option<u32>>,
}

fn number<T: std::str::FromStr>(node: Node, key: &str) -> Option<T> {
    attribute(node, key)?.parse().ok()
}

impl<'a> Walk<'a> {
    pub fn new(package: Package<'a>, styles: &'a Styles<'a>) -> Self {
        let (document, in_margin, counters, by_name, item, controls, open_comments) = Default::default();
        Self { package, styles, document, in_margin, counters, by_name, item, controls, open_comments }
    }

    pub fn margin(&mut self, node: Node) -> Result<Vec<Block>, Error> {
        self.in_margin = true;
        self.blocks(node, Format::default())
    }

    pub fn blocks(&mut self, parent: Node, format: Format) -> Result<Vec<Block>, Error> {
        let (mut flow, item) = (Flow::default(), self.item.take());
        self.children(parent, format, &mut flow)?;
        self.item = item;
        Ok(flow.finish())
    }

    fn children(&mut self, parent: Node, format: Format, flow: &mut Flow) -> Result<(), Error> {
        parent.children().filter(Node::is_element).try_for_each(|node| self.node(node, format, flow))
    }

    /// Text counts only inside a paragraph.
    fn inline(&mut self, parent: Node, format: Format, flow: &mut Flow) -> Result<(), Error> {
        for node in parent.children() {
            let mut write = |run: &str| format.write(run, &mut flow.text, &mut self.document.unseen);
            match name(node) {
                "" if node.is_text() => write(&node.text().unwrap_or_default().replace('\n', " ")),
                "s" | "tab" => write(" "),
                "line-break" => write("\n"),
                "control" => {
                    write(attribute(node, "control").and_then(|id| self.controls.get(id)).map_or("", |shown| shown))
                }
                "fieldmark" | "fieldmark-start" => write(field(node).unwrap_or_default()),
                "note" if format.is_seen() => {
                    let mark =
                        format!("[{}]", child(node, "note-citation").and_then(|mark| mark.text()).unwrap_or("*"));
                    flow.text += &mark;
                    let blocks = self.blocks(child(node, "note-body").unwrap_or(node), Format::default())?;
                    self.document.notes.push((mark, blocks));
                }
                "annotation-end" => {
                    if let Some((comment, start)) = attribute(node, "name").and_then(|id| self.open_comments.remove(id))
                    {
                        let about = flow.text.get(start..).unwrap_or_default();
                        self.document
                            .comments
                            .get_mut(comment)
                            .into_iter()
                            .for_each(|comment| comment.about = about.into());
                    }
                }
                "hidden-text" if attribute(node, "is-hidden") == Some("true") => {}
                "note" | "number" | "ruby-text" | "script" | "hidden-paragraph" => {}
                "annotation" | "frame" | "custom-shape" | "g" | "rect" | "ellipse" | "line" | "path" | "polygon" => {
                    self.node(node, format, flow)?;
                }
                _ => self.inline(node, self.styles.format(node, self.in_margin, format), flow)?,
            }
        }
        Ok(())
    }

    fn node(&mut self, node: Node, format: Format, flow: &mut Flow) -> Result<(), Error> {
        match (name(node), attribute(node, "class")) {
            (_, Some("page-number")) => {}
            (_, Some("title")) => flow.push(Block::Paragraph(flat(&self.blocks(node, format)?), Look::heading(1))),
            ("p" | "h", _) => self.paragraph(node, format, flow)?,
            ("list" | "numbered-paragraph", _) => self.list(node, format, flow)?,
            ("table", _) => {
                let mut rows = Vec::new();
                self.rows(node, format, &mut rows)?;
                flow.push(Block::Table(rows));
            }
            ("tracked-changes", _) => self.document.unseen.struck |= below(node, "deletion").next().is_some(),
            ("forms", _) => self.controls.extend(
                node.descendants().filter_map(|node| Some((attribute(node, "id")?.to_owned(), control(node)?))),
            ),
            ("annotation", _) => {
                let author = child(node, "creator").and_then(|author| author.text()).unwrap_or_default().to_owned();
                let text = flat(&self.blocks(node, Format::default())?);
                self.open_comments.extend(
                    attribute(node, "name").map(|id| (id.to_owned(), (self.document.comments.len(), flow.text.len()))),
                );
                self.document.comments.push(Comment { author, about: String::new(), text });
            }
            ("section", _) if attribute(node, "display") == Some("none") => {}
            ("frame" | "custom-shape" | "g" | "rect" | "ellipse" | "line" | "path" | "polygon", _)
                if format.is_seen() =>
            {
                let blocks = self.blocks(node, Format::default())?;
                flow.anchored.extend(if node.ancestors().any(|above| name(above) == "page") {
                    as_lines(blocks)
                } else {
                    blocks
                });
                flow.settle();
            }
            ("image" | "object" | "object-ole", _) => flow.anchored.extend(self.object(node)?),
            (kind, _) if kind.ends_with("-source") => {}
            ("frame" | "custom-shape" | "g" | "title" | "desc", _) => {}
            _ => self.children(node, format, flow)?,
        }
        Ok(())
    }

    fn paragraph(&mut self, node: Node, outer: Format, flow: &mut Flow) -> Result<(), Error> {
        let format = self.styles.format(node, self.in_margin, outer);
        if node
            .children()
            .any(|field| name(field) == "hidden-paragraph" && attribute(field, "is-hidden") == Some("true"))
        {
            return Ok(());
        }
        flow.hold();
        self.inline(node, format, flow)?;
        let styles = || self.styles.lineage(node, self.in_margin);
        let is_title = styles().any(|style| attribute(style, "name") == Some("Title"));
        let level = (name(node) == "h" || is_title).then(|| number(node, "outline-level").unwrap_or(1_u8).max(1));
        let own_list = styles().find_map(|style| attribute(style, "list-style-name"));
        let label = match (self.item.as_mut(), level) {
            _ if format.hidden && flow.text.trim().is_empty() => None,
            (Some(item), _) => {
                let Item { counter, style, level, due } = item.clone();
                item.due = None;
                due.and_then(|number| {
                    self.label(counter, style.as_deref().or(own_list).unwrap_or_default(), level, number)
                })
            }
            (None, Some(level))
                if name(node) == "h" && own_list != Some("") && attribute(node, "is-list-header") != Some("true") =>
            {
                let counter = self.counter(Some(OUTLINE), &[OUTLINE]);
                self.label(counter, OUTLINE, usize::from(level - 1), number(node, "start-value"))
            }
            _ => None,
        };
        let is_contents = node.ancestors().any(|above| name(above) == "table-of-content");
        flow.end_paragraph(Look { level, label, is_contents, ..Look::default() }, false);
        Ok(())
    }

    fn label(&mut self, counter: usize, style: &str, level: usize, number: Option<u32>) -> Option<Label> {
        match self.styles.lists.get(style) {
            Some(levels) => self.counters[counter].next(levels, level, number, self.styles.language),
            None => (style != OUTLINE).then(|| Label { text: "•".into(), level: 0 }),
        }
    }

    /// That of the list which `continues` names, or a new one. From now on it goes by `names` too.
    fn counter(&mut self, continues: Option<&str>, names: &[&str]) -> usize {
        let counter = continues.and_then(|name| self.by_name.get(name).copied()).unwrap_or(self.counters.len());
        self.counters.resize(self.counters.len().max(counter + 1), Counter::default());
        self.by_name.extend(names.iter().map(|name| (name.to_string(), counter)));
        counter
    }

    fn list(&mut self, node: Node, format: Format, flow: &mut Flow) -> Result<(), Error> {
        let (outer, style) = (self.item.take(), attribute(node, "style-name"));
        let own = match &outer {
            Some(outer) => {
                Item { style: style.map(String::from).or(outer.style.clone()), level: outer.level + 1, ..outer.clone() }
            }
            None => {
                let styled = format!("style {}", style.unwrap_or_default());
                let same_style = (attribute(node, "continue-numbering") == Some("true")).then_some(styled.as_str());
                let id = attribute(node, "id").or(attribute(node, "list-id"));
                let counter = self
                    .counter(attribute(node, "continue-list").or(same_style).or(id), &[&styled, id.unwrap_or(&styled)]);
                let level = number::<usize>(node, "level").unwrap_or(1).saturating_sub(1);
                Item { counter, style: style.map(String::from), level, due: None }
            }
        };
        let items = node.children().filter(|item| name(*item).starts_with("list-"));
        for item in items.chain((name(node) != "list").then_some(node)) {
            self.item =
                Some(Item { due: (name(item) != "list-header").then(|| number(item, "start-value")), ..own.clone() });
            self.children(item, format, flow)?;
        }
        // Only an item's first paragraph has its number, and none after a list inside it.
        self.item = outer.map(|outer| Item { due: None, ..outer });
        Ok(())
    }

    fn rows(&mut self, parent: Node, format: Format, rows: &mut Vec<Vec<Cell>>) -> Result<(), Error> {
        for node in parent.children() {
            if name(node) != "table-row" {
                self.rows(node, format, rows)?;
                continue;
            }
            let (mut row, mut spanned) = (Vec::<Cell>::new(), 0_usize);
            for cell in node.children().filter(|cell| name(*cell).ends_with("table-cell")) {
                let is_covered = name(cell) == "covered-table-cell";
                let format = self.styles.format(cell, self.in_margin, Format { ground: None, ..format });
                let blocks = if is_covered { Vec::new() } else { self.blocks(cell, format)? };
                let (first, continues) = (row.len(), is_covered && spanned == 0);
                spanned = number(cell, "number-columns-spanned").unwrap_or(spanned).saturating_sub(1);
                let repeats = number(cell, "number-columns-repeated").unwrap_or(1_usize).clamp(1, MOST_REPEATS);
                row.extend((first..first + repeats).map(|at| Cell {
                    blocks: Vec::new(),
                    right: Cell::edge_after(at + 1),
                    continues,
                }));
                row[first].blocks = blocks;
            }
            rows.push(row);
        }
        Ok(())
    }

    fn object(&mut self, node: Node) -> Result<Vec<Block>, Error> {
        let path = attribute(node, "href").unwrap_or_default().trim_start_matches("./");
        let content = format!("{}/content.xml", path.trim_end_matches('/'));
        // Where a frame has several, the others stand in for the first.
        let is_stand_in = node.prev_siblings().skip(1).any(|other| matches!(name(other), "image" | "object" | "table"));
        if name(node) == "image" && !is_stand_in && self.package.is_new(path) {
            return Ok(vec![Block::Picture(self.package.bytes(path)?)]);
        }
        if name(node) != "object" || !self.package.is_new(&content) {
            return Ok(Vec::new());
        }
        // A chart or a sheet. Only its tables are read, so no object leads on to another.
        let xml = self.package.part(&content)?;
        let inner = self.package.parse(&xml)?;
        let words =
            |cell: Node| cell.descendants().filter(Node::is_text).filter_map(|text| text.text()).collect::<String>();
        let cell = |(at, cell)| Cell {
            blocks: vec![Block::Paragraph(words(cell), Look::default())],
            right: Cell::edge_after(at + 1),
            continues: false,
        };
        let rows = below(inner.root(), "table-row")
            .map(|row| row.children().filter(Node::is_element).enumerate().map(cell).collect());
        Ok(vec![Block::Table(rows.collect())])
    }
}

/// What a tick box or a drop-down list that came from Word shows.
fn field<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let values = |key: &'static str| {
        node.children()
            .filter(move |parameter| attribute(*parameter, "name") == Some(key))
            .filter_map(|parameter| attribute(parameter, "value"))
    };
    match attribute(node, "type")?.rsplit('.').next()? {
        "FORMCHECKBOX" => Some(tick(values("Checkbox_Checked").any(|is| is == "true"))),
        "FORMDROPDOWN" => values("Dropdown_ListEntry")
            .nth(values("Dropdown_Selected").next().and_then(|at| at.parse().ok()).unwrap_or(0)),
        _ => None,
    }
}

/// What a form's control shows.
fn control(node: Node) -> Option<String> {
    let either = |keys: &[&str]| keys.iter().find_map(|key| attribute(node, key));
    let label = either(&["label"]).unwrap_or_default();
    Some(match name(node) {
        "checkbox" => format!("{} {label} ", tick(either(&["current-state"]) == Some("checked"))),
        "radio" => format!("{} {label} ", tick(either(&["current-selected"]) == Some("true"))),
        "listbox" => {
            attribute(node.children().find(|option| attribute(*option, "current-selected") == Some("true"))?, "label")?
                .to_owned()
        }
        "password" | "hidden" => return None,
        _ => either(&["current-value", "value", "label"])?.to_owned(),
    })
}
