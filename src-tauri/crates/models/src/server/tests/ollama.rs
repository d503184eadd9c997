//! Ollama's own API.

use super::*;

pub const LINES: &str = "content-type: application/x-ndjson\r\n";

fn line(field: &str, text: &str) -> String {
    format!("{}\n", json!({ "message": { "role": "assistant", "content": "", field: text }, "done": false }))
}

pub fn done(reason: &str) -> String {
    json!({ "message": { "content": "" }, "done": true, "done_reason": reason }).to_string()
}

/// `about` is what it shows of the model.
pub async fn ollama(about: Value, answer: impl Fn() -> Response + Send + 'static) -> (Mock, Server) {
    let mock = Mock::start(move |request, _| match request.path.as_str() {
        "/v1/models" => {
            Response::new(200, JSON, listing(json!({ "id": "m:latest", "owned_by": "library" })).to_string())
        }
        "/api/tags" => Response::new(200, JSON, r#"{"models":[{"name":"m:latest"}]}"#),
        "/api/show" if !about.is_null() => Response::new(200, JSON, about.to_string()),
        "/api/chat" => answer(),
        _ => Response::new(404, JSON, r#"{"error":"model 'm' not found"}"#),
    })
    .await;
    let server = Server::new(&mock.url, "m", None).unwrap();
    (mock, server)
}

#[tokio::test]
async fn a_stream_may_be_split_at_any_byte() {
    let pieces = [("thinking", "mus"), ("thinking", "ing"), ("content", "Die Tür "), ("content", "安全🙂")];
    let stream = pieces.map(|(field, text)| line(field, text)).concat() + &done("stop");
    for stream in [stream.replace('\n', "\r\n\n") + "\n", stream] {
        let (count, answer) = every_split(LINES, stream);
        expect_the_same_reply(&Chat::Server(ollama(json!({}), answer).await.1), count).await;
    }
}

#[tokio::test]
async fn it_is_told_the_context_that_prompts_are_fitted_to_and_never_to_cut_one() {
    let info = json!({ "general.architecture": "llama", "llama.context_length": 8500 });
    let preset = json!({ "model_info": info, "parameters": "stop \"x\"\nnum_ctx      6000" });
    let plain = json!({ "model_info": info });
    for (about, chosen, tokens) in
        [(&plain, None, 8192), (&preset, None, 6000), (&preset, Some(7000), 7000), (&plain, Some(9000), 8500)]
    {
        let (mock, server) =
            ollama(about.clone(), || Response::new(200, LINES, line("content", "Yes") + &done("length"))).await;
        let chat = Chat::Server(server.with_context(chosen));
        assert_eq!(chat.context_tokens().await.unwrap(), tokens);
        assert_eq!(ask(&chat).await.unwrap().finish, Finish::Length);
        let body: Value = serde_json::from_slice(&mock.requests().pop().unwrap().body).unwrap();
        assert_eq!((&body["options"]["num_ctx"], &body["options"]["num_predict"]), (&json!(tokens), &json!(50)));
        assert_eq!((&body["truncate"], &body["shift"]), (&json!(false), &json!(false)));
    }
}

#[tokio::test]
async fn a_reply_that_fails_or_stops_midway_is_an_error() {
    for (ending, expected) in [
        (
            format!("{{\"error\":\"out of memory at {MARKER}\"}}\n{}", done("stop")),
            "ran out of memory during its reply",
        ),
        (String::new(), "broke off"),
        ("{\"message\":{\"cont".into(), "broke off"),
        (done(""), "broke off"),
        (done("unload"), "failed during its reply"),
    ] {
        let (_mock, server) =
            ollama(json!({}), move || Response::new(200, LINES, line("content", "Half") + &ending)).await;
        let error = ask(&Chat::Server(server)).await.unwrap_err();
        assert!(error.to_string().contains(expected) && !format!("{error} {error:?}").contains(MARKER), "{error}");
    }
}

#[tokio::test]
async fn a_model_that_runs_elsewhere_is_known_as_such() {
    let (_mock, remote) = ollama(json!({ "remote_host": "https://cloud.example:443" }), || unreachable!()).await;
    assert!(remote.forwards().await.unwrap());
    let (mock, local) = ollama(json!({}), || unreachable!()).await;
    assert!(!local.forwards().await.unwrap());
    for name in ["m:cloud", "m:120b-cloud"] {
        assert!(Server::new(&mock.url, name, None).unwrap().forwards().await.unwrap());
    }
    let (_mock, unknown) = ollama(Value::Null, || unreachable!()).await;
    assert!(matches!(unknown.forwards().await, Err(Error::ServerStatus { cause: ServerFault::NotFound, .. })));
    let (other, _) = server_with(json!({}), || unreachable!()).await;
    assert!(!Server::new(&other.url, "m:cloud", None).unwrap().forwards().await.unwrap());
}

#[tokio::test]
async fn a_model_whose_template_always_opens_a_thought_is_asked_to_think_and_no_other_is() {
    let earlier = "{{ if and $.IsThinkSet .Thinking }}<think>{{ .Thinking }}</think>{{ end }}assistant\n";
    let thinker = |ending: &str, modelfile: &str| json!({ "capabilities": ["thinking"], "template": format!("{earlier}{ending}"), "modelfile": modelfile });
    for (about, is_asked, context) in [
        (thinker("<think>\n", ""), true, 16_384),
        (thinker("{{ if $.Think }}<think>{{ end }}", ""), false, 8192),
        (thinker("{{ if not $.Think }}<think></think>{{ end }}", ""), false, 8192),
        (thinker("{% if enable_thinking %}<think>{% endif %}", ""), false, 8192),
        (thinker("<think>\n", "FROM a\nPARSER qwen3.5\n"), false, 8192),
        (json!({ "capabilities": ["completion"], "template": "{{ .Prompt }}" }), false, 8192),
    ] {
        let (mock, server) =
            ollama(about.clone(), || Response::new(200, LINES, line("content", "Yes") + &done("stop"))).await;
        assert_eq!(ask(&Chat::Server(server)).await.unwrap().text, "Yes");
        let body: Value = serde_json::from_slice(&mock.requests().pop().unwrap().body).unwrap();
        assert_eq!((&body["think"], &body["options"]["num_ctx"]), (&json!(is_asked), &json!(context)), "{about}");
    }
}

#[tokio::test]
async fn a_thought_that_ollama_does_not_know_for_one_is_no_answer_even_if_it_is_cut_off() {
    let about = json!({ "capabilities": ["completion"], "template": "{{ .Prompt }}<think>\n" });
    let replying = async |text: &'static str| {
        let answer = move || Response::new(200, LINES, line("content", text) + &done("length"));
        let (_mock, server) = ollama(about.clone(), answer).await;
        ask(&Chat::Server(server)).await
    };
    let reply = replying("musing</think>Yes").await.unwrap();
    assert_eq!((&*reply.text, &*reply.reasoning), ("Yes", "musing"));
    assert!(matches!(replying("musing").await, Err(Error::OnlyReasoning)));
}
