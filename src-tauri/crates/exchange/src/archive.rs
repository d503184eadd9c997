//! Many conversations and documents in one zip.

use std::collections::HashMap;
use std::io::{self, Seek, Write};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use unicode_normalization::UnicodeNormalization;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::{Conversation, Format, safe_file_name, write};

/// Deflate can grow a file a little, so zip64 begins well below the 4 GiB that need it.
const LARGE_FILE_BYTES: u64 = 0xf000_0000;

/// A zip that unpacks on every system without one file replacing another.
pub struct Archive<W: Write + Seek> {
    zip: ZipWriter<W>,
    options: SimpleFileOptions,
    /// For each path in use, as the least exact file system compares it, the last number given to a namesake.
    taken: HashMap<String, usize>,
    /// The path of each folder, by its parent's path and the name that was asked for.
    folders: HashMap<(String, String), String>,
}

impl<W: Write + Seek> Archive<W> {
    /// Begins an empty archive.
    pub fn new(out: W) -> Self {
        let now = TimeZone::system().to_datetime(Timestamp::now());
        let [month, day, hour, minute] = [now.month(), now.day(), now.hour(), now.minute()].map(i8::unsigned_abs);
        let now = DateTime::from_date_and_time(now.year().unsigned_abs(), month, day, hour, minute, 0);
        let options = SimpleFileOptions::default().last_modified_time(now.unwrap_or_default());
        Self { zip: ZipWriter::new(out), options, taken: HashMap::new(), folders: HashMap::new() }
    }

    /// Adds a conversation under `conversations/`, named by its title. In a format that holds one branch, each gets a file.
    pub fn add_conversation(&mut self, format: Format, conversation: &Conversation) -> io::Result<()> {
        let others = if format == Format::Json { Vec::new() } else { conversation.other_branches() };
        for branch in [conversation].into_iter().chain(&others) {
            let mut bytes = Vec::new();
            write(format, branch, &mut bytes)?;
            self.add_file(&["conversations"], &format!("{}.{}", branch.title, format.extension()), &bytes)?;
        }
        Ok(())
    }

    /// Adds a file. Each name is made safe, and one that is in use gets a number.
    pub fn add_file(&mut self, folders: &[&str], name: &str, bytes: &[u8]) -> io::Result<()> {
        self.begin_file(folders, name, bytes.len() as u64)?;
        self.add_bytes(bytes)
    }

    /// Begins a file of so many bytes, which [`add_bytes`](Self::add_bytes) fills.
    pub fn begin_file(&mut self, folders: &[&str], name: &str, length: u64) -> io::Result<()> {
        let mut parent = String::new();
        for folder in folders {
            let key = (parent, (*folder).to_owned());
            parent = self.folders.get(&key).cloned().unwrap_or_else(|| self.claim(&key.0, folder) + "/");
            self.folders.insert(key, parent.clone());
        }
        let path = self.claim(&parent, name);
        Ok(self.zip.start_file(path, self.options.large_file(length >= LARGE_FILE_BYTES))?)
    }

    /// Adds to the file that was begun last.
    pub fn add_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.zip.write_all(bytes)
    }

    /// Takes the file that was begun last out again.
    pub fn drop_file(&mut self) -> io::Result<()> {
        Ok(self.zip.abort_file()?)
    }

    /// What it writes to.
    pub fn out(&self) -> Option<&W> {
        self.zip.get_ref()
    }

    /// Writes the zip's directory, without which it does not open.
    pub fn finish(self) -> io::Result<W> {
        let mut out = self.zip.finish()?;
        out.flush()?;
        Ok(out)
    }

    fn claim(&mut self, parent: &str, name: &str) -> String {
        // Through upper case, so that "ß" meets "ss" and "ς" meets "σ".
        let folded = |path: &str| path.nfd().collect::<String>().to_uppercase().to_lowercase();
        let name = safe_file_name(name);
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let mut path = format!("{parent}{name}");
        let wanted = folded(&path);
        while self.taken.contains_key(&folded(&path)) {
            let number = self.taken.entry(wanted.clone()).or_insert(1);
            *number += 1;
            path = format!("{parent}{stem} ({number}){extension}");
        }
        self.taken.insert(folded(&path), 1);
        path
    }
}
