//! Puts together the calls that a server streams in pieces. Servers differ in which of index, id and name they give
//! with each piece, and some give every call the same index.

use serde::de::IgnoredAny;
use serde_json::Value;

use super::ToolCall;

#[derive(Default)]
pub(crate) struct Fragments {
    calls: Vec<(Option<u64>, ToolCall)>,
}

impl Fragments {
    /// Adds one entry of `tool_calls`.
    pub fn push(&mut self, fragment: &Value) {
        let (index, function) = (fragment["index"].as_u64(), &fragment["function"]);
        let [id, name] = [&fragment["id"], &function["name"]].map(|text| text.as_str().unwrap_or_default());
        let arguments = match &function["arguments"] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            object => object.to_string(),
        };
        let at_index = |(at, _): &(Option<u64>, ToolCall)| index.is_none() || *at == index;
        let with_id = self.calls.iter().rposition(|entry| at_index(entry) && !id.is_empty() && entry.1.id == id);
        let continued = with_id.or_else(|| self.calls.iter().rposition(at_index)).filter(|&position| {
            let call = &self.calls[position].1;
            let is_another = !id.is_empty() && !call.id.is_empty() && id != call.id
                || index.is_none() && name != call.name
                || is_whole(&call.arguments) && (name != call.name || !arguments.trim().is_empty());
            name.is_empty() || call.name.is_empty() || !is_another
        });
        let position = continued.unwrap_or_else(|| {
            self.calls.push((index, ToolCall::default()));
            self.calls.len() - 1
        });
        let call = &mut self.calls[position].1;
        if call.id.is_empty() {
            call.id = id.to_owned();
        }
        if call.name != name {
            call.name.push_str(name);
        }
        // Some servers open a call with empty arguments, and then stream the real ones.
        if call.arguments == "{}" && arguments.starts_with('{') {
            call.arguments.clear();
        }
        call.arguments.push_str(&arguments);
    }

    pub fn count(&self) -> usize {
        self.calls.len()
    }

    pub fn bytes(&self) -> usize {
        self.calls.iter().map(|(_, call)| call.id.len() + call.name.len() + call.arguments.len()).sum()
    }

    pub fn into_calls(self) -> Vec<ToolCall> {
        self.calls.into_iter().map(|(_, call)| call).collect()
    }
}

fn is_whole(arguments: &str) -> bool {
    arguments.trim_end().ends_with('}') && serde_json::from_str::<IgnoredAny>(arguments).is_ok()
}
