//! The life of a pass's session, which ends with the pass or with its issuer's session. A program's pass outlives a lock,
//! and gets a new session at its issuer's next unlock.

use std::sync::Arc;

use tokio::sync::OwnedRwLockReadGuard;

use super::marker;
use super::socket::Listener;
use crate::base::api::{Code, Event, PassId};
use crate::base::error::Fault;
use crate::session::{Call, Host, PULSE, Session};

/// Idle time leaves the issuer's keys while this is held.
type Working = OwnedRwLockReadGuard<()>;

/// What a pass's session is for.
pub(super) enum Duty {
    Guest(Working),
    Serve(Listener, Working),
    /// Another session of the issuer's serves the pass, perhaps in another process, and may end before this one.
    StandBy,
}

pub(super) fn begin(call: &Call, pass: PassId, duty: Duty) -> Arc<Session> {
    let session = call.session.under(pass);
    tokio::spawn(run(call.host().clone(), call.session.clone(), session.clone(), pass, duty));
    session
}

async fn run(host: Arc<Host>, issuer: Arc<Session>, life: Arc<Session>, pass: PassId, duty: Duty) {
    let announce = || host.announce(Event::Passes { workspace: life.workspace });
    let (is_guest, listener, mut working) = match duty {
        Duty::Guest(working) => (true, None, Some(working)),
        Duty::Serve(listener, working) => (false, Some(listener), Some(working)),
        Duty::StandBy => (false, None, None),
    };
    let serving = async {
        if is_guest {
            announce();
            return life.ended.cancelled().await;
        }
        let listener = match listener {
            Some(listener) => listener,
            None => {
                let Some(listener) = take_over(&host, pass).await else { return };
                let Ok(work) = issuer.working() else { return };
                working = Some(work);
                listener
            }
        };
        announce();
        listener.serve(&host, &life, note_end(&host, &issuer, pass)).await;
    };
    let ending = async {
        until_void(&life).await;
        note_end(&host, &issuer, pass).await;
    };
    tokio::select! {
        () = issuer.ended.cancelled() => {}
        () = ending => {}
        () = serving => {}
    }
    host.close(vec![life.clone()]).await;
    announce();
    drop(working);
}

/// `None` if the pass has ended meanwhile.
async fn take_over(host: &Host, pass: PassId) -> Option<Listener> {
    loop {
        if let Some(listener) = Listener::claim(&host.config.home, pass).ok()? {
            return Some(listener);
        }
        tokio::time::sleep(PULSE).await;
    }
}

/// Every use is checked for itself. This only frees what a pass holds, and takes the window from a guest.
async fn until_void(session: &Session) {
    while !session.gate.read().await.is_err_and(|error| Fault::from(error).code() == Code::Locked) {
        tokio::time::sleep(PULSE).await;
    }
}

/// The pass's session is shut out. If its issuer's is not, that is no lock, and the pass has ended for good.
async fn note_end(host: &Host, issuer: &Session, pass: PassId) {
    let is_unlocked = issuer.gate.read().await.is_ok();
    if is_unlocked && !issuer.ended.is_cancelled() {
        marker::remove(&host.config.home, pass);
    }
}
