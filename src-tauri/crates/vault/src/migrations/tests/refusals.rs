//! Steps that do harm, and what is left after each.

use super::*;

/// Why these steps are refused, once it is seen that a workspace stays as it was, to the byte, and that a backup is
/// refused for the same reason and leaves nothing.
async fn refusal(steps: &[Step]) -> Error {
    let (root, elsewhere) = (format_1(), tempfile::tempdir().unwrap());
    let error = unlock(root.path(), steps).await.err().expect("it was migrated");
    assert!(files(root.path()) == files(&stored("workspace")), "{error}: {:?}", file_names(root.path()));
    assert_eq!(contents(unlock(root.path(), &[]).await).await.0, 1);

    let of_the_backup = restore(elsewhere.path(), steps).await.err().expect("it was restored");
    assert_eq!(of_the_backup.to_string(), error.to_string());
    assert_eq!(file_names(elsewhere.path()), [""; 0]);
    error
}

async fn assert_breaks(step: Step, expected: &str) {
    let error = refusal(&[step]).await;
    assert!(matches!(&error, Error::MigrationBreaks { format: 2, part } if part == expected), "{expected}: {error}");
}

async fn assert_fails(step: Step, expected: &str) {
    let error = refusal(&[step]).await;
    assert!(matches!(&error, Error::MigrationFailed { format: 2, cause } if cause.contains(expected)), "{error}");
}

#[tokio::test]
async fn a_step_that_loses_rows_is_refused_and_the_old_database_still_opens() {
    let careless = step(REBUILD_DOCUMENTS.replace("FROM documents", "FROM documents WHERE conversation_id IS NULL"));
    let error = refusal(&[careless]).await;
    assert!(
        matches!(&error, Error::MigrationMiscounts { format: 2, table, expected: 3, found: 2 } if table == "documents"),
        "{error}"
    );
}

#[tokio::test]
async fn a_step_that_adds_rows_unannounced_or_miscounts_them_is_refused() {
    let adding = Step::sql("INSERT INTO groups VALUES (x'01', 'all', 'all')");
    let miscounted = Step { counts: &[Count { table: "groups", rows: "SELECT count(*) + 2 FROM groups" }], ..adding };
    for (step, declared) in [(adding, 1), (miscounted, 3)] {
        let error = refusal(&[step]).await;
        assert!(
            matches!(error, Error::MigrationMiscounts { expected, found: 2, .. } if expected == declared),
            "{error}"
        );
    }
}

#[tokio::test]
async fn a_bad_step_undoes_the_good_ones_before_it() {
    let error = refusal(&[Step::sql(REBUILD_DOCUMENTS), Step::sql("not sql")]).await;
    assert!(matches!(&error, Error::MigrationFailed { format: 3, cause } if cause.contains("syntax error")), "{error}");
}

#[tokio::test]
async fn a_rebuild_that_forgets_a_part_of_its_table_is_refused() {
    for (table, kept, changed, part) in [
        ("documents", "CREATE INDEX documents_by_source", "--", "documents_by_source"),
        ("documents", "CREATE TRIGGER documents_update", "CREATE TRIGGER other", "documents_update"),
        ("documents", "owner_column TEXT", "owner TEXT", "documents.owner_column"),
        ("documents", "name TEXT NOT NULL", "name TEXT", "documents.name NOT NULL"),
        ("documents", ") STRICT", ")", "documents STRICT"),
        ("documents", " ON DELETE SET NULL", "", "documents.added_by REFERENCES members ON DELETE SET NULL"),
        ("groups", " UNIQUE", "", "groups UNIQUE (name_key)"),
        ("places", " PRIMARY KEY", " NOT NULL", "places PRIMARY KEY (member_id)"),
        ("receipts", " AUTOINCREMENT", "", "receipts AUTOINCREMENT"),
        ("watched_files", ") STRICT", ") STRICT, WITHOUT ROWID", "watched_files.rowid"),
    ] {
        assert_breaks(step(rebuilding(table).replace(kept, changed)), part).await;
    }
}

#[tokio::test]
async fn a_table_is_dropped_only_as_declared_even_if_it_is_empty() {
    assert_breaks(Step::sql("DROP TABLE pass_targets"), "pass_targets").await;
    assert_breaks(Step { drops: &["citations"], ..Step::sql("DELETE FROM citations") }, "citations").await;
}

#[tokio::test]
async fn a_step_that_leaves_orphans_is_refused() {
    let counts = &[Count { table: "groups", rows: "SELECT 0" }];
    assert_breaks(Step { counts, ..Step::sql("DELETE FROM groups") }, "group_members").await;
}

#[tokio::test]
async fn a_step_that_leaves_a_trigger_or_a_view_naming_what_is_gone_is_refused() {
    assert_fails(Step { drops: &["copies"], ..Step::sql("DROP TABLE copies") }, "no such table: main.copies").await;
    let renamed = step(rebuilding("documents").replace("trashed_from", "returns_to"));
    assert_fails(Step { drops: &["documents.trashed_from"], ..renamed }, "no such column: trashed_from").await;
    let view = Step::sql("CREATE VIEW everyone AS SELECT * FROM places; DROP TABLE places");
    assert_fails(Step { drops: &["places"], ..view }, "no such table: main.places").await;
}

#[tokio::test]
async fn a_step_that_would_lock_someone_out_is_refused() {
    for sql in [
        "UPDATE members SET sealed_key = (SELECT min(sealed_key) FROM members)",
        "UPDATE members SET suspended = 1 WHERE name = 'ana'",
        "UPDATE workspace SET recovery_recipient = (SELECT min(public_key) FROM members)",
    ] {
        assert_breaks(Step::sql(sql), "members").await;
    }
}

#[tokio::test]
async fn a_copy_that_fails_the_integrity_check_is_not_called_damage_to_the_workspace() {
    let sql = "PRAGMA writable_schema = ON;
               UPDATE sqlite_schema SET sql = replace(sql, '(time)', '(operation)') WHERE name = 'audit_by_time'";
    assert_fails(Step::sql(sql), "integrity_check").await;
}

#[tokio::test]
async fn damage_from_before_is_not_blamed_on_the_step() {
    let root = format_1();
    let path = folder(root.path()).join("data-2.db");
    let mut bytes = fs::read(&path).unwrap();
    let last_page = bytes.len() - 2000;
    bytes[last_page] ^= 1;
    fs::write(&path, bytes).unwrap();
    let before = files(root.path());
    let error = unlock(root.path(), &[Step::sql(REBUILD_DOCUMENTS)]).await.err().unwrap();
    // Only the current format can be mended, and this step does not lead there.
    assert!(matches!(error, Error::Unrepairable), "{error}");
    assert!(files(root.path()) == before);
    unlock(root.path(), &[]).await.unwrap().close().await;
}
