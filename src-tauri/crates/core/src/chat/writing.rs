//! The answers that a session is writing: at most one in each conversation.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use carrel_access::SourceSet;
use carrel_words::words;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::base::api::{ConversationId, Event, FollowAnswer, Progress, StopAnswer};
use crate::base::error::{Fault, Result};
use crate::base::locked;
use crate::session::{Call, Holds, Kept, Urgent};

pub(crate) const STILL_WRITING: Fault = Fault::Invalid(words!(chat.still_writing));

/// The answer so far, with the sources that a reader must have the right to.
#[derive(Clone)]
struct Draft {
    sources: SourceSet,
    progress: Progress,
}

/// A turn, as others see it.
#[derive(Clone)]
struct Watched {
    stopped: CancellationToken,
    drafts: watch::Receiver<Option<Draft>>,
}

#[derive(Clone, Default)]
struct Writing(Arc<Mutex<HashMap<ConversationId, Watched>>>);

impl Kept for Writing {
    const HOLDS: Holds = Holds::Content;
}

async fn watched(call: &Call, conversation: ConversationId) -> Option<Watched> {
    locked(&call.session.hold::<Writing>().await.0).get(&conversation).cloned()
}

pub(crate) async fn is_answering(call: &Call, conversation: ConversationId) -> bool {
    watched(call, conversation).await.is_some()
}

/// Stops the conversation's answer, if there is one, and does not wait for it.
pub(crate) async fn interrupt(call: &Call, conversation: ConversationId) {
    if let Some(turn) = watched(call, conversation).await {
        turn.stopped.cancel();
    }
}

pub(crate) async fn follow(call: &Call, request: FollowAnswer) -> Result<()> {
    call.read_in(request.conversation).await?;
    let Some(Watched { mut drafts, .. }) = watched(call, request.conversation).await else { return Ok(()) };
    loop {
        let draft = drafts.borrow_and_update().clone();
        if let Some(Draft { sources, progress }) = draft {
            call.read_in(request.conversation).await?.require_readable(sources).await?;
            call.report(progress);
        }
        if drafts.changed().await.is_err() {
            return Ok(());
        }
    }
}

pub(crate) async fn stop(call: &Call, request: StopAnswer) -> Result<()> {
    call.read_in(request.conversation).await?;
    if let Some(Watched { stopped, mut drafts }) = watched(call, request.conversation).await {
        stopped.cancel();
        // What the caller reads next should hold the stopped answer.
        let ended = async { while drafts.changed().await.is_ok() {} };
        let _ = tokio::time::timeout(Duration::from_secs(5), ended).await;
    }
    Ok(())
}

/// One answer under way. It ends when this is dropped.
pub(crate) struct Turn<'a> {
    call: &'a Call,
    writing: Writing,
    pub conversation: ConversationId,
    pub stopped: CancellationToken,
    drafts: watch::Sender<Option<Draft>>,
    _urgent: Urgent,
}

impl<'a> Turn<'a> {
    pub(crate) async fn begin(call: &'a Call, conversation: ConversationId) -> Result<Self> {
        let writing = call.session.hold::<Writing>().await.clone();
        let (stopped, (drafts, follower)) = (CancellationToken::new(), watch::channel(None));
        match locked(&writing.0).entry(conversation) {
            Entry::Vacant(place) => _ = place.insert(Watched { stopped: stopped.clone(), drafts: follower }),
            Entry::Occupied(_) => return Err(STILL_WRITING),
        }
        Ok(Self { call, writing, conversation, stopped, drafts, _urgent: call.session.urgency.begin() })
    }

    pub(crate) async fn unless_stopped<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.stopped.run_until_cancelled(work).await.unwrap_or(Err(Fault::Cancelled))
    }

    /// Gives the answer so far to the asker and to those who follow.
    pub(crate) fn show(&self, sources: SourceSet, progress: Progress) {
        self.drafts.send_replace(Some(Draft { sources, progress: progress.clone() }));
        self.call.report(progress);
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        locked(&self.writing.0).remove(&self.conversation);
        self.call.session.jobs_due.notify_one();
        self.call.announce(Event::Answered { workspace: self.call.session.workspace });
    }
}
