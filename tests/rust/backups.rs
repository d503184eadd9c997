//! Backing up, restoring, the schedule, and `check`.

use std::fs;

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_made_while_others_write_is_whole_and_shows_nothing() {
    let lab = Lab::new().await;
    let (name, secret) = (marker(), marker());
    let owner = lab.workspace(&name).await;
    owner.add("", "safe.txt", &note(&secret).repeat(5000)).await;
    let (ana, conversation) = (owner.invite("ana").await, owner.ask(QUESTION).await.conversation_id);
    let backing_up = owner.clone();
    let backing_up = tokio::spawn(async move { backing_up.back_up("firm").await });
    while !backing_up.is_finished() {
        ana.ask("Hello").await;
    }
    let backup = backing_up.await.unwrap();
    let bytes = fs::read(&backup).unwrap();
    assert!(holds(&bytes, "keys.json") && ![&name, &secret, "CREATE TABLE"].iter().any(|text| holds(&bytes, text)));
    assert!(!lab.files(owner.workspace).contains_key("snapshot.db"));

    assert_eq!(lab.restore(&backup, &name).await.err(), Some(Code::InvalidInput));
    let restored = lab.restore(&backup, "copy").await.unwrap();
    assert!(restored.workspace != owner.workspace && restored.finds(&secret).await);
    assert_eq!(dump(restored.messages(conversation).await), dump(owner.messages(conversation).await));
    assert!(!restored.ok(CheckWorkspace {}).await.rebuilt);
    assert_eq!(restored.ok(DescribeBackups {}).await.known[0].path, backup.to_str().unwrap());
    assert!(lab.unlock(restored.workspace, "ana", &format!("{PASSPHRASE} ana")).await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_opens_with_the_secrets_of_its_time_and_a_refusal_leaves_nothing() {
    let lab = Lab::new().await;
    let ((owner, key), (_, foreign_key)) = (lab.workspace_and_key("firm").await, lab.workspace_and_key("other").await);
    let backup = owner.back_up("firm").await;
    owner.ok(ChangePassphrase { passphrase: PASSPHRASE.into(), new_passphrase: "amber kite window".into() }).await;
    let spare = lab.another_app(|config| config.home = lab.path("spare"));
    let restore = async |bytes: &[u8], key: BackupKey| {
        let request = RestoreWorkspace { ticket: spare.app.offer(vec![lab.file("picked", bytes)]), name: None, key };
        spare.open(request).await.map_err(|error| error.code())
    };
    let by = |passphrase: &str| BackupKey::Passphrase { member: None, passphrase: passphrase.into() };

    let whole = fs::read(backup).unwrap();
    let flipped = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    for damaged in
        [whole[..whole.len() - 30].to_vec(), flipped(200), flipped(whole.len() / 2), b"notes".to_vec(), Vec::new()]
    {
        assert_eq!(restore(&damaged, by(PASSPHRASE)).await.err(), Some(Code::Damaged));
    }
    for wrong in [by("amber kite window"), BackupKey::RecoveryKey { recovery_key: foreign_key }] {
        assert_eq!(restore(&whole, wrong).await.err(), Some(Code::WrongPassphrase));
    }
    assert!(fs::read_dir(spare.config.home.join("workspaces")).unwrap().all(|entry| entry.unwrap().path().is_file()));

    let restored = restore(&whole, BackupKey::RecoveryKey { recovery_key: key.clone() }).await.unwrap();
    assert_eq!(restored.name, "firm");
    spare
        .open(Recover {
            member: None,
            workspace: restored.id,
            recovery_key: key,
            new_passphrase: "green door lantern".into(),
        })
        .await
        .unwrap();
    assert!(spare.unlock(restored.id, "owner", "green door lantern").await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn no_backup_export_or_receipt_is_saved_among_the_workspaces_however_the_place_is_named() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let conversation = owner.ask("Hello").await.conversation_id;
    let items = vec![Item::Conversation(owner.ask("Goodbye").await.conversation_id)];
    let receipt = owner.ok(EraseItems { items, erase_derived: true, erase_descendants: false }).await;
    let folder = lab.config.home.join("workspaces").join(owner.workspace.to_string());
    let (keys, detour) = (fs::read(folder.join("keys.json")).unwrap(), lab.config.home.join("detour"));
    fs::create_dir(&detour).unwrap();

    for path in [folder.join("keys.json"), folder.join("new"), detour.join("..").join("workspaces").join("new")] {
        for (operation, mut request, field) in [
            ("back_up", json!({}), "ticket"),
            ("export_conversation", json!({ "conversation": conversation, "format": "markdown" }), "ticket"),
            ("export_archive", json!({ "format": "markdown" }), "ticket"),
            ("save_receipt", json!({ "receipt": receipt }), "ticket"),
            ("delete_workspace", json!({ "passphrase": PASSPHRASE }), "receipt"),
        ] {
            request[field] = json!(lab.app.offer(vec![path.clone()]));
            let refusal = lab.app.dispatch(operation, Some(owner.handle), request, Default::default()).await;
            let refusal = refusal.unwrap_err().to_string();
            assert!(refusal.contains("keeps the workspaces"), "{operation} to {path:?}: {refusal}");
        }
        assert_eq!(fs::read(&path).ok(), path.ends_with("keys.json").then(|| keys.clone()));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn what_was_in_the_trash_of_an_old_backup_gets_its_30_days_again() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    owner.ok(TrashItems { items: vec![Item::Document(owner.add("", "safe.txt", &note(&marker())).await)] }).await;
    lab.let_days_pass(owner.workspace, 400).await;
    let restored = lab.restore(&owner.back_up("firm").await, "copy").await.unwrap();
    for (person, left) in [(owner, 0), (restored, 1)] {
        person.ok(RunUpkeep {}).await;
        assert_eq!(person.ok(ListTrash {}).await.len(), left);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_missed_backup_runs_at_unlock_and_old_ones_go_unless_there_is_a_hold() {
    let lab = Lab::new().await;
    let (owner, drive) = (lab.workspace("firm").await, lab.directory("drive"));
    let files = || fs::read_dir(&drive).unwrap().count();
    let next_day = async || {
        // Backups are named by the second.
        until_past(in_milliseconds(1000)).await;
        lab.let_days_pass(owner.workspace, 1).await;
        owner.call(RunUpkeep {}).await.map_err(|error| error.code())
    };
    owner.ok(ScheduleBackups { directory: Some(lab.app.offer(vec![drive.clone()])), every_days: 1, keep: 2 }).await;
    let window = lab.another_app(|config| config.background = true);
    window.unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    eventually(async {
        while owner.ok(DescribeBackups {}).await.schedule.unwrap().next < in_milliseconds(3_600_000) {
            until_past(in_milliseconds(50)).await;
        }
    })
    .await;
    window.app.lock_all().await;
    owner.ok(RunUpkeep {}).await;
    assert_eq!(files(), 1);

    fs::rename(&drive, lab.path("unplugged")).unwrap();
    assert_eq!(next_day().await, Err(Code::Storage));
    assert!(owner.ok(DescribeBackups {}).await.failure.is_some());
    fs::rename(lab.path("unplugged"), &drive).unwrap();
    assert_eq!((next_day().await, next_day().await, files()), (Ok(()), Ok(()), 2));
    owner.ok(SetHold { held: true }).await;
    assert_eq!((next_day().await, files()), (Ok(()), 3));

    let backups = owner.ok(DescribeBackups {}).await;
    assert!(backups.failure.is_none() && backups.known.len() == 3);
    let restored = lab.restore(backups.known[0].path.as_ref(), "copy").await.unwrap();
    assert!(restored.ok(DescribeBackups {}).await.schedule.is_none());
}
