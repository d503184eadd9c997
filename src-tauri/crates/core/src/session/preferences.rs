//! The app's settings, in a plain file beside the workspaces.

use std::io::ErrorKind;

use super::Host;
use crate::base::api::Preferences;
use crate::base::error::Result;

const FILE: &str = "preferences.json";

impl Host {
    pub(crate) async fn preferences(&self) -> Preferences {
        match tokio::fs::read(self.config.home.join(FILE)).await {
            Err(error) if error.kind() == ErrorKind::NotFound => Preferences::default(),
            // A damaged file must not keep the app from starting, nor stop it locking.
            bytes => (bytes.ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()))
                .unwrap_or(Preferences { lock_on_switch: true, ..Default::default() }),
        }
    }

    pub(crate) fn keep_preferences(&self, preferences: &Preferences) -> Result<()> {
        carrel_access::create_private_folder(&self.config.home)?;
        Ok(carrel_access::write_atomically(&self.config.home.join(FILE), &serde_json::to_vec_pretty(preferences)?)?)
    }
}
