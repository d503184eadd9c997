//! Scores pairs of texts with the reranker or the entailment model, inside the child.

use std::path::{Path, PathBuf};

use llama_cpp_2::token::LlamaToken;

use super::encoder::{Encoder, key};
use super::llama::Llama;
use crate::WorkerFault;

pub(super) struct Scorer {
    pub file: PathBuf,
    encoder: Encoder,
    opening: LlamaToken,
    closing: LlamaToken,
}

impl Scorer {
    pub fn load(llama: &Llama, file: &Path) -> Option<Self> {
        let encoder = Encoder::load(llama, file)?;
        let token = |name| key(&encoder.vocabulary, name).map(LlamaToken);
        let (opening, closing) = (token("tokenizer.ggml.bos_token_id")?, token("tokenizer.ggml.eos_token_id")?);
        Some(Self { file: file.to_owned(), encoder, opening, closing })
    }

    pub fn score(&self, llama: &Llama, pairs: &[[String; 2]]) -> Result<Vec<Vec<f32>>, WorkerFault> {
        let inputs: Vec<_> = pairs.iter().map(|pair| self.tokens(pair)).collect();
        self.encoder.encode(&inputs, llama.threads.into()).ok_or(WorkerFault::Compute)
    }

    /// As RoBERTa takes a pair. The longer text gives way first.
    fn tokens(&self, pair: &[String; 2]) -> Vec<LlamaToken> {
        let vocabulary = self.encoder.vocabulary.vocab();
        let [mut first, mut second] =
            pair.each_ref().map(|text| vocabulary.tokenize(text.replace('\0', " ").as_bytes(), false, false));
        let room = self.encoder.positions().saturating_sub(4);
        first.truncate(room - second.len().min(room / 2));
        second.truncate(room - first.len());
        [&[self.opening][..], &first, &[self.closing; 2], &second, &[self.closing]].concat()
    }
}
