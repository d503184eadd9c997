//! Files and directories that come again, under other names and at other places.

use std::fs;

use crate::support::*;

/// The owner has added `client`, which Sam reads but for `client/hr`.
async fn firm(lab: &Lab) -> (Person, Person) {
    let owner = lab.workspace("firm").await;
    let sam = owner.invite("sam").await;
    lab.file("client/hours.txt", prose(1, 50));
    lab.file("client/hr/review.txt", prose(2, 50));
    owner.add_directory("client").await;
    owner.rule(Effect::Allow, &sam, Action::Read, Target::Folder(owner.ok(ListFolders {}).await[0].id)).await;
    owner.rule(Effect::Deny, &sam, Action::Discover, Target::Folder(owner.folder("client/hr").await)).await;
    (owner, sam)
}

fn copy_client(lab: &Lab, to: &str) {
    for name in ["hours.txt", "hr/review.txt"] {
        lab.file(&format!("{to}/{name}"), fs::read(lab.path("client").join(name)).unwrap());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unchanged_file_changes_nothing_whatever_was_done_to_its_document() {
    let lab = Lab::new().await;
    let (owner, ana) = (lab.workspace("firm").await, "ana");
    let ana = owner.invite(ana).await;
    owner.send("update_member", json!({ "member": ana.id, "is_admin": true })).await.unwrap();
    (0..5).for_each(|at| drop(lab.file(&format!("client/{at}.txt"), prose(at, 50))));
    let ids = Vec::from_iter(owner.add_directory("client").await.iter().map(|file| file.id.unwrap()));
    owner.update(ids[0], json!({ "folder": owner.folder("private").await, "name": "Moved" })).await;
    owner.revise(ids[1], "Signed.").await;
    owner.ok(TrashItems { items: vec![Item::Document(ids[2])] }).await;
    owner.ok(DeleteDocument { document: ids[3], erase_derived: true }).await;
    owner.send("update_folder", json!({ "folder": owner.folder("client").await, "name": "Acme" })).await.unwrap();
    let before = dump(owner.documents().await);
    for outcomes in [owner.add_directory("client").await, ana.add_directory("client").await] {
        assert!(outcomes.iter().all(|file| file.status == FileStatus::Unchanged), "{outcomes:?}");
        assert_eq!(
            Vec::from_iter(outcomes.iter().map(|file| file.message.is_some())),
            [false, false, true, true, false]
        );
        assert_eq!(dump(owner.documents().await), before);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_changed_file_is_a_revision_unless_it_is_another_paper_or_its_document_was_renamed() {
    let lab = Lab::new().await;
    let (owner, sam) = (lab.workspace("firm").await, "sam");
    let (sam, lease) = (owner.invite(sam).await, owner.add("", "scan.txt", &prose(1, 50)).await);
    owner.share(&sam, lease).await;
    assert_eq!(owner.add("", "scan.txt", &(prose(1, 50) + " Signed.")).await, lease);
    let report = owner.add("", "scan.txt", &prose(2, 50)).await;
    owner.update(report, json!({ "name": "Report" })).await;
    let third = owner.add("", "scan.txt", &(prose(2, 50) + " Signed.")).await;
    assert!(report != lease && third != report && owner.documents().await.len() == 3);
    assert_eq!(Vec::from_iter(sam.documents().await.iter().map(|document| document.id)), [lease]);
}

#[tokio::test(flavor = "multi_thread")]
async fn two_directories_of_one_name_do_not_merge() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    for (seed, client) in (0..).zip(["acme", "birch", "acme"]) {
        lab.file(&format!("{client}/post/{}.txt", seed / 2), prose(seed, 50));
        owner.add_directory(&format!("{client}/post")).await;
    }
    assert_eq!(owner.paths().await, ["post/0.txt", "post/1.txt", "post (2)/0.txt"]);

    // Nor does one file in common make it the same directory at another place.
    fs::rename(lab.path("birch/post/0.txt"), lab.directory("cedar/post").join("0.txt")).unwrap();
    fs::remove_dir_all(lab.path("birch")).unwrap();
    lab.file("cedar/post/new.txt", prose(3, 50));
    owner.add_directory("cedar/post").await;
    assert!(owner.paths().await.contains(&"post (3)/new.txt".into()));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_directory_keeps_its_folder_on_the_same_drive_and_on_another() {
    for is_copied in [false, true] {
        let lab = Lab::new().await;
        let ((owner, sam), secret) = (firm(&lab).await, marker());
        if is_copied {
            copy_client(&lab, "archive");
            fs::remove_dir_all(lab.path("client")).unwrap();
        } else {
            fs::rename(lab.path("client"), lab.path("archive")).unwrap();
        }
        lab.file("archive/hr/new.txt", note(&secret));
        owner.watch("archive").await;
        assert_eq!(owner.paths().await, ["archive/hours.txt", "archive/hr/new.txt", "archive/hr/review.txt"]);
        assert!(owner.finds(&secret).await && sam.paths().await == ["archive/hours.txt"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_copy_of_a_denied_directory_and_a_file_picked_from_it_are_denied() {
    let lab = Lab::new().await;
    let (owner, sam) = firm(&lab).await;
    owner.add("", "client/hr/picked.txt", &prose(3, 50)).await;
    copy_client(&lab, "copy");
    lab.file("copy/hr/new.txt", prose(4, 50));
    owner.add_directory("copy").await;
    assert_eq!(
        (owner.documents().await.len(), sam.paths().await),
        (6, vec!["client/hours.txt".into(), "copy/hours.txt".into()])
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_directory_that_moves_into_a_denied_one_is_denied() {
    let lab = Lab::new().await;
    let (owner, sam) = firm(&lab).await;
    lab.file("client/post/letter.txt", prose(3, 50));
    owner.watch("client").await;
    assert_eq!(sam.documents().await.len(), 2);
    fs::rename(lab.path("client/post"), lab.path("client/hr/post")).unwrap();
    owner.scan().await;
    assert!(
        owner.paths().await.contains(&"client/hr/post/letter.txt".into()) && sam.paths().await == ["client/hours.txt"]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_scan_reports_placeholders_and_tries_a_failed_read_again() {
    let lab = Lab::new().await;
    let (owner, _) = firm(&lab).await;
    lab.file("client/.lease.txt.icloud", "A placeholder.");
    lab.file("client/film.mp4", [0; 2000]);
    let faults = Vec::from_iter(owner.watch("client").await.iter().filter_map(|file| file.code));
    assert_eq!(faults, [FileFault::Unsupported, FileFault::NotDownloaded]);

    // One comes down, and one goes up to the cloud.
    fs::rename(lab.file("client/.lease.txt.icloud", prose(3, 50)), lab.path("client/lease.txt")).unwrap();
    fs::rename(lab.path("client/hours.txt"), lab.path("client/.hours.txt.icloud")).unwrap();
    let import = owner.ok(ScanWatches {}).await[0];
    fs::rename(lab.path("client/lease.txt"), lab.path("busy")).unwrap();
    assert_eq!(owner.finish(import).await[0].code, Some(FileFault::Unreadable));
    fs::rename(lab.path("busy"), lab.path("client/lease.txt")).unwrap();
    owner.scan().await;
    assert_eq!(owner.paths().await, ["client/hours.txt", "client/lease.txt", "client/hr/review.txt"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_restore_a_missing_file_deletes_nothing_until_an_administrator_agrees() {
    let lab = Lab::new().await;
    let (owner, _) = firm(&lab).await;
    owner.watch("client").await;
    let backup = owner.back_up("last").await;
    fs::remove_file(lab.path("client/hours.txt")).unwrap();
    let copy = lab.restore(&backup, "copy").await.unwrap();
    for _ in 0..3 {
        copy.scan().await;
    }
    let watch = copy.ok(ListWatches {}).await.remove(0);
    assert_eq!((copy.documents().await.len(), watch.missing), (2, 1));
    copy.ok(SettleWatch { watch: watch.id, delete: true }).await;
    fs::remove_file(lab.path("client/hr/review.txt")).unwrap();
    copy.scan().await;
    assert_eq!(copy.ok(ListTrash {}).await.len(), 2);
}
