//! Adding files, and arranging them in folders.

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_fails_names_its_cause_and_does_not_stop_the_others() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    for (name, contents) in [
        ("broken.pdf", &b"%PDF-1.7 and no more"[..]),
        ("empty.txt", b""),
        ("good.md", b"# Lease\n\nThe rent is due monthly."),
        ("inner/latin.txt", b"Caf\xe9 au lait"),
        ("program.exe", b"MZ\x90\x00\x03\x00\x00\x00"),
        (".git/config", b"clutter"),
        ("~$good.md", b"clutter"),
    ] {
        lab.file(&format!("client/{name}"), contents);
    }
    let ticket = lab.app.offer(vec![lab.path("client"), lab.path("missing.txt")]);
    let outcomes = owner.import(StartImport { ticket, ..owner.adding(lab.path(""), "") }).await;
    let expected = [
        Some(FileFault::Unreadable),
        Some(FileFault::NoText),
        None,
        Some(FileFault::Encoding),
        Some(FileFault::Unsupported),
        Some(FileFault::Unreadable),
    ];
    assert_eq!(outcomes.iter().map(|outcome| outcome.code).collect::<Vec<_>>(), expected);
    assert!(outcomes.iter().all(|outcome| outcome.message.is_some() == (outcome.status == FileStatus::Failed)));

    let import = owner.ok(ListImports {}).await.remove(0);
    assert_eq!((import.name.as_str(), import.state, import.files, import.failed), ("client", ImportState::Done, 6, 5));
    let encoding = Some("windows-1252".into());
    owner.ok(RetryFile { import: import.id, number: outcomes[3].number, password: None, encoding }).await;
    owner.finish(import.id).await;
    assert_eq!(owner.search("cafe").await[0].text, "Café au lait");
    let places: Vec<_> =
        owner.documents().await.into_iter().map(|document| format!("{}/{}", document.folder, document.name)).collect();
    assert_eq!(places, ["client/good.md", "client/inner/latin.txt"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_same_path_again_is_the_same_document() {
    let lab = Lab::new().await;
    let (owner, old, new) = (lab.workspace("firm").await, marker(), marker());
    let id = owner.add("", "a/safe.txt", &note(&old)).await;
    let again = async |path| {
        owner
            .import(owner.adding(path, ""))
            .await
            .into_iter()
            .map(|outcome| (outcome.status, outcome.id))
            .next()
            .unwrap()
    };
    assert_eq!(again(lab.path("a/../a/safe.txt")).await, (FileStatus::Unchanged, Some(id)));
    assert_eq!(again(lab.file("a/safe.txt", note(&new))).await, (FileStatus::Updated, Some(id)));
    assert!(owner.finds(&new).await && !owner.finds(&old).await);
    assert_eq!(again(lab.file("a/safe.txt", "")).await, (FileStatus::Failed, None));
    assert!(owner.finds(&new).await && owner.documents().await[0].revision == 2);
    assert_eq!(again(lab.file("b/safe.txt", note(&new))).await.0, FileStatus::Added);
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_link_inside_a_directory_brings_in_nothing_from_outside_it() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("acme").await, marker());
    lab.file("birch/safe.txt", note(&secret));
    lab.file("acme/lease.txt", "The rent is due monthly.");
    std::os::unix::fs::symlink(lab.path("birch"), lab.path("acme/shortcut")).unwrap();
    std::os::unix::fs::symlink(lab.path("birch/safe.txt"), lab.path("acme/to the safe.txt")).unwrap();
    let outcomes = owner.import(owner.adding(lab.path("acme"), "")).await;
    assert_eq!(
        outcomes.iter().map(|outcome| outcome.status).collect::<Vec<_>>(),
        [FileStatus::Added, FileStatus::Failed, FileStatus::Failed]
    );
    let import = owner.ok(ListImports {}).await[0].id;
    let retry = async || {
        owner.ok(RetryFile { import, number: outcomes[2].number, password: None, encoding: None }).await;
        owner.finish(import).await[2].status
    };
    assert_eq!(retry().await, FileStatus::Failed);
    let as_format_1_stored_it = "UPDATE import_files
        SET message = 'It is a link to somewhere outside the directory. Add that by itself.' WHERE status = 'failed'";
    lab.tamper(owner.workspace, as_format_1_stored_it).await;
    assert_eq!(retry().await, FileStatus::Failed);
    assert!(!owner.finds(&secret).await);
    owner.import(owner.adding(lab.path("acme/shortcut"), "")).await;
    assert!(owner.finds(&secret).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn folders_stay_a_tree() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let document = owner.add("a/b", "safe.txt", &note(&marker())).await;
    let (top, a, b, c) = (
        owner.ok(ListFolders {}).await[0].id,
        owner.folder("a").await,
        owner.folder("/a//b/").await,
        owner.folder("c").await,
    );
    for change in [
        json!({ "folder": a, "parent": b }),
        json!({ "folder": a, "parent": a }),
        json!({ "folder": top, "name": "x" }),
        json!({ "folder": a, "name": "c" }),
        json!({ "folder": a, "name": "x/y" }),
    ] {
        assert_eq!(owner.send("update_folder", change).await, Err(Code::InvalidInput));
    }
    owner.send("update_folder", json!({ "folder": b, "parent": c, "name": "d" })).await.unwrap();
    assert_eq!(owner.documents().await[0].folder, "c/d");

    assert_eq!(owner.refused(DeleteFolder { folder: b }).await, Code::InvalidInput);
    owner.ok(DeleteDocument { document, erase_derived: false }).await;
    owner.ok(DeleteFolder { folder: b }).await;
    assert_eq!(
        owner.ok(ListFolders {}).await.iter().map(|folder| folder.path.as_str()).collect::<Vec<_>>(),
        ["", "a", "c"]
    );
    assert_eq!(
        owner.ok(ExplainAccess { target: Target::Document(document) }).await.members[0].right,
        Some(Action::Manage)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_outline_needs_the_right_to_read_and_follows_the_current_revision() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    let ana = owner.invite("ana").await;
    let document = owner.add("", "lease.md", &format!("# 1. Rent\n\nIt is 900.\n\n# 2. {secret}\n\nIt is due.")).await;
    let headings = async |person: &Person| {
        let outline = person.call(ReadOutline { document }).await.map_err(|error| error.code())?;
        Ok(Vec::from_iter(outline.into_iter().map(|entry| format!("{} {}", entry.number, entry.heading))))
    };
    assert_eq!(headings(&ana).await, Err(Code::NotFound));
    owner.rule(Effect::Allow, &ana, Action::Discover, Target::Document(document)).await;
    assert_eq!(headings(&ana).await, Err(Code::Forbidden));
    owner.share(&ana, document).await;
    assert_eq!(headings(&ana).await, Ok(vec!["1 Rent".to_owned(), format!("2 {secret}")]));
    owner.revise(document, "1. Rent. It is 950.\n\n2. Term. It is a year.").await;
    assert_eq!(headings(&ana).await, Ok(vec!["1 Rent".to_owned(), "2 Term".to_owned()]));
    assert!(lab.tables_holding(owner.workspace, &secret).await.contains(&"outlines".to_owned()));
    owner.ok(DeleteDocument { document, erase_derived: false }).await;
    assert!(lab.tables_holding(owner.workspace, &secret).await.is_empty());
}
