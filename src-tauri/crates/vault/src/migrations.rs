//! The schema's versions. The list is append-only, and `user_version` counts how much of it has run.

use sqlx::{AssertSqlSafe, Connection, Executor, SqliteConnection};

use crate::{Error, Result};

pub(crate) const MIGRATIONS: &[&str] = &[include_str!("../migrations/0001_initial.sql")];

pub(crate) async fn version(connection: &mut SqliteConnection) -> Result<usize> {
    let version: u32 = sqlx::query_scalar("PRAGMA user_version").fetch_one(connection).await?;
    Ok(version as usize)
}

pub(crate) async fn set_version(connection: &mut SqliteConnection, version: usize) -> Result<()> {
    connection.execute(AssertSqlSafe(format!("PRAGMA user_version = {version}"))).await?;
    Ok(())
}

/// The steps that this database has not had.
pub(crate) async fn pending(
    connection: &mut SqliteConnection,
    steps: &'static [&'static str],
) -> Result<&'static [&'static str]> {
    steps.get(version(connection).await?..).ok_or(Error::NewerFormat)
}

/// Runs all pending steps or none. The caller holds the exclusive lock, or is alone with a new file.
pub(crate) async fn run(connection: &mut SqliteConnection, steps: &'static [&'static str]) -> Result<()> {
    let pending = pending(connection, steps).await?;
    if pending.is_empty() {
        return Ok(());
    }
    let mut transaction = connection.begin().await?;
    for step in pending {
        transaction.execute(*step).await?;
    }
    transaction.execute("UPDATE workspace SET migrated_at = unixepoch() * 1000").await?;
    set_version(&mut transaction, steps.len()).await?;
    Ok(transaction.commit().await?)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::path::Path;
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use secrecy::ExposeSecret;

    use super::*;
    use crate::database_key::DatabaseKey;
    use crate::{KeyPair, connection, database};

    const FIRST: &str = "CREATE TABLE workspace (migrated_at); INSERT INTO workspace VALUES (NULL)";
    const SECOND: &str = "ALTER TABLE workspace ADD COLUMN added DEFAULT 7";

    #[tokio::test]
    async fn pending_steps_run_together_or_not_at_all() {
        let mut connection = SqliteConnection::connect("sqlite::memory:").await.unwrap();
        run(&mut connection, &[FIRST]).await.unwrap();
        assert!(run(&mut connection, &[FIRST, SECOND, "not sql"]).await.is_err());
        assert_eq!(version(&mut connection).await.unwrap(), 1);

        run(&mut connection, &[FIRST, SECOND]).await.unwrap();
        let added: i64 = sqlx::query_scalar("SELECT added FROM workspace").fetch_one(&mut connection).await.unwrap();
        assert_eq!(added, 7);
        assert!(matches!(run(&mut connection, &[FIRST]).await, Err(Error::NewerFormat)));
    }

    /// A later version that rewrites a table, and is too large for SQLite to keep in memory until its commit.
    const LATER: &[&str] = &[
        MIGRATIONS[0],
        "CREATE TABLE next AS SELECT id, name, randomblob(3000) AS padding FROM groups; DELETE FROM groups",
        "INSERT INTO groups SELECT id, name || '+', name FROM next; DROP TABLE next",
    ];

    async fn open(folder: &Path) -> SqliteConnection {
        let identity = std::fs::read_to_string(folder.join("identity")).unwrap();
        let key_pair = KeyPair::from_recovery_key(&identity.into()).unwrap();
        let key = DatabaseKey::unwrap(&std::fs::read_to_string(folder.join("key")).unwrap(), &key_pair).unwrap();
        connection::open(&folder.join("data.db"), &key).await.unwrap()
    }

    #[tokio::test]
    #[ignore = "runs as the child of a_killed_migration_has_run_whole_or_not_at_all"]
    async fn migrate_until_killed() {
        let mut connection = open(std::env::var("FOLDER").unwrap().as_ref()).await;
        println!("\nbegun");
        run(&mut connection, LATER).await.unwrap();
        println!("done");
    }

    #[tokio::test]
    async fn a_killed_migration_has_run_whole_or_not_at_all() {
        let (folder, key, key_pair) =
            (tempfile::tempdir().unwrap(), DatabaseKey::generate().unwrap(), KeyPair::generate());
        let path = |name: &str| folder.path().join(name);
        std::fs::write(path("identity"), key_pair.private_key().expose_secret()).unwrap();
        std::fs::write(path("key"), key.wrap(&[key_pair.public_key()]).unwrap()).unwrap();
        let mut old = connection::create(&path("old.db"), &key).await.unwrap();
        old.execute("PRAGMA journal_mode = WAL").await.unwrap();
        run(&mut old, &LATER[..1]).await.unwrap();
        let fill = "WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
                    INSERT INTO groups SELECT randomblob(16), i, i FROM n";
        old.execute(fill).await.unwrap();
        old.close().await.unwrap();

        // The first run is left to finish, and the kills are spread over the time that it took.
        let (mut whole_run, mut versions) = (Duration::ZERO, Vec::new());
        for kill in 0..=30 {
            std::fs::copy(path("old.db"), path("data.db")).unwrap();
            let mut child = Command::new(std::env::current_exe().unwrap());
            child.args(["--ignored", "--nocapture", "migrate_until_killed"]).env("FOLDER", folder.path());
            let mut child = child.stdout(Stdio::piped()).spawn().unwrap();
            let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
            assert!(lines.any(|line| line == "begun"));
            let started = Instant::now();
            if kill == 0 {
                assert!(lines.any(|line| line == "done"));
                whole_run = started.elapsed();
            }
            std::thread::sleep(whole_run * u32::saturating_sub(kill, 1) / 28);
            child.kill().unwrap();
            child.wait().unwrap();

            let mut connection = open(folder.path()).await;
            database::check(&mut connection).await.unwrap();
            let count = "SELECT count(*), count(*) FILTER (WHERE name LIKE '%+') FROM groups";
            let counts: (u32, u32) = sqlx::query_as(count).fetch_one(&mut connection).await.unwrap();
            versions.push(version(&mut connection).await.unwrap());
            assert!(matches!((versions.last(), counts), (Some(1), (2000, 0)) | (Some(3), (2000, 2000))));
            connection.close().await.unwrap();
        }
        assert!(versions.contains(&1) && versions.contains(&3));
    }
}
