//! Lists, copies and writes the files of a package.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{At, Error};

pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()).at(folder)
}

/// The files at any depth, in order, as paths from `folder`.
pub fn below(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in files_in(folder)? {
        let name = Path::new(entry.file_name().unwrap_or_default());
        if entry.is_dir() {
            files.extend(below(&entry)?.iter().map(|file| name.join(file)));
        } else {
            files.push(name.to_owned());
        }
    }
    files.sort();
    Ok(files)
}

/// The file of that name in any case of letters, as Windows finds it.
pub fn named(folder: &Path, name: &str) -> Option<PathBuf> {
    files_in(folder).ok()?.into_iter().find(|file| file.file_name().is_some_and(|each| each.eq_ignore_ascii_case(name)))
}

/// Copies what a link points to, under the link's name.
pub fn copy_into(folder: &Path, file: &Path) -> Result<PathBuf, Error> {
    let copy = folder.join(file.file_name().unwrap_or_default());
    fs::create_dir_all(folder).at(folder)?;
    fs::copy(file, &copy).at(file)?;
    Ok(copy)
}

pub fn write(file: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, bytes)).at(file)
}
