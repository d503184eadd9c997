//! Whatever retires a key rotates the database key. `kills.rs` interrupts that.

use std::collections::BTreeMap;
use std::fs;

use crate::support::*;

/// Whether a key file from before, with a secret from before, opens the database as it is now.
async fn old_key_file_opens(
    lab: &Lab,
    workspace: WorkspaceId,
    old: &BTreeMap<String, Vec<u8>>,
    member: &str,
    passphrase: &str,
) -> bool {
    let elsewhere = lab.another_app(|config| config.home = lab.path(&marker()));
    let folder = elsewhere.folder(workspace);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("keys.json"), &old["keys.json"]).unwrap();
    let old_name = old.keys().find(|name| name.ends_with(".db")).unwrap();
    for (name, bytes) in lab.files(workspace) {
        if let Some((_, suffix)) = name.split_once(".db") {
            fs::write(folder.join(format!("{old_name}{suffix}")), bytes).unwrap();
        }
    }
    elsewhere.unlock(workspace, member, passphrase).await.is_ok()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_removed_members_old_key_file_and_passphrase_do_not_open_the_database() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ben, passphrase) = (owner.invite("ben").await, format!("{PASSPHRASE} ben"));
    let old = lab.files(owner.workspace);
    assert!(old_key_file_opens(&lab, owner.workspace, &old, "ben", &passphrase).await);

    owner.ok(RemoveMember { member: ben.id }).await;
    assert!(!old_key_file_opens(&lab, owner.workspace, &old, "ben", &passphrase).await);
    assert_eq!(lab.unlock(owner.workspace, "ben", &passphrase).await.err(), Some(Code::WrongPassphrase));
    // On Windows the old file stays until the last session that has it open has noticed.
    assert_eq!(ben.refused(ListTrash {}).await, Code::Locked);
    assert_eq!(
        lab.files(owner.workspace).keys().filter(|name| name.ends_with(".db")).collect::<Vec<_>>(),
        ["data-3.db"]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_changed_passphrase_opens_nothing_new_and_ends_the_members_other_sessions() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    owner.add("", "safe.txt", &note(&secret)).await;
    let elsewhere = lab.another_app(|_| {}).unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    let old = lab.files(owner.workspace);
    let change = |passphrase: &str| ChangePassphrase {
        passphrase: passphrase.into(),
        new_passphrase: "amber kite window".into(),
    };
    assert_eq!(owner.refused(change("a passer-by's guess")).await, Code::WrongPassphrase);

    owner.ok(change(PASSPHRASE)).await;
    assert!(owner.finds(&secret).await);
    assert_eq!(elsewhere.refused(ListConversations::default()).await, Code::Locked);
    assert!(!old_key_file_opens(&lab, owner.workspace, &old, "owner", PASSPHRASE).await);
    assert!(lab.unlock(owner.workspace, "owner", "amber kite window").await.unwrap().finds(&secret).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_recovery_key_resets_its_holder_alone_until_it_is_replaced() {
    let lab = Lab::new().await;
    let (owner, key) = lab.workspace_and_key("firm").await;
    let (_, foreign_key) = lab.workspace_and_key("other").await;
    let (ana, conversation) = (owner.invite("ana").await, owner.ask("Hello").await.conversation_id);
    let workspace = owner.workspace;
    let recover = async |key: &Secret| {
        let request =
            Recover { member: None, workspace, recovery_key: key.clone(), new_passphrase: "amber kite window".into() };
        lab.open(request).await.map_err(|error| error.code())
    };
    assert_eq!(recover(&foreign_key).await, Err(Code::WrongPassphrase));
    assert_eq!(recover(&"AGE-SECRET-KEY-1TYPO".into()).await, Err(Code::InvalidInput));

    let recovered = Person::new(&lab, recover(&key).await.unwrap()).await;
    assert_eq!((recovered.id, recovered.messages(conversation).await.len()), (owner.id, 2));
    assert_eq!(lab.unlock(workspace, "owner", PASSPHRASE).await.err(), Some(Code::WrongPassphrase));
    ana.ok(ListConversations::default()).await;

    let new_key =
        recovered.ok(ReplaceRecoveryKey { passphrase: "amber kite window".into() }).await.recovery_key.unwrap();
    assert_eq!(recover(&key).await, Err(Code::WrongPassphrase));
    assert!(recover(&new_key).await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn writes_from_another_app_survive_rotations_under_them() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    owner.invite("ana").await;
    let ana = lab.another_app(|_| {}).unlock(owner.workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
    let rotating = tokio::spawn(async move {
        for _ in 0..4 {
            owner.ok(ReplaceRecoveryKey { passphrase: PASSPHRASE.into() }).await;
        }
    });
    let mut asked = 0;
    while !rotating.is_finished() {
        ana.ask("Hello").await;
        asked += 1;
    }
    rotating.await.unwrap();
    assert_eq!(ana.ok(ListConversations::default()).await.len(), asked);
}
