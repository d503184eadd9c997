//! The chat models that Carrel knows, and which of them suits a computer.

mod sources;

use std::{fmt, str::FromStr};

pub(crate) use sources::{EMBEDDER, ENCODERS, ENTAILMENT, PinnedFile, RERANKER, Source};

use crate::{Computer, Error};

/// Beside a model's weights, a GPU holds its context and the screen.
const GPU_SPARE_BYTES: u64 = 2 << 30;

/// A chat model of the catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ModelName {
    /// SmolLM2 360M, for tests.
    Starter,
    /// SmolLM2 1.7B.
    Small,
    /// Qwen3.5 0.8B.
    Qwen,
    /// Gemma 4 E2B.
    GemmaE2b,
    /// Qwen3 4B.
    Standard,
    /// Gemma 4 E4B.
    GemmaE4b,
    /// Gemma 4 12B.
    Gemma12b,
    /// Gemma 4 26B, of which 4B work on each token.
    Gemma26b,
}

impl ModelName {
    /// Every chat model, in rising order of preference.
    pub const ALL: [Self; 8] = [
        Self::Starter,
        Self::Small,
        Self::Qwen,
        Self::GemmaE2b,
        Self::Standard,
        Self::GemmaE4b,
        Self::Gemma12b,
        Self::Gemma26b,
    ];

    /// The name as users type it.
    pub fn as_str(self) -> &'static str {
        self.source().label
    }

    /// False for one that writes English alone.
    pub fn is_multilingual(self) -> bool {
        !matches!(self, Self::Starter | Self::Small)
    }

    /// Whether a newer model does its job better. It can still be installed and used.
    pub fn is_superseded(self) -> bool {
        matches!(self, Self::Small | Self::Standard)
    }

    /// The best model that fits. Whatever language its user writes, it is a multilingual one.
    pub fn recommended(computer: Computer) -> Self {
        Self::offered().rfind(|name| name.is_multilingual() && name.fits(computer)).unwrap_or(Self::Qwen)
    }

    /// Whether the computer has a GPU that holds it, or the memory and cores to do without.
    pub fn fits(self, computer: Computer) -> bool {
        let (_, cores) = self.needs();
        // Firmware and graphics keep up to a gigabyte, so "8 GB" reports as little as 7.
        let suits_processor = computer.memory + (1 << 30) >= self.memory_bytes() && computer.cores >= cores;
        suits_processor || computer.gpu_memory >= self.installed_bytes() + GPU_SPARE_BYTES
    }

    /// The size of its download, without the encoders.
    pub fn download_bytes(self) -> u64 {
        self.source().download_bytes()
    }

    /// The size of its file once it is installed.
    pub fn installed_bytes(self) -> u64 {
        match self {
            Self::Starter => 386_000_000,
            Self::Small => 1_820_000_000,
            _ => self.download_bytes(),
        }
    }

    /// The memory, as a computer is sold, from which it is recommended without a GPU.
    pub fn memory_bytes(self) -> u64 {
        self.needs().0 << 30
    }

    /// The model to offer when this one cannot be had.
    pub fn smaller(self) -> Option<Self> {
        Self::offered().rfind(|name| name.installed_bytes() < self.installed_bytes())
    }

    fn offered() -> impl DoubleEndedIterator<Item = Self> {
        Self::ALL.into_iter().filter(|name| !name.is_superseded())
    }

    /// Gibibytes of memory and physical cores.
    fn needs(self) -> (u64, usize) {
        match self {
            Self::Starter | Self::Qwen => (0, 0),
            Self::Small => (6, 2),
            Self::GemmaE2b => (8, 2),
            Self::Standard => (8, 4),
            Self::GemmaE4b => (16, 6),
            Self::Gemma12b => (16, 16),
            Self::Gemma26b => (32, 8),
        }
    }

    pub(crate) fn source(self) -> &'static Source {
        match self {
            Self::Starter => &sources::STARTER,
            Self::Small => &sources::SMALL,
            Self::Qwen => &sources::QWEN,
            Self::GemmaE2b => &sources::GEMMA_E2B,
            Self::Standard => &sources::STANDARD,
            Self::GemmaE4b => &sources::GEMMA_E4B,
            Self::Gemma12b => &sources::GEMMA_12B,
            Self::Gemma26b => &sources::GEMMA_26B,
        }
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl FromStr for ModelName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut names = Self::ALL.into_iter();
        names.find(|name| name.as_str().eq_ignore_ascii_case(text)).ok_or(Error::UnknownModel)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_recommendation_follows_memory_cores_and_the_gpu() {
        for (mebibytes, cores, gpu_gibibytes, expected) in [
            (900, 1, 0, "qwen3.5-0.8b"),
            (5_800, 8, 0, "qwen3.5-0.8b"),
            (32_000, 1, 2, "qwen3.5-0.8b"),
            (7_600, 4, 0, "gemma-4-e2b"),
            (32_000, 2, 0, "gemma-4-e2b"),
            (15_700, 8, 0, "gemma-4-e4b"),
            (7_600, 4, 8, "gemma-4-e4b"),
            (15_700, 6, 12, "gemma-4-12b"),
            (32_000, 8, 0, "gemma-4-26b"),
            (15_700, 4, 24, "gemma-4-26b"),
        ] {
            let computer = Computer { memory: mebibytes << 20, cores, gpu_memory: gpu_gibibytes << 30 };
            assert_eq!(ModelName::recommended(computer).as_str(), expected, "{computer:?}");
        }
    }

    #[test]
    fn each_refusal_leads_to_a_smaller_download() {
        for name in ModelName::ALL {
            let smaller = name.smaller();
            assert_eq!(smaller.is_none(), name == ModelName::Starter);
            assert!(smaller.is_none_or(|smaller| smaller.download_bytes() < name.download_bytes()), "{name}");
        }
    }

    #[test]
    fn a_name_is_the_same_typed_and_printed() {
        for name in ModelName::ALL {
            assert_eq!(name.to_string().parse::<ModelName>().unwrap(), name);
            assert_eq!(name.source().model, Some(name));
        }
        assert!("large".parse::<ModelName>().is_err());
    }
}
