//! After a lock, no key or passphrase is left in a process's memory. Each process that is read here descends from the
//! test's, so no privilege is needed.
#![cfg(target_os = "linux")]

mod program;
mod secrets;

use std::fs;
use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

pub use program::Program;
pub use secrets::Secrets;

use crate::command_line::carrel;
use crate::support::*;

/// Long, so that half of it stands nowhere by chance.
fn passphrase() -> String {
    format!("{} é {}", marker(), marker())
}

/// A locked workspace, its passphrase, and all its secrets.
pub async fn prepare(lab: &Lab) -> (WorkspaceId, String, Secrets) {
    let (phrase, mut secrets) = (passphrase(), Secrets::default());
    let request = CreateWorkspace { name: "acme".into(), colour: None, member: None, passphrase: (*phrase).into() };
    let workspace = lab.open(request).await.unwrap().id;
    lab.app.lock_all().await;
    secrets.of(lab, workspace, &phrase).await;
    (workspace, phrase, secrets)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lock_leaves_no_secret_however_the_workspace_was_opened_or_its_keys_changed() {
    Program::serve_if_asked().await;
    let lab = Lab::new().await;
    let (mut program, mut secrets) = (Program::start(&lab), Secrets::default());
    let (none, [first, second, third, wrong]) = (&Value::Null, [(); 4].map(|()| passphrase()));
    let lock = |program: &mut Program, secrets: &Secrets, handle: &Value| {
        secrets.assert_open_in(program.id());
        program.call("lock", handle, json!({})).unwrap();
        secrets.assert_leave(program.id());
    };

    let created = program.call("create_workspace", none, json!({ "name": "acme", "passphrase": first })).unwrap();
    let workspace: WorkspaceId = serde_json::from_value(created["id"].clone()).unwrap();
    secrets.identity("recovery key", created["recovery_key"].as_str().unwrap());
    secrets.of(&lab, workspace, &first).await;
    let rating = json!({ "passphrase": first });
    program.call("rate_passphrase", none, rating).unwrap();
    program.add(&created["handle"], &note(&marker()));
    program.call("search", &created["handle"], json!({ "query": QUESTION })).unwrap();
    program.call("add_memory", &created["handle"], json!({ "text": marker() })).unwrap();
    program.call("list_memories", &created["handle"], json!({})).unwrap();
    lock(&mut program, &secrets, &created["handle"]);

    secrets.text("wrong passphrase", &wrong);
    program.unlock(workspace, &wrong).unwrap_err();
    secrets.assert_gone_from(program.id());

    let handle = program.unlock(workspace, &first).unwrap();
    program.call("change_passphrase", &handle, json!({ "passphrase": first, "new_passphrase": second })).unwrap();
    secrets.of(&lab, workspace, &second).await;
    let replaced = program.call("replace_recovery_key", &handle, json!({ "passphrase": second })).unwrap();
    secrets.identity("recovery key", replaced["recovery_key"].as_str().unwrap());
    secrets.of(&lab, workspace, &second).await;
    lock(&mut program, &secrets, &handle);

    let request = json!({ "workspace": workspace, "recovery_key": replaced["recovery_key"], "new_passphrase": third });
    let handle = program.call("recover", none, request).unwrap();
    secrets.of(&lab, workspace, &third).await;
    program.call("back_up", &handle, json!({ "ticket": lab.path("backup") })).unwrap();
    lock(&mut program, &secrets, &handle);

    let key = BackupKey::Passphrase { member: None, passphrase: (*third).into() };
    let request = json!({ "ticket": lab.path("backup"), "name": "copy", "key": key });
    let copy = program.call("restore_workspace", none, request).unwrap();
    secrets.of(&lab, serde_json::from_value(copy["id"].clone()).unwrap(), &third).await;
    secrets.assert_leave(program.id());

    // An open workspace holds only two of the keys, so the control for the rest is a program that keeps them.
    let all: Vec<u8> = secrets.0.iter().flat_map(|(_, bytes)| bytes.clone()).collect();
    program.call("keep", none, json!(hex::encode(all))).unwrap();
    assert_eq!(secrets.found_in(program.id()), secrets.0.iter().map(|(name, _)| name.as_str()).collect());
}

#[tokio::test(flavor = "multi_thread")]
async fn the_model_worker_is_given_no_secret_and_ends_with_the_lock() {
    Program::serve_if_asked().await;
    let lab = Lab::with_models().await;
    let (mut program, mut secrets, phrase) = (Program::start(&lab), Secrets::default(), passphrase());
    let request = json!({ "name": "acme", "passphrase": phrase });
    let created = program.call("create_workspace", &Value::Null, request).unwrap();
    let handle = &created["handle"];
    secrets.identity("recovery key", created["recovery_key"].as_str().unwrap());
    secrets.of(&lab, serde_json::from_value(created["id"].clone()).unwrap(), &phrase).await;
    program.add(handle, &note(&marker()));
    program.call("finish_jobs", handle, json!({})).unwrap();
    program.call("search", handle, json!({ "query": QUESTION })).unwrap();

    // The control is something that the worker must hold.
    let worker = |id: &u32| fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|line| holds(&line, "worker"));
    let worker = program.children().into_iter().find(worker).unwrap();
    secrets.0.push(("the folder of models".into(), lab.config.models.to_str().unwrap().into()));
    assert_eq!(secrets.found_in(worker), ["the folder of models"].into());
    secrets.0.pop();

    program.call("lock", handle, json!({})).unwrap();
    secrets.assert_leave(program.id());
    eventually(async {
        while program.children().contains(&worker) {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_command_line_holds_no_secret_once_it_has_locked_and_may_dump_no_core() {
    let lab = Lab::new().await;
    let (_, phrase, secrets) = prepare(&lab).await;

    // A result is printed before the lock and a failure after it. A full socket holds the program at that point.
    let unknown = ["conversation", "show", "00000000-0000-4000-8000-000000000000"];
    for (descriptor, arguments) in [("0x1", ["conversation", "list"].as_slice()), ("0x2", &unknown)] {
        let (_unread, mut full) = UnixStream::pair().unwrap();
        full.set_nonblocking(true).unwrap();
        while full.write(&[0]).is_ok() {}
        full.set_nonblocking(false).unwrap();
        let mut command = carrel(&lab, &phrase, arguments);
        command.arg("--json").env("CARREL_LOG", "off");
        command.stdout(OwnedFd::from(full.try_clone().unwrap())).stderr(OwnedFd::from(full));
        let program = Program { lab: &lab, child: command.spawn().unwrap() };
        let state = |name: &str| fs::read_to_string(format!("/proc/{}/{name}", program.id())).unwrap();
        eventually(async {
            while state("syscall").split(' ').nth(1) != Some(descriptor) {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        })
        .await;
        assert_eq!(state("coredump_filter"), "00000000\n");
        match descriptor {
            "0x1" => secrets.assert_open_in(program.id()),
            _ => secrets.assert_gone_from(program.id()),
        }
    }
}
