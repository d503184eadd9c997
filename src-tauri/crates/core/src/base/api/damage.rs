//! Checking and repairing a workspace.

use carrel_access::data;
use carrel_words::Words;

use super::{BackupKey, Item, Ticket};

data! {
    /// Reads the whole database and the index, and rebuilds what can be derived. If anything else is damaged, or is
    /// lost and no repair has named it, it fails with `damaged`, and says what and where the last backup is.
    pub struct CheckWorkspace {}

    /// The outcome of a check after which all is sound.
    pub struct Checked {
        /// Something was damaged, and has been rebuilt.
        pub rebuilt: bool,
    }

    /// Copies all that can be read into a sound database, and reads lost text again from its original. For
    /// administrators. After a failure the ticket stays good.
    pub struct RepairWorkspace {
        /// A backup, from which only what is lost is taken.
        pub backup: Option<Ticket>,
        /// Needed if the member's passphrase has changed since that was made.
        pub key: Option<BackupKey>,
    }

    /// Asks what damage has cost, without checking anything.
    pub struct DescribeDamage {}

    /// What damage has cost.
    pub struct Damage {
        pub lost: Vec<Lost>,
        /// For administrators: the databases from before repairs. They hold what has been erased since.
        pub damaged_files: Vec<String>,
    }

    /// Something that cannot be read.
    pub struct Lost {
        /// `null` for what is no document or conversation, or none that the member may know of.
        pub item: Option<Item>,
        pub what: String,
        /// The key and parameters of `what`, which is English.
        pub what_words: Words,
    }

    /// Removes the `damaged_files`. For administrators.
    pub struct DiscardDamagedFiles {}
}

impl Lost {
    pub(crate) fn new(item: Option<Item>, what_words: Words) -> Self {
        Self { item, what: what_words.to_string(), what_words }
    }
}
