//! A full disk and a read-only folder. Both are real: a small file system in a mount namespace of the test's own.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::*;

fn mount(options: &str, directory: &Path) {
    assert!(
        Command::new("mount").args(["-t", "tmpfs", "-o", options, "small"]).arg(directory).status().unwrap().success()
    );
}

/// Takes all the room but for about `spare` bytes.
fn fill(directory: &Path, spare: u64) {
    let mut file = fs::File::create(directory.join("filler")).unwrap();
    assert!(std::io::copy(&mut std::io::repeat(0), &mut file).is_err());
    file.set_len(file.metadata().unwrap().len().saturating_sub(spare)).unwrap();
}

fn assert_clear(what: &str, error: Option<carrel_core::Error>, causes: [&str; 2]) {
    let error = error.unwrap_or_else(|| panic!("{what} worked"));
    let is_named = causes.iter().any(|cause| error.to_string().to_lowercase().contains(cause));
    assert!(error.code() == Code::Storage && is_named, "{what}: {error}");
}

const FULL: [&str; 2] = ["disk is full", "no space"];

#[test]
fn a_full_disk_and_a_read_only_folder_give_a_clear_error_and_lose_nothing() {
    let mut child = Command::new("unshare");
    child.args(["--map-root-user", "--mount"]).arg(std::env::current_exe().unwrap());
    let output = child.args(["--ignored", "disks::in_a_namespace"]).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && report.contains("2 passed"), "{report}");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs as the child of a_full_disk_and_a_read_only_folder_give_a_clear_error_and_lose_nothing"]
async fn in_a_namespace_the_workspaces_own_disk_fails() {
    let outside = Lab::new().await;
    let disk = outside.directory("disk");
    mount("size=8m", &disk);
    let (lab, secret) = (outside.another_app(|config| config.home = disk.join("home")), marker());
    let (owner, other) = (lab.workspace("firm").await, outside.workspace("other").await);
    let document = owner.add("", "safe.txt", &note(&secret)).await;
    let (conversation, backup) = (owner.ask(QUESTION).await.conversation_id, other.back_up("other").await);
    let offer = |path: &Path| lab.app.offer(vec![path.into()]);

    fill(&disk, 0);
    let large = lab.file("large.txt", filler().repeat(500));
    assert_clear("asking", owner.call(asking(&filler(), None)).await.err(), FULL);
    assert_clear("adding", owner.call(owner.adding(large.clone(), "")).await.err(), FULL);
    assert_clear("erasing", owner.call(DeleteDocument { document, erase_derived: true }).await.err(), FULL);
    assert_clear("rotating", owner.call(ReplaceRecoveryKey { passphrase: PASSPHRASE.into() }).await.err(), FULL);
    assert_clear("backing up", owner.call(BackUp { ticket: offer(&lab.path("firm")) }).await.err(), FULL);
    let key = BackupKey::Passphrase { member: None, passphrase: PASSPHRASE.into() };
    assert_clear("restoring", lab.open(RestoreWorkspace { ticket: offer(&backup), name: None, key }).await.err(), FULL);
    // Reading goes on, and the user can take their work elsewhere.
    assert!(owner.finds(&secret).await && owner.export(conversation, ExportFormat::Markdown).await.contains(&secret));

    // With a little room, the disk fills in the middle of the work.
    fill(&disk, 200_000);
    let import = owner.ok(owner.adding(large, "")).await;
    assert_clear("reading a file", owner.call(FinishImport { import }).await.err(), FULL);
    fs::remove_file(disk.join("filler")).unwrap();
    assert_eq!(owner.finish(import).await[0].status, FileStatus::Added);

    lab.app.lock_all().await;
    mount("remount,ro", &disk);
    let unlock = Unlock { workspace: owner.workspace, member: None, passphrase: PASSPHRASE.into() };
    assert_clear("unlocking", lab.open(unlock).await.err(), ["read-only"; 2]);
    mount("remount,rw", &disk);
    let owner = lab.unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    assert!(owner.finds(&secret).await && !owner.ok(CheckWorkspace {}).await.rebuilt);
    assert_eq!((owner.conversations().await.len(), lab.open(ListWorkspaces {}).await.unwrap().len()), (1, 1));
    lab.app.lock_all().await;
    Command::new("umount").arg(&disk).status().unwrap();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs as the child of a_full_disk_and_a_read_only_folder_give_a_clear_error_and_lose_nothing"]
async fn in_a_namespace_the_disk_of_an_export_or_backup_fails() {
    let lab = Lab::new().await;
    let (owner, drive) = (lab.workspace("firm").await, lab.directory("drive"));
    let conversation = owner.ask(&filler().repeat(10)).await.conversation_id;
    mount("size=1m", &drive);
    let earlier = drive.join("earlier");
    fs::write(&earlier, "the last backup").unwrap();
    fill(&drive, 4096);
    for (options, causes) in [("remount,rw", FULL), ("remount,ro", ["read-only"; 2])] {
        mount(options, &drive);
        let ticket = || lab.app.offer_to_replace(earlier.clone());
        assert_clear("a backup", owner.call(BackUp { ticket: ticket() }).await.err(), causes);
        let export = ExportConversation { conversation, format: ExportFormat::Html, ticket: ticket() };
        assert_clear("an export", owner.call(export).await.err(), causes);
        assert_eq!(
            (fs::read_to_string(&earlier).unwrap().as_str(), fs::read_dir(&drive).unwrap().count()),
            ("the last backup", 2)
        );
    }
    assert!(owner.ok(DeleteConversation { conversation }).await.copies.is_empty());
    Command::new("umount").arg(&drive).status().unwrap();
}
