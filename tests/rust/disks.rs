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
    assert!(output.status.success() && report.contains("5 passed"), "{report}");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs as the child of a_full_disk_and_a_read_only_folder_give_a_clear_error_and_lose_nothing"]
async fn in_a_namespace_the_workspaces_own_disk_fails() {
    let outside = Lab::new().await;
    let disk = outside.directory("disk");
    mount("size=12m", &disk);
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
    assert_eq!(owner.finish(import).await[0].code, Some(FileFault::NoRoom));
    fs::remove_file(disk.join("filler")).unwrap();
    owner.ok(RetryFile { import, number: 1, password: None, encoding: None }).await;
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

/// A workspace on a disk of this size, and a way to run the binary on it.
async fn on_a_small_disk(size: &str) -> (Person, std::path::PathBuf, impl Fn(&str) -> std::process::Output + use<>) {
    let outside = Lab::new().await;
    let disk = outside.directory("disk");
    mount(&format!("size={size}"), &disk);
    let lab = outside.another_app(|config| config.home = disk.join("home"));
    let owner = lab.workspace("firm").await;
    let run = move |line: &str| {
        let mut command = crate::command_line::carrel(&lab, PASSPHRASE, &Vec::from_iter(line.split(' ')));
        command.env_remove("CARREL_LOG").output().unwrap()
    };
    (owner, disk, run)
}

fn unmount(disk: &Path) {
    Command::new("umount").arg("--lazy").arg(disk).status().unwrap();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs as the child of a_full_disk_and_a_read_only_folder_give_a_clear_error_and_lose_nothing"]
async fn in_a_namespace_a_workspace_unlocks_to_be_read_and_exported_with_no_byte_free() {
    let ((owner, disk, run), secret) = (on_a_small_disk("8m").await, marker());
    owner.add("", "safe.txt", &note(&secret)).await;
    let conversation = owner.ask(QUESTION).await.conversation_id;
    owner.folder("makes answers be judged again").await;
    owner.lab.app.lock_all().await;
    for line in [
        format!("search {secret}"),
        format!("conversation show {conversation}"),
        "workspace export --output all.zip".into(),
    ] {
        fill(&disk, 0);
        let output = run(&line);
        assert!(output.status.success(), "{line}: {output:?}");
        assert!(holds(&output.stdout, &secret) || holds(&output.stdout, "Conversations: 1. Documents: 1"), "{line}");
    }
    // A window asks for many things at once, and can write again as soon as there is room.
    let owner = owner.lab.unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    assert!(futures_util::future::join_all([(); 6].map(|()| owner.finds(&secret))).await.iter().all(|found| *found));
    fs::remove_file(disk.join("filler")).unwrap();
    assert!(run("memory add Room").status.success());
    owner.add("", "more.txt", "More.").await;
    unmount(&disk);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs as the child of a_full_disk_and_a_read_only_folder_give_a_clear_error_and_lose_nothing"]
async fn in_a_namespace_what_does_not_fit_says_where_and_how_much_and_holds_up_nothing_else() {
    let (owner, disk, run) = on_a_small_disk("20m").await;
    owner.lab.file("large.pdf", padded_pdf("A brochure.", 30_000_000));
    let output = run("--json add large.pdf");
    let refusal = &serde_json::from_slice::<Value>(&output.stdout).unwrap()[0];
    assert_eq!((output.status.code(), &refusal["code"]), (Some(1), &json!("no_room")));
    let message = refusal["message"].as_str().unwrap();
    assert!(message.contains(disk.to_str().unwrap()) && message.contains("about 62 MB"), "{message}");
    owner.lab.file("small.pdf", padded_pdf("A leaflet.", 3_000_000));
    assert!(run("add small.pdf").status.success());

    let drive = owner.lab.directory("drive");
    mount("size=4k", &drive);
    for line in ["workspace export --output drive/all.zip", "workspace backup drive/all"] {
        let output = run(&format!("--json {line}"));
        // All of standard error is the one line.
        let error: Value = serde_json::from_slice(&output.stderr).unwrap_or_else(|_| panic!("{output:?}"));
        assert_eq!((&error["code"], &error["parameters"]["directory"]), (&json!("storage"), &json!(drive)), "{error}");
        assert!(error["parameters"]["needed"].as_u64() >= Some(3) && fs::read_dir(&drive).unwrap().count() == 0);
    }
    [drive, disk].iter().for_each(|disk| unmount(disk));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs as the child of a_full_disk_and_a_read_only_folder_give_a_clear_error_and_lose_nothing"]
async fn in_a_namespace_an_erasure_needs_far_less_room_than_it_frees() {
    let (owner, disk, run) = on_a_small_disk("80m").await;
    let document = owner.add_file("large.pdf", &padded_pdf("A brochure.", 30_000_000)).await.id.unwrap();
    owner.add_file("later.pdf", &padded_pdf("A leaflet.", 5_000_000)).await;
    owner.lab.app.lock_all().await;
    fill(&disk, 4_000_000);
    let output = run(&format!("--json document delete {document} --yes"));
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["complete"], true, "{output:?}");
    assert!(fs::metadata(owner.lab.database_file(owner.workspace)).unwrap().len() < 7_000_000);
    assert!(run("workspace check").status.success());
    unmount(&disk);
}
