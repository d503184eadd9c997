//! Fuzzes the readers of files. `docs/contributing.md` says how to run it.

use std::io::{Cursor, Read, Write};

use carrel_extract::{Source, read_here};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// Reads a file as text and as a table, and panics unless what comes back holds together.
pub fn check(name: &str, bytes: &[u8]) {
    let (text, table) = read_here(Source { name: name.to_owned(), bytes: bytes.to_vec(), ..Source::default() });
    if let Ok(extracted) = text {
        for page in &extracted.pages {
            assert!(page.passages.iter().all(|passage| page.text.get(passage.range.clone()).is_some()));
            assert!(page.passages.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        }
        let passages: usize = extracted.pages.iter().map(|page| page.passages.len()).sum();
        assert!(passages > 0 && extracted.outline.iter().all(|entry| entry.passage < passages));
    }
    if let Ok(table) = table {
        for row in &table.rows {
            assert_eq!(
                [row.cells.len(), row.numbers.len(), row.currencies.len(), row.dates.len()],
                [table.columns.len(); 4]
            );
        }
    }
}

/// A zipped file with one of its parts changed. A change to its own bytes would only fail a checksum.
pub fn with_changed_part(file: &[u8], choice: usize, change: impl Fn(&mut Vec<u8>)) -> Option<Vec<u8>> {
    let (mut archive, mut changed) =
        (ZipArchive::new(Cursor::new(file)).ok()?, ZipWriter::new(Cursor::new(Vec::new())));
    let chosen = choice.checked_rem(archive.len())?;
    for index in 0..archive.len() {
        let (mut part, mut bytes) = (archive.by_index(index).ok()?, Vec::new());
        part.read_to_end(&mut bytes).ok()?;
        if index == chosen {
            change(&mut bytes);
        }
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        changed.start_file(part.name().ok()?, stored).ok()?;
        changed.write_all(&bytes).ok()?;
    }
    Some(changed.finish().ok()?.into_inner())
}
