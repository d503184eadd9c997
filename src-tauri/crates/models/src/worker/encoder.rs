//! Feeds `carrel_encoder` from a model's GGUF file. llama.cpp only tokenises.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    iter, mem,
    path::Path,
    str::FromStr,
    sync::Mutex,
    thread,
};

use carrel_encoder::Shape;
use llama_cpp_2::{model::LlamaModel, token::LlamaToken};

use super::llama::Llama;
use crate::{
    ffi,
    gguf::{Header, Tensor},
};

const CLS_POOLING: u32 = 2;

pub(super) struct Encoder {
    pub vocabulary: LlamaModel,
    model: carrel_encoder::Encoder,
    file: File,
    /// Five sixths of the file. A text needs few of its rows, so it stays there.
    words: Tensor,
}

impl Encoder {
    /// `None` for a processor or a file that does not suit. llama.cpp then runs it, or says what is wrong.
    pub fn load(llama: &Llama, path: &Path) -> Option<Self> {
        let tensors = Header::read(path).ok().filter(|_| carrel_encoder::is_supported())?.tensors;
        let (file, vocabulary) = (File::open(path).ok()?, llama.load_vocabulary(path)?);
        key::<u32>(&vocabulary, "bert.pooling_type").filter(|&pooling| pooling == CLS_POOLING)?;
        let shape = Shape {
            layers: key(&vocabulary, "bert.block_count")?,
            heads: key(&vocabulary, "bert.attention.head_count")?,
            // llama.cpp prints six decimals, which leave nothing of BERT's usual value.
            epsilon: key::<f32>(&vocabulary, "bert.attention.layer_norm_epsilon")?.max(1e-12),
        };
        let model = carrel_encoder::Encoder::new(shape, &|name| {
            let tensor = tensors.get(name)?;
            ffi::to_f32(tensor.ggml_type, &read(&file, tensor.offset, tensor.bytes)?)
        })?;
        let words = *tensors.get("token_embd.weight")?;
        let is_whole = words.weights == vocabulary.n_vocab() as u64 * model.width() as u64;
        is_whole.then_some(Self { vocabulary, model, file, words })
    }

    pub fn positions(&self) -> usize {
        self.model.positions()
    }

    /// Each thread takes whole texts, so none waits for another, and a vector depends on its text alone.
    pub fn encode(&self, inputs: &[Vec<LlamaToken>], threads: usize) -> Option<Vec<Vec<f32>>> {
        let mut slots = inputs.iter().map(|tokens| self.look_up(tokens)).collect::<Option<Vec<_>>>()?;
        let (queue, model) = (Mutex::new(slots.iter_mut().rev()), &self.model);
        let next = || queue.lock().expect("nothing panics under this lock").next();
        let work = || iter::from_fn(next).for_each(|slot| *slot = model.encode(mem::take(slot)));
        thread::scope(|scope| {
            for _ in 1..threads.min(inputs.len()) {
                scope.spawn(work);
            }
            work();
        });
        Some(slots)
    }

    fn look_up(&self, tokens: &[LlamaToken]) -> Option<Vec<f32>> {
        let row = self.words.bytes / self.vocabulary.n_vocab() as u64;
        let rows = tokens.iter().map(|token| read(&self.file, self.words.offset + token.0 as u64 * row, row));
        ffi::to_f32(self.words.ggml_type, &rows.collect::<Option<Vec<_>>>()?.concat()).filter(|words| !words.is_empty())
    }
}

pub(super) fn key<T: FromStr>(model: &LlamaModel, name: &str) -> Option<T> {
    model.meta_val_str(name).ok()?.parse().ok()
}

fn read(mut file: &File, offset: u64, length: u64) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length as usize];
    file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
    Some(bytes)
}
