//! The session's encoders and chat model.

pub(crate) mod aside;
pub(crate) mod choice;
pub(crate) mod files;
mod lessons;
pub(crate) mod settings;
pub(crate) mod speed;
mod worker;

pub(crate) use choice::{Model, in_use};
pub(crate) use worker::worker;
