//! The ways out of a scope, each shown closed. The control of each is the same statement without the guard.

use carrel_vault::{KeyPair, Label};
use sqlx::{AssertSqlSafe, Executor};
use tempfile::TempDir;

use crate::statement::way_out;
use crate::{Credentials, Founding, Gate, Statement, WorkspaceId, Workspaces};

const MARKER: &str = "heliotrope";

/// The gate of a member with no right to anything, in a workspace that holds the marker in a document's name, in an
/// answer of theirs that is withheld, and in its settings.
async fn outsider() -> (TempDir, Gate) {
    let folder = tempfile::tempdir().unwrap();
    let founding = Founding {
        id: WorkspaceId::random(),
        label: Label { name: "Acme".into(), colour: "teal".into() },
        member: "ana".into(),
        credentials: Credentials::new(&"violet tram harbour".into()).await.unwrap(),
        recovery_recipient: KeyPair::generate().public_key(),
    };
    let gate = Workspaces::new(folder.path().join("workspaces")).found(founding).await.unwrap();
    let sql = format!(
        "UPDATE members SET is_admin = 0;
         UPDATE workspace SET model = json_object('key', '{MARKER}'), backup_directory = '{MARKER}';
         INSERT INTO documents (id, folder_id, name, source_path, state, revision, updated_at)
             SELECT x'01', id, '{MARKER}', x'', 'active', 1, 0 FROM folders;
         INSERT INTO conversations (id, member_id, title, created_at, updated_at) SELECT id, id, '', 0, 0 FROM members;
         INSERT INTO source_sets (id, member_id, conversation_id) SELECT 1, id, id FROM members;
         INSERT INTO messages (id, conversation_id, role, set_id, created_at, text)
             SELECT x'02', id, 'assistant', 1, 0, '{MARKER}' FROM members"
    );
    let mut transaction = gate.database.write().await.unwrap();
    transaction.execute(AssertSqlSafe(sql)).await.unwrap();
    transaction.commit().await.unwrap();
    (folder, gate)
}

/// Whether a statement gives the marker if nothing checks it.
async fn finds(gate: &Gate, text: &'static str) -> bool {
    let mut scope = gate.write().await.unwrap();
    scope.enter(crate::ConversationId(gate.member.0)).await.unwrap();
    let rows = scope.query(Statement::<0>::privileged(text)).all::<(Option<String>,)>().await;
    rows.is_ok_and(|rows| rows.into_iter().any(|(text,)| text.is_some_and(|text| text.contains(MARKER))))
}

async fn assert_refused(texts: &[&'static str]) {
    let (_folder, gate) = outsider().await;
    for &text in texts {
        assert!(finds(&gate, text).await, "the control: {text}");
        assert!(way_out(text).is_some(), "{text}");
    }
}

#[tokio::test]
async fn a_helper_of_the_rights_is_refused_however_it_is_quoted() {
    assert_refused(&[
        "SELECT name FROM _rated",
        "SELECT text FROM _judged",
        "SELECT name FROM '_RATED'",
        "SELECT name FROM[_rated]",
        ", own AS (SELECT * FROM/**/_rated) SELECT name FROM own",
    ])
    .await;
}

#[tokio::test]
async fn a_real_table_is_refused() {
    assert_refused(&[
        "SELECT name FROM main.documents",
        "SELECT model FROM \"Main\" . workspace",
        "SELECT (WITH documents AS (SELECT * FROM `main`.documents) SELECT name FROM documents)",
    ])
    .await;
}

#[tokio::test]
async fn the_rows_that_a_statement_writes_are_not_given_back() {
    assert_refused(&[
        "UPDATE documents SET name = name RETURNING name",
        "DELETE FROM messages returning text",
        "UPDATE workspace SET id = 1 WHERE 1 OR ?1RETURNING model",
    ])
    .await;
}

#[tokio::test]
async fn a_second_statement_is_refused() {
    assert_refused(&["SELECT name FROM documents; SELECT name FROM documents"]).await;
}

#[tokio::test]
async fn the_workspaces_row_shows_no_key_and_nothing_of_its_administration() {
    let (_folder, gate) = outsider().await;
    for (real, scoped) in [
        ("SELECT model FROM main.workspace", "SELECT chosen_model FROM workspace"),
        ("SELECT backup_directory FROM main.workspace", "SELECT backup_directory FROM workspace"),
        ("SELECT backup_directory FROM main.workspace", "SELECT backup_directory FROM administration"),
    ] {
        assert!(finds(&gate, real).await && !finds(&gate, scoped).await, "{scoped}");
    }

    // The row that a statement writes to is the real one.
    let (copying, mut scope) = ("UPDATE workspace SET instructions = model ->> 'key'", gate.write().await.unwrap());
    scope.query(Statement::<0>::privileged(copying)).run().await.unwrap();
    scope.commit().await.unwrap();
    assert!(finds(&gate, "SELECT instructions FROM workspace").await && way_out(copying).is_some());
}

#[tokio::test]
async fn a_statement_cannot_put_its_own_table_in_the_place_of_one_that_the_rights_read() {
    let (_folder, gate) = outsider().await;
    let posing = "SELECT (WITH me AS (
                      SELECT x'' AS id, 0 AS now, NULL AS pass, NULL AS person, NULL AS conversation, 0 AS chooses, 1 AS manages_all, 4 AS most
                  ) SELECT name FROM documents)";
    assert!(!finds(&gate, posing).await);
    let mut scope = gate.write().await.unwrap();
    scope.query(unscoped!("UPDATE members SET is_admin = 1")).run().await.unwrap();
    scope.commit().await.unwrap();
    assert!(finds(&gate, posing).await, "the control");
}

/// This covers the tables of a later format, and those of a later SQLite.
#[tokio::test]
async fn every_table_that_sqlite_knows_is_refused_or_hidden_by_the_rights() {
    let (_folder, gate) = outsider().await;
    let mut transaction = gate.database.read().await.unwrap();
    let sql =
        "SELECT name FROM pragma_table_list UNION SELECT name FROM pragma_module_list WHERE name NOT LIKE 'json%'";
    let names: Vec<String> = sqlx::query_scalar(sql).fetch_all(&mut *transaction).await.unwrap();
    assert!(["workspace", "sqlite_schema", "dbstat"].iter().all(|name| names.contains(&name.to_string())));
    for name in names {
        let is_hidden = include_str!("rights.sql").contains(&format!("\n{name} AS "));
        let is_readable = transaction.execute(AssertSqlSafe(format!("SELECT * FROM {name}"))).await.is_ok();
        assert!(is_hidden || !is_readable || way_out(&name).is_some(), "{name}");
    }
}

#[test]
#[should_panic(expected = "a scope runs one statement at a time")]
fn a_statement_that_is_made_while_the_program_runs_is_checked_too() {
    Statement::<0>::new(String::from("SELECT 1; SELECT 2").leak());
}
