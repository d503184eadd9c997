//! Ollama's own API. Its imitation of OpenAI's takes no context size, cuts a long prompt without a word, and turns
//! a failure in mid-reply into an empty piece.

use std::pin::pin;

use futures_util::TryStreamExt;
use reqwest::{Method, Response};
use serde_json::{Value, json};

use super::{Remarks, Server, probe, transport};
use crate::{Error, Finish, Options, Reply, ServerFault, ToolSpec, Tools, reasoning::Draft};

/// Ollama sets memory aside for all of it, mostly on the user's own computer.
const DEFAULT_CONTEXT_TOKENS: usize = 8192;

pub(super) async fn generate(
    server: &Server,
    messages: Vec<Value>,
    tools: Option<Tools<'_>>,
    options: Options,
    mut draft: Draft<'_>,
    remarks: &mut Remarks,
) -> Result<Reply, Error> {
    let (thinking, context) = (Thinking::of(server.details().await?), context_tokens(server).await?);
    let mut body = json!({
        "model": server.model,
        "messages": messages,
        "stream": true,
        "think": thinking == Thinking::ApartIfAsked,
        "truncate": false,
        "shift": false,
        "options": {
            "num_ctx": context,
            "num_predict": options.max_tokens,
            "temperature": options.temperature,
        },
    });
    // It has no way to show tools and forbid them.
    if let Some(tools) = tools.filter(|tools| tools.may_call) {
        body["tools"] = tools.offered.iter().map(ToolSpec::to_json).collect();
    }
    let request = server.request(Method::POST, "../api/chat").await?.json(&body);
    let response = transport::send(request).await??;
    if thinking == Thinking::InTheAnswer {
        draft.push("<think>")?;
    }
    let finish = read(response, &mut draft, remarks).await?;
    draft.finish(finish, 0)
}

/// What becomes of a model's thinking. Some templates, as those of Qwen3's thinking tags, open a thought whatever the
/// request says, and Ollama looks for its end only if it was asked to think.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Thinking {
    /// There is none, it can be turned off, or a parser of Ollama's own keeps it apart.
    NoTrouble,
    ApartIfAsked,
    /// Ollama does not know that this model thinks, and would refuse to let it.
    InTheAnswer,
}

impl Thinking {
    fn of(about: &Value) -> Self {
        let [template, modelfile] = ["template", "modelfile"].map(|field| about[field].as_str().unwrap_or_default());
        let opens_a_thought = template.rsplit_once("<think>").is_some_and(|(_, rest)| !rest.contains("</think>"));
        // `.Thinking` is an earlier thought, and no switch.
        let has_switch = template.contains("enable_thinking")
            || template.split(".Think").skip(1).any(|rest| !rest.starts_with(char::is_alphabetic));
        if !opens_a_thought || has_switch || modelfile.lines().any(|line| line.starts_with("PARSER ")) {
            return Self::NoTrouble;
        }
        let is_known = about["capabilities"].as_array().is_some_and(|list| list.iter().any(|word| word == "thinking"));
        if is_known { Self::ApartIfAsked } else { Self::InTheAnswer }
    }
}

/// Ollama makes room for as much as it is asked for, so the model's limit is a cap and not the default.
pub(super) async fn context_tokens(server: &Server) -> Result<usize, Error> {
    let about = server.details().await?;
    let architecture = about["model_info"]["general.architecture"].as_str().unwrap_or_default();
    let limit = probe::tokens(&about["model_info"][format!("{architecture}.context_length")]);
    let mut parameters = about["parameters"].as_str().unwrap_or_default().lines();
    let preset = parameters.find_map(|line| line.strip_prefix("num_ctx")?.trim().parse().ok().filter(|&size| size > 0));
    // Thinking takes its room from the answer's.
    let usual = DEFAULT_CONTEXT_TOKENS * if Thinking::of(about) == Thinking::NoTrouble { 1 } else { 2 };
    let wanted = server.chosen_context.or(preset).unwrap_or(usual);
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
    let request = server.request(Method::POST, "../api/show").await?.json(&json!({ "model": server.model }));
    transport::parse(&transport::body(transport::send(request.timeout(probe::TIMEOUT)).await??).await?)
}

/// The reply is one JSON object to a line.
async fn read(response: Response, draft: &mut Draft<'_>, remarks: &mut Remarks) -> Result<Finish, Error> {
    let (mut chunks, mut line) = (pin!(transport::chunks(response)), Vec::new());
    while let Some(chunk) = chunks.try_next().await? {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            line.extend(piece);
            if piece.ends_with(b"\n") {
                if let Some(finish) = absorb(&line, draft, remarks)? {
                    return Ok(finish);
                }
                line.clear();
            }
        }
    }
    absorb(&line, draft, remarks)?.ok_or(Error::ServerCutOff)
}

fn absorb(line: &[u8], draft: &mut Draft<'_>, remarks: &mut Remarks) -> Result<Option<Finish>, Error> {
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
    remarks.prompt_tokens = probe::tokens(&object["prompt_eval_count"]);
    match object["done_reason"].as_str().unwrap_or_default() {
        "stop" => Ok(Some(Finish::Complete)),
        "length" => Ok(Some(Finish::Length)),
        "" => Err(Error::ServerCutOff),
        _ => Err(Error::ServerStopped(ServerFault::Failed)),
    }
}
