//! What a context has read, and how it goes back to an earlier token.
//!
//! Attention forgets token by token, in a sliding window too, which is kept whole. A recurrent layer has one state for
//! all that it has read, so it can only return to a copy of that.

use llama_cpp_2::{
    context::{
        LlamaContext,
        session::{LlamaStateSeqFlags, SeqState},
    },
    llama_batch::LlamaBatch,
    token::LlamaToken,
};

/// Besides the first, which holds the instructions. Each takes tens of megabytes.
const LATEST_CHECKPOINTS: usize = 3;

#[derive(Default)]
pub(super) struct Cache {
    tokens: Vec<LlamaToken>,
    /// Each with the number of tokens that it has read, in order.
    checkpoints: Vec<(usize, SeqState)>,
}

impl Cache {
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Reads one batch, and computes what follows each of its last `predicted` tokens.
    pub fn read(&mut self, context: &mut LlamaContext, tokens: &[LlamaToken], predicted: usize) -> Option<()> {
        let mut batch = LlamaBatch::new(tokens.len(), 1);
        for (index, &token) in tokens.iter().enumerate() {
            batch.add(token, (self.len() + index) as i32, &[0], index + predicted >= tokens.len()).ok()?;
        }
        context.decode(&mut batch).ok()?;
        self.tokens.extend(tokens);
        Some(())
    }

    pub fn make_checkpoint(&mut self, context: &LlamaContext) {
        if self.checkpoints.len() > LATEST_CHECKPOINTS {
            self.checkpoints.remove(1);
        }
        let state = context.state_seq_get(0, LlamaStateSeqFlags::PARTIAL_ONLY);
        self.checkpoints.extend(state.map(|state| (self.tokens.len(), state)));
    }

    /// Forgets all but a beginning of `tokens`, and keeps as much of them as it can.
    pub fn keep(&mut self, context: &mut LlamaContext, tokens: &[LlamaToken]) {
        let shared = tokens.iter().zip(&self.tokens).take_while(|(new, old)| new == old).count();
        self.checkpoints.retain(|(length, _)| *length <= shared);
        let cut = |context: &mut LlamaContext, length| context.kv_cache_seq_rm(0, Some(length as u32), None).is_ok();
        let kept = match self.checkpoints.last() {
            _ if shared > 0 && cut(context, shared) => shared,
            Some((length, state)) if context.state_seq_set(state, 0).is_ok() && cut(context, *length) => *length,
            _ => {
                context.clear_kv_cache();
                self.checkpoints.clear();
                0
            }
        };
        self.tokens.truncate(kept);
    }
}

/// Where the next prompt is likely to part from this one: at the end of its first turn, or of one of its last.
pub(super) fn checkpoints(prompt: &[LlamaToken], ends_turn: impl Fn(LlamaToken) -> bool) -> Vec<usize> {
    let mut ends: Vec<_> = (1..prompt.len()).filter(|&end| ends_turn(prompt[end - 1])).collect();
    if ends.len() > LATEST_CHECKPOINTS {
        ends.drain(1..ends.len() - LATEST_CHECKPOINTS);
    }
    ends
}
