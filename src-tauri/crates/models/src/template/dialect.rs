//! How each family of models marks reasoning and calls. A reply is put into the commonest form, and read in that.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::tools::syntax::{CLOSE, GEMMA_QUOTE, OPEN};

const THINK: &str = "<think>";
const END_THINK: &str = "</think>";

const GEMMA: [(&str, &str); 4] =
    [("<|channel>thought", THINK), ("<channel|>", END_THINK), ("<|tool_call>", OPEN), ("<tool_call|>", CLOSE)];

/// The marks that a reply is read by. The worker passes them on although they are control tokens, and no text may spell
/// them, even to a model that has no token for them.
pub(crate) const TAGS: [&str; 19] = [
    OPEN,
    CLOSE,
    "<tool_response>",
    "</tool_response>",
    THINK,
    END_THINK,
    "[THINK]",
    "[/THINK]",
    "<function=",
    "</parameter>",
    "<|channel>",
    "<channel|>",
    "<|tool_call>",
    "<tool_call|>",
    GEMMA_QUOTE,
    "<|channel|>",
    "<|constrain|>",
    "<|message|>",
    "<|end|>",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Dialect {
    /// `<think>` and `<tool_call>`, as in Qwen's and most others.
    #[default]
    Tagged,
    /// Gemma 4 has tags of its own.
    Gemma,
    /// gpt-oss writes messages, each with a channel and perhaps a recipient.
    Harmony,
    /// In Llama 3, a call is a reply of nothing but JSON.
    Llama,
}

impl Dialect {
    pub fn of(template: &str) -> Self {
        let has = |text| template.contains(text);
        match () {
            () if has("<|channel|>") => Self::Harmony,
            () if has("<|tool_call>") => Self::Gemma,
            () if has("ipython<|end_header_id|>") => Self::Llama,
            () => Self::Tagged,
        }
    }

    pub fn can_read_calls(template: &str) -> bool {
        Self::of(template) != Self::Tagged || template.contains(OPEN) && !template.contains("<arg_key>")
    }

    pub fn has_one_call_a_turn(self) -> bool {
        matches!(self, Self::Harmony | Self::Llama)
    }

    /// Gemma's template opens no turn after a call that came with words.
    pub fn opened(self, prompt: String) -> String {
        if self == Self::Gemma && prompt.ends_with("<turn|>\n") { prompt + "<|turn>model\n" } else { prompt }
    }

    /// The tag of a thought that the prompt has begun, or nothing.
    pub fn open_thought(prompt: &str) -> &'static str {
        [THINK, GEMMA[0].0].into_iter().find(|tag| prompt.trim_end().ends_with(tag)).unwrap_or_default()
    }

    /// A reply so far, less an end that may yet become a tag.
    pub fn as_tagged(self, reply: &str, may_call: bool) -> Cow<'_, str> {
        match self {
            Self::Tagged => reply.into(),
            Self::Gemma => {
                let reply = without_beginning(reply, &GEMMA.map(|(own, _)| own));
                GEMMA.iter().fold(reply.to_owned(), |reply, (own, common)| reply.replace(own, common)).into()
            }
            Self::Harmony => harmony(without_beginning(reply, &["<|end|>"])).into(),
            Self::Llama => {
                let opening: String = reply.chars().filter(|character| !character.is_whitespace()).take(20).collect();
                let agrees = |call: &str| call.starts_with(&opening) || opening.starts_with(call);
                let is_call =
                    may_call && !opening.is_empty() && [r#"{"name":"#, r#"{"type":"function""#].into_iter().any(agrees);
                if is_call { format!("{OPEN}{reply}").into() } else { reply.into() }
            }
        }
    }
}

fn without_beginning<'a>(text: &'a str, tags: &[&str]) -> &'a str {
    let mut beginnings = tags.iter().flat_map(|tag| (1..tag.len()).map(|end| &tag[..end]));
    beginnings.find_map(|beginning| text.strip_suffix(beginning)).unwrap_or(text)
}

fn harmony(reply: &str) -> String {
    let (mut thoughts, mut words, mut calls) = (Vec::new(), Vec::new(), String::new());
    for (header, body) in reply.split("<|end|>").filter_map(|message| message.split_once("<|message|>")) {
        match header.split_once("to=").and_then(|(_, rest)| rest.split([' ', '<']).next()) {
            Some(tool) => {
                let name = Value::from(tool.trim_start_matches("functions."));
                calls += &format!(r#"{OPEN}{{"name": {name}, "arguments": {body}}}{CLOSE}"#);
            }
            None if header.contains("analysis") => thoughts.push(body),
            None => words.push(body),
        }
    }
    let thought =
        if thoughts.is_empty() { String::new() } else { format!("{THINK}{}{END_THINK}", thoughts.join("\n\n")) };
    thought + &words.join("\n\n") + &calls
}
