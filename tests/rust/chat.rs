//! Everyday chat: branches, the list, titles, drafts, temporary chats, reasoning and the search of history.

use crate::support::*;

async fn texts(person: &Person, conversation: ConversationId) -> Vec<String> {
    person.messages(conversation).await.into_iter().map(|message| message.text).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_edit_and_a_regeneration_branch_off_and_every_branch_can_be_reached_again() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    lab.echo.say("Reply {n}");
    let conversation = owner.ask("one").await.conversation_id;
    owner.follow_up(conversation, "two").await;
    owner.follow_up(conversation, "three").await;
    let before = owner.messages(conversation).await;

    owner.ok(Ask { replaces: Some(before[2].id), ..asking("deux", Some(conversation)) }).await;
    assert_eq!(texts(&owner, conversation).await, ["one", "Reply 0", "deux", "Reply 3"]);
    assert!(!lab.echo.last_prompt().contains("three"));
    let edited = owner.messages(conversation).await.remove(2);
    assert_eq!(edited.alternatives, [before[2].id, edited.id]);

    let again = owner.ok(RetryAnswer { conversation, message: Some(before[1].id) }).await.message;
    assert_eq!(texts(&owner, conversation).await, ["one", "Reply 4"]);
    assert_eq!(again.alternatives, [before[1].id, again.id]);

    owner.ok(SwitchBranch { conversation, message: before[1].id }).await;
    assert_eq!(texts(&owner, conversation).await[2..], ["deux", "Reply 3"]);
    for message in [before[2].id, before[0].id] {
        owner.ok(SwitchBranch { conversation, message }).await;
        assert_eq!(texts(&owner, conversation).await[2..], ["two", "Reply 1", "three", "Reply 2"]);
    }

    let newest = owner.ok(ShowConversation { limit: Some(2), ..showing(conversation) }).await;
    assert_eq!((newest.messages[0].text.as_str(), newest.earlier), ("three", true));
    let reaching = owner.ok(ShowConversation { conversation, limit: Some(2), through: Some(before[0].id) }).await;
    assert_eq!((reaching.messages.len(), reaching.earlier), (6, false));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_short_list_keeps_the_pinned_and_asking_takes_a_conversation_out_of_the_archive() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let mut ids = Vec::new();
    for question in ["pinned", "old", "new", "archived"] {
        ids.push(owner.ask(question).await.conversation_id);
    }
    owner.ok(CreateConversation { temporary: false }).await;
    owner.send("update_conversation", json!({ "conversation": ids[0], "pinned": true })).await.unwrap();
    owner.send("update_conversation", json!({ "conversation": ids[3], "archived": true })).await.unwrap();
    let titles = async |archived, limit| -> Vec<String> {
        owner.ok(ListConversations { archived, limit }).await.into_iter().map(|entry| entry.title).collect()
    };
    assert_eq!(titles(None, None).await, ["archived", "new", "old", "pinned"]);
    assert_eq!(titles(Some(false), Some(1)).await, ["new", "pinned"]);
    assert_eq!(titles(Some(true), None).await, ["archived"]);
    owner.follow_up(ids[3], "back").await;
    assert!(titles(Some(true), None).await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn the_model_titles_a_long_question_from_that_alone_without_its_reasoning_and_never_over_a_rename() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    owner.add("", "safe.txt", &note(&secret)).await;
    let question = format!("I have been wondering about this for quite some time. {QUESTION}");
    let (conversation, renamed) =
        (owner.ask(&question).await.conversation_id, owner.ask(&question).await.conversation_id);
    assert!(lab.echo.last_prompt().contains(&secret));
    owner.send("update_conversation", json!({ "conversation": renamed, "title": "Mine" })).await.unwrap();

    lab.echo.say("<think>musing</think>Archive safe code{}");
    owner.ok(FinishJobs {}).await;
    assert_eq!(owner.ok(showing(conversation)).await.title, "Archive safe code");
    assert_eq!(owner.ok(showing(renamed)).await.title, "Mine");
}

#[tokio::test(flavor = "multi_thread")]
async fn reasoning_is_kept_apart_and_reaches_no_prompt_or_search_and_is_withheld_with_its_answer() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, thought) = (owner.invite("ana").await, marker());
    let rule = owner.share(&ana, owner.add("", "safe.txt", &note("seven")).await).await;
    lab.echo.say(&format!("<think>{thought}</think>It is seven."));
    let Answer { conversation_id: conversation, message, .. } = ana.ask(QUESTION).await;
    assert_eq!((message.reasoning.trim(), markers(&message.text).len()), (thought.as_str(), 0));
    ana.follow_up(conversation, "Why?").await;
    assert!(lab.echo.last_prompt().contains("It is seven.") && !lab.echo.last_prompt().contains(&thought));
    assert!(ana.ok(SearchHistory { query: thought.clone(), limit: None }).await.results.is_empty());
    owner.ok(ClearRule { rule }).await;
    assert!(!dump(ana.messages(conversation).await).contains(&thought));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_draft_belongs_to_its_conversation_and_member_and_goes_when_it_is_sent() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, conversation) = (owner.invite("ana").await, Some(owner.ask("Hello").await.conversation_id));
    for (conversation, text) in [(None, "new"), (conversation, "half"), (conversation, "whole")] {
        owner.ok(SaveDraft { conversation, text: text.into() }).await;
    }
    let owner = lab.unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    let drafts =
        async || [owner.ok(ReadDraft { conversation: None }).await, owner.ok(ReadDraft { conversation }).await];
    assert_eq!(drafts().await, ["new", "whole"]);
    assert_eq!(ana.ok(ReadDraft { conversation: None }).await, "");
    owner.ok(asking("whole", conversation)).await;
    assert_eq!(drafts().await, ["new", ""]);
    owner.ask("new").await;
    assert_eq!(drafts().await, ["", ""]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_temporary_chat_works_like_any_other_and_stores_no_text() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, said, secret) = (owner.invite("ana").await, marker(), marker());
    let rule = owner.share(&ana, owner.add("", "safe.txt", &note(&secret)).await).await;
    let holding_the_document = lab.tables_holding(owner.workspace, &secret).await;
    owner.set_context(4096).await;

    let conversation = ana.ok(CreateConversation { temporary: true }).await;
    let answer = ana.follow_up(conversation, &format!("My locker is {said}. {QUESTION} {QUESTION}")).await.message;
    assert!(answer.citations[0].quote.contains(&secret));
    ana.ok(SaveDraft { conversation: Some(conversation), text: said.clone() }).await;
    for _ in 0..3 {
        ana.follow_up(conversation, &filler()).await;
    }
    ana.ok(FinishJobs {}).await;
    assert!(ana.ok(ReadSummary { conversation }).await.unwrap().text.contains(&said));
    assert!(lab.tables_holding(owner.workspace, &said).await.is_empty());
    assert_eq!(lab.tables_holding(owner.workspace, &secret).await, holding_the_document);
    assert!(ana.ok(ListConversations::default()).await.is_empty());
    assert!(ana.ok(SearchHistory { query: said.clone(), limit: None }).await.results.is_empty());
    let elsewhere = lab.unlock(owner.workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
    assert_eq!(elsewhere.refused(showing(conversation)).await, Code::NotFound);

    owner.ok(ClearRule { rule }).await;
    assert_eq!(markers(&dump(ana.messages(conversation).await)), [said.clone()].into());
    // The control: the same words in an ordinary conversation are found.
    elsewhere.ask(&said).await;
    assert_eq!(lab.tables_holding(owner.workspace, &said).await, ["conversations", "messages"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn history_search_gives_the_matching_sentence_and_hidden_messages_change_nothing() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let ana = owner.invite("ana").await;
    lab.echo.say("Noted.");
    let conversation = ana.ask(&format!("{} The invoices are overdue.", filler())).await.conversation_id;
    ana.ask("Was the deposit returned?").await;
    let search = async || dump(ana.ok(SearchHistory { query: "invoice deposit".into(), limit: None }).await);
    let before = search().await;
    let first = ana.ok(SearchHistory { query: "invoice".into(), limit: None }).await.results.remove(0);
    assert_eq!((first.conversation_id, first.text.as_str()), (conversation, "The invoices are overdue."));

    let rule = owner.share(&ana, owner.add("", "safe.txt", &note("seven")).await).await;
    lab.echo.say("The deposit, the deposit.");
    for _ in 0..4 {
        ana.ask(QUESTION).await;
        owner.ask("deposit").await;
    }
    assert_ne!(search().await, before);
    owner.ok(ClearRule { rule }).await;
    assert_eq!(search().await, before);

    ana.ok(TrashItems { items: vec![Item::Conversation(ana.ask("Hello").await.conversation_id)] }).await;
    lab.tamper(owner.workspace, "UPDATE message_terms SET packed = x'00'").await;
    let ana = lab.unlock(owner.workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
    assert_eq!(dump(ana.ok(SearchHistory { query: "invoice deposit".into(), limit: None }).await), before);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_search_of_history_finds_every_message_so_far_once() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    lab.echo.say("Noted.");
    let mut conversations = Vec::new();
    for count in 1..=20 {
        match conversations.get(count / 2).filter(|_| count % 3 == 0) {
            Some(earlier) => _ = owner.follow_up(*earlier, "Was the deposit returned?").await,
            None => conversations.push(owner.ask("Is there a deposit?").await.conversation_id),
        }
        assert_eq!(owner.ok(SearchHistory { query: "deposit".into(), limit: None }).await.results.len(), count);
    }
}
