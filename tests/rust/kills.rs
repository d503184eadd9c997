//! Kills at random moments of each kind of work, and at each step of a rotation. The vault's own tests do the same to
//! a migration.

#![cfg(unix)]

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Instant;

use carrel_core::{App, Config, Sink};
use carrel_vault::{KeyPair, Vault};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::support::*;

/// The process that the tests below start. It works until it is killed, and says what it has begun and finished.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs as the child of the tests that kill at random"]
async fn work_until_killed() {
    let (kind, home) = (std::env::var("KIND").unwrap(), std::env::var("CARREL_HOME").unwrap());
    let lab = Lab::new().await.another_app(|config| config.home = home.clone().into());
    let workspaces = lab.open(ListWorkspaces {}).await.unwrap();
    let owner = lab.unlock(workspaces[0].id, "owner", PASSPHRASE).await.unwrap();
    let other = match kind.as_str() {
        "moving" => lab.unlock(workspaces[1].id, "owner", PASSPHRASE).await.unwrap(),
        _ => owner.clone(),
    };
    for round in 0.. {
        let secret = marker();
        let item = if kind == "asking" || (kind != "adding" && round % 2 == 0) {
            Item::Conversation(owner.ask(&secret).await.conversation_id)
        } else {
            Item::Document(owner.add("", &format!("{round}.txt"), &note(&secret)).await)
        };
        println!("\nsay stored {secret}");
        match kind.as_str() {
            "erasing" => {
                println!("say doomed {secret}");
                owner.ok(EraseItems { items: vec![item], erase_derived: true, erase_descendants: false }).await;
                println!("say erased {secret}");
            }
            "rotating" => drop(owner.send("update_member", json!({ "member": owner.id })).await.unwrap()),
            "moving" => {
                println!("say moving {secret}");
                owner.ok(MoveItem { item, to: other.handle, folder: None, erase_derived: true }).await;
                println!("say moved {secret}");
            }
            "backing up" => {
                owner.ok(BackUp { ticket: lab.app.offer_to_replace(format!("{home}/backup").into()) }).await;
                println!("say backed-up {secret}");
            }
            _ => {}
        }
        println!("say round {round}");
    }
}

/// Opens the database after a kill, checks it, and gives the markers in its messages and in its documents.
async fn contents(vault: &Vault, (workspace, key_pair): &(WorkspaceId, KeyPair)) -> BTreeSet<String> {
    let database = vault.unlock_with(workspace.to_string().parse().unwrap(), key_pair.clone()).await.unwrap();
    database.check().await.unwrap();
    let sql = "SELECT opened(text, 'messages.text', id) FROM messages WHERE role = 'user'
               UNION ALL SELECT x.text FROM passages x JOIN parts p ON p.id = x.part_id
               JOIN documents d ON d.id = p.document_id JOIN revisions r ON r.document_id = d.id JOIN originals o ON o.revision_id = r.id
               WHERE d.state = 'active'";
    let texts: Vec<String> = sqlx::query_scalar(sql).fetch_all(&mut *database.read().await.unwrap()).await.unwrap();
    database.close().await;
    markers(&texts.join(" "))
}

async fn survives_kills(kind: &str, seed: u64) {
    let (lab, mut random) = (Lab::new().await, StdRng::seed_from_u64(seed));
    let (vault, mut keys) = (Vault::new(lab.config.home.join("workspaces")), Vec::new());
    for name in ["a", "b"] {
        let id = lab.workspace(name).await.workspace;
        keys.push((id, vault.open_slot(id.to_string().parse().unwrap(), None, &PASSPHRASE.into()).await.unwrap()));
    }
    lab.app.lock_all().await;

    let (kills, mut states) = (times(6, 30), BTreeMap::<String, String>::new());
    for _ in 0..kills {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--ignored", "--exact", "--nocapture", "kills::work_until_killed"]).env("KIND", kind);
        child.env("CARREL_HOME", &lab.config.home).env("TMPDIR", lab.directory("scratch"));
        let mut child = child.stdout(Stdio::piped()).spawn().unwrap();
        let (mut lines, mut said) =
            (BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap), Vec::new());
        // The kill falls anywhere in the two rounds after the first, by how long that one took from its first word.
        let pause = tokio::task::block_in_place(|| {
            said.extend(lines.by_ref().find(|line| line.starts_with("say stored")));
            let started = Instant::now();
            said.extend(lines.by_ref().take_while(|line| line != "say round 0"));
            started.elapsed().max(std::time::Duration::from_millis(40))
        });
        tokio::time::sleep(pause.mul_f64(random.random_range(0.0..3.0))).await;
        assert!(child.try_wait().unwrap().is_none(), "the workspace did not open, or {kind} failed");
        child.kill().unwrap();
        child.wait().unwrap();
        for line in said.into_iter().chain(lines) {
            if let ["say", state, secret] = line.split(' ').collect::<Vec<_>>()[..]
                && state != "round"
            {
                states.insert(secret.into(), state.into());
            }
        }

        let (here, there) = (contents(&vault, &keys[0]).await, contents(&vault, &keys[1]).await);
        for (secret, state) in &states {
            let found = (here.contains(secret), there.contains(secret));
            let is_right = match state.as_str() {
                "doomed" => true,
                "erased" => found == (false, false),
                "moving" => found != (false, false),
                "moved" => found == (false, true),
                _ => found == (true, false),
            };
            assert!(is_right, "{kind}: {secret} was {state}, and is {found:?}");
        }
        if kind == "backing up" {
            let spare = lab.another_app(|config| config.home = lab.path(&marker()));
            let restored = spare.restore(&lab.config.home.join("backup"), "a").await.unwrap().workspace;
            spare.app.lock_all().await;
            let held =
                contents(&Vault::new(spare.config.home.join("workspaces")), &(restored, keys[0].1.clone())).await;
            assert!(states.iter().all(|(secret, state)| state != "backed-up" || held.contains(secret)));
        }
    }

    assert!(states.len() >= kills);
    let owner = lab.unlock(keys[0].0, "owner", PASSPHRASE).await.unwrap();
    assert!(!owner.ok(CheckWorkspace {}).await.rebuilt);
    assert_eq!(lab.files(owner.workspace).keys().filter(|name| name.ends_with(".db")).count(), 1);
    // An erasure that was accepted has finished, whenever it was killed.
    let left = contents(&vault, &keys[0]).await;
    let decrypted = markers(&String::from_utf8_lossy(
        &lab.decrypted(owner.workspace).await.into_values().flatten().collect::<Vec<_>>(),
    ));
    assert!(states.keys().all(|secret| left.contains(secret) || !decrypted.contains(secret)));
}

