//! The models that Carrel offers, each file pinned by revision, size and SHA-256.

use std::{fmt, str::FromStr};

use carrel_words::{Words, words};
use serde::{Deserialize, Serialize};

use crate::{Computer, Error, computer, convert::Family};

/// A chat model of the catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ModelName {
    /// SmolLM2 360M, for old computers and tests.
    Starter,
    /// SmolLM2 1.7B, English.
    Small,
    /// Qwen3 4B, multilingual.
    Standard,
}

/// The small models that search and checking need.
pub(crate) const ENCODERS: [&Source; 3] = [&EMBEDDER, &RERANKER, &ENTAILMENT];

impl ModelName {
    /// Every chat model, smallest first.
    pub const ALL: [Self; 3] = [Self::Starter, Self::Small, Self::Standard];

    /// The name as users type it.
    pub fn as_str(self) -> &'static str {
        self.source().label
    }

    /// Whether this computer has the memory and cores for it. `Starter` always fits.
    pub fn fits(self) -> bool {
        self.fits_on(computer())
    }

    /// The largest model that fits this computer.
    pub fn recommended() -> Self {
        Self::best_for(computer())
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
            Self::Standard => self.download_bytes(),
        }
    }

    /// The memory, as a computer is sold, from which it is recommended. 0 for `Starter`.
    pub fn memory_bytes(self) -> u64 {
        match self {
            Self::Starter => 0,
            Self::Small => 6 << 30,
            Self::Standard => 8 << 30,
        }
    }

    /// The model to offer when this one cannot be had.
    pub fn smaller(self) -> Option<Self> {
        match self {
            Self::Starter => None,
            Self::Small => Some(Self::Starter),
            Self::Standard => Some(Self::Small),
        }
    }

    fn best_for(computer: Computer) -> Self {
        let best = Self::ALL.into_iter().rfind(|name| name.fits_on(computer));
        best.unwrap_or(Self::Starter)
    }

    fn fits_on(self, computer: Computer) -> bool {
        let cores = match self {
            Self::Starter => 0,
            Self::Small => 2,
            Self::Standard => 4,
        };
        // Firmware and graphics keep up to a gigabyte, so "8 GB" reports as little as 7.
        computer.memory + (1 << 30) >= self.memory_bytes() && computer.cores >= cores
    }

    /// The name as an error gives it.
    pub fn words(self) -> Words {
        match self {
            Self::Starter => words!(model.starter),
            Self::Small => words!(model.small),
            Self::Standard => words!(model.standard),
        }
    }

    pub(crate) fn source(self) -> &'static Source {
        match self {
            Self::Starter => &STARTER,
            Self::Small => &SMALL,
            Self::Standard => &STANDARD,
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

/// One model as its publisher keeps it.
pub(crate) struct Source {
    pub model: Option<ModelName>,
    pub label: &'static str,
    pub repository: &'static str,
    pub revision: &'static str,
    pub files: &'static [PinnedFile],
    /// `None` when the only file is already a GGUF.
    pub conversion: Option<Family>,
    /// Of what the conversion gives. It vouches for a file that came without its checksum.
    pub converted_crc32: &'static str,
}

pub(crate) struct PinnedFile {
    pub name: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

impl Source {
    pub const fn download_bytes(&self) -> u64 {
        let (mut sum, mut rest) = (0, self.files);
        while let [file, others @ ..] = rest {
            sum += file.bytes;
            rest = others;
        }
        sum
    }

    /// The disk space needed while download and converted file exist side by side.
    pub fn peak_bytes(&self) -> u64 {
        // Q8_0 takes 34 bytes for 32 weights, and the download 64 or more.
        let converted = self.conversion.map_or(0, |_| self.download_bytes() * 34 / 64);
        self.download_bytes() + converted
    }

    /// The revision is part of the name, so that a newer catalogue never takes an old file for its own.
    pub fn stem(&self) -> String {
        format!("{}-{:.8}", self.label, self.revision)
    }
}

pub(crate) const EMBEDDER: Source = Source {
    model: None,
    label: "embedder",
    repository: "ibm-granite/granite-embedding-107m-multilingual",
    revision: "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    files: &[
        PinnedFile {
            name: "config.json",
            bytes: 697,
            sha256: "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf",
        },
        PinnedFile {
            name: "tokenizer.json",
            bytes: 9_081_382,
            sha256: "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78",
        },
        PinnedFile {
            name: "model.safetensors",
            bytes: 214_000_232,
            sha256: "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
        },
    ],
    conversion: Some(Family::Embedder),
    converted_crc32: "63d2f27a",
};

pub(crate) const RERANKER: Source = Source {
    model: None,
    label: "reranker",
    repository: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    revision: "1427fd652930e4ba29e8149678df786c240d8825",
    files: &[
        PinnedFile {
            name: "config.json",
            bytes: 891,
            sha256: "cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77",
        },
        PinnedFile {
            name: "tokenizer.json",
            bytes: 17_082_660,
            sha256: "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626",
        },
        PinnedFile {
            name: "model.safetensors",
            bytes: 470_592_698,
            sha256: "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4",
        },
    ],
    conversion: Some(Family::Scorer),
    converted_crc32: "1871b5a7",
};

pub(crate) const ENTAILMENT: Source = Source {
    model: None,
    label: "entailment",
    repository: "cross-encoder/nli-MiniLM2-L6-H768",
    revision: "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    files: &[
        PinnedFile {
            name: "config.json",
            bytes: 875,
            sha256: "8b0e41caff7567c0f53e6983f35591c3dec59507c9173ab125c5823394fb57f3",
        },
        PinnedFile {
            name: "tokenizer.json",
            bytes: 1_356_048,
            sha256: "82139106e603ee4e1d5bc99d056ccbed5a92bc24848b1b5a7137c26e00d0dbf6",
        },
        PinnedFile {
            name: "model.safetensors",
            bytes: 328_499_560,
            sha256: "ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35",
        },
    ],
    conversion: Some(Family::Scorer),
    converted_crc32: "c02ecba9",
};

