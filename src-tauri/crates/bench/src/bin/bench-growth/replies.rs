//! A reply of 200 KB beside one of 20 KB, from a server that takes no time, with each sentence checked.

use std::time::Instant;

use axum::routing::{get, post};
use axum::{Json, Router};
use carrel_bench::{Bench, Figure, Report, Result, Target, percentile};
use carrel_core::api::*;
use serde_json::{Value, json};

const CLAUSE: &str = "The **monthly rent** is 1,200 euros, and the tenant pays it to the landlord in advance.";

/// It repeats the clause as often as its model's name says, a word at a time.
async fn complete(Json(request): Json<Value>) -> ([(&'static str, &'static str); 1], String) {
    let event = |text: &str, finish: Option<&str>| {
        format!("data: {}\n\n", json!({ "choices": [{ "delta": { "content": text }, "finish_reason": finish }] }))
    };
    let times = request["model"].as_str().and_then(|name| name.parse().ok()).unwrap_or(1);
    let sentence = String::from_iter(format!("{CLAUSE} [1] ").split_inclusive(' ').map(|word| event(word, None)));
    ([("content-type", "text/event-stream")], sentence.repeat(times) + &event("", Some("stop")))
}

pub async fn measure(bench: &Bench, report: &mut Report) -> Result<()> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("http://{}/v1", listener.local_addr()?);
    let models = async || Json(json!({ "data": [{ "id": "220" }, { "id": "2200" }] }));
    let routes = Router::new().route("/v1/models", get(models)).route("/v1/chat/completions", post(complete));
    tokio::spawn(axum::serve(listener, routes).into_future());

    let (workspace, files) = (bench.workspace(false).await?, tempfile::tempdir()?);
    std::fs::write(files.path().join("lease.txt"), CLAUSE.replace('*', ""))?;
    workspace.import(files.path().into()).await?;
    workspace.call(FinishJobs {}).await?;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..5 {
        for (model, times) in ["220", "2200"].into_iter().zip(&mut times) {
            let choice = ModelChoice::Server { url: url.clone(), model: model.into(), key: None, consent: false };
            workspace.call(UseModel { choice }).await?;
            let started = Instant::now();
            let answer = workspace.call(Ask { question: "What is the monthly rent?".into(), ..Ask::default() }).await?;
            anyhow::ensure!(answer.message.markers.len().to_string() == model, "not every sentence was cited");
            times.push(started.elapsed().as_secs_f64() * 1000.0);
        }
    }
    let [short, long] = times.map(|times| Figure(percentile(&times, 50), "ms"));
    report.compare("An answer of 200 KB", long, "one of 20 KB", short, Target::AtMost(12.0));
    workspace.close().await;
    Ok(())
}