#[tokio::test(flavor = "multi_thread")]
async fn kills_while_asking_lose_nothing() {
    survives_kills("asking", 1).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn kills_while_adding_lose_nothing() {
    survives_kills("adding", 2).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn kills_while_erasing_bring_nothing_back() {
    survives_kills("erasing", 3).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn kills_while_rotating_lose_nothing() {
    survives_kills("rotating", 4).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn kills_while_moving_leave_a_whole_copy() {
    survives_kills("moving", 5).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn kills_while_backing_up_leave_a_backup_that_restores() {
    survives_kills("backing up", 6).await;
}

/// Each with whether the member is gone after it.
const STEPS: [(&str, bool); 7] = [
    ("locked", false),
    ("copied", false),
    ("changed", false),
    ("verified", false),
    ("placed", false),
    ("committed", true),
    ("swept", true),
];

/// The process that the next test starts. It removes `ben`, and is killed at the step that it is given.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs as the child of a_kill_at_each_step_of_a_rotation_leaves_a_workspace_that_the_others_open"]
async fn rotate_until_killed() {
    let (app, fatal) = (App::new(Config::from_env().unwrap()), std::env::var("KILL_AT").unwrap());
    let workspace = app.call(None, ListWorkspaces {}, Sink::default()).await.unwrap()[0].id;
    let handle =
        app.call(None, Unlock { workspace, member: None, passphrase: PASSPHRASE.into() }, Sink::default()).await.ok();
    let people = app.call(handle, ListPeople {}, Sink::default()).await.unwrap();
    let member = people.members.iter().find(|member| member.name == "ben").unwrap().id;
    let kill = move |step: &str| {
        if step == fatal {
            Command::new("sh").args(["-c", "kill -KILL $PPID"]).status().unwrap();
        }
    };
    at_each_step(kill, app.call(handle, RemoveMember { member }, Sink::default())).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_kill_at_each_step_of_a_rotation_leaves_a_workspace_that_the_others_open() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    let ana = owner.invite("ana").await;
    owner.share(&ana, owner.add("", "safe.txt", &note(&secret)).await).await;
    let workspace = owner.workspace;

    for (step, is_removed) in STEPS {
        if !dump(owner.ok(ListPeople {}).await).contains("\"ben\"") {
            owner.invite("ben").await;
        }
        let mut child = Command::new(std::env::current_exe().unwrap());
        child
            .args(["--ignored", "--exact", "kills::rotate_until_killed"])
            .env("CARREL_HOME", &lab.config.home)
            .env("KILL_AT", step);
        assert_eq!(child.output().unwrap().status.signal(), Some(9), "{step}");

        let fresh = lab.another_app(|_| {});
        let again = fresh.unlock(workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
        assert!(again.finds(&secret).await && ana.finds(&secret).await, "{step}");
        again.ok(CheckWorkspace {}).await;
        let removals = owner.ok(ListAudit { operation: Some("remove_member".into()), ..Default::default() }).await;
        assert_eq!(removals.iter().any(|entry| entry.outcome == "unfinished"), is_removed, "{step}");
        assert_eq!(fresh.unlock(workspace, "ben", &format!("{PASSPHRASE} ben")).await.is_err(), is_removed, "{step}");
        fresh.app.lock_all().await;
    }
    assert_eq!(lab.files(workspace).keys().filter(|name| name.ends_with(".db")).count(), 1);
}
