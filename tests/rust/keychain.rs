//! "Remember on this computer", against a real gnome-keyring.
#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};

use secrecy::ExposeSecret;

use crate::command_line::carrel;
use crate::desktop::Desktop;
use crate::memory_scan::{Program, prepare};
use crate::support::*;

async fn remembered(lab: &Lab, name: &str) -> Person {
    let owner = lab.workspace(name).await;
    owner.ok(RememberKey { passphrase: PASSPHRASE.into() }).await;
    owner
}

/// Whether it opens without a passphrase after a restart. The only way to fail is to ask for the passphrase.
async fn opens(owner: &Person) -> bool {
    let lab = owner.lab.another_app(|_| ());
    match lab.open(UnlockRemembered { workspace: owner.workspace }).await {
        Ok(handle) => assert_eq!(Person::new(&lab, handle).await.id, owner.id),
        Err(error) => assert_eq!(error.code(), Code::WrongPassphrase),
    }
    let opened = !lab.app.sessions().is_empty();
    lab.app.lock_all().await;
    opened
}

async fn give_passphrase(owner: &Person) {
    owner.lab.another_app(|_| ()).unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap().ok(Lock {}).await;
}

fn entry(desktop: &Desktop, owner: &Person) -> Option<String> {
    desktop.entry(&owner.workspace.to_string())
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_remembered_workspace_opens_without_its_passphrase_and_only_until_it_is_forgotten() {
    let Some(desktop) = Desktop::enter() else { return };
    let (_running, lab) = ((desktop.bus("session"), desktop.keyring().await), Lab::new().await);
    let (acme, birch) = (remembered(&lab, "acme").await, lab.workspace("birch").await);
    assert_eq!(birch.refused(RememberKey { passphrase: "not the one".into() }).await, Code::WrongPassphrase);
    assert!(opens(&acme).await && !opens(&birch).await);
    assert!(entry(&desktop, &acme).unwrap().starts_with("AGE-SECRET-KEY-1"));
    assert_eq!(entry(&desktop, &birch), None);

    acme.ok(ForgetKey {}).await;
    give_passphrase(&acme).await;
    assert!(!opens(&acme).await);
    assert_eq!(entry(&desktop, &acme), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn after_lock_all_each_needs_its_passphrase_once_across_restarts() {
    let Some(desktop) = Desktop::enter() else { return };
    let (_running, lab) = ((desktop.bus("session"), desktop.keyring().await), Lab::new().await);
    let (acme, birch) = (remembered(&lab, "acme").await, remembered(&lab, "birch").await);
    birch.ok(Lock {}).await;
    assert!(opens(&birch).await);

    lab.open(LockAll {}).await.unwrap();
    assert_eq!(acme.refused(DescribeSession {}).await, Code::Locked);
    for owner in [&acme, &birch] {
        assert!(!opens(owner).await);
        assert_eq!(entry(&desktop, owner), None);
    }
    assert!(lab.unlock(birch.workspace, "owner", "not the one").await.is_err());
    give_passphrase(&acme).await;
    assert!(opens(&acme).await && opens(&acme).await && !opens(&birch).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn without_a_keychain_the_passphrase_works_and_lock_all_and_forgetting_hold() {
    let Some(desktop) = Desktop::enter() else { return };
    let (_bus, keyring, lab) = (desktop.bus("session"), desktop.keyring().await, Lab::new().await);
    let (acme, birch) = (remembered(&lab, "acme").await, remembered(&lab, "birch").await);
    drop(keyring);
    assert!(!opens(&acme).await);
    give_passphrase(&acme).await;
    let refusal = acme.call(RememberKey { passphrase: PASSPHRASE.into() }).await.unwrap_err();
    assert!(refusal.to_string().contains("no keychain"), "{refusal}");
    let warning = birch.call(ForgetKey {}).await.unwrap_err();
    assert!(warning.to_string().contains("may still hold your key"), "{warning}");
    lab.open(LockAll {}).await.unwrap();

    let _keyring = desktop.keyring().await;
    for owner in [&acme, &birch] {
        assert!(entry(&desktop, owner).is_some() && !opens(owner).await);
        give_passphrase(owner).await;
    }
    assert!(opens(&acme).await && !opens(&birch).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_emptied_or_altered_entry_falls_back_to_the_passphrase_which_mends_it() {
    let Some(desktop) = Desktop::enter() else { return };
    let (_running, lab) = ((desktop.bus("session"), desktop.keyring().await), Lab::new().await);
    let (owner, recovery_key) = lab.workspace_and_key("acme").await;
    owner.ok(RememberKey { passphrase: PASSPHRASE.into() }).await;
    let (right, other) = (entry(&desktop, &owner).unwrap(), entry(&desktop, &remembered(&lab, "birch").await).unwrap());
    let (right, recovery_key) = (right.as_bytes(), recovery_key.0.expose_secret().as_bytes());
    let alterations: [&[&[u8]]; 5] = [&[], &[&right[..40]], &[other.as_bytes()], &[recovery_key], &[right, b"second"]];
    for secrets in alterations {
        desktop.replace_entry(&owner.workspace.to_string(), secrets);
        assert!(!opens(&owner).await);
        give_passphrase(&owner).await;
        assert!(opens(&owner).await);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_passphrase_keeps_it_remembered_and_retires_the_old_entry() {
    let Some(desktop) = Desktop::enter() else { return };
    let (_running, lab) = ((desktop.bus("session"), desktop.keyring().await), Lab::new().await);
    let (owner, recovery_key) = lab.workspace_and_key("acme").await;
    owner.ok(RememberKey { passphrase: PASSPHRASE.into() }).await;
    let old = entry(&desktop, &owner).unwrap();

    owner.ok(ChangePassphrase { passphrase: PASSPHRASE.into(), new_passphrase: "amber ferry lantern".into() }).await;
    assert!(opens(&owner).await);
    let new_passphrase = "copper kite meadow".into();
    lab.open(Recover { member: None, workspace: owner.workspace, recovery_key, new_passphrase }).await.unwrap();
    assert!(opens(&owner).await);

    desktop.replace_entry(&owner.workspace.to_string(), &[old.as_bytes()]);
    assert!(!opens(&owner).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn adding_a_member_and_deleting_the_workspace_clear_the_entry() {
    let Some(desktop) = Desktop::enter() else { return };
    let (_running, lab) = ((desktop.bus("session"), desktop.keyring().await), Lab::new().await);
    let (acme, birch) = (remembered(&lab, "acme").await, remembered(&lab, "birch").await);
    let key = entry(&desktop, &acme).unwrap();
    acme.invite("ana").await;
    assert_eq!(entry(&desktop, &acme), None);
    assert_eq!(acme.refused(RememberKey { passphrase: PASSPHRASE.into() }).await, Code::InvalidInput);

    // This is what a crash just after the new member was stored would leave.
    desktop.replace_entry(&acme.workspace.to_string(), &[key.as_bytes()]);
    let vault = carrel_vault::Vault::new(lab.config.home.join("workspaces"));
    vault.set_remembered(acme.workspace.to_string().parse().unwrap(), Some(true)).unwrap();
    assert!(!opens(&acme).await);

    assert!(entry(&desktop, &birch).is_some());
    birch.ok(DeleteWorkspace { passphrase: PASSPHRASE.into(), receipt: None }).await;
    assert_eq!(entry(&desktop, &birch), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_command_line_remembers_locks_all_and_forgets() {
    let Some(desktop) = Desktop::enter() else { return };
    let (_running, lab) = ((desktop.bus("session"), desktop.keyring().await), Lab::new().await);
    lab.workspace("acme").await.ok(Lock {}).await;
    let with_passphrase = |words: &[&str]| carrel(&lab, PASSPHRASE, words).output().unwrap().status.success();
    // In a session of its own it has no terminal to ask at.
    let without = |words: &[&str]| {
        let mut command = Command::new("setsid");
        command.arg("--wait").arg(&lab.config.program).args(words).env("CARREL_HOME", &lab.config.home);
        command.stdin(Stdio::null()).output().unwrap().status.success()
    };
    let list = ["document", "list"];
    assert!(!without(&list));
    assert!(with_passphrase(&["workspace", "remember"]) && without(&list));
    assert!(without(&["workspace", "lock-all"]) && !without(&list));
    assert!(with_passphrase(&list) && without(&list));
    assert!(without(&["workspace", "forget"]) && !without(&list));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_key_that_went_through_the_keychain_leaves_memory_at_the_lock() {
    Program::serve_if_asked().await;
    let Some(desktop) = Desktop::enter() else { return };
    let (_running, lab) = ((desktop.bus("session"), desktop.keyring().await), Lab::new().await);
    let (workspace, passphrase, secrets) = prepare(&lab).await;
    let mut program = Program::start(&lab);
    let handle = program.unlock(workspace, &passphrase).unwrap();
    program.call("remember_key", &handle, json!({ "passphrase": passphrase })).unwrap();
    program.call("lock", &handle, json!({})).unwrap();
    secrets.assert_leave(program.id());

    let handle = program.call("unlock_remembered", &Value::Null, json!({ "workspace": workspace })).unwrap();
    secrets.assert_open_in(program.id());
    program.call("lock", &handle, json!({})).unwrap();
    secrets.assert_leave(program.id());
}
