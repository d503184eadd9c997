//! What one unlock holds, and a call: its scope, cancellation and audit entry. It knows no feature.

mod call;
mod files;
mod host;
mod idle;
pub(crate) mod jobs;
mod kept;
mod preferences;
mod scopes;
mod unlocked;
mod urgency;

pub(crate) use call::Call;
pub(crate) use host::Host;
pub(crate) use kept::{Holds, Kept};
pub(crate) use unlocked::Session;
pub(crate) use urgency::Urgent;

/// How soon an open window, or an answer under way, learns that a right has ended.
pub(crate) const PULSE: std::time::Duration = std::time::Duration::from_millis(200);
