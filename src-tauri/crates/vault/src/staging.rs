//! A workspace in the making, which is not listed until it is whole.

use std::fs;
use std::path::PathBuf;

use sqlx::{Connection, SqliteConnection};
use uuid::Uuid;

use crate::database_key::DatabaseKey;
use crate::folder::{Folder, Lock, once_closed, sync_folder};
use crate::key_file::KeyFile;
use crate::{Database, KeyPair, Label, Result, Vault, connection, create_private_folder, holders, migrations};

const PREFIX: &str = ".new-";

/// A hidden folder, which goes when this is dropped.
struct Hidden(Folder);

impl Drop for Hidden {
    fn drop(&mut self) {
        let _ = once_closed(|| fs::remove_dir_all(&self.0.0));
    }
}

/// Where a workspace is made.
pub(crate) struct Stage {
    /// Tells it from one that a crash left.
    in_use: Lock,
    hidden: Hidden,
    vault: Vault,
}

impl Stage {
    pub(crate) fn database(&self) -> PathBuf {
        self.hidden.0.database(1)
    }
}

/// A new or restored workspace.
pub struct NewWorkspace {
    pub(crate) connection: SqliteConnection,
    pub(crate) key: DatabaseKey,
    pub(crate) stage: Stage,
}

impl Folder {
    /// Removes what crashes left among the workspaces: half a restore is a copy that no erasure would reach.
    pub(crate) fn sweep_stages(&self, _names: &Lock) {
        for stage in self.stages() {
            if Folder(stage.clone()).try_claim("lock").is_ok_and(|claim| claim.is_some()) {
                let _ = fs::remove_dir_all(stage);
            }
        }
    }

    /// The same without waiting. Gives those that stay.
    pub(crate) fn sweep_stages_if_free(&self) -> Vec<PathBuf> {
        if !self.stages().is_empty()
            && let Ok(Some(names)) = self.try_claim("lock")
        {
            self.sweep_stages(&names);
        }
        self.stages()
    }

    fn stages(&self) -> Vec<PathBuf> {
        self.names().filter(|name| name.starts_with(PREFIX)).map(|name| self.0.join(name)).collect()
    }
}

impl Vault {
    pub(crate) async fn stage(&self) -> Result<Stage> {
        create_private_folder(&self.root.0)?;
        let names = self.root.lock_exclusive().await?;
        self.root.sweep_stages(&names);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let hidden = Hidden(Folder(builder.prefix(PREFIX).tempdir_in(&self.root.0)?.keep()));
        let in_use = hidden.0.lock_shared().await?;
        Ok(Stage { in_use, hidden, vault: self.clone() })
    }

    /// Starts a workspace with an empty schema. The caller adds its first member and its `workspace` row.
    pub async fn create(&self) -> Result<NewWorkspace> {
        let (stage, key) = (self.stage().await?, DatabaseKey::generate()?);
        let mut connection = connection::create(&stage.database(), &key).await?;
        migrations::create(&mut connection, self.steps).await?;
        Ok(NewWorkspace { connection, key, stage })
    }
}

impl NewWorkspace {
    /// Its database.
    pub fn connection(&mut self) -> &mut SqliteConnection {
        &mut self.connection
    }

    /// Writes its key file, lists it, and opens it with one of its key pairs.
    pub async fn finish(mut self, id: Uuid, label: Label, key_pair: KeyPair) -> Result<Database> {
        let file = KeyFile::describe(holders::all(&mut self.connection).await?, &self.key, (id, label, 1))?;
        self.connection.close().await?;
        // After a refusal these are dropped from last to first, so the lock's file is closed before its folder goes.
        let Stage { hidden, in_use, vault } = self.stage;
        file.write(&hidden.0)?;
        let place = vault.place(id);
        {
            let _names = vault.root.lock_exclusive().await?;
            vault.claim_name(id, &file.label)?;
            // Windows renames no folder with an open file in it.
            drop(in_use);
            fs::rename(&hidden.0.0, &place.0)?;
            sync_folder(&vault.root.0);
        }
        Database::open(place, key_pair, vault.steps).await
    }
}
