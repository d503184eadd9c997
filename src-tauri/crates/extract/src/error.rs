//! Why a file could not be read.
//!
//! No message holds a word of the file or its name, so any of them may be logged. That is why the
//! parsers' own messages, which quote their input, are not passed on.

use serde::{Deserialize, Serialize};

use crate::Limit;

const INSTALL_TESSERACT: &str = if cfg!(windows) {
    "winget install UB-Mannheim.TesseractOCR"
} else if cfg!(target_os = "macos") {
    "brew install tesseract"
} else {
    "the packages tesseract-ocr and tesseract-ocr-eng"
};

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

/// Why a file could not be read, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum Error {
    #[error("The file is protected by a password. Enter the password to add it.")]
    NeedsPassword,
    #[error("The password does not open this file. Check it and try again.")]
    WrongPassword,
    #[error("The file has a kind of password that Carrel cannot use. Save a copy without one.")]
    UnusablePassword,
    #[error("The file is empty. If it is still being saved or synced, add it again afterwards.")]
    Empty,
    #[error("The file holds no text.")]
    NoText,
    #[error("Reading scans and images needs Tesseract. Install it ({INSTALL_TESSERACT}) and add the file again.")]
    NeedsTesseract,
    #[error("The scan or image is not legible. Scan it again, or install Tesseract's data for its language.")]
    Illegible,
    #[error("Tesseract failed on the scan or image. Save it again as PNG, or reinstall Tesseract.")]
    TesseractFailed,
    #[error("Carrel does not read this kind of file. Save it as PDF or text and add that.")]
    Unsupported,
    #[error("The file has a kind of encryption that Carrel cannot open. Save a copy without it.")]
    UnsupportedEncryption,
    #[error("The text is not valid {encoding}. Choose the file's encoding, or save it as UTF-8.")]
    Encoding { encoding: String },
    #[error("Carrel does not know that encoding. Choose one such as windows-1252 or shift_jis.")]
    UnknownEncoding,
    #[error("{0}. Split it into smaller files.")]
    TooLarge(Limit),
    #[error("The file is damaged, cut off or not really {format}. Save or download it again.")]
    Damaged { format: String },
    #[error(
        "A quotation mark in row {row} is never closed, so the file is cut off or misquoted. Close it, or export the file again."
    )]
    OpenQuote { row: u32 },
    #[error("The file is not a table of two or more columns. Save it as CSV or as a spreadsheet.")]
    NoTable,
    #[error("Row {row} looks like a record, not like the names of columns. Put a row of names, in words, above it.")]
    NoHeader { row: u32 },
    #[error(
        "Row {first} and row {second} could each name the columns. Keep one such row, with a name for every column."
    )]
    UnclearHeader { first: u32, second: u32 },
    #[error(
        "Row {row} has cells outside the columns that row {header} names. Name every column, and in CSV put a value that holds the separator in quotation marks."
    )]
    TooManyCells { row: u32, header: u32 },
    #[error("Row {row} seems to begin a second table. Move that to a file of its own, or remove the row.")]
    SecondTable { row: u32 },
    #[error(
        "Row {row} seems to head two tables side by side. Move one to a file of its own, or remove the empty column or the repeated names."
    )]
    TablesSideBySide { row: u32 },
    #[error("The file has no page {page}.")]
    NoSuchPage { page: u32 },
    #[error("The parser stopped unexpectedly on this file. Save it again, or in another format.")]
    Crashed,
    #[error("The parser could not be started: {reason}.")]
    NotStarted { reason: String },
}

impl Error {
    /// The error for a file over [`MAX_FILE_BYTES`](crate::MAX_FILE_BYTES).
    pub fn too_large() -> Self {
        Self::TooLarge(Limit::FileSize)
    }

    /// The kind of this error.
    pub fn code(&self) -> Cause {
        match self {
            Self::NeedsPassword | Self::WrongPassword | Self::UnusablePassword => Cause::NeedsPassword,
            Self::Empty | Self::NoText | Self::NeedsTesseract | Self::Illegible => Cause::NoText,
            Self::Unsupported | Self::NoTable | Self::NoHeader { .. } | Self::UnsupportedEncryption => {
                Cause::Unsupported
            }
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
