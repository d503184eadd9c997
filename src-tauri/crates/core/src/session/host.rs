//! What a process shares among its sessions. There is no current workspace here, and no content.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use carrel_access::{Error, Workspaces};
use tokio::sync::broadcast;

use super::files::Files;
use super::idle::Activity;
use super::unlocked::Session;
use crate::base::api::{Event, Handle};
use crate::base::error::Result;
use crate::base::{Config, locked};

/// Starts the background life of a member's session.
type Animate = fn(Arc<Host>, Arc<Session>);

pub(crate) struct Host {
    pub config: Config,
    pub workspaces: Workspaces,
    pub files: Files,
    pub activity: Activity,
    pub animate: Animate,
    sessions: Mutex<HashMap<Handle, Arc<Session>>>,
    events: broadcast::Sender<Event>,
    shared: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
    locks: AtomicU64,
}

impl Host {
    pub(crate) fn new(config: Config, animate: Animate) -> Arc<Self> {
        let root = config.home.join("workspaces");
        let workspaces = Workspaces::new(root.clone());
        workspaces.sweep();
        Arc::new(Self {
            config,
            workspaces,
            files: Files::new(root),
            activity: Activity::default(),
            animate,
            sessions: Mutex::default(),
            events: broadcast::Sender::new(1024),
            shared: Mutex::default(),
            locks: AtomicU64::new(0),
        })
    }

    /// A feature's state for the whole process. It outlives every lock, so it holds no content.
    pub(crate) fn shared<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let state = locked(&self.shared).entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default())).clone();
        state.downcast().expect("it is kept under its type")
    }

    pub(crate) fn admit(&self, session: Arc<Session>) {
        self.activity.note();
        locked(&self.sessions).insert(session.handle, session);
    }

    pub(crate) fn session(&self, handle: Option<Handle>) -> Result<Arc<Session>> {
        let session = handle.and_then(|handle| locked(&self.sessions).get(&handle).cloned());
        Ok(session.filter(|session| !session.is_hidden()).ok_or(Error::Locked)?)
    }

    /// With the hidden ones.
    pub(crate) fn all_sessions(&self) -> Vec<Arc<Session>> {
        locked(&self.sessions).values().cloned().collect()
    }

    /// Voids the handle and cancels the session's work, at once. [`Session::close`] then drops what it holds.
    pub(crate) fn end(&self, session: &Session) {
        session.ended.cancel();
        if locked(&self.sessions).remove(&session.handle).is_some() && !session.is_hidden() {
            self.announce_lock(session);
        }
    }

    pub(crate) async fn close(&self, sessions: Vec<Arc<Session>>) {
        sessions.iter().for_each(|session| self.end(session));
        for session in sessions {
            session.close().await;
        }
    }

    pub(crate) async fn lock_all(&self) {
        self.locks.fetch_add(1, Ordering::SeqCst);
        self.close(self.all_sessions()).await;
    }

    /// How often all sessions have been ended.
    pub(crate) fn locks(&self) -> u64 {
        self.locks.load(Ordering::SeqCst)
    }

    /// Voids a session's handle at once, and drops its keys when its work has ended.
    pub(crate) fn hide(self: &Arc<Self>, session: Arc<Session>) {
        if !session.hide() {
            return;
        }
        self.announce_lock(&session);
        let host = self.clone();
        tokio::spawn(async move {
            session.ended.run_until_cancelled(session.until_at_rest()).await;
            host.close(vec![session]).await;
        });
    }

    fn announce_lock(&self, session: &Session) {
        // Unused tickets hold paths, which may name the client.
        self.files.forget();
        self.announce(Event::Locked { workspace: session.workspace });
    }

    pub(crate) fn announce(&self, event: Event) {
        // It fails only when nobody listens.
        let _ = self.events.send(event);
    }

    pub(crate) fn events(&self) -> broadcast::Receiver<Event> {
        self.events.subscribe()
    }
}
