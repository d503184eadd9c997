//! Why a file could not be read.
//!
//! No message holds a word of the file or its name, so any of them may be logged. That is why the
//! parsers' own messages, which quote their input, are not passed on.

use carrel_words::{Words, words};
use serde::{Deserialize, Serialize};

use crate::Limit;

/// The kind of an [`Error`], for scripts and for choosing what to offer the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The file opens with the right password.
    NeedsPassword,
    /// The file is sound, and no text was found in it.
    NoText,
    /// Carrel does not read this kind of file.
    Unsupported,
    /// The file opens with the right encoding.
    Encoding,
    /// The file passes a limit.
    TooLarge,
    /// The file is damaged, or the parser failed.
    Unreadable,
}

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the catalogue has the words of each variant")]
#[error("{}", self.words())]
pub enum Error {
    NeedsPassword,
    WrongPassword,
    UnusablePassword,
    Empty,
    NoText,
    NeedsTesseract,
    Illegible,
    NeedsLanguage { pack: String },
    TesseractFailed,
    Unsupported,
    UnsupportedEncryption,
    UnsupportedPicture,
    Encoding { encoding: String },
    UnknownEncoding,
    TooLarge(Limit),
    Damaged { format: String },
    OpenQuote { row: u32 },
    NoTable,
    NoHeader { row: u32 },
    UnclearHeader { first: u32, second: u32 },
    TooManyCells { row: u32, header: u32 },
    SecondTable { row: u32 },
    TablesSideBySide { row: u32 },
    NoSuchPage { page: u32 },
    Crashed,
    NotStarted { reason: String },
}

impl Error {
    /// The key and parameters of this error.
    pub fn words(&self) -> Words {
        match self {
            Self::NeedsPassword => words!(file.needs_password),
            Self::WrongPassword => words!(file.wrong_password),
            Self::UnusablePassword => words!(file.unusable_password),
            Self::Empty => words!(file.empty),
            Self::NoText => words!(file.no_text),
            Self::NeedsTesseract => words!(file.needs_tesseract, how = install_tesseract()),
            Self::Illegible => words!(file.illegible),
            Self::NeedsLanguage { pack } => words!(file.needs_language, pack),
            Self::TesseractFailed => words!(file.tesseract_failed),
            Self::Unsupported => words!(file.unsupported),
            Self::UnsupportedEncryption => words!(file.unsupported_encryption),
            Self::UnsupportedPicture => words!(file.unsupported_picture),
            Self::Encoding { encoding } => words!(file.encoding, encoding),
            Self::UnknownEncoding => words!(file.unknown_encoding),
            Self::TooLarge(limit) => limit.words(),
            Self::Damaged { format } => words!(file.damaged, format),
            Self::OpenQuote { row } => words!(file.open_quote, row),
            Self::NoTable => words!(file.no_table),
            Self::NoHeader { row } => words!(file.no_header, row),
            Self::UnclearHeader { first, second } => words!(file.unclear_header, first, second),
            Self::TooManyCells { row, header } => words!(file.too_many_cells, row, header),
            Self::SecondTable { row } => words!(file.second_table, row),
            Self::TablesSideBySide { row } => words!(file.tables_side_by_side, row),
            Self::NoSuchPage { page } => words!(file.no_such_page, page),
            Self::Crashed => words!(file.crashed),
            Self::NotStarted { reason } => words!(file.not_started, cause = reason),
        }
    }

    /// The error for a file over [`MAX_FILE_BYTES`](crate::MAX_FILE_BYTES).
    pub fn too_large() -> Self {
        Self::TooLarge(Limit::FileSize)
    }

    /// The kind of this error.
    pub fn code(&self) -> Cause {
        match self {
            Self::NeedsPassword | Self::WrongPassword | Self::UnusablePassword => Cause::NeedsPassword,
            Self::Empty | Self::NoText | Self::NeedsTesseract | Self::Illegible | Self::NeedsLanguage { .. } => {
                Cause::NoText
            }
            Self::Unsupported
            | Self::UnsupportedPicture
            | Self::NoTable
            | Self::NoHeader { .. }
            | Self::UnsupportedEncryption => Cause::Unsupported,
            Self::Encoding { .. } | Self::UnknownEncoding => Cause::Encoding,
            Self::TooLarge(_) => Cause::TooLarge,
            Self::Damaged { .. }
            | Self::OpenQuote { .. }
            | Self::UnclearHeader { .. }
            | Self::TooManyCells { .. }
            | Self::SecondTable { .. }
            | Self::TablesSideBySide { .. }
            | Self::NoSuchPage { .. }
            | Self::TesseractFailed
            | Self::Crashed
            | Self::NotStarted { .. } => Cause::Unreadable,
        }
    }

    pub(crate) fn damaged(format: &str) -> Self {
        Self::Damaged { format: format.to_uppercase() }
    }

    /// The error for an encrypted file that `password` did not open.
    pub(crate) fn locked(password: Option<&str>) -> Self {
        password.map_or(Self::NeedsPassword, |_| Self::WrongPassword)
    }
}

fn install_tesseract() -> Words {
    if cfg!(windows) {
        Words::plain("winget install UB-Mannheim.TesseractOCR")
    } else if cfg!(target_os = "macos") {
        Words::plain("brew install tesseract")
    } else {
        words!(file.tesseract_packages)
    }
}
