//! What Carrel asks of the operating system.
//!
//! This crate is internal to Carrel: its interface may change in any release.

mod core_dumps;
pub mod keychain;
mod leaving;

pub use core_dumps::forbid_core_dumps;
pub use leaving::on_leaving;
