//! Writes an answer one short step at a time, inside the child.

use std::path::{Path, PathBuf};

use llama_cpp_2::{sampling::LlamaSampler, token::LlamaToken};

use super::{
    cache::{self, Cache},
    device::{self, Device},
    llama::{Llama, Loaded},
    lookup,
    prompt::{self, PromptFormat},
    protocol::Event,
    sampling::{self, Sampling},
};
use crate::{
    Finish, Message, Options, WorkerFault, gguf,
    template::{Dialect, TAGS, Toolbox},
};

/// A processor needs minutes to read this much, and its cache takes up to 800 MB.
const DEFAULT_CONTEXT_TOKENS: usize = 4096;

/// How much of the prompt one thread, or a GPU, reads between two looks for a cancellation.
const STEP_TOKENS_PER_THREAD: usize = 32;
const GPU_STEP_TOKENS: usize = 512;

/// On a processor, each head holds a score for every token of the step and of the context. With 32 heads, these
/// take 128 MB, so a larger context is read in shorter steps.
const MAX_SCORES: usize = 1 << 20;

/// No vocabulary averages this, so a longer prompt is refused without being tokenised.
const MAX_BYTES_PER_TOKEN: usize = 64;

/// Replies are written in one of two contexts, so that a side job leaves the conversation's cache alone.
/// The second is as small as its job allows, and lives no longer.
const CONVERSATION: usize = 0;
const ASIDE: usize = 1;

pub(super) struct Generator {
    file: PathBuf,
    chosen_context: Option<usize>,
    pub context_tokens: usize,
    pub device: Device,
    loaded: Loaded,
    format: PromptFormat,
    sampling: Sampling,
    is_recurrent: bool,
    /// The conversation's is kept from one answer to the next.
    caches: [Cache; 2],
}

/// A reply under way.
pub(super) struct Generation {
    context: usize,
    /// The prompt, then the reply so far.
    tokens: Vec<LlamaToken>,
    prompt_tokens: usize,
    /// The length of `tokens` at which the reply is cut off.
    limit: usize,
    cached_tokens: usize,
    /// The lengths of `tokens` at which the cache is to get one.
    checkpoints: Vec<usize>,
    sampler: LlamaSampler,
    /// What is still to be sent, such as the first bytes of a character that the next token completes.
    unsent: Vec<u8>,
    is_complete: bool,
}

impl Generator {
    pub fn load(llama: &Llama, file: &Path, chosen_context: Option<usize>) -> Result<Self, WorkerFault> {
        let template = gguf::template(file)?;
        let ((loaded, context_tokens), device) = device::place(file, |layers| {
            let (model, gpu) = (llama.load(file, layers)?, layers > 0);
            let tokens = chosen_context.unwrap_or(DEFAULT_CONTEXT_TOKENS).min(model.n_ctx_train() as usize).max(1);
            let step = if gpu {
                GPU_STEP_TOKENS
            } else {
                STEP_TOKENS_PER_THREAD
                    * usize::from(llama.threads).min(MAX_SCORES / STEP_TOKENS_PER_THREAD / tokens).max(1)
            };
            Ok((llama.prepare(model, llama.params(tokens, step.min(tokens), gpu))?, tokens))
        })?;
        let model = loaded.borrow_owner();
        Ok(Self {
            file: file.to_owned(),
            chosen_context,
            context_tokens,
            device,
            format: PromptFormat::new(model, template),
            sampling: Sampling::of(|key| model.meta_val_str(key).ok()),
            is_recurrent: model.is_recurrent() || model.is_hybrid(),
            caches: <_>::default(),
            loaded,
        })
    }

    pub fn is(&self, file: &Path, chosen_context: Option<usize>) -> bool {
        self.file == file && self.chosen_context == chosen_context
    }

    pub fn form(&self) -> Event {
        Event::Form { dialect: self.format.template.dialect, takes_tools: self.format.template.takes_tools }
    }

    pub fn count(&self, texts: &[String]) -> Vec<usize> {
        texts.iter().map(|text| self.format.count(self.loaded.borrow_owner(), text)).collect()
    }

    /// `None` if the prompt leaves no room for a reply. One reply and one side job can be under way together.
    pub fn begin(
        &mut self,
        llama: &Llama,
        messages: &[Message],
        tools: Option<&Toolbox>,
        options: Options,
    ) -> Result<Option<Generation>, WorkerFault> {
        let prompt = self.format.render(messages, tools)?;
        if prompt.len() > self.context_tokens * MAX_BYTES_PER_TOKEN {
            return Ok(None);
        }
        let tokens = prompt::tokenise(self.loaded.borrow_owner(), &prompt);
        if tokens.len() >= self.context_tokens {
            return Ok(None);
        }
        let limit = tokens.len().saturating_add(options.max_tokens).min(self.context_tokens);
        let context = if options.aside { ASIDE } else { CONVERSATION };
        if options.aside {
            self.end_aside();
            let step = self.step_tokens(CONVERSATION).min(limit);
            llama.add_context(&mut self.loaded, llama.params(limit, step, self.device.gpu))?;
        }
        // The last token is always read anew, as that yields the first of the reply.
        let (_, reusable) = tokens.split_last().ok_or(WorkerFault::Compute)?;
        self.keep(context, reusable);
        let vocab = self.loaded.borrow_owner().vocab();
        let needs_checkpoints = self.is_recurrent && !options.aside;
        Ok(Some(Generation {
            context,
            prompt_tokens: tokens.len(),
            checkpoints: cache::checkpoints(&tokens, |token| needs_checkpoints && vocab.is_eog(token)),
            tokens,
            limit,
            cached_tokens: self.caches[context].len(),
            sampler: self.sampling.sampler(options.temperature),
            unsent: Dialect::open_thought(&prompt).into(),
            is_complete: false,
        }))
    }

