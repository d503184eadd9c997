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

// The layers, from the lowest. Each uses only those before it, and `layers.rs` tests that.
mod base;

mod session;

mod model;

mod library;

mod chat;

mod answer;

mod desk;

mod admin;

mod runtime;

#[cfg(test)]
mod layers;

#[doc(hidden)]
pub use admin::erasure::receipt_text::ReceiptText;
#[doc(hidden)]
pub use admin::passes::socket::{program_tools, use_pass};
#[doc(hidden)]
pub use base::api;
#[doc(inline)]
pub use base::api::{Code, Handle, Progress, Ticket};
pub use base::error::Error;
pub use base::{Config, Sink};
pub use runtime::{App, serve_if_child};
#[doc(hidden)]
pub use runtime::{OpenSession, Operation, init_logging};
