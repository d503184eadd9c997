//! An encrypted workspace with a session, which is called as the window and the command line call it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use carrel_core::api::{
    CreateWorkspace, FinishImport, Handle, ImportId, ListImportFiles, StartImport, Unlock, WorkspaceId,
};
use carrel_core::{App, Config, Operation, Sink};
use tempfile::TempDir;

use crate::{Bench, Figure};

/// The passphrase of every member in a benchmark.
pub const PASSPHRASE: &str = "violet tram harbour";

/// A session in a workspace.
pub struct Workspace {
    /// The app that holds the session.
    pub app: App,
    /// The workspace.
    pub id: WorkspaceId,
    /// The session.
    pub handle: Handle,
    temporary: Option<TempDir>,
}

impl Bench {
    /// An app whose workspaces are in `home`. With `background` its sessions run jobs unasked, as a window's do.
    pub fn app(&self, home: &Path, background: bool) -> Result<App> {
        let mut config = Config::from_env()?;
        (config.home, config.models) = (home.into(), self.models.clone());
        (config.program, config.background) = (self.program.clone(), background);
        Ok(App::new(config))
    }

    /// A new workspace with its owner's session. It is removed when dropped.
    pub async fn workspace(&self, background: bool) -> Result<Workspace> {
        // The system's temporary folder may be in memory, where a commit costs nothing.
        let home = tempfile::tempdir_in(&self.cache)?;
        let workspace = Workspace::create(self.app(home.path(), background)?).await?;
        Ok(Workspace { temporary: Some(home), ..workspace })
    }
}

impl Workspace {
    /// Makes a workspace in `app`.
    pub async fn create(app: App) -> Result<Self> {
        let request =
            CreateWorkspace { name: "Benchmark".into(), colour: None, member: None, passphrase: PASSPHRASE.into() };
        let created = app.call(None, request, Sink::default()).await?;
        Ok(Self { app, id: created.id, handle: created.handle, temporary: None })
    }

    /// Starts a session for `member`, or for the owner.
    pub async fn unlock(app: App, id: WorkspaceId, member: Option<&str>) -> Result<Self> {
        let request = Unlock { workspace: id, member: member.map(Into::into), passphrase: PASSPHRASE.into() };
        let handle = app.call(None, request, Sink::default()).await?;
        Ok(Self { app, id, handle, temporary: None })
    }

    /// Runs an operation.
    pub async fn call<O: Operation>(&self, request: O) -> Result<O::Response> {
        self.call_with(request, Sink::default()).await
    }

    /// Runs an operation whose progress goes to `sink`.
    pub async fn call_with<O: Operation>(&self, request: O, sink: Sink) -> Result<O::Response> {
        Ok(self.app.call(Some(self.handle), request, sink).await?)
    }

    /// Carrel's folder, if it was made for this workspace.
    pub fn home(&self) -> Result<&Path> {
        Ok(self.temporary.as_ref().context("the workspace has no folder of its own")?.path())
    }

    /// Its room on the disk.
    pub fn megabytes(&self) -> Result<Figure> {
        let files = self.home()?.join("workspaces").join(self.id.to_string()).read_dir()?;
        let bytes = files.map(|file| Ok(file?.metadata()?.len())).sum::<Result<u64>>()?;
        Ok(Figure(bytes as f64 / 1e6, "MB"))
    }

    /// Begins to add a file or a directory.
    pub async fn start_import(&self, path: PathBuf) -> Result<ImportId> {
        self.call(self.adding(path)).await
    }

    /// The request for that.
    pub fn adding(&self, path: PathBuf) -> StartImport {
        let ticket = self.app.offer(vec![path]);
        StartImport {
            ticket,
            folder: None,
            subfolder: None,
            password: None,
            encoding: None,
            owner_column: None,
            key_column: None,
        }
    }

    /// Adds a file or a directory, and returns once it is found by keyword. `FinishJobs` then gives it vectors.
    pub async fn import(&self, path: PathBuf) -> Result<()> {
        let import = self.start_import(path).await?;
        self.call(FinishImport { import }).await?;
        let problems = self.call(ListImportFiles { import, problems_only: true }).await?;
        ensure!(problems.is_empty(), "some files were not added: {problems:?}");
        Ok(())
    }

    /// Ends every session of its app, and so their model workers.
    pub async fn close(self) {
        self.app.lock_all().await;
    }
}
