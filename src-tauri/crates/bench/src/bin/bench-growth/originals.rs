//! The memory that adding and saving a large original takes, and a search while two of them are erased.

use std::fs::File;
use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use carrel_bench::{Bench, Figure, Report, Result, Target, Workspace, percentile};
use carrel_core::api::*;
use rand::prelude::*;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use zip::write::SimpleFileOptions;

/// A Word file of 499 MB, nearly all of it in parts that no reader opens.
fn write_brochure(path: &Path, seed: u64) -> Result<()> {
    let word = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    let relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let package = "http://schemas.openxmlformats.org/package/2006";
    let kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml";
    let mut zip = zip::ZipWriter::new(File::create(path)?);
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in [
        (
            "[Content_Types].xml",
            format!(
                r#"<Types xmlns="{package}/content-types"><Override PartName="/word/document.xml" ContentType="{kind}"/></Types>"#
            ),
        ),
        (
            "_rels/.rels",
            format!(
                r#"<Relationships xmlns="{package}/relationships"><Relationship Id="a" Type="{relations}/officeDocument" Target="word/document.xml"/></Relationships>"#
            ),
        ),
        (
            "word/document.xml",
            format!(
                r#"<w:document xmlns:w="{word}"><w:body><w:p><w:r><w:t>Brochure {seed}.</w:t></w:r></w:p></w:body></w:document>"#
            ),
        ),
    ] {
        zip.start_file(name, stored)?;
        zip.write_all(text.as_bytes())?;
    }
    let (mut random, mut megabyte) = (StdRng::seed_from_u64(seed), vec![0; 1_000_000]);
    for part in 0..499 {
        random.fill_bytes(&mut megabyte);
        zip.start_file(format!("media/{part}.bin"), stored)?;
        std::io::copy(&mut Cursor::new(&megabyte), &mut zip)?;
    }
    Ok(zip.finish()?.sync_all()?)
}

fn resident_megabytes() -> Option<f64> {
    let (id, mut system) = (Pid::from_u32(std::process::id()), System::new().ok()?);
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[id]),
        false,
        ProcessRefreshKind::nothing().without_tasks().with_memory(),
    );
    Some(system.process(id)?.memory() as f64 / 1e6)
}

/// How far this process's memory rises during `work`.
async fn rise(work: impl Future<Output = Result<()>>) -> Result<Figure> {
    let before = resident_megabytes().unwrap_or(f64::NAN);
    let mut peak = before;
    let watching = async {
        loop {
            tokio::time::sleep(Duration::from_millis(5)).await;
            peak = peak.max(resident_megabytes().unwrap_or(f64::NAN));
        }
    };
    tokio::select! {
        done = work => done?,
        never = watching => never,
    }
    Ok(Figure(peak - before, "MB"))
}

async fn search_times(workspace: &Workspace, queries: &[String], goes_on: impl Fn(usize) -> bool) -> Result<Vec<f64>> {
    let mut times = Vec::new();
    for query in queries.iter().cycle().enumerate().take_while(|(done, _)| goes_on(*done)).map(|(_, query)| query) {
        let started = Instant::now();
        workspace.call(Search { query: query.clone(), limit: None, mode: Some(SearchMode::Hybrid) }).await?;
        times.push(started.elapsed().as_secs_f64() * 1000.0);
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    Ok(times)
}

pub async fn measure(bench: &Bench, report: &mut Report) -> Result<()> {
    bench.embedder().await?;
    let (workspace, files) = (bench.workspace(false).await?, tempfile::tempdir_in(&bench.cache)?);
    let [first, second, saved, texts] =
        ["first.docx", "second.docx", "saved.docx", "texts"].map(|name| files.path().join(name));
    write_brochure(&first, 1)?;
    write_brochure(&second, 2)?;
    report.figure("Memory for adding 499 MB", rise(workspace.import(first)).await?, Target::AtMost(100.0));
    let document = workspace.call(ListDocuments::default()).await?[0].id;
    let saving = workspace.call(SaveOriginal { document, revision: None, ticket: workspace.app.offer(vec![saved]) });
    report.figure("Memory for saving it", rise(saving).await?, Target::AtMost(100.0));

    workspace.import(second).await?;
    let items =
        Vec::from_iter(workspace.call(ListDocuments::default()).await?.iter().map(|one| Item::Document(one.id)));
    std::fs::create_dir(&texts)?;
    for (number, document) in bench.corpus("xquad-en")?.iter().enumerate() {
        std::fs::write(texts.join(format!("{number}.txt")), &document.text)?;
    }
    workspace.import(texts).await?;
    workspace.call(FinishJobs {}).await?;
    let queries = Vec::from_iter(bench.queries("xquad-en")?.into_iter().map(|query| query.text));
    let usual = search_times(&workspace, &queries, |done| done < 300).await?;
    let (is_erased, started) = (AtomicBool::new(false), Instant::now());
    let erasing = async {
        let receipt = workspace.call(EraseItems { items, erase_derived: false, erase_descendants: false }).await;
        is_erased.store(true, Ordering::Relaxed);
        receipt
    };
    let (_, during) =
        tokio::try_join!(erasing, search_times(&workspace, &queries, |_| !is_erased.load(Ordering::Relaxed)))?;
    for (work, percent) in [("A search while 1 GB is erased", 50), ("The same, 95th percentile", 95)] {
        let [during, usual] = [&during, &usual].map(|times| Figure(percentile(times, percent), "ms"));
        report.compare(work, during, "without an erasure", usual, Target::AtMost(3.0));
    }
    report.figure("That erasure", Figure(started.elapsed().as_secs_f64(), "s"), Target::None);
    report.figure("The workspace after it", workspace.megabytes()?, Target::None);
    workspace.close().await;
    Ok(())
}
