//! Asks the same questions of each of some contracts in one workspace, and compares the quotes with labelled clauses.
//!
//! `CARREL_BENCH_MODEL` names the chat model: one of the catalogue, a GGUF file, or with `CARREL_BENCH_SERVER` and perhaps
//! `CARREL_BENCH_KEY`, one of a server. By default there is none.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::{env, fs};

use anyhow::Context;
use carrel_bench::{Figure, Report, Result, Target, Workspace};
use carrel_core::api::{Answer, Ask, FinishJobs, ModelChoice, ModelName, PullModel, UseModel};
use serde::Deserialize;

/// A quote is of a clause if they share so many words in a row, or all of a shorter one.
const IN_A_ROW: usize = 8;
const GOAL: Target = Target::AtLeast(0.9);

/// `contracts/labels.json`.
#[derive(Deserialize)]
struct Labels {
    /// For each kind of clause, with `{}` for a contract.
    questions: BTreeMap<String, String>,
    /// By their names in `contracts/files`.
    contracts: BTreeMap<String, Contract>,
}

#[derive(Deserialize)]
struct Contract {
    /// For each kind, none if the contract lacks it.
    clauses: BTreeMap<String, Vec<String>>,
}

struct Outcome {
    /// The contracts are dealt in turn into a half to tune on, and a half to try that on.
    half: usize,
    is_there: bool,
    is_grounded: bool,
    /// Where the clause is among the quotes.
    place: Option<usize>,
    cites_another: bool,
}

fn main() -> ExitCode {
    carrel_bench::run(async |bench| {
        let path = bench.data.join("contracts/labels.json");
        let labels: Labels = serde_json::from_slice(&fs::read(&path).with_context(|| path.display().to_string())?)?;
        bench.embedder().await?;
        let (workspace, model) =
            (bench.workspace(false).await?, env::var("CARREL_BENCH_MODEL").unwrap_or("none".into()));
        workspace.call(UseModel { choice: choice(&workspace, &model).await? }).await?;
        workspace.import(bench.data.join("contracts/files")).await?;
        workspace.call(FinishJobs {}).await?;

        let mut outcomes = Vec::new();
        for (index, (name, contract)) in labels.contracts.iter().enumerate() {
            eprintln!("  {name}");
            for (kind, clauses) in &contract.clauses {
                let question =
                    labels.questions.get(kind).with_context(|| format!("there is no question for {kind}"))?;
                let question = question.replace("{}", &format!("the {}", name.trim_end_matches(".txt")));
                outcomes.push(outcome(
                    index % 2,
                    name,
                    clauses,
                    workspace.call(Ask { question, ..Ask::default() }).await?,
                ));
            }
        }
        workspace.close().await;
        let mut report = report(&outcomes);
        report.note(format!("The chat model is `{model}`."));
        Ok(report)
    })
}

async fn choice(workspace: &Workspace, model: &str) -> Result<ModelChoice> {
    if let Ok(url) = env::var("CARREL_BENCH_SERVER") {
        let key = env::var("CARREL_BENCH_KEY").ok().map(|key| key.as_str().into());
        return Ok(ModelChoice::Server { url, model: model.into(), key, consent: true });
    }
    Ok(match serde_json::from_value::<ModelName>(model.into()) {
        Ok(name) => {
            workspace.call(PullModel { name: Some(name) }).await?;
            ModelChoice::Catalogue { name }
        }
        Err(_) if model == "none" => ModelChoice::None,
        Err(_) => ModelChoice::File { ticket: workspace.app.offer(vec![model.into()]) },
    })
}

fn outcome(half: usize, name: &str, clauses: &[String], answer: Answer) -> Outcome {
    let cited = if answer.grounded { answer.message.citations } else { Vec::new() };
    let is_quoted = |quote: &str, clause: &String| {
        let (quote, clause) = (quote.to_lowercase(), clause.to_lowercase());
        let (quote, words) =
            (Vec::from_iter(quote.split_whitespace()).join(" "), Vec::from_iter(clause.split_whitespace()));
        words.windows(words.len().clamp(1, IN_A_ROW)).any(|run| quote.contains(&run.join(" ")))
    };
    Outcome {
        half,
        is_there: !clauses.is_empty(),
        is_grounded: answer.grounded,
        place: cited
            .iter()
            .position(|one| one.name == name && clauses.iter().any(|clause| is_quoted(&one.quote, clause))),
        cites_another: cited.iter().any(|one| one.name != name),
    }
}

fn report(outcomes: &[Outcome]) -> Report {
    type Test = fn(&Outcome) -> bool;
    let rows: [(&str, Test, Test, Target); 4] = [
        ("Grounded and quoted first", |one| one.is_there, |one| one.place == Some(0), GOAL),
        ("Among the first three quotes", |one| one.is_there, |one| one.place.is_some_and(|at| at < 3), Target::None),
        ("Absent, and not grounded", |one| !one.is_there, |one| !one.is_grounded, GOAL),
        ("Another contract is cited", |_| true, |one| one.cites_another, Target::AtMost(0.02)),
    ];
    let mut report = Report::new("Answers");
    for (work, counts, holds, target) in rows {
        for (half, label) in [(None, ""), (Some(0), ", first half"), (Some(1), ", second half")] {
            let cases =
                Vec::from_iter(outcomes.iter().filter(|one| counts(one) && half.is_none_or(|half| half == one.half)));
            let [held, all] =
                [cases.iter().filter(|one| holds(one)).count(), cases.len()].map(|count| Figure(count as f64, ""));
            report.compare(
                &format!("{work}{label}"),
                held,
                "Cases",
                all,
                if half.is_none() { target } else { Target::None },
            );
        }
    }
    report
}
