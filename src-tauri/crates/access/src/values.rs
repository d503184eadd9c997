//! Ids and times, and the macros that declare what crosses to a front end.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::TS;

/// Declares types that cross to a front end, with the derives that all of them share.
#[macro_export]
macro_rules! data {
    ($($(#[$meta:meta])* pub $kind:ident $name:ident { $($body:tt)* })*) => {$(
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize, ts_rs::TS)]
        #[serde(rename_all = "snake_case")]
        #[allow(missing_docs, reason = "a field is documented where its name does not say it all")]
        $(#[$meta])*
        pub $kind $name { $($body)* }
    )*};
}

/// Declares random ids.
#[macro_export]
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, sqlx::Type)]
        #[derive(serde::Serialize, serde::Deserialize, ts_rs::TS)]
        #[sqlx(transparent)]
        pub struct $name(#[doc(hidden)] pub uuid::Uuid);

        impl $name {
            /// A random id, which nothing has yet.
            #[doc(hidden)]
            pub fn random() -> Self {
                Self(uuid::Uuid::new_v4())
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl std::str::FromStr for $name {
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
    /// Names a folder.
    FolderId,
    /// Names a document, through all its revisions.
    DocumentId,
    /// Names a conversation.
    ConversationId,
    /// Names a review, a note or a chronology.
    DeskId,
    /// Names a message.
    MessageId,
    /// Names a pass. It is no secret, and opens nothing.
    PassId,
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

    /// For English sentences.
    pub fn in_words(self) -> String {
        jiff::Timestamp::from(self).strftime("%F at %R UTC").to_string()
    }

    /// The moment that lies `span` after this one, or before it if `span` is negative.
    pub fn plus(self, span: jiff::SignedDuration) -> Self {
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
