//! Tools that a model may ask for. This crate only carries requests and results: the caller runs each call.

mod fragments;
pub(crate) mod syntax;

use std::{collections::HashSet, fmt};

pub(crate) use fragments::Fragments;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Message, Role};

/// More calls than this in one reply are a model that runs on.
pub(crate) const MAX_CALLS: usize = 64;

/// A tool, as a model is told of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolSpec {
    /// Letters, digits and underscores.
    pub name: &'static str,
    /// What it does, and when to use it.
    pub description: &'static str,
    /// A JSON Schema of an object.
    pub parameters: Value,
}

/// A model's request. Nothing in it is checked, not even that the tool was offered. `Debug` leaves out all of it.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Never empty, and unique among the calls of a reply and of the rounds before it.
    pub id: String,
    /// The tool.
    pub name: String,
    /// JSON text as the model wrote it, perhaps malformed. `{}` if it wrote none.
    pub arguments: String,
}

/// A reply that called tools, and what came of it. `Debug` leaves out the text.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    /// What the model said beside its calls.
    pub text: String,
    /// Each call with its result, which is neutralised as a [`Message`] is.
    pub calls: Vec<(ToolCall, String)>,
}

/// The tools of one reply. They and the rounds take room in the context, with some 100 tokens of instructions.
#[derive(Clone, Copy, Debug)]
pub struct Tools<'a> {
    /// What the model can ask for.
    pub offered: &'a [ToolSpec],
    /// These follow the messages.
    pub rounds: &'a [Round],
    /// If not, the reply is words alone.
    pub may_call: bool,
}

impl ToolSpec {
    /// The form that OpenAI's API gave all the others.
    pub(crate) fn to_json(&self) -> Value {
        let function = json!({ "name": self.name, "description": self.description, "parameters": self.parameters });
        json!({ "type": "function", "function": function })
    }

    /// A call's arguments, if some are text that spells a value of the type that this tool wants, as all are in XML.
    fn typed(&self, call: &ToolCall) -> Option<Value> {
        let mut arguments = call.sound_arguments();
        for (key, value) in arguments.as_object_mut()? {
            let wanted = &self.parameters["properties"][key]["type"];
            if let Some(text) = value.as_str().filter(|_| !wanted.is_null() && !wanted.to_string().contains("string")) {
                let read = serde_json::from_str(text).or_else(|_| serde_json::from_str(&text.to_lowercase()));
                *value = read.unwrap_or_else(|_| text.into());
            }
        }
        Some(arguments).filter(|typed| *typed != call.sound_arguments())
    }
}

impl ToolCall {
    /// The arguments to repeat in a later prompt. Servers refuse malformed ones, and decode the escapes in others,
    /// so a token must not stay hidden in those.
    pub(crate) fn sound_arguments(&self) -> Value {
        let parsed = serde_json::from_str::<Value>(&self.arguments).ok().filter(Value::is_object);
        parsed.unwrap_or_else(|| json!({}))
    }
}

impl Tools<'_> {
    /// The prompt for a model that is told of no tools: the results so far stand before the last question.
    pub(crate) fn in_words(&self, messages: &[Message]) -> Vec<Message> {
        let results: String = (self.rounds.iter().flat_map(|round| &round.calls))
            .map(|(call, result)| format!("Result of {} for {}:\n{result}\n\n", call.name, call.sound_arguments()))
            .collect();
        let mut messages = messages.to_vec();
        match messages.iter_mut().rfind(|message| message.role == Role::User) {
            Some(question) => question.text.insert_str(0, &results),
            None if results.is_empty() => {}
            None => messages.push(Message { role: Role::User, text: results }),
        }
        messages
    }

    /// Fills in what a model or a server left out of new calls.
    pub(crate) fn complete(&self, calls: &mut [ToolCall]) {
        let earlier = self.rounds.iter().flat_map(|round| &round.calls);
        let mut taken: HashSet<String> = earlier.map(|(call, _)| call.id.clone()).collect();
        let mut number = 0;
        for call in calls {
            while call.id.is_empty() || !taken.insert(call.id.clone()) {
                number += 1;
                // Mistral's models take only ids of nine letters and digits.
                call.id = format!("call{number:05}");
            }
            if call.arguments.trim().is_empty() {
                call.arguments = "{}".into();
            }
            if let Some(typed) =
                self.offered.iter().find(|tool| tool.name == call.name).and_then(|tool| tool.typed(call))
            {
                call.arguments = typed.to_string();
            }
        }
    }
}

impl fmt::Debug for ToolCall {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ToolCall").finish_non_exhaustive()
    }
}

impl fmt::Debug for Round {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Round").field("calls", &self.calls.len()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_becomes_the_type_that_a_tool_wants() {
        let kinds = json!({ "q": { "type": "string" }, "n": { "type": "integer" }, "all": { "type": "boolean" } });
        let offered = [ToolSpec { name: "find", description: "", parameters: json!({ "properties": kinds }) }];
        let arguments = json!({ "q": "5", "n": "5", "all": "True", "other": "5" }).to_string();
        let mut calls = [ToolCall { id: String::new(), name: "find".into(), arguments }];
        Tools { offered: &offered, rounds: &[], may_call: true }.complete(&mut calls);
        assert_eq!(calls[0].sound_arguments(), json!({ "q": "5", "n": 5, "all": true, "other": "5" }));
    }
}