const SMOLLM2_TOKENIZER: PinnedFile = PinnedFile {
    name: "tokenizer.json",
    bytes: 2_104_556,
    sha256: "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
};

const SMOLLM2_TOKENIZER_CONFIG: PinnedFile = PinnedFile {
    name: "tokenizer_config.json",
    bytes: 3_764,
    sha256: "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
};

const STARTER: Source = Source {
    model: Some(ModelName::Starter),
    label: "starter",
    repository: "HuggingFaceTB/SmolLM2-360M-Instruct",
    revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
    files: &[
        PinnedFile {
            name: "config.json",
            bytes: 846,
            sha256: "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee",
        },
        SMOLLM2_TOKENIZER,
        SMOLLM2_TOKENIZER_CONFIG,
        PinnedFile {
            name: "model.safetensors",
            bytes: 723_674_912,
            sha256: "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
        },
    ],
    conversion: Some(Family::SmolLm2),
    converted_crc32: "9d3c1cc7",
};

const SMALL: Source = Source {
    model: Some(ModelName::Small),
    label: "small",
    repository: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    revision: "31b70e2e869a7173562077fd711b654946d38674",
    files: &[
        PinnedFile {
            name: "config.json",
            bytes: 908,
            sha256: "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea",
        },
        SMOLLM2_TOKENIZER,
        SMOLLM2_TOKENIZER_CONFIG,
        PinnedFile {
            name: "model.safetensors",
            bytes: 3_422_777_952,
            sha256: "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
        },
    ],
    conversion: Some(Family::SmolLm2),
    converted_crc32: "da8d05e0",
};

const STANDARD: Source = Source {
    model: Some(ModelName::Standard),
    label: "standard",
    repository: "Qwen/Qwen3-4B-GGUF",
    revision: "bc640142c66e1fdd12af0bd68f40445458f3869b",
    files: &[PinnedFile {
        name: "Qwen3-4B-Q4_K_M.gguf",
        bytes: 2_497_280_256,
        sha256: "7485fe6f11af29433bc51cab58009521f205840f5b4ae3a32fa7f92e8534fdf5",
    }],
    conversion: None,
    converted_crc32: "",
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_recommendation_follows_memory_and_cores() {
        let best = |mebibytes: u64, cores| ModelName::best_for(Computer { memory: mebibytes << 20, cores });
        assert_eq!(best(7_600, 4), ModelName::Standard);
        assert_eq!(best(32_000, 2), ModelName::Small);
        assert_eq!(best(5_800, 8), ModelName::Small);
        assert_eq!(best(3_800, 8), ModelName::Starter);
        assert_eq!(best(32_000, 1), ModelName::Starter);
    }

    #[test]
    fn a_name_is_the_same_typed_printed_and_in_json() {
        for name in ModelName::ALL {
            assert_eq!(name.to_string().parse::<ModelName>().unwrap(), name);
            assert_eq!(serde_json::to_value(name).unwrap(), name.as_str());
            assert_eq!(name.source().model, Some(name));
        }
        assert!("large".parse::<ModelName>().is_err());
    }
}
