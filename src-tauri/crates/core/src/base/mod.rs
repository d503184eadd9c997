//! What every layer speaks in: requests and responses, errors, names and text.

pub mod api;
mod config;
pub(crate) mod error;
pub(crate) mod facts;
pub(crate) mod names;
pub(crate) mod paths;
pub(crate) mod sentences;
mod sink;
pub(crate) mod stored_words;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

pub use config::Config;
pub use sink::Sink;

/// Locks a mutex whose contents are whole between any two statements, so that a panic elsewhere cannot spoil them.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_micros() as f64 / 1000.0
}
