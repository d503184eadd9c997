//! Making a salvaged copy agree with itself, and noting what it has lost.

use std::collections::BTreeSet;

use sqlx::{AssertSqlSafe, Executor, SqliteConnection};

use super::Gaps;
use crate::{Error, Result};

/// Without all of these, nobody could be given the key.
const VITAL: [&str; 2] = ["workspace", "members"];

impl Gaps {
    /// The copy must have the current format. True if something is lost that cannot be made again.
    pub(crate) async fn settle(self, draft: &mut SqliteConnection) -> Result<bool> {
        if VITAL.iter().any(|table| self.tables.contains(*table)) {
            return Err(Error::Unrepairable);
        }
        draft
            .execute("PRAGMA foreign_keys = OFF; BEGIN; CREATE TEMP TABLE gaps (name TEXT PRIMARY KEY, owners TEXT)")
            .await?;
        self.list(draft).await?;
        draft.execute(include_str!("orphans.sql")).await?;
        self.drop_orphans(draft).await?;
        let count = || sqlx::query_scalar::<_, u32>("SELECT count(*) FROM losses");
        let before = count().fetch_one(&mut *draft).await?;
        draft.execute(include_str!("losses.sql")).await?;
        let has_lost = count().fetch_one(&mut *draft).await? > before;
        draft.execute("DROP TABLE gaps; COMMIT; PRAGMA foreign_keys = ON").await?;
        Ok(has_lost)
    }

    async fn list(&self, draft: &mut SqliteConnection) -> Result<()> {
        for table in &self.tables {
            let insert = sqlx::query("INSERT OR IGNORE INTO gaps VALUES (?, ?)").bind(table);
            insert.bind(self.owners.get(table)).execute(&mut *draft).await?;
        }
        Ok(())
    }

    /// Removes the rows that hang from lost ones.
    async fn drop_orphans(&self, draft: &mut SqliteConnection) -> Result<()> {
        let sql = r#"SELECT t.name, k."from", coalesce(k."to", (SELECT name FROM pragma_table_info(k."table") WHERE pk)), k.on_delete = 'SET NULL'
                     FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table' AND k."table" = ?"#;
        let mut shrunk: BTreeSet<String> = self.tables.clone();
        while let Some(parent) = shrunk.pop_first() {
            let children: Vec<(String, String, String, bool)> =
                sqlx::query_as(sql).bind(&parent).fetch_all(&mut *draft).await?;
            for (table, column, key, stays) in children {
                let change =
                    if stays { format!("UPDATE {table} SET {column} = NULL") } else { format!("DELETE FROM {table}") };
                let sql =
                    format!("{change} WHERE {column} IS NOT NULL AND {column} NOT IN (SELECT {key} FROM {parent})");
                if draft.execute(AssertSqlSafe(sql)).await?.rows_affected() > 0 && !stays {
                    shrunk.insert(table);
                }
            }
        }
        Ok(())
    }
}
