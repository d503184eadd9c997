//! Whether the window is a guest's.

use std::sync::{Mutex, Weak};

use crate::base::api::{Time, WorkspaceId};
use crate::base::locked;
use crate::session::{Host, Session};

/// It lasts until its host gives their passphrase, however its session ends.
#[derive(Clone)]
pub(crate) struct Visit {
    pub workspace: WorkspaceId,
    /// The member who let the guest in.
    pub member: String,
    pub until: Time,
    pub session: Weak<Session>,
}

impl Visit {
    pub(crate) fn current(host: &Host) -> Option<Self> {
        locked(&host.shared::<Mutex<Option<Self>>>()).clone()
    }

    pub(super) fn set(host: &Host, visit: Option<Self>) {
        *locked(&host.shared::<Mutex<Option<Self>>>()) = visit;
    }
}
