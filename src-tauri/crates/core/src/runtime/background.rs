//! A session's background life: it tells the window of changes that any process makes, runs the jobs and the upkeep, and
//! follows the watched folders.

use std::sync::Arc;
use std::time::{Duration, Instant};

use carrel_access::Revisions;
use tokio::sync::Notify;

use super::jobs;
use crate::base::Sink;
use crate::base::api::{Code, Event, ReadAgain, RunUpkeep};
use crate::base::error::{Result, outcome};
use crate::chat::derive;
use crate::desk::reviews;
use crate::library::{imports, search};
use crate::session::{Call, Host, PULSE, Session};

/// An import changes the content many times a second, and the window need not follow each.
const CONTENT_PULSE: Duration = Duration::from_secs(2);
/// Jobs are looked at this often without a change: to retry, and to notice that the embedder has arrived.
const JOB_PULSE: Duration = Duration::from_secs(10);

const UPKEEP_PULSE: Duration = Duration::from_secs(300);

pub(super) fn start(host: Arc<Host>, session: Arc<Session>) {
    if host.config.background {
        tokio::spawn(run(host, session));
    }
}

async fn run(host: Arc<Host>, session: Arc<Session>) {
    let call = Call::new(&host, session.clone(), "background", Sink::default());
    call.leave_unaudited();
    let changed = Notify::new();
    let work = async {
        tokio::join!(run_jobs(&call), run_upkeep(&call));
        // Both stop when the session is hidden, but its other work goes on to its end.
        std::future::pending().await
    };
    tokio::select! {
        () = session.ended.cancelled() => {}
        () = announce_changes(&call, &changed) => {}
        () = work => {}
        () = imports::watches::follow(&call, &changed) => {}
    }
    host.end(&session);
    session.close().await;
}

/// Returns when the session's member may no longer be in the workspace.
async fn announce_changes(call: &Call, changed: &Notify) {
    let mut announced: Option<(Revisions, Instant)> = None;
    loop {
        let now: Result<Revisions> = async { Ok(call.read().await?.revisions().await?) }.await;
        let is_news = match (&now, announced) {
            (Err(fault), _) if fault.code() == Code::Locked => return,
            // What cannot be checked cannot stay on the screen either.
            (Err(_), before) => before.is_some(),
            (Ok(_), None) => true,
            (Ok(now), Some((before, at))) => {
                !now.has_same_rights(&before) || (now.content != before.content && at.elapsed() >= CONTENT_PULSE)
            }
        };
        if is_news {
            announced = now.ok().map(|now| (now, Instant::now()));
            call.announce(Event::Changed { workspace: call.session.workspace });
            changed.notify_one();
            call.session.jobs_due.notify_one();
        }
        tokio::time::sleep(PULSE).await;
    }
}

async fn run_jobs(call: &Call) {
    let mut seen: Option<Revisions> = None;
    while let Ok(working) = call.session.working() {
        let worked = async {
            search::warm(call).await?;
            let now = call.read().await?.revisions().await?;
            if seen.replace(now).is_some_and(|before| !before.has_same_rights(&now)) {
                derive::request_rebuilds(call).await?;
            }
            jobs::run(call).await?;
            reviews::run::slice(call, None).await
        };
        let worked = worked.await;
        drop(working);
        if let Ok(true) = worked {
            continue;
        }
        if worked.is_err() {
            tracing::warn!(outcome = outcome(&worked), "background work failed, and will be tried again");
            tokio::time::sleep(JOB_PULSE).await;
        }
        let _ = tokio::time::timeout(JOB_PULSE, call.session.jobs_due.notified()).await;
    }
}

async fn run_upkeep(call: &Call) {
    while let Ok(working) = call.session.working() {
        let worked = jobs::run_upkeep(call, RunUpkeep {}).await.and(imports::reread::run(call, ReadAgain {}).await);
        drop(working);
        if worked.is_err() {
            tracing::warn!(outcome = outcome(&worked), "upkeep failed, and will be tried again");
        }
        let _ = tokio::time::timeout(UPKEEP_PULSE, call.session.upkeep_due.notified()).await;
    }
}
