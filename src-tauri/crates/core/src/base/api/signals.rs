//! What Carrel says besides an operation's result: progress, events and errors.

use carrel_access::data;

use super::{Citation, ConversationId, DownloadStage, ModelName, ToolUse, WorkspaceId};

data! {
    /// News of a running operation, for its caller alone. None follows a lock.
    #[serde(tag = "kind")]
    #[non_exhaustive]
    pub enum Progress {
        /// The question is stored.
        Asked { conversation: ConversationId },
        /// The quotes that the model is about to get. Unless they are `found` to answer, they are only the closest.
        Evidence { citations: Vec<Citation>, found: bool },
        /// The whole answer so far, without citations. If the operation then fails, it is void.
        Answer { text: String, reasoning: String },
        /// The model has called a tool. What it wrote before is void.
        Tool { used: ToolUse },
        /// Older turns are being summarised, before the question can be answered.
        Summarising { done: u32, total: u32 },
        /// `done` of `total` pieces of a whole document have been read.
        Reading { done: u32, total: u32 },
        /// `done` of `total` files have been tried.
        Import { done: u32, total: u32 },
        /// `done` of `total` documents that an earlier reader stored have been read again.
        ReadingAgain { done: u32, total: u32 },
        /// `done` of `total` passages have their vectors.
        Indexing { done: u32, total: u32 },
        /// `done` of `total` conversations and documents are in the archive.
        Export { done: u32, total: u32 },
        /// `done` of `total` cells of a review are filled.
        Reviewing { done: u32, total: u32 },
        /// So many of an export's conversations have been read.
        Conversations { done: u32 },
        /// Another writer, perhaps of another program, holds it up.
        Waiting { wait: Wait },
        /// So many bytes of the database have been copied, for a new key or a repair.
        Copying { done: u64, total: u64 },
        /// `model` is `null` for each of the encoders.
        Download { model: Option<ModelName>, stage: DownloadStage, done: u64, total: u64 },
    }

    /// What a change waits for.
    #[derive(Copy, PartialEq, Eq)]
    pub enum Wait {
        Import,
        Erasure,
        /// The copy of the database that a new key, a repair or an upgrade needs.
        Copy,
        Change,
    }

    /// Tells a window to look again. It carries no content.
    #[derive(Copy, PartialEq, Eq)]
    #[serde(tag = "kind")]
    pub enum Event {
        /// The session has ended, perhaps through another process. Drop all that it showed.
        Locked { workspace: WorkspaceId },
        /// Rights, people, documents or settings changed, or a right expired. Fetch again all that is shown.
        Changed { workspace: WorkspaceId },
        /// An answer ended, in whichever view it was asked, or a title, summary or proposed memory has arrived.
        Answered { workspace: WorkspaceId },
        /// A pass of this app has been issued or used, or has ended.
        Passes { workspace: WorkspaceId },
        /// Something that was asked for here has waited for a second.
        Waiting { workspace: WorkspaceId, wait: Wait },
        /// The database is being copied, for a new key or a repair.
        Copying { workspace: WorkspaceId, percent: u32 },
    }

    /// The stable part of an error.
    #[derive(Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Code {
        /// Also for an unknown member, and for a wrong recovery key.
        WrongPassphrase,
        /// The handle is missing, made up, or of a session that has ended.
        Locked,
        /// It does not exist, or the member may not discover it.
        NotFound,
        Forbidden,
        /// The workspace is under a hold, which blocks all erasure.
        Held,
        InvalidInput,
        Damaged,
        NewerFormat,
        /// The question is kept, and can be retried.
        ModelFailed,
        /// The publisher refused the download; a smaller model may work.
        DownloadRefused,
        DownloadFailed,
        ConsentNeeded,
        /// The right to a source ended while the answer was being written. The question is kept.
        Withdrawn,
        Cancelled,
        /// The disk or the database failed.
        Storage,
    }
}
