//! The streams of a Word 97 file, its text, and the lists of changes that format that text. Names are those of [MS-DOC].

use std::io::{Cursor, Read};

use crate::limits::MAX_TEXT_BYTES;
use crate::{Error, Limit};

const PAGE: usize = 512;
// The places of tables in `FibRgFcLcb97`.
pub(super) const STSHF: usize = 1;
pub(super) const PLCF_FND_REF: usize = 2;
pub(super) const PLCF_AND_REF: usize = 4;
const PLCF_BTE_CHPX: usize = 12;
const PLCF_BTE_PAPX: usize = 13;
pub(super) const STTBF_FFN: usize = 15;
const CLX: usize = 33;
pub(super) const GRP_XST_ATN_OWNERS: usize = 36;
pub(super) const PLCF_END_REF: usize = 46;
pub(super) const PLF_LST: usize = 73;
pub(super) const PLF_LFO: usize = 74;

/// The number in some bytes, or 0 past the end.
pub(super) fn number(bytes: &[u8], at: usize, size: usize) -> usize {
    slice(bytes, at, size).iter().rev().fold(0, |number, byte| number << 8 | usize::from(*byte))
}

/// Some bytes, or as many of them as there are.
pub(super) fn slice(bytes: &[u8], at: usize, size: usize) -> &[u8] {
    let rest = bytes.get(at..).unwrap_or_default();
    &rest[..size.min(rest.len())]
}

/// A length and so many UTF-16 units, and where they end.
pub(super) fn string(bytes: &[u8], at: usize) -> (String, usize) {
    let size = 2 * number(bytes, at, 2);
    (encoding_rs::UTF_16LE.decode_without_bom_handling(slice(bytes, at + 2, size)).0.into_owned(), at + 2 + size)
}

/// Each entry of a `Plc`, with the positions at which it begins and ends.
pub(super) fn entries(plc: &[u8], size: usize) -> impl Iterator<Item = (usize, usize, &[u8])> {
    let count = plc.len().saturating_sub(4) / (4 + size);
    (0..count).map(move |at| {
        (number(plc, 4 * at, 4), number(plc, 4 * at + 4, 4), slice(plc, 4 * count + 4 + size * at, size))
    })
}

/// Each change in a `grpprl`, with its operand.
pub(super) fn changes(mut rest: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    std::iter::from_fn(move || {
        let code = number(rest.split_off(..2)?, 0, 2);
        let size = match code >> 13 {
            0 | 1 => 1,
            3 => 4,
            7 => 3,
            // sprmTDefTable
            6 if code == 0xd608 => number(rest.split_off(..2)?, 0, 2).checked_sub(1)?,
            6 => number(rest.split_off(..1)?, 0, 1),
            _ => 2,
        };
        Some((code, rest.split_off(..size)?))
    })
}

pub(super) struct File {
    pub main: Vec<u8>,
    pub table: Vec<u8>,
    pub data: Vec<u8>,
}

/// One UTF-16 unit of the text.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    pub value: u16,
    /// Where it is stored, by which its formatting is found.
    pub offset: u32,
    /// Names further changes, which a fast save has made to its piece.
    pub piece: u16,
}

/// Stretches of the main stream, in order, each with its end and its changes.
pub(super) struct Stretches<'a>(Vec<(usize, &'a [u8])>);

impl<'a> Stretches<'a> {
    pub fn at(&self, unit: Unit) -> &'a [u8] {
        self.0.get(self.0.partition_point(|(end, _)| *end <= unit.offset as usize)).map_or(&[], |(_, changes)| changes)
    }
}

