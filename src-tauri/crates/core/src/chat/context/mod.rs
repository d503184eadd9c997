//! The bounded part of history, summaries, memories and passages that one prompt gets.

mod budget;
pub(crate) mod history;
pub(crate) mod manifest;
pub(crate) mod prompt;
pub(crate) mod summary;

pub(crate) use budget::Budget;
