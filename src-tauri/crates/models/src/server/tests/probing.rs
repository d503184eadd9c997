//! What is learnt about a server before any prompt goes to it.

use super::*;

#[tokio::test]
async fn the_context_is_the_users_up_to_what_the_server_reports() {
    let two = json!({ "data": [{ "id": "other", "max_model_len": 9 }, { "id": "m", "max_model_len": 8192 }] });
    let llama = listing(json!({ "id": "a.gguf", "owned_by": "llamacpp", "meta": { "n_ctx_train": 9 } }));
    let props = json!({ "default_generation_settings": { "n_ctx": 2048 } });
    let studio = listing(json!({ "id": "m", "owned_by": "organization_owner" }));
    let loaded = listing(json!({ "id": "m", "loaded_context_length": 3000, "max_context_length": 90_000 }));
    let unloaded = listing(json!({ "id": "m", "max_context_length": 90_000 }));
    // With no choice, a choice of 2,500 and one of 50,000.
    for (pages, expected) in [
        (json!({ "/v1/models": two }), [8192, 2500, 8192]),
        (json!({ "/v1/models": llama, "/props": props }), [2048, 2048, 2048]),
        (json!({ "/v1/models": studio, "/api/v0/models": loaded }), [3000, 2500, 3000]),
        (json!({ "/v1/models": studio, "/api/v0/models": unloaded }), [4096, 2500, 4096]),
        (json!({ "/v1/models": listing(json!({ "id": "m", "context_length": 0 })) }), [32_768, 2500, 50_000]),
        (json!({ "/v1/models": "welcome" }), [32_768, 2500, 50_000]),
        (json!({}), [32_768, 2500, 50_000]),
    ] {
        let (mock, _) = server_with(pages, || unreachable!()).await;
        for (chosen, tokens) in [None, Some(2500), Some(50_000)].into_iter().zip(expected) {
            let server = Server::new(&mock.url, "m", None).unwrap().with_context(chosen);
            assert_eq!(server.context_tokens().await.unwrap(), tokens);
        }
    }
}

#[tokio::test]
async fn running_servers_are_found_and_other_programs_are_not() {
    let tagged = json!({ "data": [{ "id": "a:1b" }, { "id": "nomic-embed-text:latest" }] });
    let mut mocks = Vec::new();
    for pages in [
        json!({ "/v1/models": tagged, "/api/tags": { "models": [] } }),
        json!({ "/v1/models": { "data": null }, "/api/tags": { "models": [] } }),
        json!({ "/v1/models": listing(json!({ "id": "b", "owned_by": "organization_owner" })) }),
        json!({ "/v1/models": listing(json!({ "id": "c.gguf", "owned_by": "llamacpp" })) }),
        json!({ "/v1/models": tagged }),
        json!({ "/v1/models": "a web shop" }),
        json!({}),
    ] {
        mocks.push(server_with(pages, || unreachable!()).await.0);
    }
    mocks.push(Mock::start(|_, _| Response::new(200, JSON, "{}").short_by(1).stalling()).await);
    let addresses: Vec<_> = mocks.iter().map(|mock| mock.url.clone()).chain(["no address".into()]).collect();

    let found = find_servers(&addresses).await;
    let named: Vec<_> =
        found.iter().map(|server| format!("{}: {}", server.software, server.models.join(" "))).collect();
    assert_eq!(
        named,
        ["Ollama: a:1b", "Ollama: ", "LM Studio: b", "llama-server: c.gguf", "OpenAI-compatible server: a:1b"]
    );
    assert_eq!(found[2].url, format!("{}/v1", mocks[2].url));
}
