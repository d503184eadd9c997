//! Retention, the emptying of the Trash, and the hold.

use crate::support::*;

async fn after(owner: &Person, days: i64) {
    owner.lab.let_days_pass(owner.workspace, days).await;
    owner.ok(RunUpkeep {}).await;
}

/// How many of the member's items are there, announced, and in the Trash.
async fn counts(person: &Person) -> [usize; 3] {
    let there = person.conversations().await.len() + person.documents().await.len();
    [there, person.ok(DescribeRetention {}).await.expiring.len(), person.ok(ListTrash {}).await.len()]
}

#[tokio::test(flavor = "multi_thread")]
async fn retention_is_off_until_it_is_set_then_warns_and_goes_through_the_trash() {
    let lab = Lab::new().await;
    let (owner, [secret, said]) = (lab.workspace("firm").await, [(); 2].map(|()| marker()));
    let ana = owner.invite("ana").await;
    owner.add("", "safe.txt", &note(&secret)).await;
    let (kept, _) = (owner.ask("Hello").await.conversation_id, ana.ask(&said).await);
    after(&owner, 5000).await;
    assert_eq!((counts(&owner).await, counts(&ana).await), ([2, 0, 0], [1, 0, 0]));

    owner.ok(SetRetention { policy: RetentionPolicy { conversation_days: Some(90), ..Default::default() } }).await;
    for person in [&owner, &ana] {
        person.ok(NoteWarningsSeen {}).await;
    }
    after(&owner, 6).await;
    assert_eq!((counts(&owner).await, counts(&ana).await), ([2, 1, 0], [1, 1, 0]));
    owner.ok(KeepItems { items: vec![Item::Conversation(kept)] }).await;
    after(&owner, 1).await;
    assert_eq!((counts(&owner).await, counts(&ana).await), ([2, 0, 0], [0, 0, 1]));
    after(&owner, 29).await;
    assert!(!lab.files_holding(owner.workspace, &said).await.is_empty());
    after(&owner, 1).await;
    assert!(lab.files_holding(owner.workspace, &said).await.is_empty());
    assert_eq!((ana.ok(ListReceipts {}).await.len(), owner.ok(ListReceipts {}).await.len()), (1, 0));
    assert!(ana.ok(ListReceipts {}).await[0].is_automatic);

    // However long the workspace has been shut, the warning comes first.
    owner.ok(SetRetention { policy: RetentionPolicy { document_days: Some(36_000), ..Default::default() } }).await;
    lab.tamper(owner.workspace, "UPDATE workspace SET document_days = 100").await;
    after(&owner, 1000).await;
    assert_eq!(counts(&owner).await, [2, 1, 0]);
    owner.ok(NoteWarningsSeen {}).await;
    after(&owner, 7).await;
    assert!(counts(&owner).await == [1, 0, 1] && !owner.finds(&secret).await);
    after(&owner, 30).await;
    assert!(lab.files_holding(owner.workspace, &secret).await.is_empty());
    assert_eq!(owner.ok(ListReceipts {}).await.len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_member_who_has_not_seen_the_warning_loses_nothing_until_an_administrator_confirms() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let ana = owner.invite("ana").await;
    ana.ask("Hello").await;
    owner.ok(SetRetention { policy: RetentionPolicy { conversation_days: Some(1), ..Default::default() } }).await;
    for _ in 0..3 {
        owner.ok(NoteWarningsSeen {}).await;
        after(&owner, 100).await;
    }
    let unaware = owner.ok(DescribeRetention {}).await.unaware;
    assert_eq!((counts(&ana).await, &*unaware[0].name, unaware[0].conversations), ([1, 1, 0], "ana", 1));
    assert_eq!(ana.refused(WaiveWarnings { member: ana.id }).await, Code::Forbidden);
    owner.ok(WaiveWarnings { member: ana.id }).await;
    assert_eq!(counts(&ana).await, [0, 0, 1]);
}

#[tokio::test(flavor = "multi_thread")]
async fn old_audit_entries_go_out_of_sight_after_a_week_and_are_erased_a_month_later() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let state = async || {
        let listed = owner.ok(ListAudit { operation: Some("use_model".into()), ..Default::default() }).await;
        (listed.len(), lab.tables_holding(owner.workspace, "use_model").await.len())
    };
    after(&owner, 1000).await;
    owner.ok(SetRetention { policy: RetentionPolicy { audit_days: Some(30), ..Default::default() } }).await;
    assert!(state().await == (1, 1) && owner.ok(DescribeRetention {}).await.audit_limit_from.is_some());
    after(&owner, 7).await;
    assert_eq!(state().await, (0, 1));
    after(&owner, 30).await;
    assert_eq!(state().await, (0, 0));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hold_blocks_every_erasure_until_it_is_lifted() {
    let lab = Lab::new().await;
    let (owner, other) = (lab.workspace("firm").await, lab.workspace("other").await);
    let (ana, document) = (owner.invite("ana").await, owner.add("", "safe.txt", &note(&marker())).await);
    let (conversation, moving) = (owner.ask("Hello").await.conversation_id, owner.ask("Hello").await.conversation_id);
    let (attachment, memory) =
        (owner.attach(conversation, "a.txt", "Attached.").await, owner.remember("I like tea.").await);
    let erasures = [
        ("remove_attachment", json!({ "conversation": conversation, "document": attachment })),
        ("update_memory", json!({ "memory": memory, "text": "I like coffee." })),
        ("delete_memory", json!({ "memory": memory })),
        ("delete_conversation", json!({ "conversation": conversation })),
        ("delete_document", json!({ "document": document, "erase_derived": false })),
        ("erase_items", json!({ "items": [Item::Document(document)], "erase_derived": true })),
        ("move_item", json!({ "item": Item::Conversation(moving), "to": other.handle, "erase_derived": false })),
        ("reset_member", json!({ "member": ana.id, "passphrase": PASSPHRASE })),
        ("remove_member", json!({ "member": ana.id })),
        ("delete_workspace", json!({ "passphrase": PASSPHRASE })),
    ];
    let trashed = ana.ask("Hello").await.conversation_id;
    owner
        .ok(SetRetention {
            policy: RetentionPolicy { conversation_days: Some(1), document_days: Some(1), audit_days: Some(1) },
        })
        .await;
    owner.ok(SetHold { held: true }).await;
    ana.ok(TrashItems { items: vec![Item::Conversation(trashed)] }).await;
    for (name, request) in &erasures {
        assert_eq!(owner.send(name, request.clone()).await, Err(Code::Held), "{name}");
    }
    after(&owner, 100).await;
    after(&owner, 100).await;
    assert_eq!((counts(&owner).await, counts(&ana).await), ([3, 0, 0], [0, 0, 1]));
    assert!(
        dump(owner.ok(ListAudit::default()).await).contains("create_workspace")
            && other.conversations().await.is_empty()
    );

    owner.ok(SetHold { held: false }).await;
    assert_eq!((counts(&owner).await, counts(&ana).await), ([3, 3, 0], [0, 0, 1]));
    for (name, request) in erasures {
        assert!(owner.send(name, request).await.is_ok(), "{name}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn upkeep_with_nothing_due_does_not_wait_for_a_writer() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    owner.ok(TrashItems { items: vec![Item::Conversation(owner.ask("Hello").await.conversation_id)] }).await;
    owner.add("", "safe.txt", &note(&marker())).await;
    let policy = RetentionPolicy { conversation_days: Some(90), document_days: Some(90), audit_days: Some(90) };
    owner.ok(SetRetention { policy }).await;

    let database = lab.database(owner.workspace).await;
    let writer = database.write().await.unwrap();
    eventually(owner.ok(RunUpkeep {})).await;
    drop(writer);
    database.close().await;
}
