//! Turns texts into vectors, inside the child.

use std::path::{Path, PathBuf};

use llama_cpp_2::{
    context::{LlamaContext, params::LlamaContextParams},
    llama_batch::LlamaBatch,
    model::LlamaModel,
    token::LlamaToken,
};

use super::encoder::Encoder;
use super::{
    device,
    llama::{Llama, Loaded},
};
use crate::WorkerFault;

/// The embedder has no position beyond this, and llama.cpp aborts on one.
const MAX_TOKENS: usize = 512;

/// Attention spans a whole batch, so only short texts gain by sharing one.
const BATCH_TOKENS: usize = 128;
const BATCH_TEXTS: usize = 8;

/// A context keeps room for logits that an embedder never writes: with this vocabulary, a megabyte
/// for each token of its largest batch. After a longer text, a new context gives that memory back.
const USUAL_TOKENS: usize = 256;

pub(super) struct Embedder {
    pub file: PathBuf,
    engine: Engine,
}

enum Engine {
    Encoder(Box<Encoder>),
    /// For other processors. On ARM it has kernels for whole batches of Q8_0, which it lacks on x86-64.
    Llama {
        loaded: Loaded,
        gpu: bool,
    },
}

impl Embedder {
    pub fn load(llama: &Llama, file: &Path) -> Result<Self, WorkerFault> {
        if let Some(encoder) = cfg!(target_arch = "x86_64").then(|| Encoder::load(llama, file)).flatten() {
            return Ok(Self { file: file.to_owned(), engine: Engine::Encoder(Box::new(encoder)) });
        }
        Self::load_into_llama(llama, file)
    }

    fn load_into_llama(llama: &Llama, file: &Path) -> Result<Self, WorkerFault> {
        let (loaded, device) =
            device::place(file, |layers| llama.prepare(llama.load(file, layers)?, params(llama, layers > 0)))?;
        Ok(Self { file: file.to_owned(), engine: Engine::Llama { loaded, gpu: device.gpu } })
    }

    pub fn embed(&mut self, llama: &Llama, texts: &[String]) -> Result<Vec<Vec<f32>>, WorkerFault> {
        let vectors = match &mut self.engine {
            Engine::Encoder(encoder) => {
                encoder.encode(&tokenise(&encoder.vocabulary, texts, encoder.positions()), llama.threads.into())
            }
            Engine::Llama { loaded, gpu } => embed_in_llama(llama, loaded, *gpu, texts),
        };
        vectors.and_then(|vectors| vectors.iter().map(|vector| unit(vector)).collect()).ok_or(WorkerFault::Compute)
    }
}

fn tokenise(model: &LlamaModel, texts: &[String], positions: usize) -> Vec<Vec<LlamaToken>> {
    let most = MAX_TOKENS.min(positions);
    let tokenise = |text: &String| {
        let mut tokens = model.vocab().tokenize(text.replace('\0', " ").as_bytes(), true, false);
        if tokens.len() > most {
            // The closing token stays.
            tokens.drain(most - 1..tokens.len() - 1);
        }
        tokens
    };
    texts.iter().map(tokenise).collect()
}

fn embed_in_llama(llama: &Llama, loaded: &mut Loaded, gpu: bool, texts: &[String]) -> Option<Vec<Vec<f32>>> {
    let inputs = tokenise(loaded.borrow_owner(), texts, loaded.borrow_owner().n_ctx_train() as usize);
    let mut vectors = Vec::with_capacity(inputs.len());
    while vectors.len() < inputs.len() {
        let batch = next_batch(&inputs[vectors.len()..]);
        vectors.extend(loaded.with_dependent_mut(|_, contexts| embed_batch(&mut contexts[0], batch))?);
    }
    if inputs.iter().any(|input| input.len() > USUAL_TOKENS) {
        llama.add_context(loaded, params(llama, gpu)).ok()?;
        loaded.with_dependent_mut(|_, contexts| drop(contexts.remove(0)));
    }
    Some(vectors)
}

fn params(llama: &Llama, gpu: bool) -> LlamaContextParams {
    let params = llama.params(MAX_TOKENS, MAX_TOKENS, gpu).with_embeddings(true);
    params.with_n_seq_max(BATCH_TEXTS as u32).with_kv_unified(true)
}

/// As many of the first inputs as fit a batch, and at least one.
fn next_batch(inputs: &[Vec<LlamaToken>]) -> &[Vec<LlamaToken>] {
    let mut tokens = 0;
    let fitting = inputs.iter().take(BATCH_TEXTS).take_while(|input| {
        tokens += input.len();
        tokens <= BATCH_TOKENS
    });
    &inputs[..fitting.count().max(1)]
}

fn embed_batch(context: &mut LlamaContext<'_>, inputs: &[Vec<LlamaToken>]) -> Option<Vec<Vec<f32>>> {
    let mut batch = LlamaBatch::new(MAX_TOKENS, 1);
    for (sequence, tokens) in (0..).zip(inputs) {
        batch.add_sequence(tokens, sequence, true).ok()?;
    }
    context.clear_kv_cache();
    context.decode(&mut batch).ok()?;
    (0..inputs.len() as i32).map(|sequence| Some(context.embeddings_seq_ith(sequence).ok()?.to_vec())).collect()
}

fn unit(vector: &[f32]) -> Option<Vec<f32>> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    length.is_normal().then(|| vector.iter().map(|value| value / length).collect())
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_encoder_agrees_with_llama_cpp_and_its_vectors_depend_on_their_text_alone() {
        let store = crate::store::tests::shared();
        store.pull(None, &|_| {}).await.unwrap();
        let (mut llama, file) = (Llama::start().unwrap(), store.embedder().unwrap());
        llama.threads = 1;
        let mut texts = Vec::from(
            ["", "rent", "Die Miete ist am Monatsersten fällig.", "租金应在每月第一天支付。", "A1001; 4.2(b)"]
                .map(String::from),
        );
        texts.extend(
            [400, 5000].map(|characters| include_str!("../catalogue/mod.rs").chars().take(characters).collect()),
        );

        let expected = Embedder::load_into_llama(&llama, &file).unwrap().embed(&llama, &texts).unwrap();
        let mut embedder = Embedder::load(&llama, &file).unwrap();
        assert!(matches!(embedder.engine, Engine::Encoder(_)));
        llama.threads = 3;
        let found = embedder.embed(&llama, &texts).unwrap();
        for ((text, found), expected) in texts.into_iter().zip(found).zip(expected) {
            let cosine: f32 = found.iter().zip(expected).map(|(a, b)| a * b).sum();
            assert!(cosine >= 0.999, "{cosine} for {} bytes", text.len());
            assert_eq!(embedder.embed(&llama, &[text]).unwrap(), [found]);
        }
    }
}
