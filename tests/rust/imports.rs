//! Imports as jobs: pausing, cancelling, resuming, and doing nothing twice.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use regex::Regex;

use crate::command_line::carrel;
use crate::support::*;

fn memos(lab: &Lab, count: usize) -> std::path::PathBuf {
    for number in 0..count {
        lab.file(&format!("memos/{number:04}.txt"), format!("Memo {number}."));
    }
    lab.path("memos")
}

#[tokio::test(flavor = "multi_thread")]
async fn a_paused_import_reads_and_embeds_nothing_and_a_cancelled_one_keeps_what_it_added() {
    let lab = Lab::with_models().await;
    let owner = lab.workspace("firm").await;
    let memos = memos(&lab, 6);
    // Small files are read together, up to a large one.
    lab.file("memos/0002.txt", "Memo. ".repeat(50_000));
    let import = owner.ok(owner.adding(memos, "")).await;
    let control = move |command| ControlImport { import, command };
    let pauser = owner.clone();
    let pause_after_two = carrel_core::Sink::new(move |progress| {
        if matches!(progress, Progress::Import { done: 2, total: 6 }) {
            let pausing = pauser.ok(control(ImportCommand::Pause));
            tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(pausing));
        }
    });
    lab.app.call(Some(owner.handle), FinishImport { import }, pause_after_two).await.unwrap();
    owner.ok(FinishJobs {}).await;
    let paused = owner.ok(ListImports {}).await.remove(0);
    assert_eq!(
        (paused.state, paused.waiting, paused.passages_left, paused.seconds_left),
        (ImportState::Paused, 4, 2, None)
    );

    owner.ok(control(ImportCommand::Resume)).await;
    let resumed = owner.ok(ListImports {}).await.remove(0);
    assert!(resumed.seconds_left.is_some() && 0.0 < resumed.fraction && resumed.fraction < 0.34, "{resumed:?}");
    owner.ok(control(ImportCommand::Cancel)).await;
    owner.ok(FinishJobs {}).await;
    let ended = owner.ok(ListImports {}).await.remove(0);
    assert_eq!(
        (ended.state, ended.cancelled, ended.fraction, owner.documents().await.len()),
        (ImportState::Done, 4, 1.0, 2)
    );
    owner.ok(control(ImportCommand::Dismiss)).await;
    assert!(owner.ok(ListImports {}).await.is_empty());
    lab.app.lock_all().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_import_resumes_by_itself_at_the_next_unlock_under_the_rights_of_that_moment() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, passphrase) = (owner.invite("ana").await, format!("{PASSPHRASE} ana"));
    owner.rule(Effect::Allow, &ana, Action::Manage, Target::Folder(owner.folder("open").await)).await;
    let rule = owner.rule(Effect::Allow, &ana, Action::Manage, Target::Folder(owner.folder("closed").await)).await;
    ana.ok(ana.adding(memos(&lab, 3), "open")).await;
    let refused = ana.ok(ana.adding(lab.path("memos"), "closed")).await;
    ana.ok(Lock {}).await;
    owner.ok(ClearRule { rule }).await;
    owner.ok(FinishJobs {}).await;
    assert!(owner.documents().await.is_empty() && owner.ok(ListImports {}).await.is_empty());

    let window = lab.another_app(|config| config.background = true);
    let ana = window.unlock(owner.workspace, "ana", &passphrase).await.unwrap();
    eventually(async {
        while ana.ok(ListImports {}).await.iter().any(|import| import.state != ImportState::Done) {
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
    })
    .await;
    assert_eq!(
        owner.documents().await.iter().map(|document| document.folder.as_str()).collect::<Vec<_>>(),
        ["open/memos"; 3]
    );
    let outcomes = ana.ok(ListImportFiles { import: refused, problems_only: true }).await;
    assert_eq!(outcomes.iter().map(|outcome| outcome.code).collect::<Vec<_>>(), [Some(FileFault::Forbidden); 3]);
    window.app.lock_all().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_small_file_that_cannot_be_read_or_stored_costs_those_around_it_nothing() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let ana = owner.invite("ana").await;
    owner.rule(Effect::Allow, &ana, Action::Manage, Target::Folder(owner.folder("open").await)).await;
    owner.rule(Effect::Deny, &ana, Action::Manage, Target::Folder(owner.folder("open/memos/b").await)).await;
    for path in ["a/1.txt", "a/2.pdf", "a/3.txt", "b/4.txt", "c/5.txt"] {
        lab.file(&format!("memos/{path}"), if path.ends_with("pdf") { "%PDF-1.7 and no more" } else { path });
    }
    let outcomes = ana.import(ana.adding(lab.path("memos"), "open")).await;
    assert_eq!(
        Vec::from_iter(outcomes.iter().map(|outcome| outcome.code)),
        [None, Some(FileFault::Unreadable), None, Some(FileFault::Forbidden), None]
    );
    assert_eq!(owner.paths().await, ["open/memos/a/1.txt", "open/memos/a/3.txt", "open/memos/c/5.txt"]);
}

