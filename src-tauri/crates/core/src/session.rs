//! One unlock by one member, and all that goes when it ends.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use carrel_models::Worker;
use tokio::sync::{Notify, OwnedRwLockReadGuard, RwLock};
use tokio_util::sync::CancellationToken;

use crate::access::Gate;
use crate::answer::Writing;
use crate::api::{Handle, PassId, WorkspaceId};
use crate::call::Call;
use crate::context::Carried;
use crate::conversations::history::HistoryIndex;
use crate::error::{Fault, Result};
use crate::search::Projection;
use crate::{App, Sink, background, jobs};

pub(crate) struct Session {
    pub handle: Handle,
    pub workspace: WorkspaceId,
    pub gate: Gate,
    pub ended: CancellationToken,
    pub worker: Arc<Worker>,
    pub projection: tokio::sync::Mutex<Projection>,
    pub writing: Writing,
    pub history: tokio::sync::Mutex<HistoryIndex>,
    /// The prompt that the built-in model read last.
    pub carried: Mutex<Option<Carried>>,
    /// Held while a file is read, vectors are made, or a model does a job: a lease keeps out only other sessions.
    pub reading: tokio::sync::Mutex<()>,
    pub embedding: tokio::sync::Mutex<()>,
    pub deriving: tokio::sync::Mutex<()>,
    /// Tells the background that there may be a job to run.
    pub jobs_due: Notify,
    pub upkeep_due: Notify,
    /// Its handle is void, and it lives on only to finish its work.
    hidden: AtomicBool,
    work: Arc<RwLock<()>>,
    passes: Mutex<Vec<Weak<Self>>>,
    closing: tokio::sync::Mutex<()>,
}

impl Session {
    fn new(app: &App, workspace: WorkspaceId, gate: Gate, ended: CancellationToken) -> Arc<Self> {
        Arc::new(Self {
            handle: Handle::random(),
            workspace,
            gate,
            ended,
            worker: Arc::new(Worker::new(app.config().program.clone())),
            projection: Default::default(),
            writing: Writing::default(),
            history: Default::default(),
            carried: Mutex::default(),
            reading: Default::default(),
            embedding: Default::default(),
            deriving: Default::default(),
            jobs_due: Notify::new(),
            upkeep_due: Notify::new(),
            hidden: AtomicBool::new(false),
            work: Arc::default(),
            passes: Mutex::default(),
            closing: Default::default(),
        })
    }

    /// A session for a pass that this one has issued. It has its own index and model worker, and ends with this one.
    pub(crate) fn under(&self, app: &App, pass: PassId) -> Arc<Self> {
        let session = Self::new(app, self.workspace, self.gate.under(pass), self.ended.child_token());
        let mut passes = locked(&self.passes);
        passes.retain(|other| other.strong_count() > 0);
        passes.push(Arc::downgrade(&session));
        session
    }

    pub(crate) fn passes(&self) -> Vec<Arc<Self>> {
        locked(&self.passes).iter().filter_map(Weak::upgrade).collect()
    }

    /// Starts a session on an opened gate. `operation` names in the audit log how it was opened.
    pub(crate) async fn start(
        app: &App,
        workspace: WorkspaceId,
        gate: Gate,
        operation: &'static str,
    ) -> Result<Handle> {
        let session = Self::new(app, workspace, gate, CancellationToken::new());
        app.admit(session.clone());
        let call = Call::new(app, session.clone(), operation, Sink::default());
        call.perform(async {
            // A purge that a crash interrupted finishes here. Its failure must not lock anyone out.
            jobs::purge_quietly(&call).await;
            Ok(())
        })
        .await?;
        if app.config().background {
            tokio::spawn(background::run(app.clone(), session.clone()));
        }
        Ok(session.handle)
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.hidden.load(Ordering::SeqCst)
    }

    /// False if it was hidden already.
    pub(crate) fn hide(&self) -> bool {
        !self.hidden.swap(true, Ordering::SeqCst)
    }

    /// Keeps a hidden session's keys for as long as it is held. It fails once the session waits to come to rest.
    pub(crate) fn working(&self) -> Result<OwnedRwLockReadGuard<()>> {
        self.work.clone().try_read_owned().map_err(|_| Fault::Locked)
    }

    /// Waits for the work under way, and lets no more begin meanwhile.
    pub(crate) async fn until_at_rest(&self) {
        drop(self.work.write().await);
    }

    /// Drops what memory holds of conversations.
    pub(crate) async fn drop_derived(&self) {
        *self.history.lock().await = HistoryIndex::default();
        *locked(&self.carried) = None;
    }

    /// Ends the model worker, and so its prompt cache, and drops the index and the keys.
    pub(crate) async fn close(&self) {
        // Several tasks may notice the end, and none is to return before it is complete.
        let _alone = self.closing.lock().await;
        for pass in self.passes() {
            Box::pin(pass.close()).await;
        }
        self.worker.shut_down().await;
        *self.projection.lock().await = Projection::default();
        self.drop_derived().await;
        // A lease that is not given up runs out soon enough, so the keys do not wait for this.
        let _ = tokio::time::timeout(Duration::from_secs(1), self.gate.tidy()).await;
        self.gate.close().await;
    }
}

/// Locks a mutex whose contents are whole between any two statements, so that a panic elsewhere cannot spoil them.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
