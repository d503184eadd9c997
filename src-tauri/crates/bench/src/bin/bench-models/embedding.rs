//! Passages for each second of processor time: the whole indexing job, against onnxruntime's forward pass alone.

use anyhow::ensure;
use carrel_bench::{Bench, Figure, Record, Report, Result, Target};
use carrel_core::api::{FinishJobs, Search, SearchMode};

use crate::onnx::{self, cpu_seconds};
use crate::{median, workspace, write_files};

const ROUNDS: usize = 5;
const DOCUMENTS_IN_A_ROUND: usize = 24;

pub async fn measure(bench: &Bench, abstracts: &[Record], threads: usize, report: &mut Report) -> Result<()> {
    ensure!(abstracts.len() >= (ROUNDS + 1) * DOCUMENTS_IN_A_ROUND, "the set has too few documents");
    let (workspace, files) = (workspace(bench, false).await?, tempfile::tempdir()?);
    let (mut rates, mut passages, mut tokens) = (Vec::new(), 0, 0);
    for (round, records) in abstracts.chunks(DOCUMENTS_IN_A_ROUND).take(ROUNDS + 1).enumerate() {
        let folder = files.path().join(round.to_string());
        write_files(&folder, records)?;
        workspace.import(folder).await?;
        let before = cpu_seconds()?;
        workspace.call(FinishJobs {}).await?;
        let spent = cpu_seconds()? - before;
        // The first round loads the model, which is not timed for the peer either.
        if round == 0 {
            continue;
        }

        // A search by meaning ranks every passage that has a vector, and so lists them.
        let all =
            workspace.call(Search { query: "all".into(), limit: Some(1000), mode: Some(SearchMode::Semantic) }).await?;
        let is_new = |name: &str| records.iter().any(|record| name.strip_suffix(".txt") == Some(&record.id));
        ensure!(all.results.len() < 1000, "there are more passages than a search lists");
        let texts: Vec<String> = all.results.into_iter().filter(|hit| is_new(&hit.name)).map(|hit| hit.text).collect();
        ensure!(texts.len() >= records.len(), "some passages have no vector");
        let peer = onnx::run(bench, &texts, threads).await?;

        rates.push([spent, peer.cpu_seconds].map(|seconds| texts.len() as f64 / seconds));
        (passages, tokens) = (passages + texts.len(), tokens + peer.tokens);
    }
    workspace.close().await;

    let [ours, theirs] = [0, 1].map(|side| Figure(median(rates.iter().map(|round| round[side])), "/s"));
    report.compare("Embedding, passages for each CPU-second", ours, onnx::NAME, theirs, Target::AtLeast(0.9));
    report.note(format!(
        "Embedding: the median of {ROUNDS} rounds over {passages} passages of SciFact, {} tokens on average.",
        tokens / passages
    ));
    Ok(())
}
