//! Taking from a backup what damage has cost.

use sqlx::{Connection, Executor};

use crate::{Draft, Error, NewWorkspace, Result, connection};

impl Draft<'_> {
    /// Takes only what `losses` names, so nothing comes back that was erased, and no right that has ended.
    pub async fn fill_from(&mut self, backup: NewWorkspace) -> Result<()> {
        let NewWorkspace { connection, key, stage } = backup;
        connection.close().await?;
        let file = stage.database();
        let attach = sqlx::query("ATTACH ? AS backup KEY ?").bind(connection::name(&file)?).bind(key.literal());
        attach.persistent(false).execute(&mut **self).await?;
        let sql = "SELECT own.audit_salt = other.audit_salt FROM main.workspace own, backup.workspace other";
        if !sqlx::query_scalar::<_, bool>(sql).fetch_one(&mut **self).await? {
            return Err(Error::ForeignBackup);
        }
        (&mut **self).execute(concat!("BEGIN;", include_str!("filling.sql"), "COMMIT; DETACH backup")).await?;
        Ok(())
    }
}
