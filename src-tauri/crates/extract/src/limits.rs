//! Every limit on a file, and the words that name it. `docs/documents.md` lists the same figures.

use std::time::Duration;

use carrel_words::{Words, words};
use serde::{Deserialize, Serialize};

const MEGABYTE: u64 = 1_000_000;

/// The largest file that Carrel reads.
pub const MAX_FILE_BYTES: u64 = 500 * MEGABYTE;
/// The most text in one file, and so the largest file in a format that is all text.
pub(crate) const MAX_TEXT_BYTES: usize = 100 * MEGABYTE as usize;
pub(crate) const MAX_PAGES: usize = 20_000;
pub(crate) const MAX_PIXELS: u64 = 150_000_000;
pub(crate) const MAX_UNPACKED_BYTES: u64 = 2_000 * MEGABYTE;
pub(crate) const MAX_ATTACHMENT_DEPTH: usize = 10;
// These three are the fixed limits of `anydoc`, which tells the formats apart. The readers keep to them too, so that
// there is one figure to state.
pub(crate) const MAX_PART_BYTES: u64 = 128 << 20;
pub(crate) const MAX_PARTS: usize = 100_000;
pub(crate) const MAX_NESTING: usize = 256;

/// What the parser may spend on one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Budget {
    /// Time on the clock. Each scanned page adds the time that its recognition may take.
    pub time: Duration,
    /// Resident memory.
    pub memory_bytes: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { time: Duration::from_secs(180), memory_bytes: 2_000 * MEGABYTE }
    }
}

/// The limit that a file passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Limit {
    /// The size of the file.
    FileSize,
    /// The number of pages or slides.
    Pages,
    /// The amount of text.
    Text,
    /// The size of an image.
    Pixels,
    /// The size of a zipped format once unpacked.
    Unpacked,
    /// The size of one part of a zipped format once unpacked.
    Part,
    /// The number of parts in a zipped format.
    Parts,
    /// The elements, cells or pictures of a text document.
    Content,
    /// The depth of elements inside elements.
    Nesting,
    /// The depth of attachments inside attachments.
    Attachments,
    /// The parser's time.
    Time(Duration),
    /// The parser's memory, in bytes.
    Memory(u64),
}

impl Limit {
    pub(crate) fn words(self) -> Words {
        match self {
            Self::FileSize => words!(limit.file_size, most = MAX_FILE_BYTES / MEGABYTE),
            Self::Pages => words!(limit.pages, most = MAX_PAGES),
            Self::Text => words!(limit.text, most = MAX_TEXT_BYTES as u64 / MEGABYTE),
            Self::Pixels => words!(limit.pixels, most = MAX_PIXELS / 1_000_000),
            Self::Unpacked => words!(limit.unpacked, most = MAX_UNPACKED_BYTES / MEGABYTE),
            Self::Part => words!(limit.part, most = MAX_PART_BYTES >> 20),
            Self::Parts => words!(limit.parts, most = MAX_PARTS),
            Self::Content => words!(limit.content),
            Self::Nesting => words!(limit.nesting, most = MAX_NESTING),
            Self::Attachments => words!(limit.attachments, most = MAX_ATTACHMENT_DEPTH),
            Self::Time(time) => words!(limit.time, most = time.as_secs()),
            Self::Memory(bytes) => words!(limit.memory, most = bytes / MEGABYTE),
        }
    }
}
