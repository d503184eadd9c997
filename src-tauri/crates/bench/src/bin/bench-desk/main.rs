//! What the desk costs: a cell, a table's rows, a question during a run, and a comparison.

mod cells;
mod comparing;
mod rows;

use std::process::ExitCode;
use std::time::Instant;

use carrel_bench::{Bench, Report, Result, Workspace};
use carrel_core::api::*;

async fn measure(bench: &Bench) -> Result<Report> {
    let mut report = Report::new("The desk");
    bench.embedder().await?;
    cells::measure(bench, &mut report).await?;
    rows::measure(bench, &mut report).await?;
    comparing::measure(bench, &mut report).await?;
    Ok(report)
}

/// What some work gives, and its time in milliseconds.
async fn timed<T>(work: impl Future<Output = Result<T>>) -> Result<(T, f64)> {
    let started = Instant::now();
    Ok((work.await?, started.elapsed().as_secs_f64() * 1e3))
}

/// A workspace without a chat model, whose documents have their vectors. Each file is a name and a text.
async fn filled(bench: &Bench, files: Vec<(String, String)>) -> Result<(Workspace, Vec<DocumentId>)> {
    let (workspace, documents) = imported(bench, files).await?;
    workspace.call(UseModel { choice: ModelChoice::None }).await?;
    workspace.call(FinishJobs {}).await?;
    Ok((workspace, documents))
}

/// The documents are in the order of their names.
async fn imported(bench: &Bench, files: Vec<(String, String)>) -> Result<(Workspace, Vec<DocumentId>)> {
    let (workspace, folder) = (bench.workspace(false).await?, tempfile::tempdir_in(&bench.cache)?);
    let path = folder.path().join("files");
    std::fs::create_dir(&path)?;
    files.iter().try_for_each(|(name, text)| std::fs::write(path.join(name), text))?;
    workspace.import(path).await?;
    let mut documents = workspace.call(ListDocuments { deleted: false }).await?;
    anyhow::ensure!(documents.len() == files.len(), "not all files were added");
    documents.sort_by(|one, other| one.name.cmp(&other.name));
    Ok((workspace, documents.into_iter().map(|document| document.id).collect()))
}

async fn table(workspace: &Workspace, documents: &[DocumentId], questions: &[&str]) -> Result<DeskId> {
    let heading = |(at, question): (usize, &&str)| Heading { label: at.to_string(), question: (*question).into() };
    let sources = Sources::Chosen { folders: Vec::new(), documents: documents.to_vec() };
    let columns = questions.iter().enumerate().map(heading).collect();
    workspace.call(CreateReview { title: "Review".into(), sources, columns }).await
}

async fn open_cells(workspace: &Workspace, review: DeskId) -> Result<u32> {
    Ok(workspace.call(ListReviewRows { review, order: None, filter: None }).await?.open)
}

/// The time of a new table's run, in milliseconds.
async fn run(workspace: &Workspace, documents: &[DocumentId], questions: &[&str]) -> Result<f64> {
    let review = table(workspace, documents, questions).await?;
    let ((), time) = timed(workspace.call(RunReview { review })).await?;
    anyhow::ensure!(open_cells(workspace, review).await? == 0, "a run has left cells open");
    Ok(time)
}

fn main() -> ExitCode {
    carrel_bench::run(measure)
}
