//! Small sealed files beside the database, for what must be kept while the database cannot be written: another
//! process has it, or the table is damaged. They belong to a generation, and a rotation takes them along.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use chacha20poly1305::aead::Aead;
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use hkdf::Hkdf;
use sha2::Sha256;
use zeroize::Zeroizing;

use crate::database_key::DatabaseKey;
use crate::folder::{Folder, Lock};
use crate::wiping::apart;
use crate::{Database, Result, connection, random};

/// A note that has been written or read.
pub struct Note {
    /// What it says.
    pub contents: Vec<u8>,
    path: PathBuf,
}

impl Note {
    /// After a rotation this misses it, so reading a note twice must do no harm.
    pub fn remove(&self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn prefix(generation: u64) -> String {
    format!("data-{generation}.db-note-")
}

fn cipher(key: &DatabaseKey) -> XChaCha20Poly1305 {
    let mut derived = Zeroizing::new([0; 32]);
    Hkdf::<Sha256>::new(None, key.literal()).expand(b"carrel notes", &mut *derived).expect("32 bytes are not too many");
    XChaCha20Poly1305::new((&*derived).into())
}

impl Folder {
    /// In the order in which they were written, without the prefix.
    fn note_names(&self, generation: u64, kind: &str) -> Vec<String> {
        let prefix = prefix(generation);
        let names = self.names().filter_map(|name| name.strip_prefix(&prefix).map(String::from));
        let mut names = Vec::from_iter(names.filter(|name| name.starts_with(kind)));
        names.sort();
        names
    }

    fn write_note(&self, generation: u64, key: &DatabaseKey, name: &str, contents: Vec<u8>) -> Result<Note> {
        let (path, nonce) = (self.0.join(prefix(generation) + name), random::<24>()?);
        let sealed = apart(|| cipher(key).encrypt(&nonce.into(), contents.as_slice())).map_err(io::Error::other)?;
        let note = Note { contents, path };
        note.remove();
        let written =
            connection::create_file(&note.path).and_then(|mut file| file.write_all(&[&nonce[..], &sealed].concat()));
        written.inspect_err(|_| note.remove())?;
        Ok(note)
    }

    /// `None` for one that is still being written, or that a crash cut short.
    fn read_note(&self, generation: u64, key: &DatabaseKey, name: &str) -> Option<Note> {
        let path = self.0.join(prefix(generation) + name);
        let bytes = fs::read(&path).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<24>()?;
        Some(Note { contents: apart(|| cipher(key).decrypt(nonce.into(), sealed).ok())?, path })
    }

    pub(crate) fn carry_notes(
        &self,
        generation: u64,
        old: &DatabaseKey,
        new: &DatabaseKey,
        _alone: &Lock,
    ) -> Result<()> {
        for name in self.note_names(generation, "") {
            if let Some(note) = self.read_note(generation, old, &name) {
                self.write_note(generation + 1, new, &name, note.contents)?;
            }
        }
        Ok(())
    }
}

impl Database {
    /// Leaves a note. It waits for no writer, and survives the death of the process.
    pub async fn leave_note(&self, kind: &str, contents: Vec<u8>) -> Result<Note> {
        let lock = self.folder.lock_shared().await?;
        let current = self.current(&lock).await?;
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        let name = format!("{kind}-{time:014x}{}", hex::encode(random::<4>()?));
        self.folder.write_note(current.number, &current.key, &name, contents)
    }

    /// The oldest notes of a kind.
    pub async fn notes(&self, kind: &str, most: usize) -> Result<Vec<Note>> {
        let lock = self.folder.lock_shared().await?;
        let current = self.current(&lock).await?;
        let names = self.folder.note_names(current.number, kind);
        Ok(names
            .iter()
            .filter_map(|name| self.folder.read_note(current.number, &current.key, name))
            .take(most)
            .collect())
    }
}
