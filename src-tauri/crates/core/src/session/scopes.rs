//! The scopes of a call. A read waits for no writer, and a write that must wait says what for.

use std::pin::pin;
use std::sync::atomic::Ordering;
use std::time::Duration;

use carrel_access::{Health, Mend, Place, Scope, Work};
use futures_util::future::BoxFuture;

use super::call::Call;
use super::kept::{Holds, Kept};
use crate::base::api::{Event, Progress, Wait};
use crate::base::error::Result;
use crate::base::locked;

/// A shorter wait is not worth a word.
const NOTICEABLE: Duration = Duration::from_secs(1);

/// Held while the database is mended, with whether that has been found to lose something.
#[derive(Default)]
struct Mending {
    would_lose: bool,
}

impl Kept for Mending {
    const HOLDS: Holds = Holds::Nothing;
}

impl Call {
    pub(crate) async fn read(&self) -> Result<Scope<'_>> {
        let scope = self.session.gate.read().await?;
        locked(&self.rights).at_last_read = Some(scope.rights());
        Ok(scope)
    }

    pub(crate) async fn write(&self) -> Result<Scope<'_>> {
        self.write_for(Work::Change).await
    }

    /// For work that others may have to wait for.
    pub(crate) fn write_for<'a>(&'a self, work: Work) -> BoxFuture<'a, Result<Scope<'a>>> {
        Box::pin(async move {
            let begin = async || self.begin_change(self.saying_why(self.session.gate.write_for(work)).await?).await;
            match begin().await {
                // The audit log is damaged, and no change goes without its entry.
                Err(fault) if fault.is_damage() && self.mend(Mend::AtAnyCost).await? => begin().await,
                begun => begun,
            }
        })
    }

    pub(crate) async fn rotate(&self) -> Result<Scope<'_>> {
        self.begin_change(self.saying_why(self.session.gate.rotate(&self.copying())).await?).await
    }

    async fn begin_change<'a>(&'a self, mut scope: Scope<'a>) -> Result<Scope<'a>> {
        self.has_written.store(true, Ordering::Relaxed);
        scope.flag_commit(&self.has_committed);
        if !self.unaudited.load(Ordering::Relaxed) {
            scope.begin_record(self.entry, self.request, self.operation).await?;
        }
        Ok(scope)
    }

    /// Says what another writer is doing, if that holds `work` up.
    pub(crate) async fn saying_why<T>(&self, work: impl Future<Output = T>) -> T {
        let (other, mut work) = (self.session.gate.work_under_way(), pin!(work));
        // A window shows it for as long as it is told again.
        while let Some(other) = other.filter(|other| self.session.gate.work_under_way().is_none_or(|now| now == *other))
        {
            match tokio::time::timeout(NOTICEABLE, &mut work).await {
                Ok(done) => return done,
                Err(_) => self.report_wait(other),
            }
        }
        work.await
    }

    pub(crate) fn report_wait(&self, work: Work) {
        let wait = match work {
            Work::Entry | Work::Change => Wait::Change,
            Work::Import => Wait::Import,
            Work::Erasure => Wait::Erasure,
            Work::Copy => Wait::Copy,
        };
        self.report(Progress::Waiting { wait });
        if self.is_watched() {
            self.announce(Event::Waiting { workspace: self.session.workspace, wait });
        }
    }

    /// Takes the progress of a copy of the database.
    pub(crate) fn copying(&self) -> impl Fn(u64, u64) + Sync + use<'_> {
        |done, total| {
            self.report(Progress::Copying { done, total });
            self.announce(Event::Copying {
                workspace: self.session.workspace,
                percent: (100 * done / total.max(1)) as u32,
            });
        }
    }

    /// After a page has turned out to be damaged. True if the database is sound now.
    pub(crate) fn mend<'a>(&'a self, when: Mend) -> BoxFuture<'a, Result<bool>> {
        Box::pin(async move {
            let mut mending = self.session.hold::<Mending>().await;
            if self.session.gate.pass().is_some() || mending.would_lose && when == Mend::WithoutLoss {
                return Ok(false);
            }
            mending.would_lose = matches!(self.session.gate.mend(when, &self.copying()).await?, Health::Damaged(_));
            Ok(!mending.would_lose)
        })
    }

    /// Narrows a scope to one of the member's conversations or items of the desk, which it can then read. With or without one, it
    /// can read their memories.
    pub(crate) async fn within<'a>(&self, mut scope: Scope<'a>, conversation: impl Into<Place>) -> Result<Scope<'a>> {
        self.enter(&mut scope, conversation.into()).await?;
        scope.judge().await?;
        Ok(scope)
    }

    async fn enter(&self, scope: &mut Scope<'_>, place: Place) -> Result<()> {
        let Some(conversation) = place.id() else { return Ok(()) };
        *locked(&self.conversation) = Some(conversation);
        Ok(scope.enter(place).await?)
    }

    /// After a change of rights, derived text must first be judged again. The verdicts are kept for later readers, unless
    /// there is a writer or the disk is full.
    pub(crate) async fn read_in(&self, conversation: impl Into<Place>) -> Result<Scope<'_>> {
        let (place, mut scope) = (conversation.into(), self.read().await?);
        self.enter(&mut scope, place).await?;
        if scope.is_judged().await? {
            return Ok(scope);
        }
        drop(scope);
        if let Ok(Some(scope)) = self.session.gate.write_if_free().await
            && let Ok(judged) = self.within(scope, place).await
        {
            let _ = judged.commit().await;
        }
        self.within(self.read().await?, place).await
    }

    pub(crate) async fn write_in(&self, conversation: impl Into<Place>) -> Result<Scope<'_>> {
        self.within(self.write().await?, conversation).await
    }
}
