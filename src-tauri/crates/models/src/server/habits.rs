//! The fields that a hosted model wants, or refuses. No list of such models stays current, but their complaints name
//! the field.

use serde_json::{Value, json};

use crate::Options;

/// No model that is worth asking has a lower limit for its reply.
const LEAST_REPLY_TOKENS: usize = 1024;
const OF_SIZE: [&str; 6] = ["too large", "at most", "less than", "maximum", "range", "exceed"];

/// How a model differs from the usual.
#[derive(Clone, Copy, Default)]
pub(super) struct Habits {
    renames_limit: bool,
    longest_reply: Option<usize>,
    refuses_temperature: bool,
    refuses_usage: bool,
    /// Recent OpenAI models reason by default, and refuse tools in this API unless they are told not to.
    needs_effort_with_tools: bool,
}

impl Habits {
    /// Sets, or leaves out, each field on which models differ.
    pub fn write(&self, body: &mut Value, options: Options) {
        let limit = if self.renames_limit { "max_completion_tokens" } else { "max_tokens" };
        body[limit] = self.reply_tokens(options).into();
        if !self.refuses_temperature {
            // Widened as it is, 0.7 has sixteen decimals, which some services refuse.
            body["temperature"] = ((f64::from(options.temperature) * 100.0).round() / 100.0).into();
        }
        if !self.refuses_usage {
            body["stream_options"] = json!({ "include_usage": true });
        }
        if self.needs_effort_with_tools && body.get("tools").is_some() {
            body["reasoning_effort"] = "none".into();
        }
    }

    /// False if there is nothing left to try. No change is ever undone, so the tries come to an end.
    pub fn give_way(&mut self, complaint: &str, options: Options) -> bool {
        let adopts = |habit: &mut bool, field: &str| complaint.contains(field) && !std::mem::replace(habit, true);
        if adopts(&mut self.refuses_usage, "stream_options")
            || adopts(&mut self.needs_effort_with_tools, "reasoning_effort")
            || adopts(&mut self.renames_limit, "max_completion_tokens")
            || adopts(&mut self.refuses_temperature, "temperature")
        {
            return true;
        }
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| complaint.contains(phrase));
        let asked = self.reply_tokens(options);
        if asked > LEAST_REPLY_TOKENS && mentions(&["max_tokens", "max_completion_tokens"]) && mentions(&OF_SIZE) {
            self.longest_reply = Some((asked / 2).max(LEAST_REPLY_TOKENS));
            return true;
        }
        // A strict server may not say which field it does not know, and an answer needs no count.
        !std::mem::replace(&mut self.refuses_usage, true)
    }

    fn reply_tokens(&self, options: Options) -> usize {
        options.max_tokens.min(self.longest_reply.unwrap_or(usize::MAX))
    }
}
