//! What `calamine` passes over in an Open XML workbook: formatted runs, formulas without a value, comments and pictures.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Cursor;

use calamine::{DataRef, Xlsx};

use super::book::{Book, Cell, Value};
use crate::Error;
use crate::formats::office::package::{Package, attribute, below, child, name};
use crate::inline::{Format, Unseen};

/// The workbook with its shared strings as a person sees them, where any has struck or raised runs.
pub(super) fn with_plain_strings<'a>(
    bytes: &'a [u8],
    package: &mut Package,
    unseen: &mut Unseen,
) -> Result<Cow<'a, [u8]>, Error> {
    const STRINGS: &str = "xl/sharedStrings.xml";
    if !package.has_element(STRINGS, &["strike", "vertAlign"]) {
        return Ok(bytes.into());
    }
    let xml = package.part(STRINGS)?;
    let (mut plain, mut copied, xml) = (String::new(), 0, xml.trim_start());
    for run in below(package.parse(xml)?.root(), "r") {
        let property = |wanted| Some(attribute(child(child(run, "rPr")?, wanted)?, "val").unwrap_or("true"));
        let (struck, raised) =
            (matches!(property("strike"), Some("true" | "1")), property("vertAlign") == Some("superscript"));
        let Some(text) = child(run, "t")
            .and_then(|text| text.first_child())
            .filter(|text| (struck || raised) && text.range().start >= copied)
        else {
            continue;
        };
        let mut shown = String::new();
        Format { struck, raised, ..Format::default() }.write(text.text().unwrap_or_default(), &mut shown, unseen);
        plain.extend([&xml[copied..text.range().start], &shown.replace('&', "&amp;").replace('<', "&lt;")]);
        copied = text.range().end;
    }
    Ok(package.with_parts(&[(STRINGS.into(), plain + &xml[copied..])])?.into())
}

/// Whether finding the formulas is worth a second pass over the sheets.
pub(super) fn has_formulas(package: &mut Package) -> bool {
    package.names().iter().any(|part| part.starts_with("xl/worksheets/") && package.has_element(part, &["f"]))
}

/// What its formula makes of a cell.
pub(super) enum Formula {
    Total,
    Uncomputed(String),
}

impl Formula {
    pub fn apply(self, cell: Cell) -> Cell {
        match (self, cell.value) {
            (Self::Uncomputed(formula), _) => Cell::uncomputed(&formula),
            (Self::Total, Value::Number(value)) => Cell { value: Value::Total(value), ..cell },
            _ => cell,
        }
    }
}

/// The formulas of one sheet that matter, by their rows and columns. Where a workbook `is_stale`, its writer has asked
/// for all to be computed, and may have stored a 0 for each meanwhile.
pub(super) fn formulas(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
    is_stale: bool,
) -> Result<HashMap<(u32, u32), Formula>, Error> {
    let damaged = |_| Error::damaged("xlsx");
    let (mut reader, mut found, mut zeros) =
        (workbook.worksheet_cells_reader(sheet).map_err(damaged)?, HashMap::new(), Vec::new());
    let mut are_all_zero = is_stale;
    while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
        let Some(formula) = cell.formula else { continue };
        are_all_zero &= matches!(cell.value, DataRef::Empty | DataRef::Int(0) | DataRef::Float(0.0));
        found.extend(super::totals::adds_up_column(&formula, cell.pos).then_some((cell.pos, Formula::Total)));
        match cell.value {
            DataRef::Empty => drop(found.insert(cell.pos, Formula::Uncomputed(formula))),
            _ if are_all_zero => zeros.push((cell.pos, Formula::Uncomputed(formula))),
            _ => {}
        }
    }
    found.extend(zeros.into_iter().filter(|_| are_all_zero));
    Ok(found)
}

pub(super) fn is_stale(package: &mut Package) -> bool {
    package
        .part("xl/workbook.xml")
        .is_ok_and(|xml| xml.contains("fullCalcOnLoad=\"1\"") || xml.contains("fullCalcOnLoad=\"true\""))
}

/// Hands over the comments and pictures of each sheet.
pub(super) fn read_asides(package: &mut Package, book: &mut impl Book) -> Result<(), Error> {
    let Ok(main) = package.main_part() else { return Ok(()) };
    let (xml, links, mut people) = (package.part(&main)?, package.relationships(&main)?, HashMap::new());
    package.each_linked(&main, &["person"], |all| {
        people.extend(
            all.children()
                .filter_map(|one| Some((attribute(one, "id")?.to_owned(), attribute(one, "displayName")?.to_owned()))),
        );
    })?;
    for sheet in below(package.parse(&xml)?.root(), "sheet") {
        let Some(link) = attribute(sheet, "id").and_then(|id| links.get(id)) else { continue };
        package.each_linked(&link.part, &["comments", "threadedComment"], |all| {
            let authors: Vec<&str> = below(all, "author").map(|author| author.text().unwrap_or_default()).collect();
            for comment in all.descendants().filter(|node| matches!(name(*node), "comment" | "threadedComment")) {
                let listed =
                    attribute(comment, "authorId").and_then(|id| authors.get(id.parse::<usize>().ok()?).copied());
                let author = listed
                    .or_else(|| people.get(attribute(comment, "personId")?).map(String::as_str))
                    .unwrap_or_default();
                let text: String = below(comment, "text")
                    .flat_map(|text| text.descendants())
                    .filter(|node| node.is_text())
                    .filter_map(|node| node.text())
                    .collect();
                let cell =
                    [attribute(sheet, "name"), attribute(comment, "ref")].map(Option::unwrap_or_default).join("!");
                // A thread has a copy for older programs.
                if !author.starts_with("tc=") {
                    book.comment(author, &cell, &text);
                }
            }
        })?;
        for drawing in package.linked(&link.part, "drawing")? {
            for picture in package.linked(&drawing, "image")? {
                if package.is_new(&picture) {
                    book.picture(&package.bytes(&picture)?);
                }
            }
        }
    }
    Ok(())
}