    /// Frees the side job's context.
    pub fn end_aside(&mut self) {
        self.loaded.with_dependent_mut(|_, contexts| contexts.truncate(ASIDE));
        self.caches[ASIDE] = Cache::default();
    }

    /// Reads a little more of the prompt, or writes a few tokens.
    pub fn step(&mut self, generation: &mut Generation) -> Result<Option<Event>, WorkerFault> {
        let Generation { context, cached_tokens, prompt_tokens, limit, .. } = *generation;
        let finished = |finish| Ok(Some(Event::Finished { finish, cached_tokens }));
        if generation.is_complete {
            return finished(Finish::Complete);
        }
        if generation.tokens.len() >= limit || sampling::is_looping(&generation.tokens[prompt_tokens..]) {
            return finished(Finish::Length);
        }
        let (read, length, step) = (self.caches[context].len(), generation.tokens.len(), self.step_tokens(context));
        let checkpoint = generation.checkpoints.iter().copied().find(|&at| at > read);
        let end = checkpoint.unwrap_or(length).min(read + step);
        if end < length {
            self.read(context, &generation.tokens[read..end], 0)?;
            if checkpoint == Some(end) {
                self.loaded.with_dependent(|_, contexts| self.caches[context].make_checkpoint(&contexts[context]));
            }
            return Ok(None);
        }

        // A recurrent model could not take a wrong guess back.
        let may_guess = length > prompt_tokens && !self.is_recurrent;
        let mut guess =
            if may_guess { lookup::guess(&generation.tokens, self.device.gpu).to_vec() } else { Vec::new() };
        guess.truncate((limit - length).min(step) - 1);
        self.read(context, &[&generation.tokens[read..], &guess].concat(), guess.len() + 1)?;
        // Each token is drawn as it would be without a guess, which only has the next one's odds ready.
        for (output, guessed) in (length - read - 1..).zip(guess.iter().copied().map(Some).chain([None])) {
            let sample = |sampler: &mut LlamaSampler| {
                self.loaded.with_dependent(|_, contexts| sampler.sample(&contexts[context], output as i32))
            };
            let token = sample(&mut generation.sampler);
            self.write(generation, token);
            if generation.is_complete || Some(token) != guessed {
                break;
            }
        }
        if !guess.is_empty() {
            self.keep(context, &generation.tokens[..generation.tokens.len() - 1]);
        }
        Ok(Some(Event::Piece(take_characters(&mut generation.unsent))))
    }

    fn write(&self, generation: &mut Generation, token: LlamaToken) {
        let vocab = self.loaded.borrow_owner().vocab();
        generation.tokens.push(token);
        generation.is_complete = vocab.is_eog(token);
        let piece = vocab.token_to_piece(token, true, None);
        if !generation.is_complete && (!vocab.is_control(token) || TAGS.iter().any(|tag| tag.as_bytes() == piece)) {
            generation.unsent.extend(piece);
        }
    }

    fn step_tokens(&self, context: usize) -> usize {
        self.loaded.with_dependent(|_, contexts| contexts[context].n_batch() as usize)
    }

    fn read(&mut self, context: usize, tokens: &[LlamaToken], predicted: usize) -> Result<(), WorkerFault> {
        let cache = &mut self.caches[context];
        let read = self.loaded.with_dependent_mut(|_, contexts| cache.read(&mut contexts[context], tokens, predicted));
        read.ok_or(WorkerFault::Compute).inspect_err(|_| self.keep(context, &[]))
    }

    fn keep(&mut self, context: usize, tokens: &[LlamaToken]) {
        self.loaded.with_dependent_mut(|_, contexts| self.caches[context].keep(&mut contexts[context], tokens));
    }
}

/// Takes all of `bytes` but a character that is still incomplete at their end.
fn take_characters(bytes: &mut Vec<u8>) -> String {
    let tail = bytes.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
    let incomplete = str::from_utf8(tail).is_err_and(|error| error.error_len().is_none());
    let end = bytes.len() - if incomplete { tail.len() } else { 0 };
    let text = String::from_utf8_lossy(&bytes[..end]).into_owned();
    bytes.drain(..end);
    text
}

#[cfg(test)]
mod tests;
