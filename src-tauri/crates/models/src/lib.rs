//! Language models for Carrel: which there are, how they reach this computer, and how they run.
//!
//! [`Store`] fetches the models of the catalogue. [`Worker`] runs llama.cpp in a child process.
//! [`Chat`] gives one interface to a built-in model and to a model [`Server`].
//! No error or log line of this crate holds text from a prompt or a reply.
//!
//! This crate is internal to Carrel: its interface may change in any release.

mod added_tokens;
mod catalogue;
mod chat;
mod computer;
mod convert;
mod download;
mod error;
mod ffi;
mod gguf;
mod http;
#[cfg(test)]
mod mock;
mod reasoning;
mod server;
mod speed;
mod store;
mod template;
mod tools;
mod worker;

pub use catalogue::ModelName;
pub use chat::{Chat, Finish, Message, Options, Partial, Reply, Role};
pub use computer::{Computer, computer};
pub use error::{ConnectionFault, Error, ErrorKind, GgufFault, ServerFault, WorkerFault};
pub use gguf::check_gguf;
pub use server::{FoundServer, Lessons, Server, find_servers};
pub use speed::Speed;
pub use store::{PullProgress, PullStage, Store};
pub use tools::{Round, ToolCall, ToolSpec, Tools};
pub use worker::{Device, WORKER_ARGUMENT, Worker, serve};
