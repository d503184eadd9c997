//! Decides whether a GPU or the processor runs a chat model.

use std::env;

use carrel_words::{Words, words};
use llama_cpp_2::{LlamaBackendDeviceType as Kind, list_llama_ggml_backend_devices};
use serde::{Deserialize, Serialize};

use crate::{WorkerFault, ffi};

/// The variable that tells a child of the death of the one before it.
pub(super) const AFTER_DEATH: &str = "CARREL_WORKER_DIED";

const BUILT_FOR_GPU: bool =
    cfg!(any(feature = "cuda", feature = "vulkan", all(target_os = "macos", target_arch = "aarch64")));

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
    /// Why no GPU is used, if this build could use one.
    pub fallback: Option<Words>,
}

/// Calls `load` with true if there is a GPU to try, and with false if there is none or that fails.
pub(super) fn place<T>(load: impl Fn(bool) -> Result<T, WorkerFault>) -> Result<(T, Device), WorkerFault> {
    let devices = list_llama_ggml_backend_devices();
    let first = |kind| devices.iter().find(|device| device.device_type == kind);
    let gpu = match first(Kind::Gpu).or(first(Kind::IntegratedGpu)) {
        None => Err(BUILT_FOR_GPU.then_some(words!(gpu.none_found))),
        _ if env::var_os("CARREL_GPU").is_some_and(|value| value == "off") => Err(Some(words!(gpu.turned_off))),
        _ if env::var_os(AFTER_DEATH).is_some() => Err(Some(words!(gpu.after_death))),
        Some(gpu) => Ok(format!("{} ({})", gpu.description.trim(), gpu.backend)),
    };
    let processor = first(Kind::Cpu).map_or("CPU", |cpu| cpu.description.trim());
    choose(gpu, processor_name(processor, &ffi::system_info()), load)
}

fn choose<T>(
    gpu: Result<String, Option<Words>>,
    processor: String,
    load: impl Fn(bool) -> Result<T, WorkerFault>,
) -> Result<(T, Device), WorkerFault> {
    let fallback = match gpu {
        Err(reason) => reason,
        Ok(name) => match load(true) {
            Ok(loaded) => return Ok((loaded, Device { name, gpu: true, fallback: None })),
            Err(_) => Some(words!(gpu.not_loaded, name)),
        },
    };
    Ok((load(false)?, Device { name: processor, gpu: false, fallback }))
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

    #[test]
    fn the_processor_takes_over_from_a_gpu_that_fails_and_says_why() {
        let (gpu, cpu) = (|| Ok("Card".to_owned()), || "Chip".to_owned());
        assert_eq!(choose(gpu(), cpu(), Ok), Ok((true, Device { name: "Card".into(), gpu: true, fallback: None })));

        let small_card = |gpu| if gpu { Err(WorkerFault::Memory) } else { Ok(()) };
        let ((), device) = choose(gpu(), cpu(), small_card).unwrap();
        assert_eq!((&*device.name, device.gpu), ("Chip", false));
        assert!(device.fallback.unwrap().to_string().contains("could not be loaded on Card"));

        let (tried_gpu, device) = choose(Err(Some(words!(gpu.none_found))), cpu(), Ok).unwrap();
        assert_eq!((tried_gpu, device.fallback), (false, Some(words!(gpu.none_found))));
        assert_eq!(choose::<()>(gpu(), cpu(), |_| Err(WorkerFault::Load)), Err(WorkerFault::Load));
    }

    #[test]
    fn a_processor_is_named_with_the_best_instructions_in_use() {
        assert_eq!(processor_name("Chip", "CPU : SSE3 = 1 | AVX = 1 | AVX2 = 1 | FMA = 1 | "), "Chip (AVX2)");
        assert_eq!(processor_name("Chip", "CPU : REPACK = 1 | "), "Chip");
    }
}
