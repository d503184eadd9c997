//! What "erase what came from it" takes, and who may erase.

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_later_answer_goes_only_if_it_repeats_something_or_the_administrator_says_so() {
    for erase_descendants in [false, true] {
        let (lab, secret) = (Lab::new().await, marker());
        let owner = lab.workspace("firm").await;
        let text = format!("The code of the archive safe is {secret}, says Halden of the embezzlement.");
        let (ana, document) = (owner.invite("ana").await, owner.add("", "safe.txt", &text).await);
        owner.share(&ana, document).await;
        ana.ask(QUESTION).await;
        let conversation = owner.ask(QUESTION).await.conversation_id;
        for reply in
            [&*format!("It was {secret}."), "Ask Halden.", "It concerns embezzlement.", "Good morning to you [1]."]
        {
            lab.echo.say(reply);
            owner.follow_up(conversation, "Hello").await;
        }
        let message = owner.messages(conversation).await.pop().unwrap();
        owner
            .ok(AddMemory { text: "I like tea.".into(), conversation: Some(conversation), message: Some(message.id) })
            .await;

        let items = vec![Item::Document(document)];
        let ErasurePreview { derived, descendants } = owner.ok(PreviewErasure { items: items.clone() }).await;
        assert_eq!((derived.conversations[0].count, derived.memories.len(), derived.others), (4, 0, 1));
        assert_eq!((descendants.conversations[0].count, descendants.memories), (1, vec!["I like tea.".into()]));
        let receipt = owner.ok(EraseItems { items, erase_derived: true, erase_descendants }).await;
        let last = if erase_descendants { Standing::Erased } else { Standing::Removed };
        let standings =
            Vec::from_iter(owner.messages(conversation).await.iter().skip(1).step_by(2).map(|answer| answer.standing));
        assert_eq!(
            (standings, receipt.derived),
            ([vec![Standing::Erased; 4], vec![last]].concat(), Some(4 + 2 * u32::from(erase_descendants)))
        );
        assert_eq!(dump(owner.ok(ListMemories {}).await).contains("tea"), !erase_descendants);
        assert!(lab.files_holding(owner.workspace, &secret).await.is_empty());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_manager_sends_a_document_to_the_trash_where_it_waits_for_an_administrator() {
    let lab = Lab::new().await;
    let (owner, other) = (lab.workspace("firm").await, lab.workspace("other").await);
    let (ana, document) = (owner.invite("ana").await, owner.add("", "lease.txt", "The lease.").await);
    owner.rule(Effect::Allow, &ana, Action::Manage, Target::Document(document)).await;
    let item = Item::Document(document);
    assert_eq!(ana.refused(DeleteDocument { document, erase_derived: false }).await, Code::Forbidden);
    assert_eq!(
        ana.refused(MoveItem { item, to: other.handle, folder: None, erase_derived: false }).await,
        Code::Forbidden
    );
    ana.ok(TrashItems { items: vec![item] }).await;
    lab.let_days_pass(owner.workspace, 100).await;
    owner.ok(RunUpkeep {}).await;
    assert!(owner.ok(ListTrash {}).await[0].awaits_administrator && other.documents().await.is_empty());
}
