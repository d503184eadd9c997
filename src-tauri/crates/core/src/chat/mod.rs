//! Conversations, memory, and the context's budget.

pub(crate) mod context;
pub(crate) mod conversations;
pub(crate) mod derive;
pub(crate) mod jobs;
pub(crate) mod memory;
pub(crate) mod wording;
pub(crate) mod writing;
