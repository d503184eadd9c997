//! Word's Open XML format.

mod styles;
mod walk;

use std::collections::HashMap;

use self::styles::{Styles, number, value};
use self::walk::Walk;
use super::model::{Output, flat};
use super::package::{Package, attribute, below, name};
use crate::Error;
use crate::inline::WHITE;
use crate::layout::Comment;

pub(in crate::formats) fn read(output: &mut Output) -> Result<(), Error> {
    let mut package = Package::open(&output.source.bytes, "docx")?;
    let main = package
        .main_part()
        .or_else(|error| package.has("word/document.xml").then(|| "word/document.xml".into()).ok_or(error))?;
    let xml = package.part(&main)?;
    let body = package.parse(&xml)?;
    let mut part = |kind| match package.linked(&main, kind)?.pop() {
        Some(name) => Ok((package.part(&name)?, name)),
        None => Ok::<_, Error>(("<none/>".to_owned(), String::new())),
    };
    let parts = [part("styles")?, part("numbering")?, part("footnotes")?, part("endnotes")?, part("comments")?];
    let [styles, numbering, footnotes, endnotes, comments] =
        [0, 1, 2, 3, 4].map(|index| package.parse(&parts[index].0));
    let (styles, numbering) = (styles?, numbering?);
    let styles = Styles::of(styles.root(), numbering.root());
    let margins = [package.linked(&main, "header")?, package.linked(&main, "footer")?].concat();

    let mut walk = Walk::new(package, &styles, styles::lists(numbering.root()));
    for (index, kind) in ["footnotePr", "endnotePr"].into_iter().enumerate() {
        let Some(notes) = below(body.root(), kind).next() else { continue };
        value(notes, "numFmt").into_iter().for_each(|format| walk.marks.formats[index] = format.to_owned());
        walk.marks.next[index] = number(notes, "numStart").unwrap_or(1);
    }
    // White text may stand on a shape or on the page's colour.
    let is_plain =
        !body.descendants().any(|node| name(node) == "background" || attribute(node, "behindDoc") == Some("1"));
    let mut blocks = walk.part(&main, body.root_element(), is_plain.then_some(WHITE))?;

    let (notes, mut written) = ([footnotes?, endnotes?], Vec::new());
    let by_id = |index: usize| {
        notes[index].root_element().children().filter_map(|note| Some((attribute(note, "id")?, note))).collect()
    };
    let mut notes: [HashMap<&str, _>; 2] = [by_id(0), by_id(1)];
    for (is_endnote, id, mark) in std::mem::take(&mut walk.notes) {
        if let Some(note) = notes[usize::from(is_endnote)].remove(id.as_str()) {
            written.push((mark, walk.part(&parts[2 + usize::from(is_endnote)].1, note, None)?));
        }
    }
    for comment in below(comments?.root(), "comment") {
        let about = attribute(comment, "id").and_then(|id| walk.commented.remove(id)).unwrap_or_default();
        let (author, text) = (
            attribute(comment, "author").unwrap_or_default().to_owned(),
            flat(&walk.part(&parts[4].1, comment, None)?),
        );
        walk.document.comments.push(Comment { author, about, text });
    }
    for name in margins {
        // The body is worth having even where a header is broken.
        let Ok(xml) = walk.package.part(&name) else { continue };
        let Ok(margin) = walk.package.parse(&xml) else { continue };
        let mut found = walk.part(&name, margin.root_element(), None)?;
        walk.document.margins.append(&mut found);
    }
    walk.document.body.append(&mut blocks);
    walk.document.notes = written;
    output.document(walk.document)
}
