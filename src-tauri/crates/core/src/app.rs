//! What a process shares among its sessions. There is no current workspace here, and no content.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use carrel_models::Store;
use carrel_vault::{NewFile, Vault};

use tokio::sync::{Notify, broadcast};

use crate::api::{Event, Handle, Ticket, WorkspaceId};
use crate::error::{Fault, Result};
use crate::locking::Activity;
use crate::passes::guest::Visit;
use crate::session::{Session, locked};
use crate::{Error, Operation, Sink};

const WORKSPACES: &str = "workspaces";

/// Those of Ollama, LM Studio and llama-server.
const USUAL_SERVERS: &str = "http://127.0.0.1:11434,http://127.0.0.1:1234,http://127.0.0.1:8080";

/// Where Carrel keeps things, and how it runs. Begin with [`Config::from_env`], and change what differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The folder of workspaces and preferences.
    pub home: PathBuf,
    /// The folder of downloaded models.
    pub models: PathBuf,
    /// A program whose `main` begins with [`serve_if_child`](crate::serve_if_child).
    pub program: PathBuf,
    /// Each session runs its jobs and sends [`Event`]s unasked, as a window needs.
    #[doc(hidden)]
    pub background: bool,
    /// Where to look for model servers, when the user asks.
    #[doc(hidden)]
    pub servers: Vec<String>,
}

impl Config {
    /// The OS user's data folder, the usual servers and this program, unless `CARREL_HOME`, `CARREL_MODELS` or
    /// `CARREL_FIND_SERVERS` say otherwise.
    pub fn from_env() -> Result<Self, Error> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let home = variable("CARREL_HOME").or_else(|| Some(dirs::data_local_dir()?.join("carrel")));
        let home = home.ok_or(Fault::NoHome)?;
        let models = variable("CARREL_MODELS").unwrap_or_else(|| home.join("models"));
        let servers = std::env::var("CARREL_FIND_SERVERS").unwrap_or(USUAL_SERVERS.into());
        let servers = servers.split(',').map(|address| address.trim().into()).collect();
        Ok(Self { home, models, program: std::env::current_exe().map_err(Fault::Io)?, background: false, servers })
    }
}

/// Carrel, for a front end to call. Clones share their sessions.
#[derive(Clone)]
pub struct App(Arc<Shared>);

struct Shared {
    config: Config,
    sessions: Mutex<HashMap<Handle, Arc<Session>>>,
    tickets: Mutex<HashMap<Ticket, Vec<PathBuf>>>,
    events: broadcast::Sender<Event>,
    pulls_cancelled: Notify,
    activity: Activity,
    visit: Mutex<Option<Visit>>,
    /// How often all sessions have been ended.
    locks: AtomicU64,
}

impl App {
    /// An app with every workspace locked.
    pub fn new(config: Config) -> Self {
        Self(Arc::new(Shared {
            config,
            sessions: Mutex::default(),
            tickets: Mutex::default(),
            events: broadcast::Sender::new(1024),
            pulls_cancelled: Notify::new(),
            activity: Activity::default(),
            visit: Mutex::default(),
            locks: AtomicU64::new(0),
        }))
    }

    /// Runs an operation. All but a few need the handle of a live session.
    #[doc(hidden)]
    pub async fn call<O: Operation>(
        &self,
        handle: Option<Handle>,
        request: O,
        sink: Sink,
    ) -> Result<O::Response, Error> {
        request.run(self, handle, sink).await
    }

    /// Lets one call use paths that the user has picked, dropped or typed.
    pub fn offer(&self, paths: Vec<PathBuf>) -> Ticket {
        let ticket = Ticket::random();
        locked(&self.0.tickets).insert(ticket, paths);
        ticket
    }

    pub(crate) fn redeem(&self, ticket: Ticket) -> Result<Vec<PathBuf>> {
        locked(&self.0.tickets).remove(&ticket).ok_or(NO_TICKET)
    }

    pub(crate) fn redeem_one(&self, ticket: Ticket) -> Result<PathBuf> {
        only(self.redeem(ticket)?)
    }

    /// The paths of a ticket, which stays good.
    pub(crate) fn peek(&self, ticket: Ticket) -> Result<Vec<PathBuf>> {
        locked(&self.0.tickets).get(&ticket).cloned().ok_or(NO_TICKET)
    }

    pub(crate) fn peek_one(&self, ticket: Ticket) -> Result<PathBuf> {
        only(self.peek(ticket)?)
    }

