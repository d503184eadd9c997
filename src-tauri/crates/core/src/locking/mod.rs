//! Locking: by hand, after idle time, and when the user leaves the computer.

pub(crate) mod keychain;

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use tokio::time::Instant;

use crate::api::{Lock, LockAll, NoteActivity};
use crate::call::Call;
use crate::error::Result;
use crate::session::{Session, locked};
use crate::{App, Sink, preferences};

const MINUTE: Duration = Duration::from_secs(60);
const IDLE_PULSE: Duration = Duration::from_secs(1);
/// How long sleep is held off for the tasks of ended sessions.
const LAST_TASKS: Duration = Duration::from_secs(3);

/// When the user was last at the window, by two clocks: one stops during sleep, and the other can be set back.
pub(crate) struct Activity(Mutex<(Instant, SystemTime)>);

impl Default for Activity {
    fn default() -> Self {
        Self(Mutex::new((Instant::now(), SystemTime::now())))
    }
}

impl Activity {
    pub(crate) fn note(&self) {
        *locked(&self.0) = (Instant::now(), SystemTime::now());
    }

    fn idle_time(&self) -> Duration {
        let (steady, wall) = *locked(&self.0);
        steady.elapsed().max(wall.elapsed().unwrap_or_default())
    }
}

impl App {
    /// Locks every workspace whenever the screen locks or the computer goes to sleep, if the preferences say so.
    /// It never returns.
    #[doc(hidden)]
    pub async fn lock_when_away(&self) {
        carrel_system::on_leaving(|| async {
            if preferences::current(self).await.lock_with_screen {
                self.lock_all_and_wait().await;
            }
        })
        .await;
    }

    /// A session's own tasks also close it, and may be the ones that hold its keys last.
    async fn lock_all_and_wait(&self) {
        let sessions: Vec<_> = self.all_sessions().iter().map(Arc::downgrade).collect();
        self.lock_all().await;
        let deadline = Instant::now() + LAST_TASKS;
        while sessions.iter().any(|session| session.strong_count() > 0) && Instant::now() < deadline {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }

    /// Hides every workspace whenever `note_activity` has not been called for the preferred time. It never returns.
    #[doc(hidden)]
    pub async fn lock_when_idle(&self) {
        loop {
            tokio::time::sleep(IDLE_PULSE).await;
            self.hide_if_idle().await;
        }
    }

    /// Moves the last activity back, as a sleep of this length does, so that a test need not wait for minutes.
    #[doc(hidden)]
    pub fn add_idle_time(&self, span: Duration) {
        locked(&self.activity().0).1 -= span;
    }

    async fn hide_if_idle(&self) {
        let idle_time = self.activity().idle_time();
        if idle_time < MINUTE || self.sessions().is_empty() {
            return;
        }
        let minutes = preferences::current(self).await.idle_minutes;
        if minutes > 0 && idle_time >= MINUTE * minutes {
            self.all_sessions().into_iter().for_each(|session| self.hide(session));
        }
    }

    /// Voids a session's handle at once, and drops its keys when its work has ended.
    pub(crate) fn hide(&self, session: Arc<Session>) {
        if !session.hide() {
            return;
        }
        self.announce_lock(&session);
        let app = self.clone();
        tokio::spawn(async move {
            session.ended.run_until_cancelled(session.until_at_rest()).await;
            app.close(vec![session]).await;
        });
    }
}

pub(crate) async fn note_activity(app: &App, _: NoteActivity, _: Sink) -> Result<()> {
    // The first touch after a long sleep must not get in ahead of the lock.
    app.hide_if_idle().await;
    app.activity().note();
    Ok(())
}

pub(crate) async fn lock(call: &Call, _: Lock) -> Result<()> {
    // Sessions that idle time has hidden may still be at work in this workspace.
    let mut hidden = call.app.all_sessions();
    hidden.retain(|other| other.is_hidden() && other.workspace == call.session.workspace);
    let closing = async {
        call.app.close(hidden).await;
        Ok(())
    };
    call.end_session_by(closing).await
}

pub(crate) async fn lock_all(app: &App, _: LockAll, _: Sink) -> Result<()> {
    // First, so that the window that the lock reloads finds none to open.
    let paused = keychain::pause_all(app);
    app.lock_all().await;
    keychain::remove_entries(paused?).await;
    Ok(())
}
