//! Locking: by hand, after idle time, and when the user leaves the computer.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::circle::Circle;
use super::pausing;
use crate::base::Sink;
use crate::base::api::{Lock, LockAll, NoteActivity};
use crate::base::error::Result;
use crate::session::{Call, Host};

const MINUTE: Duration = Duration::from_secs(60);
const IDLE_PULSE: Duration = Duration::from_secs(1);
/// How long sleep is held off for the tasks of ended sessions.
const LAST_TASKS: Duration = Duration::from_secs(3);

pub(crate) async fn when_away(host: &Arc<Host>) {
    carrel_system::on_leaving(|| async {
        if host.preferences().await.lock_with_screen {
            lock_all_and_wait(host).await;
        }
    })
    .await;
}

/// A session's own tasks also close it, and may be the ones that hold its keys last.
async fn lock_all_and_wait(host: &Host) {
    let sessions: Vec<_> = host.all_sessions().iter().map(Arc::downgrade).collect();
    host.lock_all().await;
    let deadline = Instant::now() + LAST_TASKS;
    while sessions.iter().any(|session| session.strong_count() > 0) && Instant::now() < deadline {
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}

pub(crate) async fn when_idle(host: &Arc<Host>) {
    loop {
        tokio::time::sleep(IDLE_PULSE).await;
        hide_if_idle(host).await;
    }
}

async fn hide_if_idle(host: &Arc<Host>) {
    let idle_time = host.activity.idle_time();
    if idle_time < MINUTE || host.all_sessions().iter().all(|session| session.is_hidden()) {
        return;
    }
    let minutes = host.preferences().await.idle_minutes;
    if minutes > 0 && idle_time >= MINUTE * minutes {
        host.all_sessions().into_iter().for_each(|session| host.hide(session));
    }
}

pub(crate) async fn note_activity(host: &Arc<Host>, _: NoteActivity, _: Sink) -> Result<()> {
    // The first touch after a long sleep must not get in ahead of the lock.
    hide_if_idle(host).await;
    host.activity.note();
    Ok(())
}

pub(crate) async fn lock(call: &Call, _: Lock) -> Result<()> {
    // Sessions that idle time has hidden may still be at work in this workspace.
    let mut others = call.host().all_sessions();
    // What one unlock has opened, one lock closes.
    let is_linking = call.config().is_window && call.session.gate.pass().is_none();
    let circle = if is_linking { Circle::of(call.host(), &call.session).await.ok() } else { None };
    others.retain(|other| {
        other.is_hidden() && other.workspace == call.session.workspace
            || circle.as_ref().is_some_and(|circle| circle.takes_in(other))
    });
    let closing = async {
        call.host().close(others).await;
        Ok(())
    };
    call.end_session_by(closing).await
}

pub(crate) async fn lock_all(host: &Arc<Host>, _: LockAll, _: Sink) -> Result<()> {
    // First, so that the window that the lock reloads finds none to open.
    let paused = pausing::pause_all(host);
    host.lock_all().await;
    pausing::remove_entries(paused?).await;
    Ok(())
}
