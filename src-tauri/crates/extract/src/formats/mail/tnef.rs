//! `winmail.dat`, in which Outlook wraps a message for other programs. It holds the same properties as an Outlook file,
//! and is turned into one. Names are those of [MS-OXTNEF].

use std::path::PathBuf;

use super::compound::{HEADER_BYTES, MESSAGE_CODE_PAGE, PROPERTIES, assemble};
use crate::Error;

pub(in crate::formats) const SIGNATURE: &[u8] = b"\x78\x9f\x3e\x22";

const SUBJECT: u32 = 0x8004;
const BODY: u32 = 0x800c;
const ATTACH_DATA: u32 = 0x800f;
const ATTACH_TITLE: u32 = 0x8010;
const ATTACH_REND_DATA: u32 = 0x9002;
const MSG_PROPS: u32 = 0x9003;
const ATTACHMENT: u32 = 0x9005;
const OEM_CODEPAGE: u32 = 0x9007;

fn number(rest: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?))
}

/// A length and so many bytes, padded to a multiple of `unit`.
fn sized<'a>(rest: &mut &'a [u8], unit: usize) -> Option<&'a [u8]> {
    let size = number(rest)? as usize;
    Some(&rest.split_off(..size.next_multiple_of(unit))?[..size])
}

pub(super) fn as_msg(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let streams = streams(bytes.get(6..).unwrap_or_default()).ok_or(Error::damaged("tnef"))?;
    assemble(&streams).map_err(|_| Error::damaged("tnef"))
}

fn streams(mut rest: &[u8]) -> Option<Vec<(PathBuf, Vec<u8>)>> {
    let (mut streams, mut storage, mut attachments) = (Vec::new(), PathBuf::new(), 0_u32..);
    let mut header = vec![0; HEADER_BYTES];
    // Some writers end the file with a line break.
    while rest.len() > 8 {
        rest = &rest[1..];
        let (id, mut data) = (number(&mut rest)? & 0xffff, sized(&mut rest, 1)?);
        rest.split_off(..2)?;
        let values = match id {
            SUBJECT => vec![(0x0037_001e, data)],
            BODY => vec![(0x1000_001e, data)],
            ATTACH_DATA => vec![(0x3701_0102, data)],
            ATTACH_TITLE => vec![(0x3704_001e, data)],
            MSG_PROPS | ATTACHMENT => properties(data)?,
            _ => Vec::new(),
        };
        match id {
            OEM_CODEPAGE => header.extend([MESSAGE_CODE_PAGE, 0, number(&mut data)?, 0].map(u32::to_le_bytes).concat()),
            ATTACH_REND_DATA => storage = format!("__attach_version1.0_#{:08X}", attachments.next()?).into(),
            _ => {}
        }
        streams.extend(
            values.into_iter().map(|(tag, value)| (storage.join(format!("__substg1.0_{tag:08X}")), value.to_vec())),
        );
    }
    streams.push((PROPERTIES.into(), header));
    Some(streams)
}

/// Those of a list that are one text or one run of bytes, each by its tag.
fn properties(mut rest: &[u8]) -> Option<Vec<(u32, &[u8])>> {
    let mut found = Vec::new();
    for _ in 0..number(&mut rest)? {
        let tag = number(&mut rest)?;
        if tag >> 16 >= 0x8000 {
            rest.split_off(..16)?;
            if number(&mut rest)? == 0 {
                rest.split_off(..4)?
            } else {
                sized(&mut rest, 4)?
            };
        }
        let is_sized = matches!(tag & 0xfff, 0x1e | 0x1f | 0x102 | 0x0d);
        for _ in 0..if is_sized || tag & 0x1000 != 0 { number(&mut rest)? } else { 1 } {
            let value = match tag & 0xfff {
                _ if is_sized => sized(&mut rest, 4)?,
                0x05 | 0x06 | 0x07 | 0x14 | 0x40 => rest.split_off(..8)?,
                0x48 => rest.split_off(..16)?,
                _ => rest.split_off(..4)?,
            };
            match tag & 0xffff {
                // An attached message is another such file, after the id of its kind.
                0x0d => found.push((tag & !0xffff | 0x102, value.get(16..)?)),
                0x1e | 0x1f | 0x102 if tag >> 16 < 0x8000 => found.push((tag, value)),
                _ => {}
            }
        }
    }
    Some(found)
}
