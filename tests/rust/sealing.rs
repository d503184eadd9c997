//! A member's own text is sealed from those who share the database key.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::command_line::carrel;
use crate::formats;
use crate::support::*;

const OWN: &str = "amber kite window";

/// Puts a marker into each kind of a member's own text, and gives the kinds by their markers.
async fn write_everywhere(person: &Person, document: DocumentId) -> BTreeMap<String, &'static str> {
    let mut written = BTreeMap::new();
    let mut mark = |kind| Some(marker()).inspect(|marker| _ = written.insert(marker.clone(), kind)).unwrap();
    person.lab.echo.say(&mark("answer"));
    let conversation = person.ask(&format!("{QUESTION} {}", mark("question"))).await.conversation_id;
    person.send("update_conversation", json!({ "conversation": conversation, "title": mark("title") })).await.unwrap();
    let text = format!("# 1. {}\n\nThe lockbox holds {}.\n\n# 2. Keys\n\nTwo.", mark("heading"), mark("attachment"));
    person.attach(conversation, &format!("{}.md", mark("attachment's name")), &text).await;
    person.lab.echo.say("It is in the attachment.");
    person.follow_up(conversation, "What does the lockbox hold?").await;
    person.ok(SaveDraft { conversation: Some(conversation), text: mark("draft") }).await;
    person.ok(SaveDraft { conversation: None, text: mark("first draft") }).await;
    person.remember(&mark("memory")).await;
    let ((review, column), note) = (person.review(&[&mark("column")]).await, person.new_note().await);
    person.ok(DecideCell { review, document, column, ruling: Ruling::Correct { value: mark("cell") } }).await;
    person.ok(SaveColumnSet { review, name: mark("set") }).await;
    person.write(note, &mark("note")).await;
    let ticket = person.lab.app.offer(vec![person.lab.path(&mark("export's name"))]);
    let export = json!({ "conversation": conversation, "format": "json", "ticket": ticket });
    person.send("export_conversation", export).await.unwrap();
    person.ok(FinishJobs {}).await;
    written
}

/// All that they can read of it.
async fn read_everywhere(person: &Person) -> BTreeSet<String> {
    let mut all = vec![dump(person.ok(ListMemories {}).await), person.ok(ReadDraft { conversation: None }).await];
    all.push(dump(person.ok(ListColumnSets { language: None }).await));
    for ConversationEntry { id, .. } in person.conversations().await {
        all.extend([dump(person.ok(showing(id)).await), person.ok(ReadDraft { conversation: Some(id) }).await]);
        for Attachment { id, .. } in person.ok(showing(id)).await.attachments {
            all.push(dump(person.ok(ReadDocument { document: id, revision: None }).await));
        }
    }
    for DeskItem { id, kind, .. } in person.ok(ListDesk {}).await {
        all.push(if kind == DeskKind::Note {
            dump(person.ok(ShowNote { note: id }).await)
        } else {
            dump(person.table(id).await)
        });
    }
    markers(&all.join(" "))
}

async fn two_members(lab: &Lab) -> (Person, Person, DocumentId) {
    let owner = lab.workspace("firm").await;
    let (ana, document) = (owner.invite("ana").await, owner.add("", "safe.txt", &note("seven")).await);
    owner.share(&ana, document).await;
    (owner, ana, document)
}

