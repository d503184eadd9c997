//! Every operation's request and response. The window's TypeScript types are generated from these.

mod activity;
mod backups;
mod context;
mod conversations;
mod damage;
mod desk;
mod documents;
mod erasure;
mod exchange;
mod imports;
mod locking;
mod memory;
mod models;
mod passes;
mod people;
mod reading;
mod records;
mod reviews;
mod signals;
mod values;
mod workspaces;

pub use carrel_access::{Action, AuditDetails, CopyKind, Decision, DocumentState, Erased, Item, KnownCopy, Receipt};
pub use carrel_access::{ConversationId, DocumentId, FolderId, MemberId, MessageId, PassId, WorkspaceId};
pub use carrel_access::{DeskId, DeskKind, Doubt, Stage, Standing, Target, Time, Twin};

pub use activity::*;
pub use backups::*;
pub use context::*;
pub use conversations::*;
pub use damage::*;
pub use desk::*;
pub use documents::*;
pub use erasure::*;
pub use exchange::*;
pub use imports::*;
pub use locking::*;
pub use memory::*;
pub use models::*;
pub use passes::*;
pub use people::*;
pub use reading::*;
pub use records::*;
pub use reviews::*;
pub use signals::*;
pub use values::*;
pub use workspaces::*;
