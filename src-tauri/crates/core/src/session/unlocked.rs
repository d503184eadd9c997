//! One unlock by one member, and all that goes when it ends.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use carrel_access::{Error, Gate};
use tokio::sync::{Notify, OwnedMutexGuard, OwnedRwLockReadGuard, RwLock};
use tokio_util::sync::CancellationToken;

use super::kept::{Holds, Kept, States};
use super::urgency::Urgency;
use crate::base::api::{Handle, PassId, WorkspaceId};
use crate::base::error::Result;
use crate::base::locked;

pub(crate) struct Session {
    pub handle: Handle,
    pub workspace: WorkspaceId,
    pub gate: Gate,
    pub ended: CancellationToken,
    pub urgency: Urgency,
    /// Tells the background that there may be a job to run.
    pub jobs_due: Notify,
    pub upkeep_due: Notify,
    states: States,
    /// Its handle is void, and it lives on only to finish its work.
    hidden: AtomicBool,
    work: Arc<RwLock<()>>,
    passes: Mutex<Vec<Weak<Self>>>,
    closing: tokio::sync::Mutex<()>,
}

impl Session {
    pub(crate) fn new(workspace: WorkspaceId, gate: Gate, ended: CancellationToken) -> Arc<Self> {
        Arc::new(Self {
            handle: Handle::random(),
            workspace,
            gate,
            ended,
            urgency: Urgency::default(),
            jobs_due: Notify::new(),
            upkeep_due: Notify::new(),
            states: States::default(),
            hidden: AtomicBool::new(false),
            work: Arc::default(),
            passes: Mutex::default(),
            closing: Default::default(),
        })
    }

    /// A session for a pass that this one has issued. It has its own state, and ends with this one.
    pub(crate) fn under(&self, pass: PassId) -> Arc<Self> {
        let session = Self::new(self.workspace, self.gate.under(pass), self.ended.child_token());
        let mut passes = locked(&self.passes);
        passes.retain(|other| other.strong_count() > 0);
        passes.push(Arc::downgrade(&session));
        session
    }

    pub(crate) fn passes(&self) -> Vec<Arc<Self>> {
        locked(&self.passes).iter().filter_map(Weak::upgrade).collect()
    }

    /// A feature's state, for one task at a time.
    pub(crate) async fn hold<T: Kept>(&self) -> OwnedMutexGuard<T> {
        self.states.hold().await
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.hidden.load(Ordering::SeqCst)
    }

    /// False if it was hidden already.
    pub(super) fn hide(&self) -> bool {
        !self.hidden.swap(true, Ordering::SeqCst)
    }

    /// Keeps a hidden session's keys for as long as it is held. It fails once the session waits to come to rest.
    pub(crate) fn working(&self) -> Result<OwnedRwLockReadGuard<()>> {
        Ok(self.work.clone().try_read_owned().map_err(|_| Error::Locked)?)
    }

    /// Waits for the work under way, and lets no more begin meanwhile.
    pub(super) async fn until_at_rest(&self) {
        drop(self.work.write().await);
    }

    /// Drops what memory holds of conversations.
    pub(crate) async fn drop_derived(&self) {
        self.states.clear(Holds::DerivedText).await;
    }

    /// Drops every feature's state, and the keys.
    pub(crate) async fn close(&self) {
        // Several tasks may notice the end, and none is to return before it is complete.
        let _alone = self.closing.lock().await;
        for pass in self.passes() {
            Box::pin(pass.close()).await;
        }
        self.states.clear(Holds::Content).await;
        // A lease that is not given up runs out soon enough, so the keys do not wait for this.
        let _ = tokio::time::timeout(Duration::from_secs(1), self.gate.tidy()).await;
        self.gate.close().await;
    }
}
