//! The child's main loop. One thread computes, in short steps, so that a cancellation or a
//! question's embedding never waits for a whole answer and two models never fight over the cores.

use std::{
    collections::VecDeque,
    io::{self, Read, Write},
    path::Path,
    process::ExitCode,
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::Instant,
};

use super::{
    device,
    embedder::Embedder,
    generator::{Generation, Generator},
    llama::Llama,
    protocol::{self, CallId, Event, Job, Request, Task},
    scorer::Scorer,
};
use crate::{WorkerFault, ffi};

/// Some of llama.cpp's tokenizers recurse once for each character of a word.
const STACK_BYTES: usize = 256 << 20;

/// A reply gets this many times the time of the jobs that interrupt it: someone is waiting for it.
const REPLY_SHARE: u32 = 3;

/// Runs models for the parent process over standard input and output, and logs nothing.
/// The process ends as soon as standard input closes, as it does when the parent dies.
pub fn serve() -> ExitCode {
    ffi::forbid_core_dumps();
    let (requests, inbox) = mpsc::channel();
    thread::spawn(move || {
        let _ = read_requests(&requests);
        ffi::exit_now()
    });
    let engine = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || Engine::new().run(&inbox));
    match engine.map(thread::JoinHandle::join) {
        Ok(Ok(Ok(()))) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

fn read_requests(requests: &Sender<Request>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    loop {
        let mut prefix = [0; 4];
        input.read_exact(&mut prefix)?;
        let mut body = vec![0; protocol::body_length(prefix)?];
        input.read_exact(&mut body)?;
        let request = postcard::from_bytes(&body).map_err(io::Error::other)?;
        requests.send(request).map_err(|_| io::ErrorKind::BrokenPipe)?;
    }
}

fn send(id: CallId, event: Event) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(&protocol::frame(&(id, event))?)?;
    output.flush()
}

struct Engine {
    embedder: Option<Embedder>,
    scorers: Vec<Scorer>,
    generator: Option<Generator>,
    waiting: VecDeque<(CallId, Job)>,
    answer: Option<(CallId, Generation)>,
    /// It moves only while there is no answer.
    aside: Option<(CallId, Generation)>,
    /// Until then, the reply under way is not interrupted again.
    reserved_until: Instant,
    llama: Result<Llama, WorkerFault>,
}

impl Engine {
    fn new() -> Self {
        Self {
            embedder: None,
            scorers: Vec::new(),
            generator: None,
            waiting: VecDeque::new(),
            answer: None,
            aside: None,
            reserved_until: Instant::now(),
            llama: Llama::start(),
        }
    }

    fn run(mut self, inbox: &Receiver<Request>) -> io::Result<()> {
        loop {
            if !self.is_writing() && self.waiting.is_empty() {
                let Ok(request) = inbox.recv() else { return Ok(()) };
                self.accept(request);
            }
            inbox.try_iter().for_each(|request| self.accept(request));

            if let Some((id, job)) = self.next_job() {
                let started = Instant::now();
                let interrupts = self.is_writing();
                let for_chat = !matches!(job.task, Task::Embed(_) | Task::Score(_) | Task::GpuMemory);
                let outcome = self.start(id, job).transpose();
                if let Some(generator) = self.generator.as_ref().filter(|_| for_chat) {
                    send(id, Event::Device(generator.device.clone()))?;
                }
                if let Some(outcome) = outcome {
                    send(id, outcome.unwrap_or_else(Event::Failed))?;
                }
                if interrupts {
                    self.reserved_until = Instant::now() + started.elapsed() * REPLY_SHARE;
                }
            }
            self.continue_reply()?;
        }
    }

    fn is_writing(&self) -> bool {
        self.answer.is_some() || self.aside.is_some()
    }

    fn accept(&mut self, request: Request) {
        match request {
            Request::Start(id, job) => self.waiting.push_back((id, job)),
            Request::Cancel(id) => self.end(id),
        }
    }

