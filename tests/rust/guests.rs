//! Guest mode.

use crate::support::*;

async fn hand_over(host: &Person, document: DocumentId) -> Person {
    let until = in_milliseconds(3_600_000);
    host.ok(EnterGuestMode { targets: vec![Target::Document(document)], until }).await;
    let [carrel_core::OpenSession { handle, .. }] = host.lab.app.sessions()[..] else {
        panic!("the guest's is not the only session")
    };
    Person::new(&host.lab, handle).await
}

async fn leave(lab: &Lab, passphrase: &str) -> Result<Person, Code> {
    let handle = lab.open(LeaveGuestMode { passphrase: passphrase.into() }).await.map_err(|error| error.code())?;
    Ok(Person::new(lab, handle).await)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_guest_reads_and_asks_within_the_pass_and_leaves_no_history() {
    let lab = Lab::new().await;
    let [shown, hidden, remembered, drafted, instructed, client, asked] = [(); 7].map(|()| marker());
    let (host, other) = (lab.workspace("firm").await, lab.workspace(&client).await);
    let document = host.add("visits", "safe.txt", &note(&shown)).await;
    host.add(&hidden, "other.txt", &note(&hidden)).await;
    host.remember(&note(&remembered)).await;
    host.send("set_chat_settings", json!({ "settings": { "instructions": instructed, "temperature": 0 } }))
        .await
        .unwrap();
    let before = host.ask(QUESTION).await;
    assert_eq!(markers(&before.message.text).len(), 4);
    host.ok(SaveDraft { conversation: None, text: drafted.clone() }).await;

    let guest = hand_over(&host, document).await;
    for session in [&host, &other] {
        assert_eq!(session.refused(ListFolders {}).await, Code::Locked);
    }
    lab.echo.call_tools(&[&[
        ("search_history", json!({ "query": QUESTION })),
        ("search_documents", json!({ "query": hidden })),
    ]]);
    let answer = guest.ask(&format!("{QUESTION} {asked}")).await;
    assert_eq!(markers(&answer.message.text), [shown.clone(), asked.clone()].into());
    guest.ok(SaveDraft { conversation: None, text: asked.clone() }).await;
    let seen = dump((
        guest.ok(ListFolders {}).await,
        guest.search(QUESTION).await,
        guest.ok(ReadDraft { conversation: None }).await,
        lab.open(ListWorkspaces {}).await.unwrap(),
        lab.open(DescribeGuestMode {}).await.unwrap(),
    ));
    assert_eq!(markers(&seen), [shown].into());
    assert_eq!(guest.refused(showing(before.conversation_id)).await, Code::NotFound);
    assert!(!guest.ok(DescribeSession {}).await.is_admin);

    assert_eq!(lab.unlock(other.workspace, "owner", PASSPHRASE).await.err(), Some(Code::Forbidden));
    assert_eq!(leave(&lab, "a guest's guess").await.err(), Some(Code::WrongPassphrase));
    assert!(lab.files_holding(host.workspace, &asked).await.is_empty());
    let host = leave(&lab, PASSPHRASE).await.unwrap();
    assert_eq!(guest.refused(ListFolders {}).await, Code::Locked);
    assert_eq!((host.conversations().await.len(), host.ok(ReadDraft { conversation: None }).await), (1, drafted));
    assert_eq!(dump(&host.messages(before.conversation_id).await[1]), dump(before.message));
    assert!(host.ask("Hello").await.message.text.contains(&remembered));
    assert!(dump(lab.open(ListWorkspaces {}).await.unwrap()).contains(&client));
}

#[tokio::test(flavor = "multi_thread")]
async fn when_the_time_is_up_the_window_still_needs_the_passphrase() {
    let lab = Lab::new().await;
    let host = lab.workspace("firm").await;
    let (document, mut events) = (host.add("", "safe.txt", &note(&marker())).await, lab.app.events());
    let guest = hand_over(&host, document).await;
    while events.try_recv().is_ok() {}
    lab.tamper(host.workspace, "UPDATE passes SET until = until - 3600000").await;
    eventually(async { while !matches!(events.recv().await.unwrap(), Event::Locked { .. }) {} }).await;
    assert_eq!(guest.refused(ListFolders {}).await, Code::Locked);
    assert!(lab.open(DescribeGuestMode {}).await.unwrap().unwrap().ended);
    assert_eq!(lab.unlock(host.workspace, "owner", PASSPHRASE).await.err(), Some(Code::Forbidden));
    assert!(leave(&lab, PASSPHRASE).await.is_ok() && lab.open(DescribeGuestMode {}).await.unwrap().is_none());
}
