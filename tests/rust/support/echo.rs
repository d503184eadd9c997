//! The worst model for privacy: a server that repeats every marker it is shown, in history too.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::routing::{get, post};
use axum::{Json, Router, body::Body};
use futures_util::{StreamExt, stream};
use tokio::sync::watch;

use super::{Value, json, markers};

#[derive(Clone)]
pub struct Echo(Arc<Shared>);

struct Shared {
    url: String,
    prompts: Mutex<Vec<Vec<String>>>,
    reply: Mutex<Option<String>>,
    /// The tools that it calls in each round, before it answers.
    script: Mutex<Vec<Vec<(String, String)>>>,
    breaks_off: Mutex<bool>,
    held: watch::Sender<bool>,
}

impl Echo {
    /// What it adds to an answer once it is let go.
    pub const ENDING: &str = " That is all.";

    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let held = watch::Sender::new(false);
        let echo = Self(Arc::new(Shared {
            url,
            prompts: Mutex::default(),
            reply: Mutex::default(),
            script: Mutex::default(),
            breaks_off: false.into(),
            held,
        }));
        let models = || async { Json(json!({ "data": [{ "id": "echo", "max_model_len": 16384 }] })) };
        let routes = Router::new().route("/v1/models", get(models)).route("/v1/chat/completions", post(complete));
        tokio::spawn(axum::serve(listener, routes.with_state(echo.clone())).into_future());
        echo
    }

    pub fn url(&self) -> String {
        self.0.url.clone()
    }

    /// Each prompt that it has answered, as the texts of its messages. Tools' results are lines of the last.
    pub fn prompts(&self) -> Vec<Vec<String>> {
        self.0.prompts.lock().unwrap().clone()
    }

    pub fn last_prompt(&self) -> String {
        self.prompts().pop().unwrap().join("\n")
    }

    /// Replies with this instead, `{}` standing for the markers and `{n}` for the number of prompts before this one.
    pub fn say(&self, reply: &str) {
        *self.0.reply.lock().unwrap() = Some(reply.into());
    }

    /// Whenever it is offered tools, it makes these rounds of calls first.
    pub fn call_tools(&self, rounds: &[&[(&str, Value)]]) {
        let written = |(name, arguments): &(&str, Value)| {
            (name.to_string(), arguments.as_str().map_or(arguments.to_string(), Into::into))
        };
        *self.0.script.lock().unwrap() = rounds.iter().map(|calls| calls.iter().map(written).collect()).collect();
    }

    /// The tools' results in the last prompt.
    pub fn results(&self) -> Vec<String> {
        self.last_prompt().lines().filter_map(|line| line.strip_prefix("Result: ")).map(Into::into).collect()
    }

    pub fn break_off(&self, breaks: bool) {
        *self.0.breaks_off.lock().unwrap() = breaks;
    }

    /// While held, it gives the start of each answer and then waits.
    pub fn hold(&self, held: bool) {
        self.0.held.send_replace(held);
    }
}

fn event(delta: Value, finish: Option<&str>) -> Result<String, Infallible> {
    Ok(format!("data: {}\n\n", json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": finish }] })))
}

async fn complete(
    State(Echo(shared)): State<Echo>,
    Json(request): Json<Value>,
) -> ([(&'static str, &'static str); 1], Body) {
    let (mut prompt, mut rounds) = (Vec::<String>::new(), 0);
    for message in request["messages"].as_array().unwrap() {
        match message["content"].as_str() {
            _ if message["tool_calls"].is_array() => rounds += 1,
            Some(result) if message["role"] == "tool" => *prompt.last_mut().unwrap() += &format!("\nResult: {result}"),
            text => prompt.push(text.unwrap().into()),
        }
    }
    let may_call = request["tools"].is_array() && request["tool_choice"] != "none";
    if let Some(calls) = shared.script.lock().unwrap().get(rounds).filter(|_| may_call) {
        let call = |(index, (name, arguments))| json!({ "index": index, "function": { "name": name, "arguments": arguments } });
        let calls: Vec<Value> = calls.iter().cloned().enumerate().map(call).collect();
        let events = stream::iter([event(json!({ "tool_calls": calls }), Some("tool_calls"))]);
        return ([("content-type", "text/event-stream")], Body::from_stream(events));
    }
    let seen = markers(&prompt.join(" ")).into_iter().collect::<Vec<_>>().join(" ");
    let number = {
        let mut prompts = shared.prompts.lock().unwrap();
        prompts.push(prompt);
        prompts.len() - 1
    };
    let text = shared
        .reply
        .lock()
        .unwrap()
        .as_deref()
        .unwrap_or("The code of the archive safe is {}.")
        .replace("{}", &seen)
        .replace("{n}", &number.to_string());
    let start = stream::iter([event(json!({ "content": text }), None)]);
    let rest = stream::once(async move {
        let was_held = *shared.held.borrow();
        shared.held.subscribe().wait_for(|held| !held).await.unwrap();
        let finish = (!*shared.breaks_off.lock().unwrap()).then_some("stop");
        event(json!({ "content": if was_held { Echo::ENDING } else { "" } }), finish)
    });
    ([("content-type", "text/event-stream")], Body::from_stream(start.chain(rest)))
}