impl File {
    pub fn open(bytes: &[u8]) -> Result<Self, Error> {
        let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(|_| Error::damaged("doc"))?;
        let mut stream = |name: &str| {
            let mut content = Vec::new();
            file.open_stream(name)
                .and_then(|stream| stream.take(bytes.len() as u64).read_to_end(&mut content))
                .map_err(|_| Error::damaged("doc"))?;
            Ok::<_, Error>(content)
        };
        let main = stream("/WordDocument")?;
        match (number(&main, 2, 2), number(&main, 10, 2)) {
            (_, flags) if flags & 0x100 != 0 => Err(Error::UnusablePassword),
            // Word 95 and earlier.
            (..0xc0, _) => Err(Error::Unsupported),
            (_, flags) => Ok(Self {
                table: stream(if flags & 0x200 == 0 { "/0Table" } else { "/1Table" })?,
                data: stream("/Data").unwrap_or_default(),
                main,
            }),
        }
    }

    /// Where a table begins in its stream, and its size.
    pub fn place(&self, table: usize) -> (usize, usize) {
        (number(&self.main, 0x9a + 8 * table, 4), number(&self.main, 0x9e + 8 * table, 4))
    }

    pub fn get(&self, table: usize) -> &[u8] {
        let (at, size) = self.place(table);
        slice(&self.table, at, size)
    }

    /// Where the body, footnotes, margins, macros, comments, endnotes, boxes and margins' boxes begin, and the last ends.
    pub fn stories(&self) -> [usize; 9] {
        std::array::from_fn(|story| (0..story).map(|before| number(&self.main, 0x4c + 4 * before, 4)).sum())
    }

    /// The text, and the changes that its pieces name.
    pub fn text(&self) -> Result<(Vec<Unit>, Vec<&[u8]>), Error> {
        let (mut rest, mut changes, mut units) = (self.get(CLX), Vec::new(), Vec::new());
        while let [1, ..] = rest {
            changes.push(slice(rest, 3, number(rest, 1, 2)));
            rest = slice(rest, 3 + number(rest, 1, 2), usize::MAX);
        }
        for (from, to, piece) in entries(slice(rest, 5, number(rest, 1, 4)), 8) {
            let (stored, count, piece) = (number(piece, 2, 4), to.saturating_sub(from), number(piece, 6, 2) as u16);
            let (start, width) = if stored & 1 << 30 == 0 { (stored, 2) } else { ((stored & !(1 << 30)) / 2, 1) };
            let bytes = self.main.get(start..start + count * width).ok_or(Error::damaged("doc"))?;
            if units.len() + count > MAX_TEXT_BYTES {
                return Err(Error::TooLarge(Limit::Text));
            }
            let values: Vec<u16> = match width {
                1 => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.encode_utf16().collect(),
                _ => bytes.chunks_exact(2).map(|pair| number(pair, 0, 2) as u16).collect(),
            };
            units.extend(values.into_iter().enumerate().map(|(at, value)| Unit {
                value,
                offset: (start + at * width) as u32,
                piece,
            }));
        }
        if units.is_empty() { Err(Error::damaged("doc")) } else { Ok((units, changes)) }
    }

    /// The changes to characters, and those to paragraphs. The latter begin with a style.
    pub fn formatting(&self) -> [Stretches<'_>; 2] {
        [(PLCF_BTE_CHPX, 1), (PLCF_BTE_PAPX, 13)].map(|(table, size)| {
            let mut stretches = Vec::new();
            for (.., page) in entries(self.get(table), 4).take(self.main.len() / PAGE) {
                let page = slice(&self.main, (number(page, 0, 4) & 0x3f_ffff) * PAGE, PAGE);
                let count = number(page, PAGE - 1, 1);
                stretches.extend(entries(slice(page, 0, 4 + (4 + size) * count), size).map(|(_, end, entry)| {
                    let at = 2 * number(entry, 0, 1);
                    let changes = match (size, number(page, at, 1)) {
                        _ if at == 0 => &[][..],
                        (1, bytes) => slice(page, at + 1, bytes),
                        (_, 0) => slice(page, at + 2, 2 * number(page, at + 1, 1)),
                        (_, words) => slice(page, at + 1, 2 * words - 1),
                    };
                    (end, changes)
                }));
            }
            stretches.sort_by_key(|(end, _)| *end);
            Stretches(stretches)
        })
    }
}
