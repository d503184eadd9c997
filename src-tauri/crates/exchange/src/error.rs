//! Why an export cannot be read. No message quotes the export's text.

use std::io;

use carrel_words::{Parameter, Words, words};
use zip::result::ZipError;

use crate::read::MAX_CONVERSATION_BYTES;

/// Why an export cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words())]
pub enum Error {
    /// Nothing is at the path.
    Missing,
    /// The file system refused.
    Unreadable(io::ErrorKind),
    /// Nothing in it is a conversation.
    NotAnExport,
    /// The JSON ends in the middle.
    CutShort,
    /// The JSON breaks its grammar.
    InvalidJson {
        /// From 1.
        line: usize,
        /// From 1.
        column: usize,
    },
    /// The conversation at this place in its file, from 1, has fields that make no sense.
    DamagedConversation(usize),
    /// One conversation is above the limit.
    TooLarge,
    /// The zip has no directory, or its bytes do not unpack.
    DamagedZip,
    /// The zip needs more than deflate.
    UnsupportedZip,
    /// Carrel's JSON, in this later version.
    NewerVersion(u64),
    /// These files of its manifest are not beside it.
    MissingParts(Vec<String>),
    /// The fault lies in one of many files.
    InPart {
        /// A name that the product chose, never a title.
        part: String,
        /// What is wrong with it.
        cause: Box<Error>,
    },
}

impl Error {
    /// The key and parameters of this error.
    pub fn words(&self) -> Words {
        match self {
            Self::Missing => words!(exchange.missing),
            Self::Unreadable(kind) => words!(exchange.unreadable, cause = kind.to_string()),
            Self::NotAnExport => words!(exchange.not_an_export),
            Self::CutShort => words!(exchange.cut_short),
            Self::InvalidJson { line, column } => words!(exchange.invalid_json, line, column),
            Self::DamagedConversation(number) => words!(exchange.damaged_conversation, number),
            Self::TooLarge => words!(exchange.too_large, most = MAX_CONVERSATION_BYTES / 1_000_000),
            Self::DamagedZip => words!(exchange.damaged_zip),
            Self::UnsupportedZip => words!(exchange.unsupported_zip),
            Self::NewerVersion(version) => words!(exchange.newer_version, version),
            Self::MissingParts(names) => words!(exchange.missing_parts, names = Parameter::from_iter(names)),
            Self::InPart { part, cause } => words!(exchange.in_part, part, cause = cause.words()),
        }
    }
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
