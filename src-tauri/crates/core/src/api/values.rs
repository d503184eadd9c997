//! The small values that requests and responses are made of.

use std::fmt;
use std::str::FromStr;

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::TS;
use uuid::Uuid;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS, sqlx::Type)]
        #[sqlx(transparent)]
        pub struct $name(pub(crate) Uuid);

        impl $name {
            /// A random id, which nothing has yet.
            #[doc(hidden)]
            pub fn random() -> Self {
                Self(Uuid::new_v4())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl FromStr for $name {
            type Err = uuid::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }
    )*};
}

ids! {
    /// Names a workspace.
    WorkspaceId,
    /// Names a member.
    MemberId,
    /// Names a group of members.
    GroupId,
    /// Names a folder.
    FolderId,
    /// Names a document, through all its revisions.
    DocumentId,
    /// Names an import.
    ImportId,
    /// Names a watched folder.
    WatchId,
    /// Names a grant or a denial.
    RuleId,
    /// Names a conversation.
    ConversationId,
    /// Names a message.
    MessageId,
    /// Names a memory.
    MemoryId,
    /// Names a pass. It is no secret, and opens nothing.
    PassId,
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

/// A moment, written as RFC 3339.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, TS, sqlx::Type)]
#[sqlx(transparent)]
pub struct Time(#[ts(type = "string")] i64);

impl Time {
    /// The present moment.
    pub fn now() -> Self {
        jiff::Timestamp::now().into()
    }

    pub(crate) fn in_words(self) -> String {
        jiff::Timestamp::from(self).strftime("%F at %R UTC").to_string()
    }

    /// The moment that lies `span` after this one, or before it if `span` is negative.
    pub(crate) fn plus(self, span: jiff::SignedDuration) -> Self {
        Self(self.0.saturating_add(span.as_millis() as i64))
    }
}

impl From<jiff::Timestamp> for Time {
    fn from(timestamp: jiff::Timestamp) -> Self {
        Self(timestamp.as_millisecond())
    }
}

impl From<Time> for jiff::Timestamp {
    fn from(time: Time) -> Self {
        Self::from_millisecond(time.0).unwrap_or(Self::MAX)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        jiff::Timestamp::from(*self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let advice =
            |_| serde::de::Error::custom("write a date and a time with its offset, such as 2027-01-31T17:00:00Z");
        jiff::Timestamp::deserialize(deserializer).map(Self::from).map_err(advice)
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
    carrel_vault::name_key(one) == carrel_vault::name_key(other)
}

/// A title made into a file's name that leads to no other folder, hides nothing, and is valid on every system.
pub fn safe_file_name(suggested: &str) -> String {
    carrel_exchange::safe_file_name(suggested)
}