/// The part and the number of passages of each call to the embedder in a log.
fn embedded(log: &str) -> Vec<(u32, u32)> {
    let call = Regex::new(r"part=(\d+) embedded=(\d+)").unwrap();
    call.captures_iter(log).map(|found| (found[1].parse().unwrap(), found[2].parse().unwrap())).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_thousand_files_killed_halfway_resume_and_nothing_is_read_or_embedded_twice() {
    let lab = Lab::with_models().await;
    let owner = lab.workspace("firm").await;
    memos(&lab, 1000);
    let start = |arguments: &[&str]| {
        carrel(&lab, PASSPHRASE, arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let read = async || owner.ok(ListImports {}).await.first().map_or(0, |import| import.files - import.waiting);

    let mut reading = start(&["add", "memos"]);
    while read().await < 100 {
        assert!(reading.try_wait().unwrap().is_none());
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    }
    reading.kill().and_then(|()| reading.wait()).unwrap();
    let first_half = owner.documents().await;
    assert!((100..1000).contains(&first_half.len()));
    // A file that is read again would now fail.
    first_half.iter().for_each(|document| std::fs::remove_file(lab.path("memos").join(&document.name)).unwrap());

    let (mut embedding, mut calls) = (start(&["import", "resume"]), Vec::new());
    for line in BufReader::new(embedding.stderr.take().unwrap()).lines() {
        calls.extend(embedded(&line.unwrap()));
        if calls.len() == 500 {
            embedding.kill().unwrap();
        }
    }
    embedding.wait().unwrap();
    let unstored = owner.ok(ListImports {}).await[0].passages_left as usize;
    assert!((1..=501).contains(&unstored) && calls.len() + unstored <= 1001, "only the call under way may be lost");

    let rest = start(&["import", "resume"]).wait_with_output().unwrap();
    assert!(rest.status.success());
    assert_eq!(embedded(&String::from_utf8(rest.stderr).unwrap()).len(), unstored);
    let documents = owner.documents().await;
    assert!(documents.len() == 1000 && documents.iter().all(|document| document.revision == 1 && !document.indexing));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_revision_embeds_only_the_passages_that_changed() {
    let lab = Lab::with_models().await;
    let owner = lab.workspace("firm").await;
    let section = |number: usize| {
        format!("# Clause {number}\n\n{}\n\n", format!("The tenant keeps room {number} clean and dry. ").repeat(8))
    };
    let add = |text: String| {
        lab.file("lease.md", text);
        let output = carrel(&lab, PASSPHRASE, &["add", "lease.md"]).output().unwrap();
        embedded(&String::from_utf8(output.stderr).unwrap()).iter().map(|(_, count)| count).sum::<u32>()
    };
    let text: String = (0..12).map(section).collect();
    assert_eq!(add(text.clone()), 12);
    assert_eq!(add(text.replace("room 5 clean", "the aquarium full")), 1);

    let by_meaning = async |query: &str| {
        owner
            .ok(Search { query: query.into(), limit: Some(1), mode: Some(SearchMode::Semantic) })
            .await
            .results
            .remove(0)
            .text
    };
    assert!(by_meaning("fish tank").await.contains("aquarium") && by_meaning(&section(9)).await.contains("room 9"));
    let document = owner.documents().await[0].id;
    assert_eq!(
        owner.ok(ListRevisions { document }).await.iter().map(|revision| revision.number).collect::<Vec<_>>(),
        [2, 1]
    );
    assert!(dump(owner.ok(ReadDocument { document, revision: Some(1) }).await).contains("room 5 clean"));
    lab.app.lock_all().await;
}
