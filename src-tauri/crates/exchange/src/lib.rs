//! Carrel's exports, and the conversations of other assistants. `docs/exchange.md` describes the
//! formats. Nothing here knows of workspaces or rights, so a caller hands over only what may be shown.
//!
//! This crate is internal to Carrel: its interface may change in any release.

mod archive;
mod conversation;
mod error;
mod file_name;
mod read;
mod write;

pub use archive::Archive;
pub use conversation::{Citation, Conversation, Format, Message, Role, Source, Span};
pub use error::Error;
pub use file_name::safe_file_name;
pub use read::read;
pub use write::certificate::{Certificate, Paragraph};
pub use write::memo::{Block, Memo, Pinned, Reference};
pub use write::redline::{Edit, Redline};
pub use write::report::{Report, ReportFormat, Table};
pub use write::{as_markdown, stamp, write};

/// The `format` of Carrel's JSON.
const JSON_FORMAT: &str = "carrel";
/// The `version` of Carrel's JSON that is written, and the highest that is read.
const JSON_VERSION: u64 = 1;
