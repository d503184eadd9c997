//! What has changed between two texts, word by word. Wrapping and the numbers of clauses are no change, and text that
//! stands somewhere else has moved.
//!
//! ```
//! use carrel_redline::{Version, compare};
//!
//! let version = |text| Version { text, labels: &[] };
//! let redline = compare(version("The buyer shall\npay."), version("The buyer may pay."), |_| false);
//! assert_eq!((&*redline.changes[0].removed, &*redline.changes[0].added), ("shall", "may"));
//! ```
//!
//! This crate is internal to Carrel: its interface may change in any release.

mod marking;
mod moves;
mod numbering;
mod side;
mod steps;

use std::ops::Range;

use side::Side;

/// One of the two texts.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    /// Without running headers and page numbers.
    pub text: &'a str,
    /// In order.
    pub labels: &'a [Label],
}

/// The number that opens a clause.
#[derive(Clone, Debug)]
pub struct Label {
    /// Bytes of the text, such as those of `(b)`.
    pub range: Range<usize>,
    /// As it is cited, such as `10.2(b)`.
    pub number: String,
}

/// Both texts in one.
#[derive(Debug, Default)]
pub struct Redline {
    /// In the order of the new text.
    pub changes: Vec<Change>,
    /// With the wrapping and the numbers of the new text.
    pub paragraphs: Vec<Vec<Run>>,
    /// The old and the new number of each clause that has another.
    pub renumbered: Vec<(String, String)>,
}

/// Words that were removed, added or both, or else a stretch that has moved.
#[derive(Debug, PartialEq, Eq)]
pub struct Change {
    /// Both texts are then the stretch as it is now. What changed inside it follows as changes of its own.
    pub is_move: bool,
    /// The changed words alone.
    pub removed: String,
    /// The changed words alone.
    pub added: String,
    /// Where it is in the old text and in the new, in bytes.
    pub at: [usize; 2],
}

/// A stretch of a paragraph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// What has become of it.
    pub mark: Mark,
    /// On one line.
    pub text: String,
    /// Its place among the changes.
    pub change: Option<usize>,
}

/// What has become of some words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// They are in both texts.
    Same,
    /// They are in the old text alone.
    Removed,
    /// They are in the new text alone.
    Added,
    /// Where they were.
    MovedAway,
    /// Where they are now.
    MovedHere,
    /// They were dropped from a stretch that has moved, and stand under `MovedAway` too.
    RemovedInMove,
}

/// `cites` says whether a word in lower case goes before the number of a clause. A reference that only follows its
/// clause's new number is no change.
pub fn compare(old: Version<'_>, new: Version<'_>, cites: impl Fn(&str) -> bool) -> Redline {
    let sides = [Side::of(old), Side::of(new)];
    let mut steps = steps::between(&sides);
    let renumbered = numbering::settle(&sides, &mut steps, cites);
    Redline { renumbered, ..marking::redline(&sides, &steps) }
}
