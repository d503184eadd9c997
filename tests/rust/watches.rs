//! Watched folders.

use std::fs;
use std::time::Duration;

use crate::support::*;

async fn watching(lab: &Lab) -> Person {
    let owner = lab.workspace("firm").await;
    owner.ok(WatchFolder { ticket: lab.app.offer(vec![lab.directory("acme")]), folder: None }).await;
    owner
}

/// Each document's path, and its id and revision.
async fn listed(owner: &Person) -> (Vec<String>, Vec<(DocumentId, u32)>) {
    let entry =
        |document: Document| (format!("{}/{}", document.folder, document.name), (document.id, document.revision));
    owner.documents().await.into_iter().map(entry).unzip()
}

async fn scan(owner: &Person) -> (Vec<String>, Vec<(DocumentId, u32)>) {
    owner.ok(ScanWatches {}).await;
    owner.ok(FinishJobs {}).await;
    listed(owner).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_follows_additions_edits_renames_and_removals() {
    let lab = Lab::new().await;
    let owner = watching(&lab).await;
    for name in ["edited.txt", "removed.txt", "renamed.txt", "~$edited.txt", ".~lock.edited.txt#", "big.pdf.crdownload"]
    {
        lab.file(&format!("acme/{name}"), format!("This is {name}."));
    }
    let (paths, before) = scan(&owner).await;
    assert_eq!(paths, ["acme/edited.txt", "acme/removed.txt", "acme/renamed.txt"]);
    assert!(owner.ok(ListImports {}).await.is_empty());

    lab.file("acme/edited.txt", "This is edited.txt, in a second version.");
    lab.file("acme/empty.txt", "");
    fs::remove_file(lab.path("acme/removed.txt")).unwrap();
    fs::rename(lab.path("acme/renamed.txt"), lab.directory("acme/filed").join("final.txt")).unwrap();
    assert_eq!(
        scan(&owner).await,
        (vec!["acme/edited.txt".into(), "acme/filed/final.txt".into()], vec![(before[0].0, 2), before[2]])
    );
    assert_eq!(owner.ok(ListImports {}).await[0].failed, 1);

    lab.file("acme/empty.txt", "Now it has text.");
    assert_eq!(scan(&owner).await.0.len(), 3);
    assert!(owner.ok(ListImports {}).await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn moving_files_and_renaming_directories_on_disk_changes_nobodys_rights() {
    let lab = Lab::new().await;
    let (owner, [moved, stays, later]) = (watching(&lab).await, [(); 3].map(|()| marker()));
    lab.file("acme/private/moved.txt", note(&moved));
    lab.file("acme/private/stays.txt", note(&stays));
    let (ana, before) = (owner.invite("ana").await, scan(&owner).await.1);
    owner.rule(Effect::Allow, &ana, Action::Read, Target::Folder(owner.folder("acme").await)).await;
    owner.rule(Effect::Deny, &ana, Action::Read, Target::Folder(owner.folder("acme/private").await)).await;

    fs::rename(lab.path("acme/private/moved.txt"), lab.path("acme/moved.txt")).unwrap();
    fs::rename(lab.path("acme/private"), lab.path("acme/sealed")).unwrap();
    lab.file("acme/sealed/later.txt", note(&later));
    let (paths, after) = scan(&owner).await;
    assert_eq!(paths, ["acme/sealed/later.txt", "acme/sealed/moved.txt", "acme/sealed/stays.txt"]);
    assert_eq!(after[1..], before);
    assert!(ana.search(QUESTION).await.is_empty() && owner.search(QUESTION).await.len() == 3);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unplugged_drive_deletes_nothing() {
    let lab = Lab::new().await;
    let owner = watching(&lab).await;
    lab.file("acme/lease.txt", "The rent is due monthly.");
    lab.file("acme/drive/scan.txt", "This is on a drive of its own.");
    let before = scan(&owner).await;
    let is_available = async || owner.ok(ListWatches {}).await[0].available;

    fs::rename(lab.path("acme"), lab.path("away")).unwrap();
    assert!(scan(&owner).await == before && !is_available().await);
    lab.directory("acme");
    assert!(scan(&owner).await == before && !is_available().await);
    fs::remove_dir(lab.path("acme")).and_then(|()| fs::rename(lab.path("away"), lab.path("acme"))).unwrap();
    assert!(scan(&owner).await == before && is_available().await);

    // What is left of a drive that was mounted inside: an empty directory, on another device than the file was.
    fs::remove_file(lab.path("acme/drive/scan.txt")).unwrap();
    lab.tamper(owner.workspace, "UPDATE watched_files SET device = device + 1").await;
    assert_eq!(scan(&owner).await, before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_deleted_in_carrel_stays_out_until_it_is_added_by_hand() {
    let lab = Lab::new().await;
    let (owner, name) = (watching(&lab).await, marker());
    let file = lab.file(&format!("acme/{name}.txt"), "The lease of the mill.");
    let document = scan(&owner).await.1[0].0;
    assert!(lab.tables_holding(owner.workspace, &name).await.contains(&"watched_files".into()));
    owner.ok(DeleteDocument { document, erase_derived: true }).await;
    assert_eq!(lab.tables_holding(owner.workspace, &name).await, [""; 0]);

    fs::rename(file, lab.path("acme/renamed.txt")).unwrap();
    assert!(scan(&owner).await.0.is_empty());
    lab.file("acme/renamed.txt", "The lease of the mill, signed.");
    assert!(scan(&owner).await.0.is_empty());

    let again = owner.add("acme", "acme/renamed.txt", "The lease of the mill, signed.").await;
    assert_eq!(owner.documents().await[0].doubt, Some(Doubt::Erased));
    lab.file("acme/renamed.txt", "The lease of the mill, signed and followed again.");
    assert_eq!(scan(&owner).await.1, [(again, 2)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_is_still_being_written_is_left_until_it_is_whole() {
    let lab = Lab::new().await;
    let owner = watching(&lab).await;
    let (writer, (stop, stopped)) = (lab.clone(), std::sync::mpsc::channel::<()>());
    lab.file("acme/growing.txt", "Word.");
    let writing = std::thread::spawn(move || {
        for words in (2..).take_while(|_| stopped.recv_timeout(Duration::from_millis(20)).is_err()) {
            writer.file("acme/growing.txt", "Word. ".repeat(words));
        }
    });
    assert!(scan(&owner).await.0.is_empty());
    stop.send(()).unwrap();
    writing.join().unwrap();
    assert_eq!(scan(&owner).await.1[0].1, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_window_catches_up_after_unlock_and_then_follows_unasked() {
    let lab = Lab::new().await;
    let workspace = watching(&lab).await.workspace;
    lab.app.lock_all().await;
    lab.file("acme/while locked.txt", "It came while the workspace was locked.");
    let window = lab.another_app(|config| config.background = true);
    let owner = window.unlock(workspace, "owner", PASSPHRASE).await.unwrap();
    let reaches = async |count: usize| {
        while listed(&owner).await.0.len() != count {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    eventually(reaches(1)).await;
    lab.file("acme/inner/while open.txt", "It came later.");
    eventually(reaches(2)).await;
    window.app.lock_all().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_returns_keeps_its_denials_and_one_that_was_edited_in_the_trash_is_read_again() {
    let lab = Lab::new().await;
    let (owner, [secret, edited]) = (lab.workspace("firm").await, [(); 2].map(|()| marker()));
    let (ana, file) = (owner.invite("ana").await, lab.file("share/pay.txt", note(&secret)));
    lab.file("share/other.txt", "Something else.");
    owner.ok(WatchFolder { ticket: lab.app.offer(vec![lab.path("share")]), folder: None }).await;
    let scan = async || {
        for import in owner.ok(ScanWatches {}).await {
            owner.finish(import).await;
        }
    };
    scan().await;
    let document = owner.search(&secret).await[0].document_id;
    owner.rule(Effect::Allow, &ana, Action::Read, Target::Folder(owner.folder("share").await)).await;
    owner.rule(Effect::Deny, &ana, Action::Read, Target::Document(document)).await;
    for (from, to) in [(&file, &lab.path("away")), (&lab.path("away"), &file)] {
        std::fs::rename(from, to).unwrap();
        scan().await;
    }
    assert!(owner.search(&secret).await[0].document_id == document && !ana.finds(&secret).await);

    owner.ok(TrashItems { items: vec![Item::Document(document)] }).await;
    lab.file("share/pay.txt", note(&edited) + "More.");
    scan().await;
    assert!(!owner.finds(&edited).await);
    owner.ok(KeepItems { items: vec![Item::Document(document)] }).await;
    scan().await;
    assert!(owner.finds(&edited).await);
}
