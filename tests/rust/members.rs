//! Adding, suspending, resetting and removing members.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::command_line::carrel;
use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn suspension_and_removal_end_a_session_in_another_process() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    let document = owner.add("", "safe.txt", &note(&secret)).await;
    for (name, operation) in [("ana", "update_member"), ("ben", "remove_member")] {
        let member = owner.invite(name).await;
        owner.share(&member, document).await;
        let mut command =
            carrel(&lab, &format!("{PASSPHRASE} {name}"), &["--json", "--member", name, "search", "--stdin"]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut input, mut lines) =
            (process.stdin.take().unwrap(), BufReader::new(process.stdout.take().unwrap()).lines());
        let mut search = || writeln!(input, "{QUESTION}").and_then(|()| lines.next().unwrap()).unwrap();
        assert!(search().contains(&secret));

        owner.send(operation, json!({ "member": member.id, "suspended": true })).await.unwrap();
        assert_eq!(serde_json::from_str::<Value>(&search()).unwrap()["code"], "locked");
        assert_eq!(process.wait().unwrap().code(), Some(1));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_suspended_member_comes_back_with_their_conversations_but_not_their_session() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, passphrase) = (owner.invite("ana").await, format!("{PASSPHRASE} ana"));
    ana.ask("Hello").await;
    owner.send("update_member", json!({ "member": ana.id, "suspended": true })).await.unwrap();
    assert_eq!(lab.unlock(owner.workspace, "ana", &passphrase).await.err(), Some(Code::Forbidden));
    owner.send("update_member", json!({ "member": ana.id, "suspended": false })).await.unwrap();
    assert_eq!(ana.refused(ListConversations::default()).await, Code::Locked);
    assert_eq!(
        lab.unlock(owner.workspace, "ana", &passphrase).await.unwrap().ok(ListConversations::default()).await.len(),
        1
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_idle_window_is_told_of_a_change_an_expiry_and_its_members_removal() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, workspace) = (owner.invite("ana").await, owner.workspace);
    let target = Target::Document(owner.add("", "safe.txt", &note(&marker())).await);
    let window = lab.another_app(|config| config.background = true);
    let mut events = window.app.events();
    window.unlock(workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
    assert_eq!(eventually(events.recv()).await, Ok(Event::Changed { workspace }));

    let (subject, until) = (Subject::Member(ana.id), Some(in_milliseconds(3_600_000)));
    owner.ok(SetRule { subject, target, effect: Effect::Allow, action: Action::Read, until }).await;
    let until = lab.end_rules_soon(workspace).await;
    while Time::now() < until {
        assert_eq!(eventually(events.recv()).await, Ok(Event::Changed { workspace }));
    }
    owner.ok(RemoveMember { member: ana.id }).await;
    while eventually(events.recv()).await != Ok(Event::Locked { workspace }) {}
    assert!(window.app.sessions().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reset_erases_the_members_conversations_and_asks_for_a_passphrase_of_their_own() {
    let lab = Lab::new().await;
    let (owner, said) = (lab.workspace("firm").await, marker());
    let ana = owner.invite("ana").await;
    ana.ask(&format!("Remember {said}")).await;
    assert_eq!(lab.tables_holding(owner.workspace, &said).await, ["conversations", "messages"]);

    owner.ok(ResetMember { member: ana.id, passphrase: "chosen by the owner".into() }).await;
    assert!(lab.tables_holding(owner.workspace, &said).await.is_empty());
    assert_eq!(ana.refused(ListConversations::default()).await, Code::Locked);
    let ana = lab.unlock(owner.workspace, "ana", "chosen by the owner").await.unwrap();
    assert!(ana.ok(DescribeSession {}).await.must_change_passphrase);
    let same =
        ChangePassphrase { passphrase: "chosen by the owner".into(), new_passphrase: "chosen by the owner".into() };
    assert_eq!(ana.refused(same).await, Code::InvalidInput);
    ana.ok(ChangePassphrase { passphrase: "chosen by the owner".into(), new_passphrase: "chosen by ana".into() }).await;
    assert!(!ana.ok(DescribeSession {}).await.must_change_passphrase);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_last_administrator_stays() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    owner.invite("ana").await;
    let error = owner.call(RemoveMember { member: owner.id }).await.unwrap_err();
    assert!(error.to_string().contains("last administrator"));
    for change in [json!({ "member": owner.id, "is_admin": false }), json!({ "member": owner.id, "suspended": true })] {
        assert_eq!(owner.send("update_member", change).await, Err(Code::InvalidInput));
    }
    assert_eq!(
        owner.refused(AddMember { name: "ANA".into(), passphrase: PASSPHRASE.into() }).await,
        Code::InvalidInput
    );
    assert!(!lab.files(owner.workspace).contains_key("draft.db"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_recovery_key_does_not_leave_with_its_holder() {
    let lab = Lab::new().await;
    let (owner, old_key) = lab.workspace_and_key("firm").await;
    let (ana, secret) = (owner.invite("ana").await, marker());
    owner.add("", "safe.txt", &note(&secret)).await;
    owner.send("update_member", json!({ "member": ana.id, "is_admin": true })).await.unwrap();

    let new_key = ana.ok(RemoveMember { member: owner.id }).await.recovery_key.unwrap();
    let recover = |recovery_key| {
        lab.open(Recover { member: None, workspace: ana.workspace, recovery_key, new_passphrase: PASSPHRASE.into() })
    };
    assert_eq!(recover(old_key).await.unwrap_err().code(), Code::WrongPassphrase);
    let recovered = Person::new(&lab, recover(new_key).await.unwrap()).await;
    assert!(recovered.id == ana.id && recovered.finds(&secret).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_member_agrees_before_anything_of_theirs_goes_to_another_computer() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let ana = owner.invite("ana").await;
    // Nothing is ever sent to it: every question below is refused first.
    let url = "https://models.example/v1";
    let server =
        |consent| UseModel { choice: ModelChoice::Server { url: url.into(), model: "m".into(), key: None, consent } };
    assert_eq!(owner.refused(server(false)).await, Code::ConsentNeeded);
    owner.ok(server(true)).await;
    assert!(matches!(owner.ok(DescribeModel {}).await, ModelInUse::Server { consented: true, local: false, .. }));

    ana.ok(ConsentToServer { url: "https://elsewhere.example/v1".into() }).await;
    assert!(matches!(ana.ok(DescribeModel {}).await, ModelInUse::Server { consented: false, .. }));
    assert_eq!(ana.refused(asking("Hello", None)).await, Code::ConsentNeeded);
    ana.ok(ConsentToServer { url: url.into() }).await;
    assert!(matches!(ana.ok(DescribeModel {}).await, ModelInUse::Server { consented: true, .. }));
}
