//! The app's settings, in a plain file beside the workspaces.

use std::io::ErrorKind;
use std::sync::Arc;

use crate::base::Sink;
use crate::base::api::{GetPreferences, Preferences, SetPreferences};
use crate::base::error::{Fault, Result};
use crate::session::Host;

const FILE: &str = "preferences.json";

pub(crate) async fn current(host: &Arc<Host>) -> Preferences {
    match tokio::fs::read(host.config.home.join(FILE)).await {
        Err(error) if error.kind() == ErrorKind::NotFound => Preferences::default(),
        // A damaged file must not keep the app from starting, nor stop it locking.
        bytes => (bytes.ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()))
            .unwrap_or(Preferences { lock_on_switch: true, ..Default::default() }),
    }
}

pub(crate) async fn get(host: &Arc<Host>, _: GetPreferences, _: Sink) -> Result<Preferences> {
    Ok(current(host).await)
}

/// Where a workspace has several members, whoever is at the window must be signed in, and administer all that is open.
async fn require_administrator(host: &Arc<Host>) -> Result<()> {
    let mut sessions = host.all_sessions();
    sessions.retain(|session| !session.is_hidden());
    for session in &sessions {
        session.gate.read().await?.require_admin().map_err(|_| Fault::LockSettings)?;
    }
    let is_any_shared = host.workspaces.list()?.into_iter().any(|listing| super::listing::shown(listing).shared);
    if sessions.is_empty() && is_any_shared { Err(Fault::LockSettings) } else { Ok(()) }
}

pub(crate) async fn set(host: &Arc<Host>, request: SetPreferences, _: Sink) -> Result<()> {
    let locking = |all: &Preferences| (all.lock_on_switch, all.idle_minutes, all.lock_with_screen);
    if host.config.is_window && locking(&current(host).await) != locking(&request.preferences) {
        require_administrator(host).await?;
    }
    let home = &host.config.home;
    carrel_access::create_private_folder(home)?;
    Ok(carrel_access::write_atomically(&home.join(FILE), &serde_json::to_vec_pretty(&request.preferences)?)?)
}
