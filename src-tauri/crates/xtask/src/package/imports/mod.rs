//! Reads from a program or library of any of the three systems which libraries it loads.

mod elf;
mod mach_o;
mod pe;

use std::fs;
use std::path::Path;

use crate::error::{At, Error};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

pub struct Imports {
    pub system: System,
    /// As the file spells them.
    pub libraries: Vec<String>,
    /// Where the file tells the loader to look, with `$ORIGIN` and the like still in them.
    pub folders: Vec<String>,
}

/// `None` for a file that holds no code.
pub fn read(file: &Path) -> Result<Option<Imports>, Error> {
    let bytes = fs::read(file).at(file)?;
    let imports = match bytes[..] {
        [0x7f, b'E', b'L', b'F', ..] => elf::read(Bytes(&bytes)),
        [b'M', b'Z', ..] => pe::read(Bytes(&bytes)),
        [0xcf, 0xfa, 0xed, 0xfe, ..] => mach_o::read(Bytes(&bytes)),
        // Mach-O for several processors. To pass it over would be to vouch for it.
        [0xca, 0xfe, 0xba, 0xbe, ..] => None,
        _ => return Ok(None),
    };
    imports.map(Some).ok_or_else(|| Error::UnreadableCode(file.to_owned()))
}

/// A part of a little-endian file. What lies beyond its end is `None`.
#[derive(Clone, Copy)]
struct Bytes<'a>(&'a [u8]);

impl Bytes<'_> {
    fn skip(self, count: usize) -> Option<Self> {
        self.0.get(count..).map(Bytes)
    }

    fn number(self, at: usize, width: usize) -> Option<usize> {
        let bytes = self.0.get(at..)?.get(..width)?;
        Some(bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn text(self, at: usize) -> Option<String> {
        Some(std::ffi::CStr::from_bytes_until_nul(self.0.get(at..)?).ok()?.to_string_lossy().into_owned())
    }
}
