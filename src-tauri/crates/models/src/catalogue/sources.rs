//! Where each model comes from, each file pinned by revision, size and SHA-256.

use super::ModelName;
use crate::convert::Family;

/// The small models that search and checking need.
pub(crate) const ENCODERS: [&Source; 3] = [&EMBEDDER, &RERANKER, &ENTAILMENT];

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

pub(super) const STARTER: Source = Source {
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

pub(super) const SMALL: Source = Source {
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

pub(super) const STANDARD: Source = Source {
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

pub(super) const QWEN: Source = Source {
    model: Some(ModelName::Qwen),
    label: "qwen3.5-0.8b",
    repository: "ggml-org/Qwen3.5-0.8B-GGUF",
    revision: "8fea620810c4afa23dd6443f999a48574c1611a3",
    files: &[PinnedFile {
        name: "Qwen3.5-0.8B-Q8_0.gguf",
        bytes: 833_592_096,
        sha256: "37ae482d336108d23516fa35e8e0c4126688d81018b87178a18d752a1357814f",
    }],
    conversion: None,
    converted_crc32: "",
};

pub(super) const GEMMA_E2B: Source = Source {
    model: Some(ModelName::GemmaE2b),
    label: "gemma-4-e2b",
    repository: "google/gemma-4-E2B-it-qat-q4_0-gguf",
    revision: "675cff42a74c774d6cb76f76d8eacb49b48c9b93",
    files: &[PinnedFile {
        name: "gemma-4-E2B_q4_0-it.gguf",
        bytes: 3_349_516_256,
        sha256: "fa401b55b07ee70a54c6dae3903c783a6e65064312529ea57175cb5f8dec6634",
    }],
    conversion: None,
    converted_crc32: "",
};

pub(super) const GEMMA_E4B: Source = Source {
    model: Some(ModelName::GemmaE4b),
    label: "gemma-4-e4b",
    repository: "google/gemma-4-E4B-it-qat-q4_0-gguf",
    revision: "4b4a2c1d584be7264f87aac328a1bc739ce81b6c",
    files: &[PinnedFile {
        name: "gemma-4-E4B_q4_0-it.gguf",
        bytes: 5_154_941_280,
        sha256: "676c35070db6dbe52f93e9c864ee0fba4eddea94b9c875d9cb10daff453fbaee",
    }],
    conversion: None,
    converted_crc32: "",
};

pub(super) const GEMMA_12B: Source = Source {
    model: Some(ModelName::Gemma12b),
    label: "gemma-4-12b",
    repository: "google/gemma-4-12B-it-qat-q4_0-gguf",
    revision: "29d097773436b69ff9feafd636ab4cf873786537",
    files: &[PinnedFile {
        name: "gemma-4-12b-it-qat-q4_0.gguf",
        bytes: 6_975_879_296,
        sha256: "93567e57a8fe10b23569b9d9ec38cd005deedf71e29477c421a4b83f418a538b",
    }],
    conversion: None,
    converted_crc32: "",
};

pub(super) const GEMMA_26B: Source = Source {
    model: Some(ModelName::Gemma26b),
    label: "gemma-4-26b",
    repository: "google/gemma-4-26B-A4B-it-qat-q4_0-gguf",
    revision: "d1c082be9cf3c8a514acf63b8761f4b41935842e",
    files: &[PinnedFile {
        name: "gemma-4-26B_q4_0-it.gguf",
        bytes: 14_439_363_584,
        sha256: "3eca3b8f6d7baf218a7dd6bba5fb59a56ee25fe2d567b6f5f589b4f697eca51d",
    }],
    conversion: None,
    converted_crc32: "",
};
