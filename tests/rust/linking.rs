//! One unlock opens the workspaces that a person has linked, for that person alone.

use carrel_core::OpenSession;
use secrecy::ExposeSecret;

use crate::support::*;

const OTHER: &str = "amber kite window";

/// A window, the owner of Acme in it, and Birch and Cedar, which have another passphrase and are linked with that.
async fn linked() -> (Lab, Person, [WorkspaceId; 3], Secret) {
    let lab = Lab::new().await.another_app(|config| config.is_window = true);
    let (owner, key) = lab.workspace_and_key("acme").await;
    let mut others = Vec::new();
    for name in ["birch", "cedar"] {
        let request =
            CreateWorkspace { name: name.into(), colour: None, member: Some("jo".into()), passphrase: OTHER.into() };
        others.push(Unlock { workspace: lab.open(request).await.unwrap().id, member: None, passphrase: OTHER.into() });
    }
    let ids = [owner.workspace, others[0].workspace, others[1].workspace];
    let wrong = vec![Unlock { passphrase: PASSPHRASE.into(), ..others[0].clone() }];
    for (passphrase, others) in [(PASSPHRASE, wrong), (OTHER, others.clone())] {
        assert_eq!(
            owner.refused(LinkWorkspaces { passphrase: passphrase.into(), others }).await,
            Code::WrongPassphrase
        );
    }
    assert!(owner.ok(ListLinked {}).await.is_empty());
    owner.ok(LinkWorkspaces { passphrase: PASSPHRASE.into(), others }).await;
    (lab, owner, ids, key)
}

/// Unlocks one after all were locked, and says which are open then.
async fn opened(
    lab: &Lab,
    ids: [WorkspaceId; 3],
    (at, member, passphrase): (usize, &str, &str),
) -> (Person, [bool; 3]) {
    lab.app.lock_all().await;
    let person = lab.unlock(ids[at], member, passphrase).await.unwrap();
    (person, ids.map(|id| lab.app.sessions().iter().any(|session| session.workspace == id)))
}

#[tokio::test(flavor = "multi_thread")]
async fn any_of_them_opens_and_locks_all_until_it_leaves() {
    let (lab, _, ids, _) = linked().await;
    assert_eq!(opened(&lab, ids, (0, "owner", PASSPHRASE)).await.1, [true; 3]);
    let (jo, open) = opened(&lab, ids, (2, "jo", OTHER)).await;
    assert_eq!((open, lab.app.sessions().len()), ([true; 3], 3));
    jo.ok(UnlinkWorkspace { workspace: ids[1] }).await;
    jo.ok(Lock {}).await;
    assert_eq!(Vec::from_iter(lab.app.sessions().iter().map(|session| session.workspace)), [ids[1]]);
    assert_eq!(opened(&lab, ids, (0, "owner", PASSPHRASE)).await.1, [true, false, true]);
    let (birch, open) = opened(&lab, ids, (1, "jo", OTHER)).await;
    assert_eq!(open, [false, true, false]);
    birch
        .lab
        .open(SetPreferences { preferences: Preferences { lock_on_switch: true, ..Default::default() } })
        .await
        .unwrap();
    assert_eq!(opened(&lab, ids, (0, "owner", PASSPHRASE)).await.1, [true, false, false]);
}

