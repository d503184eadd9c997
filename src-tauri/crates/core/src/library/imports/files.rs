//! Finding and reading the files that the user picked.

use std::fs::Metadata;
use std::io::Read;
use std::path::{Path, PathBuf};

use carrel_extract::{Cause, MAX_FILE_BYTES};
use carrel_words::{Words, words};
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use crate::base::api::FileFault;
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::library::originals::{Original, PIECE_BYTES};

const MOST_FILES: usize = 200_000;
/// So many bytes tell a file's type.
const START: u64 = 1024;
/// A larger file is not kept in memory, but read again whenever it is needed.
const SMALL: u64 = 4 * PIECE_BYTES as u64;

/// A file, or a directory that could not be listed.
pub(crate) struct Found {
    /// As the user named it.
    pub path: PathBuf,
    /// The directories between what was picked and the file, the picked one first.
    pub folders: Vec<String>,
    /// `None` if it could not be looked at. Reading it then gives the cause.
    pub metadata: Option<Metadata>,
    /// Why it is not to be read.
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// It is a link out of the directory that was picked.
    LeadsOut,
    /// Its contents are in a cloud. To read it could download a whole drive.
    NotDownloaded,
}

impl From<Obstacle> for Refusal {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::LeadsOut => Self { code: FileFault::Unreadable, words: words!(file.leads_out) },
            Obstacle::NotDownloaded => Self { code: FileFault::NotDownloaded, words: words!(file.not_downloaded) },
        }
    }
}

/// Why one file was not added. The others go on.
pub(crate) struct Refusal {
    pub code: FileFault,
    pub words: Words,
}

impl From<carrel_extract::Error> for Refusal {
    fn from(error: carrel_extract::Error) -> Self {
        let code = match error.code() {
            Cause::NeedsPassword => FileFault::NeedsPassword,
            Cause::NoText => FileFault::NoText,
            Cause::Unsupported => FileFault::Unsupported,
            Cause::Encoding => FileFault::Encoding,
            Cause::TooLarge => FileFault::TooLarge,
            Cause::Unreadable => FileFault::Unreadable,
        };
        Self { code, words: error.words() }
    }
}

fn not_opened(cause: Words) -> Refusal {
    Refusal { code: FileFault::Unreadable, words: words!(file.not_opened, cause) }
}

fn unreadable(cause: std::io::Error) -> Refusal {
    not_opened(Words::from(&cause))
}

impl Refusal {
    /// The same file may be read at another time.
    pub(super) fn may_pass(&self) -> bool {
        let lasting = [words!(cause.not_ordinary), words!(cause.linked_directory)].map(|cause| not_opened(cause).words);
        matches!(self.code, FileFault::Forbidden | FileFault::NoRoom)
            || (self.words.key() == lasting[0].key() && !lasting.contains(&self.words))
    }
}

