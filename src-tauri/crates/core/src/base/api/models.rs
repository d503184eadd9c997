//! Model files, and the choice of a workspace's chat model.

use carrel_access::data;
use carrel_words::Words;

use super::{Secret, Ticket};

data! {
    /// A chat model of the catalogue.
    #[derive(Copy, PartialEq, Eq)]
    pub enum ModelName {
        Starter,
        Small,
        #[serde(rename = "qwen3.5-0.8b")]
        Qwen,
        #[serde(rename = "gemma-4-e2b")]
        GemmaE2b,
        Standard,
        #[serde(rename = "gemma-4-e4b")]
        GemmaE4b,
        #[serde(rename = "gemma-4-12b")]
        Gemma12b,
        #[serde(rename = "gemma-4-26b")]
        Gemma26b,
    }

    /// Lists the catalogue.
    pub struct ListModels {}

    /// The models that Carrel can download.
    pub struct Catalogue {
        /// Without the embedder, search goes by keyword alone.
        pub embedder_installed: bool,
        /// What is still to be downloaded of the embedder, the reranker and the entailment model.
        pub embedder_bytes: u64,
        /// What this computer has.
        pub memory_bytes: u64,
        /// Physical ones.
        pub cores: u32,
        /// That of its best GPU, or 0.
        pub gpu_memory_bytes: u64,
        /// In rising order of preference.
        pub models: Vec<CatalogueModel>,
    }

    /// One model of the catalogue.
    pub struct CatalogueModel {
        pub name: ModelName,
        pub download_bytes: u64,
        pub installed_bytes: u64,
        /// The memory from which it is recommended.
        pub memory_bytes: u64,
        pub installed: bool,
        /// This computer has the GPU, or the memory and cores, for it.
        pub fits: bool,
        pub recommended: bool,
        /// Else it writes English alone.
        pub multilingual: bool,
        /// A newer model does its job better.
        pub superseded: bool,
        /// What to offer if its download is refused.
        pub smaller: Option<ModelName>,
        /// As it was last measured on this computer.
        pub speed: Option<ModelSpeed>,
    }

    /// Times an installed model, which takes up to a minute.
    pub struct MeasureModel {
        pub name: ModelName,
    }

    /// How fast a model answers.
    #[derive(Copy)]
    pub struct ModelSpeed {
        /// For a usual question, with the model loaded.
        pub first_word_seconds: f32,
        pub words_per_second: f32,
    }

    /// Downloads the encoders and a chat model, with `download` progress. It resumes where it stopped.
    pub struct PullModel {
        /// By default, the best that fits this computer.
        pub name: Option<ModelName>,
    }

    /// Installs the catalogue's models that are in a picked directory, without a connection: a copy of another
    /// computer's folder of models, or their publishers' files. It gives `download` progress.
    pub struct InstallModelFiles {
        pub ticket: Ticket,
    }

    /// Stops the downloads that are running; they fail with `cancelled`.
    pub struct CancelPull {}

    /// Deletes a chat model's files, for every workspace.
    pub struct RemoveModel {
        pub name: ModelName,
    }

    /// What a download is doing.
    #[derive(Copy, PartialEq, Eq)]
    pub enum DownloadStage {
        /// The installed file is damaged, and is fetched again.
        Replacing,
        Downloading,
        Verifying,
        Converting,
    }

    /// A chat model to use.
    #[serde(tag = "kind")]
    pub enum ModelChoice {
        /// The best model of the catalogue that is installed, or none. A new workspace starts so.
        Automatic,
        /// Answers are lists of passages.
        None,
        Catalogue { name: ModelName },
        /// A GGUF file.
        File { ticket: Ticket },
        /// An OpenAI-compatible server. One on another computer fails with `consent_needed` without `consent`.
        Server { url: String, model: String, key: Option<Secret>, consent: bool },
    }

    /// Sets the workspace's chat model. For administrators.
    pub struct UseModel {
        pub choice: ModelChoice,
    }

    /// Asks which chat model the workspace uses.
    pub struct DescribeModel {}

    /// The chat model in use.
    #[serde(tag = "kind")]
    pub enum ModelInUse {
        None { automatic: bool },
        Catalogue { name: ModelName, installed: bool, automatic: bool },
        File { name: String },
        /// Until this member has `consented` to a server that is not `local`, questions fail with `consent_needed`.
        Server { url: String, model: String, local: bool, consented: bool },
    }

    /// Looks on this computer for Ollama, LM Studio and llama-server, at their usual ports. For administrators.
    pub struct FindServers {}

    /// A model server that is running on this computer.
    pub struct FoundServer {
        /// Such as `Ollama`.
        pub software: String,
        pub url: String,
        pub models: Vec<String>,
    }

    /// How the workspace's chat model is asked.
    #[derive(sqlx::FromRow)]
    pub struct ChatSettings {
        /// Goes into every member's prompts. At most 4,000 characters.
        pub instructions: String,
        /// Room for prompt and answer together, from 1,024 to 1,048,576 and never more than the model takes. `null`
        /// leaves it to Carrel.
        pub context_tokens: Option<u32>,
        /// From 0 to 2. At 0 a built-in model is sampled as its publisher advises.
        pub temperature: f32,
    }

    /// Reads the workspace's chat settings.
    pub struct GetChatSettings {}

    /// Replaces the workspace's chat settings. For administrators.
    pub struct SetChatSettings {
        pub settings: ChatSettings,
    }

    /// Asks what runs the built-in model; `null` until this session has loaded one.
    pub struct DescribeDevice {}

    /// The processor or GPU that runs the built-in model.
    pub struct Device {
        pub name: String,
        pub gpu: bool,
        /// Why no GPU is used, in a build that supports one, or why it has only a part of the model.
        pub fallback: Option<String>,
        /// The key and parameters of `fallback`, which is English.
        pub fallback_words: Option<Words>,
    }

    /// Agrees that this member's questions, history and passages go to the workspace's server at `url`.
    pub struct ConsentToServer {
        pub url: String,
    }
}