#[tokio::test(flavor = "multi_thread")]
async fn another_member_sees_and_opens_none_of_them() {
    let (lab, owner, ids, _) = linked().await;
    let given = format!("{PASSPHRASE} ana");
    owner.ok(AddMember { name: "ana".into(), passphrase: given.as_str().into() }).await;
    let (ana, open) = opened(&lab, ids, (0, "ana", &given)).await;
    assert!(open == [true, false, false] && ana.ok(ListLinked {}).await.is_empty());
    assert_eq!(ana.refused(UnlinkWorkspace { workspace: ids[1] }).await, Code::NotFound);
    // The owner knows her passphrase, and she could use the keychain.
    let others = vec![Unlock { workspace: ids[1], member: None, passphrase: OTHER.into() }];
    assert_eq!(ana.refused(LinkWorkspaces { passphrase: given.as_str().into(), others }).await, Code::InvalidInput);
    let (jo, open) = opened(&lab, ids, (1, "jo", OTHER)).await;
    assert_eq!((open, jo.refused(RememberKey { passphrase: OTHER.into() }).await), ([true; 3], Code::InvalidInput));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_passphrase_keeps_the_link_and_a_recovery_or_a_deletion_ends_it() {
    let (lab, owner, ids, recovery_key) = linked().await;
    let vault = carrel_vault::Vault::new(lab.config.home.join("workspaces"));
    let (workspace, member) = (ids[0].to_string().parse().unwrap(), owner.id.to_string().parse().unwrap());
    let key_of = async |passphrase: &str| carrel_vault::Linked {
        workspace,
        member,
        key_pair: vault.open_slot(workspace, None, &passphrase.into()).await.unwrap(),
    };
    let first = key_of(PASSPHRASE).await;
    assert_eq!(vault.linked_with(&first).len(), 2, "the control");
    owner.ok(ChangePassphrase { passphrase: PASSPHRASE.into(), new_passphrase: "copper fern valley".into() }).await;
    assert!(vault.linked_with(&first).is_empty());
    assert_eq!(opened(&lab, ids, (0, "owner", "copper fern valley")).await.1, [true; 3]);
    assert_eq!(opened(&lab, ids, (1, "jo", OTHER)).await.1, [true; 3]);

    let second = key_of("copper fern valley").await;
    lab.open(Recover { workspace: ids[0], member: None, recovery_key, new_passphrase: PASSPHRASE.into() })
        .await
        .unwrap();
    assert!(vault.linked_with(&second).is_empty());
    let (jo, open) = opened(&lab, ids, (1, "jo", OTHER)).await;
    assert_eq!((open, jo.ok(ListLinked {}).await.len()), ([false, true, true], 1));
    jo.ok(ChangePassphrase { passphrase: OTHER.into(), new_passphrase: "green door lantern".into() }).await;
    assert!(vault.linked_with(&second).is_empty(), "a retired key was given a new one");
    jo.ok(DeleteWorkspace { passphrase: "green door lantern".into(), receipt: None }).await;
    assert_eq!(std::fs::read_dir(vault.root().join("linked")).unwrap().count(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn one_of_them_opens_alone_on_another_computer() {
    let (lab, owner, ids, _) = linked().await;
    let elsewhere = Lab::new().await.another_app(|config| config.is_window = true);
    let restored = elsewhere.restore(&owner.back_up("backup").await, "restored").await.unwrap();
    lab.app.lock_all().await;
    std::fs::create_dir_all(elsewhere.folder(ids[1])).unwrap();
    for (name, bytes) in lab.files(ids[1]) {
        std::fs::write(elsewhere.folder(ids[1]).join(name), bytes).unwrap();
    }
    for person in [restored, elsewhere.unlock(ids[1], "jo", OTHER).await.unwrap()] {
        assert!(person.ok(ListLinked {}).await.is_empty());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_schedule_and_a_model_are_set_for_all_at_once() {
    let (lab, owner, ids, _) = linked().await;
    let directory = lab.directory("backups");
    owner.ok(ScheduleBackups { directory: Some(lab.app.offer(vec![directory.clone()])), every_days: 2, keep: 3 }).await;
    for setting in [LinkedSetting::Backups, LinkedSetting::Model] {
        let applied = owner.ok(ApplyToLinked { setting }).await;
        assert_eq!(Vec::from_iter(applied.iter().map(|one| one.problem)), [None, None]);
    }
    let model = dump(owner.ok(DescribeModel {}).await);
    for OpenSession { handle, .. } in lab.app.sessions() {
        let person = Person::new(&lab, handle).await;
        person.ok(RunUpkeep {}).await;
        let schedule = person.ok(DescribeBackups {}).await.schedule.unwrap();
        assert_eq!(
            (schedule.every_days, schedule.keep, dump(person.ok(DescribeModel {}).await)),
            (2, 3, model.clone())
        );
    }
    assert_eq!(std::fs::read_dir(&directory).unwrap().count(), ids.len());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_link_that_someone_else_has_written_for_a_member_counts_for_nothing() {
    let (lab, owner, ids, _) = linked().await;
    let vault = carrel_vault::Vault::new(lab.config.home.join("workspaces"));
    let own = vault.open_slot(ids[0].0, None, &PASSPHRASE.into()).await.unwrap();
    let files = std::fs::read_dir(vault.root().join("linked")).unwrap().map(|file| file.unwrap().path());
    let opened = |path| Some((own.decrypt(&std::fs::read_to_string(&path).unwrap())?, path));
    let (text, path) = files.filter_map(opened).next().unwrap();
    let lines = Vec::from_iter(text.expose_secret().lines());
    // All that a forger lacks is the member's own key.
    let forged = Vec::from_iter(lines.iter().copied().filter(|line| !line.starts_with(&ids[0].to_string())));
    for (lines, count) in [(forged, 0), (lines, 2)] {
        std::fs::write(&path, carrel_vault::KeyPair::encrypt_for(&own.public_key(), &lines.join("\n")).unwrap())
            .unwrap();
        assert_eq!(owner.ok(ListLinked {}).await.len(), count);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn failed_unlocks_wait_until_their_workspace_is_shown() {
    let (lab, _, ids, _) = linked().await;
    assert_eq!(lab.unlock(ids[2], "jo", "a guess").await.err(), Some(Code::WrongPassphrase));
    opened(&lab, ids, (0, "owner", PASSPHRASE)).await;
    for expected in [Some(1), None] {
        opened(&lab, ids, (0, "owner", PASSPHRASE)).await;
        let handle = lab.app.sessions().into_iter().find(|session| session.workspace == ids[2]).unwrap().handle;
        let told = Person::new(&lab, handle).await.ok(DescribeAttention {}).await.failed_unlocks;
        assert_eq!(told.map(|failed| failed.count), expected);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_suspension_ends_the_link_both_ways() {
    let (lab, owner, ids, _) = linked().await;
    let (member, given) = (owner.id, format!("{PASSPHRASE} ana"));
    let ana = owner.ok(AddMember { name: "ana".into(), passphrase: given.as_str().into() }).await;
    owner.send("update_member", json!({ "member": ana, "is_admin": true })).await.unwrap();
    let (ana, _) = opened(&lab, ids, (0, "ana", &given)).await;
    for suspended in [true, false] {
        ana.send("update_member", json!({ "member": member, "suspended": suspended })).await.unwrap();
    }
    assert_eq!(opened(&lab, ids, (0, "owner", PASSPHRASE)).await.1, [true, false, false]);
    assert_eq!(opened(&lab, ids, (1, "jo", OTHER)).await.1, [false, true, true]);
}
