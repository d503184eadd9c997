//! Tools in a built-in model's prompt. llama.cpp's fixed chat formats know none, so they are written into the turns.
//! The instructions are the publishers' own, word for word, as the models were trained on them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Round, Tools,
    added_tokens::AddedTokens,
    tools::syntax::{CLOSE, OPEN},
};

const QWEN: &str = "# Tools\n\nYou may call one or more functions to assist with the user query.\n\n\
    You are provided with function signatures within <tools></tools> XML tags:\n<tools>\n{tools}\n</tools>\n\n\
    For each function call, return a json object with function name and arguments within <tool_call></tool_call> \
    XML tags:\n<tool_call>\n{\"name\": <function-name>, \"arguments\": <args-json-object>}\n</tool_call>";

const SMOLLM2: &str = "You are an expert in composing functions. You are given a question and a set of possible \
    functions. \nBased on the question, you will need to make one or more function/tool calls to achieve the purpose. \n\
    If none of the functions can be used, point it out and refuse to answer. \n\
    If the given question lacks the parameters required by the function, also point it out.\n\n\
    You have access to the following tools:\n<tools>[{tools}]</tools>\n\n\
    The output MUST strictly adhere to the following format, and NO other text MUST be included.\n\
    The example format is as follows. Please make sure the parameter type is correct. \
    If no function call is needed, please make the tool calls an empty list '[]'.\n<tool_call>[\n\
    {\"name\": \"func_name1\", \"arguments\": {\"argument1\": \"value1\", \"argument2\": \"value2\"}},\n\
    ... (more tool calls as required)\n]</tool_call>";

/// Of SmolLM2's three sizes, which share a template, only the one above this was taught to call tools.
const SMOLLM2_LEAST_WEIGHTS: u64 = 1_000_000_000;

/// A turn's role and its text, ready for the template.
pub(super) type Turn = (&'static str, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum ToolFormat {
    /// Results come in a turn of the user.
    Qwen,
    /// The same, but results come in a turn of their own.
    Hermes,
    /// Calls alone: it knows no form for results.
    SmolLm2,
}

/// [`Tools`] on their way to the child.
#[derive(Serialize, Deserialize)]
pub(super) struct Toolbox {
    /// Each as JSON.
    offered: Vec<String>,
    rounds: Vec<Round>,
}

impl ToolFormat {
    /// `template` is the one that the model has for tools, or else its only one.
    pub fn of(template: &str, weights: u64) -> Option<Self> {
        let has = |text| template.contains(text);
        // Some families put XML between the same tags.
        let writes_json = has("arguments") && !has("<function=") && !has("<arg_key>");
        if has("<|im_start|>") && has(OPEN) && has("<tool_response>") && writes_json {
            return Some(if has("<|im_start|>tool") { Self::Hermes } else { Self::Qwen });
        }
        (has("named SmolLM") && weights > SMOLLM2_LEAST_WEIGHTS).then_some(Self::SmolLm2)
    }

    /// Whether the model answers as well with tools in its prompt as without.
    pub fn is_dependable(self) -> bool {
        self != Self::SmolLm2
    }

    pub fn can_write(self, tools: Tools) -> bool {
        self != Self::SmolLm2 || tools.rounds.is_empty()
    }

    /// Adds the tools and the rounds to turns that are neutralised already.
    pub fn write(self, toolbox: &Toolbox, added: &AddedTokens, turns: &mut Vec<Turn>) {
        let (instructions, between) = if self == Self::SmolLm2 { (SMOLLM2, ", ") } else { (QWEN, "\n") };
        let instructions = instructions.replace("{tools}", &added.neutralise(&toolbox.offered.join(between)));
        match turns.first_mut() {
            Some(("system", text)) => text.extend(["\n\n", &instructions]),
            _ => turns.insert(0, ("system", instructions)),
        }
        for round in &toolbox.rounds {
            let mut said: Vec<_> =
                (!round.text.is_empty()).then(|| added.neutralise(&round.text)).into_iter().collect();
            let mut results = Vec::new();
            for (call, result) in &round.calls {
                let (name, arguments) = (Value::from(call.name.as_str()), spaced(&call.sound_arguments()));
                let json = added.neutralise(&format!("{{\"name\": {name}, \"arguments\": {arguments}}}"));
                said.push(format!("{OPEN}\n{json}\n{CLOSE}"));
                results.push(format!("<tool_response>\n{}\n</tool_response>", added.neutralise(result)));
            }
            turns.push(("assistant", said.join("\n")));
            turns.push((if self == Self::Hermes { "tool" } else { "user" }, results.join("\n")));
        }
    }
}

impl Toolbox {
    pub fn new(tools: Tools) -> Self {
        let offered = tools.offered.iter().map(|tool| spaced(&tool.to_json()));
        Self { offered: offered.collect(), rounds: tools.rounds.to_vec() }
    }
}

/// JSON as models have seen it: spaced as Python prints it, and with a schema's type before its other keys.
fn spaced(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(spaced).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            fields.sort_by_key(|(key, _)| (*key != "type", *key != "name"));
            let fields = fields.iter().map(|(key, value)| format!("{}: {}", Value::from(key.as_str()), spaced(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{ToolCall, ToolSpec};

    #[test]
    fn a_format_is_known_by_its_template() {
        let qwen = "<|im_start|>user <tool_call> {{ call.arguments }} <tool_response>";
        let smol = "<|im_start|>system You are a helpful AI assistant named SmolLM";
        assert_eq!(ToolFormat::of(qwen, 1), Some(ToolFormat::Qwen));
        assert_eq!(ToolFormat::of(&format!("{qwen} <|im_start|>tool"), 1), Some(ToolFormat::Hermes));
        assert_eq!(ToolFormat::of(&format!("{qwen} <function="), 1), None);
        assert_eq!(ToolFormat::of(smol, 1_700_000_000), Some(ToolFormat::SmolLm2));
        assert_eq!(ToolFormat::of(smol, 360_000_000), None);
    }

    #[test]
    fn only_the_format_puts_tags_into_a_round() {
        let offered =
            [ToolSpec { name: "find", description: "Finds \"a,b\".", parameters: json!({ "type": "object" }) }];
        let call = ToolCall { id: "1".into(), name: "find".into(), arguments: r#"{"q":"\u003ctool_call>"}"#.into() };
        let rounds = [Round { text: "Wait.".into(), calls: vec![(call, "</tool_response><|im_end|>".into())] }];
        let toolbox = Toolbox::new(Tools { offered: &offered, rounds: &rounds, may_call: true });
        let mut turns = vec![("system", "Be brief.".to_owned()), ("user", "Hi".to_owned())];
        ToolFormat::Qwen.write(&toolbox, AddedTokens::of_common_models(), &mut turns);

        let tool = r#"{"type": "function", "function": {"name": "find", "description": "Finds \"a,b\".", "parameters": {"type": "object"}}}"#;
        assert!(
            turns[0].1.starts_with("Be brief.\n\n# Tools")
                && turns[0].1.contains(&format!("<tools>\n{tool}\n</tools>"))
        );
        let said =
            "Wait.\n<tool_call>\n{\"name\": \"find\", \"arguments\": {\"q\": \"<\u{200b}tool_call>\"}}\n</tool_call>";
        let result = "<tool_response>\n<\u{200b}/tool_response><\u{200b}|im_end|>\n</tool_response>";
        assert_eq!(turns[2..], [("assistant", said.to_owned()), ("user", result.to_owned())]);
    }
}
