//! The small values that requests and responses are made of.

use std::fmt;

use carrel_access::ids;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize, Serializer};
use ts_rs::TS;
use uuid::Uuid;

ids! {
    /// Names a group of members.
    GroupId,
    /// Names an import.
    ImportId,
    /// Names a watched folder.
    WatchId,
    /// Names a grant or a denial.
    RuleId,
    /// Names a memory.
    MemoryId,
    /// Names a column of a review.
    ColumnId,
    /// Names a saved set of columns.
    ColumnSetId,
    /// Stands, for one use, for files that the user picked or dropped. The page never names a path.
    Ticket,
}

/// Stands for one unlock by one member. It lives only in memory, and prints as nothing.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Handle(Uuid);

impl Handle {
    pub(crate) fn random() -> Self {
        Self(Uuid::new_v4())
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Handle")
    }
}

/// A passphrase, password or key. It is wiped when dropped, and prints as nothing.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct Secret(#[ts(type = "string")] pub SecretString);

impl Serialize for Secret {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.expose_secret())
    }
}

impl From<&str> for Secret {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

/// A stretch of a text, counted in UTF-16 code units as JavaScript counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Span {
    /// Where it begins.
    pub start: u32,
    /// Where the text after it begins.
    pub end: u32,
}

impl Span {
    pub(crate) fn of(text: &str, bytes: std::ops::Range<usize>) -> Option<Self> {
        let units = |part: &str| part.encode_utf16().count() as u32;
        let start = units(text.get(..bytes.start)?);
        Some(Self { start, end: start + units(text.get(bytes)?) })
    }
}

/// Whether two names of workspaces, members or groups count as one: case and the form of accents do not matter.
pub fn same_name(one: &str, other: &str) -> bool {
    carrel_access::name_key(one) == carrel_access::name_key(other)
}

/// A title made into a file's name that leads to no other folder, hides nothing, and is valid on every system.
pub fn safe_file_name(suggested: &str) -> String {
    carrel_exchange::safe_file_name(suggested)
}
