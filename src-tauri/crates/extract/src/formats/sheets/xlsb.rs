//! The styles of a binary workbook's cells, which `calamine` keeps to itself as it does those of Excel 97.

use std::collections::HashMap;
use std::iter;

use super::biff::CellFormats;
use super::shown::Style;
use crate::formats::office::package::Package;

// Record types, by their names in [MS-XLSB].
const ROW_HDR: u32 = 0;
const CELL_RK: u32 = 2;
const CELL_REAL: u32 = 5;
const CELL_ISST: u32 = 7;
const FMLA_NUM: u32 = 9;
const FONT: u32 = 43;
const FMT: u32 = 44;
const XF: u32 = 47;
const BUNDLE_SH: u32 = 156;
const BEGIN_CELL_XFS: u32 = 617;

pub(super) fn formats(file: &[u8]) -> Option<CellFormats> {
    const WORKBOOK: &str = "xl/workbook.bin";
    let mut package = Package::open(file, "xlsb").ok()?;
    let (mut formats, mut codes, mut struck_fonts) = (CellFormats::default(), HashMap::new(), Vec::new());
    formats.has_asides =
        package.names().iter().any(|part| part.starts_with("xl/comments") || part.starts_with("xl/media/"));
    for (kind, body) in records(&package.bytes("xl/styles.bin").ok()?) {
        match kind {
            FMT => drop(codes.insert(number(body, 0, 2)?, string(body, 2)?)),
            FONT => struck_fonts.push(number(body, 2, 2)? & 8 != 0),
            // The styles before these are named ones, to which no cell refers.
            BEGIN_CELL_XFS => formats.styles.clear(),
            XF => {
                let id = number(body, 2, 2)?;
                let code = codes.get(&id).map(String::as_str).or(ssfmt::format_code_from_id(id));
                formats.styles.push(Style::new(code, struck_fonts.get(number(body, 4, 2)? as usize) == Some(&true)));
            }
            _ => {}
        }
    }
    let (links, workbook) = (package.relationships(WORKBOOK).ok()?, package.bytes(WORKBOOK).ok()?);
    for (sheet, (_, entry)) in records(&workbook).filter(|(kind, _)| *kind == BUNDLE_SH).enumerate() {
        let mut row = 0;
        for (kind, body) in records(&package.bytes(&links.get(&string(entry, 8)?)?.part).ok()?) {
            match kind {
                ROW_HDR => row = number(body, 0, 4)?,
                CELL_RK | CELL_REAL | CELL_ISST | FMLA_NUM => {
                    formats.cells.insert((sheet, row, number(body, 0, 4)?), number(body, 4, 2)? as u16);
                }
                _ => {}
            }
        }
    }
    Some(formats)
}

/// Each record's type and body. The type and the length come first, in seven bits to a byte.
fn records(mut rest: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    iter::from_fn(move || {
        let mut head = || {
            let (bytes, after) = rest.split_at(rest.iter().take(4).position(|byte| *byte < 0x80)? + 1);
            rest = after;
            Some(bytes.iter().rev().fold(0, |value, byte| value << 7 | u32::from(byte & 0x7f)))
        };
        let (kind, length) = (head()?, head()?);
        Some((kind, rest.split_off(..length as usize)?))
    })
}

fn number(body: &[u8], offset: usize, size: usize) -> Option<u32> {
    Some(body.get(offset..offset + size)?.iter().rev().fold(0, |value, byte| value << 8 | u32::from(*byte)))
}

/// A length, then UTF-16.
fn string(body: &[u8], offset: usize) -> Option<String> {
    let text = body.get(offset + 4..)?.get(..(number(body, offset, 4)? as usize).checked_mul(2)?)?;
    Some(encoding_rs::UTF_16LE.decode_without_bom_handling(text).0.into_owned())
}
