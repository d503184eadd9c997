//! A workspace opens with nothing of Carrel's, by the very steps that the manual gives.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Output};

use secrecy::ExposeSecret;

use crate::support::*;

const MANUAL: &str = include_str!("../../docs/without-carrel.md");

/// The manual's shell blocks: the one that installs the reader, and the one that uses it.
fn steps() -> Vec<&'static str> {
    MANUAL.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap()).collect()
}

fn shell(script: &str, folder: &Path, workspace: &Path, recovery_key: &Path) -> Output {
    let mut command = Command::new("bash");
    command.args(["-euo", "pipefail", "-c", script]).current_dir(folder);
    command.env("WORKSPACE", workspace).env("RECOVERY_KEY", recovery_key).output().unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_recovery_key_and_stock_tools_open_a_workspace_and_a_wrong_key_does_not() {
    let lab = Lab::new().await;
    let (secret, said) = (marker(), marker());
    let (owner, key) = lab.workspace_and_key("acme").await;
    let (_, other_key) = lab.workspace_and_key("birch").await;
    owner.add("", "safe.txt", &note(&secret)).await;
    owner.ask(&format!("Remember {said}")).await;
    let (ana, hers, attached) = (owner.invite("ana").await, marker(), marker());
    ana.attach(ana.ask(&hers).await.conversation_id, "hers.txt", &attached).await;
    let replace = ReplaceRecoveryKey { passphrase: format!("{PASSPHRASE} ana").as_str().into() };
    let her_key = ana.ok(replace).await.recovery_key.unwrap();
    lab.app.lock_all().await;
    let workspace = lab.folder(owner.workspace);
    let [key, other_key, her_key] = [("key", key), ("other", other_key), ("hers", her_key)]
        .map(|(name, key)| lab.file(name, key.0.expose_secret()));

    let [install, open] = steps()[..] else { panic!("the manual has two shell blocks") };
    let desk = Path::new(env!("CARGO_TARGET_TMPDIR")).join("without-carrel");
    std::fs::create_dir_all(&desk).unwrap();
    let installed = shell(install, &desk, &workspace, &key);
    assert!(installed.status.success(), "{}", String::from_utf8_lossy(&installed.stderr));
    let rescued = desk.join("rescued");
    let _ = std::fs::remove_dir_all(&rescued);

    let refused = shell(open, &desk, &workspace, &other_key);
    assert!(!refused.status.success() && holds(&refused.stderr, "no identity matched"));
    let with_zeros = shell(&format!("age() {{ cat >/dev/null; printf %064d 0; }}\n{open}"), &desk, &workspace, &key);
    assert!(!with_zeros.status.success() && holds(&with_zeros.stderr, "file is not a database"), "{with_zeros:?}");

    for (key, text, files) in [(key, said, vec![note(&secret)]), (her_key, hers, vec![note(&secret), attached])] {
        let opened = shell(open, &desk, &workspace, &key);
        assert!(opened.status.success(), "{}", String::from_utf8_lossy(&opened.stderr));
        assert_eq!(markers(&String::from_utf8_lossy(&opened.stdout)), [text].into());
        let found =
            std::fs::read_dir(&rescued).unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
        assert_eq!(BTreeSet::from_iter(found), BTreeSet::from_iter(files));
    }
}
