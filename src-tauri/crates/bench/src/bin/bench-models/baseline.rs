//! The llama.cpp that Carrel links, with nothing of Carrel around it.

use std::path::Path;
use std::time::Instant;

use carrel_bench::Result;
use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use llama_cpp_2::token::LlamaToken;
use llama_cpp_sys_2::{LLAMA_FLASH_ATTN_TYPE_AUTO, LLAMA_FLASH_ATTN_TYPE_DISABLED};

/// Tokens a second in this process, measured as `llama-bench` does: after `depth` tokens, `tokens` more are read one
/// by one, and none is sampled.
pub fn rate(file: &Path, threads: usize, depth: usize, tokens: usize) -> Result<f64> {
    let (mut backend, depth) = (LlamaBackend::init()?, depth.max(1));
    backend.void_logs();
    let model = LlamaModel::load_from_file(&backend, file, &LlamaModelParams::default())?;
    // On a processor flash attention slows down writing, which would flatter Carrel.
    let flash =
        if backend.supports_gpu_offload() { LLAMA_FLASH_ATTN_TYPE_AUTO } else { LLAMA_FLASH_ATTN_TYPE_DISABLED };
    let params = LlamaContextParams::default()
        .with_flash_attention_policy(flash)
        .with_n_ctx(((depth + tokens) as u32).try_into().ok())
        .with_n_batch(depth as u32)
        .with_n_ubatch(depth as u32)
        .with_n_threads(threads as i32)
        .with_n_threads_batch(threads as i32);
    let mut context = model.new_context(&backend, params)?;
    let mut read = |first: usize, count: usize| -> Result<()> {
        let mut batch = LlamaBatch::new(count, 1);
        for position in first as i32..(first + count) as i32 {
            let is_last = position as usize + 1 == first + count;
            batch.add(LlamaToken(position * 97 % model.n_vocab()), position, &[0], is_last)?;
        }
        context.decode(&mut batch)?;
        context.synchronize();
        Ok(())
    };
    read(0, depth)?;
    let started = Instant::now();
    (depth..depth + tokens).try_for_each(|position| read(position, 1))?;
    Ok(tokens as f64 / started.elapsed().as_secs_f64())
}
