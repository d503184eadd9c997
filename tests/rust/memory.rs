//! Memories: who gets them, where they came from, and what a correction or a deletion reaches.

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_memory_reaches_only_its_member_in_its_workspace_and_a_correction_replaces_it_in_history_too() {
    let lab = Lab::new().await;
    let (owner, other) = (lab.workspace("firm").await, lab.workspace("other").await);
    let (ana, old, new) = (owner.invite("ana").await, marker(), marker());
    let memory = ana.remember(&format!("My parking space is {old}.")).await;
    let question = "Which parking space is mine?";
    let answer = ana.ask(question).await;
    assert!(answer.message.text.contains(&old));
    assert!(
        markers(&dump((owner.ask(question).await, other.ask(question).await, owner.ok(ListMemories {}).await)))
            .is_empty()
    );

    let saved = ana.ok(AddMemory { text: format!("My parking space is {new}."), ..Default::default() }).await;
    assert_eq!(saved.similar.unwrap().id, memory);
    ana.ok(UpdateMemory { memory: saved.id, text: None, replaces: Some(memory) }).await;
    assert_eq!(markers(&ana.follow_up(answer.conversation_id, question).await.message.text), [new.clone()].into());
    assert!(ana.messages(answer.conversation_id).await[1].text.contains(&old), "the old answer is still shown");

    ana.ok(UpdateMemory { memory: saved.id, text: Some("I have no car.".into()), replaces: None }).await;
    assert!(markers(&ana.follow_up(answer.conversation_id, question).await.message.text).is_empty());
    assert_eq!(lab.tables_holding(owner.workspace, &new).await, ["messages"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_memory_from_an_answer_keeps_its_sources_through_edits_and_after_its_conversation_is_gone() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, secret) = (owner.invite("ana").await, marker());
    let document = owner.add("", "safe.txt", &note(&secret)).await;
    let rule = owner.share(&ana, document).await;
    let conversation = ana.ask(QUESTION).await.conversation_id;
    let message = Some(ana.follow_up(conversation, "Thanks!").await.message.id);
    let memory = ana.ok(AddMemory { text: "The code.".into(), conversation: Some(conversation), message }).await.id;
    ana.ok(UpdateMemory { memory, text: Some(format!("Keep {secret}.")), replaces: None }).await;
    assert_eq!(ana.ok(ListMemories {}).await[0].origin.as_ref().unwrap().title, QUESTION);
    ana.ok(DeleteConversation { conversation }).await;
    let greeting = ana.ask("Hello").await;
    assert!(greeting.message.text.contains(&secret));

    let without_sources = ana.ok(CreateConversation { temporary: false }).await;
    ana.choose(without_sources, Sources::Chosen { folders: vec![], documents: vec![] }).await;
    assert!(markers(&ana.follow_up(without_sources, "Hello").await.message.text).is_empty());

    owner.ok(ClearRule { rule }).await;
    assert_eq!(ana.ok(ListMemories {}).await[0].standing, Standing::Withheld);
    let seen = (ana.ok(ListMemories {}).await, ana.ask("Hello").await, ana.messages(greeting.conversation_id).await);
    assert!(markers(&dump(seen)).is_empty());
    owner.ok(DeleteDocument { document, erase_derived: true }).await;
    assert!(lab.tables_holding(owner.workspace, &secret).await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_proposal_comes_from_the_members_own_words_and_is_no_memory_until_they_save_it() {
    let lab = Lab::new().await;
    let (owner, secret, old, new) = (lab.workspace("firm").await, marker(), marker(), marker());
    owner.add("", "safe.txt", &note(&secret)).await;
    let memory = owner.remember(&format!("My locker is {old}.")).await;
    let conversation = owner.ask(&format!("{QUESTION} My locker is {new}.")).await.conversation_id;
    assert!(lab.echo.last_prompt().contains(&secret));
    lab.echo.say("My locker is {}.");
    owner.ok(FinishTurn { conversation }).await;
    let [proposal] = &owner.ok(showing(conversation)).await.proposals[..] else { panic!("not one proposal") };
    assert_eq!((&proposal.text, proposal.corrects.as_ref().unwrap().id), (&format!("My locker is {new}."), memory));
    assert_eq!(markers(&owner.ask("Hello").await.message.text), [old].into());

    owner.ok(UpdateMemory { memory: proposal.id, text: None, replaces: Some(memory) }).await;
    assert_eq!(markers(&owner.ask("Hello").await.message.text), [new].into());
    assert!(owner.ok(showing(conversation)).await.proposals.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reset_erases_the_members_memories_drafts_and_attachments() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, secret) = (owner.invite("ana").await, marker());
    ana.remember(&secret).await;
    ana.ok(SaveDraft { conversation: None, text: secret.clone() }).await;
    ana.attach(ana.ok(CreateConversation { temporary: false }).await, &format!("{secret}.txt"), &secret).await;
    let tables = "copies documents drafts memories pages part_words passages pieces revisions";
    assert_eq!(lab.tables_holding(owner.workspace, &secret).await.join(" "), tables);
    owner.ok(ResetMember { member: ana.id, passphrase: PASSPHRASE.into() }).await;
    assert!(lab.tables_holding(owner.workspace, &secret).await.is_empty());
}
