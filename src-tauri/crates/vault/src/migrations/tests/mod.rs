//! The workspace and the backup of format 1, and later versions of Carrel to open them with.

mod disks;
mod keeping;
mod processes;
mod refusals;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sqlx::{AssertSqlSafe, Executor, SqliteConnection};
use uuid::{Uuid, uuid};

use super::{Count, MIGRATIONS, Step, version};
use crate::folder::Folder;
use crate::{Backup, Database, Error, KeyPair, Result, Vault};

const ID: Uuid = uuid!("e0fd0a3c-5637-4597-aa1a-c76e862e245f");
const REBUILD_DOCUMENTS: &str = include_str!("rebuild.sql");

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/formats/1").join(name)
}

fn recovery_key() -> KeyPair {
    KeyPair::from_recovery_key(&fs::read_to_string(stored("recovery-key.txt")).unwrap().into()).unwrap()
}

fn step(sql: impl Into<String>) -> Step {
    Step::sql(sql.into().leak())
}

/// Rebuilds a table of format 1 as it is, with its indexes and triggers.
fn rebuilding(table: &str) -> String {
    let schema = MIGRATIONS[0].sql.split("\nCREATE ").skip(1).map(|rest| format!("CREATE {rest}\n"));
    let (definition, others): (Vec<_>, Vec<_>) = schema.partition(|sql| sql.starts_with("CREATE TABLE"));
    let definition = definition.iter().find_map(|sql| sql.strip_prefix(&format!("CREATE TABLE {table} "))).unwrap();
    let is_on_it = |sql: &String| sql.split_once(" ON ").unwrap().1.split_whitespace().next() == Some(table);
    format!(
        "CREATE TABLE rebuilt {definition} INSERT INTO rebuilt SELECT * FROM {table} ORDER BY rowid; DROP TABLE {table};
         PRAGMA legacy_alter_table = ON; ALTER TABLE rebuilt RENAME TO {table}; {}",
        String::from_iter(others.into_iter().filter(is_on_it))
    )
}

/// A version of Carrel that has these steps after the first.
fn carrel(root: &Path, later: &[Step]) -> Vault {
    Vault { root: Folder(root.into()), steps: [&MIGRATIONS[..1], later].concat().leak() }
}

async fn unlock(root: &Path, later: &[Step]) -> Result<Database> {
    carrel(root, later).unlock_with(ID, recovery_key()).await
}

async fn restore(root: &Path, later: &[Step]) -> Result<Database> {
    let backup = Backup::open(File::open(stored("backup.carrel-backup"))?)?;
    let (workspace, label) = backup.unpack(&carrel(root, later), &recovery_key()).await?;
    workspace.finish(ID, label, recovery_key()).await
}

fn folder(root: &Path) -> PathBuf {
    root.join(ID.to_string())
}

fn place_workspace(root: &Path) {
    fs::create_dir_all(folder(root)).unwrap();
    for name in ["keys.json", "data-2.db"] {
        fs::copy(stored("workspace").join(name), folder(root).join(name)).unwrap();
    }
}

/// A folder of workspaces that holds the stored one.
fn format_1() -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    place_workspace(root.path());
    root
}

/// Changes the workspace as the version that wrote it.
async fn change(root: &Path, sql: &'static str) {
    let database = unlock(root, &[]).await.unwrap();
    let mut transaction = database.write().await.unwrap();
    transaction.execute(sql).await.unwrap();
    transaction.commit().await.unwrap();
    database.close().await;
}

/// Every file below `folder` that holds anything.
fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut all = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            all.extend(files(&entry.path()));
        } else if entry.metadata().unwrap().len() > 0 && entry.file_name() != "writer" {
            all.insert(entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap());
        }
    }
    all
}

fn file_names(root: &Path) -> Vec<String> {
    files(root).into_keys().collect()
}

/// Each table's rows with all their values, in the table's own order.
type Rows = BTreeMap<String, Vec<String>>;

async fn rows(connection: &mut SqliteConnection) -> Rows {
    let tables = "SELECT t.name, group_concat('quote(' || c.name || ')', ' || '','' || ')
                  FROM sqlite_schema t, pragma_table_info(t.name) c
                  WHERE t.type = 'table' AND c.name <> 'migrated_at' GROUP BY t.name";
    let tables: Vec<(String, String)> = sqlx::query_as(tables).fetch_all(&mut *connection).await.unwrap();
    let mut all = Rows::new();
    for (table, values) in tables {
        let query = sqlx::query_scalar(AssertSqlSafe(format!("SELECT {values} FROM {table} NOT INDEXED")));
        all.insert(table, query.fetch_all(&mut *connection).await.unwrap());
    }
    // A counter of 0 is as good as none.
    let counters = all.get_mut("sqlite_sequence").unwrap();
    counters.retain(|counter| !counter.ends_with(",0"));
    counters.sort();
    all
}

/// Checks a database, reads its format and its rows, and closes it.
async fn contents(opened: Result<Database>) -> (usize, Rows) {
    let database = opened.unwrap();
    database.check().await.unwrap();
    let mut transaction = database.read().await.unwrap();
    let contents = (version(&mut transaction).await.unwrap(), rows(&mut transaction).await);
    drop(transaction);
    database.close().await;
    contents
}

async fn number(database: &Database, sql: &'static str) -> i64 {
    sqlx::query_scalar(sql).fetch_one(&mut *database.read().await.unwrap()).await.unwrap()
}
