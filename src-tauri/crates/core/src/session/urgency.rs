//! Work that someone is waiting for goes first: a session's jobs pause while there is any.

use tokio::sync::watch;

#[derive(Default)]
pub(crate) struct Urgency(watch::Sender<usize>);

/// Holds the session's jobs back until it is dropped.
pub(crate) struct Urgent(watch::Sender<usize>);

impl Urgency {
    pub(crate) fn begin(&self) -> Urgent {
        self.0.send_modify(|count| *count += 1);
        Urgent(self.0.clone())
    }

    /// Waits until something urgent is under way, or until nothing is.
    pub(crate) async fn until_busy(&self, is_busy: bool) {
        // It fails only without a sender, and this is one.
        let _ = self.0.subscribe().wait_for(|count| (*count > 0) == is_busy).await;
    }
}

impl Drop for Urgent {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}
