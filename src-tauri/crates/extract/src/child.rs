//! The parser's process: requests on standard input, and a reply to each on standard output.
//!
//! A request comes in frames, each after its length, and an empty frame ends it. A reply is one frame.
//!
//! The child enforces its own budget, so it ends even when its parent has been killed.

use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::group::{self, Group};
use crate::{Budget, Error, Highlight, Limit, Source, Wording, formats};

/// A binary that is started with this as its first argument calls [`serve`].
pub const PARSER_ARGUMENT: &str = "--carrel-parser";

/// Parsers recurse into nested content. Only the part of the stack in use takes memory.
const STACK_BYTES: usize = 64 << 20;
pub(crate) const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// Seconds that scanned pages have added to the budget of the file that is being read.
static EXTRA_SECONDS: AtomicU64 = AtomicU64::new(0);

/// The head of a request. The file's bytes follow it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request<'a> {
    pub name: &'a str,
    pub password: Option<&'a str>,
    pub encoding: Option<&'a str>,
    pub language: Option<&'a str>,
    pub budget: Budget,
    pub task: Task,
}

/// What is wanted of the file.
#[derive(Serialize, Deserialize)]
pub(crate) enum Task {
    Text,
    Table,
    Draw(Highlight),
    Place(Wording),
}

/// The `main` of the parser's process. Return its result at once: that stops a parser which has
/// passed its budget.
pub fn serve() -> ExitCode {
    // A panic's message and a core dump would both hold the document's text.
    std::panic::set_hook(Box::new(|_| {}));
    // A limit of 1 also stops dumps through a pipe, so one that is inherited stays.
    #[cfg(unix)]
    let _ = rlimit::Resource::CORE.get_hard().and_then(|hard| rlimit::Resource::CORE.set(hard.min(1), hard.min(1)));

    while let Some((source, budget, task)) = receive() {
        let has_read = match task {
            Task::Draw(highlight) => reply(supervise(budget, move || formats::draw(source, &highlight))),
            Task::Place(wording) => reply(supervise(budget, move || formats::place_words(source, &wording))),
            Task::Table => reply(supervise(budget, || formats::read_table(source))),
            Task::Text => reply(supervise(budget, || formats::read(source, 0))),
        };
        if has_read != Some(true) {
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

/// Gives whether the file was read.
fn reply<T: Serialize>(outcome: Result<T, Error>) -> Option<bool> {
    let (bytes, mut output) = (postcard::to_stdvec(&outcome).ok()?, io::stdout().lock());
    output.write_all(&(bytes.len() as u64).to_be_bytes()).and_then(|()| output.write_all(&bytes)).ok()?;
    output.flush().ok().map(|()| outcome.is_ok())
}

fn receive() -> Option<(Source, Budget, Task)> {
    let (mut bytes, mut input, mut length) = (Vec::new(), io::stdin().lock(), [0; 8]);
    while input.read_exact(&mut length).ok().map(|()| length)? != [0; 8] {
        (&mut input).take(u64::from_be_bytes(length)).read_to_end(&mut bytes).ok()?;
    }
    EXTRA_SECONDS.store(0, Ordering::Relaxed);
    let (request, file) = postcard::take_from_bytes::<Request>(&bytes).ok()?;
    let (head, budget, task) = (bytes.len() - file.len(), request.budget, request.task);
    request.language.inspect(|pack| crate::ocr::want(pack));
    let mut source = Source {
        name: request.name.to_owned(),
        bytes: Vec::new(),
        password: request.password.map(str::to_owned),
        encoding: request.encoding.map(str::to_owned),
    };
    bytes.drain(..head);
    source.bytes = bytes;
    Some((source, budget, task))
}

/// Parses on a thread of its own while this one watches the clock, the memory and the parent.
fn supervise<T: Send + 'static>(
    budget: Budget,
    job: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let parent = group::parent();
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(job())).map_err(|_| Error::Crashed)?;
    let started = Instant::now();
    loop {
        match receiver.recv_timeout(WATCH_INTERVAL.min(budget.time)) {
            Ok(reply) => return reply,
            Err(RecvTimeoutError::Disconnected) => return Err(Error::Crashed),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if group::parent() != parent {
            drop(Group(std::process::id()));
            return Err(Error::Crashed);
        }
        let time = budget.time + Duration::from_secs(EXTRA_SECONDS.load(Ordering::Relaxed));
        if started.elapsed() > time {
            return Err(Error::TooLarge(Limit::Time(time)));
        }
        if resident_bytes(std::process::id()) > Some(budget.memory_bytes) {
            return Err(Error::TooLarge(Limit::Memory(budget.memory_bytes)));
        }
    }
}

/// Adds to the time that this file may take.
pub(crate) fn allow(time: Duration) {
    EXTRA_SECONDS.fetch_add(time.as_secs(), Ordering::Relaxed);
}

/// Measured rather than capped: macOS ignores `RLIMIT_AS`, and a failed allocation aborts the
/// process without naming a cause.
pub(crate) fn resident_bytes(process: u32) -> Option<u64> {
    let (id, mut system) = (Pid::from_u32(process), System::new().ok()?);
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory);
    Some(system.process(id)?.memory())
}
