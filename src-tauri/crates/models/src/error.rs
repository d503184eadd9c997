//! What can go wrong, in words for users. No variant can hold a prompt, a reply or a key.

use std::{io, path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};

use crate::ModelName;

/// The classes of [`Error`] that a caller tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A name, file, address or prompt cannot be used as given.
    InvalidInput,
    /// The model's host will not hand it out.
    DownloadRefused,
    /// A download broke; trying again may work.
    DownloadFailed,
    /// A model gave no complete result.
    ModelFailed,
    /// The models folder cannot be read or written.
    Io,
}

/// A failure to fetch or run a model.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("There is no model of that name. Choose starter, small or standard.")]
    UnknownModel,
    #[error("This file cannot be used as a chat model: {0}.")]
    Gguf(#[from] GgufFault),
    #[error(
        "This is not the address of a model server. Give one like http://localhost:8080/v1, \
         without a password or a query."
    )]
    ServerAddress,
    #[error("Give the name of the model, as the server lists it.")]
    ServerModelName,
    #[error("The API key holds a character that cannot be sent. Copy it again.")]
    ServerKey,
    #[error("The text is too long for this model. Shorten it, or choose a larger model.")]
    PromptTooLong,

    #[error("The download of {} was refused (HTTP {status}). {}", title(*.model), after_refusal(*.model))]
    DownloadRefused {
        /// `None` is the embedder.
        model: Option<ModelName>,
        status: u16,
    },
    #[error("The download failed with HTTP {0}. Try again later; it resumes where it stopped.")]
    DownloadStatus(u16),
    #[error("The download stopped: {0}. Check the network and try again; it will resume.")]
    DownloadConnection(ConnectionFault),
    #[error(
        "The network sent something other than the model, perhaps a sign-in page. \
         Check it in a browser and try again; the download will resume."
    )]
    DownloadNotTheFile,
    #[error(
        "What arrived is not the publisher's {file} (its size or checksum differs), so it was \
         discarded. Try again, on another network if it happens twice."
    )]
    DownloadMismatch { file: &'static str },
    #[error(
        "The disk that holds {} is full. This model needs {:.1} GB while it is installed. \
         Free some space and try again; the download will resume.",
        .folder.display(), *.needed as f64 / 1e9
    )]
    DiskFull { folder: PathBuf, needed: u64 },
    #[error("The model could not be stored in {}: {source}.", .folder.display())]
    Io { folder: PathBuf, source: io::Error },
    #[error("The model could not be removed from {}: {source}. If it is in use, lock every workspace first.", .folder.display())]
    Remove { folder: PathBuf, source: io::Error },
    #[error("This model is being downloaded. Stop the download, then remove it.")]
    StillDownloading,

    #[error(
        "Built-in models need a processor with AVX2, which this computer lacks. \
         Use a model server instead."
    )]
    Processor,
    #[error("The model could not be started: {0}.")]
    WorkerStart(#[source] io::Error),
    #[error("The model stopped unexpectedly, perhaps for lack of memory. Try again.")]
    WorkerDied,
    #[error("The model has been shut down.")]
    WorkerShutDown,
    #[error(transparent)]
    Worker(#[from] WorkerFault),
    #[error("The model used its whole reply for reasoning. Try again, or choose another model.")]
    OnlyReasoning,
    #[error("The model's reply ran on without end. Try again, or choose another model.")]
    EndlessReply,
    #[error("The model kept asking for tools and gave no answer. Try again, or choose another model.")]
    OnlyCalls,

    #[error("No answer from the model server: {0}. Check that it is running, and its address.")]
    ServerConnection(ConnectionFault),
    #[error("The model server {cause} (HTTP {status}). {}", .cause.advice())]
    ServerStatus { status: u16, cause: ServerFault },
    #[error("The model server is busy or limits your requests. Try again in {}.", spoken(*.0))]
    ServerWait(Duration),
    #[error("The model server {cause} during its reply. {advice}", cause = .0, advice = .0.advice())]
    ServerStopped(ServerFault),
    #[error("The model server's reply broke off before its end. Try again.")]
    ServerCutOff,
    #[error("The reply is not that of an OpenAI-compatible server. Check the server's address.")]
    ServerFormat,
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::UnknownModel
            | Self::Gguf(_)
            | Self::ServerAddress
            | Self::ServerModelName
            | Self::ServerKey
            | Self::PromptTooLong
            | Self::StillDownloading => ErrorKind::InvalidInput,
            Self::DownloadRefused { .. } => ErrorKind::DownloadRefused,
            Self::DownloadStatus(_)
            | Self::DownloadConnection(_)
            | Self::DownloadNotTheFile
            | Self::DownloadMismatch { .. } => ErrorKind::DownloadFailed,
            Self::DiskFull { .. } | Self::Io { .. } | Self::Remove { .. } => ErrorKind::Io,
            Self::Processor
            | Self::WorkerStart(_)
            | Self::WorkerDied
            | Self::WorkerShutDown
            | Self::Worker(_)
            | Self::OnlyReasoning
            | Self::EndlessReply
            | Self::OnlyCalls
            | Self::ServerConnection(_)
            | Self::ServerStatus { .. }
            | Self::ServerWait(_)
            | Self::ServerStopped(_)
            | Self::ServerCutOff
            | Self::ServerFormat => ErrorKind::ModelFailed,
        }
    }
}

