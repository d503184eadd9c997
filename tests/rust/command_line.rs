//! The `carrel` binary, as people and scripts use it.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use crate::support::*;

pub fn carrel(lab: &Lab, passphrase: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(&lab.config.program);
    command.env("CARREL_HOME", &lab.config.home).env("CARREL_MODELS", &lab.config.models).env("CARREL_LOG", "trace");
    command.arg("--passphrase-file").arg(lab.file(&marker(), format!("{passphrase}\n")));
    command.args(arguments).current_dir(lab.path("")).stdin(Stdio::null());
    command
}

/// Runs a line of words, with `_` for a space inside one.
fn run(lab: &Lab, line: &str) -> Output {
    let words: Vec<String> = line.split(' ').map(|word| word.replace('_', " ")).collect();
    carrel(lab, PASSPHRASE, &words.iter().map(String::as_str).collect::<Vec<_>>()).output().unwrap()
}

fn printed(lab: &Lab, line: &str) -> String {
    let output = run(lab, line);
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    assert!(markers(&String::from_utf8_lossy(&output.stderr)).is_empty());
    String::from_utf8(output.stdout).unwrap()
}

fn result(lab: &Lab, line: &str) -> Value {
    serde_json::from_str(&printed(lab, &format!("--json {line}"))).unwrap()
}

