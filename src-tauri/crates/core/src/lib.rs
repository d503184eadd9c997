//! Carrel's rules: sessions, access, documents, conversations, answers, jobs and the audit log.
//!
//! A program makes an [`App`] and calls its operations by name, in JSON. `ui/src/api/generated.ts` declares each request
//! and response. What this documentation shows is promised, and nothing else: the hidden items serve Carrel's own
//! programs, and change with them. `docs/architecture.md` is the map.
//!
//! ```no_run
//! use std::process::ExitCode;
//!
//! use carrel_core::{App, Config, Sink};
//!
//! fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
//!     if let Some(code) = carrel_core::serve_if_child() {
//!         return Ok(code);
//!     }
//!     let app = App::new(Config::from_env()?);
//!     let listing = app.dispatch("list_workspaces", None, serde_json::json!({}), Sink::default());
//!     println!("{}", tokio::runtime::Runtime::new()?.block_on(listing)?);
//!     Ok(ExitCode::SUCCESS)
//! }
//! ```
//!
//! The crate sets the program's global allocator, to one that wipes what is freed.

#[macro_use]
mod dispatch;

#[doc(hidden)]
pub mod access;
mod answer;
#[doc(hidden)]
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

#[doc(inline)]
pub use api::{Code, Handle, Progress, Ticket};
pub use app::{App, Config};
pub use call::Sink;
#[doc(hidden)]
pub use dispatch::Operation;
pub use error::Error;
#[doc(hidden)]
pub use operations::{SESSION_OPERATIONS, typescript};
#[doc(hidden)]
pub use passes::socket::{program_tools, use_pass};
#[doc(hidden)]
pub use process::init_logging;
pub use process::serve_if_child;
