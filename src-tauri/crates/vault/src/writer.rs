//! One writer at a time, across processes. It queues on a lock of its own, and not inside SQLite, so that others can
//! see what it is doing, and a rotation can keep writers out while readers go on.

use std::fs::TryLockError;
use std::sync::Arc;
use std::time::{Duration, Instant};

use carrel_words::{Words, words};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::connection::PATIENCE;
use crate::folder::{Folder, Lock};
use crate::{Error, Result};

const FILE: &str = "writer";
const POLL: Duration = Duration::from_millis(2);

/// What a writer is doing. The length of the lock's file says so: that needs no room on the disk, and can be read
/// while the file is locked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// An entry in the audit log, or something as short.
    Entry,
    /// Any other change.
    Change,
    /// Storing files or conversations.
    Import,
    /// Clearing what has been erased.
    Erasure,
    /// Copying the database, for a new key, a repair or an upgrade.
    Copy,
}

impl Work {
    /// What someone who waits for it is waiting for.
    pub fn words(self) -> Words {
        match self {
            Self::Entry | Self::Change => words!(work.change),
            Self::Import => words!(work.import),
            Self::Erasure => words!(work.erasure),
            Self::Copy => words!(work.copy),
        }
    }
}

/// The right to write. A task that holds it may begin to read as well.
pub(crate) struct Writer {
    pub work: Work,
    _lock: Lock,
    _turn: Option<OwnedMutexGuard<()>>,
}

/// The writers of one session, in their order. Trying a lock again and again would lose to an import time after time.
#[derive(Clone, Default)]
pub(crate) struct Queue(Arc<Mutex<()>>);

impl Folder {
    /// What the last writer came for.
    pub(crate) fn work(&self) -> Work {
        let length = self.0.join(FILE).metadata().map_or(0, |file| file.len());
        let all = [Work::Entry, Work::Change, Work::Import, Work::Erasure, Work::Copy];
        all.into_iter().find(|work| *work as u64 == length).unwrap_or(Work::Change)
    }

    /// `None` if another has it.
    pub(crate) fn try_writer(&self, work: Work) -> Result<Option<Writer>> {
        let file = self.open(FILE)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
        if self.work() != work {
            let _ = file.set_len(work as u64);
        }
        Ok(Some(Writer { work, _lock: Lock::of(file), _turn: None }))
    }

    /// A copy takes as long as the database is large, so only other work can outlast the patience.
    pub(crate) async fn writer(&self, work: Work, queue: &Queue) -> Result<Writer> {
        let (mut since, _turn) = (Instant::now(), Some(queue.0.clone().lock_owned().await));
        loop {
            if let Some(writer) = self.try_writer(work)? {
                return Ok(Writer { _turn, ..writer });
            }
            match self.work() {
                Work::Copy => since = Instant::now(),
                other if since.elapsed() > PATIENCE => return Err(Error::Busy(other)),
                _ => {}
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// Waits for nothing longer than another entry.
    pub(crate) async fn writer_if_free(&self) -> Result<Option<Writer>> {
        for _ in 0..50 {
            match self.try_writer(Work::Entry)? {
                None if self.work() == Work::Entry => tokio::time::sleep(POLL).await,
                outcome => return Ok(outcome),
            }
        }
        Ok(None)
    }

    /// Keeps out every transaction of every process.
    pub(crate) async fn lock_all(&self, work: Work) -> Result<(Writer, Lock)> {
        Ok((self.writer(work, &Queue::default()).await?, self.lock_exclusive().await?))
    }
}
