//! A prompt in the form that servers take, with every text neutralised.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Software;
use crate::{Message, Round, added_tokens::AddedTokens};

/// The encrypted reasoning behind a reply's calls. Gemini refuses their results unless it gets this back unchanged.
#[derive(Default)]
pub(super) struct Signatures {
    /// Google's own form, which only the first call of a reply has.
    extra_content: Option<Value>,
    /// OpenRouter's.
    reasoning_details: Vec<Value>,
}

impl Signatures {
    /// Takes those in a piece of a reply.
    pub fn collect(&mut self, delta: &Value) {
        let [calls, details] = ["tool_calls", "reasoning_details"].map(|field| delta[field].as_array());
        if self.extra_content.is_none() {
            self.extra_content =
                calls.into_iter().flatten().map(|call| &call["extra_content"]).find(|extra| extra.is_object()).cloned();
        }
        let encrypted = details.into_iter().flatten().filter(|detail| detail["type"] == "reasoning.encrypted");
        self.reasoning_details.extend(encrypted.cloned());
    }

    fn restore(&self, said: &mut Value) {
        if let Some(extra) = &self.extra_content {
            said["tool_calls"][0]["extra_content"] = extra.clone();
        }
        if !self.reasoning_details.is_empty() {
            said["reasoning_details"] = self.reasoning_details.clone().into();
        }
    }
}

/// `signed` has the signatures of rounds by their number.
pub(super) fn write(
    messages: &[Message],
    rounds: &[Round],
    signed: &BTreeMap<usize, Signatures>,
    software: Software,
) -> Vec<Value> {
    let safe = |text: &str| AddedTokens::of_common_models().neutralise(text);
    let mut written: Vec<_> =
        messages.iter().map(|message| json!({ "role": message.role, "content": safe(&message.text) })).collect();
    for (number, round) in rounds.iter().enumerate() {
        let (mut calls, mut results) = (Vec::new(), Vec::new());
        for (call, result) in &round.calls {
            let (id, name, arguments) = (safe(&call.id), safe(&call.name), safe(&call.sound_arguments().to_string()));
            let mut result = json!({ "role": "tool", "tool_call_id": id, "content": safe(result) });
            let mut function = json!({ "name": name, "arguments": arguments });
            if software == Software::Ollama {
                function["arguments"] = serde_json::from_str(&arguments).unwrap_or_else(|_| json!({}));
                result["tool_name"] = name.into();
            }
            calls.push(json!({ "id": id, "type": "function", "function": function }));
            results.push(result);
        }
        let mut said = json!({ "role": "assistant", "content": safe(&round.text) });
        if !calls.is_empty() {
            said["tool_calls"] = calls.into();
            if let Some(signatures) = signed.get(&number) {
                signatures.restore(&mut said);
            }
        }
        written.push(said);
        written.extend(results);
    }
    written
}
