//! The dynamic section of a 64-bit ELF file.

use super::{Bytes, Imports, System};

const ELFCLASS64: usize = 2;
const SHT_DYNAMIC: usize = 6;
const DT_NULL: usize = 0;
const DT_NEEDED: usize = 1;
const DT_RPATH: usize = 15;
const DT_RUNPATH: usize = 29;

pub fn read(file: Bytes) -> Option<Imports> {
    let (headers, size, count) = (file.skip(file.number(0x28, 8)?)?, file.number(0x3a, 2)?, file.number(0x3c, 2)?);
    if file.number(4, 1)? != ELFCLASS64 || count == 0 {
        return None;
    }
    let contents = |header: Bytes| file.skip(header.number(0x18, 8)?);
    let mut imports = Imports { system: System::Linux, libraries: Vec::new(), folders: Vec::new() };
    for index in 0..count {
        let header = headers.skip(index * size)?;
        if header.number(4, 4)? != SHT_DYNAMIC {
            continue;
        }
        let strings = contents(headers.skip(header.number(0x28, 4)? * size)?)?;
        for entry in contents(header)?.0.chunks(16).map(Bytes) {
            let text = || strings.text(entry.number(8, 8)?);
            match entry.number(0, 8)? {
                DT_NULL => break,
                DT_NEEDED => imports.libraries.push(text()?),
                DT_RPATH | DT_RUNPATH => imports.folders.extend(text()?.split(':').map(String::from)),
                _ => {}
            }
        }
    }
    Some(imports)
}
