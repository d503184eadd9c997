//! Errors and warnings carry a key and parameters beside their English, and only the former are stored.

use std::fs;

use crate::command_line::carrel;
use crate::support::*;

fn words(key: &str, parameters: Value) -> Value {
    json!({ "key": key, "parameters": parameters })
}

/// A workspace with a warning about a table, a file that failed and a scheduled backup that failed.
async fn troubled(lab: &Lab) -> Person {
    let owner = lab.workspace("firm").await;
    owner.add_table("", "rents.csv", "flat,owner,rent\nF1,zoe,900\nF2,,1100\n").await;
    owner.import(owner.adding(lab.file("empty.txt", ""), "")).await;
    let drive = lab.directory("drive");
    owner.ok(ScheduleBackups { directory: Some(lab.app.offer(vec![drive.clone()])), every_days: 1, keep: 2 }).await;
    fs::remove_dir_all(drive).unwrap();
    lab.tamper(owner.workspace, "UPDATE workspace SET backup_due = 0").await;
    assert_eq!(owner.refused(RunUpkeep {}).await, Code::Storage);
    owner
}

/// The English and the words of the table's warning, as a revision and in its report, the failed file, and the backup.
async fn troubles(owner: &Person) -> [(Value, Value); 4] {
    let mut files = Vec::new();
    for import in owner.ok(ListImports {}).await {
        files.extend(owner.ok(ListImportFiles { import: import.id, problems_only: true }).await);
    }
    files.sort_by_key(|file| file.status == FileStatus::Failed);
    let revisions = owner.send("list_revisions", json!({ "document": files[0].id })).await.unwrap();
    let (files, backups) = (json!(files), json!(owner.ok(DescribeBackups {}).await));
    [
        (&revisions[0]["warnings"][0], &revisions[0]["warning_words"][0]),
        (&files[0]["warnings"][0], &files[0]["warning_words"][0]),
        (&files[1]["message"], &files[1]["message_words"]),
        (&backups["failure"], &backups["failure_words"]),
    ]
    .map(|(english, words)| (english.clone(), words.clone()))
}

#[tokio::test(flavor = "multi_thread")]
async fn warnings_and_failures_are_stored_as_keys_and_come_back_with_their_english() {
    let lab = Lab::new().await;
    let owner = troubled(&lab).await;
    let [revision, report, file, backup] = troubles(&owner).await;

    let names = [words("general.blank", json!({})), words("general.quoted", json!({ "text": "zoe" }))];
    let english =
        "These owners match no member: (blank), “zoe”. Only those with a right to the whole table reach their rows.";
    assert_eq!(revision, (english.into(), words("warning.unmatched_owners", json!({ "names": names }))));
    assert_eq!(report, revision);
    let english = "The file is empty. If it is still being saved or synced, add it again afterwards.";
    assert_eq!(file, (english.into(), words("file.empty", json!({}))));
    let english = "The file could not be written: its directory does not exist";
    let cause = words("cause.no_directory", json!({}));
    assert_eq!(backup, (english.into(), words("general.write", json!({ "cause": cause }))));

    for (key, english, table) in [
        ("warning.unmatched_owners", "match no member", "revisions"),
        ("file.empty", "The file is empty", "import_files"),
        ("general.write", "could not be written", "workspace"),
    ] {
        assert_eq!(lab.tables_holding(owner.workspace, key).await, [table]);
        assert_eq!(lab.tables_holding(owner.workspace, english).await, [""; 0]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn sentences_that_version_1_stored_show_whole() {
    let lab = Lab::new().await;
    let owner = troubled(&lab).await;
    let warning = r#"The sheet "{{text}}" is left out: it is hidden."#;
    let (file, backup) = ("The file holds no text.", "The backup could not be written: Bad address (os error 14)");
    let sql = format!(
        "UPDATE revisions SET warnings = '{}'; UPDATE import_files SET message = '{file}' WHERE message IS NOT NULL;
         UPDATE workspace SET backup_failure = '{backup}'",
        json!([warning])
    );
    lab.tamper(owner.workspace, &sql).await;
    let plain = |text: &str| (json!(text), words("general.plain", json!({ "text": text })));
    assert_eq!(troubles(&owner).await, [warning, warning, file, backup].map(plain));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hidden_document_and_a_missing_one_give_the_same_key_and_parameters() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (hidden, ana) = (owner.add("", "safe.txt", &note(&marker())).await, owner.invite("ana").await);
    let expected = json!({
        "code": "not_found",
        "message": "There is no such document.",
        "key": "general.not_found",
        "parameters": { "what": words("noun.document", json!({})) },
    });
    for document in [hidden, "00000000-0000-4000-8000-000000000000".parse().unwrap()] {
        assert_eq!(json!(ana.call(ReadDocument { document, revision: None }).await.unwrap_err()), expected);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_error_keeps_its_key_on_the_way_from_the_session_of_a_pass() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let document = owner.add("", "safe.txt", &note(&marker())).await;
    let pass = owner.issue(&[Target::Document(document)], Action::Read).await;
    let error = carrel_core::use_pass(&lab.config, &pass.token, "search_documents", json!({ "query": " " })).await;
    let expected = json!({ "code": "invalid_input", "message": "Type something to search for.", "key": "search.blank", "parameters": {} });
    assert_eq!(json!(error.unwrap_err()), expected);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_command_line_gives_code_and_message_and_the_key_beside_them() {
    let lab = Lab::new().await;
    lab.workspace("firm").await;
    let failure = |arguments: &[&str]| {
        let output = carrel(&lab, PASSPHRASE, &["--json"]).args(arguments).output().unwrap();
        serde_json::from_str::<Value>(String::from_utf8(output.stderr).unwrap().lines().last().unwrap()).unwrap()
    };
    let from_core = json!({
        "code": "invalid_input",
        "message": "The folder's name is too long: it has 1200 characters, and the most is 255.",
        "key": "general.too_many_characters",
        "parameters": { "what": words("noun.folder_name", json!({})), "size": 1200, "limit": 255 },
    });
    assert_eq!(failure(&["folder", "create", &"x".repeat(1200)]), from_core);
    let its_own = json!({
        "code": "invalid_input",
        "message": "1 of 1 files could not be added.",
        "key": "command_line.files_failed",
        "parameters": { "failed": 1, "total": 1 },
    });
    assert_eq!(failure(&["add", "missing.txt"]), its_own);
}
