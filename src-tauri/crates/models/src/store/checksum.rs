//! Finding damage in an installed model, whose weights would load whatever they are.
//!
//! `NAME.crc32` has the checksum of `NAME.gguf`, and was written when that last matched. It guards against a failing
//! disk, not an attacker: the publisher's hashes were checked at the download.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A file that has not been changed is read again before use after this long.
const TRUSTED_FOR: Duration = Duration::from_secs(24 * 3600);
/// It follows the checksum while the file is known not to match.
const DAMAGED: &str = " damaged";

pub(super) fn record(model: &Path) -> PathBuf {
    model.with_extension("crc32")
}

pub(super) fn of(file: &Path) -> io::Result<String> {
    let (mut reader, mut sum) = (BufReader::with_capacity(1 << 20, File::open(file)?), crc32fast::Hasher::new());
    while let length @ 1.. = reader.fill_buf().inspect(|bytes| sum.update(bytes))?.len() {
        reader.consume(length);
    }
    Ok(format!("{:08x}", sum.finalize()))
}

/// `None` for a file of the user's own, or one that an earlier Carrel installed.
pub(super) fn noted(model: &Path) -> Option<String> {
    Some(fs::read_to_string(record(model)).ok()?.trim_end_matches(DAMAGED).to_owned()).filter(|sum| !sum.is_empty())
}

/// Notes the checksum of `file`, which is about to become `model`.
pub(super) fn note(file: &Path, model: &Path) -> io::Result<()> {
    fs::write(record(model), of(file)?)
}

pub(super) fn forget(model: &Path) {
    let _ = fs::remove_file(record(model));
}

pub(super) fn is_known_as_damaged(model: &Path) -> bool {
    fs::read_to_string(record(model)).is_ok_and(|record| record.ends_with(DAMAGED))
}

/// Reads all of it. `None` if there is nothing to compare it with.
pub(super) fn verify(model: &Path) -> Option<bool> {
    let (expected, found) = (noted(model)?, of(model).ok()?);
    let renew = || File::options().write(true).open(record(model))?.set_modified(std::time::SystemTime::now());
    let _ = match (found == expected, is_known_as_damaged(model)) {
        (true, true) => fs::write(record(model), &expected),
        (false, false) => fs::write(record(model), expected.clone() + DAMAGED),
        _ => renew(),
    };
    Some(found == expected)
}

/// Reads it only if it has been changed, or has not been read for a day.
pub(crate) fn is_damaged(model: &Path) -> bool {
    let written = |file: &Path| file.metadata().and_then(|file| file.modified()).ok();
    let is_fresh = written(&record(model))
        .zip(written(model))
        .is_some_and(|(checked, changed)| changed <= checked && checked.elapsed().is_ok_and(|age| age < TRUSTED_FOR));
    if is_fresh { is_known_as_damaged(model) } else { verify(model) == Some(false) }
}
