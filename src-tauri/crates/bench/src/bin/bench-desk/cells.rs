//! A cell beside a question about its document, and that question during a run.

use std::fs;
use std::time::Duration;

use anyhow::{Context, ensure};
use carrel_bench::{Bench, Figure, Report, Result, Target, Workspace};
use carrel_core::api::*;
use rand::prelude::*;

use crate::{filled, open_cells, run, table, timed};

const CONTRACTS: usize = 4;
const QUESTIONS: [&str; 4] = [
    "What law governs this agreement?",
    "When does this agreement expire?",
    "Is consent needed to assign this agreement?",
    "What insurance must a party carry?",
];

/// The shortest, each as its name and its text.
fn contracts(bench: &Bench) -> Result<Vec<(String, String)>> {
    let (folder, mut files) = (bench.data.join("contracts/files"), Vec::new());
    for file in folder.read_dir().with_context(|| folder.display().to_string())? {
        let file = file?;
        files.push((file.file_name().to_string_lossy().into_owned(), fs::read_to_string(file.path())?));
    }
    files.sort_by_key(|(_, text)| text.len());
    files.truncate(CONTRACTS);
    Ok(files)
}

async fn ask(workspace: &Workspace, document: DocumentId, question: &str) -> Result<f64> {
    let request = Ask { question: question.into(), documents: Some(vec![document]), ..Ask::default() };
    Ok(timed(workspace.call(request)).await?.1)
}

pub async fn measure(bench: &Bench, report: &mut Report) -> Result<()> {
    let (workspace, documents) = filled(bench, contracts(bench)?).await?;
    let (busy, mut random) = (table(&workspace, &documents, &QUESTIONS.repeat(20)).await?, StdRng::seed_from_u64(1));
    // It loads the models.
    ask(&workspace, documents[0], QUESTIONS[0]).await?;

    let [mut cells, mut alone, mut during] = [0.0; 3];
    for &document in &documents {
        cells += run(&workspace, &[document], &QUESTIONS).await?;
        for question in QUESTIONS {
            let time = ask(&workspace, document, question).await?;
            alone += time;
            // So the question comes at any point of a cell.
            let delay = Duration::from_secs_f64(time * random.random_range(0.2..1.2) / 1e3);
            let interrupt = async {
                tokio::time::sleep(delay).await;
                let time = ask(&workspace, document, question).await?;
                workspace.call(ControlReview { review: busy, running: false }).await?;
                anyhow::Ok(time)
            };
            during += tokio::try_join!(workspace.call(RunReview { review: busy }), interrupt)?.1;
        }
    }
    ensure!(open_cells(&workspace, busy).await? > 0, "the run ended before the questions did");
    workspace.close().await;

    let mean = |sum: f64| Figure(sum / (documents.len() * QUESTIONS.len()) as f64, "ms");
    report.compare("A cell, mean", mean(cells), "A question about its document", mean(alone), Target::AtMost(1.0));
    report.compare("A question during a run, mean", mean(during), "Without a run", mean(alone), Target::AtMost(1.5));
    Ok(())
}
