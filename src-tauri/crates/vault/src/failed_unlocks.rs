//! The unlocks that have failed since the last that worked. Nobody has a key then, so they are noted beside the key file.

use std::fs::{self, File};
use std::io::Write;
use std::time::SystemTime;

use uuid::Uuid;

use crate::{Result, Vault};

/// It grows by a byte for each, and was last changed at the latest.
const NAME: &str = "failed-unlocks";

impl Vault {
    /// Counts one more.
    pub fn note_failed_unlock(&self, id: Uuid) -> Result<()> {
        Ok(File::options().append(true).create(true).open(self.folder(id)?.0.join(NAME))?.write_all(b".")?)
    }

    /// How many there were, and when the last was. Of several who ask at once, one is told.
    pub fn take_failed_unlocks(&self, id: Uuid) -> Option<(u64, SystemTime)> {
        let path = self.place(id).0.join(NAME);
        let taken = path.with_extension(Uuid::new_v4().to_string());
        fs::rename(path, &taken).ok()?;
        let found = fs::metadata(&taken);
        let _ = fs::remove_file(taken);
        found.and_then(|found| Ok((found.len(), found.modified()?))).ok().filter(|(count, _)| *count > 0)
    }
}
