//! OpenAI's chat API, as its many imitations speak it. A reply counts as complete only with a finish reason.

use std::{pin::pin, time::Duration};

use futures_util::StreamExt;
use reqwest::{Method, Response, header::CONTENT_TYPE};
use serde_json::{Value, json};
use sse_stream::SseByteStream;

use super::{Remarks, Server, Software, lessons, probe, transport};
use crate::{Error, Finish, Options, Reply, ServerFault, ToolSpec, Tools, reasoning::Draft};

/// The count of tokens follows the finish reason at once, if it comes at all.
const WAIT_FOR_USAGE: Duration = Duration::from_secs(1);

pub(super) async fn generate(
    server: &Server,
    software: Software,
    messages: Vec<Value>,
    tools: Option<Tools<'_>>,
    options: Options,
    mut draft: Draft<'_>,
    remarks: &mut Remarks,
) -> Result<Reply, Error> {
    let mut body = json!({ "model": server.model, "messages": messages, "stream": true });
    if let Some(tools) = tools {
        body["tools"] = tools.offered.iter().map(ToolSpec::to_json).collect();
        if !tools.may_call {
            body["tool_choice"] = "none".into();
        }
    }
    // Strict servers reject a field that they do not know.
    if software == Software::LlamaServer {
        // Its prompt cache is shared among clients.
        body["cache_prompt"] = false.into();
    }
    if matches!(software, Software::LlamaServer | Software::Vllm) {
        body["chat_template_kwargs"] = json!({ "enable_thinking": false });
    }
    let mut habits = server.lessons.with(|learnt| learnt.habits);
    let response = loop {
        let mut fields = body.clone();
        habits.write(&mut fields, options);
        let request = server.request(Method::POST, "chat/completions").await?.json(&fields);
        match transport::send(request).await? {
            Ok(response) => break response,
            Err(refusal) => {
                if refusal.cause != ServerFault::Rejected || !habits.give_way(&refusal.words, options) {
                    remarks.context_tokens = lessons::named_context(&refusal.words);
                    return Err(refusal.into());
                }
            }
        }
    };
    server.lessons.with(|learnt| learnt.habits = habits);
    let finish = read(response, &mut draft, remarks).await?;
    match draft.finish(finish, 0)? {
        // Hosted models reason out of sight, and that counts against the limit.
        reply if reply.text.is_empty() && reply.calls.is_empty() && finish == Finish::Length => {
            Err(Error::OnlyReasoning)
        }
        reply => Ok(reply),
    }
}

async fn read(response: Response, draft: &mut Draft<'_>, remarks: &mut Remarks) -> Result<Finish, Error> {
    let content_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    match content_type.unwrap_or_default() {
        // Some gateways ignore the wish for a stream.
        kind if kind.starts_with("application/json") => {
            return absorb(&transport::body(response).await?, draft, remarks)?.ok_or(Error::ServerCutOff);
        }
        kind if kind.starts_with("text/html") => return Err(Error::ServerFormat),
        _ => {}
    }

    let mut events = pin!(SseByteStream::new(transport::chunks(response)));
    while let Some(event) = events.next().await {
        let event = event.map_err(|error| match error {
            sse_stream::Error::Body(cause) => cause.downcast().map_or(Error::ServerCutOff, |error| *error),
            _ => Error::ServerFormat,
        })?;
        let data = event.data.as_deref().unwrap_or_default().trim();
        match (event.event.as_deref(), data) {
            (Some("error"), _) => return Err(Error::ServerStopped(transport::diagnose(None, data))),
            (_, "[DONE]") => break,
            (Some("ping"), _) | (_, "") => {}
            _ => {
                if let Some(finish) = absorb(data.as_bytes(), draft, remarks)? {
                    // The reply is whole, whatever becomes of the rest.
                    if remarks.prompt_tokens.is_none()
                        && let Ok(Some(Ok(next))) = tokio::time::timeout(WAIT_FOR_USAGE, events.next()).await
                    {
                        let chunk = transport::parse(next.data.as_deref().unwrap_or_default().as_bytes());
                        remarks.prompt_tokens = chunk.ok().as_ref().and_then(prompt_tokens);
                    }
                    return Ok(finish);
                }
            }
        }
    }
    Err(Error::ServerCutOff)
}

fn prompt_tokens(chunk: &Value) -> Option<usize> {
    probe::tokens(&chunk["usage"]["prompt_tokens"])
}

/// Adds one event, or a whole completion, to the draft.
fn absorb(json: &[u8], draft: &mut Draft<'_>, remarks: &mut Remarks) -> Result<Option<Finish>, Error> {
    let chunk = transport::parse(json)?;
    let choice = &chunk["choices"][0];
    let delta = choice.get("delta").unwrap_or(&choice["message"]);
    remarks.prompt_tokens = prompt_tokens(&chunk).or(remarks.prompt_tokens);
    remarks.signatures.collect(delta);
    // vLLM sends the same text under two names.
    let text_in = |field| delta[field].as_str().filter(|text| !text.is_empty());
    if let Some(thought) = ["reasoning", "reasoning_content", "thinking"].into_iter().find_map(text_in) {
        draft.push_reasoning(thought)?;
    }
    draft.push(delta["content"].as_str().unwrap_or_default())?;
    draft.push_calls(&delta["tool_calls"])?;
    // Mistral's content is a list of parts, and a thought is such a list again.
    for part in delta["content"].as_array().into_iter().flatten() {
        if part["type"] == "text" {
            draft.push(part["text"].as_str().unwrap_or_default())?;
        }
        let thoughts = part["thinking"].as_array().into_iter().flatten().map(|thought| &thought["text"]);
        thoughts
            .chain([&part["thinking"]])
            .filter_map(Value::as_str)
            .try_for_each(|text| draft.push_reasoning(text))?;
    }
    match choice["finish_reason"].as_str().unwrap_or_default() {
        "" => Ok(None),
        "length" | "model_length" | "max_tokens" => Ok(Some(Finish::Length)),
        "content_filter" => Err(Error::ServerStopped(ServerFault::Filtered)),
        "error" | "abort" => Err(Error::ServerStopped(ServerFault::Failed)),
        "insufficient_system_resource" => Err(Error::ServerStopped(ServerFault::Busy)),
        _ => Ok(Some(Finish::Complete)),
    }
}
