//! Starts llama.cpp for this computer, and loads models with it.

use std::{path::Path, sync::LazyLock};

use llama_cpp_2::{
    context::{LlamaContext, params::LlamaContextParams},
    llama_backend::LlamaBackend,
    model::{LlamaModel, params::LlamaModelParams},
};
use llama_cpp_sys_2::{LLAMA_FLASH_ATTN_TYPE_AUTO, LLAMA_FLASH_ATTN_TYPE_DISABLED};

use crate::{WorkerFault, computer};

type Contexts<'a> = Vec<LlamaContext<'a>>;

self_cell::self_cell!(
    /// A model together with the contexts that borrow it.
    pub(super) struct Loaded {
        owner: LlamaModel,
        #[not_covariant]
        dependent: Contexts,
    }
);

pub(super) struct Llama {
    backend: &'static LlamaBackend,
    pub threads: u16,
}

impl Llama {
    pub fn start() -> Result<Self, WorkerFault> {
        static BACKEND: LazyLock<Option<LlamaBackend>> = LazyLock::new(|| {
            #[cfg(feature = "cpu-variants")]
            load_best_variant()?;
            let mut backend = LlamaBackend::init().ok()?;
            backend.void_logs();
            Some(backend)
        });
        Ok(Self { backend: BACKEND.as_ref().ok_or(WorkerFault::Libraries)?, threads: computer::model_threads() })
    }

    pub fn load(&self, file: &Path, gpu_layers: u32) -> Result<LlamaModel, WorkerFault> {
        if !file.is_file() {
            return Err(WorkerFault::Missing);
        }
        let mut params = LlamaModelParams::default().with_n_gpu_layers(gpu_layers);
        if gpu_layers == 0 {
            params = params.with_devices(&[]).map_err(|_| WorkerFault::Load)?;
        }
        LlamaModel::load_from_file(self.backend, file, &params).map_err(|_| WorkerFault::Load)
    }

    /// A model's tokenizer and keys, without its weights.
    pub fn load_vocabulary(&self, file: &Path) -> Option<LlamaModel> {
        LlamaModel::load_from_file(self.backend, file, &LlamaModelParams::default().with_vocab_only(true)).ok()
    }

    /// For a context of `tokens` that takes `batch` of them at once. A larger batch aborts the process.
    pub fn params(&self, tokens: usize, batch: usize, gpu: bool) -> LlamaContextParams {
        // On a processor, flash attention slows down writing, and reading a few tokens such as a follow-up's.
        let flash = if gpu { LLAMA_FLASH_ATTN_TYPE_AUTO } else { LLAMA_FLASH_ATTN_TYPE_DISABLED };
        LlamaContextParams::default()
            .with_flash_attention_policy(flash)
            .with_n_ctx((tokens as u32).try_into().ok())
            .with_n_batch(batch as u32)
            .with_n_ubatch(batch as u32)
            .with_n_threads(self.threads.into())
            .with_n_threads_batch(self.threads.into())
            .with_swa_full(true)
            .with_offload_kqv(gpu)
            .with_op_offload(gpu)
    }

    /// Gives a model its first context.
    pub fn prepare(&self, model: LlamaModel, params: LlamaContextParams) -> Result<Loaded, WorkerFault> {
        let mut loaded = Loaded::new(model, |_| Vec::new());
        self.add_context(&mut loaded, params)?;
        Ok(loaded)
    }

    pub fn add_context(&self, loaded: &mut Loaded, params: LlamaContextParams) -> Result<(), WorkerFault> {
        loaded.with_dependent_mut(|model, contexts| {
            contexts.push(model.new_context(self.backend, params).map_err(|_| WorkerFault::Memory)?);
            Ok(())
        })
    }
}

/// Each variant says whether it suits this processor, and ggml takes the best. Only Carrel's own folders are searched:
/// left to itself, llama.cpp would also load libraries from the working folder.
#[cfg(feature = "cpu-variants")]
fn load_best_variant() -> Option<()> {
    use llama_cpp_2::{LlamaBackendDeviceType, list_llama_ggml_backend_devices, llama_backend};

    let program = std::env::current_exe().ok()?;
    [program.with_file_name(""), program.with_file_name("../lib/carrel")].iter().find_map(|folder| {
        folder.to_str()?;
        llama_backend::load_backends_from_path(folder);
        let devices = list_llama_ggml_backend_devices();
        devices.iter().any(|device| device.device_type == LlamaBackendDeviceType::Cpu).then_some(())
    })
}
