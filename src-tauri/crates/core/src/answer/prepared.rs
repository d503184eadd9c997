//! What the steps before the model hand on.

use carrel_access::{Revisions, SourceSet};

use super::evidence::Evidence;
use crate::chat::context::prompt::Prompt;
use crate::library::search::Reach;

/// A prompt, and the evidence that is in it.
pub(super) struct Fitted {
    pub prompt: Prompt,
    pub evidence: Evidence,
}

/// A prompt whose provenance is recorded.
pub(super) struct Prepared {
    pub prompt: Prompt,
    pub evidence: Evidence,
    pub sources: SourceSet,
    pub reach: Reach,
    /// As they were before any of it was read. `None` for a prompt that is not to be carried on.
    pub revisions: Option<Revisions>,
}
