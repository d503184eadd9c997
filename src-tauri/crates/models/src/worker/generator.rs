//! Writes an answer one short step at a time, inside the child.

use std::path::{Path, PathBuf};

use llama_cpp_2::{llama_batch::LlamaBatch, sampling::LlamaSampler, token::LlamaToken};

use super::{
    device::{self, Device},
    llama::{Llama, Loaded},
    prompt::PromptFormat,
    protocol::Event,
    sampling,
    tool_format::{ToolFormat, Toolbox},
};
use crate::{Finish, Message, Options, WorkerFault, gguf};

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
    /// The tokens that each context holds. The conversation's are kept from one answer to the next.
    read: [Vec<LlamaToken>; 2],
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
    sampler: LlamaSampler,
    /// The first bytes of a character that the next token completes.
    partial: Vec<u8>,
}

impl Generator {
    pub fn load(llama: &Llama, file: &Path, chosen_context: Option<usize>) -> Result<Self, WorkerFault> {
        let templates = gguf::templates(file)?;
        let ((loaded, context_tokens), device) = device::place(|gpu| {
            let model = llama.load(file, gpu)?;
            let tokens = chosen_context.unwrap_or(DEFAULT_CONTEXT_TOKENS).min(model.n_ctx_train() as usize).max(1);
            let step = if gpu {
                GPU_STEP_TOKENS
            } else {
                STEP_TOKENS_PER_THREAD
                    * usize::from(llama.threads).min(MAX_SCORES / STEP_TOKENS_PER_THREAD / tokens).max(1)
            };
            Ok((llama.prepare(model, llama.params(tokens, step.min(tokens), gpu))?, tokens))
        })?;
        let format = PromptFormat::new(loaded.borrow_owner(), &templates)?;
        Ok(Self { file: file.to_owned(), chosen_context, context_tokens, device, loaded, format, read: <_>::default() })
    }

    pub fn is(&self, file: &Path, chosen_context: Option<usize>) -> bool {
        self.file == file && self.chosen_context == chosen_context
    }

    pub fn tool_format(&self) -> Option<ToolFormat> {
        self.format.tools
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
        let turns = self.format.turns(messages, tools);
        if turns.iter().map(|(_, text)| text.len()).sum::<usize>() > self.context_tokens * MAX_BYTES_PER_TOKEN {
            return Ok(None);
        }
        let tokens = self.format.tokenise(self.loaded.borrow_owner(), turns)?;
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
        self.rewind(context, reusable.iter().zip(&self.read[context]).take_while(|(new, old)| new == old).count());
        Ok(Some(Generation {
            context,
            prompt_tokens: tokens.len(),
            tokens,
            limit,
            cached_tokens: self.read[context].len(),
            sampler: sampling::sampler(options.temperature),
            partial: Vec::new(),
        }))
    }

    /// Frees the side job's context.
    pub fn end_aside(&mut self) {
        self.loaded.with_dependent_mut(|_, contexts| contexts.truncate(ASIDE));
        self.read[ASIDE].clear();
    }

    /// Reads a little more of the prompt, or writes one token.
    pub fn step(&mut self, generation: &mut Generation) -> Result<Option<Event>, WorkerFault> {
        let Generation { context, cached_tokens, prompt_tokens, .. } = *generation;
        let finished = |finish| Ok(Some(Event::Finished { finish, cached_tokens }));
        if generation.tokens.len() >= generation.limit || sampling::is_looping(&generation.tokens[prompt_tokens..]) {
            return finished(Finish::Length);
        }
        let unread = &generation.tokens[self.read[context].len()..];
        if self.read_more(context, unread).is_none() {
            self.rewind(context, 0);
            return Err(WorkerFault::Compute);
        }
        if self.read[context].len() < generation.tokens.len() {
            return Ok(None);
        }

        let token = self.loaded.with_dependent(|_, contexts| generation.sampler.sample(&contexts[context], -1));
        let vocab = self.loaded.borrow_owner().vocab();
        if vocab.is_eog(token) {
            return finished(Finish::Complete);
        }
        generation.tokens.push(token);
        let piece = vocab.token_to_piece(token, true, None);
        // Control tokens are not text, but the parent needs those that mark reasoning and calls.
        if !vocab.is_control(token)
            || ["think>", "THINK]", "tool_call>"].iter().any(|end| piece.ends_with(end.as_bytes()))
        {
            generation.partial.extend(piece);
        }
        Ok(Some(Event::Piece(take_characters(&mut generation.partial))))
    }

    fn step_tokens(&self, context: usize) -> usize {
        self.loaded.with_dependent(|_, contexts| contexts[context].n_batch() as usize)
    }

    fn read_more(&mut self, context: usize, unread: &[LlamaToken]) -> Option<()> {
        let step = &unread[..unread.len().min(self.step_tokens(context))];
        let mut batch = LlamaBatch::new(step.len(), 1);
        for (index, &token) in step.iter().enumerate() {
            let position = (self.read[context].len() + index) as i32;
            batch.add(token, position, &[0], index + 1 == unread.len()).ok()?;
        }
        self.loaded.with_dependent_mut(|_, contexts| contexts[context].decode(&mut batch)).ok()?;
        self.read[context].extend(step);
        Some(())
    }

    /// Forgets all but the first `keep` tokens. A recurrent model can only forget everything.
    fn rewind(&mut self, context: usize, keep: usize) {
        let kept = self.loaded.with_dependent_mut(|_, contexts| {
            if keep > 0 && contexts[context].kv_cache_seq_rm(0, Some(keep as u32), None).is_ok() {
                return keep;
            }
            contexts[context].clear_kv_cache();
            0
        });
        self.read[context].truncate(kept);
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
mod tests {
    use super::*;

    #[test]
    fn a_character_split_over_tokens_comes_out_whole() {
        let mut partial = Vec::new();
        let bytes = "ü安🙂".bytes().chain([0xff, b'!']);
        let pieces = bytes.map(|byte| {
            partial.push(byte);
            take_characters(&mut partial)
        });
        let pieces: Vec<_> = pieces.filter(|piece| !piece.is_empty()).collect();
        assert_eq!(pieces, ["ü", "安", "🙂", "\u{fffd}", "!"]);
    }
}
