//! Reads files that the tests make themselves, through a real parser process.

mod drawing;
mod files;
mod limits;
mod mail;
mod office;
mod passages;
mod pdf;
mod scans;
mod sheets;
mod tables;
mod text;
mod workbooks;

use std::path::Path;

use carrel_extract::{Error, Extracted, Passage, Source, Table, extract, extract_table};
use carrel_words::Words;

fn parser() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_carrel-read"))
}

fn source(name: &str, bytes: impl AsRef<[u8]>) -> Source {
    Source { name: name.to_owned(), bytes: bytes.as_ref().to_vec(), ..Source::default() }
}

fn english(warnings: &[Words]) -> Vec<String> {
    warnings.iter().map(Words::to_string).collect()
}

fn run<T>(future: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.unwrap().block_on(future)
}

fn attempt(source: &Source) -> Result<Extracted, Error> {
    run(extract(parser(), source))
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Extracted {
    attempt(&source(name, bytes)).unwrap()
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> Error {
    attempt(&source(name, bytes)).unwrap_err()
}

fn table(name: &str, bytes: impl AsRef<[u8]>) -> Result<Table, Error> {
    run(extract_table(parser(), &source(name, bytes)))
}

/// A table's column names and rows, with `|` between cells.
fn lines(table: &Table) -> Vec<String> {
    [&table.columns].into_iter().chain(table.rows.iter().map(|row| &row.cells)).map(|cells| cells.join("|")).collect()
}

fn numbers(table: &Table, column: usize) -> Vec<Option<f64>> {
    table.rows.iter().map(|row| row.numbers[column]).collect()
}

/// The text of a file of one page.
fn text(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let mut pages = read(name, bytes).pages;
    assert_eq!(pages.len(), 1);
    pages.remove(0).text
}

fn passages(extracted: &Extracted) -> Vec<(&str, &Passage)> {
    let pages = extracted.pages.iter();
    let all = pages.flat_map(|page| page.passages.iter().map(|passage| (&page.text[passage.range.clone()], passage)));
    all.collect()
}

fn passage_with<'a>(extracted: &'a Extracted, words: &str) -> &'a Passage {
    let found = passages(extracted).into_iter().find(|(text, _)| text.contains(words));
    found.unwrap_or_else(|| panic!("no passage holds {words:?} in {extracted:?}")).1
}
