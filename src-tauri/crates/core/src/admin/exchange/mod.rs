//! Conversations and documents on their way out of a workspace, into one, or from one to another.

pub(crate) mod archive;
mod conversion;
pub(crate) mod desk;
pub(crate) mod export;
pub(crate) mod import;
pub(crate) mod moving;
mod reports;
