//! The load commands of a 64-bit Mach-O file.

use super::{Bytes, Imports, System};

const LC_LOAD_DYLIB: usize = 0xc;
const LC_LOAD_WEAK_DYLIB: usize = 0x8000_0018;
const LC_RPATH: usize = 0x8000_001c;
const LC_REEXPORT_DYLIB: usize = 0x8000_001f;
const LC_LOAD_UPWARD_DYLIB: usize = 0x8000_0023;

pub fn read(file: Bytes) -> Option<Imports> {
    let mut imports = Imports { system: System::MacOs, libraries: Vec::new(), folders: Vec::new() };
    let mut command = file.skip(32)?;
    for _ in 0..file.number(16, 4)? {
        let text = || command.text(command.number(8, 4)?);
        match command.number(0, 4)? {
            LC_LOAD_DYLIB | LC_LOAD_WEAK_DYLIB | LC_REEXPORT_DYLIB | LC_LOAD_UPWARD_DYLIB => {
                imports.libraries.push(text()?);
            }
            LC_RPATH => imports.folders.push(text()?),
            _ => {}
        }
        command = command.skip(command.number(4, 4).filter(|&size| size > 0)?)?;
    }
    Some(imports)
}
