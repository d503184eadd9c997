//! Printing results, as JSON or for people.

use std::io::{self, IsTerminal, Write};

use carrel_core::api::Time;
use carrel_words::words;
use serde::Serialize;
use tabwriter::TabWriter;

use crate::failure::{Failure, Result};

/// Text without the control characters through which a document could drive the terminal.
pub fn printable(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_control() || matches!(letter, '\n' | '\t')).collect()
}

pub fn line(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", printable(text))?)
}

pub fn json(value: &impl Serialize) -> Result<()> {
    let mut out = io::stdout().lock();
    serde_json::to_writer(&mut out, value).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

/// Aligned columns under a header, or `empty` without rows.
pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>, empty: &str) -> String {
    let rows: Vec<Vec<String>> = rows.into_iter().map(Vec::from).collect();
    if rows.is_empty() { empty.into() } else { grid(&header.map(str::to_uppercase), &rows) }
}

/// The same for any number of columns.
pub fn grid(header: &[String], rows: &[Vec<String>]) -> String {
    let line = |cells: &[String]| Vec::from_iter(cells.iter().map(|cell| cell.replace(['\t', '\n'], " "))).join("\t");
    let lines: Vec<String> = [header].into_iter().chain(rows.iter().map(Vec::as_slice)).map(line).collect();
    let mut table = TabWriter::new(Vec::new());
    let written = write!(table, "{}", lines.join("\n")).ok();
    written.and_then(|()| String::from_utf8(table.into_inner().ok()?).ok()).unwrap_or_default()
}

/// The name that a variant has in JSON, with spaces.
pub fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().replace('_', " ")
}

/// The words whose condition holds.
pub fn flags<const N: usize>(words: [(bool, &str); N]) -> String {
    words.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect::<Vec<_>>().join(", ")
}

pub fn local_time(time: Time) -> String {
    jiff::Timestamp::from(time).to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%F %T").to_string()
}

pub fn source(name: &str, page: Option<u32>) -> String {
    page.map_or(name.into(), |page| format!("{name}, page {page}"))
}

/// Passes with `--yes`, or when a person at a terminal agrees.
pub fn confirm(yes: bool, warning: &str) -> Result<()> {
    if yes {
        return Ok(());
    }
    if !io::stdin().is_terminal() {
        return Err(Failure::Usage(words!(command_line.needs_yes, warning)));
    }
    eprint!("{warning} Go ahead? [y/N] ");
    let mut reply = String::new();
    io::stdin().read_line(&mut reply)?;
    match reply.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Failure::Invalid(words!(command_line.declined))),
    }
}
