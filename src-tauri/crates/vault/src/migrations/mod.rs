//! The schema's versions. The list is append-only, and `user_version` counts how much of it has run.
//!
//! Steps run on a copy that nobody else uses: the next generation of a workspace, an unpacked backup, or a new file.
//! After each, a [`Census`] of the copy is held against the one before, and the copy is given up if they differ in
//! a way that the step did not declare.
//!
//! # Writing a step
//!
//! - Add a [`Step`] to [`MIGRATIONS`], and a folder to `tests/formats`. A released step never changes, so its Rust
//!   must not call code that follows the current schema.
//! - Every workspace takes it: a new one, whose tables are all empty, and one that any member or the recovery key
//!   unlocks. So it has nobody's private key, and must leave the members' names and keys as they are.
//! - Declare what goes in `drops`, and each table that gains or loses rows in `counts`. What is new needs no
//!   declaration, but count a table that takes over the rows of another. The values in a row, defaults and `CHECK`s
//!   are not compared: test those.
//! - Foreign keys are off, so nothing cascades: delete the children yourself. Triggers do fire.
//! - It runs in a transaction without a journal. It must not commit, roll back, or go on after an error. Temporary
//!   tables are in memory, and a large value should be read in pieces.
//! - To rebuild a table, do as `tests/rebuild.sql` does: create the new one, name each column as you copy the rows in
//!   the order of their rowids, drop the old one, rename the new one under `legacy_alter_table`, and create its
//!   indexes and triggers again. Renaming the old one first would take all references to it along.
//! - A table with a twin must keep the same columns as that has, in the same order.
//! - An `AUTOINCREMENT` counter is put back after the step, so that no id is given twice. If a step both adds rows to a
//!   table and rebuilds it, it adds them first. A copy may renumber other rowids, so nothing stores one.

mod census;
mod format_2;
#[cfg(test)]
mod tests;
mod upgrade;

use std::pin::Pin;

use sqlx::{AssertSqlSafe, Connection, Executor, SqliteConnection};

use self::census::Census;
pub(crate) use self::upgrade::upgrade_unpacked;
use crate::{Error, Result};

/// Every step, from an empty file to the current format.
pub(crate) type Steps = &'static [Step];

pub(crate) const MIGRATIONS: Steps = &[Step::sql(include_str!("../../migrations/0001_initial.sql")), format_2::STEP];

/// The part of a step that SQL cannot say.
pub(crate) type Rust = fn(&mut SqliteConnection) -> Pin<Box<dyn Future<Output = Result<()>> + Send + '_>>;

/// What leads from one format to the next.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub sql: &'static str,
    /// Runs after `sql`.
    pub rust: Option<Rust>,
    /// What it removes, named as the refusal would name it: a table, index, trigger or view, `table.column`, or a
    /// constraint such as `groups UNIQUE (name_key)`. A table or a column takes what belongs to it along.
    pub drops: &'static [&'static str],
    pub counts: &'static [Count],
}

/// How many rows a table is to have after a step.
pub(crate) struct Count {
    pub table: &'static str,
    /// A query for that number, which runs before the step.
    pub rows: &'static str,
}

impl Step {
    /// A step that removes nothing, and leaves each table as many rows as it had.
    pub(crate) const fn sql(sql: &'static str) -> Self {
        Self { sql, rust: None, drops: &[], counts: &[] }
    }

    async fn take(
        &self,
        copy: &mut SqliteConnection,
        format: u32,
        mut expected: Census,
        has_gaps: bool,
    ) -> Result<Census> {
        expected.allow_for(self, copy).await?;
        copy.execute(self.sql).await?;
        if let Some(rust) = self.rust {
            rust(copy).await?;
        }
        // The next step inherits neither a setting nor a statement that was compiled for other columns.
        copy.execute("PRAGMA legacy_alter_table = OFF").await?;
        copy.clear_cached_statements().await?;
        expected.restore_counters(copy).await?;

        let found = Census::take(copy).await?;
        found.compare(&expected, self, format)?;
        census::compile_triggers_and_views(copy).await?;
        let orphans = sqlx::query_scalar(r#"SELECT "table" FROM pragma_foreign_key_check LIMIT 1"#);
        match orphans.fetch_optional(copy).await?.filter(|_| !has_gaps) {
            Some(part) => Err(Error::MigrationBreaks { format, part }),
            None => Ok(found),
        }
    }
}

async fn version(connection: &mut SqliteConnection) -> Result<usize> {
    let version: u32 = sqlx::query_scalar("PRAGMA user_version").fetch_one(connection).await?;
    Ok(version as usize)
}

pub(crate) async fn set_version(connection: &mut SqliteConnection, version: usize) -> Result<()> {
    connection.execute(AssertSqlSafe(format!("PRAGMA user_version = {version}"))).await?;
    Ok(())
}

/// The steps that this database has not had.
pub(crate) async fn pending(connection: &mut SqliteConnection, steps: Steps) -> Result<Steps> {
    steps.get(version(connection).await?..).ok_or(Error::NewerFormat)
}

/// Gives a new file the current schema.
pub(crate) async fn create(new: &mut SqliteConnection, steps: Steps) -> Result<()> {
    run(new, steps, Census::default(), false).await
}

/// Takes a copy through its pending steps. `census` is of what it was copied from. After an error the copy is of no
/// use, as nothing is rolled back. One that `has_gaps` from damage has its references mended afterwards.
async fn run(copy: &mut SqliteConnection, steps: Steps, mut census: Census, has_gaps: bool) -> Result<()> {
    // With foreign keys on, dropping a table deletes its children. A journal would hold each dropped table once more.
    copy.execute("PRAGMA foreign_keys = OFF; PRAGMA journal_mode = OFF; BEGIN").await?;
    let done = version(copy).await?;
    for (format, step) in (1..).zip(steps).skip(done) {
        census = step.take(copy, format, census, has_gaps).await.map_err(|error| match error {
            Error::Database(cause) => Error::MigrationFailed { format, cause: cause.to_string() },
            other => other,
        })?;
    }
    copy.execute("UPDATE workspace SET migrated_at = unixepoch() * 1000").await?;
    set_version(copy, steps.len()).await?;
    copy.execute("COMMIT; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON").await?;
    Ok(())
}
