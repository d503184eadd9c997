//! What can fill a placeholder.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Words;

/// The value of a placeholder. Text is shown as it is, and all else in the reader's language.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(untagged)]
#[allow(missing_docs, reason = "each variant is named for what it holds")]
pub enum Parameter {
    Text(String),
    Number(#[ts(type = "number")] serde_json::Number),
    List(Vec<Parameter>),
    Words(Words),
}

macro_rules! conversions {
    ($($($kind:ty),+ => |$value:ident| $parameter:expr;)*) => {$($(
        impl From<$kind> for Parameter {
            fn from($value: $kind) -> Self {
                $parameter
            }
        }
    )+)*};
}

conversions! {
    String => |text| Self::Text(text);
    &str, &String => |text| Self::Text(text.to_owned());
    &Path => |path| Self::Text(path.display().to_string());
    u16, u32, u64, usize, i32, i64 => |number| Self::Number(number.into());
    &u16, &u32, &u64, &usize, &i32, &i64 => |number| Self::Number((*number).into());
    f64 => |number| serde_json::Number::from_f64(number).map_or_else(|| number.to_string().into(), Self::Number);
    Words => |words| Self::Words(words);
    &Words => |words| Self::Words(words.clone());
    &io::Error => |error| Self::Words(error.into());
}

impl<T: Into<Parameter>> FromIterator<T> for Parameter {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