fn failure(lab: &Lab, line: &str) -> (i32, String) {
    let output = run(lab, &format!("--json {line}"));
    let error: Value = serde_json::from_str(String::from_utf8(output.stderr).unwrap().lines().last().unwrap()).unwrap();
    (output.status.code().unwrap(), error["code"].as_str().unwrap().into())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_person_adds_a_file_asks_and_exports() {
    let lab = Lab::new().await;
    let secret = marker();
    lab.file("safe.txt", note(&secret));
    assert!(printed(&lab, "workspace create Acme").contains("AGE-SECRET-KEY-1"));
    printed(&lab, &format!("model use --endpoint {} echo", lab.echo.url()));
    assert!(printed(&lab, "add safe.txt --folder cases/2026").contains("added"));

    lab.echo.say("The code of the archive safe is {} [1].\u{1b}[2J");
    let answer = printed(&lab, "ask What_is_the_code_of_the_archive_safe?");
    assert!(
        answer.starts_with(&format!("{}[2J\n\n  [1] safe.txt: “{}”\n", note(&secret).trim(), note(&secret).trim())),
        "{answer}"
    );

    let id = result(&lab, "conversation list")[0]["id"].as_str().unwrap().to_owned();
    printed(&lab, &format!("conversation export {id} --format markdown --output out.md"));
    assert!(std::fs::read_to_string(lab.path("out.md")).unwrap().contains("safe.txt"));
    assert_eq!(failure(&lab, &format!("conversation export {id} --output no/such/folder.md")), (1, "storage".into()));
    assert_eq!(failure(&lab, &format!("conversation delete {id}")), (2, "invalid_input".into()));
    printed(&lab, &format!("conversation delete {id} --yes"));
    assert_eq!(failure(&lab, &format!("conversation show {id}")), (1, "not_found".into()));
    assert_eq!(failure(&lab, "search --mode sideways x"), (2, "invalid_input".into()));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_administrator_shares_explains_and_takes_back() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let document = owner.add("cases/2026", "safe.txt", &note(&marker())).await;
    lab.file("new", PASSPHRASE);
    assert!(printed(&lab, "member add ana --new-passphrase-file new").contains("share this OS account"));
    for line in [
        "group add legal ana",
        "access allow group:legal folder:cases --action download",
        &format!("access deny member:ana document:{document} --action download"),
    ] {
        printed(&lab, line);
    }
    let why = printed(&lab, &format!("access show document:{document}"));
    assert!(
        why.contains("read    member ana may not download safe.txt; group legal may download the folder /cases"),
        "{why}"
    );
    assert_eq!(result(&lab, "--member ana document list")[0]["folder"], "cases/2026");
    assert_eq!(failure(&lab, "--member ana access allow member:ana folder:/"), (1, "forbidden".into()));
    assert_eq!(failure(&lab, "access allow member:ana folder:nowhere"), (1, "not_found".into()));
    assert_eq!(
        failure(&lab, "access allow member:ana folder:cases --until 2001-01-01T00:00:00Z"),
        (1, "invalid_input".into())
    );

    printed(&lab, "access clear group:legal folder:cases");
    assert_eq!(result(&lab, "--member ana document list"), json!([]));
    assert_eq!(result(&lab, "audit --by ana --decision denied").as_array().unwrap().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_administrator_can_clear_their_own_denial_by_the_words_that_set_it() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let document = owner.add("walled", "safe.txt", &note(&marker())).await;
    for what in [format!("document:{document}"), "folder:walled".into()] {
        printed(&lab, &format!("access deny member:owner {what} --action discover"));
        assert!(owner.documents().await.is_empty());
        printed(&lab, &format!("access clear member:owner {what}"));
        assert_eq!(owner.documents().await.len(), 1);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_passphrase_file_is_read_as_editors_save_it() {
    let lab = Lab::new().await;
    lab.workspace("firm").await;
    let utf16: Vec<u8> = format!("\u{feff}{PASSPHRASE}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases = [
        (PASSPHRASE.into(), true),
        (format!("\u{feff}{PASSPHRASE}\r\n").into_bytes(), true),
        (utf16, true),
        (format!("{PASSPHRASE}\n\n").into_bytes(), false),
    ];
    for (bytes, opens) in cases {
        let mut command = Command::new(&lab.config.program);
        command
            .env("CARREL_HOME", &lab.config.home)
            .args(["conversation", "list", "--passphrase-file"])
            .arg(lab.file("saved", bytes));
        assert_eq!(command.output().unwrap().status.success(), opens);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_batch_gives_one_value_for_each_line_even_for_a_bad_one() {
    let lab = Lab::new().await;
    lab.workspace("firm").await;
    let mut command = carrel(&lab, PASSPHRASE, &["--json", "ask", "--stdin"]);
    let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    process.stdin.take().unwrap().write_all(b"One\r\n\n\xff\nFour").unwrap();
    let output = process.wait_with_output().unwrap();
    let codes: Vec<Value> = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<Value>()
        .map(|reply| reply.unwrap()["code"].clone())
        .collect();
    assert_eq!(
        (codes, output.status.code()),
        (vec![Value::Null, json!("invalid_input"), json!("invalid_input"), Value::Null], Some(1))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_person_attaches_a_file_saves_a_proposed_memory_and_sees_what_the_model_saw() {
    let lab = Lab::new().await;
    let (_owner, secret, locker) = (lab.workspace("firm").await, marker(), marker());
    lab.file("safe.txt", note(&secret));
    let id = result(&lab, "conversation create")["id"].as_str().unwrap().to_owned();
    assert_eq!(result(&lab, &format!("conversation attach {id} safe.txt"))[0]["name"], "safe.txt");
    let answer =
        printed(&lab, &format!("ask --conversation {id} My_locker_is_{locker}._What_is_the_code_of_the_archive_safe?"));
    let save = answer.split("To save it: carrel ").nth(1).unwrap_or_else(|| panic!("{answer}")).lines().next().unwrap();
    printed(&lab, save);
    assert!(result(&lab, "memory list")[0]["text"].as_str().unwrap().contains(&locker));
    assert!(printed(&lab, &format!("conversation explain {id}")).contains("safe.txt: The code of"));
    assert_eq!(result(&lab, &format!("conversation search {secret}"))["results"][0]["conversation_id"], id);

    assert_eq!(markers(&printed(&lab, "ask --temporary Hello")), [locker].into());
    assert_eq!(result(&lab, "conversation list").as_array().unwrap().len(), 1);
    assert_eq!(result(&lab, "model settings --context 2048")["context_tokens"], 2048);
    assert_eq!(failure(&lab, "model settings --temperature 3"), (1, "invalid_input".into()));
}

#[tokio::test(flavor = "multi_thread")]
async fn no_backup_is_lost_to_a_change_of_schedule_or_to_another_workspaces() {
    let lab = Lab::new().await;
    lab.workspace("firm").await;
    lab.directory("drive");
    printed(&lab, "workspace schedule drive --keep 30");
    assert_eq!(result(&lab, "workspace schedule --every 2")["schedule"]["keep"], 30);
    lab.file("theirs", "another workspace's backup");
    assert_eq!(failure(&lab, "workspace backup theirs"), (1, "invalid_input".into()));
    for line in ["workspace backup ours", "workspace backup ours --overwrite", "retention hold"] {
        printed(&lab, line);
    }
    assert_eq!(failure(&lab, "workspace backup ours --overwrite"), (1, "held".into()));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_move_finds_its_folder_as_other_commands_do() {
    let lab = Lab::new().await;
    let (wrong, right) = (lab.workspace("wrong").await, lab.workspace("right").await);
    let document = wrong.add("", "safe.txt", &note(&marker())).await;
    right.folder("caf\u{e9}/2026").await;
    lab.file("theirs", PASSPHRASE);
    let there = "--to right --to-passphrase-file theirs --folder cafe\u{301}//2026";
    printed(&lab, &format!("--workspace wrong move document:{document} {there} --yes"));
    assert_eq!(right.documents().await[0].folder, "caf\u{e9}/2026");
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn ctrl_c_during_an_export_leaves_no_part_of_the_file() {
    let lab = Lab::new().await;
    let (owner, drive) = (lab.workspace("firm").await, lab.directory("drive"));
    let document = owner.add("", "safe.txt", &note(&marker())).await.to_string();
    let conversation = owner.ask(QUESTION).await.conversation_id.to_string();
    // An export is noted before it takes its name. This keeps it from getting any further.
    let stall = "CREATE TRIGGER stall BEFORE INSERT ON copies BEGIN
        SELECT count(*) FROM (WITH RECURSIVE endless (n) AS (VALUES (1) UNION ALL SELECT n FROM endless) SELECT n FROM endless);
    END";
    lab.tamper(owner.workspace, stall).await;
    let until_files = async |count: usize| {
        while std::fs::read_dir(&drive).unwrap().count() != count {
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
    };

    for words in
        [&["workspace", "export"][..], &["conversation", "export", &conversation], &["document", "save", &document]]
    {
        let mut command = tokio::process::Command::from(carrel(&lab, PASSPHRASE, words));
        let mut process =
            command.args(["--output", "drive/file"]).stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();
        eventually(until_files(1)).await;
        let interrupt = format!("kill -INT {}", process.id().unwrap());
        assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
        eventually(until_files(0)).await;
        // It may be waiting to close the connection that is stalled.
        process.kill().await.unwrap();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_replaces_a_file_only_when_told() {
    let lab = Lab::new().await;
    printed(&lab, "workspace create Acme");
    lab.directory("detour");
    result(&lab, "workspace backup detour/../acme.backup");
    assert_eq!(failure(&lab, "workspace backup acme.backup"), (1, "invalid_input".into()));
    let again = result(&lab, "workspace backup detour/../acme.backup --overwrite");
    assert_eq!(again["path"], result(&lab, "workspace backup acme.backup --overwrite")["path"]);
    assert!(!again["path"].as_str().unwrap().contains(r"\\?\"));

    assert_eq!(failure(&lab, "workspace backup absent/"), (1, "storage".into()));

    let letter = lab.file("letter.txt", "Dear Ana");
    assert_eq!(failure(&lab, "workspace backup letter.txt"), (1, "invalid_input".into()));
    assert_eq!(std::fs::read(&letter).unwrap(), b"Dear Ana");
    printed(&lab, "workspace backup letter.txt --overwrite");
    assert!(holds(&std::fs::read(&letter).unwrap(), "keys.json"));
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn scans_are_read_in_the_chosen_language_if_it_is_installed() {
    use std::os::unix::fs::PermissionsExt;

    let lab = Lab::new().await;
    let (log, picture) = (lab.path("languages"), concat!(env!("CARGO_MANIFEST_DIR"), "/../../../docs/screenshot.png"));
    let listing = r"printf 'Packs:\ndeu\neng\nfra\n'";
    let script = format!("#!/bin/sh\n[ $1 = --list-langs ] && {listing} && exit\ncat > /dev/null; echo $4 > {log:?}");
    let tesseract = lab.file("tesseract", script);
    std::fs::set_permissions(&tesseract, std::fs::Permissions::from_mode(0o700)).unwrap();
    printed(&lab, "workspace create Acme");
    for (chosen, used) in [(None, "deu+eng+fra"), (Some("fra"), "fra+eng"), (Some("tha"), "deu+eng+fra")] {
        let preferences = Preferences { scan_language: chosen.map(String::from), ..Preferences::default() };
        lab.open(SetPreferences { preferences }).await.unwrap();
        carrel(&lab, PASSPHRASE, &["add", picture]).env("CARREL_TESSERACT", &tesseract).output().unwrap();
        assert_eq!(std::fs::read_to_string(&log).unwrap().trim(), used);
    }
}
