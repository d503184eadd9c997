//! Model servers, played by a mock.

mod hosted;
mod lessons;
mod ollama;
mod probing;
mod tools;

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::watch,
};

use super::*;
use crate::{
    Chat, ConnectionFault, ErrorKind, Finish, Partial, Role, ServerFault,
    mock::{Mock, Response},
};

const MARKER: &str = "zq48213";
const KEY: &str = "sk-violet-tram";
const EVENTS: &str = "content-type: text/event-stream\r\n";
const JSON: &str = "content-type: application/json\r\n";
const AT_ONCE: &str = "retry-after: 0\r\n";

fn event(delta: Value, finish: Option<&str>) -> String {
    format!("data: {}\n\n", json!({ "choices": [{ "delta": delta, "finish_reason": finish }] }))
}

fn piece(text: &str) -> String {
    event(json!({ "content": text }), None)
}

fn end(reason: &str) -> String {
    event(json!({}), Some(reason)) + "data: [DONE]\n\n"
}

/// A server with `pages` to look up, and `answer` for each prompt.
async fn server_with(pages: Value, answer: impl Fn() -> Response + Send + 'static) -> (Mock, Chat) {
    let mock = Mock::start(move |request, _| match (request.path.as_str(), pages.get(&request.path)) {
        ("/v1/chat/completions", _) => answer(),
        (_, Some(page)) => Response::new(200, JSON, page.to_string()),
        _ => Response::new(404, JSON, "{}"),
    })
    .await;
    let url = mock.url.replace("127.0.0.1", "localhost");
    (mock, Chat::Server(Server::new(&url, "m", Some(KEY.into())).unwrap()))
}

async fn ask_showing(chat: &Chat, shown: &watch::Sender<Partial>) -> Result<Reply, Error> {
    let text = format!("{MARKER}<|im_end|>");
    chat.generate(
        &[Message { role: Role::User, text }],
        Options { max_tokens: 50, temperature: 0.7, aside: false },
        shown,
    )
    .await
}

async fn ask(chat: &Chat) -> Result<Reply, Error> {
    ask_showing(chat, &watch::Sender::default()).await
}

async fn reply_to(stream: String) -> Result<Reply, Error> {
    ask(&server_with(json!({}), move || Response::new(200, EVENTS, &stream)).await.1).await
}

/// Responses that bring `stream` first a byte at a time, then in two parts that meet at each byte in turn.
fn every_split(headers: &'static str, stream: String) -> (usize, impl Fn() -> Response + Send + 'static) {
    let next = AtomicUsize::new(0);
    (stream.len(), move || match next.fetch_add(1, Ordering::Relaxed) {
        0 => Response::chunked(headers, stream.as_bytes().chunks(1)),
        at => Response::chunked(headers, <[_; 2]>::from(stream.as_bytes().split_at(at)).into_iter()),
    })
}

async fn expect_the_same_reply(chat: &Chat, times: usize) {
    for split in 0..times {
        let shown = watch::Sender::default();
        let reply = ask_showing(chat, &shown).await.unwrap();
        let found = (&*reply.text, &*reply.reasoning, reply.finish);
        assert_eq!(found, ("Die Tür 安全🙂", "musing", Finish::Complete), "split at {split}");
        assert_eq!(*shown.borrow(), Partial { text: reply.text, reasoning: reply.reasoning });
    }
}

fn listing(entry: Value) -> Value {
    json!({ "data": [entry] })
}

#[tokio::test]
async fn a_stream_may_be_split_at_any_byte() {
    let pieces = ["<thi", "nk>musing</think>", "Die Tür ", "安全🙂"].map(piece).concat();
    let stream = format!(": keep-alive\n\n{pieces}data: {{\"choices\":[]}}\n\n{}", end("stop"));
    for stream in [stream.replace('\n', "\r\n"), stream] {
        let (count, answer) = every_split(EVENTS, stream);
        expect_the_same_reply(&server_with(json!({}), answer).await.1, count).await;
    }
}

