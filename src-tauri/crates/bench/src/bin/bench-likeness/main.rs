//! Adding a file to 10,000 documents, with the check of likeness and without it.

use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use carrel_bench::{Bench, Figure, PASSPHRASE, Report, Result, Target, Workspace, percentile};
use carrel_core::api::{AddMember, WorkspaceId};
use carrel_core::{App, Config};
use carrel_vault::Vault;
use uuid::Uuid;

const DOCUMENTS: usize = 10_000;
const ADDED: usize = 100;
/// A text is so many abstracts, or about 1,000 words.
const ABSTRACTS: usize = 5;

/// Each abstract stands in about ten texts, as a standard clause stands in many contracts.
fn text(abstracts: &[String], number: usize) -> String {
    let chosen = (1..=ABSTRACTS).map(|at| {
        abstracts[(number * (2 * at - 1) + at * (number / abstracts.len() + 977)) % abstracts.len()].as_str()
    });
    Vec::from_iter(chosen).join("\n\n")
}

fn main() -> ExitCode {
    carrel_bench::run(async |bench| {
        let abstracts = Vec::from_iter(bench.corpus("scifact")?.into_iter().map(|record| record.text));
        let (home, files) = (tempfile::tempdir_in(&bench.cache)?, tempfile::tempdir()?);
        let id = fill(bench, home.path(), &abstracts).await?;
        let mut sides = Vec::new();
        for checks_likeness in [true, false] {
            let mut config = Config::from_env()?;
            (config.home, config.models) = (home.path().into(), bench.models.clone());
            (config.program, config.checks_likeness) = (bench.program.clone(), checks_likeness);
            sides.push((Workspace::unlock(App::new(config), id, None).await?, Vec::new()));
        }
        for number in 0..2 * ADDED {
            let ((workspace, times), path) = (&mut sides[number % 2], files.path().join(format!("{number}.txt")));
            fs::write(&path, text(&abstracts, DOCUMENTS + number))?;
            let started = Instant::now();
            workspace.import(path).await?;
            times.push(started.elapsed().as_secs_f64() * 1000.0);
        }
        let [with, without] = [0, 1].map(|side| Figure(percentile(&sides[side].1, 50), "ms"));
        let mut report = Report::new("Likeness");
        report.compare(
            "Adding a file to 10,000 documents, p50",
            with,
            "Without the check",
            without,
            Target::AtMost(1.2),
        );
        for (workspace, _) in sides {
            workspace.close().await;
        }
        Ok(report)
    })
}

/// The documents are written straight into the database, and the first unlock makes their sketches. One in ten is confidential.
async fn fill(bench: &Bench, home: &Path, abstracts: &[String]) -> Result<WorkspaceId> {
    let workspace = Workspace::create(bench.app(home, false)?).await?;
    workspace.call(AddMember { name: "reader".into(), passphrase: PASSPHRASE.into() }).await?;
    let id = workspace.id;
    workspace.close().await;
    let database =
        Vault::new(home.join("workspaces")).unlock(id.to_string().parse()?, None, &PASSPHRASE.into()).await?;
    let mut transaction = database.write().await?;
    let sql = "INSERT INTO documents (id, folder_id, name, source_path, state, confidential, revision, updated_at)
                   SELECT ?1, id, ?2, CAST('/files/' || ?2 AS BLOB), 'active', ?2 % 10 = 0, 1, 0 FROM folders;
               INSERT INTO revisions (document_id, number, sha256, text_digest, bytes, format, unread_pages, warnings, created_at)
                   VALUES (?1, 1, randomblob(32), randomblob(32), 0, 'text', '[]', '[]', 0);
               INSERT INTO parts (document_id, revision, passage_count) VALUES (?1, 1, 0);
               INSERT INTO pages VALUES (last_insert_rowid(), 0, NULL, ?3)";
    for number in 0..DOCUMENTS {
        sqlx::query(sql)
            .bind(Uuid::new_v4())
            .bind(number as i64)
            .bind(text(abstracts, number))
            .execute(&mut *transaction)
            .await?;
    }
    sqlx::query("UPDATE workspace SET lacks_origins = 1").execute(&mut *transaction).await?;
    transaction.commit().await?;
    database.close().await;
    Ok(id)
}
