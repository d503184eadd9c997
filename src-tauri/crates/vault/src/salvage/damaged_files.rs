//! A database that has lost something stays beside its successor until the user lets it go. Its key is in the successor.

use std::fs;
use std::path::PathBuf;

use sqlx::{Connection, Executor, SqliteConnection};

use crate::database::Generation;
use crate::folder::Folder;
use crate::{Database, Result, connection};

const PREFIX: &str = "damaged-";

pub(crate) async fn keep_key(draft: &mut SqliteConnection, old: &Generation) -> Result<()> {
    let insert = sqlx::query("REPLACE INTO _damaged_files VALUES (?, CAST(? AS TEXT))").bind(old.number as i64);
    insert.bind(old.key.literal()).persistent(false).execute(draft).await?;
    Ok(())
}

/// Nobody else may be using it.
pub(crate) async fn keep_file(folder: &Folder, old: &Generation) -> Result<()> {
    let (file, kept) = (folder.database(old.number), folder.0.join(format!("{PREFIX}{}.db", old.number)));
    let mut connection = connection::open(&file, &old.key).await?;
    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").await?;
    connection.close().await?;
    let _ = fs::remove_file(&kept);
    // It must keep its name too, until the key file names the next generation. FAT has no links.
    Ok(fs::hard_link(&file, &kept).or_else(|_| fs::copy(&file, &kept).map(drop))?)
}

impl Database {
    /// The damaged databases that repairs have kept.
    pub fn damaged_files(&self) -> Vec<PathBuf> {
        self.folder.names().filter(|name| name.starts_with(PREFIX)).map(|name| self.folder.0.join(name)).collect()
    }
}
