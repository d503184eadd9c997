//! Questions at the same moment, and rights that end between two stages of one.

use std::sync::{Arc, Mutex};

use carrel_core::Sink;
use futures_util::future::join_all;
use tokio::task::block_in_place;

use crate::support::*;

const STAGES: [&str; 10] =
    ["authorise", "filter", "embed", "rank", "check", "fit", "provenance", "generate", "attribute", "store"];

struct Reader {
    owner: Person,
    member: Person,
    document: DocumentId,
    secret: String,
}

/// Asks, and loses the right as `stage` ends. Gives the result, and all that was shown after the loss.
async fn ask_and_lose(reader: &Reader, stage: &'static str) -> (Result<Answer, Code>, String) {
    let (owner, rule) = (reader.owner.clone(), reader.owner.share(&reader.member, reader.document).await);
    let after_loss = Arc::new(Mutex::new(None::<String>));
    let (lost, shown) = (after_loss.clone(), after_loss.clone());
    let revoke = move |ended: &str| {
        if ended == stage && lost.lock().unwrap().is_none() {
            block_in_place(|| tokio::runtime::Handle::current().block_on(owner.ok(ClearRule { rule })));
            *lost.lock().unwrap() = Some(String::new());
        }
    };
    let sink = Sink::new(move |progress| shown.lock().unwrap().iter_mut().for_each(|text| *text += &dump(&progress)));
    let asking = reader.member.lab.app.call(Some(reader.member.handle), asking(QUESTION, None), sink);
    let result = at_each_step(revoke, asking).await.map_err(|error| error.code());
    let shown = after_loss.lock().unwrap().take().unwrap_or_else(|| panic!("there is no stage {stage}"));
    (result, shown)
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn members_of_two_workspaces_ask_at_once_with_a_revocation_after_each_stage_and_nothing_crosses() {
    let lab = Lab::with_models().await.another_app(|config| config.background = true);
    let mut readers = Vec::new();
    for workspace in ["acme", "birch"] {
        let owner = lab.workspace(workspace).await;
        for name in ["ana", "ben"] {
            let (member, secret) = (owner.invite(name).await, marker());
            let document = owner.add("", &format!("{name}.txt"), &note(&secret)).await;
            readers.push(Arc::new(Reader { owner: owner.clone(), member, document, secret }));
        }
    }

    for (position, stage) in STAGES.into_iter().enumerate() {
        let before = lab.echo.prompts().len();
        let asking =
            readers.iter().cloned().map(|reader| tokio::spawn(async move { ask_and_lose(&reader, stage).await }));
        let outcomes = join_all(asking.collect::<Vec<_>>()).await;
        let prompts: Vec<_> = lab.echo.prompts()[before..].iter().map(|prompt| markers(&prompt.join(" "))).collect();
        assert!(prompts.iter().all(|seen| seen.len() <= 1), "after {stage}, a prompt mixed members");

        let was_generated = position >= STAGES.iter().position(|stage| *stage == "generate").unwrap();
        for (reader, outcome) in readers.iter().zip(outcomes) {
            let (result, shown) = outcome.unwrap();
            // The control: where the right lasted until the model ran, the secret did reach it.
            assert_eq!(prompts.iter().any(|seen| seen.contains(&reader.secret)), was_generated, "{stage}");
            assert!(markers(&shown).is_empty(), "{stage}");
            assert!(markers(&dump(&result)).is_empty(), "{stage}");
            assert!(result.is_ok() || matches!(result, Err(Code::Withdrawn)), "{stage}: {result:?}");
            let latest = reader.member.ok(ListConversations::default()).await[0].id;
            assert!(markers(&dump(reader.member.messages(latest).await)).is_empty(), "{stage}");
        }
    }

    for reader in &readers {
        reader.owner.share(&reader.member, reader.document).await;
    }
    for (reader, answer) in readers.iter().zip(join_all(readers.iter().map(|reader| reader.member.ask(QUESTION))).await)
    {
        assert_eq!(markers(&dump(answer)), [reader.secret.clone()].into());
        reader.owner.ok(FinishJobs {}).await;
        assert!(reader.owner.documents().await.iter().all(|document| !document.indexing));
    }
    lab.app.lock_all().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn locking_during_a_slow_answer_drops_the_rest_and_keeps_the_question() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("acme").await, marker());
    owner.add("", "safe.txt", &note(&secret)).await;
    let slow = owner.ask_slowly(QUESTION).await;
    let conversation = slow.conversation;
    assert!(slow.shown.contains(&secret));
    owner.ok(Lock {}).await;
    lab.echo.hold(false);
    let (result, shown) = slow.end().await;
    assert_eq!((result.err(), shown.as_str()), (Some(Code::Locked), ""));

    let owner = lab.unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    assert_eq!(owner.messages(conversation).await.len(), 1);
    assert!(owner.ok(RetryAnswer { conversation, message: None }).await.message.text.contains(&secret));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_slow_answer_finishes_in_its_own_workspace() {
    let lab = Lab::new().await;
    let (acme, birch, secret) = (lab.workspace("acme").await, lab.workspace("birch").await, marker());
    acme.add("", "safe.txt", &note(&secret)).await;
    let slow = acme.ask_slowly(QUESTION).await;
    let conversation = slow.conversation;
    assert!(acme.ok(showing(conversation)).await.answering);
    assert_eq!(birch.refused(FollowAnswer { conversation }).await, Code::NotFound);
    assert_eq!(acme.refused(asking("And?", Some(conversation))).await, Code::InvalidInput);

    let echo = lab.echo.clone();
    let lets_go = Sink::new(move |progress| echo.hold(!dump(progress).contains(&secret)));
    eventually(lab.app.call(Some(acme.handle), FollowAnswer { conversation }, lets_go)).await.unwrap();
    assert!(acme.messages(conversation).await[1].text.contains(Echo::ENDING));
    assert!(birch.ok(ListConversations::default()).await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_that_a_revocation_overtakes_is_not_handed_out() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    let ana = owner.invite("ana").await;
    let rule = owner.share(&ana, owner.add("", "safe.txt", &note(&secret)).await).await;
    assert!(ana.finds(&secret).await);
    let revoke = move |stage: &str| {
        if stage == "check" {
            let _ = block_in_place(|| tokio::runtime::Handle::current().block_on(owner.call(ClearRule { rule })));
        }
    };
    assert!(!at_each_step(revoke, ana.finds(&secret)).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_that_changes_of_rights_keep_overtaking_fails() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    let (ana, document) = (owner.invite("ana").await, owner.add("", "safe.txt", &note(&secret)).await);
    owner.share(&ana, document).await;
    assert!(ana.finds(&secret).await);
    let sam = ana.clone();
    let change = move |stage: &str| {
        if stage == "check" {
            block_in_place(|| tokio::runtime::Handle::current().block_on(owner.share(&sam, document)));
        }
    };
    assert_eq!(at_each_step(change, ana.send("search", json!({ "query": secret }))).await, Err(Code::Withdrawn));
}

#[tokio::test(flavor = "multi_thread")]
async fn two_processes_that_ask_in_one_conversation_lose_no_exchange() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let other = lab.another_app(|_| {}).unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    let slow = owner.ask_slowly("First?").await;
    let conversation = slow.conversation;
    other.ok(UseModel { choice: ModelChoice::None }).await;
    let second = other.follow_up(conversation, "Second?").await.message.id;
    lab.echo.hold(false);
    let first = slow.end().await.0.unwrap().message.id;
    let ids: Vec<MessageId> = owner.messages(conversation).await.iter().map(|message| message.id).collect();
    assert_eq!((ids.len(), ids[1], ids[3]), (4, first, second));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn busy_sessions_cannot_hold_off_their_members_suspension() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let ana = owner.invite("ana").await;
    let searching =
        |ana: Person| tokio::spawn(async move { while ana.send("search", json!({ "query": "x" })).await.is_ok() {} });
    let searches: Vec<_> = vec![ana.clone(); 6].into_iter().map(searching).collect();
    eventually(owner.send("update_member", json!({ "member": ana.id, "suspended": true }))).await.unwrap();
    eventually(join_all(searches)).await;
}
