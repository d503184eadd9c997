//! Makes a prompt with a model's own chat template.

mod dialect;
mod jinja;
#[cfg(test)]
mod parity;
#[cfg(test)]
mod tests;

pub(crate) use dialect::{Dialect, TAGS};
use minijinja::{Environment, Value, context};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::{GgufFault, Message, Role, Round, ToolCall, Tools, added_tokens::AddedTokens};

const CHAT: &str = "chat";
const TOOLS: &str = "tools";

/// A trial's few words need far less.
const TRIAL_FUEL: u64 = 1_000_000;

pub(crate) struct Template {
    environment: Environment<'static>,
    pub dialect: Dialect,
    pub takes_tools: bool,
    takes_system: bool,
}

/// [`Tools`] on their way to the child.
#[derive(Serialize, Deserialize)]
pub(crate) struct Toolbox {
    /// Each as JSON.
    offered: Vec<String>,
    rounds: Vec<Round>,
}

impl Toolbox {
    pub fn new(tools: Tools) -> Self {
        let offered = tools.offered.iter().map(|tool| tool.to_json().to_string());
        Self { offered: offered.collect(), rounds: tools.rounds.to_vec() }
    }
}

impl Template {
    /// Some models have a second template, for prompts with tools. What each can do is found by trying it.
    pub fn new(chat: &str, for_tools: Option<&str>) -> Result<Self, GgufFault> {
        let (mut environment, for_tools) = (jinja::environment(), for_tools.unwrap_or(chat));
        environment
            .add_template_owned(CHAT, jinja::without_training_marks(chat))
            .map_err(|_| GgufFault::BadTemplate)?;
        let has_form = environment.add_template_owned(TOOLS, jinja::without_training_marks(for_tools)).is_ok()
            && Dialect::can_read_calls(for_tools);
        environment.set_fuel(Some(TRIAL_FUEL));
        let mut template =
            Self { environment, dialect: Dialect::of(for_tools), takes_tools: false, takes_system: true };
        template.set_ends("", "");

        let said = |role, text: &str| Message { role, text: text.into() };
        let trial = [said(Role::System, "(rule)"), said(Role::User, "(question)")];
        let shows = |template: &Self, toolbox, words: &[&str]| {
            let prompt = template.render(&trial, toolbox, &AddedTokens::new([]));
            prompt.is_ok_and(|prompt| words.iter().all(|word| prompt.contains(word)))
        };
        template.takes_system = shows(&template, None, &["(rule)"]);
        if !shows(&template, None, &["(rule)", "(question)"]) {
            return Err(GgufFault::BadTemplate);
        }
        let call = ToolCall { id: "call00001".into(), name: "a".into(), arguments: r#"{"b": "(argument)"}"#.into() };
        let parameters = json!({ "type": "object", "properties": { "b": { "type": "string", "description": "" } } });
        let tool = crate::ToolSpec { name: "a", description: "(tool)", parameters };
        let rounds = [Round { text: String::new(), calls: vec![(call, "(result)".into())] }];
        let toolbox = Toolbox::new(Tools { offered: &[tool], rounds: &rounds, may_call: true });
        template.takes_tools = has_form && shows(&template, Some(&toolbox), &["(tool)", "(argument)", "(result)"]);
        template.environment.set_fuel(Some(jinja::MOST_FUEL));
        Ok(template)
    }

    /// How the model's vocabulary spells the beginning and the end of a text.
    pub fn set_ends(&mut self, bos: &str, eos: &str) {
        self.environment.add_global("bos_token", bos);
        self.environment.add_global("eos_token", eos);
    }

    /// The prompt, up to where the reply begins. Only the template can put any of `added` into it.
    pub fn render(
        &self,
        messages: &[Message],
        toolbox: Option<&Toolbox>,
        added: &AddedTokens,
    ) -> Result<String, GgufFault> {
        let template = self.environment.get_template(if toolbox.is_some() { TOOLS } else { CHAT });
        let template = template.map_err(|_| GgufFault::BadTemplate)?;
        let tools = toolbox.map(|toolbox| {
            let offered = toolbox.offered.iter().filter_map(|tool| serde_json::from_str::<Json>(tool).ok());
            context! { tools => neutral(&offered.collect(), added) }
        });
        let rounds = toolbox.into_iter().flat_map(|toolbox| &toolbox.rounds).flat_map(|round| self.turns_of(round));
        let render = |messages: &[Message]| {
            let turns = messages.iter().map(|message| json!({ "role": message.role, "content": message.text }));
            template.render(context! {
                messages => neutral(&turns.chain(rounds.clone()).collect(), added),
                add_generation_prompt => true,
                enable_thinking => false,
                // For models that cannot answer without thinking.
                reasoning_effort => "low",
                ..tools.clone().unwrap_or_else(|| context! {})
            })
        };
        // Some templates refuse two turns of one speaker, as after an answer that failed.
        let prompt = (self.takes_system.then(|| render(messages).ok()).flatten())
            .or_else(|| render(&alternating(messages, self.takes_system)).ok());
        Ok(self.dialect.opened(prompt.ok_or(GgufFault::BadTemplate)?))
    }

    fn turns_of(&self, round: &Round) -> Vec<Json> {
        let at_once = if self.dialect.has_one_call_a_turn() { 1 } else { round.calls.len().max(1) };
        let mut turns = Vec::new();
        for calls in round.calls.chunks(at_once) {
            let asked = calls.iter().map(|(call, _)| {
                let function = json!({ "name": call.name, "arguments": call.sound_arguments() });
                json!({ "type": "function", "id": call.id, "function": function })
            });
            let text = if turns.is_empty() { &round.text } else { "" };
            turns.push(json!({ "role": "assistant", "content": text, "tool_calls": Json::from_iter(asked) }));
            turns.extend(calls.iter().map(
                |(call, result)| json!({ "role": "tool", "name": call.name, "tool_call_id": call.id, "content": result }),
            ));
        }
        turns
    }
}

/// The user and the model in turn, after the instructions if those can have a turn of their own.
fn alternating(messages: &[Message], takes_system: bool) -> Vec<Message> {
    let mut turns: Vec<Message> = Vec::new();
    for Message { role, text } in messages {
        let role = if *role == Role::System && !(takes_system && turns.is_empty()) { Role::User } else { *role };
        match turns.last_mut() {
            Some(last) if last.role == role => last.text.extend(["\n", text]),
            _ => turns.push(Message { role, text: text.clone() }),
        }
    }
    turns
}

/// Each string is neutralised by itself: in JSON text, an escape would hide a token. A type and a name come before
/// other keys, as models have seen them.
fn neutral(json: &Json, added: &AddedTokens) -> Value {
    match json {
        Json::String(text) => added.neutralise(text).into(),
        Json::Array(items) => items.iter().map(|item| neutral(item, added)).collect(),
        Json::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            fields.sort_by_key(|(key, _)| (*key != "type", *key != "name"));
            Value::from_pairs(fields.into_iter().map(|(key, value)| (added.neutralise(key), neutral(value, added))))
        }
        plain => minijinja::value::Serde(plain).into(),
    }
}
