//! Whether a session is still there, in whichever process. The system knows, and no clock is asked.

use std::fs;
use std::path::PathBuf;

use uuid::Uuid;

use crate::folder::{Folder, Lock};
use crate::{Database, Result};

const PREFIX: &str = "session-";

/// Shows that a session lives, until it is dropped or its process ends.
pub struct Presence {
    path: PathBuf,
    _claim: Lock,
}

impl Drop for Presence {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Folder {
    fn presence(&self, session: Uuid) -> Result<Option<Presence>> {
        let name = format!("{PREFIX}{session}");
        Ok(self.try_claim(&name)?.map(|claim| Presence { path: self.0.join(name), _claim: claim }))
    }

    /// Removes the files of sessions that were killed.
    pub(crate) fn sweep_presences(&self) {
        for name in self.names() {
            drop(name.strip_prefix(PREFIX).and_then(|id| self.presence(id.parse().ok()?).ok()));
        }
    }
}

impl Database {
    /// `None` if the session is present already.
    pub fn appear(&self, session: Uuid) -> Result<Option<Presence>> {
        self.folder.presence(session)
    }

    /// In doubt, it is.
    pub fn is_present(&self, session: Uuid) -> bool {
        !matches!(self.folder.presence(session), Ok(Some(_)))
    }
}
