//! Migrations beside other users of the workspace, and migrations that are killed.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use super::*;

/// More than SQLite caches while it rebuilds the table, so that it writes to the copy before it commits.
const PAD: &str = "UPDATE originals SET bytes = randomblob(300000)";

/// Rebuilds two tables, and says when it is between them. It goes on when its input ends.
fn later() -> [Step; 2] {
    let pause: crate::migrations::Rust = |_| {
        println!("midway");
        Box::pin(async { Ok(std::io::stdin().read_line(&mut String::new()).map(drop)?) })
    };
    let is_child = std::env::var_os("WORKSPACES").is_some();
    [Step { rust: is_child.then_some(pause), ..step(rebuilding("originals")) }, Step::sql(REBUILD_DOCUMENTS)]
}

#[tokio::test]
#[ignore = "runs as the child of the tests beside it"]
async fn unlock_in_a_process_of_its_own() {
    println!("\nbegun");
    let database = unlock(std::env::var("WORKSPACES").unwrap().as_ref(), &later()).await.unwrap();
    println!("done");
    database.close().await;
}

struct Process {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Process {
    fn start(root: &Path) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--ignored", "--nocapture", "unlock_in_a_process_of_its_own"]).env("WORKSPACES", root);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut process = Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child };
        assert!(process.says("begun"));
        process
    }

    fn says(&mut self, word: &str) -> bool {
        self.lines.any(|line| line.unwrap() == word)
    }

    fn go_on(&mut self) {
        self.child.stdin = None;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[tokio::test]
async fn two_processes_that_unlock_at_once_migrate_once() {
    let root = format_1();
    // A writer holds both up until they stand at the same point.
    let writer = Folder(folder(root.path())).lock_exclusive().await.unwrap();
    let mut both = [Process::start(root.path()), Process::start(root.path())];
    std::thread::sleep(Duration::from_millis(200));
    drop(writer);

    both.iter_mut().for_each(Process::go_on);
    let said = Vec::from_iter(both.iter_mut().flat_map(|process| process.lines.by_ref().map(Result::unwrap)));
    let times = |word: &str| said.iter().filter(|line| *line == word).count();
    assert_eq!((times("midway"), times("done")), (1, 2));
    assert_eq!(contents(unlock(root.path(), &later()).await).await.0, 3);
    assert_eq!(file_names(root.path()), ["data-3.db", "keys.json"]);
}

#[tokio::test]
async fn an_older_version_that_has_it_open_keeps_what_it_was_writing_and_writes_no_more() {
    let root = format_1();
    let older = unlock(root.path(), &[]).await.unwrap();
    // That version takes no lock but the shared one.
    let mut writing = older.read().await.unwrap();
    let path = root.path().to_owned();
    let newer = tokio::spawn(async move { unlock(&path, &later()).await });
    while !is_barred(&older.folder) {
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    writing.execute("UPDATE workspace SET context_tokens = 1234").await.unwrap();
    writing.commit().await.unwrap();

    let newer = newer.await.unwrap().unwrap();
    assert_eq!(number(&newer, "SELECT context_tokens FROM workspace").await, 1234);
    assert!(matches!(older.write().await, Err(Error::NewerFormat)));
    assert!(matches!(older.rotate(&|_, _| ()).await, Err(Error::NewerFormat)));
    assert!(matches!(unlock(root.path(), &[]).await, Err(Error::NewerFormat)));
    assert_eq!(contents(Ok(newer)).await.0, 3);
    assert_eq!(file_names(root.path()), ["data-3.db", "keys.json"]);
}

/// Whether someone waits for the exclusive lock, and so holds the turnstile.
fn is_barred(folder: &Folder) -> bool {
    File::open(folder.0.join("turnstile")).unwrap().try_lock_shared().is_err()
}

#[tokio::test]
async fn a_killed_migration_has_run_whole_or_not_at_all() {
    let kills = if std::env::var_os("CARREL_THOROUGH").is_some_and(|value| !value.is_empty()) { 30 } else { 6 };
    let padded = format_1();
    change(padded.path(), PAD).await;
    let (_, before) = contents(unlock(padded.path(), &[]).await).await;

    // One is killed when it is done, one between its steps, and the rest all over the time that the first took.
    let mut whole_run = Duration::ZERO;
    for kill in 0..kills {
        let root = format_1();
        fs::copy(folder(padded.path()).join("data-2.db"), folder(root.path()).join("data-2.db")).unwrap();
        let (mut process, started) = (Process::start(root.path()), Instant::now());
        if kill == 1 {
            assert!(process.says("midway"));
        } else if kill == 0 {
            process.go_on();
            assert!(process.says("done"));
            whole_run = started.elapsed();
        } else {
            process.go_on();
            std::thread::sleep(whole_run * (kill - 1) / (kills - 2));
        }
        drop(process);

        assert!(kill != 1 || folder(root.path()).join("draft.db").exists());
        match unlock(root.path(), &[]).await {
            Err(Error::NewerFormat) => assert_ne!(kill, 1),
            old => assert!(kill != 0 && contents(old).await == (1, before.clone()), "kill {kill}"),
        }
        assert!(contents(unlock(root.path(), &later()).await).await == (3, before.clone()), "kill {kill}");
        let databases = file_names(root.path()).into_iter().filter(|name| name.contains(".db"));
        assert_eq!(Vec::from_iter(databases), ["data-3.db"], "kill {kill}");
    }
}
