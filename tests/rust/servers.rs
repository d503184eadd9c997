//! A hosted service that does not list its context, counts four bytes to a token, and refuses what is too long.

use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};

use crate::support::*;

/// Each request, and whether it was answered.
type Requests = Arc<Mutex<Vec<(Value, bool)>>>;

/// Makes it the owner's model.
async fn serve(owner: &Person, context: usize, complaint: &'static str) -> Requests {
    let (listener, requests) = (tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap(), Requests::default());
    let (url, seen) = (format!("http://{}/v1", listener.local_addr().unwrap()), requests.clone());
    let complete = move |Json(request): Json<Value>| async move {
        let prompt_tokens = (request["messages"].to_string().len() + request["tools"].to_string().len()) / 4;
        let fits = prompt_tokens + request["max_tokens"].as_u64().unwrap() as usize <= context;
        seen.lock().unwrap().push((request, fits));
        if !fits {
            return (StatusCode::BAD_REQUEST, Json(json!({ "error": { "message": complaint } })));
        }
        let choice = json!({ "message": { "content": "Noted." }, "finish_reason": "stop" });
        (StatusCode::OK, Json(json!({ "choices": [choice], "usage": { "prompt_tokens": prompt_tokens } })))
    };
    let models = || async { Json(json!({ "data": [{ "id": "hosted" }] })) };
    let routes = Router::new().route("/v1/models", get(models)).route("/v1/chat/completions", post(complete));
    tokio::spawn(axum::serve(listener, routes).into_future());
    owner.ok(UseModel { choice: ModelChoice::Server { url, model: "hosted".into(), key: None, consent: false } }).await;
    requests
}

async fn explained(person: &Person, answer: &Answer) -> Explanation {
    person.ok(ExplainAnswer { conversation: answer.conversation_id, message: answer.message.id }).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hosted_model_gets_room_for_a_long_question_with_tools_and_its_count_is_learnt() {
    let owner = Lab::new().await.workspace("firm").await;
    owner.add("", "safe.txt", &note(&marker())).await;
    let (requests, question) = (serve(&owner, 128_000, "").await, filler().repeat(12));
    let mut sizes = Vec::new();
    for _ in 0..2 {
        let answer = owner.ask(&question).await;
        let (request, _) = requests.lock().unwrap().pop().unwrap();
        assert!(request["tools"].is_array() && request["max_tokens"] == 8192 && !answer.message.left_out);
        sizes.push(explained(&owner, &answer).await.items.pop().unwrap().tokens);
    }
    assert!(question.len() as u32 / 4 < sizes[1] && sizes[1] < sizes[0] * 9 / 10, "{sizes:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_prompt_that_is_too_long_for_a_server_is_fitted_again_and_the_next_fits_at_once() {
    let owner = Lab::new().await.workspace("firm").await;
    for (complaint, least) in
        [("This model's maximum context length is 4096 tokens.", 4096), ("It exceeds the context window.", 2048)]
    {
        let requests = serve(&owner, 4096, complaint).await;
        let answered = || Vec::from_iter(requests.lock().unwrap().drain(..).map(|(_, fits)| fits));
        let answer = owner.ask("Hello").await;
        assert_eq!((answer.message.text.as_str(), answered()[0]), ("Noted.", false));
        assert!(explained(&owner, &answer).await.context_tokens >= least);
        assert_eq!(owner.messages(answer.conversation_id).await.len(), 2);
        owner.ask("Good morning").await;
        assert_eq!(answered(), [true]);
    }

    let requests = serve(&owner, 0, "It exceeds the context window.").await;
    assert_eq!(owner.refused(asking("Hello", None)).await, Code::ModelFailed);
    assert_eq!(requests.lock().unwrap().len(), 6);
}

#[tokio::test(flavor = "multi_thread")]
async fn tools_that_have_no_room_are_said_to_be_left_out() {
    let owner = Lab::new().await.workspace("firm").await;
    owner.add("", "safe.txt", &note(&marker())).await;
    for (context, is_left_out) in [(1024, true), (8192, false)] {
        let requests = serve(&owner, 128_000, "").await;
        owner.set_context(context).await;
        let answer = owner.ask(QUESTION).await;
        let (request, _) = requests.lock().unwrap().pop().unwrap();
        let is_listed = (explained(&owner, &answer).await.items.iter())
            .any(|item| item.kind == PromptItemKind::Tools && item.omitted == Some(Omission::NoRoom));
        assert_eq!([request["tools"].is_null(), answer.message.left_out, is_listed], [is_left_out; 3]);
    }
}
