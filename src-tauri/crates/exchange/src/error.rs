//! Why an export cannot be read. No message quotes the export's text.

use std::io;

use zip::result::ZipError;

use crate::read::MAX_CONVERSATION_BYTES;

/// Why an export cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Nothing is at the path.
    #[error("There is no such file or folder.")]
    Missing,
    /// The file system refused.
    #[error("The export could not be read: {0}.")]
    Unreadable(io::ErrorKind),
    /// Nothing in it is a conversation.
    #[error(
        "No conversations were found. Choose the zip, folder or JSON file that ChatGPT, Claude, Open WebUI or Jan \
         hands out, or an export of Carrel in the JSON format."
    )]
    NotAnExport,
    /// The JSON ends in the middle.
    #[error("The export is cut short. Download or copy it again.")]
    CutShort,
    /// The JSON breaks its grammar.
    #[error("The export is not valid JSON in UTF-8, at line {line}, column {column}. Download or copy it again.")]
    InvalidJson {
        /// From 1.
        line: usize,
        /// From 1.
        column: usize,
    },
    /// The conversation at this place in its file, from 1, has fields that make no sense.
    #[error("Conversation {0} of the export is damaged. Export it again.")]
    DamagedConversation(usize),
    /// One conversation is above the limit.
    #[error("A conversation in the export is larger than {} MB.", MAX_CONVERSATION_BYTES / 1_000_000)]
    TooLarge,
    /// The zip has no directory, or its bytes do not unpack.
    #[error("The zip file is damaged or cut short. Download or copy it again.")]
    DamagedZip,
    /// The zip needs more than deflate.
    #[error("The zip file has a password or an unusual compression. Unpack it, and import the folder.")]
    UnsupportedZip,
    /// Carrel's JSON, in this later version.
    #[error("The export is from a newer Carrel (format version {0}). Update Carrel to import it.")]
    NewerVersion(u64),
    /// The fault lies in one of many files.
    #[error("{part}: {cause}")]
    InPart {
        /// A name that the product chose, never a title.
        part: String,
        /// What is wrong with it.
        cause: Box<Error>,
    },
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            io::ErrorKind::FileTooLarge => Self::TooLarge,
            // What a wrong checksum and a broken deflate stream give.
            io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof => Self::DamagedZip,
            kind => Self::Unreadable(kind),
        }
    }
}

impl From<ZipError> for Error {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => Self::UnsupportedZip,
            _ => Self::DamagedZip,
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        match error.io_error_kind() {
            Some(kind) => io::Error::from(kind).into(),
            None if error.is_eof() => Self::CutShort,
            None => Self::InvalidJson { line: error.line(), column: error.column() },
        }
    }
}
