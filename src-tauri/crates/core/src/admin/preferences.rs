//! Who may read and change the app's settings.

use std::sync::Arc;

use crate::base::Sink;
use crate::base::api::{GetPreferences, ListScanLanguages, Preferences, SetPreferences};
use crate::base::error::{Fault, Result};
use crate::session::Host;

pub(crate) async fn get(host: &Arc<Host>, _: GetPreferences, _: Sink) -> Result<Preferences> {
    Ok(host.preferences().await)
}

pub(crate) async fn scan_languages(_: &Arc<Host>, _: ListScanLanguages, _: Sink) -> Result<Vec<String>> {
    Ok(tokio::task::spawn_blocking(carrel_extract::scan_languages).await.map_err(std::io::Error::other)?)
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
    if host.config.is_window && locking(&host.preferences().await) != locking(&request.preferences) {
        require_administrator(host).await?;
    }
    host.keep_preferences(&request.preferences)
}
