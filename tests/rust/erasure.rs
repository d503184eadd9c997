//! The Trash, erasure, receipts, and deleting a workspace.

use carrel_core::ReceiptText;

use crate::support::*;

const NOWHERE: [&str; 0] = [];

fn paths(receipt: &Receipt, kind: CopyKind) -> Vec<Option<&str>> {
    receipt.copies.iter().filter(|copy| copy.kind == kind).map(|copy| copy.path.as_deref()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn no_page_and_no_frame_of_the_log_holds_what_came_from_an_erased_document() {
    let lab = Lab::with_models().await;
    let (owner, [name, secret, later, kept]) = (lab.workspace("firm").await, [(); 4].map(|()| marker()));
    let document = owner.add("cases", &format!("{name}.txt"), &note(&secret).repeat(300)).await;
    owner.add("cases", "other.txt", &format!("The garden gate is {kept}.")).await;
    let ana = owner.invite("ana").await;
    owner.share(&ana, document).await;
    owner.ok(FinishJobs {}).await;
    owner.set_context(2048).await;
    for person in [&owner, &ana] {
        let Answer { conversation_id: conversation, message, .. } = person.ask(QUESTION).await;
        person.ok(AddMemory { text: message.text, conversation: Some(conversation), message: Some(message.id) }).await;
        for _ in 0..3 {
            person.follow_up(conversation, &filler()).await;
        }
        assert!(dump(person.ok(ReadSummary { conversation }).await).contains(&secret));
    }
    owner.revise(document, &note(&later)).await;
    assert_eq!(lab.files_holding(owner.workspace, &secret).await, ["data-2.db", "data-2.db-wal"]);
    assert!(!lab.files_holding(owner.workspace, &name).await.is_empty());

    let receipt = owner.ok(DeleteDocument { document, erase_derived: true }).await;
    assert!(receipt.complete && receipt.derived > Some(2) && ReceiptText(&receipt).to_string().contains(&name));
    for erased in [&secret, &later, &name] {
        assert_eq!(lab.files_holding(owner.workspace, erased).await, NOWHERE);
    }
    assert!(!lab.files_holding(owner.workspace, &kept).await.is_empty());
    let database = lab.database(owner.workspace).await;
    let sql = "SELECT (SELECT count(*) FROM part_terms), (SELECT count(*) FROM part_vectors), (SELECT count(*) FROM spare_vectors)";
    assert_eq!(sqlx::query_as(sql).fetch_one(&mut *database.read().await.unwrap()).await.ok(), Some((1, 1, 0)));
    database.close().await;
    lab.app.lock_all().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn no_page_holds_an_erased_conversation_its_title_its_attachment_or_the_name_of_its_export() {
    let lab = Lab::new().await;
    let (owner, secrets) = (lab.workspace("firm").await, [(); 5].map(|()| marker()));
    let [said, title, file, attached, draft] = &secrets;
    owner.add("", "safe.txt", &note("blue")).await;
    let conversation = owner.ask(&format!("{QUESTION} {said}")).await.conversation_id;
    owner.attach(conversation, &format!("{file}.txt"), &note(attached)).await;
    owner.follow_up(conversation, QUESTION).await;
    owner.send("update_conversation", json!({ "conversation": conversation, "title": title })).await.unwrap();
    owner.ok(SaveDraft { conversation: Some(conversation), text: draft.clone() }).await;
    let ticket = lab.app.offer(vec![lab.path(&format!("{title}.md"))]);
    owner.ok(ExportConversation { conversation, format: ExportFormat::Markdown, ticket }).await;
    owner.ok(TrashItems { items: vec![Item::Conversation(conversation)] }).await;
    for secret in &secrets {
        assert!(!lab.files_holding(owner.workspace, secret).await.is_empty());
    }

    let receipt = owner
        .ok(EraseItems {
            items: vec![Item::Conversation(conversation)],
            erase_derived: false,
            erase_descendants: false,
        })
        .await;
    assert!(
        [format!("{title}.md"), format!("{file}.txt")]
            .iter()
            .all(|name| ReceiptText(&receipt).to_string().contains(name))
    );
    for secret in &secrets {
        assert_eq!(lab.files_holding(owner.workspace, secret).await, NOWHERE);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn what_is_in_the_trash_reaches_no_search_or_prompt_and_comes_back_whole() {
    let lab = Lab::new().await;
    let (owner, [secret, said, attached]) = (lab.workspace("firm").await, [(); 3].map(|()| marker()));
    let document = owner.add("", "safe.txt", &note(&secret)).await;
    let (staying, going) = (owner.ask(QUESTION).await.conversation_id, owner.ask(&said).await.conversation_id);
    let attachment = owner.attach(going, "attached.txt", &attached).await;
    let (before, items) =
        (dump(owner.ok(showing(going)).await), vec![Item::Document(document), Item::Conversation(going)]);
    let reached = async || {
        owner.follow_up(staying, QUESTION).await;
        let history = dump(owner.ok(SearchHistory { query: said.clone(), limit: None }).await);
        let is_attached = owner.call(ReadDocument { document: attachment, revision: None }).await.is_ok();
        [owner.finds(&secret).await, lab.echo.last_prompt().contains(&secret), history.contains(&said), is_attached]
    };

    owner.ok(TrashItems { items: items.clone() }).await;
    assert_eq!(reached().await, [false; 4]);
    assert_eq!(owner.refused(showing(going)).await, Code::NotFound);
    assert_eq!(owner.ok(ListTrash {}).await.len(), 2);
    assert!(owner.invite("ana").await.ok(ListTrash {}).await.is_empty());

    owner.ok(KeepItems { items }).await;
    assert_eq!(reached().await, [true; 4]);
    assert_eq!(dump(owner.ok(showing(going)).await), before);
    assert!(owner.ok(ListTrash {}).await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_receipt_names_the_files_that_still_hold_it_as_far_as_the_member_may_know() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    owner.back_up("before").await;
    let (document, ana) = (owner.add("", "safe.txt", &note(&marker())).await, owner.invite("ana").await);
    owner.share(&ana, document).await;
    let (own, anas) = (owner.ask(QUESTION).await.conversation_id, ana.ask(QUESTION).await.conversation_id);
    owner.export(own, ExportFormat::Html).await;
    ana.export(anas, ExportFormat::Html).await;
    let backup = owner.back_up("after").await;

    let receipt = owner.ok(DeleteDocument { document, erase_derived: false }).await;
    assert_eq!(paths(&receipt, CopyKind::Backup), [backup.to_str()]);
    assert_eq!(paths(&receipt, CopyKind::Original), [lab.path("safe.txt").to_str()]);
    assert_eq!(paths(&receipt, CopyKind::Export), [lab.path(&format!("export-{own}")).to_str(), None]);

    let hers = ana.ok(DeleteConversation { conversation: anas }).await;
    assert_eq!(paths(&hers, CopyKind::Backup), [None]);
    assert_eq!(paths(&hers, CopyKind::Export), [lab.path(&format!("export-{anas}")).to_str()]);
    let kept = ana.ok(ListReceipts {}).await;
    assert_eq!((kept.len(), kept[0].time, kept[0].erased[0].name.as_str()), (1, hers.time, ""));
    // The workspace's own receipt still knows of exports whose conversation has gone.
    owner.ok(DeleteConversation { conversation: own }).await;
    let last = owner.ok(DeleteWorkspace { passphrase: PASSPHRASE.into(), receipt: None }).await;
    assert!(paths(&last, CopyKind::Export).contains(&lab.path("").to_str()));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_saved_receipt_is_a_page_with_the_workspace_and_the_member_in_which_names_stay_text() {
    let lab = Lab::new().await;
    let owner = lab.workspace("Smith & <b>Jones").await;
    let document = owner.add("", "this & that.txt", &note(&marker())).await;
    let receipt = owner.ok(DeleteDocument { document, erase_derived: false }).await;
    let text = ReceiptText(&receipt).to_string();
    assert!(text.contains("Workspace: Smith & <b>Jones\nErased by: owner\nErased on: "), "{text}");

    let time = receipt.time.in_words();
    owner.ok(SaveReceipt { receipt, ticket: lab.app.offer(vec![lab.path("receipt.html")]) }).await;
    let page = std::fs::read_to_string(lab.path("receipt.html")).unwrap();
    for part in
        ["<!doctype html>", "Smith &amp; &lt;b&gt;Jones", "<td>owner</td>", "this &amp; that.txt", time.as_str()]
    {
        assert!(page.contains(part), "{part}");
    }

    let kept = owner.ok(ListReceipts {}).await.remove(0);
    assert_eq!(
        (kept.workspace.as_str(), kept.member.as_str(), kept.is_automatic),
        ("Smith & <b>Jones", "owner", false)
    );
    assert!(!dump(&kept).contains("that.txt"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_receipt_says_so_when_a_reader_holds_up_the_last_step() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    let (document, database) = (owner.add("", "safe.txt", &note(&secret)).await, lab.database(owner.workspace).await);
    let reader = database.read().await.unwrap();
    assert!(!owner.ok(DeleteDocument { document, erase_derived: false }).await.complete);
    assert!(!owner.ok(ListReceipts {}).await[0].complete);
    drop(reader);
    database.close().await;
    owner.ok(FinishJobs {}).await;
    assert!(owner.ok(ListReceipts {}).await[0].complete);
    assert_eq!(lab.files_holding(owner.workspace, &secret).await, NOWHERE);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_erasure_is_unfinished_while_the_database_from_before_a_rotation_cannot_be_removed() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let items = vec![Item::Document(owner.add("", "safe.txt", &note(&marker())).await)];
    // No system removes a directory as a file, as Windows removes no database that is open.
    let old = lab.folder(owner.workspace).join("data-0.db");
    std::fs::create_dir(&old).unwrap();
    assert!(!owner.ok(EraseItems { items, erase_derived: true, erase_descendants: false }).await.complete);

    std::fs::remove_dir(&old).unwrap();
    std::fs::write(&old, "let go").unwrap();
    owner.ok(FinishJobs {}).await;
    assert!(owner.ok(ListReceipts {}).await[0].complete && !old.exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn deleting_a_workspace_ends_its_sessions_everywhere_and_leaves_only_a_receipt() {
    let lab = Lab::new().await;
    let (owner, other) = (lab.workspace("firm").await, lab.workspace("other").await);
    let window =
        lab.another_app(|config| config.background = true).unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    let backup = owner.back_up("firm").await;
    let delete = |passphrase: &str, receipt: &str| DeleteWorkspace {
        passphrase: passphrase.into(),
        receipt: Some(lab.app.offer(vec![lab.path(receipt)])),
    };
    assert_eq!(owner.refused(delete("a passer-by's guess", "receipt")).await, Code::WrongPassphrase);
    assert_eq!(owner.refused(delete(PASSPHRASE, "no/such/receipt")).await, Code::Storage);
    // A second name for the key file shows what has become of its bytes.
    std::fs::hard_link(lab.folder(owner.workspace).join("keys.json"), lab.path("keys")).unwrap();

    owner.ok(delete(PASSPHRASE, "receipt")).await;
    assert!(std::fs::read_to_string(lab.path("receipt")).unwrap().contains(backup.to_str().unwrap()));
    assert!(std::fs::read(lab.path("keys")).unwrap().iter().all(|byte| *byte == 0));
    // Windows keeps the folder while the window has its database open, and the next listing removes it.
    assert!(cfg!(windows) || !lab.folder(owner.workspace).exists());
    for session in [&owner, &window] {
        assert_eq!(session.refused(ListTrash {}).await, Code::Locked);
    }
    lab.open(ListWorkspaces {}).await.unwrap();
    assert!(!lab.folder(owner.workspace).exists());
    assert_eq!(Vec::from_iter(lab.open(ListWorkspaces {}).await.unwrap().iter().map(|one| one.id)), [other.workspace]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deletion_that_was_cut_short_finishes_and_only_a_damaged_workspace_can_be_discarded() {
    let lab = Lab::new().await;
    let (cut, broken) = (lab.workspace("cut").await.workspace, lab.workspace("broken").await.workspace);
    lab.app.lock_all().await;
    std::fs::write(lab.folder(cut).with_extension("deleted"), "").unwrap();
    assert_eq!(lab.unlock(cut, "owner", PASSPHRASE).await.err(), Some(Code::NotFound));

    let discard = async |passphrase: &str| {
        let request = DiscardWorkspace { workspace: broken, member: None, passphrase: Some(passphrase.into()) };
        lab.open(request).await.map_err(|error| error.code())
    };
    assert_eq!(discard(PASSPHRASE).await, Err(Code::InvalidInput));
    std::fs::write(lab.folder(broken).join("data-1.db"), "damaged").unwrap();
    assert_eq!(discard("a passer-by's guess").await, Err(Code::WrongPassphrase));
    assert_eq!(discard(PASSPHRASE).await, Ok(()));
    assert!(lab.open(ListWorkspaces {}).await.unwrap().is_empty() && !lab.folder(cut).exists());
}
