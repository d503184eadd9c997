//! Backups.

use carrel_access::data;
use carrel_words::Words;

use super::{Secret, Ticket, Time};

data! {
    /// Writes the whole workspace to the picked file, encrypted, and verifies it. For administrators.
    pub struct BackUp {
        pub ticket: Ticket,
    }

    /// A backup that was written and verified.
    pub struct Backup {
        pub path: String,
        pub time: Time,
        /// False if its file is gone or out of reach, or another has taken its name.
        pub is_there: bool,
    }

    /// Asks for the schedule and the backups. For administrators.
    pub struct DescribeBackups {}

    /// The state of a workspace's backups.
    pub struct Backups {
        pub schedule: Option<BackupSchedule>,
        /// Why the last scheduled backup failed, until one works.
        pub failure: Option<String>,
        /// The key and parameters of `failure`, which is English.
        pub failure_words: Option<Words>,
        /// Newest first.
        pub known: Vec<Backup>,
    }

    /// Backups that are made while an administrator has the workspace unlocked. One that was missed runs at unlock.
    pub struct BackupSchedule {
        pub directory: String,
        pub every_days: u32,
        /// Older scheduled backups than the newest this many are removed, unless there is a hold.
        pub keep: u32,
        pub next: Time,
    }

    /// Sets the schedule. For administrators.
    pub struct ScheduleBackups {
        /// A picked directory; by default, the one so far.
        pub directory: Option<Ticket>,
        /// From 1 to 365, or 0 to end the schedule.
        pub every_days: u32,
        /// From 1 to 1,000.
        pub keep: u32,
    }

    /// Does what is due: retention, emptying the Trash, and a scheduled backup. A window's session does it unasked.
    pub struct RunUpkeep {}

    /// The same, unless that would mean waiting for another writer.
    pub struct RunUpkeepIfFree {}

    /// Makes a new, locked workspace from a backup, with its schedule off. It never overwrites one. After a failure
    /// the ticket stays good.
    pub struct RestoreWorkspace {
        pub ticket: Ticket,
        /// By default, the name that it had. One that is in use is refused.
        pub name: Option<String>,
        pub key: BackupKey,
    }

    /// What opens a backup: a secret of the time at which it was made.
    #[serde(tag = "kind")]
    pub enum BackupKey {
        Passphrase { member: Option<String>, passphrase: Secret },
        /// Follow with `recover` to set a new passphrase.
        RecoveryKey { recovery_key: Secret },
    }
}
