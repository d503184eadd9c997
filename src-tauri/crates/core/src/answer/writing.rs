//! The answers that a session is writing: at most one in each conversation.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::access::SourceSet;
use crate::api::{ConversationId, Event, Progress};
use crate::call::Call;
use crate::error::{Fault, Result};

pub(crate) const STILL_WRITING: Fault =
    Fault::Invalid("An answer is still being written in this conversation. Wait for it, or stop it.");

/// The answer so far, with the sources that a reader must have the right to.
type Draft = Option<(SourceSet, Progress)>;

#[derive(Default)]
pub(crate) struct Writing(watch::Sender<HashMap<ConversationId, (CancellationToken, watch::Receiver<Draft>)>>);

/// One answer under way. It ends when this is dropped.
pub(super) struct Turn<'a> {
    call: &'a Call,
    pub conversation: ConversationId,
    pub stopped: CancellationToken,
    drafts: watch::Sender<Draft>,
}

impl Writing {
    pub(super) fn begin<'a>(&self, call: &'a Call, conversation: ConversationId) -> Result<Turn<'a>> {
        let (stopped, (drafts, follower)) = (CancellationToken::new(), watch::channel(None));
        let has_begun = self.0.send_if_modified(|turns| {
            let Entry::Vacant(place) = turns.entry(conversation) else { return false };
            place.insert((stopped.clone(), follower));
            true
        });
        if !has_begun {
            return Err(STILL_WRITING);
        }
        Ok(Turn { call, conversation, stopped, drafts })
    }

    /// Waits until some answer is being written, or until none is.
    pub(crate) async fn until_busy(&self, is_busy: bool) {
        // It fails only without a sender, and this is the sender.
        let _ = self.0.subscribe().wait_for(|turns| turns.is_empty() != is_busy).await;
    }

    pub(crate) fn is_answering(&self, conversation: ConversationId) -> bool {
        self.0.borrow().contains_key(&conversation)
    }

    pub(super) fn follow(&self, conversation: ConversationId) -> Option<watch::Receiver<Draft>> {
        self.0.borrow().get(&conversation).map(|(_, drafts)| drafts.clone())
    }

    pub(crate) fn stop(&self, conversation: ConversationId) {
        if let Some((stopped, _)) = self.0.borrow().get(&conversation) {
            stopped.cancel();
        }
    }
}

impl Turn<'_> {
    pub(super) async fn unless_stopped<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.stopped.run_until_cancelled(work).await.unwrap_or(Err(Fault::Cancelled))
    }

    /// Gives the answer so far to the asker and to those who follow.
    pub(super) fn show(&self, sources: SourceSet, progress: Progress) {
        self.drafts.send_replace(Some((sources, progress.clone())));
        self.call.report(progress);
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let session = &self.call.session;
        session.writing.0.send_modify(|turns| drop(turns.remove(&self.conversation)));
        session.jobs_due.notify_one();
        self.call.app.announce(Event::Answered { workspace: session.workspace });
    }
}