fn found_in(files: BTreeMap<String, Vec<u8>>) -> BTreeSet<String> {
    files.values().flat_map(|bytes| markers(&String::from_utf8_lossy(bytes))).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_administrator_with_other_tools_finds_their_own_text_and_nothing_of_another_members() {
    let lab = Lab::with_models().await;
    let (owner, ana, document) = two_members(&lab).await;
    let (own, hers) = (write_everywhere(&owner, document).await, write_everywhere(&ana, document).await);
    let backup = unpacked(&std::fs::read(owner.back_up("backup").await).unwrap());
    let keys = [(None, PASSPHRASE.to_owned()), (Some("ana"), format!("{PASSPHRASE} ana"))];
    for files in [lab.files(owner.workspace), backup] {
        let pages = lab.as_the_owner_reads(files).await;
        assert_eq!(found_in(pages.clone()), BTreeSet::new());
        for ((member, passphrase), written) in keys.iter().zip([&own, &hers]) {
            let key = lab.text_key(owner.workspace, *member, passphrase).await.unwrap();
            let opened = pages.iter().map(|(name, bytes)| (name.clone(), unsealed(bytes, &[key].into()))).collect();
            assert_eq!(found_in(opened), written.keys().cloned().collect(), "{written:?}");
        }
    }
    // An index holds stems, vectors and digests, in which no marker shows.
    let database = lab.database(owner.workspace).await;
    let attached = "part_id IN (SELECT p.id FROM parts p JOIN documents d ON d.id = document_id WHERE conversation_id IS NOT NULL)";
    for (table, column, mark, rows) in [
        ("message_terms", "packed", "sealed:", "1"),
        ("part_terms", "packed", "sealed:", attached),
        ("part_vectors", "packed", "sealed:", attached),
        ("passages", "digest", "blinded:", attached),
        (
            "revisions",
            "text_digest",
            "sealed:",
            "document_id IN (SELECT id FROM documents WHERE conversation_id IS NOT NULL)",
        ),
    ] {
        let sql = format!("SELECT min(instr({column}, CAST('{mark}' AS BLOB)) = 1) FROM {table} WHERE {rows}");
        let query = sqlx::query_scalar::<_, Option<bool>>(sqlx::AssertSqlSafe(sql));
        assert_eq!(query.fetch_one(&mut *database.read().await.unwrap()).await.unwrap(), Some(true), "{table}");
    }
    database.close().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn each_change_of_a_members_keys_keeps_their_text_and_retires_the_key_that_sealed_it() {
    let lab = Lab::new().await;
    let (owner, ana, document) = two_members(&lab).await;
    let (workspace, given) = (owner.workspace, format!("{PASSPHRASE} ana"));
    let written = write_everywhere(&ana, document).await;
    let all = read_everywhere(&ana).await;
    assert_eq!(
        Vec::from_iter(written.iter().filter(|(marker, _)| !all.contains(*marker)).map(|(_, kind)| *kind)),
        ["export's name"]
    );
    let mut old_keys = BTreeSet::from([lab.text_key(workspace, Some("ana"), &given).await.unwrap()]);
    let mut check = async |ana: &Person, passphrase: &str| {
        assert_eq!(read_everywhere(ana).await, all);
        let question = written.iter().find(|(_, kind)| **kind == "question").unwrap().0;
        assert!(dump(ana.send("search_history", json!({ "query": question })).await).contains(question));
        let pages = lab.as_the_owner_reads(lab.files(workspace)).await;
        let with_old = pages.into_iter().map(|(name, bytes)| (name, unsealed(&bytes, &old_keys))).collect();
        assert_eq!(found_in(with_old), BTreeSet::new());
        assert!(old_keys.insert(lab.text_key(workspace, Some("ana"), passphrase).await.unwrap()));
    };

    let changed = ana.ok(ChangePassphrase { passphrase: given.as_str().into(), new_passphrase: OWN.into() }).await;
    check(&ana, OWN).await;
    let replaced = ana.ok(ReplaceRecoveryKey { passphrase: OWN.into() }).await;
    check(&ana, OWN).await;

    let recover = |key: &Option<Secret>, member: &str| {
        let (recovery_key, member) = (key.clone().unwrap(), Some(member.into()));
        lab.open(Recover { workspace, member, recovery_key, new_passphrase: "copper fern valley".into() })
    };
    for (key, member) in [(&changed.recovery_key, "ana"), (&replaced.recovery_key, "owner")] {
        assert_eq!(recover(key, member).await.unwrap_err().code(), Code::WrongPassphrase);
    }
    let ana = Person::new(&lab, recover(&replaced.recovery_key, "ana").await.unwrap()).await;
    check(&ana, "copper fern valley").await;
    assert!(lab.unlock(workspace, "owner", PASSPHRASE).await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recovery_key_put_into_another_members_row_opens_nothing_of_theirs() {
    let lab = Lab::new().await;
    let (owner, ana, _) = two_members(&lab).await;
    ana.remember(&marker()).await;
    lab.app.lock_all().await;
    let before = lab.text_key(owner.workspace, Some("ana"), &format!("{PASSPHRASE} ana")).await.unwrap();
    let sql =
        "UPDATE members SET recovery_recipient = (SELECT public_key FROM members WHERE is_admin) WHERE name = 'ana'";
    lab.tamper(owner.workspace, sql).await;
    let ana = lab.unlock(owner.workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
    assert_eq!(read_everywhere(&ana).await, BTreeSet::new());

    let database = lab.database(owner.workspace).await;
    let query = sqlx::query_scalar::<_, String>("SELECT recovery_text_key FROM members WHERE name = 'ana'");
    let wrapped = query.fetch_one(&mut *database.read().await.unwrap()).await.unwrap();
    let taken = database.key_pair().await.unwrap().decrypt(&wrapped).unwrap();
    assert_ne!(secrecy::ExposeSecret::expose_secret(&taken), hex::encode(before));
    database.close().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_erasure_takes_what_repeats_a_document_from_another_member_and_leaves_the_rest() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    let (ana, document) = (owner.invite("ana").await, owner.add("", "safe.txt", &note(&secret)).await);
    owner.share(&ana, document).await;
    let conversation = ana.ask(QUESTION).await.conversation_id;
    for (request, reply) in [("Write a greeting.", "Good morning, all."), ("Write a reminder.", secret.as_str())] {
        lab.echo.say(reply);
        ana.follow_up(conversation, request).await;
    }
    ana.ok(Lock {}).await;
    owner.ok(EraseItems { items: vec![Item::Document(document)], erase_derived: true, erase_descendants: false }).await;
    assert_eq!(lab.files_holding(owner.workspace, &secret).await, [""; 0]);
    let ana = lab.unlock(owner.workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
    let answers =
        Vec::from_iter(ana.messages(conversation).await.into_iter().skip(1).step_by(2).map(|answer| answer.text));
    assert_eq!(answers, ["", "Good morning, all.", ""]);
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn format_1_is_sealed_for_each_member_at_their_unlock_whenever_that_is_killed() {
    // Both members asked this.
    const ASKED: &str = "How much is the rent a month?";
    let steps = ["conversations", "messages", "drafts", "pieces", "part_vectors", "copied", "placed", "committed"];
    let lab = Lab::new().await;
    let workspace = formats::place(&lab, 1);
    lab.database(workspace).await.close().await;
    let is_open = async || lab.as_the_owner_reads(lab.files(workspace)).await.values().any(|bytes| holds(bytes, ASKED));
    for (member, passphrase) in [("owner", PASSPHRASE.to_owned()), ("ana", format!("{PASSPHRASE} ana"))] {
        assert!(is_open().await, "the control");
        for step in steps {
            let mut command = carrel(&lab, &passphrase, &["--member", member, "conversation", "list"]);
            let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
            let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
            let has_come = lines.any(|line| line.contains(&format!("step=\"{step}\"")));
            child.kill().unwrap();
            child.wait().unwrap();
            // A kill may come too late, but not this early.
            assert!(has_come || step != "conversations");
        }
        assert!(
            !lab.unlock(workspace, member, &passphrase).await.unwrap().ok(DescribeAttention {}).await.has_open_text
        );
    }
    assert!(!is_open().await);
    formats::assert_whole(&lab.unlock(workspace, "owner", PASSPHRASE).await.unwrap(), 1).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_opens_for_administrators_alone_and_gives_every_member_their_text_back() {
    let lab = Lab::new().await;
    let (owner, ana, _) = two_members(&lab).await;
    let (given, said) = (format!("{PASSPHRASE} ana"), marker());
    ana.remember(&said).await;
    let recovery_key = ana.ok(ReplaceRecoveryKey { passphrase: given.as_str().into() }).await.recovery_key.unwrap();
    let backup = owner.back_up("backup").await;
    let restore = async |path: &std::path::Path, key| {
        lab.open(RestoreWorkspace { ticket: lab.app.offer(vec![path.into()]), name: Some("copy".into()), key })
            .await
            .unwrap_err()
            .code()
    };
    let hers = || BackupKey::Passphrase { member: Some("ana".into()), passphrase: given.as_str().into() };
    assert_eq!(restore(&backup, hers()).await, Code::WrongPassphrase);
    assert_eq!(restore(&backup, BackupKey::RecoveryKey { recovery_key }).await, Code::WrongPassphrase);
    assert_eq!(restore(&formats::folder(1).join("backup.carrel-backup"), hers()).await, Code::Forbidden);

    // Nor does the key of the workspace's database open it, which every member has.
    let mut files = unpacked(&std::fs::read(&backup).unwrap());
    assert!(holds(&lab.as_the_owner_reads(files.clone()).await["data.db"], "safe.txt"), "the control");
    files.insert("keys.json".into(), lab.files(owner.workspace)["keys.json"].clone());
    assert!(!holds(&lab.as_the_owner_reads(files).await["data.db"], "safe.txt"));

    let copy = lab.restore(&backup, "copy").await.unwrap();
    assert_eq!(read_everywhere(&lab.unlock(copy.workspace, "ana", &given).await.unwrap()).await, [said].into());
}
