//! Moving a conversation or a document to another workspace.

use carrel_core::ReceiptText;

use crate::support::*;

fn moving(item: Item, to: &Person) -> MoveItem {
    MoveItem { item, to: to.handle, folder: None, erase_derived: true }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_conversation_crosses_as_the_preview_says_and_leaves_nothing_behind() {
    let lab = Lab::new().await;
    let (wrong, right) = (lab.workspace("wrong").await, lab.workspace("right").await);
    let [quoted, revoked, said, attached] = [(); 4].map(|()| marker());
    let ana = wrong.invite("ana").await;
    wrong.share(&ana, wrong.add("", "safe.txt", &note(&quoted)).await).await;
    let conversation = ana.ask(&format!("{QUESTION} {said}")).await.conversation_id;
    let rule =
        wrong.share(&ana, wrong.add("", "gate.txt", &format!("The garden gate opens with {revoked}.")).await).await;
    assert!(ana.follow_up(conversation, "What does the garden gate open with?").await.message.text.contains(&revoked));
    wrong.ok(ClearRule { rule }).await;
    ana.attach(conversation, "cellar.txt", &format!("The cellar key is {attached}.")).await;

    let item = Item::Conversation(conversation);
    let crossing = ana.ok(PreviewMove { item, to: right.handle, folder: None }).await;
    assert_eq!((crossing.messages, crossing.withheld), (4, 1));
    assert_eq!([crossing.quoted, crossing.attachments], [["safe.txt"], ["cellar.txt"]]);
    assert!(right.conversations().await.is_empty());

    let Item::Conversation(there) = ana.ok(moving(item, &right)).await.item else { panic!("not a conversation") };
    assert!(dump(right.messages(there).await).contains(&quoted));
    assert!(right.follow_up(there, "What is the cellar key?").await.message.text.contains(&attached));
    let quoting = wrong.documents().await.into_iter().find(|document| document.name == "safe.txt").unwrap().id;
    assert!(
        wrong
            .ok(DeleteDocument { document: quoting, erase_derived: true })
            .await
            .copies
            .iter()
            .any(|copy| copy.kind == CopyKind::Moved)
    );
    for (workspace, secret) in [(wrong.workspace, &said), (wrong.workspace, &attached), (right.workspace, &revoked)] {
        assert!(lab.files_holding(workspace, secret).await.is_empty());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_document_crosses_with_its_revisions_only_with_the_rights_at_both_ends() {
    let lab = Lab::new().await;
    let (wrong, right, [first, second]) =
        (lab.workspace("wrong").await, lab.workspace("right").await, [(); 2].map(|()| marker()));
    let document = wrong.add("", "safe.txt", &note(&first)).await;
    wrong.ask(QUESTION).await;
    wrong.revise(document, &note(&second)).await;
    let (ana, ben, item) = (wrong.invite("ana").await, right.invite("ben").await, Item::Document(document));
    wrong.rule(Effect::Allow, &ana, Action::Download, Target::Document(document)).await;
    assert_eq!(ana.refused(moving(item, &right)).await, Code::Forbidden);
    assert_eq!(wrong.refused(moving(item, &ben)).await, Code::Forbidden);
    ben.ok(Lock {}).await;
    assert_eq!(wrong.refused(moving(item, &ben)).await, Code::InvalidInput);
    assert_eq!(wrong.refused(moving(item, &ana)).await, Code::InvalidInput);
    assert!(right.documents().await.is_empty());

    wrong.send("update_document", json!({ "document": document, "state": "archived" })).await.unwrap();
    let Item::Document(there) = wrong.ok(moving(item, &right)).await.item else { panic!("not a document") };
    assert!(!right.finds(&second).await);
    right.send("update_document", json!({ "document": there, "state": "active" })).await.unwrap();
    assert!(right.finds(&second).await && !right.finds(&first).await);
    assert!(dump(right.ok(ReadDocument { document: there, revision: Some(1) }).await).contains(&first));
    for secret in [&first, &second] {
        assert!(lab.files_holding(wrong.workspace, secret).await.is_empty());
    }
    assert!(
        ReceiptText(&right.ok(DeleteDocument { document: there, erase_derived: false }).await)
            .to_string()
            .contains("safe.txt\n")
    );
}
