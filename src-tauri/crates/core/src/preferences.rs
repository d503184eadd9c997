//! What the window remembers: its settings, in a plain file beside the workspaces, and each member's place.

use std::io::ErrorKind;

use crate::api::{GetPreferences, Preferences, ReadPlace, SavePlace, SetPreferences};
use crate::call::Call;
use crate::error::Result;
use crate::{App, Sink, names};

const FILE: &str = "preferences.json";
const LONGEST_PLACE: usize = 1000;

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

pub(crate) async fn save_place(call: &Call, request: SavePlace) -> Result<()> {
    call.leave_unaudited();
    names::at_most("place", &request.place, LONGEST_PLACE)?;
    let mut scope = call.write().await?;
    scope.query("REPLACE INTO places SELECT person, ? FROM me").bind(request.place).run().await?;
    scope.commit().await
}

pub(crate) async fn read_place(call: &Call, _: ReadPlace) -> Result<String> {
    call.leave_unaudited();
    Ok(call.read().await?.query("SELECT place FROM places").optional().await?.map(|(place,)| place).unwrap_or_default())
}