fn title(model: Option<ModelName>) -> String {
    match model {
        Some(name) => format!("the {name} model"),
        None => "the search model".to_owned(),
    }
}

fn spoken(wait: Duration) -> String {
    match wait.as_secs().max(2) {
        seconds @ ..120 => format!("{seconds} seconds"),
        seconds @ ..7200 => format!("{} minutes", seconds.div_ceil(60)),
        seconds => format!("{} hours", seconds.div_ceil(3600)),
    }
}

fn after_refusal(model: Option<ModelName>) -> String {
    match model.and_then(ModelName::smaller) {
        Some(smaller) => format!("Try the next smaller model, \"{smaller}\"."),
        None => "This network may block the publisher's site; try another.".to_owned(),
    }
}

/// Why a GGUF file is of no use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum GgufFault {
    #[error("it does not exist")]
    Missing,
    #[error("it cannot be read; check that it is a file and that you may open it")]
    Unreadable,
    #[error("it is not in GGUF format")]
    NotGguf,
    #[error("it is a Git LFS pointer to a model; download the model itself")]
    LfsPointer,
    #[error("it is GGUF version {0}, and Carrel reads versions 2 and 3")]
    Version(u32),
    #[error("it is incomplete; download it again")]
    Truncated,
    #[error("it is damaged; download it again")]
    Damaged,
    #[error("its weights are in a format newer than Carrel; choose another quantisation")]
    UnknownWeights,
    #[error("it is a later part of a split model; choose the first part")]
    LaterPart,
    #[error("it has no chat template; choose an instruct or chat model")]
    NoTemplate,
    #[error("Carrel does not know its chat template; run it in a model server instead")]
    UnknownTemplate,
}

/// A failure inside the worker that it survives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum WorkerFault {
    #[error("The model's file is gone. Download it again, or choose another model.")]
    Missing,
    #[error("The model's file cannot be used: {0}.")]
    File(GgufFault),
    #[error(
        "The model could not be loaded. It may be damaged, too large for this computer, or of \
         a kind newer than Carrel."
    )]
    Load,
    #[error("The model does not fit in memory. Close other programs, or choose a smaller one.")]
    Memory,
    #[error("Carrel's libraries for this processor are missing. Install Carrel again, or use a model server.")]
    Libraries,
    #[error("The model failed while it was working. Try again.")]
    Compute,
}

impl From<GgufFault> for WorkerFault {
    fn from(fault: GgufFault) -> Self {
        match fault {
            GgufFault::Missing => Self::Missing,
            other => Self::File(other),
        }
    }
}

/// Why a connection gave no whole response.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ConnectionFault {
    #[error("the connection was refused")]
    Refused,
    #[error("the host could not be reached")]
    Unreachable,
    #[error("the host's certificate is not trusted")]
    Certificate,
    #[error("it timed out")]
    TimedOut,
    #[error("it was redirected too often")]
    Redirects,
    #[error("the connection broke")]
    Broken,
}

/// What a model server complained of. Its own words are dropped, as they can quote the prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ServerFault {
    #[error("refused the API key")]
    Key,
    #[error("knows no such model or address")]
    NotFound,
    #[error("points to another address")]
    Redirect,
    #[error("found the prompt too long")]
    Context,
    #[error("ran out of memory")]
    Memory,
    #[error("is busy, still loading or limits your requests")]
    Busy,
    #[error("says that your credit or quota is used up")]
    Quota,
    #[error("withheld the answer")]
    Filtered,
    #[error("rejected the request")]
    Rejected,
    #[error("failed")]
    Failed,
}

impl ServerFault {
    fn advice(self) -> &'static str {
        match self {
            Self::Key => "Check the key.",
            Self::NotFound => "Check the model's name, and that the address ends in /v1.",
            Self::Redirect => "Prompts go only to the address you gave: give the final one.",
            Self::Context => "Give the model a larger context on the server, or choose a smaller one in Carrel.",
            Self::Memory => "Choose a smaller model.",
            Self::Busy => "Try again in a moment.",
            Self::Quota => "Check your account with its provider.",
            Self::Filtered => "Its content filter is the cause.",
            Self::Rejected | Self::Failed => "Its log says why.",
        }
    }
}
