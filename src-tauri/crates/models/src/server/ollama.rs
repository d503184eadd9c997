//! Ollama's own API. Its imitation of OpenAI's takes no context size, cuts a long prompt without a word, and turns
//! a failure in mid-reply into an empty piece.

use std::pin::pin;

use futures_util::TryStreamExt;
use reqwest::{Method, Response};
use serde_json::{Value, json};

use super::{Server, probe, transport};
use crate::{Error, Finish, Options, Reply, ServerFault, ToolSpec, Tools, reasoning::Draft};

pub(super) async fn generate(
    server: &Server,
    messages: Vec<Value>,
    tools: Option<Tools<'_>>,
    options: Options,
    mut draft: Draft<'_>,
) -> Result<Reply, Error> {
    let mut body = json!({
        "model": server.model,
        "messages": messages,
        "stream": true,
        "think": false,
        "truncate": false,
        "shift": false,
        "options": {
            "num_ctx": context_tokens(server).await?,
            "num_predict": options.max_tokens,
            "temperature": options.temperature,
        },
    });
    // It has no way to show tools and forbid them.
    if let Some(tools) = tools.filter(|tools| tools.may_call) {
        body["tools"] = tools.offered.iter().map(ToolSpec::to_json).collect();
    }
    let response = transport::send(server.request(Method::POST, "../api/chat")?.json(&body)).await??;
    let finish = read(response, &mut draft).await?;
    draft.finish(finish, 0)
}

/// Ollama makes room for as much as it is asked for, so the model's limit is a cap and not the default.
pub(super) async fn context_tokens(server: &Server) -> Result<usize, Error> {
    let about = server.details().await?;
    let architecture = about["model_info"]["general.architecture"].as_str().unwrap_or_default();
    let limit = probe::tokens(&about["model_info"][format!("{architecture}.context_length")]);
    let mut parameters = about["parameters"].as_str().unwrap_or_default().lines();
    let preset = parameters.find_map(|line| line.strip_prefix("num_ctx")?.trim().parse().ok().filter(|&size| size > 0));
    let wanted = server.chosen_context.or(preset).unwrap_or(probe::DEFAULT_CONTEXT_TOKENS);
    Ok(wanted.min(limit.unwrap_or(usize::MAX)))
}

pub(super) async fn forwards(server: &Server) -> Result<bool, Error> {
    // A name with such a tag goes to Ollama's cloud even if it was never pulled.
    let tag = server.model.rsplit_once(':').map_or("", |(_, tag)| tag).to_lowercase();
    if tag == "cloud" || tag.ends_with("-cloud") {
        return Ok(true);
    }
    Ok(server.details().await?["remote_host"].as_str().is_some_and(|host| !host.is_empty()))
}

pub(super) async fn show(server: &Server) -> Result<Value, Error> {
    let request = server.request(Method::POST, "../api/show")?.json(&json!({ "model": server.model }));
    transport::parse(&transport::body(transport::send(request.timeout(probe::TIMEOUT)).await??).await?)
}

/// The reply is one JSON object to a line.
async fn read(response: Response, draft: &mut Draft<'_>) -> Result<Finish, Error> {
    let (mut chunks, mut line) = (pin!(transport::chunks(response)), Vec::new());
    while let Some(chunk) = chunks.try_next().await? {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            line.extend(piece);
            if piece.ends_with(b"\n") {
                if let Some(finish) = absorb(&line, draft)? {
                    return Ok(finish);
                }
                line.clear();
            }
        }
    }
    absorb(&line, draft)?.ok_or(Error::ServerCutOff)
}

fn absorb(line: &[u8], draft: &mut Draft<'_>) -> Result<Option<Finish>, Error> {
    if line.trim_ascii().is_empty() {
        return Ok(None);
    }
    let object = transport::parse(line)?;
    draft.push_reasoning(object["message"]["thinking"].as_str().unwrap_or_default())?;
    draft.push(object["message"]["content"].as_str().unwrap_or_default())?;
    draft.push_calls(&object["message"]["tool_calls"])?;
    if object["done"] != true {
        return Ok(None);
    }
    match object["done_reason"].as_str().unwrap_or_default() {
        "stop" => Ok(Some(Finish::Complete)),
        "length" => Ok(Some(Finish::Length)),
        "" => Err(Error::ServerCutOff),
        _ => Err(Error::ServerStopped(ServerFault::Failed)),
    }
}
