//! The habits of hosted services: fields that a model refuses, and rate limits.

use std::time::{Instant, SystemTime};

use super::*;

pub fn complaint(status: u16, headers: &str, message: &str) -> Response {
    Response::new(status, headers, json!({ "error": { "message": message } }).to_string())
}

/// `refuse` sees each prompt's fields and the number of prompts before it.
pub async fn service(refuse: impl Fn(&Value, usize) -> Option<Response> + Send + 'static) -> (Mock, Chat) {
    let mock = Mock::start(move |request, before| match serde_json::from_slice(&request.body) {
        Ok(body) => {
            refuse(&body, before - 1).unwrap_or_else(|| Response::new(200, EVENTS, piece("Yes") + &end("stop")))
        }
        Err(_) => Response::new(200, JSON, listing(json!({ "id": "m" })).to_string()),
    })
    .await;
    let chat = Chat::Server(Server::new(&mock.url, "m", None).unwrap());
    (mock, chat)
}

pub fn prompts(mock: &Mock) -> Vec<Value> {
    mock.requests().iter().filter_map(|request| serde_json::from_slice(&request.body).ok()).collect()
}

#[tokio::test]
async fn a_model_that_refuses_the_usual_fields_is_asked_its_own_way() {
    let (mock, chat) = service(|body, _| {
        let refused =
            [("temperature", "'temperature' does not support 0.7"), ("max_tokens", "Use 'max_completion_tokens'")];
        refused.into_iter().find(|(field, _)| !body[field].is_null()).map(|(_, why)| complaint(400, JSON, why))
    })
    .await;
    assert_eq!(ask(&chat).await.unwrap().text, "Yes");
    assert_eq!(prompts(&mock).pop().unwrap()["max_completion_tokens"], 50);
    ask(&chat).await.unwrap();
    assert_eq!(prompts(&mock).len(), 4, "it is asked its own way at once the next time");
}

#[tokio::test]
async fn a_server_that_gives_no_usage_is_not_asked_for_it() {
    for words in ["Extra inputs are not permitted: stream_options", "bad request"] {
        let (mock, chat) =
            service(move |body, _| body.get("stream_options").map(|_| complaint(422, JSON, words))).await;
        assert_eq!(ask(&chat).await.unwrap().text, "Yes");
        assert_eq!(prompts(&mock).len(), 2);
    }
}

#[tokio::test]
async fn a_model_that_writes_less_than_its_context_allows_is_asked_for_less() {
    let words = "max_tokens is too large: 8192. This model supports at most 4096 completion tokens.";
    let is_too_long = |body: &Value| body["max_tokens"].as_u64() > Some(4096);
    let (mock, chat) = service(move |body, _| is_too_long(body).then(|| complaint(400, JSON, words))).await;
    let (messages, shown) = ([Message { role: Role::User, text: "Why?".into() }], watch::Sender::default());
    let options = Options { max_tokens: 8192, temperature: 0.0, aside: false };
    assert_eq!(chat.generate(&messages, options, &shown).await.unwrap().text, "Yes");
    assert_eq!(prompts(&mock).pop().unwrap()["max_tokens"], 4096);
}

#[tokio::test]
async fn a_refusal_that_no_field_mends_ends_the_tries() {
    for (words, tries) in [
        ("temperature and max_completion_tokens", 4),
        ("'max_completion_tokens' is too large for the maximum context length", 1),
        ("no", 2),
    ] {
        let (mock, chat) = service(move |_, _| Some(complaint(400, JSON, words))).await;
        assert!(matches!(ask(&chat).await, Err(Error::ServerStatus { status: 400, .. })));
        assert_eq!(prompts(&mock).len(), tries, "{words}");
    }
}

#[tokio::test]
async fn a_busy_service_is_asked_again_after_the_wait_that_it_names() {
    for (status, headers, least) in [
        (429, "retry-after: 1\r\n", 1000),
        (429, "retry-after: 900\r\nretry-after-ms: 50\r\n", 50),
        (503, "retry-after: Sun, 06 Nov 1994 08:49:37 GMT\r\n", 0),
        (503, "retry-after: -1\r\n", 500),
    ] {
        let (mock, chat) = service(move |_, before| (before == 0).then(|| complaint(status, headers, "later"))).await;
        let started = Instant::now();
        assert_eq!(ask(&chat).await.unwrap().text, "Yes");
        assert!(started.elapsed().as_millis() >= least);
        assert_eq!(prompts(&mock).len(), 2);
    }
}

#[tokio::test]
async fn waiting_has_its_bounds() {
    let in_five_hours = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(5 * 3600));
    for (wait, words, tries, advice) in [
        ("0", "later", 4, "Try again in a moment."),
        ("45", "later", 1, "Try again in 45 seconds."),
        (&in_five_hours, "later", 1, "Try again in 5 hours."),
        ("0", "insufficient_quota", 1, "Check your account with its provider."),
    ] {
        let headers = format!("retry-after: {wait}\r\n");
        let (mock, chat) = service(move |_, _| Some(complaint(429, &headers, words))).await;
        let error = ask(&chat).await.unwrap_err();
        assert!(error.to_string().ends_with(advice) && error.kind() == ErrorKind::ModelFailed, "{error}");
        assert_eq!(prompts(&mock).len(), tries);
    }
}

#[tokio::test]
async fn a_limit_spent_on_hidden_reasoning_is_no_answer() {
    assert!(matches!(reply_to(end("length")).await, Err(Error::OnlyReasoning)));
}
