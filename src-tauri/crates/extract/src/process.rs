//! A parser's process, as its parent holds it.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio::sync::mpsc::Receiver;

use crate::group::Group;
use crate::{Error, PARSER_ARGUMENT};

/// Keeps a process for the next file, as starting one takes longer than reading a small file. A process ends when
/// this is dropped, and after any file that it could not read.
#[derive(Default)]
pub struct Parser(Mutex<Vec<Process>>);

impl Parser {
    pub(crate) fn take(&self) -> Option<Process> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    pub(crate) fn keep(&self, process: Process) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(process);
    }
}

/// Dropping it kills it.
pub(crate) struct Process {
    /// It is dropped before the child is reaped, while its number can be no other process's.
    group: Option<Group>,
    child: Child,
    input: ChildStdin,
    output: ChildStdout,
}

impl Process {
    pub(crate) fn start(program: &Path) -> Result<Self, Error> {
        let mut child = tokio::process::Command::from(Group::led_by(piped(program)))
            .arg(PARSER_ARGUMENT)
            .kill_on_drop(true)
            .spawn()
            .map_err(|error| Error::NotStarted { reason: error.kind().to_string() })?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(Error::Crashed)?;
        Ok(Self { group: child.id().map(Group), child, input, output })
    }

    /// Sends one request, and gives the reply.
    pub(crate) async fn ask(&mut self, start: [&[u8]; 2], mut rest: Option<Receiver<Vec<u8>>>) -> io::Result<Vec<u8>> {
        for bytes in start {
            self.send(bytes).await?;
        }
        while let Some(rest) = &mut rest
            && let Some(piece) = rest.recv().await
        {
            self.send(&piece).await?;
        }
        self.input.write_u64(0).await?;
        self.input.flush().await?;
        let (length, mut reply) = (self.output.read_u64().await?, Vec::new());
        (&mut self.output).take(length).read_to_end(&mut reply).await?;
        Ok(reply)
    }

    async fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !bytes.is_empty() {
            self.input.write_u64(bytes.len() as u64).await?;
        }
        self.input.write_all(bytes).await
    }

    pub(crate) async fn end(self) {
        let Self { group, mut child, input, .. } = self;
        drop((group, input));
        let _ = child.wait().await;
    }
}

/// A command that talks over pipes alone: no console window, and no messages that quote its input.
pub(crate) fn piped(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}
