//! The Trash, erasure, retention, backups and exports take in the desk, and conversations do not.

use super::*;

/// A review, a note and a chronology that each hold `secret`, and the document behind them.
async fn furnished(owner: &Person, secret: &str) -> ([DeskId; 3], DocumentId) {
    let document = owner.add("", "safe.txt", "The archive safe got its code on 3 March 2026.").await;
    let ((review, column), note) = (owner.review(&[QUESTION]).await, owner.new_note().await);
    owner.ok(DecideCell { review, document, column, ruling: Ruling::Correct { value: secret.into() } }).await;
    owner.write(note, secret).await;
    owner.pin(note, Pinnable::Cell { review, document, column }).await;
    let (chronology, _) = owner.struck_chronology().await;
    owner.ok(UpdateDeskItem { item: chronology, title: Some(secret.into()), sources: None }).await;
    ([review, note, chronology], document)
}

async fn is_stored(owner: &Person, secret: &str) -> bool {
    !owner.lab.files_holding(owner.workspace, secret).await.is_empty()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_item_goes_to_the_trash_comes_back_and_is_erased_from_every_page() {
    let (owner, secret) = (Lab::new().await.workspace("firm").await, marker());
    let (desk, _) = furnished(&owner, &secret).await;
    let items = Vec::from(desk.map(|id| Item::Conversation(as_conversation(id))));
    owner.ok(TrashItems { items: items.clone() }).await;
    assert_eq!((owner.ok(ListDesk {}).await.len(), owner.ok(ListTrash {}).await.len()), (0, 3));
    assert_eq!(owner.refused(ShowNote { note: desk[1] }).await, Code::NotFound);
    owner.ok(KeepItems { items: items.clone() }).await;
    assert!(dump(owner.table(desk[0]).await).contains(&secret) && is_stored(&owner, &secret).await);

    owner.send("erase_items", json!({ "items": items, "erase_derived": false })).await.unwrap();
    assert!(!is_stored(&owner, &secret).await && owner.ok(ListDesk {}).await.is_empty());
    assert!(!owner.ok(CheckWorkspace {}).await.rebuilt);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_documents_cells_are_erased_with_it_whether_or_not_answers_are() {
    for erase_derived in [false, true] {
        let (owner, [secret, value]) = (Lab::new().await.workspace("firm").await, [(); 2].map(|()| marker()));
        let document = owner.add("", "safe.txt", &format!("On 3 March 2026 the safe's code was {secret}.")).await;
        let (review, column) = owner.review(&[QUESTION]).await;
        owner.ok(DecideCell { review, document, column, ruling: Ruling::Correct { value: value.clone() } }).await;
        let (_, entry) = owner.struck_chronology().await;
        assert!(owner.lab.tables_holding(owner.workspace, &secret).await.contains(&"cells".into()));
        owner.ok(DeleteDocument { document, erase_derived }).await;
        for erased in [&secret, &value, &entry.key] {
            assert!(!is_stored(&owner, erased).await);
        }
        assert!(owner.table(review).await.rows.is_empty());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn retention_takes_the_desk_as_it_takes_conversations() {
    let (owner, secret) = (Lab::new().await.workspace("firm").await, marker());
    furnished(&owner, &secret).await;
    owner.ok(SetRetention { policy: RetentionPolicy { conversation_days: Some(90), ..Default::default() } }).await;
    let after = async |days| {
        owner.ok(NoteWarningsSeen {}).await;
        owner.lab.let_days_pass(owner.workspace, days).await;
        owner.ok(RunUpkeep {}).await;
        let announced = owner.ok(DescribeRetention {}).await.expiring.len();
        [owner.ok(ListDesk {}).await.len(), announced, owner.ok(ListTrash {}).await.len()]
    };
    assert_eq!([after(50).await, after(50).await, after(7).await], [[3, 0, 0], [3, 3, 0], [0, 0, 3]]);
    assert!(is_stored(&owner, &secret).await);
    assert!(after(30).await == [0; 3] && !is_stored(&owner, &secret).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_and_the_export_of_everything_hold_the_desk() {
    let (owner, secret) = (Lab::new().await.workspace("firm").await, marker());
    let ([review, note, chronology], _) = furnished(&owner, &secret).await;
    let path = owner.lab.path("all.zip");
    let ticket = owner.lab.app.offer(vec![path.clone()]);
    let exported = owner.ok(ExportArchive { conversations: None, format: ExportFormat::Json, ticket }).await;
    let files = unpacked(&std::fs::read(path).unwrap());
    assert_eq!((exported.desk, exported.conversations), (3, 0));
    assert!(["reviews/Diligence.xlsx", "notes/Memo.docx"].iter().all(|name| xml(&files[*name]).contains(&secret)));
    assert!(files.contains_key(&format!("chronologies/{secret}.xlsx")));

    let all = async |person: &Person| {
        dump((
            person.table(review).await,
            person.ok(ShowNote { note }).await,
            person.ok(ShowChronology { chronology }).await,
        ))
    };
    let restored = owner.lab.restore(&owner.back_up("firm").await, "copy").await.unwrap();
    assert_eq!(all(&restored).await, all(&owner).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_members_desk_goes_with_them() {
    let (owner, secret) = (Lab::new().await.workspace("firm").await, marker());
    let ana = owner.invite("ana").await;
    owner.rule(Effect::Allow, &ana, Action::Manage, Target::Folder(owner.ok(ListFolders {}).await[0].id)).await;
    let ([review, ..], _) = furnished(&ana, &secret).await;
    ana.ok(SaveColumnSet { review, name: secret.clone() }).await;
    assert!(is_stored(&owner, &secret).await);
    // Whoever sets another's passphrase could unlock as them.
    owner.ok(ResetMember { member: ana.id, passphrase: "amber kite window".into() }).await;
    assert_eq!(owner.lab.tables_holding(owner.workspace, &secret).await, [""; 0]);
    assert!(!is_stored(&owner, &secret).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_item_is_no_conversation_and_no_item_of_another_kind() {
    let (lab, secret) = (Lab::new().await, marker());
    let (owner, other) = (lab.workspace("firm").await, lab.workspace("other").await);
    let (desk, _) = furnished(&owner, &secret).await;
    assert!(owner.conversations().await.is_empty());
    assert!(!dump(owner.ok(SearchHistory { query: secret.clone(), limit: None }).await).contains(&secret));

    let conversation = owner.ask("Hello").await.conversation_id;
    for (id, is_conversation) in desk.map(|id| (as_conversation(id), false)).into_iter().chain([(conversation, true)]) {
        for (name, request) in [
            ("ask", json!({ "question": "Hello", "conversation": id })),
            ("show_conversation", json!({ "conversation": id })),
            ("update_conversation", json!({ "conversation": id, "title": "Other" })),
            ("move_item", json!({ "item": Item::Conversation(id), "to": other.handle, "erase_derived": false })),
        ] {
            assert_eq!(owner.send(name, request).await.err(), (!is_conversation).then_some(Code::NotFound), "{name}");
        }
    }
    let conversation = owner.ask("Hello").await.conversation_id;
    for (at, (name, field)) in
        [("show_review", "review"), ("show_note", "note"), ("show_chronology", "chronology")].into_iter().enumerate()
    {
        for id in [json!(conversation), json!(desk[(at + 1) % 3])] {
            assert_eq!(owner.send(name, json!({ field: id })).await, Err(Code::NotFound), "{name}");
        }
    }
}
