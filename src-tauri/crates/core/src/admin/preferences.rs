//! The app's settings, in a plain file beside the workspaces.

use std::io::ErrorKind;
use std::sync::Arc;

use crate::base::Sink;
use crate::base::api::{GetPreferences, Preferences, SetPreferences};
use crate::base::error::Result;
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

pub(crate) async fn set(host: &Arc<Host>, request: SetPreferences, _: Sink) -> Result<()> {
    let home = &host.config.home;
    carrel_access::create_private_folder(home)?;
    Ok(carrel_access::write_atomically(&home.join(FILE), &serde_json::to_vec_pretty(&request.preferences)?)?)
}
