//! Decides whether a GPU or the processor runs a chat model.

use std::{env, fs, iter, path::Path};

use carrel_words::{Words, words};
use llama_cpp_2::{LlamaBackendDevice, LlamaBackendDeviceType as Kind, list_llama_ggml_backend_devices};
use serde::{Deserialize, Serialize};

use crate::{WorkerFault, ffi, gguf::Header};

/// The variable that tells a child of the death of the one before it.
pub(super) const AFTER_DEATH: &str = "CARREL_WORKER_DIED";

pub(super) const BUILT_FOR_GPU: bool =
    cfg!(any(feature = "cuda", feature = "vulkan", all(target_os = "macos", target_arch = "aarch64")));

/// Of a GPU's free memory, this is left for the context and for other programs, as llama.cpp's own programs do.
const MARGIN_BYTES: u64 = 1 << 30;

/// As llama.cpp names them, the most telling first.
const INSTRUCTION_SETS: [&str; 11] =
    ["AMX_INT8", "AVX512", "AVX_VNNI", "AVX2", "AVX", "SSSE3", "SME", "MATMUL_INT8", "SVE", "DOTPROD", "NEON"];

/// What runs a chat model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Device {
    /// Its maker's name for it, and how it is driven, as in `Apple M2 (MTL)` or `AMD EPYC (AVX2)`.
    pub name: String,
    /// False for the processor.
    pub gpu: bool,
    /// Why no GPU is used, if this build could use one, or why it has only a part of the model.
    pub fallback: Option<Words>,
}

/// A GPU to try.
struct Gpu {
    name: String,
    /// Those that should fit. The output counts as one.
    layers: u32,
    all_layers: u32,
}

fn is_turned_off() -> bool {
    env::var_os("CARREL_GPU").is_some_and(|value| value == "off")
}

fn of_kind(kind: Kind) -> Vec<LlamaBackendDevice> {
    list_llama_ggml_backend_devices().into_iter().filter(|device| device.device_type == kind).collect()
}

pub(super) fn gpu_memory() -> u64 {
    let gpus = of_kind(Kind::Gpu).into_iter().filter(|_| !is_turned_off());
    gpus.map(|gpu| gpu.memory_total as u64).max().unwrap_or(0)
}

/// Calls `load` with the number of layers for the GPU. If that fails it is called with fewer, and at last with 0.
pub(super) fn place<T>(file: &Path, load: impl Fn(u32) -> Result<T, WorkerFault>) -> Result<(T, Device), WorkerFault> {
    // llama.cpp spreads a model over all GPUs with memory of their own, and else takes one without.
    let gpus = Some(of_kind(Kind::Gpu)).filter(|gpus| !gpus.is_empty()).unwrap_or_else(|| of_kind(Kind::IntegratedGpu));
    let gpu = match gpus.first() {
        None => Err(BUILT_FOR_GPU.then_some(words!(gpu.none_found))),
        _ if is_turned_off() => Err(Some(words!(gpu.turned_off))),
        _ if env::var_os(AFTER_DEATH).is_some() => Err(Some(words!(gpu.after_death))),
        Some(first) => {
            let free = gpus.iter().map(|gpu| (gpu.memory_free as u64).saturating_sub(MARGIN_BYTES)).sum();
            let header = Header::read(file)?;
            let (bytes, all_layers) =
                (fs::metadata(file).map_or(0, |file| file.len()), header.layers.saturating_add(1));
            let layers = layers_within(free, bytes.saturating_sub(header.lookup_bytes()), all_layers);
            Ok(Gpu { name: format!("{} ({})", first.description.trim(), first.backend), layers, all_layers })
        }
    };
    let processor = of_kind(Kind::Cpu).pop().map_or("CPU".into(), |cpu| cpu.description);
    choose(gpu, processor_name(processor.trim(), &ffi::system_info()), load)
}

fn layers_within(free: u64, weights: u64, all_layers: u32) -> u32 {
    (free / weights.div_ceil(all_layers.into()).max(1)).min(all_layers.into()) as u32
}

fn choose<T>(
    gpu: Result<Gpu, Option<Words>>,
    processor: String,
    load: impl Fn(u32) -> Result<T, WorkerFault>,
) -> Result<(T, Device), WorkerFault> {
    let fallback = match gpu {
        Err(reason) => reason,
        Ok(Gpu { name, layers, all_layers }) => {
            // A large context takes more than the margin.
            let tries = iter::successors(Some(layers), |layers| Some(layers * 2 / 3)).take(3);
            if let Some((loaded, layers)) = tries.filter(|&layers| layers > 0).find_map(|n| Some((load(n).ok()?, n))) {
                let fallback = (layers < all_layers).then(|| words!(gpu.split, layers, all_layers));
                return Ok((loaded, Device { name, gpu: true, fallback }));
            }
            Some(words!(gpu.not_loaded, name))
        }
    };
    Ok((load(0)?, Device { name: processor, gpu: false, fallback }))
}

fn processor_name(description: &str, system_info: &str) -> String {
    match INSTRUCTION_SETS.iter().find(|set| system_info.contains(&format!(" {set} = 1"))) {
        Some(set) => format!("{description} ({set})"),
        None => description.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn placed(free_megabytes: u64, bears: u32) -> (u32, bool, String) {
        let gpu = Gpu { name: "Card".into(), layers: layers_within(free_megabytes, 3000, 30), all_layers: 30 };
        let load = |layers| if layers <= bears { Ok(layers) } else { Err(WorkerFault::Memory) };
        let (layers, device) = choose(Ok(gpu), "Chip".into(), load).unwrap();
        assert_eq!(device.name, if device.gpu { "Card" } else { "Chip" });
        (layers, device.gpu, device.fallback.map(|words| words.to_string()).unwrap_or_default())
    }

    #[test]
    fn a_model_that_does_not_fit_a_gpu_is_split() {
        assert_eq!(placed(8000, 30), (30, true, String::new()));
        for (free, bears, layers) in [(1250, 30, 12), (8000, 25, 20), (8000, 15, 13)] {
            let (placed, gpu, why) = placed(free, bears);
            assert!(placed == layers && gpu && why.contains(&format!("{layers} of the model's 30")), "{placed} {why}");
        }
    }

    #[test]
    fn the_processor_takes_over_from_a_gpu_that_fails_and_says_why() {
        for (layers, gpu, why) in [placed(8000, 0), placed(50, 30)] {
            assert!(layers == 0 && !gpu && why.contains("could not be loaded on Card"), "{why}");
        }
        let (layers, device) = choose(Err(Some(words!(gpu.none_found))), "Chip".into(), Ok).unwrap();
        assert_eq!((layers, device.fallback), (0, Some(words!(gpu.none_found))));
        assert_eq!(choose::<()>(Err(None), "Chip".into(), |_| Err(WorkerFault::Load)), Err(WorkerFault::Load));
    }

    #[test]
    fn a_processor_is_named_with_the_best_instructions_in_use() {
        assert_eq!(processor_name("Chip", "CPU : SSE3 = 1 | AVX = 1 | AVX2 = 1 | FMA = 1 | "), "Chip (AVX2)");
        assert_eq!(processor_name("Chip", "CPU : REPACK = 1 | "), "Chip");
    }
}
