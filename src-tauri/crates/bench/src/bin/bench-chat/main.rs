//! Turn 1,000 of a conversation beside turn 10: the time from asking until the prompt reaches the model, and the
//! time to read the conversation's end as the window does.

use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Context;
use axum::routing::{get, post};
use axum::{Json, Router};
use carrel_bench::{Bench, Figure, Report, Result, Target, Workspace, percentile};
use carrel_core::api::*;
use serde_json::{Value, json};

const TURNS: usize = 1000;
const ROUNDS: usize = 60;
/// What the window asks for at first.
const SHOWN: u32 = 40;

/// A model server that takes no time. It answers with words of its prompt, so that answers have citations.
struct Instantly {
    url: String,
    asked_at: Arc<Mutex<Instant>>,
}

impl Instantly {
    async fn start() -> Result<Self> {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        let (url, asked_at) = (format!("http://{}/v1", listener.local_addr()?), Arc::new(Mutex::new(Instant::now())));
        let noted = asked_at.clone();
        let complete = async move |Json(request): Json<Value>| {
            *noted.lock().expect("nothing panics with it") = Instant::now();
            let prompt =
                request["messages"].as_array().and_then(|all| all.last()?["content"].as_str()).unwrap_or_default();
            let reply: String =
                prompt.lines().max_by_key(|line| line.len()).unwrap_or_default().chars().take(200).collect();
            Json(json!({ "choices": [{ "message": { "content": reply }, "finish_reason": "stop" }] }))
        };
        let models = async || Json(json!({ "data": [{ "id": "instant", "max_model_len": 8192 }] }));
        let routes = Router::new().route("/v1/models", get(models)).route("/v1/chat/completions", post(complete));
        tokio::spawn(axum::serve(listener, routes).into_future());
        Ok(Self { url, asked_at })
    }

    /// Takes a turn with its jobs, and gives the milliseconds until its prompt arrived.
    async fn turn(
        &self,
        workspace: &Workspace,
        conversation: ConversationId,
        question: &str,
        replaces: Option<MessageId>,
    ) -> Result<f64> {
        let started = Instant::now();
        workspace
            .call(Ask { question: question.into(), conversation: Some(conversation), replaces, ..Ask::default() })
            .await?;
        let prepared = *self.asked_at.lock().expect("nothing panics with it") - started;
        workspace.call(FinishTurn { conversation }).await?;
        Ok(prepared.as_secs_f64() * 1000.0)
    }
}

async fn measure(bench: &Bench) -> Result<Report> {
    bench.embedder().await?;
    let (workspace, server, files) = (bench.workspace(false).await?, Instantly::start().await?, tempfile::tempdir()?);
    for (number, document) in bench.corpus("xquad-en")?.iter().enumerate() {
        std::fs::write(files.path().join(format!("{number}.txt")), &document.text)?;
    }
    workspace.import(files.path().into()).await?;
    workspace.call(FinishJobs {}).await?;
    let choice = ModelChoice::Server { url: server.url.clone(), model: "instant".into(), key: None, consent: false };
    workspace.call(UseModel { choice }).await?;

    let queries = bench.queries("xquad-en")?;
    let mut questions = queries.iter().map(|query| query.text.as_str()).cycle();
    let mut conversations = Vec::new();
    for turns in [10, TURNS - 1] {
        let conversation = workspace.call(CreateConversation { temporary: false }).await?;
        for question in questions.by_ref().take(turns) {
            server.turn(&workspace, conversation, question, None).await?;
        }
        conversations.push(conversation);
    }
    let show = async |conversation, limit| {
        workspace.call(ShowConversation { conversation, limit: Some(limit), through: None }).await
    };
    let tenth = show(conversations[0], 2).await?.messages.first().context("there is no tenth question")?.id;
    let time_to_show = async |conversation| {
        let started = Instant::now();
        show(conversation, SHOWN).await.map(|_| started.elapsed().as_secs_f64() * 1000.0)
    };

    let [mut preparing, mut reading, mut judging] = [(); 3].map(|()| [Vec::new(), Vec::new()]);
    for (round, question) in questions.take(ROUNDS).enumerate() {
        for (at, replaces) in [(0, Some(tenth)), (1, None)] {
            preparing[at].push(server.turn(&workspace, conversations[at], question, replaces).await?);
            reading[at].push(time_to_show(conversations[at]).await?);
        }
        workspace.call(CreateGroup { name: format!("Group {round}") }).await?;
        for at in [0, 1] {
            judging[at].push(time_to_show(conversations[at]).await?);
        }
    }
    workspace.close().await;

    let mut report = Report::new("A long conversation");
    for (work, [short, long], target) in [
        ("Preparing turn 1,000", preparing, Target::AtMost(1.5)),
        ("Reading its last 40 messages", reading, Target::None),
        ("The same, right after a change of rights", judging, Target::None),
    ] {
        report.compare(
            work,
            Figure(percentile(&long, 50), "ms"),
            "turn 10",
            Figure(percentile(&short, 50), "ms"),
            target,
        );
    }
    report.note(format!("Medians of {ROUNDS} turns that alternate, with XQuAD's questions on its 240 paragraphs."));
    Ok(report)
}

fn main() -> ExitCode {
    carrel_bench::run(measure)
}
