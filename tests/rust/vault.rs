//! Opening a workspace, and the ways in which that fails.

use std::fs;

use sha2::{Digest, Sha256};

use crate::support::*;

async fn closed_workspace(lab: &Lab) -> WorkspaceId {
    let owner = lab.workspace("acme").await;
    owner.add("", "safe.txt", &note(&marker()).repeat(500)).await;
    owner.ok(Lock {}).await;
    owner.workspace
}

/// Tries to unlock, and checks that the attempt left every byte as it was, but for the count of failures.
async fn refusal(lab: &Lab, workspace: WorkspaceId, passphrase: &str) -> (Code, String) {
    let files = || Vec::from_iter(lab.files(workspace).into_iter().filter(|(name, _)| name != "failed-unlocks"));
    let before = files();
    let error = lab.open(Unlock { workspace, member: None, passphrase: passphrase.into() }).await.unwrap_err();
    assert!(before == files(), "{error} changed the files to {:?}", lab.files(workspace).keys());
    (error.code(), error.to_string())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_passphrase_and_an_unknown_member_get_the_same_words_and_change_nothing() {
    let lab = Lab::new().await;
    let workspace = closed_workspace(&lab).await;
    let wrong = refusal(&lab, workspace, "violet tram harbor").await;
    let unknown =
        lab.open(Unlock { workspace, member: Some("nobody".into()), passphrase: PASSPHRASE.into() }).await.unwrap_err();
    assert_eq!(wrong, (Code::WrongPassphrase, unknown.to_string()));
    assert!(lab.unlock(workspace, " OWNER ", PASSPHRASE).await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn damage_is_never_taken_for_a_wrong_passphrase_and_changes_nothing() {
    let lab = Lab::new().await;
    let workspace = closed_workspace(&lab).await;
    for (name, words) in [("keys.json", "key file"), ("data-1.db", "database")] {
        let path = lab.folder(workspace).join(name);
        let whole = fs::read(&path).unwrap();
        let mut flipped = whole.clone();
        flipped[whole.len().min(4096) - 60] ^= 1;
        for damaged in [Some(&flipped[..]), Some(&whole[..whole.len() / 2]), Some(&[]), None] {
            damaged.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
            let (code, message) = refusal(&lab, workspace, PASSPHRASE).await;
            assert!(code == Code::Damaged && message.contains(words), "{name}: {message}");
        }
        fs::write(&path, whole).unwrap();
    }
    assert!(lab.unlock(workspace, "owner", PASSPHRASE).await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_newer_key_file_or_schema_asks_for_an_update_and_changes_nothing() {
    let lab = Lab::new().await;
    let workspace = closed_workspace(&lab).await;
    let path = lab.folder(workspace).join("keys.json");
    let ours = fs::read(&path).unwrap();
    let contents = json!({ "format": 2, "slots": "of a shape that is not known yet" }).to_string();
    fs::write(&path, format!(r#"{{"sha256": "{}", "contents": {contents}}}"#, hex::encode(Sha256::digest(&contents))))
        .unwrap();
    assert_eq!(refusal(&lab, workspace, PASSPHRASE).await.0, Code::NewerFormat);
    assert_eq!(lab.open(ListWorkspaces {}).await.unwrap()[0].problem, Some(Code::NewerFormat));

    fs::write(&path, ours).unwrap();
    lab.tamper(workspace, "PRAGMA user_version = 99").await;
    assert_eq!(refusal(&lab, workspace, PASSPHRASE).await.0, Code::NewerFormat);
}

#[tokio::test(flavor = "multi_thread")]
async fn only_the_name_of_a_workspace_can_be_read_on_disk() {
    let lab = Lab::new().await;
    let [name, file, secret, said, member] = [(); 5].map(|()| marker());
    let owner = lab.workspace(&name).await;
    owner.invite(&member).await;
    owner.add("", &format!("{file}.txt"), &note(&secret)).await;
    assert!(owner.ask(&format!("{QUESTION} {said}")).await.message.text.contains(&secret));
    let on_disk: Vec<u8> = lab.files(owner.workspace).into_values().flatten().collect();
    assert!(holds(&on_disk, &name));
    for hidden in [&file, &secret, &said, &member, PASSPHRASE, "CREATE TABLE"] {
        assert!(!holds(&on_disk, hidden), "{hidden}");
    }
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn other_os_users_can_reach_no_file_of_a_workspace() {
    use std::os::unix::fs::PermissionsExt;
    let lab = Lab::new().await;
    let owner = lab.workspace("acme").await;
    owner.invite("ana").await;
    let folder = lab.folder(owner.workspace);
    for path in
        [&lab.config.home, &folder, &folder.join("keys.json"), &folder.join("data-2.db"), &folder.join("data-2.db-wal")]
    {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_workspace_leaves_nothing_behind() {
    let lab = Lab::new().await;
    let acme = lab.workspace("Acme").await;
    for (name, passphrase) in [(" ACME ", PASSPHRASE), ("", PASSPHRASE), ("a\nb", PASSPHRASE), ("Birch", "short")] {
        let request = CreateWorkspace { name: name.into(), colour: None, member: None, passphrase: passphrase.into() };
        assert_eq!(lab.open(request).await.unwrap_err().code(), Code::InvalidInput, "{name:?}");
    }
    let folders = fs::read_dir(lab.config.home.join("workspaces"))
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), 1);

    let birch = lab.workspace("Birch").await;
    assert_eq!(birch.send("update_workspace", json!({ "name": "acme" })).await, Err(Code::InvalidInput));
    acme.send("update_workspace", json!({ "name": "Cedar", "colour": "red" })).await.unwrap();
    let listed = lab.open(ListWorkspaces {}).await.unwrap();
    assert_eq!(
        listed.iter().map(|one| (one.name.as_str(), one.colour)).collect::<Vec<_>>(),
        [("Birch", Colour::Violet), ("Cedar", Colour::Red)]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unlock_that_a_lock_overtakes_opens_nothing() {
    let lab = Lab::new().await;
    let workspace = lab.workspace("firm").await.workspace;
    let (unlocked, ()) = tokio::join!(biased; lab.unlock(workspace, "owner", PASSPHRASE), lab.app.lock_all());
    assert!(unlocked.err() == Some(Code::Locked) && lab.app.sessions().is_empty());
}
