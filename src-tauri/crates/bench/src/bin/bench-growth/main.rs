//! What large things cost: an original of 500 MB, an erasure of 1 GB, a long reply, a wide table and a long history.

mod history;
mod originals;
mod replies;
mod tables;

use std::process::ExitCode;

use carrel_bench::{Bench, Report, Result};

async fn measure(bench: &Bench) -> Result<Report> {
    let mut report = Report::new("Growth");
    // It goes first, while the process has freed no memory that it could use again.
    originals::measure(bench, &mut report).await?;
    replies::measure(bench, &mut report).await?;
    tables::measure(bench, &mut report).await?;
    history::measure(bench, &mut report).await?;
    Ok(report)
}

fn main() -> ExitCode {
    carrel_bench::run(measure)
}
