//! An error or a warning as data: a key and parameters. Words are made from it only where it is shown.
//!
//! The keys and their English stand in `ui/src/locales/en/errors.json`. The page reads that file beside its
//! translations, and this crate is built from it. `docs/internals/translating.md` says how to add a key.

mod english;
mod parameter;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};

pub use parameter::Parameter;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Makes [`Words`] from a key and its parameters. As in a struct, `limit` is short for `limit = limit`.
///
/// ```
/// # use carrel_words::words;
/// let (first, second) = (2_u32, 5_u32);
/// let unclear = words!(file.unclear_header, first, second = second + 1);
/// assert!(unclear.to_string().starts_with("Row 2 and row 6 could each name the columns."));
/// ```
///
/// A key that the catalogue lacks does not compile, and nor does a parameter that is missing or unknown.
///
/// ```compile_fail,E0425
/// carrel_words::words!(file.nobody_wrote_this);
/// ```
/// ```compile_fail,E0063
/// carrel_words::words!(file.unclear_header, first = 2_u32);
/// ```
#[macro_export]
macro_rules! words {
    ($group:ident.$key:ident) => {{
        let words: $crate::Words = $crate::keys::$group::$key;
        words
    }};
    ($group:ident.$key:ident $(, $name:ident $(= $value:expr)?)+ $(,)?) => {
        $crate::keys::$group::$key { $($name: $crate::words!(@value $name $($value)?)),+ }.words()
    };
    (@value $name:ident) => { $crate::Parameter::from($name) };
    (@value $name:ident $value:expr) => { $crate::Parameter::from($value) };
}

#[doc(hidden)]
#[allow(missing_docs, non_camel_case_types, non_upper_case_globals, reason = "each item is named as its key is")]
pub mod keys {
    include!(concat!(env!("OUT_DIR"), "/keys.rs"));
}

/// An error, a warning or a part of one, as a key of the catalogue `errors.json` and the parameters of its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(remote = "Self")]
pub struct Words {
    #[ts(as = "String")]
    key: Cow<'static, str>,
    parameters: BTreeMap<String, Parameter>,
}

impl Words {
    const fn bare(key: &'static str) -> Self {
        Self { key: Cow::Borrowed(key), parameters: BTreeMap::new() }
    }

    fn with<const N: usize>(key: &'static str, parameters: [(&str, Parameter); N]) -> Self {
        Self { key: key.into(), parameters: parameters.map(|(name, value)| (name.to_owned(), value)).into() }
    }

    /// Text from outside, such as the system's, which is shown as it is in every language.
    pub fn plain(text: impl Into<String>) -> Self {
        words!(general.plain, text = text.into())
    }

    /// The group and the name, as in `file.no_text`.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The value of each placeholder in the key's text.
    pub fn parameters(&self) -> &BTreeMap<String, Parameter> {
        &self.parameters
    }

    /// The form for a column of text.
    pub fn to_stored(&self) -> String {
        serde_json::json!(self).to_string()
    }

    /// Reads a column of text. Workspaces also hold English sentences there, which come back as plain text.
    pub fn from_stored(stored: &str) -> Self {
        serde_json::from_str(stored).unwrap_or_else(|_| Self::plain(stored))
    }
}

// Postcard, which child processes speak, cannot tell one kind of parameter from another. It carries the stored form.
impl Serialize for Words {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => Self::serialize(self, serializer),
            false => serializer.serialize_str(&self.to_stored()),
        }
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => Self::deserialize(deserializer),
            false => Ok(Self::from_stored(&String::deserialize(deserializer)?)),
        }
    }
}

/// So that words can travel in an [`io::Error`].
impl std::error::Error for Words {}

impl From<&io::Error> for Words {
    /// The words that it carries, or a key for the commonest faults, or else the system's text.
    fn from(error: &io::Error) -> Self {
        if let Some(words) = error.get_ref().and_then(|inner| inner.downcast_ref::<Self>()) {
            return words.clone();
        }
        let known = error.raw_os_error().and_then(|code| match error.kind() {
            ErrorKind::NotFound => Some(words!(cause.not_found, code)),
            ErrorKind::PermissionDenied => Some(words!(cause.permission_denied, code)),
            ErrorKind::StorageFull => Some(words!(cause.no_space, code)),
            _ => None,
        });
        // One kind covers several faults, so a key stands in only for the very text that it has.
        let text = error.to_string();
        known.filter(|known| known.to_string() == text).unwrap_or_else(|| Self::plain(text))
    }
}
