//! Finds the files of an export in a folder or zip, among whatever else lies there.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::{CompressionMethod, ZipArchive};

use super::{Halt, Sink, jan, stream};
use crate::{Error, Source};

const MAX_FOLDER_DEPTH: usize = 8;
/// How many zips may enclose a file. A zip can be made to contain itself.
const MAX_ZIP_DEPTH: usize = 3;
const THREAD: &str = "thread.json";
const MESSAGES: &str = "messages.jsonl";

trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

enum Container<'a> {
    Folder(Vec<PathBuf>),
    Zip(ZipArchive<Box<dyn Seekable + 'a>>),
}

/// The index of each file in a container, by its folder and name. A folder ends in a slash, or is empty.
type Listing = BTreeMap<(String, String), usize>;

pub(super) fn read(path: &Path, sink: &mut Sink) -> Result<(), Halt> {
    if path.is_dir() {
        return read_folder(path, sink);
    }
    let mut file = File::open(path)?;
    if path.ends_with(THREAD) || path.ends_with(MESSAGES) {
        let files = [THREAD, MESSAGES].map(|name| (name.to_owned(), path.with_file_name(name)));
        read_files(files.into_iter().filter(|(_, path)| path.is_file()).collect(), sink)?;
        if sink.count > 0 {
            return Ok(());
        }
    }
    let mut start = Vec::new();
    (&mut file).take(4).read_to_end(&mut start)?;
    if start == b"PK\x03\x04" {
        read_zip(Box::new(BufReader::new(file)), 1, sink)
    } else {
        stream::read(&mut start.as_slice().chain(file), sink)?;
        let beside = |name: String| (name.clone(), path.with_file_name(name));
        let (files, missing): (Vec<_>, _) = sink.parts.drain(..).map(beside).partition(|(_, path)| path.is_file());
        read_files(files, sink)?;
        require_parts(missing.into_iter().map(|(name, _)| name).collect())
    }
}

fn require_parts(missing: Vec<String>) -> Result<(), Halt> {
    if missing.is_empty() { Ok(()) } else { Err(Error::MissingParts(missing).into()) }
}

fn read_folder(root: &Path, sink: &mut Sink) -> Result<(), Halt> {
    let walk = WalkDir::new(root).min_depth(1).max_depth(MAX_FOLDER_DEPTH).into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_litter(&entry.file_name().to_string_lossy())) {
        let path = entry.map_err(io::Error::from)?.into_path();
        if path.is_file() {
            files.push((path.strip_prefix(root).unwrap_or(&path).to_string_lossy().into_owned(), path));
        }
    }
    // A part may have been unpacked, or have got a number as it was downloaded again.
    let names = Vec::from_iter(files.iter().map(|(name, _)| name.clone()));
    read_files(files, sink)?;
    let is_missing = |part: &String| !names.iter().any(|name| name.contains(part.trim_end_matches(".zip")));
    require_parts(sink.parts.drain(..).filter(is_missing).collect())
}

fn read_files(files: Vec<(String, PathBuf)>, sink: &mut Sink) -> Result<(), Halt> {
    let (names, paths) = files.into_iter().unzip();
    Container::Folder(paths).read(&list(names), 0, sink)
}

fn read_zip(bytes: Box<dyn Seekable + '_>, depth: usize, sink: &mut Sink) -> Result<(), Halt> {
    let zip = ZipArchive::new(bytes)?;
    let names = zip.file_names_raw().map(|name| String::from_utf8_lossy(name).into_owned()).collect();
    Container::Zip(zip).read(&list(names), depth, sink)
}

/// What systems and tools leave in a folder.
fn is_litter(name: &str) -> bool {
    (name.starts_with('.') && name != ".") || name == "__MACOSX" || name == "node_modules"
}

/// Whether the folder is the one in Carrel's archive, where a file's name is a title and means nothing.
fn is_titled(folder: &str) -> bool {
    folder == "conversations/" || folder.ends_with("/conversations/")
}

