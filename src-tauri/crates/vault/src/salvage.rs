//! Copying a damaged database table by table, to learn what is lost and to keep the rest.

use sqlx::{AssertSqlSafe, Connection, Executor};

use crate::{Database, Draft, Error, Result};

impl Database {
    /// A next generation with new indexes and every table that can still be read, and the names of the tables that
    /// cannot, which are empty in it.
    pub async fn salvage(&self) -> Result<(Draft<'_>, Vec<String>)> {
        let drafting = self.begin_draft(self.folder.lock_exclusive().await?).await?;
        let mut connection = drafting.connect().await?;
        let sql =
            "SELECT type = 'table', name, sql FROM old.sqlite_schema WHERE name NOT LIKE 'sqlite_%' ORDER BY rowid";
        let schema: Vec<(bool, String, String)> = sqlx::query_as(sql).fetch_all(&mut connection).await?;
        let (tables, others): (Vec<_>, Vec<_>) = schema.into_iter().partition(|(is_table, ..)| *is_table);

        let mut lost = Vec::new();
        for (_, table, definition) in tables {
            connection.execute(AssertSqlSafe(definition)).await?;
            // Without a condition, SQLite would copy the table's indexes too, instead of building them.
            let copy = format!(r#"INSERT INTO main."{table}" SELECT * FROM old."{table}" NOT INDEXED WHERE true"#);
            match connection.execute(AssertSqlSafe(copy)).await.map_err(Error::from) {
                Err(Error::DamagedDatabase) => {
                    lost.push(table);
                    // A connection that has met a damaged page reads nothing more.
                    connection.close().await?;
                    connection = drafting.connect().await?;
                }
                copied => _ = copied?,
            }
        }
        let counters =
            "DELETE FROM main.sqlite_sequence; INSERT INTO main.sqlite_sequence SELECT * FROM old.sqlite_sequence";
        connection.execute(counters).await?;
        for (.., definition) in others {
            connection.execute(AssertSqlSafe(definition)).await?;
        }
        Ok((drafting.finish(connection).await?, lost))
    }
}