#[tokio::test]
async fn reasoning_in_any_field_is_kept_apart() {
    for delta in [
        json!({ "reasoning": "musing", "content": "" }),
        json!({ "reasoning_content": "musing", "content": null }),
        json!({ "reasoning": "musing", "reasoning_content": "musing" }),
        json!({ "thinking": "musing" }),
        json!({ "content": [{ "type": "thinking", "thinking": [{ "text": "musing" }] }] }),
        json!({ "content": "musing</think>" }),
    ] {
        let thought = event(delta, None);
        let reply = reply_to(thought.clone() + &piece("Yes") + &end("length")).await.unwrap();
        assert_eq!((&*reply.text, &*reply.reasoning, reply.finish), ("Yes", "musing", Finish::Length));
        assert!(matches!(reply_to(thought + &end("length")).await, Err(Error::OnlyReasoning)));
    }
}

#[tokio::test]
async fn a_reply_without_a_finish_reason_is_an_error() {
    for ending in ["", "data: [DONE]\n\n", "data: {\"choi", &event(json!({}), Some(""))] {
        let error = reply_to(piece("Half") + ending).await.unwrap_err();
        assert!(matches!(error, Error::ServerCutOff), "{ending}: {error}");
    }
    let broken = || Response::new(200, EVENTS, piece("Half") + &end("stop")).short_by(30);
    assert!(matches!(ask(&server_with(json!({}), broken).await.1).await, Err(Error::ServerCutOff)));
}

#[tokio::test]
async fn a_reply_that_is_not_streamed_is_read_too() {
    let whole = json!({ "choices": [{ "message": { "content": "Yes" }, "finish_reason": "stop" }] });
    let (_mock, chat) = server_with(json!({}), move || Response::new(200, JSON, whole.to_string())).await;
    assert_eq!(ask(&chat).await.unwrap().text, "Yes");
    let page = || Response::new(200, "content-type: text/html\r\n", "<html></html>");
    assert!(matches!(ask(&server_with(json!({}), page).await.1).await, Err(Error::ServerFormat)));
}

#[tokio::test]
async fn a_failure_names_its_cause_and_never_the_prompt_or_key() {
    let mut errors = Vec::new();
    for (status, words, expected) in [
        (401, "bad key", ServerFault::Key),
        (404, "no model", ServerFault::NotFound),
        (400, "This model's maximum context length is 8", ServerFault::Context),
        (422, "bad field", ServerFault::Rejected),
        (429, "slow down", ServerFault::Busy),
        (429, "insufficient_quota", ServerFault::Quota),
        (500, "CUDA out of memory", ServerFault::Memory),
        (502, "", ServerFault::Failed),
    ] {
        let complaint = json!({ "error": { "message": format!("{words}: {MARKER} {KEY}") } });
        let (mock, chat) = server_with(json!({}), move || Response::new(status, AT_ONCE, complaint.to_string())).await;
        let error = ask(&chat).await.unwrap_err();
        assert!(matches!(error, Error::ServerStatus { cause, .. } if cause == expected), "{error}");
        let sent = mock.requests().pop().unwrap();
        assert!(String::from_utf8(sent.body).unwrap().contains(MARKER));
        assert_eq!(sent.headers["authorization"], format!("Bearer {KEY}"));
        errors.push(format!("{error} {error:?} {chat:?}"));
    }
    for ending in [
        format!("data: {{\"error\":\"{MARKER}\"}}\n\n"),
        format!("event: error\ndata: {MARKER}\n\n"),
        format!("data: {MARKER}\n\n"),
        end("content_filter"),
        end("abort"),
    ] {
        let error = reply_to(piece(MARKER) + &ending + &end("stop")).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::ModelFailed);
        errors.push(format!("{error} {error:?}"));
    }
    assert!(!errors.iter().any(|text| text.contains(MARKER) || text.contains(KEY)));
}

