//! The parser's process: one request on standard input, one reply on standard output.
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

/// Seconds that scanned pages have added to the budget of this process's one file.
static EXTRA_SECONDS: AtomicU64 = AtomicU64::new(0);

/// The head of a request. The file's bytes follow it, up to the end of the input.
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

    let served = receive().and_then(|(source, budget, task)| {
        let reply = match task {
            Task::Draw(highlight) => postcard::to_stdvec(&supervise(budget, move || formats::draw(source, &highlight))),
            Task::Place(wording) => {
                postcard::to_stdvec(&supervise(budget, move || formats::place_words(source, &wording)))
            }
            Task::Table => postcard::to_stdvec(&supervise(budget, || formats::read_table(source))),
            Task::Text => postcard::to_stdvec(&supervise(budget, || formats::read(source, 0))),
        }
        .ok()?;
        let mut output = io::stdout().lock();
        output.write_all(&reply).and_then(|()| output.flush()).ok()
    });
    served.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn receive() -> Option<(Source, Budget, Task)> {
    let mut bytes = Vec::new();
    io::stdin().lock().read_to_end(&mut bytes).ok()?;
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
