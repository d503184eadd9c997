//! Locking when the user leaves: on the signals of logind and the screen savers on private buses, and on idle time.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use crate::desktop::{Desktop, Logind, Signal, until};
use crate::memory_scan::{Program, prepare};
use crate::support::*;

fn is_locked(program: &mut Program, handle: &Value) -> bool {
    program.call("describe_session", handle, json!({})).map_err(|code| assert_eq!(code, "locked")).is_err()
}

fn tell(program: &mut Program, operation: &str, request: Value) {
    program.call(operation, &Value::Null, request).unwrap();
}

async fn prefer(lab: &Lab, preferences: Preferences) {
    lab.open(SetPreferences { preferences }).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn each_signal_locks_and_drops_the_keys_and_sleep_waits_for_that() {
    Program::serve_if_asked().await;
    let Some(desktop) = Desktop::enter() else { return };
    let _buses = (desktop.bus("system"), desktop.bus("session"));
    let (logind, lab) = (Logind::start().await, Lab::new().await);
    let (workspace, passphrase, secrets) = prepare(&lab).await;
    for signal in Signal::LEAVING {
        let mut program = Program::start(&lab);
        let handle = program.unlock(workspace, &passphrase).unwrap();
        tell(&mut program, "guard", json!({}));
        until("the inhibitor", async || logind.sleep_is_delayed()).await;
        secrets.assert_open_in(program.id());
        if let Signal::PrepareForSleep(_) = signal {
            logind.send(signal).await;
            until("sleep", async || !logind.sleep_is_delayed()).await;
            secrets.assert_gone_from(program.id());
        } else {
            logind.send_until(signal, || is_locked(&mut program, &handle)).await;
            secrets.assert_leave(program.id());
        }
        assert!(is_locked(&mut program, &handle));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_signal_locks_when_the_user_has_turned_that_off() {
    let Some(desktop) = Desktop::enter() else { return };
    let _buses = (desktop.bus("system"), desktop.bus("session"));
    let (logind, lab) = (Logind::start().await, Lab::new().await);
    let owners = [lab.workspace("acme").await, lab.workspace("birch").await];
    prefer(&lab, Preferences { lock_with_screen: false, ..Default::default() }).await;
    let app = lab.app.clone();
    tokio::spawn(async move { app.lock_when_away().await });

    until("the inhibitor", async || logind.sleep_is_delayed()).await;
    for signal in Signal::LEAVING.into_iter().rev() {
        logind.send(signal).await;
    }
    until("sleep", async || !logind.sleep_is_delayed()).await;
    assert_eq!(lab.app.sessions().len(), 2);

    prefer(&lab, Preferences::default()).await;
    logind.send_until(Signal::Lock("own"), || lab.app.sessions().is_empty()).await;
    for owner in owners {
        assert_eq!(owner.refused(DescribeSession {}).await, Code::Locked);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn activity_starts_the_idle_time_anew_but_not_once_it_has_run_out() {
    let lab = Lab::new().await;
    let owner = lab.workspace("acme").await;
    let is_open_after = async |minutes: u64| {
        lab.app.add_idle_time(Duration::from_secs(60 * minutes));
        lab.open(NoteActivity {}).await.unwrap();
        owner.call(DescribeSession {}).await.is_ok()
    };
    prefer(&lab, Preferences { idle_minutes: 0, ..Default::default() }).await;
    assert!(is_open_after(10_000).await);
    prefer(&lab, Preferences { idle_minutes: 30, ..Default::default() }).await;
    assert!(is_open_after(20).await && is_open_after(20).await);

    let mut events = lab.app.events();
    assert!(!is_open_after(30).await);
    assert!(matches!(events.try_recv(), Ok(Event::Locked { workspace }) if workspace == owner.workspace));
}

/// A lab whose parsers make the file `begun`, and then wait for the file `go`.
fn with_slow_parser(lab: &Lab) -> Lab {
    let (folder, program) = (lab.directory(""), &lab.config.program);
    let wait = "touch begun; while [ -e begun ] && [ ! -e go ]; do sleep 0.05; done";
    let script =
        lab.file("parser", format!("#!/bin/sh\nPATH=/usr/bin:/bin; cd {folder:?}; {wait}\nexec {program:?} \"$@\""));
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o700)).unwrap();
    lab.another_app(|config| config.program = script)
}

#[tokio::test(flavor = "multi_thread")]
async fn idle_time_voids_the_handle_at_once_and_drops_the_keys_when_the_import_ends_or_before_sleep() {
    Program::serve_if_asked().await;
    let Some(desktop) = Desktop::enter() else { return };
    let _buses = (desktop.bus("system"), desktop.bus("session"));
    let (logind, lab) = (Logind::start().await, Lab::new().await);
    let (workspace, passphrase, secrets) = prepare(&lab).await;
    let slow = with_slow_parser(&lab);
    let mut program = Program::start(&slow);
    tell(&mut program, "guard", json!({}));

    let mut leave_during_import = async |name: &str, secret: &str| {
        let handle = program.unlock(workspace, &passphrase).unwrap();
        program.call("start_import", &handle, json!({ "ticket": lab.file(name, pdf(&note(secret))) })).unwrap();
        until("the parser", async || lab.path("begun").exists()).await;
        tell(&mut program, "idle", json!(Preferences::default().idle_minutes));
        until("the lock", async || is_locked(&mut program, &handle)).await;
        tokio::time::sleep(Duration::from_millis(300)).await;
        secrets.assert_open_in(program.id());
        program.id()
    };

    let secret = marker();
    let process = leave_during_import("first.pdf", &secret).await;
    lab.file("go", "");
    secrets.assert_leave(process);
    // This app runs no jobs, so the import was finished out of sight.
    assert!(lab.unlock(workspace, "owner", &passphrase).await.unwrap().finds(&secret).await);

    ["go", "begun"].iter().for_each(|name| std::fs::remove_file(lab.path(name)).unwrap());
    leave_during_import("second.pdf", &marker()).await;
    logind.send(Signal::PrepareForSleep(true)).await;
    until("sleep", async || !logind.sleep_is_delayed()).await;
    secrets.assert_gone_from(process);
}
