//! Pairs for each second of processor time beside onnxruntime, and how much of the wait for evidence is reranking.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use anyhow::{Context, ensure};
use carrel_bench::{Bench, Figure, Report, Result, Target};
use carrel_core::Sink;
use carrel_core::api::{Ask, FinishJobs, ListAudit, Progress, Search, StopAnswer};
use carrel_models::{Store, Worker};
use tokio::sync::mpsc;

use crate::onnx::{self, cpu_seconds};
use crate::{median, workspace, write_files};

const ROUNDS: usize = 5;
const QUESTIONS_IN_A_ROUND: usize = 6;
/// As many as a question has.
const CANDIDATES: u32 = 12;
/// The reranker has twice the layers of the peer's model, and of the same shape.
const PASSES: f64 = 2.0;

pub async fn measure(bench: &Bench, worker: &Worker, report: &mut Report) -> Result<()> {
    let reranker = Store::new(bench.models.clone()).reranker().context("the reranker is not installed")?;
    let (workspace, files) = (workspace(bench, false).await?, tempfile::tempdir()?);
    write_files(&files.path().join("set"), &bench.corpus("xquad-en")?)?;
    workspace.import(files.path().join("set")).await?;
    workspace.call(FinishJobs {}).await?;
    let queries = bench.queries("xquad-en")?;
    let questions = Vec::from_iter(queries.iter().step_by(30).map(|query| query.text.as_str()));
    ensure!(questions.len() >= ROUNDS * QUESTIONS_IN_A_ROUND, "the set has too few questions");

    // Loading the model is not timed for the peer either.
    worker.score(&reranker, &[["", ""]]).await?;
    let (mut rates, mut waits, mut pairs_scored, mut tokens) = (Vec::new(), Vec::new(), 0, 0);
    for round in questions.chunks(QUESTIONS_IN_A_ROUND).take(ROUNDS) {
        let mut pairs = Vec::new();
        for &question in round {
            let found = workspace.call(Search { query: question.into(), limit: Some(CANDIDATES), mode: None }).await?;
            pairs.extend(found.results.into_iter().map(|hit| (question, hit.text)));
        }
        let before = cpu_seconds()?;
        worker.score(&reranker, &Vec::from_iter(pairs.iter().map(|(question, text)| [*question, text]))).await?;
        let spent = cpu_seconds()? - before;
        let texts = Vec::from_iter(pairs.iter().map(|(question, text)| format!("{question}</s></s>{text}")));
        let peer = onnx::run(bench, &texts, worker.threads()).await?;
        rates.push([spent, PASSES * peer.cpu_seconds].map(|seconds| pairs.len() as f64 / seconds));
        (pairs_scored, tokens) = (pairs_scored + pairs.len(), tokens + peer.tokens);
    }

    for question in questions {
        let (started, shown, (sender, mut news)) =
            (Instant::now(), Arc::new(OnceLock::new()), mpsc::unbounded_channel());
        let seen = shown.clone();
        let sink = Sink::new(move |progress| match progress {
            Progress::Evidence { .. } => _ = seen.set(started.elapsed().as_secs_f64() * 1000.0),
            progress => _ = sender.send(progress),
        });
        let stop_at_the_first_word = async {
            let Some(Progress::Asked { conversation }) = news.recv().await else { return Ok(()) };
            news.recv().await;
            workspace.call(StopAnswer { conversation }).await
        };
        let asking = workspace.call_with(Ask { question: question.into(), ..Ask::default() }, sink);
        // An answer that is stopped may fail, and one that has ended cannot be stopped.
        _ = tokio::join!(asking, stop_at_the_first_word);
        let entry = workspace.call(ListAudit { operation: Some("ask".into()), limit: Some(1), ..ListAudit::default() });
        let stages =
            entry.await?.pop().and_then(|entry| entry.details).context("the question has no audit entry")?.stages;
        let reranking: f64 = stages.iter().filter(|stage| stage.name == "rerank").map(|stage| stage.duration_ms).sum();
        waits.extend(shown.get().map(|shown| [*shown, reranking]));
    }
    workspace.close().await;

    let [ours, theirs] = [0, 1].map(|side| Figure(median(rates.iter().map(|round| round[side])), "/s"));
    report.compare("Reranking, pairs for each CPU-second", ours, onnx::NAME, theirs, Target::AtLeast(0.9));
    let [shown, reranking] = [0, 1].map(|side| Figure(median(waits.iter().map(|wait| wait[side])), "ms"));
    report.compare("From asking until the evidence is shown", shown, "Reranking it", reranking, Target::AtMost(1.5));
    report.note(format!(
        "Reranking: the median of {ROUNDS} rounds over {pairs_scored} pairs of XQuAD, {} tokens on average, and of {} questions.",
        tokens / pairs_scored,
        waits.len()
    ));
    Ok(())
}
