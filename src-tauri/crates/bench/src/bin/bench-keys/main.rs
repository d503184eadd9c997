//! What keys cost: one unlock for six workspaces beside one for one, and a sealed history beside the same in the open.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::ensure;
use carrel_bench::{Bench, Figure, PASSPHRASE, Report, Result, Target, Workspace, percentile};
use carrel_core::api::*;
use carrel_core::{App, Config, Sink};
use carrel_vault::Vault;
use serde_json::{Value, json};

const ROUNDS: usize = 9;
const LINKED: usize = 6;
const CONVERSATIONS: usize = 500;
const MESSAGES: usize = 40;

const UNSEAL: &str = "UPDATE conversations SET title = opened(title, 'conversations.title', id);
    UPDATE messages SET text = opened(text, 'messages.text', id), spans = opened(spans, 'messages.spans', id);
    UPDATE message_terms SET packed = opened(packed, 'message_terms.packed', number)";

fn main() -> ExitCode {
    carrel_bench::run(async |bench| {
        let mut report = Report::new("Keys");
        unlocking(bench, &mut report).await?;
        history(bench, &mut report).await?;
        Ok(report)
    })
}

fn since(started: Instant) -> f64 {
    started.elapsed().as_secs_f64() * 1000.0
}

fn median(times: &[f64]) -> Figure {
    Figure(percentile(times, 50), "ms")
}

async fn unlocking(bench: &Bench, report: &mut Report) -> Result<()> {
    let (home, mut config) = (tempfile::tempdir_in(&bench.cache)?, Config::from_env()?);
    (config.home, config.models, config.program) = (home.path().into(), bench.models.clone(), bench.program.clone());
    (config.is_window, config.background) = (true, true);
    let (app, mut ids) = (App::new(config), Vec::new());
    for name in (0..=LINKED).map(|number| number.to_string()) {
        let request = CreateWorkspace { name, colour: None, member: None, passphrase: PASSPHRASE.into() };
        ids.push(app.call(None, request, Sink::default()).await?.id);
    }
    let others = ids[2..].iter().map(|&workspace| Unlock { workspace, member: None, passphrase: PASSPHRASE.into() });
    let first = Workspace::unlock(app.clone(), ids[1], None).await?;
    first.call(LinkWorkspaces { passphrase: PASSPHRASE.into(), others: others.collect() }).await?;
    first.close().await;

    let mut times = [Vec::new(), Vec::new()];
    for (side, opened) in [(0, 1), (1, LINKED)].repeat(ROUNDS) {
        // What the lock has cancelled must not run into the next measurement.
        tokio::time::sleep(Duration::from_millis(200)).await;
        let started = Instant::now();
        let session = Workspace::unlock(app.clone(), ids[side], None).await?;
        times[side].push(since(started));
        ensure!(app.sessions().len() == opened, "not all of them opened");
        session.close().await;
    }
    report.compare("Unlocking six linked workspaces", median(&times[1]), "One", median(&times[0]), Target::AtMost(2.0));
    Ok(())
}

async fn with_history(bench: &Bench, is_sealed: bool) -> Result<Workspace> {
    let (workspace, corpus) = (bench.workspace(false).await?, bench.corpus("xquad-en")?);
    let mut sentences = corpus.iter().flat_map(|paragraph| paragraph.text.split_inclusive(". ")).cycle();
    let mut message = |at: usize| {
        let text = String::from_iter(sentences.by_ref().take(1 + 2 * (at % 2)));
        json!({ "parent": at.checked_sub(1), "role": (["user", "assistant"][at % 2]), "text": text })
    };
    let conversation = |id: usize| {
        let messages = Value::from_iter((0..MESSAGES).map(&mut message));
        json!({ "id": id.to_string(), "title": "Notes", "head": MESSAGES - 1, "messages": messages })
    };
    let (path, all) = (workspace.home()?.join("history.json"), Value::from_iter((0..CONVERSATIONS).map(conversation)));
    std::fs::write(&path, format!(r#"{{"format": "carrel", "version": 1, "conversations": {all}}}"#))?;
    workspace.call(ImportConversations { ticket: workspace.app.offer(vec![path]), only: None }).await?;
    workspace.app.lock_all().await;

    let database =
        Vault::new(workspace.home()?.join("workspaces")).unlock(workspace.id.0, None, &PASSPHRASE.into()).await?;
    if !is_sealed {
        let mut transaction = database.write().await?;
        sqlx::raw_sql(UNSEAL).execute(&mut *transaction).await?;
        transaction.commit().await?;
    }
    // Both are then packed alike.
    database.rotate(&|_, _| ()).await?.commit(None).await?;
    database.close().await;
    Ok(workspace)
}

async fn history(bench: &Bench, report: &mut Report) -> Result<()> {
    let sides = [with_history(bench, true).await?, with_history(bench, false).await?];
    let [mut opening, mut first, mut later] = [(); 3].map(|()| [Vec::new(), Vec::new()]);
    for query in bench.queries("xquad-en")?.into_iter().take(ROUNDS) {
        for (side, workspace) in sides.iter().enumerate() {
            let session = Workspace::unlock(workspace.app.clone(), workspace.id, None).await?;
            let started = Instant::now();
            for entry in session.call(ListConversations { archived: None, limit: Some(200) }).await?.iter().take(10) {
                let shown = session
                    .call(serde_json::from_value::<ShowConversation>(json!({ "conversation": entry.id }))?)
                    .await?;
                ensure!(shown.messages.len() == MESSAGES, "a conversation is short");
            }
            opening[side].push(since(started));
            for searching in [&mut first, &mut later] {
                let started = Instant::now();
                let found = session.call(SearchHistory { query: query.text.clone(), limit: None }).await?;
                searching[side].push(since(started));
                ensure!(!found.results.is_empty(), "nothing was found");
            }
            session.close().await;
        }
    }
    let works = [("Listing history and opening ten", opening), ("Its first search", first), ("A later one", later)];
    for (work, [sealed, open]) in works {
        report.compare(work, median(&sealed), "Not sealed", median(&open), Target::AtMost(1.3));
    }
    Ok(())
}
