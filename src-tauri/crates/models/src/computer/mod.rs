//! What this computer offers a model: memory, cores, a GPU and instructions.

mod performance;

use std::{env, num::NonZero, path::Path, sync::LazyLock, thread, time::Duration};

use sysinfo::{MemoryRefreshKind, RefreshKind, System};
use tokio::{sync::OnceCell, time::timeout};

use crate::Worker;

/// Generation is bound by memory bandwidth, which about this many threads use up.
const MOST_THREADS: usize = 8;

/// A GPU whose driver takes longer to answer counts as absent.
const DRIVER_PATIENCE: Duration = Duration::from_secs(10);

/// What decides which models fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Computer {
    /// Bytes of memory, in use or not.
    pub memory: u64,
    /// The physical cores that Carrel may use.
    pub cores: usize,
    /// The same as `memory` for its best GPU, or 0.
    pub gpu_memory: u64,
}

/// This computer. A driver can crash, so a [`Worker`] of `program` looks for the GPU, the first time.
pub async fn computer(program: &Path) -> Computer {
    static THIS: OnceCell<Computer> = OnceCell::const_new();
    let look = async || {
        let worker = Worker::new(program.into());
        let gpu_memory = timeout(DRIVER_PATIENCE, worker.gpu_memory()).await.map_or(0, |bytes| bytes.unwrap_or(0));
        let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        let memory = System::new_with_specifics(memory).map_or(0, |system| system.total_memory());
        Computer { memory, cores: physical_cores(), gpu_memory }
    };
    *THIS.get_or_init(look).await
}

fn logical_cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

fn physical_cores() -> usize {
    System::physical_core_count().unwrap_or(usize::MAX).min(logical_cores())
}

/// How many threads a model gets. `CARREL_THREADS` overrides it.
pub(crate) fn model_threads() -> u16 {
    static USUAL: LazyLock<u16> =
        LazyLock::new(|| threads_for(logical_cores(), performance::cores().unwrap_or_else(physical_cores)));
    let chosen = env::var("CARREL_THREADS").ok().and_then(|text| text.parse::<NonZero<u8>>().ok());
    chosen.map_or_else(|| *USUAL, |threads| threads.get().into())
}

/// llama.cpp's threads spin while they wait for one another, so one on a slower core holds up all, and one that must
/// share its core slows the model dozens of times. One core therefore stays free.
fn threads_for(logical: usize, fast: usize) -> u16 {
    logical.saturating_sub(1).min(fast).clamp(1, MOST_THREADS) as u16
}

/// Whether the processor has the instructions that llama.cpp is compiled for.
pub(crate) fn runs_llama_cpp() -> bool {
    #[cfg(all(target_arch = "x86_64", not(feature = "cpu-variants")))]
    {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("f16c")
            && is_x86_feature_detected!("fma")
    }
    #[cfg(any(not(target_arch = "x86_64"), feature = "cpu-variants"))]
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_leaves_a_core_free() {
        for (logical, fast, threads) in
            [(1, 1, 1), (2, 2, 1), (4, 4, 3), (8, 4, 4), (20, 6, 6), (3, 64, 2), (64, 32, 8)]
        {
            assert_eq!(threads_for(logical, fast), threads);
        }
    }
}
