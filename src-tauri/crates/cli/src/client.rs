//! One run's way to core: it picks the workspace, unlocks it when a command first needs that, and prints.

use std::path::PathBuf;

use carrel_core::api::*;
use carrel_core::{App, Config, Operation, Sink};
use carrel_words::words;
use serde::Serialize;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::sync::OnceCell;

use crate::failure::{Failure, Result};
use crate::progress::Bar;
use crate::{Options, output, secrets, warnings};

pub struct Client {
    pub app: App,
    pub options: Options,
    passphrase: OnceCell<Secret>,
    handle: OnceCell<Handle>,
}

impl Client {
    pub fn new(options: Options) -> Result<Self> {
        Ok(Self { app: App::new(Config::from_env()?), options, passphrase: OnceCell::new(), handle: OnceCell::new() })
    }

    pub async fn workspace(&self) -> Result<WorkspaceId> {
        self.find(self.options.workspace.as_deref()).await
    }

    pub async fn find(&self, name: Option<&str>) -> Result<WorkspaceId> {
        let all = self.without_session(ListWorkspaces {}).await?;
        match (name, all.as_slice()) {
            (None, []) => Err(Failure::NoWorkspace),
            (None, [only]) => Ok(only.id),
            (None, _) => Err(Failure::Usage(words!(command_line.several_workspaces))),
            (Some(name), _) => {
                let named =
                    all.iter().find(|workspace| same_name(&workspace.name, name) || workspace.id.to_string() == name);
                let missing = all
                    .iter()
                    .find_map(|workspace| workspace.problem)
                    .map_or(Failure::NotFound(words!(noun.workspace)), Failure::Nameless);
                Ok(named.ok_or(missing)?.id)
            }
        }
    }

    pub async fn passphrase(&self) -> Result<Secret> {
        let read = || async { secrets::existing(self.options.passphrase_file.as_deref(), "Passphrase") };
        self.passphrase.get_or_try_init(read).await.cloned()
    }

    pub async fn unlock(&self) -> Result<Handle> {
        let unlock = || async {
            let workspace = self.workspace().await?;
            let (member, file) = (self.options.member.clone(), self.options.passphrase_file.as_deref());
            if let Some(handle) = self.unlock_remembered(workspace, member.is_some() || file.is_some()).await? {
                return Ok(handle);
            }
            self.without_session(Unlock { workspace, member, passphrase: self.passphrase().await? }).await
        };
        self.handle.get_or_try_init(unlock).await.copied()
    }

    /// Tries the keychain, unless the user has said who they are or where their passphrase is.
    pub async fn unlock_remembered(&self, workspace: WorkspaceId, has_own_way: bool) -> Result<Option<Handle>> {
        if has_own_way {
            return Ok(None);
        }
        match self.without_session(UnlockRemembered { workspace }).await {
            Err(failure) if failure.code() == Code::WrongPassphrase => Ok(None),
            opened => opened.map(Some),
        }
    }

    /// Does what has come due in a workspace that this run has unlocked. The command has worked, whatever this does.
    pub async fn run_upkeep(&self) {
        if self.handle.initialized()
            && let Err(failure) = self.call(RunUpkeepIfFree {}).await
            && failure.code() != Code::Locked
        {
            eprintln!("carrel: retention or a scheduled backup failed. {}", output::printable(&failure.to_string()));
        }
    }

    /// Says what has happened unasked in a workspace that this run has unlocked.
    pub async fn warn(&self) {
        if let Some(handle) = self.handle.get() {
            self.warn_of(*handle, "").await;
        }
    }

    /// The same for any session, with `prefix` before each line.
    pub async fn warn_of(&self, handle: Handle, prefix: &str) {
        if let Ok(attention) = self.app.call(Some(handle), DescribeAttention {}, Sink::default()).await {
            warnings::of(&attention).iter().for_each(|warning| eprintln!("carrel: {prefix}{warning}"));
        }
    }

    pub async fn without_session<O: Operation>(&self, request: O) -> Result<O::Response> {
        let bar = Bar::new(self.options.json);
        Ok(self.app.call(None, request, bar.sink()).await?)
    }

    pub async fn call<O: Operation>(&self, request: O) -> Result<O::Response> {
        let handle = self.unlock().await?;
        let bar = Bar::new(self.options.json);
        Ok(self.app.call(Some(handle), request, bar.sink()).await?)
    }

    /// For an operation that writes a file: Ctrl-C drops it, and so removes what it has written.
    pub async fn call_until_interrupted<O: Operation>(&self, request: O) -> Result<O::Response> {
        self.unlock().await?;
        tokio::select! {
            // The signal is listened for before any file is begun.
            biased;
            Ok(()) = tokio::signal::ctrl_c() => Err(Failure::Interrupted),
            response = self.call(request) => response,
        }
    }

    pub async fn call_with<O: Operation>(&self, request: O, sink: Sink) -> Result<O::Response> {
        Ok(self.app.call(Some(self.unlock().await?), request, sink).await?)
    }

    pub fn ticket(&self, path: PathBuf) -> Ticket {
        self.app.offer(vec![path])
    }

    /// For a file to write.
    pub fn output(&self, path: PathBuf, overwrite: bool) -> Ticket {
        if overwrite { self.app.offer_to_replace(path) } else { self.ticket(path) }
    }

    /// Prints `value` as JSON, or what `for_people` makes of it.
    pub fn print<T: Serialize>(&self, value: &T, for_people: impl FnOnce(&T) -> String) -> Result<()> {
        if self.options.json { output::json(value) } else { output::line(&for_people(value)) }
    }

    /// Runs an operation whose result is only that it worked.
    pub async fn perform<O: Operation>(&self, request: O, report: &str) -> Result<()> {
        self.call(request).await?;
        self.done(report)
    }

    pub fn done(&self, report: &str) -> Result<()> {
        self.print(&serde_json::json!({}), |_| report.into())
    }

    /// Handles the argument, or without one each line of standard input. A line that fails gets its error in its
    /// place and the rest go on, unless the session has ended.
    pub async fn each_input(&self, argument: Option<String>, handle: impl AsyncFn(String) -> Result<()>) -> Result<()> {
        self.unlock().await?;
        if let Some(text) = argument {
            return handle(text).await;
        }
        let (mut lines, mut result) = (BufReader::new(tokio::io::stdin()).split(b'\n'), Ok(()));
        while let Some(line) = lines.next_segment().await? {
            let text = String::from_utf8(line).map_err(|_| Failure::Invalid(words!(command_line.line_not_utf8)));
            match async { handle(text?.trim_matches(['\r', '\u{feff}']).into()).await }.await {
                Ok(()) => {}
                Err(failure) => {
                    self.print(&failure.to_json(), |_| failure.to_string())?;
                    if failure.code() == Code::Locked {
                        return Err(failure);
                    }
                    result = Err(failure);
                }
            }
        }
        result
    }
}
