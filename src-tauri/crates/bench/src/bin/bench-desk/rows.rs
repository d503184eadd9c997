//! A table of 100 rows beside one of 10. The documents are one sentence each, so that ranking hides no cost of the rows.

use carrel_bench::{Bench, Figure, Report, Result, Target};

use crate::{filled, run};

const FEW: usize = 10;
const ROUNDS: usize = 2;
const QUESTION: [&str; 1] = ["How much is the rent?"];

pub async fn measure(bench: &Bench, report: &mut Report) -> Result<()> {
    let lease = |at| (format!("lease {at:03}.txt"), format!("The rent of unit {at} is {} euros a month.", 900 + at));
    let (workspace, documents) = filled(bench, (0..10 * FEW).map(lease).collect()).await?;
    // It loads the models.
    run(&workspace, &documents[..1], &QUESTION).await?;

    let [mut few, mut many] = [0.0; 2];
    for _ in 0..ROUNDS {
        for (at, some) in documents.chunks(FEW).enumerate() {
            if at == 5 {
                many += run(&workspace, &documents, &QUESTION).await?;
            }
            few += run(&workspace, some, &QUESTION).await? / 10.0;
        }
    }
    workspace.close().await;
    let [few, many] = [few, many].map(|sum| Figure(sum / ROUNDS as f64, "ms"));
    report.compare("A run of 100 rows", many, "10 rows", few, Target::AtMost(11.0));
    Ok(())
}
