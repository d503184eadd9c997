//! What a migration keeps, and what a step can do.

use super::*;

/// The tables whose rows hang from a document, directly or not, and that format 1 has rows in.
const CHILDREN: [&str; 8] =
    ["revisions", "originals", "parts", "pages", "passages", "records", "source_passages", "citations"];

fn rebuilds() -> [Step; 2] {
    [Step::sql(REBUILD_DOCUMENTS), step(rebuilding("revisions"))]
}

#[tokio::test]
async fn rebuilding_documents_keeps_every_child_row() {
    let root = format_1();
    let (_, before) = contents(unlock(root.path(), &[]).await).await;
    assert!(CHILDREN.iter().all(|table| !before[*table].is_empty()));

    assert_eq!(contents(unlock(root.path(), &rebuilds()).await).await, (3, before));
    assert_eq!(file_names(root.path()), ["data-3.db", "keys.json"]);

    let database = unlock(root.path(), &rebuilds()).await.unwrap();
    assert_eq!(number(&database, "SELECT migrated_at > 0 FROM workspace").await, 1);
    let mut transaction = database.write().await.unwrap();
    transaction.execute("UPDATE documents SET state = 'lent'").await.unwrap();
    let refusal = transaction.execute("DELETE FROM documents").await.unwrap_err();
    assert!(refusal.to_string().contains("FOREIGN KEY"), "{refusal}");
}

/// The control of the test above.
#[tokio::test]
async fn with_foreign_keys_on_the_same_steps_fail_or_lose_the_children() {
    let (root, [documents, revisions]) = (format_1(), rebuilds());
    let database = unlock(root.path(), &[]).await.unwrap();
    let refusal = database.write().await.unwrap().execute(documents.sql).await.unwrap_err();
    assert!(refusal.to_string().contains("FOREIGN KEY"), "{refusal}");

    assert!(number(&database, "SELECT count(*) FROM originals").await > 0);
    let mut transaction = database.write().await.unwrap();
    transaction.execute(revisions.sql).await.unwrap();
    transaction.commit().await.unwrap();
    assert_eq!(number(&database, "SELECT count(*) FROM originals").await, 0);
}

#[tokio::test]
async fn a_backup_of_format_1_restores_through_a_rebuild_with_every_child_row() {
    let (then, now) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (_, before) = contents(restore(then.path(), &[]).await).await;
    assert!(CHILDREN.iter().all(|table| !before[*table].is_empty()));

    let root = now.path().to_owned();
    let restored = tokio::spawn(async move { restore(&root, &rebuilds()).await }).await.unwrap();
    assert_eq!(contents(restored).await, (3, before));
    assert_eq!(file_names(now.path()), ["data-1.db", "keys.json"]);
}

#[tokio::test]
async fn a_new_workspace_takes_every_step_and_then_has_its_foreign_keys_and_its_log() {
    let root = tempfile::tempdir().unwrap();
    let mut new = carrel(root.path(), &rebuilds()).create().await.unwrap();
    let settings = "SELECT * FROM pragma_user_version, pragma_foreign_keys, pragma_journal_mode";
    let settings: (u32, bool, String) = sqlx::query_as(settings).fetch_one(new.connection()).await.unwrap();
    assert_eq!(settings, (3, true, "wal".into()));
}

#[tokio::test]
async fn whoever_unlocks_first_everyone_keeps_their_access() {
    let (root, mut key_pairs) = (format_1(), vec![recovery_key()]);
    let people = [("owner", "violet tram harbour"), ("ana", "violet tram harbour ana")];
    for (name, passphrase) in people {
        key_pairs.push(carrel(root.path(), &[]).open_slot(ID, Some(name), &passphrase.into()).await.unwrap());
    }
    for (at, first) in key_pairs.iter().enumerate() {
        let root = format_1();
        let later = carrel(root.path(), &rebuilds());
        for key_pair in [first].into_iter().chain(&key_pairs) {
            assert_eq!(contents(later.unlock_with(ID, key_pair.clone()).await).await.0, 3);
        }
        let (name, passphrase) = people[at % people.len()];
        later.unlock(ID, Some(name), &passphrase.into()).await.unwrap().close().await;
    }
}

