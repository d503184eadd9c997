//! OpenDocument presentations.

use roxmltree::Node;

use super::package::{Package, attribute, below, name};
use crate::formats::Omissions;
use crate::formats::sheets::Rows;
use crate::limits::MAX_PAGES;
use crate::writer::Writer;
use crate::{Error, Limit};

pub(in crate::formats) fn read(bytes: &[u8], writer: &mut Writer, _omitted: &mut Omissions) -> Result<(), Error> {
    let mut package = Package::open(bytes, "odp")?;
    let xml = package.part("content.xml")?;
    let document = package.parse(&xml)?;
    if below(document.root(), "page").count() > MAX_PAGES {
        return Err(Error::TooLarge(Limit::Pages));
    }
    for (number, slide) in (1..).zip(below(document.root(), "page")) {
        writer.section();
        shapes(slide, writer)?;
        writer.end_page(Some(number));
    }
    Ok(())
}

fn shapes(parent: Node, writer: &mut Writer) -> Result<(), Error> {
    for node in parent.children() {
        match (name(node), attribute(node, "class")) {
            (_, Some("page-number")) | ("annotation", _) => {}
            (_, Some("title")) => writer.heading(&text(node)),
            ("p" | "h", _) => writer.lines(&text(node)),
            ("table", _) => {
                let mut rows = Rows::new(writer);
                let texts = |row: Node| row.children().filter(Node::is_element).map(text).collect();
                below(node, "table-row").try_for_each(|row| rows.push(None, texts(row)))?;
                rows.finish()?;
            }
            (kind, _) => {
                shapes(node, writer)?;
                if matches!(kind, "frame" | "custom-shape") {
                    writer.end_block();
                }
            }
        }
    }
    Ok(())
}

fn text(parent: Node) -> String {
    let parts = parent.children().map(|node| match name(node) {
        "" if node.is_text() => node.text().unwrap_or_default().replace('\n', " "),
        "s" | "tab" => " ".to_owned(),
        "line-break" => "\n".to_owned(),
        "p" | "h" => text(node) + "\n",
        "annotation" => String::new(),
        _ => text(node),
    });
    parts.collect()
}
