//! The app's settings, in a plain file beside the workspaces.

use std::io::ErrorKind;

use crate::api::{GetPreferences, Preferences, SetPreferences};
use crate::error::Result;
use crate::{App, Sink};

const FILE: &str = "preferences.json";

pub(crate) async fn current(app: &App) -> Preferences {
    match tokio::fs::read(app.config().home.join(FILE)).await {
        Err(error) if error.kind() == ErrorKind::NotFound => Preferences::default(),
        // A damaged file must not keep the app from starting, nor stop it locking.
        bytes => (bytes.ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()))
            .unwrap_or(Preferences { lock_on_switch: true, ..Default::default() }),
    }
}

pub(crate) async fn get(app: &App, _: GetPreferences, _: Sink) -> Result<Preferences> {
    Ok(current(app).await)
}

pub(crate) async fn set(app: &App, request: SetPreferences, _: Sink) -> Result<()> {
    let home = &app.config().home;
    carrel_vault::create_private_folder(home)?;
    Ok(carrel_vault::write_atomically(&home.join(FILE), &serde_json::to_vec_pretty(&request.preferences)?)?)
}
