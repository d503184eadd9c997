//! What a passphrase costs to try. Tests may ask for a cheap derivation, and nothing else gets or accepts one.

use std::fs;
use std::process::{Command, Output};

use crate::command_line::carrel;
use crate::support::*;

fn run(lab: &Lab, cheap: bool, arguments: &[&str]) -> Output {
    let mut command = carrel(lab, PASSPHRASE, arguments);
    command.arg("--json").env_remove(CHEAP_KEYS).envs(cheap.then_some((CHEAP_KEYS, "1"))).output().unwrap()
}

/// Creates a workspace, and gives the KiB and the passes of its slot.
fn create(lab: &Lab, cheap: bool) -> [u64; 2] {
    let created: Value = serde_json::from_slice(&run(lab, cheap, &["workspace", "create", "acme"]).stdout).unwrap();
    let folder = lab.folder(serde_json::from_value(created["id"].clone()).unwrap());
    let file: Value = serde_json::from_slice(&fs::read(folder.join("keys.json")).unwrap()).unwrap();
    ["memory_kib", "passes"].map(|name| file["contents"]["slots"][0]["private_key"]["argon2id"][name].as_u64().unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn even_a_program_built_for_tests_uses_64_mib_and_three_passes_unless_it_is_asked() {
    let lab = Lab::new().await;
    assert_eq!(create(&lab, false), [64 << 10, 3]);
    for cheap in [false, true] {
        assert!(run(&lab, cheap, &["conversation", "list"]).status.success());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cheap_slot_is_refused_by_a_program_that_was_not_asked_for_cheap_keys() {
    let lab = Lab::new().await;
    let created = create(&lab, true);
    if !cfg!(debug_assertions) {
        return assert_eq!(created, [64 << 10, 3], "a release cannot be asked");
    }
    assert_eq!(created, [32, 1]);
    assert!(run(&lab, true, &["conversation", "list"]).status.success());
    let refused = run(&lab, false, &["conversation", "list"]);
    assert!(!refused.status.success() && holds(&refused.stderr, r#""code":"damaged""#), "{refused:?}");
}

#[test]
fn only_a_build_with_dev_dependencies_has_the_feature() {
    let has_it = |edges| {
        let mut tree = Command::new(env!("CARGO"));
        tree.args(["tree", "--frozen", "--workspace"]);
        let output = tree.args(["--edges", edges, "--format", "{p} {f}"]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        holds(&output.stdout, "cheap-keys")
    };
    assert!(has_it("normal,dev") && !has_it("normal"));
}
