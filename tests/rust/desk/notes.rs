//! Pinning to a note, ordering it, and its memo.

use super::*;

/// A note with an answer, its quote, a selection and a cell, all from `document`.
async fn pinned(person: &Person, document: DocumentId, secret: &str) -> DeskId {
    let Answer { conversation_id: conversation, message: Message { id: message, .. }, .. } = person.ask(QUESTION).await;
    let ((review, column), memo) = (person.review(&[QUESTION]).await, person.new_note().await);
    for what in [
        Pinnable::Answer { conversation, message },
        Pinnable::Citation { conversation, message, number: 1 },
        Pinnable::Quote { excerpt: opening(document, note(secret).trim()) },
        Pinnable::Cell { review, document, column },
    ] {
        person.pin(memo, what).await;
    }
    // What is pinned is a copy.
    for conversation in [conversation, as_conversation(review)] {
        person.ok(DeleteConversation { conversation }).await;
    }
    memo
}

/// Each block's standing, and whether it shows the secret.
async fn standings(person: &Person, note: DeskId, secret: &str) -> Vec<(Standing, bool)> {
    let blocks = person.ok(ShowNote { note }).await.blocks;
    blocks.iter().map(|block| (block.message.standing, dump(block).contains(secret))).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn pinned_text_is_withheld_with_its_source_marked_when_that_changes_and_erased_with_it() {
    let (owner, secret) = (Lab::new().await.workspace("firm").await, marker());
    let (ana, document) = (owner.invite("ana").await, owner.add("", "safe.txt", &note(&secret)).await);
    let rule = owner.share(&ana, document).await;
    let note = pinned(&ana, document, &secret).await;
    let memo = async || xml(&ana.export_item(note, TableFormat::Docx).await);
    let kinds = Vec::from_iter(ana.ok(ShowNote { note }).await.blocks.iter().map(|block| block.head.kind));
    assert_eq!(kinds, [BlockKind::Answer, BlockKind::Quote, BlockKind::Quote, BlockKind::Cell]);
    assert_eq!(standings(&ana, note, &secret).await, [(Standing::Current, true); 4]);
    assert!(memo().await.contains(&secret));

    owner.ok(ClearRule { rule }).await;
    assert_eq!(standings(&ana, note, &secret).await, [(Standing::Withheld, false); 4]);
    assert!(!memo().await.contains(&secret) && !memo().await.contains("safe.txt"));

    owner.share(&ana, document).await;
    owner.revise(document, "The safe has been sold.").await;
    assert_eq!(standings(&ana, note, &secret).await, [(Standing::Changed, true); 4]);

    assert!(!owner.lab.files_holding(owner.workspace, &secret).await.is_empty());
    owner.ok(DeleteDocument { document, erase_derived: true }).await;
    assert_eq!(standings(&ana, note, &secret).await, [(Standing::Erased, false); 4]);
    assert!(owner.lab.files_holding(owner.workspace, &secret).await.is_empty());
    owner.ok(CheckWorkspace {}).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn blocks_are_written_moved_and_erased_and_pinned_text_cannot_be_rewritten() {
    let (owner, secret) = (Lab::new().await.workspace("firm").await, marker());
    let (document, note) = (owner.add("", "safe.txt", "The safe is shut.").await, owner.new_note().await);
    let (first, last) = (owner.write(note, &secret).await, owner.write(note, "Last").await);
    let quote = owner.pin(note, Pinnable::Quote { excerpt: opening(document, "The safe") }).await;
    let head = owner.ok(AddBlock { note, text: "Head".into(), is_heading: true, position: Some(0) }).await;
    let order = async || Vec::from_iter(owner.ok(ShowNote { note }).await.blocks.iter().map(|block| block.message.id));
    assert_eq!(order().await, [head, first, last, quote]);
    owner.ok(UpdateBlock { note, block: quote, text: None, position: Some(1) }).await;
    owner.ok(UpdateBlock { note, block: last, text: Some("At last".into()), position: None }).await;
    assert_eq!(order().await, [head, quote, first, last]);
    let rewriting = UpdateBlock { note, block: quote, text: Some("The door".into()), position: None };
    assert_eq!(owner.refused(rewriting).await, Code::InvalidInput);

    assert!(!owner.lab.files_holding(owner.workspace, &secret).await.is_empty());
    for block in [first, head, quote] {
        owner.ok(RemoveBlock { note, block }).await;
    }
    assert!(order().await == [last] && dump(owner.ok(ShowNote { note }).await).contains("At last"));
    assert!(owner.lab.files_holding(owner.workspace, &secret).await.is_empty());
    assert!(!owner.ok(CheckWorkspace {}).await.rebuilt);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_memo_has_each_reference_as_a_footnote() {
    let (owner, secret) = (Lab::new().await.workspace("firm").await, marker());
    let note = pinned(&owner, owner.add("", "safe.txt", &note(&secret)).await, &secret).await;
    owner.write(note, "So it is known.").await;
    let files = unpacked(&owner.export_item(note, TableFormat::Docx).await);
    let [text, footnotes] =
        ["word/document.xml", "word/footnotes.xml"].map(|name| String::from_utf8_lossy(&files[name]));
    assert_eq!((text.matches("<w:footnoteReference ").count(), footnotes.matches("safe.txt").count()), (4, 4));
    assert!(text.contains("So it is known.") && text.contains(&secret));
}
