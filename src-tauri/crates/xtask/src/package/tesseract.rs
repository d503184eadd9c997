//! The Tesseract that the packages of Windows and macOS bring: conda-forge's build, less all that it does not load.

use std::path::{Path, PathBuf};

use super::files::{copy_into, named};
use super::{imports, loading};
use crate::error::Error;

/// The usual build of libarchive loads LZO, whose GPL does not agree with Tesseract's licence.
pub const PACKAGES: [&str; 2] = ["tesseract=5.5", "libarchive=*=lgpl*"];

/// `osd` finds a page's script and which way is up. With more than four languages Carrel picks those that a page
/// needs, which is quicker than to use all.
pub const PACKS: [&str; 9] = ["osd", "eng", "deu", "por", "chi_sim", "chi_tra", "fra", "ita", "spa"];

/// Where conda puts programs and libraries, on Windows and elsewhere.
const CODE: [&str; 4] = ["Library/bin", "", "bin", "lib"];

/// The folders that its parts go to.
pub struct Places {
    pub program: PathBuf,
    pub libraries: PathBuf,
    pub packs: PathBuf,
}

/// Copies the program, the libraries that it loads at any remove, and the packs. Gives the program and libraries.
pub fn copy(prefix: &Path, program: &str, places: &Places) -> Result<Vec<PathBuf>, Error> {
    for pack in PACKS {
        copy_into(&places.packs, &prefix.join(format!("share/tessdata/{pack}.traineddata")))?;
    }
    let find = |name: &str| {
        let found = CODE.iter().find_map(|folder| named(&prefix.join(folder), name));
        found.ok_or_else(|| Error::Absent { what: name.into(), folder: prefix.to_owned() })
    };
    let mut copies = vec![copy_into(&places.program, &find(program)?)?];
    let mut unread = copies.clone();
    while let Some(file) = unread.pop() {
        let imports = imports::read(&file)?.ok_or(Error::UnreadableCode(file))?;
        for library in imports.libraries.iter().filter(|library| !loading::comes_with(imports.system, library)) {
            let name = library.rsplit('/').next().unwrap_or(library);
            if named(&places.libraries, name).is_none() {
                let copy = copy_into(&places.libraries, &find(name)?)?;
                copies.push(copy.clone());
                unread.push(copy);
            }
        }
    }
    Ok(copies)
}