    /// The live sessions, for the front end that opened them.
    #[doc(hidden)]
    pub fn sessions(&self) -> Vec<(WorkspaceId, Handle)> {
        let shown = self.all_sessions().into_iter().filter(|session| !session.is_hidden());
        shown.map(|session| (session.workspace, session.handle)).collect()
    }

    /// With the hidden ones.
    pub(crate) fn all_sessions(&self) -> Vec<Arc<Session>> {
        locked(&self.0.sessions).values().cloned().collect()
    }

    /// Events from now on.
    #[doc(hidden)]
    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.0.events.subscribe()
    }

    /// Ends every session. Unlike the operation `lock_all`, it leaves the keychain as it is.
    pub async fn lock_all(&self) {
        self.0.locks.fetch_add(1, Ordering::SeqCst);
        self.close(self.all_sessions()).await;
    }

    /// An unlock takes time, and must not outlive a lock of the screen or a guest's arrival meanwhile.
    pub(crate) async fn unless_locked(&self, unlocking: impl Future<Output = Result<Handle>>) -> Result<Handle> {
        let state = || (self.0.locks.load(Ordering::SeqCst), self.has_guest());
        let (before, handle) = (state(), unlocking.await?);
        if state() == before {
            return Ok(handle);
        }
        self.close(self.session(Some(handle)).into_iter().collect()).await;
        Err(Fault::Locked)
    }

    pub(crate) async fn close(&self, sessions: Vec<Arc<Session>>) {
        sessions.iter().for_each(|session| self.end(session));
        for session in sessions {
            session.close().await;
        }
    }

    pub(crate) fn admit(&self, session: Arc<Session>) {
        self.activity().note();
        locked(&self.0.sessions).insert(session.handle, session);
    }

    pub(crate) fn session(&self, handle: Option<Handle>) -> Result<Arc<Session>> {
        let session = handle.and_then(|handle| locked(&self.0.sessions).get(&handle).cloned());
        session.filter(|session| !session.is_hidden()).ok_or(Fault::Locked)
    }

    /// Voids the handle and cancels the session's work, at once. [`Session::close`] then drops what it holds.
    pub(crate) fn end(&self, session: &Session) {
        session.ended.cancel();
        if locked(&self.0.sessions).remove(&session.handle).is_some() && !session.is_hidden() {
            self.announce_lock(session);
        }
    }

    pub(crate) fn announce_lock(&self, session: &Session) {
        // Unused tickets hold paths, which may name the client.
        locked(&self.0.tickets).clear();
        self.announce(Event::Locked { workspace: session.workspace });
    }

    /// Whether the window is a guest's. It then shows no file dialog.
    #[doc(hidden)]
    pub fn has_guest(&self) -> bool {
        self.visit().is_some()
    }

    pub(crate) fn visit(&self) -> Option<Visit> {
        locked(&self.0.visit).clone()
    }

    pub(crate) fn set_visit(&self, visit: Option<Visit>) {
        *locked(&self.0.visit) = visit;
    }

    pub(crate) fn activity(&self) -> &Activity {
        &self.0.activity
    }

    pub(crate) fn announce(&self, event: Event) {
        // It fails only when nobody listens.
        let _ = self.0.events.send(event);
    }

    pub(crate) fn config(&self) -> &Config {
        &self.0.config
    }

    pub(crate) fn vault(&self) -> Vault {
        Vault::new(self.0.config.home.join(WORKSPACES))
    }

    /// Begins a file at a place that the user chose. Among the workspaces it could replace a key file, or be erased.
    pub(crate) fn new_file(&self, path: &Path) -> Result<NewFile> {
        let file = NewFile::create(path).map_err(Fault::Write)?;
        if self.0.config.home.join(WORKSPACES).canonicalize().is_ok_and(|own| file.path().starts_with(own)) {
            return Err(Fault::Invalid("That is where Carrel keeps the workspaces themselves. Choose another place."));
        }
        Ok(file)
    }

    pub(crate) fn store(&self) -> Store {
        Store::new(self.0.config.models.clone())
    }

    pub(crate) fn pulls_cancelled(&self) -> &Notify {
        &self.0.pulls_cancelled
    }
}

const NO_TICKET: Fault = Fault::Invalid("Pick the file again.");

fn only(paths: Vec<PathBuf>) -> Result<PathBuf> {
    let [path] = paths.try_into().map_err(|_| Fault::Invalid("Pick one file."))?;
    Ok(path)
}
