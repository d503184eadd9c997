//! Writing a file so that a failure or a crash leaves the old one or the new one, and never a part.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use carrel_words::words;
use tempfile::NamedTempFile;

use crate::folder::sync_folder;
use crate::{Error, Note, room};

/// A file that takes its name when it is finished, and is removed if it is dropped before. A link is written
/// through. Only this OS user can read it.
pub struct NewFile {
    partial: NamedTempFile,
    path: PathBuf,
    replaces: bool,
    noted: Option<Noted>,
}

struct Noted(Note);

impl Drop for Noted {
    fn drop(&mut self) {
        self.0.remove();
    }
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
            noted: None,
        })
    }

    /// It is to fail rather than replace a file, even one that comes meanwhile.
    pub fn never_replacing(self) -> Self {
        Self { replaces: false, ..self }
    }

    /// The note goes when the partial file has gone, so one that stays shows what a crash has left.
    pub fn noted_in(self, note: Note) -> Self {
        Self { noted: Some(Noted(note)), ..self }
    }

    /// The canonical path that it is to have.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A handle to write or read it by.
    pub fn open(&self) -> io::Result<File> {
        self.partial.as_file().try_clone()
    }

    /// The directory that it is in.
    pub fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Where it is until it is finished.
    pub fn partial_path(&self) -> &Path {
        self.partial.path()
    }

    /// A handle to write an archive by.
    pub fn outlet(&self) -> io::Result<Outlet> {
        Ok(Outlet { file: BufWriter::with_capacity(1 << 18, self.open()?), position: 0, length: 0, failure: None })
    }

    /// If `error` is that its disk is full, says which disk and that the file takes about `bytes`. It empties the file.
    pub fn lacks_room(&self, error: &io::Error, bytes: u64) -> Option<Error> {
        matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded).then(|| {
            let _ = self.partial.as_file().set_len(0);
            room::no_room(self.directory(), bytes)
        })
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
        drop(self.noted);
        self.path.parent().into_iter().for_each(sync_folder);
        Ok(())
    }
}

/// A file that keeps its first failure for [`finish`](Self::finish), and drops what comes after. An archive that has
/// seen a failure writes to standard error as it is dropped.
pub struct Outlet {
    file: BufWriter<File>,
    position: u64,
    length: u64,
    failure: Option<io::Error>,
}

impl Outlet {
    fn attempt(&mut self, step: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) {
        if self.failure.is_none() {
            self.failure = step(&mut self.file).err();
        }
    }

    /// Fails if anything could not be written.
    pub fn finish(mut self) -> io::Result<()> {
        self.attempt(Write::flush);
        self.failure.map_or(Ok(()), Err)
    }

    /// With what was dropped.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Whether there is no use in going on.
    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|file| file.write_all(bytes));
        self.position += bytes.len() as u64;
        self.length = self.length.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Write::flush);
        Ok(())
    }
}

impl Seek for Outlet {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.length.saturating_add_signed(offset),
        };
        if position != self.position {
            self.attempt(|file| file.seek(SeekFrom::Start(position)).map(drop));
        }
        self.position = position;
        Ok(position)
    }
}

/// Replaces `path` with a [`NewFile`] of `bytes`.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = NewFile::create(path)?;
    file.open()?.write_all(bytes)?;
    file.finish()
}
