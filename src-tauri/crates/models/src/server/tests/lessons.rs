//! What is learnt from a server's counts, and from its refusals of a long prompt.

use super::{
    hosted::{complaint, prompts, service},
    ollama::{LINES, ollama},
    *,
};

/// 900 tokens by the first estimate.
fn text() -> String {
    "the rent ".repeat(300)
}

async fn count(chat: &Chat) -> usize {
    chat.count_tokens(&[text()]).await.unwrap()[0]
}

async fn ask_at_length(chat: &Chat) -> Result<Reply, Error> {
    let (messages, shown) = ([Message { role: Role::User, text: text() }], watch::Sender::default());
    chat.generate(&messages, Options { max_tokens: 8100, temperature: 0.0, aside: false }, &shown).await
}

#[tokio::test]
async fn the_count_follows_usage_wherever_it_stands_and_lasts_to_the_next_question() {
    let usage = json!({ "prompt_tokens": 450 });
    let after = format!("data: {}\n\n", json!({ "choices": [], "usage": usage }));
    let beside = format!("data: {}\n\n", json!({ "choices": [{ "finish_reason": "stop" }], "usage": usage }));
    for ending in [event(json!({}), Some("stop")) + &after, beside] {
        let (mock, _) = service(move |_, _| Some(Response::new(200, EVENTS, piece("Yes") + &ending))).await;
        let lessons = Lessons::default();
        let question = || Chat::Server(Server::new(&mock.url, "m", None).unwrap().with_lessons(lessons.clone()));
        assert_eq!(count(&question()).await, 900);
        ask_at_length(&question()).await.unwrap();
        assert_eq!(prompts(&mock)[0]["stream_options"]["include_usage"], true);
        assert!((450..500).contains(&count(&question()).await));
    }
}

#[tokio::test]
async fn a_whole_reply_does_not_wait_for_usage_that_never_comes() {
    let stalled =
        || Response::new(200, EVENTS, piece("Yes") + &event(json!({}), Some("stop")) + " ").short_by(1).stalling();
    assert_eq!(ask(&server_with(json!({}), stalled).await.1).await.unwrap().text, "Yes");
}

#[tokio::test]
async fn a_tokeniser_is_asked_once_and_never_with_the_users_text() {
    for (owner, field) in [("llamacpp", "content"), ("vllm", "prompt")] {
        let entry = json!({ "id": "m", "owned_by": owner, "max_model_len": 8192 });
        let mock = Mock::start(move |request, _| {
            let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
            let page = match body[field].as_str().filter(|_| request.path == "/tokenize") {
                Some(text) => json!({ "tokens": vec![1; text.len() / 4] }),
                None => listing(entry.clone()),
            };
            Response::new(200, JSON, page.to_string())
        })
        .await;
        let chat = Chat::Server(Server::new(&mock.url, "m", None).unwrap());
        for _ in 0..2 {
            assert_eq!(chat.context_tokens().await.unwrap(), 8192);
            assert!((600..760).contains(&count(&chat).await), "{}", count(&chat).await);
        }
        let asked: Vec<String> = prompts(&mock).iter().map(|body| body[field].to_string()).collect();
        assert!(asked.len() == 3 && asked[0].contains("tenant") && !asked.concat().contains(&text()));
    }
}

#[tokio::test]
async fn the_context_shrinks_to_what_a_refusal_names_or_else_below_what_was_refused() {
    for (words, expected) in [
        ("This model's maximum context length is 8192 tokens. However, you requested 9000 tokens.", 8192),
        ("Input tokens exceed the configured limit of 8,000 tokens. context_length_exceeded", 8000),
        ("request (9000 tokens) exceeds the available context size (4096 tokens), try increasing it", 4096),
        ("The input token count (9000) exceeds the maximum number of tokens allowed (7000).", 7000),
        ("prompt is too long: 9000 tokens > 5000 maximum", 5000),
        ("Your input exceeds the context window of this model.", 6000),
    ] {
        let (mock, _) = service(move |_, _| Some(complaint(400, JSON, words))).await;
        let server = Server::new(&mock.url, "m", None).unwrap();
        let chat = Chat::Server(server.clone());
        assert_eq!(chat.context_tokens().await.unwrap(), 32_768);
        assert!(ask_at_length(&chat).await.unwrap_err().exceeds_context(), "{words}");
        assert_eq!((chat.context_tokens().await.unwrap(), count(&chat).await), (expected, 900), "{words}");
        assert_eq!(server.with_context(Some(20_000)).context_tokens().await.unwrap(), 20_000);
    }
}

#[tokio::test]
async fn a_prompt_that_should_have_fitted_raises_the_count_and_leaves_the_context() {
    let named = || complaint(400, JSON, "This model's maximum context length is 8192 tokens.");
    let (_first, listed) =
        server_with(json!({ "/v1/models": listing(json!({ "id": "m", "max_model_len": 8192 })) }), named).await;
    let unnamed = || Response::new(400, LINES, r#"{"error":"the input length exceeds the context length"}"#);
    let (_second, told) = ollama(json!({}), unnamed).await;
    for chat in [listed, Chat::Server(told)] {
        assert!(ask_at_length(&chat).await.unwrap_err().exceeds_context());
        assert_eq!((chat.context_tokens().await.unwrap(), count(&chat).await), (8192, 1350));
    }
}
