//! Writes the JSON of the bundler's configuration.

use std::path::Path;

pub fn text(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        ..' ' => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

pub fn path(path: &Path) -> String {
    text(&path.to_string_lossy())
}

pub fn list(values: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(values).join(", "))
}

pub fn object<Name: AsRef<str>>(fields: impl IntoIterator<Item = (Name, String)>) -> String {
    let fields = fields.into_iter().map(|(name, value)| format!("{}: {value}", text(name.as_ref())));
    format!("{{{}}}", Vec::from_iter(fields).join(", "))
}
