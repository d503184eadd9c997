//! Tokens a second, as they reach the caller of `ask`: each piece has passed the check of rights.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use carrel_bench::{Bench, Figure, Record, Report, Result, Target, Workspace, output};
use carrel_core::Sink;
use carrel_core::api::*;
use carrel_models::Chat;
use tokio::sync::mpsc::unbounded_channel;

use crate::{baseline, median, workspace, write_files};

const LLAMA_CPP: &str = "llama.cpp=9222=cpu*";
const ROUNDS: usize = 5;
const FEW_ROUNDS: usize = 3;
const QUESTION: &str = "Write a long story about a lighthouse keeper.";
/// The answer is stopped after this many bytes, some 60 tokens.
const ENOUGH: usize = 260;
/// For an import to get going, or to finish the file or batch that it has begun.
const SETTLING: Duration = Duration::from_millis(1200);

struct Written {
    prompt_tokens: u32,
    tokens: usize,
    rate: f64,
}

pub async fn beside_llama_bench(
    bench: &Bench,
    counter: &Chat,
    model: &Path,
    threads: usize,
    report: &mut Report,
) -> Result<()> {
    let (peer, workspace) = (bench.conda("llama-bench", LLAMA_CPP).await?, workspace(bench, false).await?);
    let compare = async |rounds, theirs: &dyn Fn(usize, usize) -> Result<f64>| -> Result<[Figure; 2]> {
        let mut rates = Vec::new();
        for _ in 0..rounds {
            let Written { prompt_tokens, tokens, rate } = write(&workspace, counter).await?;
            rates.push([rate, theirs(prompt_tokens as usize, tokens)?]);
        }
        Ok(medians(&rates))
    };
    let (work, target) = ("Generation, tokens a second", Target::AtLeast(0.95));

    let llama_bench = |depth, tokens| {
        let options = format!("-t {threads} -p 0 -d {depth} -n {tokens} -r 1 -o json");
        let printed = output(Command::new(&peer).arg("-m").arg(model).args(options.split(' ')))?;
        let results: serde_json::Value = serde_json::from_str(&printed)?;
        results[0]["avg_ts"].as_f64().context("`llama-bench` gave no rate")
    };
    let [ours, theirs] = compare(FEW_ROUNDS, &llama_bench).await?;
    report.compare(work, ours, "conda-forge's `llama-bench`", theirs, target);

    let [ours, theirs] = compare(ROUNDS, &|depth, tokens| baseline::rate(model, threads, depth, tokens)).await?;
    report.compare(work, ours, "its loop on Carrel's llama.cpp", theirs, target);
    workspace.close().await;
    report.note(format!(
        "Generation: medians of {FEW_ROUNDS} and {ROUNDS} rounds, with the same prompt length and tokens on both sides. \
         conda-forge builds llama.cpp for x86-64 without AVX, so only the second row shows what Carrel adds."
    ));
    Ok(())
}

pub async fn during_import(bench: &Bench, counter: &Chat, abstracts: &[Record], report: &mut Report) -> Result<()> {
    let (workspace, files) = (workspace(bench, true).await?, tempfile::tempdir()?);
    let folder = files.path().join("abstracts");
    write_files(&folder, abstracts)?;
    write(&workspace, counter).await?;
    let import = workspace.start_import(folder).await?;
    let control = async |command| -> Result<()> {
        workspace.call(ControlImport { import, command }).await?;
        tokio::time::sleep(SETTLING).await;
        Ok(())
    };

    for (phase, work) in [
        (ImportState::Reading, "Generation while an import reads files"),
        (ImportState::Indexing, "Generation while an import gets its vectors"),
    ] {
        let mut rates = Vec::new();
        for _ in 0..FEW_ROUNDS {
            control(ImportCommand::Pause).await?;
            let idle = write(&workspace, counter).await?.rate;
            control(ImportCommand::Resume).await?;
            rates.push([write(&workspace, counter).await?.rate, idle]);
            let imports = workspace.call(ListImports {}).await?;
            ensure!(
                imports.first().is_some_and(|import| import.state == phase),
                "the import was too small to outlast the answers"
            );
        }
        let [busy, idle] = medians(&rates);
        report.compare(work, busy, "with the import paused", idle, Target::AtLeast(0.7));
        // The files that have been read stay, and get their vectors.
        control(ImportCommand::Cancel).await?;
    }
    workspace.close().await;
    report.note(format!(
        "Import: {} files of SciFact in a window's session; medians of {FEW_ROUNDS} rounds.",
        abstracts.len()
    ));
    Ok(())
}

fn medians(rates: &[[f64; 2]]) -> [Figure; 2] {
    [0, 1].map(|side| Figure(median(rates.iter().map(|round| round[side])), "/s"))
}

/// Times an answer from its first piece to the one that makes it long enough.
async fn write(workspace: &Workspace, counter: &Chat) -> Result<Written> {
    let conversation = workspace.call(CreateConversation { temporary: false }).await?;
    // With passages, a small model is asked for one sentence.
    let sources = Some(Sources::Chosen { folders: Vec::new(), documents: Vec::new() });
    workspace
        .call(UpdateConversation { conversation, title: Some("Story".into()), pinned: None, archived: None, sources })
        .await?;

    let (sender, mut pieces) = unbounded_channel();
    let sink = Sink::new(move |progress| {
        if let Progress::Answer { text, .. } = progress {
            let _ = sender.send((Instant::now(), text));
        }
    });
    let watching = async {
        let first = pieces.recv().await?;
        loop {
            let last = pieces.recv().await?;
            if last.1.len() >= ENOUGH {
                workspace.call(StopAnswer { conversation }).await.ok()?;
                return Some((first, last));
            }
        }
    };
    let ask = Ask { question: QUESTION.into(), conversation: Some(conversation), ..Ask::default() };
    let (answer, watched) = tokio::join!(workspace.call_with(ask, sink), watching);
    let message = answer?.message.id;
    let ((started, first), (ended, last)) = watched.context("the answer was too short to time")?;

    let counts = counter.count_tokens(&[first, last]).await?;
    let tokens = counts[1] - counts[0];
    let prompt_tokens = workspace.call(ExplainAnswer { conversation, message }).await?.prompt_tokens;
    Ok(Written { prompt_tokens, tokens, rate: tokens as f64 / (ended - started).as_secs_f64() })
}
