//! The room that a table of 2 MB takes as records, beside its room as a plain document. Both are without vectors.

use carrel_bench::{Bench, Report, Result, Target};
use carrel_core::api::*;
use rand::prelude::*;

type Cell = fn(&mut StdRng, usize) -> String;

fn number(random: &mut StdRng, _: usize) -> String {
    random.random_range(0..100).to_string()
}

fn tick(random: &mut StdRng, _: usize) -> String {
    ["", "", "", "x", "1"][random.random_range(0..5)].into()
}

fn mixed(random: &mut StdRng, column: usize) -> String {
    match column % 3 {
        0 => format!("€{:.2}", random.random_range(0.0..9999.0)),
        1 => ["Open", "Closed", "Paid in full"][random.random_range(0..3)].into(),
        _ => format!("2026-{:02}-{:02}", random.random_range(1..13), random.random_range(1..29)),
    }
}

pub async fn measure(bench: &Bench, report: &mut Report) -> Result<()> {
    let kinds: [(&str, usize, Cell); 4] = [
        ("200 columns of numbers", 200, number),
        ("200 mostly empty", 200, tick),
        ("200 mixed", 200, mixed),
        ("6 mixed", 6, mixed),
    ];
    for (name, columns, cell) in kinds {
        let (mut random, files) = (StdRng::seed_from_u64(1), tempfile::tempdir()?);
        let mut text = format!(
            "id{}",
            String::from_iter((1..columns).map(|at| format!(",Quarterly measurement of indicator {at}")))
        );
        while text.len() < 2_000_000 {
            text += &format!(
                "\nR{}{}",
                text.len(),
                String::from_iter((1..columns).map(|at| format!(",{}", cell(&mut random, at))))
            );
        }
        let path = files.path().join("table.csv");
        std::fs::write(&path, text)?;
        let mut sizes = Vec::new();
        for key_column in [Some("id".to_owned()), None] {
            let workspace = bench.workspace(false).await?;
            let import = workspace.call(StartImport { key_column, ..workspace.adding(path.clone()) }).await?;
            workspace.call(FinishImport { import }).await?;
            anyhow::ensure!(workspace.call(ListDocuments::default()).await?.len() == 1, "the table was not added");
            workspace.app.lock_all().await;
            sizes.push(workspace.megabytes()?);
        }
        report.compare(&format!("Records, {name}"), sizes[0], "as a document", sizes[1], Target::AtMost(2.0));
    }
    Ok(())
}
