//! A prompt in the form that servers take, with every text neutralised.

use serde_json::{Value, json};

use super::Software;
use crate::{Message, Round, added_tokens::AddedTokens};

pub(super) fn write(messages: &[Message], rounds: &[Round], software: Software) -> Vec<Value> {
    let safe = |text: &str| AddedTokens::of_common_models().neutralise(text);
    let mut written: Vec<_> =
        messages.iter().map(|message| json!({ "role": message.role, "content": safe(&message.text) })).collect();
    for round in rounds {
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
        }
        written.push(said);
        written.extend(results);
    }
    written
}
