//! A comparison of 500 pages beside one of 50.

use carrel_bench::{Bench, Figure, Report, Result, Target, percentile};
use carrel_core::api::*;

use crate::{imported, timed};

const PAGES: [usize; 2] = [50, 500];
const WORDS_ON_A_PAGE: usize = 500;
const WORDS_IN_A_PARAGRAPH: usize = 100;
const ROUNDS: usize = 5;

fn wrapped(paragraphs: &[Vec<&str>], width: usize) -> String {
    let lines = |words: &Vec<&str>| Vec::from_iter(words.chunks(width).map(|line| line.join(" "))).join("\n");
    Vec::from_iter(paragraphs.iter().map(lines)).join("\n\n")
}

/// The new text is wrapped anew, has another word on each page, and a paragraph has moved in every ten.
fn versions(words: &[&str]) -> [String; 2] {
    let old = Vec::from_iter(words.chunks(WORDS_IN_A_PARAGRAPH).map(<[_]>::to_vec));
    let (mut new, on_a_page) = (old.clone(), WORDS_ON_A_PAGE / WORDS_IN_A_PARAGRAPH);
    new.iter_mut().step_by(on_a_page).for_each(|paragraph| paragraph[WORDS_IN_A_PARAGRAPH / 2] = "notwithstanding");
    new.chunks_mut(10 * on_a_page).for_each(|pages| pages[1..].rotate_left(1));
    [wrapped(&old, 12), wrapped(&new, 9)]
}

pub async fn measure(bench: &Bench, report: &mut Report) -> Result<()> {
    let corpus = bench.corpus("scifact")?;
    let words = Vec::from_iter(corpus.iter().flat_map(|record| record.text.split_whitespace()));
    anyhow::ensure!(words.len() >= PAGES[1] * WORDS_ON_A_PAGE, "the set is too short");
    let texts = PAGES.iter().flat_map(|pages| versions(&words[..pages * WORDS_ON_A_PAGE]));
    let files = texts.enumerate().map(|(at, text)| (format!("{at}.txt"), text)).collect();
    let (workspace, documents) = imported(bench, files).await?;

    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for ((pair, pages), times) in documents.chunks(2).zip(PAGES).zip(&mut times) {
            let [old, new] = [pair[0], pair[1]].map(|document| Version { document, revision: None });
            let (compared, time) = timed(workspace.call(CompareDocuments { old, new })).await?;
            anyhow::ensure!(compared.changes.len() >= pages, "not all changes were found");
            times.push(time);
        }
    }
    workspace.close().await;
    let [short, long] = times.map(|times| Figure(percentile(&times, 50), "ms"));
    report.compare("A comparison of 500 pages, p50", long, "50 pages", short, Target::AtMost(15.0));
    Ok(())
}
