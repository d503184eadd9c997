//! Tokens a second of answers from documents, where guesses from the prompt can help.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::ensure;
use carrel_bench::{Bench, Figure, Report, Result, Target};
use carrel_core::Sink;
use carrel_core::api::*;
use carrel_models::Chat;

use crate::{baseline, workspace, write_files};

const SET: &str = "xquad-en";
const PARAGRAPHS: usize = 60;
const QUESTIONS: usize = 24;
/// An answer quotes if this many of its words in a row stand in its evidence.
const QUOTED_WORDS: usize = 10;

pub async fn measure(bench: &Bench, counter: &Chat, model: &Path, threads: usize, report: &mut Report) -> Result<()> {
    let (workspace, files) = (workspace(bench, false).await?, tempfile::tempdir()?);
    let paragraphs = Vec::from_iter(bench.corpus(SET)?.into_iter().take(PARAGRAPHS));
    write_files(&files.path().join(SET), &paragraphs)?;
    workspace.import(files.path().join(SET)).await?;
    workspace.call(FinishJobs {}).await?;
    let questions = crate::follow_up::questions_by_paragraph(bench)?;

    // For answers that quote and for the others: how many, their tokens, Carrel's seconds and the loop's.
    let mut sums = [[0.0; 4]; 2];
    for question in paragraphs.iter().step_by(2).filter_map(|text| questions.get(&text.id)?.first()).take(QUESTIONS) {
        let pieces = Arc::new(Mutex::new(Vec::new()));
        let seen = pieces.clone();
        let sink = Sink::new(move |progress| {
            if let (Progress::Answer { text, .. }, Ok(mut seen)) = (progress, seen.lock()) {
                seen.push((Instant::now(), text));
            }
        });
        let answer = workspace.call_with(Ask { question: question.clone(), ..Ask::default() }, sink).await?;
        let pieces = pieces.lock().map(|pieces| pieces.clone()).unwrap_or_default();
        let [(started, first), .., (ended, last)] = &pieces[..] else { continue };
        let counts = counter.count_tokens(&[first.clone(), last.clone()]).await?;
        let tokens = counts[1].saturating_sub(counts[0]).max(1);
        let explain = ExplainAnswer { conversation: answer.conversation_id, message: answer.message.id };
        let rate = baseline::rate(model, threads, workspace.call(explain).await?.prompt_tokens as usize, tokens)?;

        let words = Vec::from_iter(last.split_whitespace());
        let is_evidence = |run: &[&str]| paragraphs.iter().any(|paragraph| paragraph.text.contains(&run.join(" ")));
        let sum = &mut sums[usize::from(!words.windows(QUOTED_WORDS).any(is_evidence))];
        let round = [1.0, tokens as f64, (*ended - *started).as_secs_f64(), tokens as f64 / rate];
        sum.iter_mut().zip(round).for_each(|(sum, value)| *sum += value);
    }
    workspace.close().await;

    let rows = [("An answer that quotes its evidence", 1.3), ("Other answers from documents", 0.95)];
    for ([count, tokens, ours, theirs], (work, least)) in sums.into_iter().zip(rows) {
        ensure!(count > 0.0, "{work}: there was none");
        let [ours, theirs] = [ours, theirs].map(|seconds| Figure(tokens / seconds, "/s"));
        report.compare(work, ours, "llama.cpp's loop", theirs, Target::AtLeast(least));
        report.note(format!("{work}: {count} of XQuAD's questions, with {tokens} tokens."));
    }
    Ok(())
}
