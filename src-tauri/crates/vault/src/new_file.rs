//! Writing a file so that a failure or a crash leaves the old one or the new one, and never a part.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use carrel_words::words;
use tempfile::NamedTempFile;

use crate::folder::sync_folder;

/// A file that takes its name when it is finished, and is removed if it is dropped before. A link is written
/// through. Only this OS user can read it.
pub struct NewFile {
    partial: NamedTempFile,
    path: PathBuf,
    replaces: bool,
}

impl NewFile {
    /// Begins the file beside `path`.
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        if path.exists() && !path.is_file() {
            return Err(io::Error::other(if path.is_dir() {
                words!(cause.directory)
            } else {
                words!(cause.not_ordinary)
            }));
        }
        let (parent, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
        if !parent.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::new(io::ErrorKind::NotFound, words!(cause.no_directory)));
        }
        let parent = parent.canonicalize()?;
        let partial = tempfile::Builder::new().prefix("carrel-").suffix(".partial").tempfile_in(&parent);
        Ok(Self {
            partial: partial.map_err(|error| io::Error::from(error.kind()))?,
            path: parent.join(name),
            replaces: true,
        })
    }

    /// It is to fail rather than replace a file, even one that comes meanwhile.
    pub fn never_replacing(self) -> Self {
        Self { replaces: false, ..self }
    }

    /// The canonical path that it is to have.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A handle to write or read it by.
    pub fn open(&self) -> io::Result<File> {
        self.partial.as_file().try_clone()
    }

    /// Puts it in place, durably.
    pub fn finish(self) -> io::Result<()> {
        self.partial.as_file().sync_all()?;
        if self.replaces {
            // Unlike `persist`, this also replaces a file on Windows while another process reads it.
            let (_, partial) = self.partial.keep()?;
            fs::rename(&partial, &self.path).inspect_err(|_| _ = fs::remove_file(&partial))?;
        } else {
            self.partial.persist_noclobber(&self.path)?;
        }
        self.path.parent().into_iter().for_each(sync_folder);
        Ok(())
    }
}

/// Replaces `path` with a [`NewFile`] of `bytes`.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = NewFile::create(path)?;
    file.open()?.write_all(bytes)?;
    file.finish()
}
