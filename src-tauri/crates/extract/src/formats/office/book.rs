//! EPUB: chapters of HTML in the order of the book's spine.

use std::collections::HashMap;

use super::model::Output;
use super::package::{Package, attribute, below, resolve};
use crate::Error;
use crate::formats::html;

pub(in crate::formats) fn read(output: &mut Output) -> Result<(), Error> {
    let mut package = Package::open(&output.source.bytes, "epub")?;
    let container = package.part("META-INF/container.xml")?;
    let root = below(package.parse(&container)?.root(), "rootfile")
        .find_map(|file| attribute(file, "full-path"))
        .map(String::from);
    let root = root.ok_or(Error::damaged("epub"))?;
    let xml = package.part(&root)?;
    let contents = package.parse(&xml)?;
    let folder = root.rsplit_once('/').map_or("", |(folder, _)| folder);
    let items =
        || below(contents.root(), "item").filter_map(|item| Some((item, resolve(folder, attribute(item, "href")?))));
    let mut sheets = String::new();
    for (_, path) in items().filter(|(item, _)| attribute(*item, "media-type") == Some("text/css")).take(100) {
        sheets += &package.part(&path).unwrap_or_default();
    }
    let mut paths: HashMap<&str, String> =
        items().filter_map(|(item, path)| Some((attribute(item, "id")?, path))).collect();
    for chapter in below(contents.root(), "itemref").filter_map(|item| paths.remove(attribute(item, "idref")?)) {
        html::read_chapter(&package.part(&chapter)?, &sheets, output.writer, output.omitted)?;
        output.writer.check_size()?;
    }
    // Its pictures have no place in its text, as only its chapters say where they are.
    output.writer.close_clauses();
    for (_, path) in items().filter(|(item, _)| {
        attribute(*item, "media-type").is_some_and(|kind| kind.starts_with("image/") && !kind.contains("svg"))
    }) {
        crate::formats::picture::embedded(
            &package.bytes(&path).unwrap_or_default(),
            None,
            output.writer,
            output.omitted,
        );
    }
    Ok(())
}
