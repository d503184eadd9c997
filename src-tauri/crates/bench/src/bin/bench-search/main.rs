//! Measures search beside LanceDB and sqlite-vec, the memory of the index, and unlocking a large workspace.

mod changing;
mod fill;
mod inputs;
mod opening;
mod searching;
mod texts;

use std::env;
use std::process::ExitCode;

use carrel_bench::{Bench, Figure, Report, Result, Target, percentile};
use fill::{Home, READER};
use inputs::{Inputs, PASSAGES};
use searching::{Searcher, recall};

const RECALL: Target = Target::AtLeast(0.99);

fn main() -> ExitCode {
    carrel_bench::run(async |bench| {
        let mut report = Report::new("Search");
        match env::var_os(opening::LOAD_VARIABLE) {
            Some(home) => opening::report_load(bench, &Home::at(home.into())?).await?,
            None => measure(bench, &mut report).await?,
        }
        Ok(report)
    })
}

async fn measure(bench: &Bench, report: &mut Report) -> Result<()> {
    let inputs = Inputs::prepare(bench).await?;
    // All building comes first, so that the disk is quiet while anything is timed.
    let (small, exact) = (Home::filled(bench, &inputs, 1).await?, inputs.nearest(bench, 1).await?);
    let (large, large_exact) = (Home::filled(bench, &inputs, 10).await?, inputs.nearest(bench, 10).await?);
    let [lance_exact, lance_approximate, sqlite_vec] = inputs.peers(bench).await?;
    let at = |times: &[f64], percent| Figure(percentile(times, percent), "ms");

    let (times, nearest) = searches(bench, &small, &inputs.queries).await?;
    let targets = [Target::AtMost(0.125), Target::AtMost(1.0), Target::None];
    for (peer, target) in [&lance_exact, &lance_approximate, &sqlite_vec].into_iter().zip(targets) {
        report.compare("100,000 passages, p95", at(&times, 95), &peer.name, at(&peer.milliseconds, 95), target);
    }
    for peer in [&lance_exact, &lance_approximate] {
        report.compare("100,000 passages, p50", at(&times, 50), &peer.name, at(&peer.milliseconds, 50), Target::None);
    }
    report.figure("100,000 passages, recall@10", Figure(recall(&nearest, &exact), ""), RECALL);

    let (large_times, nearest) = searches(bench, &large, &inputs.queries).await?;
    report.compare("1,000,000 passages, p95", at(&large_times, 95), "100,000", at(&times, 95), Target::AtMost(11.0));
    report.figure("1,000,000 passages, recall@10", Figure(recall(&nearest, &large_exact), ""), RECALL);

    for (size, home, readable) in [("50,000", &small, PASSAGES / 2), ("500,000", &large, 10 * PASSAGES / 2)] {
        // The first reading fills the disk cache, for both.
        opening::read_bytes(home).await?;
        let (reading, load) = (opening::read_bytes(home).await?, opening::load(bench, home)?);
        let memory = Figure(load.bytes / readable as f64, "bytes");
        report.figure(&format!("Memory for each of {size} readable passages"), memory, Target::AtMost(1000.0));
        let [load, reading] = [load.milliseconds, reading].map(|time| Figure(time / 1e3, "s"));
        report.compare("Loading them", load, "Reading their bytes", reading, Target::AtMost(3.0));
    }
    let (unlock, argon2) = opening::unlock(bench, &small).await?;
    let work = "Unlock until the history is there, p50";
    report.compare(work, Figure(unlock, "ms"), "Argon2 alone", Figure(argon2, "ms"), Target::AtMost(1.5));
    changing::measure(bench, &inputs, &small, report).await?;

    let (queries, theirs) = (inputs.queries.len(), Figure(recall(&lance_approximate.nearest, &exact), ""));
    report.note(format!(
        "{queries} hybrid searches by a member who may read half, less the time of embedding each query."
    ));
    report.note("The text is real. The vectors are synthetic, and both are written straight into the database.");
    report.note(format!(
        "Recall is of search by meaning, against a scan of floats. LanceDB's approximate one has {theirs}."
    ));
    Ok(())
}

/// The time of the reader's hybrid search for each query, and what they find by meaning alone.
async fn searches(bench: &Bench, home: &Home, queries: &[String]) -> Result<(Vec<f64>, Vec<Vec<usize>>)> {
    let (owner, reader) = (home.unlock(bench, None, false).await?, home.unlock(bench, Some(READER), true).await?);
    let mut searcher = Searcher::warm(&reader, queries).await?;
    for query in queries {
        searcher.time(query).await?;
    }
    let measured = (searcher.finish(&owner).await?, searching::nearest(&reader, queries).await?);
    reader.close().await;
    owner.close().await;
    Ok(measured)
}
