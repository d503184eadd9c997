//! The first search of 300,000 messages in a session, beside reading their terms from the database.

use std::time::Instant;

use carrel_bench::{Bench, Figure, PASSPHRASE, Report, Result, Target, Workspace, percentile};
use carrel_core::api::*;
use carrel_vault::Vault;
use rand::prelude::*;
use serde_json::{Value, json};

const CONVERSATIONS: usize = 6000;
const MESSAGES: usize = 50;

pub async fn measure(bench: &Bench, report: &mut Report) -> Result<()> {
    let (workspace, files) = (bench.workspace(false).await?, tempfile::tempdir_in(&bench.cache)?);
    let (corpus, mut random) = (bench.corpus("xquad-en")?, StdRng::seed_from_u64(1));
    let sentences = Vec::from_iter(corpus.iter().flat_map(|paragraph| paragraph.text.split_inclusive(". ")));
    let mut message = |at: usize| {
        let text = String::from_iter(sentences.sample(&mut random, 1 + 2 * (at % 2)).copied());
        json!({ "parent": at.checked_sub(1), "role": (["user", "assistant"][at % 2]), "text": text })
    };
    let conversation = |id: usize| json!({ "id": id.to_string(), "title": "Notes", "head": MESSAGES - 1, "messages": Value::from_iter((0..MESSAGES).map(&mut message)) });
    let (path, conversations) =
        (files.path().join("history.json"), Value::from_iter((0..CONVERSATIONS).map(conversation)));
    std::fs::write(&path, format!(r#"{{"format": "carrel", "version": 1, "conversations": {conversations}}}"#))?;
    drop(conversations);
    let imported = workspace.call(ImportConversations { ticket: workspace.app.offer(vec![path]), only: None }).await?;
    anyhow::ensure!(imported.imported as usize == CONVERSATIONS, "not all conversations were imported");

    let (vault, mut times) = (Vault::new(workspace.home()?.join("workspaces")), [Vec::new(), Vec::new(), Vec::new()]);
    for query in bench.queries("xquad-en")?.into_iter().take(3) {
        let session = Workspace::unlock(workspace.app.clone(), workspace.id, None).await?;
        for times in &mut times[..2] {
            let started = Instant::now();
            let found = session.call(SearchHistory { query: query.text.clone(), limit: None }).await?;
            anyhow::ensure!(!found.results.is_empty(), "nothing was found");
            times.push(started.elapsed().as_secs_f64());
        }
        session.close().await;

        let database = vault.unlock(workspace.id.0, None, &PASSPHRASE.into()).await?;
        let (started, query) = (Instant::now(), sqlx::query_scalar("SELECT packed FROM message_terms"));
        let terms: Vec<Vec<u8>> = query.fetch_all(&mut *database.read().await?).await?;
        times[2].push(started.elapsed().as_secs_f64());
        anyhow::ensure!(terms.len() == CONVERSATIONS * MESSAGES, "not all messages have terms");
        database.close().await;
    }
    let [first, next, reading] = times.map(|times| Figure(percentile(&times, 50), "s"));
    report.compare("The first search of 300,000 messages", first, "reading their terms", reading, Target::AtMost(3.0));
    report.figure("The next", next, Target::None);
    Ok(())
}
