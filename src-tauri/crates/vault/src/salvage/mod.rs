//! Copying a damaged database, so that damage costs only what its page held.
//!
//! A table that cannot be copied whole is read page by page. Indexes are built anew. Each small table on which rights
//! or other rows depend has a twin, which makes up for it. What is missing even then is noted in `losses`.

mod damaged_files;
mod filling;
mod pages;
mod rows;
mod settling;

use std::collections::{BTreeMap, BTreeSet};

use sqlx::{AssertSqlSafe, Connection, Executor, SqliteConnection};

pub(crate) use self::damaged_files::{keep_file, keep_key};
use self::pages::Pages;
use crate::connection::vouch_for_old;
use crate::rotation::Drafting;
use crate::{Error, Result};

/// The start of a twin's name. No scoped statement can name a table that begins with `_`.
pub(crate) const TWIN: &str = "_twin_";

/// What a copy lacks.
#[derive(Default)]
pub(crate) struct Gaps {
    /// The tables that have lost rows.
    tables: BTreeSet<String>,
    /// For some of those, whose rows they were, as a JSON list: the ids of parts, or of messages in hex.
    owners: BTreeMap<String, String>,
}

/// An index of a table still has the keys of the rows that the table has lost.
fn owners_of(table: &str) -> Option<String> {
    let (owner, key) = match table {
        "pages" | "passages" | "records" | "outlines" => ("part_id", "part_id, ordinal"),
        "citations" => ("hex(message_id)", "message_id, number"),
        // A lost message keeps its place, so that those after it keep theirs.
        "messages" => return Some(include_str!("messages.sql").into()),
        _ => return None,
    };
    Some(format!(
        "SELECT DISTINCT json_quote({owner}) FROM (
             SELECT {key} FROM old.{table} INDEXED BY sqlite_autoindex_{table}_1 EXCEPT SELECT {key} FROM main.{table})"
    ))
}

/// A connection to the draft, which is replaced whenever it has met damage.
struct Copier<'a, 'b> {
    drafting: &'a Drafting<'b>,
    connection: SqliteConnection,
}

impl Copier<'_, '_> {
    /// The rows of a statement that reads `old`. If it meets damage, it changes nothing and gives `None`.
    async fn attempt(&mut self, sql: String) -> Result<Option<Vec<String>>> {
        self.connection.execute("BEGIN").await?;
        let rows = sqlx::query_scalar(AssertSqlSafe(sql)).fetch_all(&mut self.connection).await;
        match vouch_for_old(&mut self.connection, rows).await {
            Ok(rows) => Ok(self.connection.execute("COMMIT").await.map(|_| Some(rows))?),
            Err(Error::DamagedDatabase) => {
                // Closing rolls it back.
                let _ = self.connection.execute("ROLLBACK").await;
                std::mem::replace(&mut self.connection, self.drafting.connect().await?).close().await?;
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}

pub(crate) async fn copy(drafting: &Drafting<'_>) -> Result<(SqliteConnection, Gaps)> {
    let mut copier = Copier { drafting, connection: drafting.begin().await? };
    let sql = "SELECT type = 'table', name, rootpage, sql FROM old.sqlite_schema WHERE name NOT GLOB 'sqlite_*' ORDER BY rowid";
    let schema: Vec<(bool, String, u32, String)> = sqlx::query_as(sql).fetch_all(&mut copier.connection).await?;
    let (tables, others): (Vec<_>, Vec<_>) = schema.into_iter().partition(|(is_table, ..)| *is_table);
    // All first: a later table's root would have to move another's page.
    copier.connection.execute(AssertSqlSafe(Vec::from_iter(tables.iter().map(|table| &*table.3)).join(";"))).await?;

    let (mut gaps, mut pages) = (Gaps::default(), Pages::of(&drafting.held).await?);
    for (_, table, root, _) in &tables {
        // Without a condition, SQLite would copy the table's indexes too, instead of building them.
        let whole = format!(r#"INSERT INTO main."{table}" SELECT * FROM old."{table}" NOT INDEXED WHERE true"#);
        if copier.attempt(whole).await?.is_none()
            && !rows::copy(&mut pages, *root, table, &mut copier.connection).await?
        {
            gaps.tables.insert(table.clone());
        }
    }
    pages.close().await?;
    for table in tables.iter().filter_map(|(_, name, ..)| name.strip_prefix(TWIN)) {
        gaps.make_up_for(table, &mut copier.connection).await?;
    }
    for table in &gaps.tables {
        if let Some(sql) = owners_of(table)
            && let Some(owners) = copier.attempt(sql).await?
        {
            gaps.owners.insert(table.clone(), format!("[{}]", owners.join(",")));
        }
    }
    // Without the counters, ids go on from the highest that is left.
    copier
        .attempt(
            "DELETE FROM main.sqlite_sequence; INSERT INTO main.sqlite_sequence SELECT * FROM old.sqlite_sequence"
                .into(),
        )
        .await?;
    copier.connection.execute(AssertSqlSafe(Vec::from_iter(others.iter().map(|other| &*other.3)).join(";"))).await?;
    Ok((copier.connection, gaps))
}

impl Gaps {
    /// A table and its twin each get what only the other has. Unless both were damaged, they are then whole.
    async fn make_up_for(&mut self, table: &str, draft: &mut SqliteConnection) -> Result<()> {
        let twin = format!("{TWIN}{table}");
        let (is_damaged, is_twin_damaged) = (self.tables.remove(table), self.tables.remove(&twin));
        if is_damaged || is_twin_damaged {
            let sql = format!(
                "INSERT OR IGNORE INTO main.{table} SELECT * FROM main.{twin}; REPLACE INTO main.{twin} SELECT * FROM main.{table}"
            );
            draft.execute(AssertSqlSafe(sql)).await?;
        }
        self.tables.extend((is_damaged && is_twin_damaged).then(|| table.into()));
        Ok(())
    }
}
