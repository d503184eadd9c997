//! Measures the encoders beside onnxruntime, generation beside `llama-bench`, a follow-up beside a cold cache, and
//! generation during an import. The two sides of each ratio take turns, so that other work weighs on both.

mod baseline;
mod embedding;
mod follow_up;
mod generation;
mod onnx;
mod quoting;
mod reranking;
#[path = "../../../../models/tests/built_in/tool_template.rs"]
mod tool_template;

use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use carrel_bench::{Bench, Record, Report, Result, Workspace, percentile};
use carrel_core::api::{ModelChoice, ModelName, UseModel};
use carrel_models::{Chat, Worker};

fn main() -> ExitCode {
    carrel_bench::run(async |bench| {
        let file = bench.chat_model(carrel_models::ModelName::Starter).await?;
        // It only counts the tokens of what the sessions' own workers write.
        let worker = Arc::new(Worker::new(bench.program.clone()));
        let counter = Chat::BuiltIn { worker: worker.clone(), file: file.clone(), context: None };
        let (abstracts, threads) = (bench.corpus("scifact")?, worker.threads());

        let mut report = Report::new("Models");
        embedding::measure(bench, &abstracts, threads, &mut report).await?;
        reranking::measure(bench, &worker, &mut report).await?;
        generation::beside_llama_bench(bench, &counter, &file, threads, &mut report).await?;
        quoting::measure(bench, &counter, &file, threads, &mut report).await?;
        follow_up::measure(bench, None, &mut report).await?;
        let folder = tempfile::tempdir_in(&bench.cache)?;
        follow_up::measure(bench, Some(tool_template::with_tool_template(&file, folder.path())), &mut report).await?;
        generation::during_import(bench, &counter, &abstracts, &mut report).await?;
        let device = worker.device().map(|device| device.name).unwrap_or_default();
        report.note(format!("The chat model is `starter`, on {device}. Threads, for Carrel and its peers: {threads}."));
        worker.shut_down().await;
        Ok(report)
    })
}

/// A new workspace whose chat model is `starter`.
async fn workspace(bench: &Bench, background: bool) -> Result<Workspace> {
    let workspace = bench.workspace(background).await?;
    workspace.call(UseModel { choice: ModelChoice::Catalogue { name: ModelName::Starter } }).await?;
    Ok(workspace)
}

/// Makes `folder`, with a text file for each record.
fn write_files(folder: &Path, records: &[Record]) -> Result<()> {
    fs::create_dir(folder)?;
    Ok(records.iter().try_for_each(|record| fs::write(folder.join(format!("{}.txt", record.id)), &record.text))?)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    percentile(&values.collect::<Vec<_>>(), 50)
}
