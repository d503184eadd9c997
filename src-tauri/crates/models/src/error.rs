//! What can go wrong. No variant can hold a prompt, a reply or a key.

use std::{io, path::PathBuf, time::Duration};

use carrel_words::{Words, words};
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
#[allow(missing_docs, reason = "the catalogue has the words of each variant")]
#[error("{}", self.words())]
pub enum Error {
    UnknownModel,
    Gguf(#[from] GgufFault),
    ServerAddress,
    ServerModelName,
    ServerKey,
    PromptTooLong,

    DownloadRefused {
        /// `None` is one of the encoders.
        model: Option<ModelName>,
        status: u16,
    },
    DownloadStatus(u16),
    DownloadConnection(ConnectionFault),
    DownloadNotTheFile,
    DownloadMismatch {
        file: &'static str,
    },
    DiskFull {
        folder: PathBuf,
        needed: u64,
    },
    Io {
        folder: PathBuf,
        source: io::Error,
    },
    Remove {
        folder: PathBuf,
        source: io::Error,
    },
    StillDownloading,

    DamagedFile(PathBuf),
    Processor,
    WorkerStart(#[source] io::Error),
    WorkerDied,
    WorkerShutDown,
    Worker(#[from] WorkerFault),
    OnlyReasoning,
    EndlessReply,
    OnlyCalls,

    ServerConnection(ConnectionFault),
    ServerStatus {
        status: u16,
        cause: ServerFault,
    },
    ServerWait(Duration),
    ServerStopped(ServerFault),
    ServerCutOff,
    ServerFormat,
}

impl Error {
    /// The key and parameters of this error.
    pub fn words(&self) -> Words {
        match self {
            Self::UnknownModel => words!(model.unknown_model),
            Self::Gguf(fault) => words!(model.gguf, cause = fault.words()),
            Self::ServerAddress => words!(server.address),
            Self::ServerModelName => words!(server.model_name),
            Self::ServerKey => words!(server.key),
            Self::PromptTooLong => words!(model.prompt_too_long),
            Self::DownloadRefused { model, status } => {
                words!(download.refused, model = title(*model), status, advice = after_refusal(*model))
            }
            Self::DownloadStatus(status) => words!(download.status, status),
            Self::DownloadConnection(fault) => words!(download.connection, cause = fault.words()),
            Self::DownloadNotTheFile => words!(download.not_the_file),
            Self::DownloadMismatch { file } => words!(download.mismatch, file = *file),
            Self::DiskFull { folder, needed } => {
                words!(model.disk_full, folder = folder.as_path(), size = (*needed as f64 / 1e8).round() / 10.0)
            }
            Self::Io { folder, source } => words!(model.io, folder = folder.as_path(), cause = source),
            Self::Remove { folder, source } => words!(model.remove, folder = folder.as_path(), cause = source),
            Self::StillDownloading => words!(model.still_downloading),
            Self::Processor => words!(model.processor),
            Self::WorkerStart(cause) => words!(model.worker_start, cause),
            Self::WorkerDied => words!(model.worker_died),
            Self::WorkerShutDown => words!(model.worker_shut_down),
            Self::Worker(fault) => fault.words(),
            Self::OnlyReasoning => words!(model.only_reasoning),
            Self::DamagedFile(file) => words!(model.damaged_file, file = file.as_path()),
            Self::EndlessReply => words!(model.endless_reply),
            Self::OnlyCalls => words!(model.only_calls),
            Self::ServerConnection(fault) => words!(server.connection, cause = fault.words()),
            Self::ServerStatus { status, cause } => cause.with_status(*status),
            Self::ServerWait(wait) => waiting(*wait),
            Self::ServerStopped(cause) => cause.during_reply(),
            Self::ServerCutOff => words!(server.cut_off),
            Self::ServerFormat => words!(server.format),
        }
    }

    /// Whether a server found the prompt too long. With the same [`Lessons`](crate::Lessons), the next is fitted shorter.
    pub fn exceeds_context(&self) -> bool {
        matches!(
            self,
            Self::ServerStatus { cause: ServerFault::Context, .. } | Self::ServerStopped(ServerFault::Context)
        )
    }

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
            | Self::DamagedFile(_)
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

fn title(model: Option<ModelName>) -> Words {
    model.map_or(words!(download.search_model), |name| words!(download.named_model, name = name.as_str()))
}

fn waiting(wait: Duration) -> Words {
    match wait.as_secs().max(2) {
        seconds @ ..120 => words!(server.wait_seconds, seconds),
        seconds @ ..7200 => words!(server.wait_minutes, minutes = seconds.div_ceil(60)),
        seconds => words!(server.wait_hours, hours = seconds.div_ceil(3600)),
    }
}

fn after_refusal(model: Option<ModelName>) -> Words {
    match model.and_then(ModelName::smaller) {
        Some(smaller) if smaller.is_multilingual() => words!(download.try_smaller, name = smaller.as_str()),
        Some(smaller) => words!(download.try_english, name = smaller.as_str()),
        None => words!(download.try_elsewhere),
    }
}

/// Why a GGUF file is of no use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[allow(missing_docs, reason = "the catalogue has the words of each variant")]
#[error("{}", self.words())]
pub enum GgufFault {
    Missing,
    Unreadable,
    NotGguf,
    LfsPointer,
    Version(u32),
    Truncated,
    Damaged,
    UnknownWeights,
    LaterPart,
    NoTemplate,
    BadTemplate,
}

impl GgufFault {
    /// The key and parameters of this fault.
    pub fn words(&self) -> Words {
        match self {
            Self::Missing => words!(gguf.missing),
            Self::Unreadable => words!(gguf.unreadable),
            Self::NotGguf => words!(gguf.not_gguf),
            Self::LfsPointer => words!(gguf.lfs_pointer),
            Self::Version(version) => words!(gguf.version, version),
            Self::Truncated => words!(gguf.truncated),
            Self::Damaged => words!(gguf.damaged),
            Self::UnknownWeights => words!(gguf.unknown_weights),
            Self::LaterPart => words!(gguf.later_part),
            Self::NoTemplate => words!(gguf.no_template),
            Self::BadTemplate => words!(gguf.bad_template),
        }
    }
}

/// A failure inside the worker that it survives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[allow(missing_docs, reason = "the catalogue has the words of each variant")]
#[error("{}", self.words())]
pub enum WorkerFault {
    Missing,
    File(GgufFault),
    Load,
    Memory,
    Libraries,
    Compute,
}

impl WorkerFault {
    /// The key and parameters of this fault.
    pub fn words(&self) -> Words {
        match self {
            Self::Missing => words!(worker.missing),
            Self::File(fault) => words!(worker.file, cause = fault.words()),
            Self::Load => words!(worker.load),
            Self::Memory => words!(worker.memory),
            Self::Libraries => words!(worker.libraries),
            Self::Compute => words!(worker.compute),
        }
    }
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
#[allow(missing_docs, reason = "the catalogue has the words of each variant")]
#[error("{}", self.words())]
pub enum ConnectionFault {
    Refused,
    Unreachable,
    Certificate,
    TimedOut,
    Redirects,
    Broken,
}

impl ConnectionFault {
    /// The key and parameters of this fault.
    pub fn words(&self) -> Words {
        match self {
            Self::Refused => words!(connection.refused),
            Self::Unreachable => words!(connection.unreachable),
            Self::Certificate => words!(connection.certificate),
            Self::TimedOut => words!(connection.timed_out),
            Self::Redirects => words!(connection.redirects),
            Self::Broken => words!(connection.broken),
        }
    }
}

/// What a model server complained of. Its own words are dropped, as they can quote the prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the catalogue has the words of each variant")]
pub enum ServerFault {
    Key,
    NotFound,
    Redirect,
    Context,
    Memory,
    Busy,
    Quota,
    Filtered,
    Rejected,
    Failed,
}

impl ServerFault {
    fn with_status(self, status: u16) -> Words {
        match self {
            Self::Key => words!(server_status.key, status),
            Self::NotFound => words!(server_status.not_found, status),
            Self::Redirect => words!(server_status.redirect, status),
            Self::Context => words!(server_status.context, status),
            Self::Memory => words!(server_status.memory, status),
            Self::Busy => words!(server_status.busy, status),
            Self::Quota => words!(server_status.quota, status),
            Self::Filtered => words!(server_status.filtered, status),
            Self::Rejected => words!(server_status.rejected, status),
            Self::Failed => words!(server_status.failed, status),
        }
    }

    fn during_reply(self) -> Words {
        match self {
            Self::Key => words!(server_stopped.key),
            Self::NotFound => words!(server_stopped.not_found),
            Self::Redirect => words!(server_stopped.redirect),
            Self::Context => words!(server_stopped.context),
            Self::Memory => words!(server_stopped.memory),
            Self::Busy => words!(server_stopped.busy),
            Self::Quota => words!(server_stopped.quota),
            Self::Filtered => words!(server_stopped.filtered),
            Self::Rejected => words!(server_stopped.rejected),
            Self::Failed => words!(server_stopped.failed),
        }
    }
}
