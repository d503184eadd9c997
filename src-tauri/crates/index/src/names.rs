//! The names of files and of their folders, by the parts that they are of.

use std::collections::{BTreeSet, HashMap};

use crate::PartKey;
use crate::analysis::{Kind, words};
use crate::query::plain_words;

/// What a typed search knows of names.
#[derive(Default)]
pub struct Names {
    /// For each word, in ascending order.
    pub(crate) parts: HashMap<String, Vec<PartKey>>,
    pub(crate) files: HashMap<PartKey, Name>,
}

pub(crate) struct Name {
    file: Box<str>,
    folder: Box<str>,
    /// Those of the file, as a phrase is compared with them.
    pub words: Box<[(String, Kind)]>,
}

/// A file's name without its extension.
pub fn file_stem(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, extension)| extension.len() <= 5).map_or(name, |(stem, _)| stem)
}

fn terms(file: &str, folder: &str) -> BTreeSet<String> {
    let all = words(&format!("{}\n{folder}", file_stem(file))).into_iter();
    all.filter(|word| !matches!(word.kind, Kind::Name | Kind::Accented)).map(|word| word.text).collect()
}

impl Names {
    /// Adds or replaces a part's. One that has not changed costs next to nothing.
    pub fn set(&mut self, part: PartKey, file: &str, folder: &str) {
        if self.files.get(&part).is_some_and(|name| (&*name.file, &*name.folder) == (file, folder)) {
            return;
        }
        self.remove(part);
        for term in terms(file, folder) {
            let parts = self.parts.entry(term).or_default();
            parts.insert(parts.partition_point(|other| *other < part), part);
        }
        self.files.insert(part, Name { file: file.into(), folder: folder.into(), words: plain_words(file).into() });
    }

    /// Forgets a part's.
    pub fn remove(&mut self, part: PartKey) {
        let Some(name) = self.files.remove(&part) else { return };
        for term in terms(&name.file, &name.folder) {
            let Some(parts) = self.parts.get_mut(&term) else { continue };
            if let Ok(at) = parts.binary_search(&part) {
                parts.remove(at);
            }
            if parts.is_empty() {
                self.parts.remove(&term);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_replaced_or_removed_leaves_no_word_behind() {
        let (mut changed, mut fresh) = (Names::default(), Names::default());
        changed.set(3, "Harbour lease.pdf", "Leases");
        changed.set(2, "Mill survey.pdf", "Secret");
        changed.set(1, "Orchard lease.pdf", "Drafts");
        changed.set(1, "Orchard lease 2026.pdf", "Leases");
        changed.remove(2);
        fresh.set(1, "Orchard lease 2026.pdf", "Leases");
        fresh.set(3, "Harbour lease.pdf", "Leases");
        assert_eq!(changed.parts["lease"], [1, 3]);
        assert_eq!(changed.parts, fresh.parts);
        assert_eq!(changed.files.len(), 2);
    }
}
