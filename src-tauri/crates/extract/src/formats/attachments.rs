//! Files inside files: a message's attachments, and the members of an archive, a mailbox or a portfolio.

use std::cell::Cell;
use std::io::{Cursor, Read};

use carrel_words::words;
use zip::ZipArchive;
use zip::result::ZipError;

use super::Omissions;
use crate::limits::{MAX_FILE_BYTES, MAX_PARTS, MAX_UNPACKED_BYTES};
use crate::writer::Writer;
use crate::{Error, Limit, Source};

thread_local! {
    /// The files and bytes that the outermost file has given so far. Each level alone could keep within the limits.
    static UNPACKED: Cell<(usize, u64)> = const { Cell::new((0, 0)) };
}

/// Begins the count for an outermost file.
pub(super) fn begin() {
    UNPACKED.set((0, 0));
}

fn count(files: usize, bytes: u64) -> Result<(), Error> {
    UNPACKED.set((UNPACKED.get().0 + files, UNPACKED.get().1.saturating_add(bytes)));
    match UNPACKED.get() {
        (files, _) if files > MAX_PARTS => Err(Error::TooLarge(Limit::Parts)),
        (_, bytes) if bytes > MAX_UNPACKED_BYTES => Err(Error::TooLarge(Limit::Unpacked)),
        _ => Ok(()),
    }
}

/// The password and the encoding that the user gave for a file serve what it holds too.
pub(super) fn inside(outer: &Source, name: String, bytes: Vec<u8>) -> Source {
    Source { name, bytes, password: outer.password.clone(), encoding: outer.encoding.clone() }
}

/// Reads a file inside one that is `depth` deep. If it cannot be read, that costs a warning and not the outer file.
pub(super) fn attach(
    outer: &Source,
    name: String,
    content: Result<Vec<u8>, Error>,
    depth: usize,
    writer: &mut Writer,
    omitted: &mut Omissions,
) -> Result<(), Error> {
    count(1, content.as_ref().map_or(0, |bytes| bytes.len() as u64))?;
    match content.and_then(|bytes| super::read(inside(outer, name.clone(), bytes), depth + 1)) {
        Ok(extracted) => {
            for warning in &extracted.warnings {
                omitted.warn(words!(warning.in_attachment, name = &name, warning));
            }
            writer.attach(&name, extracted);
        }
        Err(Error::NoText | Error::Empty) => {}
        Err(error) => omitted.attachment(&name, error),
    }
    count(0, 0).and(writer.check_size())
}

pub(super) fn read_zip(
    source: &Source,
    depth: usize,
    writer: &mut Writer,
    omitted: &mut Omissions,
) -> Result<(), Error> {
    let mut archive = ZipArchive::new(Cursor::new(&source.bytes)).map_err(|_| Error::damaged("zip"))?;
    for index in 0..archive.len() {
        let name = archive
            .by_index_raw(index)
            .and_then(|member| Ok(member.name()?.into_owned()))
            .map_err(|_| Error::damaged("zip"))?;
        let is_litter = |step: &str| {
            step.starts_with(['.', '~']) && step.len() > 2 || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&step)
        };
        if name.ends_with('/') || name.split('/').any(is_litter) {
            continue;
        }
        let member = match &source.password {
            Some(password) => archive.by_index_decrypt(index, password.as_bytes()),
            None => archive.by_index(index),
        };
        let content = match member {
            Ok(member) if member.size() > MAX_FILE_BYTES => Err(Error::too_large()),
            Ok(member) => {
                let (size, mut bytes) = (member.size(), Vec::new());
                // One byte more lets the reader reach the end, where it verifies the checksum.
                let is_whole = member.take(size + 1).read_to_end(&mut bytes).ok() == Some(size as usize);
                is_whole.then_some(bytes).ok_or(Error::damaged("zip"))
            }
            Err(ZipError::InvalidPassword) => Err(Error::WrongPassword),
            Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => Err(Error::NeedsPassword),
            Err(ZipError::UnsupportedArchive(cause)) if cause.contains("AES") => Err(Error::UnsupportedEncryption),
            Err(ZipError::Io(_) | ZipError::InvalidArchive(_)) => Err(Error::damaged("zip")),
            Err(_) => Err(Error::Unsupported),
        };
        attach(source, name, content, depth, writer, omitted)?;
    }
    Ok(())
}
