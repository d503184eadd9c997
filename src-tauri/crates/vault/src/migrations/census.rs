//! What a database holds, in as much detail as it takes to tell that a step has lost something.

use std::collections::BTreeMap;

use sqlx::{AssertSqlSafe, Executor, SqliteConnection};

use super::Step;
use crate::holders::{self, Holder};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Census {
    /// Of each table.
    rows: BTreeMap<String, u64>,
    /// What `parts.sql` lists, each with its table.
    parts: BTreeMap<String, String>,
    views: Vec<String>,
    /// The highest id that each `AUTOINCREMENT` table has ever given.
    counters: Vec<(String, i64)>,
    /// What the key file is written from. A change here would lock someone out for good.
    key_holders: Vec<Holder>,
}

impl Census {
    pub(super) async fn take(connection: &mut SqliteConnection) -> Result<Self> {
        let tables = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'";
        let tables: Vec<String> = sqlx::query_scalar(tables).fetch_all(&mut *connection).await?;
        let mut rows = BTreeMap::new();
        for table in tables {
            let count = sqlx::query_scalar(AssertSqlSafe(format!(r#"SELECT count(*) FROM "{table}""#)));
            rows.insert(table, count.persistent(false).fetch_one(&mut *connection).await?);
        }
        let parts: Vec<(String, String)> =
            sqlx::query_as(include_str!("parts.sql")).fetch_all(&mut *connection).await?;
        let views = sqlx::query_scalar("SELECT name FROM sqlite_schema WHERE type = 'view'")
            .fetch_all(&mut *connection)
            .await?;
        let counters = sqlx::query_as("SELECT name, seq FROM sqlite_sequence").fetch_all(&mut *connection).await?;
        let key_holders = holders::all(connection).await?;
        Ok(Self { rows, parts: parts.into_iter().collect(), views, counters, key_holders })
    }

    /// Turns the census of `before` into what is expected after `step`.
    pub(super) async fn allow_for(&mut self, step: &Step, before: &mut SqliteConnection) -> Result<()> {
        for &dropped in step.drops {
            let is_its_constraint = |part: &str| part.strip_prefix(dropped).is_some_and(|rest| rest.starts_with(' '));
            self.parts.retain(|part, table| part != dropped && table != dropped && !is_its_constraint(part));
            self.rows.remove(dropped);
        }
        for count in step.counts {
            self.rows.insert(count.table.into(), sqlx::query_scalar(count.rows).fetch_one(&mut *before).await?);
        }
        Ok(())
    }

    /// A rebuilt table counts on from its highest row, and would give the ids of rows deleted above that once more.
    pub(super) async fn restore_counters(&self, after: &mut SqliteConnection) -> Result<()> {
        for (table, highest) in &self.counters {
            if self.parts.contains_key(&format!("{table} AUTOINCREMENT")) {
                let sql = "DELETE FROM sqlite_sequence WHERE name = ?1 AND seq < ?2;
                           INSERT INTO sqlite_sequence SELECT ?1, ?2 WHERE ?1 NOT IN (SELECT name FROM sqlite_sequence)";
                sqlx::query(sql).bind(table).bind(highest).execute(&mut *after).await?;
            }
        }
        Ok(())
    }

    /// Fails on the first thing that is not as expected.
    pub(super) fn compare(&self, expected: &Self, step: &Step, format: u32) -> Result<()> {
        let broken = |part: &str| Err(Error::MigrationBreaks { format, part: part.into() });
        for (table, &expected) in &expected.rows {
            match self.rows.get(table) {
                None => return broken(table),
                Some(&found) if found != expected => {
                    return Err(Error::MigrationMiscounts { format, table: table.clone(), expected, found });
                }
                Some(_) => {}
            }
        }
        if let Some(lost) = expected.parts.keys().find(|part| !self.parts.contains_key(*part)) {
            return broken(lost);
        }
        // Calling a table dropped and keeping it would exempt it from every check. A view may take its name.
        let is_view =
            |name: &str| self.views.iter().any(|view| view == name) && !expected.views.iter().any(|view| view == name);
        if let Some(kept) = step.drops.iter().find(|dropped| self.parts.contains_key(**dropped) && !is_view(dropped)) {
            return broken(kept);
        }
        if self.key_holders != expected.key_holders {
            return broken("members");
        }
        Ok(())
    }
}

/// SQLite keeps a trigger or a view that names what is gone, and fails only when a statement uses it. These use each,
/// and touch no row.
pub(super) async fn compile_triggers_and_views(connection: &mut SqliteConnection) -> Result<()> {
    let uses = r#"
        SELECT format('SELECT * FROM "%w" WHERE false', name) FROM sqlite_schema WHERE type = 'view'
        UNION ALL
        SELECT format(
            'INSERT INTO "%w" SELECT %s FROM "%w" WHERE false;
             UPDATE "%w" SET (%s) = (%s) WHERE false;
             DELETE FROM "%w" WHERE false',
            name, columns, name, name, columns, columns, name
        ) FROM (
            SELECT t.name, group_concat(format('"%w"', c.name)) AS columns
            FROM sqlite_schema t, pragma_table_info(t.name) c
            WHERE t.type = 'table' AND t.name IN (SELECT tbl_name FROM sqlite_schema WHERE type = 'trigger')
            GROUP BY t.name
        )"#;
    let uses: Vec<String> = sqlx::query_scalar(uses).fetch_all(&mut *connection).await?;
    connection.execute(AssertSqlSafe(uses.join(";"))).await?;
    Ok(())
}
