//! Carrel as a front end sees it.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use tokio::sync::broadcast;

use super::background;
use crate::admin::locking;
use crate::admin::visit::Visit;
use crate::base::Config;
use crate::base::api::{Event, Handle, Ticket, WorkspaceId};
use crate::session::Host;

/// Carrel, for a front end to call. Clones share their sessions.
#[derive(Clone)]
pub struct App(pub(super) Arc<Host>);

/// A live session, for the front end that opened it.
#[derive(Clone, Copy, Serialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct OpenSession {
    pub workspace: WorkspaceId,
    pub handle: Handle,
}

impl App {
    /// An app with every workspace locked.
    pub fn new(config: Config) -> Self {
        Self(Host::new(config, background::start))
    }

    /// Lets one call use paths that the user has picked, dropped or typed.
    pub fn offer(&self, paths: Vec<PathBuf>) -> Ticket {
        self.0.files.offer(paths)
    }

    /// The same for a file to write, where the user has agreed to replace one that is there.
    pub fn offer_to_replace(&self, path: PathBuf) -> Ticket {
        self.0.files.offer_to_replace(path)
    }

    /// Ends every session. Unlike the operation `lock_all`, it leaves the keychain as it is.
    pub async fn lock_all(&self) {
        self.0.lock_all().await;
    }

    #[doc(hidden)]
    pub fn sessions(&self) -> Vec<OpenSession> {
        let shown = self.0.all_sessions().into_iter().filter(|session| !session.is_hidden());
        shown.map(|session| OpenSession { workspace: session.workspace, handle: session.handle }).collect()
    }

    /// Events from now on.
    #[doc(hidden)]
    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.0.events()
    }

    /// Whether the window is a guest's. It then shows no file dialog.
    #[doc(hidden)]
    pub fn has_guest(&self) -> bool {
        Visit::current(&self.0).is_some()
    }

    /// Locks every workspace whenever the screen locks or the computer goes to sleep, if the preferences say so.
    /// It never returns.
    #[doc(hidden)]
    pub async fn lock_when_away(&self) {
        locking::when_away(&self.0).await;
    }

    /// Hides every workspace whenever `note_activity` has not been called for the preferred time. It never returns.
    #[doc(hidden)]
    pub async fn lock_when_idle(&self) {
        locking::when_idle(&self.0).await;
    }

    /// Moves the last activity back, as a sleep of this length does, so that a test need not wait for minutes.
    #[cfg(feature = "test-clock")]
    #[doc(hidden)]
    pub fn add_idle_time(&self, span: std::time::Duration) {
        self.0.activity.add_idle_time(span);
    }
}
