//! Prepares an Outlook file for `msg_parser`, which knows no code pages and does not look inside
//! attached messages.

use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use cfb::{CompoundFile, Entry};
use encoding_rs::Encoding;

use crate::Error;
use crate::Source;
use crate::formats::{attachments, text};

// Names and numbers from [MS-OXMSG] and [MS-OXPROPS].
pub(super) const PROPERTIES: &str = "__properties_version1.0";
const ATTACHED_MESSAGE: &str = "__substg1.0_3701000D";
const BINARY_HTML: &str = "__substg1.0_10130102";
pub(super) const MESSAGE_CODE_PAGE: u32 = 0x3ffd_0003;
const INTERNET_CODE_PAGE: u32 = 0x3fde_0003;
pub(super) const HEADER_BYTES: usize = 32;

type File<'a> = CompoundFile<Cursor<&'a [u8]>>;

/// The message with all its text in Unicode, and each attached message as a file of its own.
pub(super) fn unpack(bytes: &[u8], source: &Source) -> Result<(Vec<u8>, Vec<Vec<u8>>), Error> {
    let damaged = |_| Error::damaged("msg");
    let mut file = CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    let mut own = streams(&mut file, Path::new("/")).map_err(damaged)?;
    own.retain(|(path, _)| !path.iter().any(|step| step == ATTACHED_MESSAGE));
    to_unicode(&mut own, source)?;

    let storages = file.read_root_storage().map(|entry| entry.path().join(ATTACHED_MESSAGE));
    let mut attached = Vec::new();
    for storage in storages.filter(|path| file.is_storage(path)).collect::<Vec<_>>() {
        let mut streams = streams(&mut file, &storage).map_err(damaged)?;
        // An attached message's properties have a header that is eight bytes shorter.
        for (_, bytes) in streams.iter_mut().filter(|(path, _)| path == Path::new(PROPERTIES)) {
            bytes.splice(..0, [0; 8]);
        }
        attached.push(assemble(&streams).map_err(damaged)?);
    }
    Ok((assemble(&own).map_err(damaged)?, attached))
}

/// Every stream below a storage, by its path from there.
fn streams(file: &mut File, storage: &Path) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let entries: Vec<Entry> = file.walk_storage(storage)?.filter(Entry::is_stream).collect();
    let read = |entry: Entry| {
        let mut bytes = Vec::new();
        file.open_stream(entry.path())?.read_to_end(&mut bytes)?;
        let path = entry.path().strip_prefix(storage).map_err(io::Error::other)?;
        Ok((path.to_owned(), bytes))
    };
    entries.into_iter().map(read).collect()
}

pub(super) fn assemble(streams: &[(PathBuf, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let mut file = CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new()))?;
    for (path, bytes) in streams {
        file.create_storage_all(path.parent().unwrap_or(path))?;
        let mut stream = file.create_stream(path)?;
        stream.write_all(bytes)?;
        stream.flush()?;
    }
    Ok(file.into_inner().into_inner())
}

/// A stream's name ends in its type: `001E` for text in a code page, `001F` for UTF-16.
fn to_unicode(streams: &mut [(PathBuf, Vec<u8>)], source: &Source) -> Result<(), Error> {
    let properties = streams.iter().find(|(path, _)| path == Path::new(PROPERTIES));
    let declared = |tag| code_page(&properties?.1, tag);
    let (message, internet) = (declared(MESSAGE_CODE_PAGE), declared(INTERNET_CODE_PAGE));
    for (path, bytes) in streams {
        let name = path.to_string_lossy();
        let encoding = match &*name {
            BINARY_HTML => internet.or(message),
            name if name.ends_with("001E") => message.or(internet),
            _ => continue,
        };
        let encoded = attachments::inside(source, String::new(), bytes.clone());
        let text = text::decode(&encoded, encoding)?;
        *bytes = text.trim_end_matches('\0').encode_utf16().flat_map(u16::to_le_bytes).collect();
        *path = format!("{}001F", &name[..name.len() - 4]).into();
    }
    Ok(())
}

fn code_page(properties: &[u8], tag: u32) -> Option<&'static Encoding> {
    let mut entries = properties.get(HEADER_BYTES..)?.chunks_exact(16);
    let entry = entries.find(|entry| entry.starts_with(&tag.to_le_bytes()))?;
    codepage::to_encoding(u16::from_le_bytes([entry[8], entry[9]]))
}
