//! `App`, the list of operations, dispatch, the job runner and background work.

#[macro_use]
mod dispatch;

mod app;
mod background;
#[cfg(test)]
mod bindings;
mod jobs;
mod operations;
mod process;
mod traits;

pub use app::{App, OpenSession};
pub use dispatch::Operation;
pub use process::{init_logging, serve_if_child};
