//! Turns the bytes of a file into pages of text, cut into passages, or into a table, and draws a cited PDF page.
//!
//! Parsers meet files from anywhere, so they run in a child process that holds no key and has
//! limits on time and memory. [`extract`], [`extract_table`] and [`draw`] start one, and [`serve`] is its `main`.
//!
//! This crate is internal to Carrel: its interface may change in any release.

mod child;
mod clean;
mod drawing;
mod error;
mod formats;
mod group;
mod hyphens;
mod inline;
mod layout;
mod letters;
mod limits;
mod numerals;
mod ocr;
mod origin;
mod outline;
mod pages;
mod parent;
mod passages;
mod process;
mod table;
mod writer;

use std::fmt;
use std::ops::Range;

use carrel_words::Words;
use serde::{Deserialize, Serialize};

pub use child::{PARSER_ARGUMENT, serve};
pub use drawing::{Area, Drawn, Highlight, PlacedWord, Wording};
pub use error::{Cause, Error};
pub use formats::check_start;
pub use limits::{Budget, Limit, MAX_FILE_BYTES};
pub use ocr::scan_languages;
pub use outline::{Entry, EntryKind};
pub use parent::{Input, draw, extract, extract_table, extract_within, place_words};
pub use process::Parser;
pub use table::{Row, Table};

/// Rises whenever the same file may give other text, passages or places. What an earlier reader stored is read again.
pub const READER: u32 = 2;

/// Reads a file as text and as a table in this process, without limits on time and memory. It is for fuzzing alone.
pub fn read_here(source: Source) -> (Result<Extracted, Error>, Result<Table, Error>) {
    (formats::read(source.clone(), 0), formats::read_table(source))
}

/// A file to read.
#[derive(Clone, Default)]
pub struct Source {
    /// The file's name. Its extension decides among the formats that are plain text.
    pub name: String,
    /// The file's content.
    pub bytes: Vec<u8>,
    /// The password of an encrypted file.
    pub password: Option<String>,
    /// An encoding that the user chose, as a label such as `windows-1252` or `shift_jis`.
    pub encoding: Option<String>,
}

// The name, the content and the password are all private, so none of them prints.
impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Source").finish_non_exhaustive()
    }
}

/// The text of a file. It has at least one passage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extracted {
    /// What the file turned out to be: `pdf`, `markdown`, `text` and so on.
    pub format: String,
    /// Every page in order, blank ones too.
    pub pages: Vec<Page>,
    /// Pages that show something that could not be read, such as a scan.
    pub unread_pages: Vec<u32>,
    /// What was left out and why, in words for the user: unread pages, and attachments by name.
    /// Unlike an [`Error`], these are private and must not be logged.
    pub warnings: Vec<Words>,
    /// Its clauses, sections and defined terms, in order.
    pub outline: Vec<Entry>,
    /// Of a message.
    pub sent: Option<Sent>,
}

/// Who sent a message, and when.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sent {
    /// A name and an address, or either. It may be empty.
    pub sender: String,
    /// In seconds since 1970.
    pub time: Option<i64>,
}

/// One page or slide, or all the text of a format without pages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    /// Counts from 1. `None` in a format without pages.
    pub number: Option<u32>,
    /// Plain text. Blank lines part paragraphs, and ` | ` parts the cells of a table's row.
    pub text: String,
    /// In order and without overlap. Together they hold every word of the text, but for page numbers and
    /// the margins that an earlier page has too.
    pub passages: Vec<Passage>,
}

/// A few whole sentences or rows: the unit of search and of citation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    /// Bytes of the page's text.
    pub range: Range<usize>,
    /// Where it stands, for people: a clause, a heading, or a sheet and rows.
    pub place: Option<String>,
    /// What must be indexed and prompted with the text to make sense of it, such as a table's
    /// column names. Usually empty.
    pub context: String,
    /// It is a running header or footer, or a watermark.
    pub is_margin: bool,
}
