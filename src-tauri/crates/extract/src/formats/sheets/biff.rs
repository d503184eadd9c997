//! The styles of an Excel 97 workbook's cells. `calamine` reads the values but keeps these
//! to itself, and without them 15% reads as 0.15.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use super::shown::Style;

// Record types, by their names in [MS-XLS].
const FORMULA: u16 = 0x0006;
const NOTE: u16 = 0x001c;
const FONT: u16 = 0x0031;
const BOUND_SHEET: u16 = 0x0085;
const MUL_RK: u16 = 0x00bd;
const XF: u16 = 0x00e0;
const LABEL_SST: u16 = 0x00fd;
const NUMBER: u16 = 0x0203;
const RK: u16 = 0x027e;
const FORMAT: u16 = 0x041e;

#[derive(Default)]
pub(super) struct CellFormats {
    pub styles: Vec<Style>,
    /// Whether it has comments or pictures, which are read only in newer formats.
    pub has_asides: bool,
    /// The style of each cell, by its sheet, row and column.
    pub cells: HashMap<(usize, u32, u32), u16>,
}

impl CellFormats {
    pub fn read(file: &[u8]) -> Option<Self> {
        let mut stream = Vec::new();
        let mut file = cfb::CompoundFile::open(Cursor::new(file)).ok()?;
        file.open_stream("/Workbook").ok()?.read_to_end(&mut stream).ok()?;

        let mut formats = Self::default();
        let (mut codes, mut sheet_starts) = (HashMap::new(), HashMap::new());
        let (mut offset, mut sheet, mut struck_fonts) = (0, 0, Vec::new());
        while let (Some(kind), Some(length)) = (word(&stream, offset), word(&stream, offset + 2)) {
            let Some(body) = stream.get(offset + 4..offset + 4 + usize::from(length)) else {
                break;
            };
            sheet = sheet_starts.get(&offset).copied().unwrap_or(sheet);
            offset += 4 + body.len();
            match kind {
                FORMAT => drop(codes.insert(word(body, 0)?, string(body.get(4..)?)?)),
                XF => {
                    let id = word(body, 2)?;
                    let code = codes.get(&id).map(String::as_str).or(ssfmt::format_code_from_id(id.into()));
                    // There is no font 4.
                    let font = usize::from(word(body, 0)?);
                    formats
                        .styles
                        .push(Style::new(code, struck_fonts.get(font - usize::from(font > 4)) == Some(&true)));
                }
                FONT => struck_fonts.push(word(body, 2)? & 8 != 0),
                NOTE => formats.has_asides = true,
                BOUND_SHEET => {
                    let start = u32::from_le_bytes(*body.first_chunk()?) as usize;
                    sheet_starts.insert(start, sheet_starts.len());
                }
                NUMBER | RK | FORMULA | MUL_RK | LABEL_SST => {
                    let (row, first) = (word(body, 0)?.into(), word(body, 2)?.into());
                    let count = if kind == MUL_RK { body.len().saturating_sub(6) / 6 } else { 1 };
                    for (column, index) in (first..).zip(0..count) {
                        formats.cells.insert((sheet, row, column), word(body, 4 + 6 * index)?);
                    }
                }
                _ => {}
            }
        }
        Some(formats)
    }

    pub fn at(&self, sheet: usize, (row, column): (u32, u32)) -> Option<&Style> {
        let style = *self.cells.get(&(sheet, row, column))?;
        self.styles.get(usize::from(style))
    }
}

fn word(bytes: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

/// A flag, then Latin-1 or UTF-16.
fn string(bytes: &[u8]) -> Option<String> {
    let (flags, text) = bytes.split_first()?;
    let encoding = if flags & 1 == 0 { encoding_rs::WINDOWS_1252 } else { encoding_rs::UTF_16LE };
    Some(encoding.decode_without_bom_handling(text).0.into_owned())
}
