//! Reads from a program or library of any of the three systems which libraries it needs to start.

use std::fs;
use std::path::Path;

use goblin::{Object, mach::Mach};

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
    if !matches!(
        bytes[..],
        [0x7f, b'E', b'L', b'F', ..] | [b'M', b'Z', ..] | [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..]
    ) {
        return Ok(None);
    }
    let (system, libraries, folders) = match Object::parse(&bytes) {
        Ok(Object::Elf(elf)) => {
            let folders = elf.rpaths.into_iter().chain(elf.runpaths).flat_map(|list| list.split(':'));
            (System::Linux, elf.libraries, folders.collect())
        }
        Ok(Object::PE(pe)) => (System::Windows, pe.libraries, Vec::new()),
        // The first is the file itself.
        Ok(Object::Mach(Mach::Binary(mach))) => (System::MacOs, mach.libs.into_iter().skip(1).collect(), mach.rpaths),
        _ => return Err(Error::UnreadableCode(file.to_owned())),
    };
    let owned = |names: Vec<&str>| names.into_iter().map(String::from).collect();
    Ok(Some(Imports { system, libraries: owned(libraries), folders: owned(folders) }))
}