#[tokio::test]
async fn a_rebuilt_table_gives_no_id_a_second_time() {
    for deletion in ["DELETE FROM audit WHERE number > 3", "DELETE FROM audit"] {
        let root = format_1();
        let database = unlock(root.path(), &[]).await.unwrap();
        let highest = number(&database, "SELECT max(number) FROM audit").await;
        database.close().await;
        assert!(highest > 3);
        change(root.path(), deletion).await;

        let database = unlock(root.path(), &[step(rebuilding("audit"))]).await.unwrap();
        let entry =
            "INSERT INTO audit VALUES (NULL, 0, '', NULL, x'', NULL, '', 'allowed', '', 0, '') RETURNING number";
        assert_eq!(number(&database, entry).await, highest + 1);
    }
}

async fn cut_originals(copy: &mut SqliteConnection) -> Result<()> {
    let originals: Vec<(i64, Vec<u8>)> = sqlx::query_as("SELECT * FROM originals").fetch_all(&mut *copy).await?;
    for (revision, bytes) in originals {
        for (ordinal, piece) in (0_u32..).zip(bytes.chunks(16)) {
            let insert = sqlx::query("INSERT INTO pieces VALUES (?, ?, ?)").bind(revision).bind(ordinal).bind(piece);
            insert.execute(&mut *copy).await?;
        }
    }
    copy.execute("DROP TABLE originals").await?;
    Ok(())
}

#[tokio::test]
async fn a_step_in_rust_moves_a_table_into_another() {
    let pieces = Step {
        sql: "CREATE TABLE pieces (revision_id INTEGER REFERENCES revisions, ordinal INTEGER, bytes BLOB) STRICT",
        rust: Some(|copy| Box::pin(cut_originals(copy))),
        drops: &["originals"],
        counts: &[Count { table: "pieces", rows: "SELECT coalesce(sum((length(bytes) + 15) / 16), 0) FROM originals" }],
    };
    let root = format_1();
    let (_, before) = contents(unlock(root.path(), &[]).await).await;
    let database = unlock(root.path(), &[pieces]).await.unwrap();
    let whole = "SELECT revision_id || ',X''' || group_concat(hex(bytes), '' ORDER BY ordinal) || ''''
                 FROM pieces GROUP BY revision_id";
    let whole: Vec<String> = sqlx::query_scalar(whole).fetch_all(&mut *database.read().await.unwrap()).await.unwrap();
    assert_eq!(whole, before["originals"]);
    let (_, after) = contents(Ok(database)).await;
    assert!(!after.contains_key("originals") && after["pieces"].len() > whole.len());
}

#[tokio::test]
async fn a_step_removes_what_it_declares() {
    let removal = Step {
        sql: "DELETE FROM audit WHERE number > 2; DROP TABLE jobs; DROP TRIGGER a_conversation_takes_its_own_along;
              DROP INDEX audit_by_time; ALTER TABLE passes DROP COLUMN uses",
        rust: None,
        drops: &["jobs", "a_conversation_takes_its_own_along", "audit_by_time", "passes.uses"],
        counts: &[Count { table: "audit", rows: "SELECT count(*) FROM audit WHERE number <= 2" }],
    };
    let root = format_1();
    let (_, mut expected) = contents(unlock(root.path(), &[]).await).await;
    expected.remove("jobs").unwrap();
    expected.get_mut("audit").unwrap().truncate(2);
    expected.get_mut("sqlite_sequence").unwrap().retain(|counter| !counter.starts_with("'jobs'"));
    assert_eq!(contents(unlock(root.path(), &[removal]).await).await, (2, expected));
}
