//! The import tables of a Windows program or DLL.

use super::{Bytes, Imports, System};

const PE32_PLUS: usize = 0x20b;

/// The ordinary imports and the delayed ones: the number of the data directory, the size of an entry, and where an
/// entry has the address of its DLL's name.
const TABLES: [(usize, usize, usize); 2] = [(1, 20, 12), (13, 32, 4)];

pub fn read(file: Bytes) -> Option<Imports> {
    let header = file.skip(file.number(0x3c, 4)?).filter(|header| header.0.starts_with(b"PE\0\0"))?;
    let optional = header.skip(24)?;
    let (sections, section_count) = (optional.skip(header.number(20, 2)?)?, header.number(6, 2)?);
    // NSIS's uninstaller has 32 bits.
    let directories = optional.skip(if optional.number(0, 2)? == PE32_PLUS { 112 } else { 96 })?;
    let at_address = |address: usize| {
        sections.0.chunks(40).take(section_count).map(Bytes).find_map(|section| {
            let within = address.checked_sub(section.number(12, 4)?)?;
            (within < section.number(16, 4)?).then(|| file.skip(section.number(20, 4)? + within))?
        })
    };

    let mut libraries = Vec::new();
    for (directory, size, name) in TABLES {
        let address @ 1.. = directories.number(directory * 8, 4)? else { continue };
        for entry in at_address(address)?.0.chunks(size).map(Bytes) {
            let address @ 1.. = entry.number(name, 4)? else { break };
            libraries.push(at_address(address)?.text(0)?);
        }
    }
    Some(Imports { system: System::Windows, libraries, folders: Vec::new() })
}
