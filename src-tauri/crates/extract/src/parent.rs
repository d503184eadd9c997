//! The caller's side: hands a file to a parser, and checks its reply.

use std::path::Path;

use serde::de::DeserializeOwned;
use tokio::sync::mpsc::Receiver;

use crate::child::{Request, Task};
use crate::process::{Parser, Process};
use crate::{Budget, Drawn, Error, Extracted, Highlight, MAX_FILE_BYTES, PlacedWord, Source, Table, Wording};

/// A file on its way to a parser. A large one comes in pieces, so that only the parser holds all of it.
pub struct Input<'a> {
    /// With its first bytes, or all.
    pub source: &'a Source,
    /// The bytes after those.
    pub rest: Option<Receiver<Vec<u8>>>,
    /// One of [`scan_languages`](crate::scan_languages), in which its scans are read. Otherwise it is detected.
    pub language: Option<&'a str>,
    /// Without one, a process is started for this file alone.
    pub parser: Option<&'a Parser>,
}

impl<'a> From<&'a Source> for Input<'a> {
    fn from(source: &'a Source) -> Self {
        Self { source, rest: None, language: None, parser: None }
    }
}

/// Reads `source` in a child process. Dropping the future kills the child.
///
/// `program` must call [`serve`](crate::serve) when its first argument is [`PARSER_ARGUMENT`](crate::PARSER_ARGUMENT).
pub async fn extract(program: &Path, source: impl Into<Input<'_>>) -> Result<Extracted, Error> {
    extract_within(program, source, Budget::default()).await
}

/// [`extract`] with other limits on time and memory.
pub async fn extract_within(program: &Path, source: impl Into<Input<'_>>, budget: Budget) -> Result<Extracted, Error> {
    ask(program, source.into(), budget, Task::Text).await.and_then(checked)
}

/// Reads a CSV file or a spreadsheet as one table, in a child process as [`extract`] does.
///
/// A layout that could put a cell in the wrong row or column, or a record among the column names, is an error.
pub async fn extract_table(program: &Path, source: impl Into<Input<'_>>) -> Result<Table, Error> {
    let table: Table = ask(program, source.into(), Budget::default(), Task::Table).await?;
    let width = table.columns.len();
    let sound = table
        .rows
        .iter()
        .all(|row| [row.cells.len(), row.numbers.len(), row.currencies.len(), row.dates.len()] == [width; 4]);
    sound.then_some(table).ok_or(Error::Crashed)
}

/// Draws a page of a PDF in a child process, as [`extract`] reads it, and finds the ranges on it.
pub async fn draw(program: &Path, source: impl Into<Input<'_>>, highlight: &Highlight) -> Result<Drawn, Error> {
    let drawn: Drawn = ask(program, source.into(), Budget::default(), Task::Draw(highlight.clone())).await?;
    (drawn.areas.len() == highlight.ranges.len()).then_some(drawn).ok_or(Error::Crashed)
}

/// Finds where the words of a text stand on a page of a PDF, in a child process. Those that are not on it are left out.
pub async fn place_words(
    program: &Path,
    source: impl Into<Input<'_>>,
    wording: &Wording,
) -> Result<Vec<PlacedWord>, Error> {
    let words: Vec<PlacedWord> = ask(program, source.into(), Budget::default(), Task::Place(wording.clone())).await?;
    let is_sound = words.iter().all(|word| wording.text.get(word.range.clone()).is_some())
        && words.is_sorted_by(|one, next| one.range.end <= next.range.start);
    is_sound.then_some(words).ok_or(Error::Crashed)
}

async fn ask<T: DeserializeOwned>(program: &Path, input: Input<'_>, budget: Budget, task: Task) -> Result<T, Error> {
    let Input { source, rest, language, parser } = input;
    if source.bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Error::too_large());
    }
    let request = Request {
        name: &source.name,
        password: source.password.as_deref(),
        encoding: source.encoding.as_deref(),
        language,
        budget,
        task,
    };
    let request = postcard::to_stdvec(&request).map_err(|_| Error::Crashed)?;
    let mut process = parser.and_then(Parser::take).map_or_else(|| Process::start(program), Ok)?;
    let reply = process.ask([&request, &source.bytes], rest).await.map_err(|_| Error::Crashed)?;
    let outcome: Result<T, Error> = postcard::from_bytes(&reply).map_err(|_| Error::Crashed)?;
    match parser.filter(|_| outcome.is_ok()) {
        Some(parser) => parser.keep(process),
        None => process.end().await,
    }
    outcome
}

/// Callers slice by the ranges, and the child has met a file that may have been made to mislead it.
fn checked(extracted: Extracted) -> Result<Extracted, Error> {
    let sound = extracted.pages.iter().all(|page| {
        let mut passages = page.passages.iter();
        passages.all(|passage| page.text.get(passage.range.clone()).is_some())
    });
    let passages: usize = extracted.pages.iter().map(|page| page.passages.len()).sum();
    (sound && extracted.outline.iter().all(|entry| entry.passage < passages)).then_some(extracted).ok_or(Error::Crashed)
}