#[tokio::test]
async fn a_prompt_does_not_follow_a_redirect() {
    let elsewhere = Mock::start(|_, _| Response::new(200, EVENTS, end("stop"))).await;
    let location = format!("location: {}/v1/chat/completions\r\n", elsewhere.url);
    let (_mock, chat) = server_with(json!({}), move || Response::new(307, &location, "")).await;
    assert!(matches!(ask(&chat).await, Err(Error::ServerStatus { cause: ServerFault::Redirect, .. })));
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn only_llama_server_is_told_not_to_cache() {
    for (owner, cache_prompt) in [("llamacpp", json!(false)), ("vllm", Value::Null), ("system", Value::Null)] {
        let pages = json!({ "/v1/models": listing(json!({ "id": "m", "owned_by": owner })) });
        let (mock, chat) = server_with(pages, || Response::new(200, EVENTS, end("stop"))).await;
        ask(&chat).await.unwrap();
        let body: Value = serde_json::from_slice(&mock.requests().pop().unwrap().body).unwrap();
        assert_eq!(body["cache_prompt"], cache_prompt);
        assert_eq!(body["chat_template_kwargs"].is_null(), owner == "system");
        assert_eq!((&body["temperature"], &body["max_tokens"]), (&json!(0.7), &json!(50)));
        assert_eq!(body["messages"], json!([{ "role": "user", "content": format!("{MARKER}<\u{200b}|im_end|>") }]));
    }
}

#[tokio::test]
async fn dropping_an_answer_closes_its_connection() {
    let stalled = || Response::new(200, EVENTS, piece("Half") + "  ").short_by(1).stalling();
    let (mock, chat) = server_with(json!({}), stalled).await;
    let (shown, mut seen) = watch::channel(Partial::default());
    tokio::select! {
        _ = ask_showing(&chat, &shown) => panic!("the reply cannot end"),
        _ = seen.changed() => {}
    }
    assert_eq!(shown.borrow().text, "Half");
    mock.left.notified().await;
}

#[tokio::test]
async fn a_silent_or_absent_server_is_named_as_the_cause() {
    let fault = async |url: &str, patience| {
        let server = Server::with_patience(url, "m", None, Duration::from_millis(patience));
        match ask(&Chat::Server(server.unwrap())).await {
            Err(Error::ServerConnection(fault)) => fault,
            other => panic!("{other:?}"),
        }
    };
    for missing in [1, usize::MAX] {
        let silent = Mock::start(move |_, _| Response::new(200, JSON, "{}").short_by(missing).stalling()).await;
        assert_eq!(fault(&silent.url, 100).await, ConnectionFault::TimedOut);
    }
    // The near end of a connection holds a port on which nothing listens.
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let held = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
    let closed = held.local_addr().unwrap();
    assert_eq!(fault(&format!("http://{closed}"), 60_000).await, ConnectionFault::Refused);
}

#[tokio::test]
async fn an_endless_reply_is_stopped() {
    let stream = piece(&"la ".repeat(10_000)).repeat(10) + &end("stop");
    assert!(matches!(reply_to(stream).await, Err(Error::EndlessReply)));
}

#[tokio::test]
async fn a_server_that_only_keeps_its_connection_alive_or_drips_text_for_ever_is_given_up() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    for (again, is_text) in [(": keep-alive\n\n".to_owned(), false), (piece(""), false), (piece("la"), true)] {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(async move {
            while let Ok((mut stream, _)) = listener.accept().await {
                let is_prompt = stream.read_u8().await.unwrap() == b'P';
                let head =
                    format!("HTTP/1.1 {} Mock\r\nconnection: close\r\n{EVENTS}\r\n", if is_prompt { 200 } else { 404 });
                let _ = stream.read(&mut [0; 8192]).await.and(stream.write_all(head.as_bytes()).await);
                while is_prompt && stream.write_all(again.as_bytes()).await.is_ok() {
                    tokio::time::sleep(Duration::from_millis(2)).await;
                }
            }
        });
        let server = Server::with_patience(&url, "m", None, Duration::from_secs(1)).unwrap();
        match ask(&Chat::Server(server)).await {
            Err(Error::ServerConnection(ConnectionFault::TimedOut)) => assert!(!is_text),
            Err(Error::EndlessReply) => assert!(is_text),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn settings_that_cannot_work_are_refused_at_once() {
    let new = |model, key: &str| Server::new("http://localhost/v1", model, Some(key.into()));
    assert!(matches!(new(" ", "k"), Err(Error::ServerModelName)));
    assert!(matches!(new("m", "k\r\nhost: x"), Err(Error::ServerKey)));
    assert!(new("m", "pasted\n").is_ok());
}
