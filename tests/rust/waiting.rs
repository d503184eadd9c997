//! A read waits for no writer, and a write that must wait says what for.

use std::sync::{Arc, Mutex};

use carrel_core::Sink;
use carrel_vault::Work;
use tokio::task::block_in_place;

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn reads_go_on_beside_a_stuck_import_and_their_entries_are_kept_sealed() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    let (ana, document) = (owner.invite("ana").await, owner.add("", "safe.txt", &note(&secret)).await);
    let rule = owner.share(&ana, document).await;
    let conversations = [owner.ask(QUESTION).await.conversation_id, ana.ask(QUESTION).await.conversation_id];
    // Every answer must now be judged again.
    owner.ok(ClearRule { rule }).await;
    let database = lab.database(owner.workspace).await;
    let stuck = database.write_for(Work::Import).await.unwrap();

    let other = lab.another_app(|_| {}).unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    assert!(other.finds(&secret).await && other.documents().await.len() == 1);
    other.ok(RunUpkeepIfFree {}).await;
    assert!(dump(other.messages(conversations[0]).await).contains(&secret));
    assert!(dump(other.ok(SearchHistory { query: secret.clone(), limit: None }).await).contains(&secret));
    assert!(!dump(ana.messages(conversations[1]).await).contains(&secret));
    let notes = Vec::from_iter(lab.files(owner.workspace).into_iter().filter(|(name, _)| name.contains("-note-audit")));
    assert!(notes.len() >= 5 && notes.iter().all(|(_, bytes)| !holds(bytes, "operation")));

    let (said, mut heard) = tokio::sync::mpsc::unbounded_channel();
    let (writer, sink) = (owner.clone(), Sink::new(move |news| drop(said.send(news))));
    let request = AddMemory { text: "Later.".into(), ..Default::default() };
    let writing = tokio::spawn(async move { writer.lab.app.call(Some(writer.handle), request, sink).await });
    assert!(matches!(eventually(heard.recv()).await, Some(Progress::Waiting { wait: Wait::Import })));
    drop(stuck);
    writing.await.unwrap().unwrap();
    let searches = owner.ok(ListAudit { operation: Some("search".into()), ..Default::default() }).await;
    assert_eq!(searches.len(), 1);
    assert!(!lab.files(owner.workspace).keys().any(|name| name.contains("-note-")));
    database.close().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn reading_goes_on_while_a_rotation_makes_its_copy_and_no_entry_is_lost() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    owner.add("", "safe.txt", &note(&secret)).await;
    let reader = lab.another_app(|_| {}).unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    let steps = Arc::new(Mutex::new(0));
    let (counted, query) = (steps.clone(), secret.clone());
    let search = move |step: &str| {
        if ["locked", "copied", "changed", "verified"].contains(&step) {
            assert!(block_in_place(|| tokio::runtime::Handle::current().block_on(eventually(reader.finds(&query)))));
            *counted.lock().unwrap() += 1;
        }
    };
    at_each_step(search, owner.ok(ReplaceRecoveryKey { passphrase: PASSPHRASE.into() })).await;
    let searches = owner.ok(ListAudit { operation: Some("search".into()), ..Default::default() }).await;
    assert_eq!((searches.len(), *steps.lock().unwrap()), (4, 4));
}
