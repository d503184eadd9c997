//! llama.cpp in a child process, so that its aborts and its prompt cache stay out of Carrel's own.
//!
//! This module and `link` run in the parent. `serve` and the modules that it calls run in the child.

mod cache;
mod device;
mod embedder;
mod encoder;
mod generator;
mod link;
mod llama;
mod lookup;
mod prompt;
mod protocol;
mod sampling;
mod scorer;
mod serve;

use std::{
    collections::HashSet,
    fmt, mem,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

pub use device::Device;
use link::{Call, Link};
use protocol::{Event, Job, MAX_FRAME_BYTES, Task};
pub use serve::serve;

use crate::{
    Error, Message, Options, Reply, Tools, computer,
    reasoning::Draft,
    store::checksum,
    template::{Dialect, Toolbox},
};

/// A binary that is started with this as its first argument must call [`serve`].
pub const WORKER_ARGUMENT: &str = "--model-worker";

/// For each thread. It is a fraction of a second of work, so that a question gets its turn during a long import.
const TEXTS_PER_EMBEDDING: usize = 8;

/// More than the embedder's 512 tokens can span; the rest is not worth tokenising.
const MAX_EMBEDDED_BYTES: usize = 16 << 10;

/// A child process that runs models. It starts on first use, and again after a death.
/// Dropping the worker kills it.
pub struct Worker {
    program: PathBuf,
    threads: u16,
    state: Mutex<State>,
    device: Mutex<Option<Device>>,
    /// The files that have been found so.
    sound: tokio::sync::Mutex<HashSet<PathBuf>>,
}

enum State {
    NotStarted,
    Started(Link),
    ShutDown,
}

impl Worker {
    /// `program` is a binary that honours [`WORKER_ARGUMENT`], usually the running one.
    pub fn new(program: PathBuf) -> Self {
        Self {
            program,
            threads: computer::model_threads(),
            state: Mutex::new(State::NotStarted),
            device: Mutex::default(),
            sound: Default::default(),
        }
    }

    /// A vector of unit length for each text, in order. Only a text's first 512 tokens count.
    pub async fn embed(&self, model: &Path, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        let mut order: Vec<_> = (0..texts.len()).collect();
        order.sort_by_key(|&index| texts[index].len());
        let mut vectors = vec![Vec::new(); texts.len()];
        for group in order.chunks(TEXTS_PER_EMBEDDING * self.threads()) {
            let openings = group.iter().map(|&index| {
                let text = texts[index].trim_start();
                text[..text.floor_char_boundary(MAX_EMBEDDED_BYTES)].to_owned()
            });
            let mut call = self.call(model, None, Task::Embed(openings.collect())).await?;
            let Event::Vectors(found) = self.next(&mut call).await? else {
                return Err(Error::WorkerDied);
            };
            for (&index, vector) in group.iter().zip(found) {
                vectors[index] = vector;
            }
        }
        Ok(vectors)
    }

    /// The logits that the reranker or the entailment model gives each pair of texts, in order.
    pub async fn score(&self, model: &Path, pairs: &[[&str; 2]]) -> Result<Vec<Vec<f32>>, Error> {
        let mut logits = Vec::new();
        for group in pairs.chunks(TEXTS_PER_EMBEDDING * self.threads()) {
            let opening = |text: &str| text[..text.floor_char_boundary(MAX_EMBEDDED_BYTES)].to_owned();
            let mut call =
                self.call(model, None, Task::Score(group.iter().map(|pair| pair.map(opening)).collect())).await?;
            let Event::Vectors(found) = self.next(&mut call).await? else {
                return Err(Error::WorkerDied);
            };
            logits.extend(found);
        }
        Ok(logits)
    }

    /// Kills the child, busy or not, and waits until it is gone. Calls under way and later ones fail.
    pub async fn shut_down(&self) {
        let state = mem::replace(&mut *self.state(), State::ShutDown);
        if let State::Started(link) = state {
            link.close().await;
        }
    }

    /// The child's process id, while there is one.
    pub fn process_id(&self) -> Option<u32> {
        match &*self.state() {
            State::Started(link) if link.is_open() => link.process_id,
            _ => None,
        }
    }

    /// How many threads its models get.
    pub fn threads(&self) -> usize {
        self.threads.into()
    }

    /// What runs the chat model, once one has been loaded.
    pub fn device(&self) -> Option<Device> {
        self.device.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The bytes of memory of the best GPU that has some of its own, or 0.
    pub(crate) async fn gpu_memory(&self) -> Result<u64, Error> {
        if !device::BUILT_FOR_GPU {
            return Ok(0);
        }
        match self.next(&mut self.send(Job { file: <_>::default(), context: None, task: Task::GpuMemory })?).await? {
            Event::GpuMemory(bytes) => Ok(bytes),
            _ => Err(Error::WorkerDied),
        }
    }

    pub(crate) async fn context_tokens(&self, file: &Path, context: Option<usize>) -> Result<usize, Error> {
        match self.next(&mut self.call(file, context, Task::Context).await?).await? {
            Event::Context(tokens) => Ok(tokens),
            _ => Err(Error::WorkerDied),
        }
    }

    pub(crate) async fn count_tokens(
        &self,
        file: &Path,
        context: Option<usize>,
        texts: &[String],
    ) -> Result<Vec<usize>, Error> {
        let mut counts = Vec::with_capacity(texts.len());
        // A long history goes in several frames; a text's length prefix takes up to four bytes.
        let longest = texts.iter().map(String::len).max().unwrap_or(0);
        for group in texts.chunks((MAX_FRAME_BYTES / 2 / (longest + 4)).max(1)) {
            match self.next(&mut self.call(file, context, Task::Count(group.to_vec())).await?).await? {
                Event::Counts(found) => counts.extend(found),
                _ => return Err(Error::WorkerDied),
            }
        }
        Ok(counts)
    }

    pub(crate) async fn can_call_tools(&self, file: &Path, context: Option<usize>) -> Result<bool, Error> {
        Ok(self.form(file, context).await?.1)
    }

    async fn form(&self, file: &Path, context: Option<usize>) -> Result<(Dialect, bool), Error> {
        match self.next(&mut self.call(file, context, Task::Form).await?).await? {
            Event::Form { dialect, takes_tools } => Ok((dialect, takes_tools)),
            _ => Err(Error::WorkerDied),
        }
    }

    pub(crate) async fn generate(
        &self,
        file: &Path,
        context: Option<usize>,
        messages: &[Message],
        tools: Option<Tools<'_>>,
        options: Options,
        mut draft: Draft<'_>,
    ) -> Result<Reply, Error> {
        draft.dialect = self.form(file, context).await?.0;
        let (messages, tools) = (messages.to_vec(), tools.map(Toolbox::new));
        let mut call = self.call(file, context, Task::Generate { messages, tools, options }).await?;
        loop {
            match self.next(&mut call).await? {
                Event::Piece(piece) => draft.push(&piece)?,
                Event::Finished { finish, cached_tokens } => return draft.finish(finish, cached_tokens),
                _ => return Err(Error::WorkerDied),
            }
        }
    }

    async fn call(&self, file: &Path, context: Option<usize>, task: Task) -> Result<Call, Error> {
        let mut sound = self.sound.lock().await;
        if !sound.contains(file) {
            let model = file.to_owned();
            if tokio::task::spawn_blocking(move || checksum::is_damaged(&model)).await.unwrap_or(false) {
                return Err(Error::DamagedFile(file.into()));
            }
            sound.insert(file.into());
        }
        self.send(Job { file: file.into(), context, task })
    }

    fn send(&self, job: Job) -> Result<Call, Error> {
        let mut state = self.state();
        match &*state {
            State::ShutDown => Err(Error::WorkerShutDown),
            State::Started(link) if link.is_open() => link.call(job),
            _ if !computer::runs_llama_cpp() => Err(Error::Processor),
            earlier => {
                // A driver that fails takes the process with it, and would do so again.
                let after_death = matches!(earlier, State::Started(_));
                let link = Link::open(&self.program, after_death).map_err(Error::WorkerStart)?;
                let call = link.call(job);
                *state = State::Started(link);
                call
            }
        }
    }

    async fn next(&self, call: &mut Call) -> Result<Event, Error> {
        loop {
            match call.next().await {
                _ if matches!(*self.state(), State::ShutDown) => return Err(Error::WorkerShutDown),
                None => return Err(Error::WorkerDied),
                Some(Event::Device(device)) => {
                    *self.device.lock().unwrap_or_else(PoisonError::into_inner) = Some(device)
                }
                Some(Event::Failed(fault)) => return Err(fault.into()),
                Some(Event::PromptTooLong) => return Err(Error::PromptTooLong),
                Some(event) => return Ok(event),
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Worker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Worker").field("process_id", &self.process_id()).finish_non_exhaustive()
    }
}