/// Leaves out the user's own documents, which are no part of the history even if they are exports themselves.
fn list(paths: Vec<String>) -> Listing {
    let paths = paths.iter().map(|path| path.replace('\\', "/")).enumerate();
    let split = |(index, mut folder): (usize, String)| {
        let name = folder.split_off(folder.rfind('/').map_or(0, |slash| slash + 1));
        ((folder, name), index)
    };
    let mut listing: Listing = paths.filter(|(_, path)| !path.split('/').any(is_litter)).map(split).collect();
    let archives = listing.keys().filter_map(|(folder, name)| match name.as_str() {
        "memories.txt" => Some(folder.as_str()),
        _ => folder.strip_suffix("conversations/"),
    });
    let documents: HashSet<_> = archives.map(|root| format!("{root}documents/")).collect();
    let has_history = listing.keys().any(|(_, name)| name.starts_with("conversations"));
    listing.retain(|(folder, name), _| {
        let is_upload = has_history && !is_titled(folder) && (name.starts_with("file-") || name.starts_with("file_"));
        !is_upload && !documents.iter().any(|documents| folder.starts_with(documents))
    });
    listing
}

impl Container<'_> {
    fn read(&mut self, listing: &Listing, depth: usize, sink: &mut Sink) -> Result<(), Halt> {
        for ((folder, name), &index) in listing {
            let beside = |name: &str| listing.get(&(folder.clone(), name.to_owned())).copied();
            let before = sink.count;
            let lower = name.to_lowercase();
            let outcome = match (name.as_str(), lower.rsplit_once('.').unwrap_or_default().1) {
                (_, "json") if is_titled(folder) => {
                    self.read_json(index, sink)?;
                    continue;
                }
                (MESSAGES, _) if beside(THREAD).is_some() => continue,
                (THREAD | MESSAGES, _) => self.read_thread(beside(THREAD), beside(MESSAGES), sink),
                (_, "json" | "jsonl") => self.read_json(index, sink),
                (_, "zip") if depth < MAX_ZIP_DEPTH => self.read_inner_zip(index, depth + 1, sink),
                _ => continue,
            };
            let cause = match outcome {
                Err(Halt::Failed(cause)) => cause,
                Err(Halt::Stopped) => return Err(Halt::Stopped),
                Ok(()) => continue,
            };
            let is_thread = name == THREAD || name == MESSAGES;
            if is_thread || lower.starts_with("conversations") || lower.starts_with("chat-export") {
                let part = if is_thread && !folder.is_empty() { folder.trim_end_matches('/') } else { name };
                let part = part.rsplit('/').next().unwrap_or(part).to_owned();
                return Err(Error::InPart { part, cause: Box::new(cause) }.into());
            }
            let is_known =
                matches!(cause, Error::NewerVersion(_) | Error::DamagedConversation(_) | Error::InPart { .. });
            if is_known || sink.count > before {
                return Err(cause.into());
            }
            sink.doubt.get_or_insert(cause);
        }
        Ok(())
    }

    fn open(&mut self, index: usize) -> Result<Box<dyn Read + '_>, Error> {
        Ok(match self {
            Self::Folder(paths) => Box::new(File::open(&paths[index])?),
            Self::Zip(zip) => Box::new(zip.by_index(index)?),
        })
    }

    fn read_json(&mut self, index: usize, sink: &mut Sink) -> Result<(), Halt> {
        stream::read(&mut self.open(index)?, sink)
    }

    fn read_thread(&mut self, thread: Option<usize>, messages: Option<usize>, sink: &mut Sink) -> Result<(), Halt> {
        let mut values = |index: Option<usize>| match index {
            Some(index) => stream::values(&mut self.open(index)?),
            None => Ok(Vec::new()),
        };
        let thread = values(thread)?.pop().unwrap_or_default();
        match jan::draft(&thread, &values(messages)?) {
            Some(draft) => sink.send(Source::Jan, draft.finish()?),
            None => Ok(()),
        }
    }

    fn read_inner_zip(&mut self, index: usize, depth: usize, sink: &mut Sink) -> Result<(), Halt> {
        let bytes: Box<dyn Seekable> = match self {
            Self::Folder(paths) => Box::new(BufReader::new(File::open(&paths[index])?)),
            Self::Zip(zip) => {
                if zip.by_index(index)?.compression() == CompressionMethod::Stored {
                    Box::new(zip.by_index_seek(index)?)
                } else {
                    // A zip is read from its end, which a compressed stream does not allow.
                    let mut copy = tempfile::tempfile()?;
                    io::copy(&mut zip.by_index(index)?, &mut copy)?;
                    Box::new(BufReader::new(copy))
                }
            }
        };
        read_zip(bytes, depth, sink)
    }
}
