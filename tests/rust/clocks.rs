//! The `carrel` binary under a clock that is wrong.

#![cfg(target_os = "linux")]

use std::process::Command;

use crate::command_line::carrel;
use crate::support::*;

/// Runs a line of words as a member, so many days from now. Gives its result, and its warnings.
fn run_as(lab: &Lab, member: &str, days: i32, line: &str) -> (Value, String) {
    let passphrase = if member == "owner" { PASSPHRASE.into() } else { format!("{PASSPHRASE} {member}") };
    let usual =
        carrel(lab, &passphrase, &Vec::from_iter(["--json", "--member", member].into_iter().chain(line.split(' '))));
    let mut moved = Command::new("faketime");
    moved.args(["--exclude-monotonic", "-f", &format!("{days:+}d")]).arg(usual.get_program()).args(usual.get_args());
    moved.envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?)))).env_remove("CARREL_LOG");
    let output = moved.current_dir(lab.path("")).output().unwrap();
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{line}: {warnings}");
    (serde_json::from_slice(&output.stdout).unwrap(), warnings)
}

fn count(lab: &Lab, member: &str, days: i32, line: &str) -> usize {
    run_as(lab, member, days, line).0.as_array().unwrap().len()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_grant_that_has_expired_stays_expired_when_the_clock_is_set_back() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, document) = (owner.invite("ana").await, owner.add("", "safe.txt", &note(&marker())).await);
    let (subject, target, until) =
        (Subject::Member(ana.id), Target::Document(document), Some(in_milliseconds(86_400_000)));
    owner.ok(SetRule { subject, target, effect: Effect::Allow, action: Action::Read, until }).await;
    assert_eq!([0, 2, 0, -30].map(|days| count(&lab, "ana", days, "document list")), [1, 0, 0, 0]);
    assert!(owner.ok(ListRules::default()).await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_leap_erases_nothing_until_someone_has_confirmed_the_date_and_a_week_has_passed() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (document, conversation) =
        (owner.add("", "safe.txt", &note(&marker())).await, owner.ask(QUESTION).await.conversation_id);
    owner.ok(TrashItems { items: vec![Item::Document(document), Item::Conversation(conversation)] }).await;
    run_as(&lab, "owner", 0, "retention set --audit 30");
    let entries =
        async || owner.ok(ListAudit { operation: Some("trash_items".into()), ..Default::default() }).await.len();

    for days in [365, 365, 400] {
        assert!(run_as(&lab, "owner", days, "document list").1.contains("trash confirm-date"));
    }
    // With the clock put right, all is as it was.
    let (trash, warnings) = run_as(&lab, "owner", 0, "trash list");
    assert_eq!((trash.as_array().unwrap().len(), &*warnings, entries().await), (2, "", 1));

    run_as(&lab, "owner", 365, "workspace upkeep");
    assert_eq!(run_as(&lab, "owner", 365, "trash confirm-date").1, "");
    assert_eq!([371, 373, 373].map(|days| count(&lab, "owner", days, "trash list")), [2, 2, 0]);
    assert_eq!(entries().await, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_that_a_wrong_clock_has_put_off_is_due_now_and_counts_as_the_newest() {
    let lab = Lab::new().await;
    lab.workspace("firm").await;
    let names =
        || Vec::from_iter(std::fs::read_dir(lab.directory("drive")).unwrap().map(|file| file.unwrap().file_name()));
    assert!(names().is_empty());
    run_as(&lab, "owner", 365, "workspace schedule drive --keep 1");
    let ahead = names();
    run_as(&lab, "owner", 0, "document list");
    assert!(ahead.len() == 1 && names().len() == 1 && names() < ahead, "{:?}", names());
}

#[tokio::test(flavor = "multi_thread")]
async fn the_job_of_a_killed_process_is_taken_over_whatever_the_clock_says() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    owner.ok(owner.adding(lab.file("safe.txt", note(&marker())), "")).await;
    lab.tamper(owner.workspace, "UPDATE jobs SET leased_by = randomblob(16)").await;
    run_as(&lab, "owner", -365, "workspace upkeep");
    assert_eq!(owner.documents().await.len(), 1);
}
