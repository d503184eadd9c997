//! OpenDocument: texts, presentations and spreadsheets, which share their styles and paragraphs.

pub(in crate::formats) mod sheets;
mod styles;
mod walk;

use roxmltree::Node;

use self::styles::Styles;
use self::walk::Walk;
use super::model::Output;
use super::package::{Package, attribute, below, name};
use crate::inline::{Format, WHITE};
use crate::limits::MAX_PAGES;
use crate::{Error, Limit};

/// Hands over the roots of a file's content and of its styles.
fn open<T>(bytes: &[u8], format: &str, read: impl FnOnce(Node, Node, Walk) -> Result<T, Error>) -> Result<T, Error> {
    let mut package = Package::open(bytes, format)?;
    let content = package.part("content.xml")?;
    let shared = if package.has("styles.xml") { package.part("styles.xml")? } else { "<none/>".to_owned() };
    let (content, shared) = (package.parse(&content)?, package.parse(&shared)?);
    let styles = Styles::of(content.root(), shared.root());
    read(content.root(), shared.root(), Walk::new(package, &styles))
}

pub(in crate::formats) fn read_text(output: &mut Output) -> Result<(), Error> {
    let document = open(&output.source.bytes, "odt", |content, shared, mut walk| {
        // White text may stand on a shape or on the page's colour.
        let is_filled = |node: Node| {
            attribute(node, "run-through") == Some("background")
                || name(node) == "page-layout-properties" && attribute(node, "background-color").is_some()
        };
        let is_plain = !content.descendants().chain(shared.descendants()).any(is_filled);
        let body = below(content, "body").next().ok_or(Error::damaged("odt"))?;
        walk.document.body = walk.blocks(body, Format { ground: is_plain.then_some(WHITE), ..Format::default() })?;
        let margins = below(shared, "master-page").flat_map(|page| page.children());
        for margin in margins.filter(|node| name(*node).starts_with("header") || name(*node).starts_with("footer")) {
            if attribute(margin, "display") != Some("false") {
                let mut blocks = walk.margin(margin)?;
                walk.document.margins.append(&mut blocks);
            }
        }
        Ok(walk.document)
    })?;
    output.document(document)
}

pub(in crate::formats) fn read_slides(output: &mut Output) -> Result<(), Error> {
    open(&output.source.bytes, "odp", |content, _, mut walk| {
        if below(content, "page").count() > MAX_PAGES {
            return Err(Error::TooLarge(Limit::Pages));
        }
        for (number, slide) in (1..).zip(below(content, "page")) {
            walk.document.body = walk.blocks(slide, Format::default())?;
            output.slide(number, std::mem::take(&mut walk.document))?;
        }
        Ok(())
    })
}
