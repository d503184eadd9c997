//! Where an operation's progress goes.

use std::sync::Arc;

use super::api::Progress;

/// Where an operation's progress goes. The default drops it.
#[derive(Clone, Default)]
pub struct Sink(Option<Arc<dyn Fn(Progress) + Send + Sync>>);

impl Sink {
    /// Gives progress to `receive`, which must not block.
    pub fn new(receive: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(receive)))
    }

    pub(crate) fn is_heard(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn send(&self, progress: Progress) {
        if let Some(receive) = &self.0 {
            receive(progress);
        }
    }
}
