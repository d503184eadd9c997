//! A look-up by key in a large table, beside one in a small table.

use std::fmt::Write;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::ensure;
use carrel_bench::{Bench, Figure, PASSPHRASE, Report, Result, Target, Workspace, percentile};
use carrel_core::api::{AddMember, DocumentId, ListDocuments, QueryRecords, SetRecordColumns};

const LOOK_UPS: usize = 300;
const MEMBERS: [&str; 4] = ["first", "second", "third", "fourth"];

/// A workspace with one table, and the session of a member who owns a quarter of its rows.
struct Table {
    owner: Workspace,
    member: Workspace,
    document: DocumentId,
    rows: usize,
    seconds_to_store: f64,
}

impl Table {
    async fn new(bench: &Bench, rows: usize) -> Result<Self> {
        let (owner, files) = (bench.workspace(false).await?, tempfile::tempdir()?);
        for name in MEMBERS {
            owner.call(AddMember { name: name.into(), passphrase: PASSPHRASE.into() }).await?;
        }
        let mut text = String::from("order,owner,total,status\n");
        for row in 0..rows {
            writeln!(text, "A{row:06},{},{}.50,sent", MEMBERS[row % MEMBERS.len()], row % 900)?;
        }
        std::fs::write(files.path().join("orders.csv"), text)?;
        owner.import(files.path().join("orders.csv")).await?;
        let (document, started) = (owner.call(ListDocuments::default()).await?[0].id, Instant::now());
        owner.call(SetRecordColumns { document, owner_column: Some("owner".into()), key_column: None }).await?;
        let seconds_to_store = started.elapsed().as_secs_f64();
        let member = Workspace::unlock(owner.app.clone(), owner.id, Some(MEMBERS[0])).await?;
        Ok(Self { owner, member, document, rows, seconds_to_store })
    }

    /// The milliseconds of one query, which must count `expected` rows.
    async fn time(&self, key: Option<String>, sum: Option<String>, expected: usize) -> Result<f64> {
        let request =
            QueryRecords { document: self.document, key, filters: Vec::new(), sum, limit: None, offset: None };
        let started = Instant::now();
        ensure!(self.member.call(request).await?.count as usize == expected, "the query found the wrong rows");
        Ok(started.elapsed().as_secs_f64() * 1000.0)
    }

    async fn look_up(&self) -> Result<f64> {
        let row = rand::random_range(0..self.rows / MEMBERS.len()) * MEMBERS.len();
        self.time(Some(format!("A{row:06}")), None, 1).await
    }
}

async fn measure(bench: &Bench) -> Result<Report> {
    let (small, large) = (Table::new(bench, 1000).await?, Table::new(bench, 100_000).await?);
    let (mut in_small, mut in_large, mut sums) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..LOOK_UPS {
        in_small.push(small.look_up().await?);
        in_large.push(large.look_up().await?);
    }
    for _ in 0..9 {
        sums.push(large.time(None, Some("total".into()), large.rows / MEMBERS.len()).await?);
    }

    let mut report = Report::new("Records");
    let median = |times: &[f64]| Figure(percentile(times, 50), "ms");
    report.compare(
        "A look-up by key in 100,000 rows",
        median(&in_large),
        "1,000 rows",
        median(&in_small),
        Target::AtMost(2.0),
    );
    report.figure("Summing a member's 25,000 rows", median(&sums), Target::None);
    report.figure("Making records of 100,000 rows", Figure(large.seconds_to_store, "s"), Target::None);
    report.note("Each query goes through a member's session, with its audit entry. The two tables take turns.");
    small.owner.close().await;
    large.owner.close().await;
    Ok(report)
}

fn main() -> ExitCode {
    carrel_bench::run(measure)
}
