//! The wait for the first token of a second question on the same passages, with and without the model's cache.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use anyhow::{Context, ensure};
use carrel_bench::{Bench, Figure, Report, Result, Target, Workspace};
use carrel_core::api::*;
use carrel_core::{Operation, Sink};

use crate::{median, workspace, write_files};

const SET: &str = "xquad-en";
const PARAGRAPHS: usize = 40;
const ROUNDS: usize = 5;

/// `with_tools` is a model to use in place of `starter`.
pub async fn measure(bench: &Bench, with_tools: Option<PathBuf>, report: &mut Report) -> Result<()> {
    let (workspace, files) = (workspace(bench, false).await?, tempfile::tempdir()?);
    let work =
        if with_tools.is_some() { "First token of a follow-up, with tools" } else { "First token of a follow-up" };
    if let Some(file) = with_tools {
        workspace.call(UseModel { choice: ModelChoice::File { ticket: workspace.app.offer(vec![file]) } }).await?;
    }
    let paragraphs: Vec<_> = bench.corpus(SET)?.into_iter().take(PARAGRAPHS).collect();
    write_files(&files.path().join(SET), &paragraphs)?;
    workspace.import(files.path().join(SET)).await?;
    workspace.call(FinishJobs {}).await?;

    let questions = questions_by_paragraph(bench)?;
    let (mut waits, mut tried) = (Vec::new(), 0);
    // An article has five paragraphs, so these are on different subjects.
    for paragraph in paragraphs.iter().step_by(5) {
        let Some([first, second, ..]) = questions.get(&paragraph.id).map(Vec::as_slice) else { continue };
        tried += 1;
        let opening = workspace.call(Ask { question: first.clone(), ..Ask::default() }).await?;
        let conversation = opening.conversation_id;
        let follow_up = Ask { question: second.clone(), conversation: Some(conversation), ..Ask::default() };
        let (warm, answer) = first_token(&workspace, follow_up).await?;
        if passages(&workspace, &answer).await? > passages(&workspace, &opening).await? {
            continue;
        }
        // Another conversation takes the cache. The model stays loaded.
        workspace.call(Ask { question: "Hello".into(), ..Ask::default() }).await?;
        let (cold, _) = first_token(&workspace, RetryAnswer { conversation, message: None }).await?;
        waits.push([warm, cold]);
        if waits.len() == ROUNDS {
            break;
        }
    }
    workspace.close().await;
    ensure!(!waits.is_empty(), "every follow-up brought new passages");

    let [warm, cold] = [0, 1].map(|side| Figure(median(waits.iter().map(|round| round[side])), "ms"));
    report.compare(work, warm, "with a cold cache", cold, Target::AtMost(0.2));
    report.note(format!(
        "{work}: medians over the {} of {tried} pairs of XQuAD's questions whose second needed no new passage.",
        waits.len()
    ));
    Ok(())
}

pub fn questions_by_paragraph(bench: &Bench) -> Result<BTreeMap<String, Vec<String>>> {
    let path = bench.data.join("sets").join(SET).join("qrels.tsv");
    let judgements = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
    let mut texts: BTreeMap<_, _> = bench.queries(SET)?.into_iter().map(|query| (query.id, query.text)).collect();
    let mut questions = BTreeMap::<String, Vec<String>>::new();
    for line in judgements.lines() {
        if let [query, paragraph, _] = line.split('\t').collect::<Vec<_>>()[..] {
            questions.entry(paragraph.into()).or_default().extend(texts.remove(query));
        }
    }
    Ok(questions)
}

/// The milliseconds from the call to the first text of its answer.
async fn first_token(workspace: &Workspace, request: impl Operation<Response = Answer>) -> Result<(f64, Answer)> {
    let (started, first) = (Instant::now(), Arc::new(OnceLock::new()));
    let seen = first.clone();
    let sink = Sink::new(move |progress| {
        if matches!(progress, Progress::Answer { .. }) {
            seen.get_or_init(|| started.elapsed());
        }
    });
    let answer = workspace.call_with(request, sink).await?;
    Ok((first.get().copied().unwrap_or_else(|| started.elapsed()).as_secs_f64() * 1000.0, answer))
}

/// How many were in the answer's prompt.
async fn passages(workspace: &Workspace, answer: &Answer) -> Result<usize> {
    let seen =
        workspace.call(ExplainAnswer { conversation: answer.conversation_id, message: answer.message.id }).await?;
    Ok(seen.items.iter().filter(|item| item.kind == PromptItemKind::Passage && item.omitted.is_none()).count())
}
