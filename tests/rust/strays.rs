//! A backup, a restore or an export that is killed leaves no copy past the next start.

#![cfg(unix)]

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs as the child of the tests beside it"]
async fn work_until_a_step() {
    let [home, file, work, fatal] = ["HOME_AT", "FILE", "WORK", "KILL_AT"].map(|name| std::env::var(name).unwrap());
    let lab = Lab::new().await.another_app(|config| config.home = home.into());
    let owner = lab.unlock(lab.open(ListWorkspaces {}).await.unwrap()[0].id, "owner", PASSPHRASE).await.unwrap();
    let ticket = lab.app.offer(vec![file.clone().into()]);
    let kill = move |step: &str| {
        if step == fatal {
            Command::new("sh").args(["-c", "kill -KILL $PPID"]).status().unwrap();
        }
    };
    let working = async {
        match &*work {
            "restore" => drop(lab.restore(file.as_ref(), "copy").await),
            "backup" => drop(owner.call(BackUp { ticket }).await),
            _ => drop(owner.call(ExportArchive { conversations: None, format: ExportFormat::Json, ticket }).await),
        }
    };
    at_each_step(kill, Box::pin(working)).await;
}

fn kill(lab: &Lab, work: &str, file: &Path, step: &str) {
    let mut child = Command::new(std::env::current_exe().unwrap());
    child
        .args(["--ignored", "--exact", "strays::work_until_a_step"])
        .env("HOME_AT", &lab.config.home)
        .env("FILE", file);
    child.env("WORK", work).env("KILL_AT", step).env("TMPDIR", lab.directory("scratch"));
    assert_eq!(child.output().unwrap().status.signal(), Some(9), "{work} at {step}");
}

/// What is among the workspaces or on the drive, besides the workspace's own database.
fn copies(lab: &Lab, workspace: WorkspaceId, drive: &Path) -> Vec<PathBuf> {
    let inside = |folder: &Path| Vec::from_iter(std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    let folder = lab.folder(workspace);
    let others = inside(folder.parent().unwrap()).into_iter().filter(|path| path.is_dir() && *path != folder);
    let snapshots = inside(&folder).into_iter().filter(|path| path.to_str().unwrap().contains("snapshot"));
    others.chain(snapshots).chain(inside(drive)).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_kill_at_any_step_and_one_more_start_no_copy_is_left() {
    let lab = Lab::new().await;
    let (owner, drive) = (lab.workspace("firm").await, lab.directory("drive"));
    owner.add("", "safe.txt", &note(&marker())).await;
    let (backup, target) = (owner.back_up("firm").await, drive.join("new"));
    for (work, file, steps) in [
        ("restore", &backup, &["unpacked", "checked"][..]),
        ("backup", &target, &["copied", "packed"]),
        ("export", &target, &["written"]),
    ] {
        for step in steps {
            kill(&lab, work, file, step);
            assert!(!copies(&lab, owner.workspace, &drive).is_empty(), "the control: {work} at {step}");
            let fresh = lab.another_app(|_| {});
            if work != "restore" {
                fresh.unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
            }
            assert_eq!(copies(&lab, owner.workspace, &drive), [""; 0].map(PathBuf::from), "{work} at {step}");
            fresh.app.lock_all().await;
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_erasure_sweeps_too_and_its_receipt_names_what_is_out_of_reach() {
    let lab = Lab::new().await;
    let (owner, drive) = (lab.workspace("firm").await, lab.directory("drive"));
    let erase = async || {
        let document = owner.add("", &format!("{}.txt", marker()), &marker()).await;
        owner.ok(DeleteDocument { document, erase_derived: false }).await
    };
    kill(&lab, "restore", &owner.back_up("firm").await, "checked");
    assert!(erase().await.complete && copies(&lab, owner.workspace, &drive).is_empty());

    kill(&lab, "backup", &drive.join("new"), "packed");
    std::fs::rename(&drive, lab.path("unplugged")).unwrap();
    let receipt = erase().await;
    let stray = receipt.copies.iter().find(|copy| copy.kind == CopyKind::Stray).unwrap();
    assert!(!receipt.complete && stray.path.as_ref().unwrap().ends_with(".partial"));
    assert!(!owner.ok(ListReceipts {}).await[0].complete);

    std::fs::rename(lab.path("unplugged"), &drive).unwrap();
    assert!(erase().await.complete && copies(&lab, owner.workspace, &drive).is_empty());
}
