//! Completions and man pages.

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

fn carrel(folder: &TempDir, arguments: &[&str]) -> Output {
    let mut carrel = Command::new(env!("CARGO_BIN_EXE_carrel"));
    carrel.args(arguments).env("CARREL_HOME", folder.path().join("home")).current_dir(folder).output().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_a_command_of_a_command_and_no_data_folder_is_made() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("script"), carrel(&folder, &["completions", "bash"]).stdout).unwrap();
    let tab = "source ./script; COMP_WORDS=(carrel workspace cre) COMP_CWORD=2; _carrel carrel cre workspace; \
               echo ${COMPREPLY[@]}";
    let completed = Command::new("bash").args(["-c", tab]).current_dir(&folder).output().unwrap();
    assert_eq!(String::from_utf8(completed.stdout).unwrap(), "create\n");
    assert!(!folder.path().join("home").exists());
}

#[test]
fn an_unknown_shell_is_refused_with_those_that_are_known() {
    let refused = carrel(&TempDir::new().unwrap(), &["completions", "csh"]);
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8(refused.stderr).unwrap().contains("zsh"));
}

#[test]
fn each_command_has_a_man_page() {
    let folder = TempDir::new().unwrap();
    assert!(carrel(&folder, &["man", "pages"]).status.success());
    let page = |name: &str| fs::read_to_string(folder.path().join("pages").join(name)).unwrap();
    assert!(page("carrel.1").contains(r"carrel\-ask(1)"));
    assert!(page("carrel-workspace-create.1").contains(r"passphrase\-file"));
}