pub(crate) fn name_of(path: &Path) -> String {
    names::one_line(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// The file that iCloud has put `.name.icloud` in the place of.
fn stood_for(path: &Path) -> Option<PathBuf> {
    Some(path.with_file_name(path.file_name()?.to_str()?.strip_prefix('.')?.strip_suffix(".icloud")?))
}

/// Whether the system would fetch it as it is read.
fn is_on_demand(metadata: &Metadata) -> bool {
    // FILE_ATTRIBUTE_OFFLINE, RECALL_ON_OPEN and RECALL_ON_DATA_ACCESS.
    #[cfg(windows)]
    let flags = std::os::windows::fs::MetadataExt::file_attributes(metadata) & 0x0044_1000;
    // SF_DATALESS.
    #[cfg(target_os = "macos")]
    let flags = std::os::macos::fs::MetadataExt::st_flags(metadata) & 0x4000_0000;
    #[cfg(not(any(windows, target_os = "macos")))]
    let flags = 0;
    metadata.is_file() && flags != 0
}

/// What systems, editors and downloads leave in a directory, and nobody means to add.
fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let is_known =
        ["thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "system volume information"].contains(&&*name);
    let is_unfinished =
        ["~", ".tmp", ".part", ".partial", ".crdownload", ".download"].iter().any(|end| name.ends_with(end));
    let is_placeholder = stood_for(entry.path()).is_some_and(|file| !file.exists());
    entry.depth() > 0
        && !is_placeholder
        && (name.starts_with('.') || name.starts_with("~$") || is_known || is_unfinished)
}

/// Every file among and below `picked`. A link out of a directory is not followed: it may lead to another
/// client's files.
pub(crate) fn find(picked: &[PathBuf]) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    for root in picked {
        let resolved = root.canonicalize().unwrap_or_else(|_| root.clone());
        let top = name_of(&resolved);
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|entry| !is_clutter(entry)) {
            let (path, metadata) = match entry {
                Ok(entry) if entry.file_type().is_dir() || (entry.depth() == 0 && root.is_dir()) => continue,
                Ok(entry) => (entry.path().to_owned(), entry.path().metadata().ok()),
                Err(error) => (error.path().unwrap_or(root).into(), None),
            };
            let below = path.strip_prefix(root).ok().and_then(Path::parent);
            let folders =
                below.map(|below| std::iter::once(top.clone()).chain(below.iter().map(|name| name_of(name.as_ref()))));
            let folders: Vec<String> = folders.into_iter().flatten().filter(|name| !name.is_empty()).collect();
            let leads_out = path.is_symlink() && path.canonicalize().is_ok_and(|target| !target.starts_with(&resolved));
            found.push(match stood_for(&path) {
                Some(path) => Found { path, folders, metadata, obstacle: Some(Obstacle::NotDownloaded) },
                None if path != *root && metadata.as_ref().is_some_and(is_on_demand) => {
                    Found { path, folders, metadata, obstacle: Some(Obstacle::NotDownloaded) }
                }
                None => Found { path, folders, metadata, obstacle: leads_out.then_some(Obstacle::LeadsOut) },
            });
            if found.len() > MOST_FILES {
                return Err(Fault::Invalid(words!(import.too_many_files)));
            }
        }
    }
    Ok(found)
}

/// A file as it was read.
pub(crate) struct Contents {
    pub original: Original,
    /// The path that identifies it, however it was named.
    pub source: PathBuf,
}

pub(crate) fn read(path: &Path) -> Result<Contents, Refusal> {
    let metadata = path.metadata().map_err(unreadable)?;
    if metadata.is_dir() {
        path.read_dir().map_err(unreadable)?;
        return Err(not_opened(words!(cause.linked_directory)));
    }
    // Opening a pipe or a device would wait for ever.
    if !metadata.is_file() {
        return Err(not_opened(words!(cause.not_ordinary)));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(carrel_extract::Error::too_large().into());
    }
    let (mut bytes, file) = (Vec::new(), std::fs::File::open(path).map_err(unreadable)?);
    (&file).take(START).read_to_end(&mut bytes).map_err(unreadable)?;
    carrel_extract::check_start(&name_of(path), &bytes)?;
    bytes.reserve_exact((metadata.len().min(SMALL) as usize + 1).saturating_sub(bytes.len()));
    (&file).take(SMALL - bytes.len() as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    let source = identity(path).map_err(unreadable)?;
    if (bytes.len() as u64) < SMALL {
        return Ok(Contents { original: Original::in_memory(&bytes), source });
    }
    let (mut digest, mut length) = (Sha256::new(), 0);
    while !bytes.is_empty() {
        digest.update(&bytes);
        length += bytes.len() as u64;
        if length > MAX_FILE_BYTES {
            return Err(carrel_extract::Error::too_large().into());
        }
        bytes.clear();
        (&file).take(SMALL).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    Ok(Contents { original: Original::in_file(source.clone(), length, digest.finalize().to_vec()), source })
}

/// The directory resolved, and the file's own name, so that a link to a file is not the file that it leads to.
pub(super) fn identity(path: &Path) -> std::io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    Ok(path.parent().unwrap_or(&path).canonicalize()?.join(path.file_name().unwrap_or_default()))
}
