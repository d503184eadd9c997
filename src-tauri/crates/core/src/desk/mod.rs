//! A member's work across documents: review tables, notes and chronologies. Each has a row among the conversations, and so
//! their rules of ownership, Trash and retention.

pub(crate) mod chronology;
pub(crate) mod items;
pub(crate) mod notes;
pub(crate) mod reviews;
