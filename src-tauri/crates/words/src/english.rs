//! English, for the command line, for models, and for the `message` beside each key.

use std::fmt::{self, Display, Formatter};

use crate::{Parameter, Words};

static ENGLISH: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/english.rs"));

impl Words {
    fn english(&self) -> Option<&'static str> {
        let form = if self.parameters.get("count") == Some(&1.into()) { "_one" } else { "_other" };
        let fits = |key: &str| key.strip_prefix(self.key()).is_some_and(|rest| rest.is_empty() || rest == form);
        ENGLISH.iter().find(|(key, _)| fits(key)).map(|(_, text)| *text)
    }
}

impl Display for Words {
    /// Only the catalogue's text is searched for placeholders, so a parameter that looks like one stays as it is.
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let Some(mut rest) = self.english() else {
            // Another version stored it.
            formatter.write_str(self.key())?;
            return self.parameters.iter().try_for_each(|(name, value)| write!(formatter, "; {name}: {value}"));
        };
        while let Some((before, after)) = rest.split_once("{{")
            && let Some((placeholder, after)) = after.split_once("}}")
        {
            formatter.write_str(before)?;
            match self.parameters.get(placeholder.trim_end_matches(", number")) {
                Some(value) => write!(formatter, "{value}")?,
                None => formatter.write_str("…")?,
            }
            rest = after;
        }
        formatter.write_str(rest)
    }
}

impl Display for Parameter {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text),
            Self::Number(number) => number.fmt(formatter),
            Self::List(items) => formatter.write_str(&Vec::from_iter(items.iter().map(Self::to_string)).join(", ")),
            Self::Words(words) => words.fmt(formatter),
        }
    }
}