    fn end(&mut self, id: CallId) {
        self.waiting.retain(|(waiting, _)| *waiting != id);
        self.answer.take_if(|(answering, _)| *answering == id);
        if let (Some(_), Some(generator)) = (self.aside.take_if(|(aside, _)| *aside == id), &mut self.generator) {
            generator.end_aside();
        }
    }

    /// The oldest job that can run now. During a reply, that is one which leaves its model alone.
    fn next_job(&mut self) -> Option<(CallId, Job)> {
        let Some(generator) = self.generator.as_ref().filter(|_| self.is_writing()) else {
            return self.waiting.pop_front();
        };
        let is_free = Instant::now() >= self.reserved_until;
        // A side job holds up no step of a question, of which the first is to embed one text.
        let no_answer = self.answer.is_none();
        let index = self.waiting.iter().position(|(_, job)| match &job.task {
            Task::Embed(texts) => is_free || no_answer && texts.len() == 1,
            Task::Score(_) | Task::GpuMemory => is_free || no_answer,
            _ if !generator.is(job.file.as_ref(), job.context) => false,
            Task::Count(_) | Task::Context | Task::Form => is_free || no_answer,
            Task::Generate { options, .. } => no_answer && !options.aside,
        })?;
        self.waiting.remove(index)
    }

    /// Gives the job's result, or nothing if it has become a reply under way.
    fn start(&mut self, id: CallId, job: Job) -> Result<Option<Event>, WorkerFault> {
        let (llama, file) = (self.llama.as_ref().map_err(|fault| *fault)?, Path::new(&job.file));
        let slot = &mut self.generator;
        Ok(Some(match job.task {
            Task::Embed(texts) => {
                let kept = self.embedder.take().filter(|embedder| embedder.file == file);
                let embedder = kept.map_or_else(|| Embedder::load(llama, file), Ok)?;
                Event::Vectors(self.embedder.insert(embedder).embed(llama, &texts)?)
            }
            Task::Score(pairs) => {
                let loaded = self.scorers.iter().position(|scorer| scorer.file == file).unwrap_or(self.scorers.len());
                if loaded == self.scorers.len() {
                    self.scorers.push(Scorer::load(llama, file).ok_or(WorkerFault::Load)?);
                }
                Event::Vectors(self.scorers[loaded].score(llama, &pairs)?)
            }
            Task::Count(texts) => Event::Counts(generator(slot, llama, file, job.context)?.count(&texts)),
            Task::Context => Event::Context(generator(slot, llama, file, job.context)?.context_tokens),
            Task::Form => generator(slot, llama, file, job.context)?.form(),
            Task::GpuMemory => Event::GpuMemory(device::gpu_memory()),
            Task::Generate { messages, tools, options } => {
                let generator = generator(slot, llama, file, job.context)?;
                let Some(generation) = generator.begin(llama, &messages, tools.as_ref(), options)? else {
                    return Ok(Some(Event::PromptTooLong));
                };
                *(if options.aside { &mut self.aside } else { &mut self.answer }) = Some((id, generation));
                return Ok(None);
            }
        }))
    }

    fn continue_reply(&mut self) -> io::Result<()> {
        let (Some((id, generation)), Some(generator)) =
            (self.answer.as_mut().or(self.aside.as_mut()), &mut self.generator)
        else {
            return Ok(());
        };
        let id = *id;
        let Some(outcome) = generator.step(generation).transpose() else {
            return Ok(());
        };
        let event = outcome.unwrap_or_else(Event::Failed);
        if !matches!(event, Event::Piece(_)) {
            self.end(id);
        }
        send(id, event)
    }
}

/// Another model is freed before this one is loaded.
fn generator<'a>(
    slot: &'a mut Option<Generator>,
    llama: &Llama,
    file: &Path,
    context: Option<usize>,
) -> Result<&'a mut Generator, WorkerFault> {
    let kept = slot.take().filter(|generator| generator.is(file, context));
    Ok(slot.insert(kept.map_or_else(|| Generator::load(llama, file, context), Ok)?))
}
