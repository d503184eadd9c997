//! Reads files that the tests make themselves, through a real parser process.

mod containers;
mod drawing;
mod files;
mod limits;
mod mail;
mod markup;
mod numbering;
mod office;
mod old_word;
mod outline;
mod passages;
mod pdf;
mod scans;
mod seen;
mod sheets;
mod sums;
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
    // They are the seeds for fuzzing.
    if let Some(corpus) = std::env::var_os("CARREL_FUZZ_CORPUS").filter(|_| bytes.as_ref().len() < 100_000) {
        let folder = Path::new(&corpus).join(name.rsplit('.').next().unwrap());
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(tempfile::NamedTempFile::new_in(folder).unwrap().keep().unwrap().1, &bytes).unwrap();
    }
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
