//! Carrel's rules: sessions, access, documents, conversations, answers, jobs and the audit log.
//!
//! A front end makes an [`App`] and calls the operations in [`api`]. `docs/architecture.md` is the map.

#[macro_use]
mod dispatch;

#[doc(hidden)]
pub mod access;
mod answer;
pub mod api;
mod app;
mod audit;
mod background;
mod backups;
mod bindings;
mod call;
mod context;
mod conversations;
mod documents;
mod erasure;
mod error;
mod exchange;
mod imports;
mod jobs;
mod locking;
mod memory;
mod models;
mod names;
mod operations;
mod passes;
mod people;
mod places;
mod preferences;
mod process;
mod records;
mod search;
mod session;
mod tools;
mod workspaces;

pub use app::{App, Config};
pub use call::Sink;
pub use dispatch::Operation;
pub use error::Error;
#[doc(hidden)]
pub use operations::{SESSION_OPERATIONS, typescript};
#[doc(hidden)]
pub use passes::socket::{program_tools, use_pass};
pub use process::{init_logging, serve_if_child};
