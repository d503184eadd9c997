//! Tools with a real model. `starter` was never taught them, but it follows an example.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use carrel_models::{Chat, Reply, Round, ToolCall, ToolSpec, Tools};
use serde_json::json;
use tokio::sync::watch;

use crate::support::{greedy, models, user};

/// ChatML, with calls and results as Qwen has them.
const TEMPLATE: &str = r#"{% if tools %}<|im_start|>system
<tools>{{ tools | tojson }}</tools><|im_end|>
{% endif %}{% for message in messages %}<|im_start|>{{ 'user' if message.role == 'tool' else message.role }}
{% if message.role == 'tool' %}<tool_response>
{{ message.content }}
</tool_response>{% else %}{{ message.content }}{% endif %}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"#;

/// A copy of a model with [`TEMPLATE`] in place of its own.
pub fn with_tool_template(model: &Path, folder: &Path) -> PathBuf {
    const KEY: &[u8] = b"tokenizer.chat_template";
    let (mut input, mut head) = (File::open(model).unwrap(), vec![0; 8 << 20]);
    input.read_exact(&mut head).unwrap();
    // The key is followed by the value's type in four bytes and its length in eight.
    let at = head.windows(KEY.len()).position(|bytes| bytes == KEY).unwrap() + KEY.len() + 4;
    let old = u64::from_le_bytes(*head[at..].first_chunk().unwrap()) as usize;
    // The weights stay aligned if the header grows by a multiple of 32 bytes.
    let padding = (old + 1024 - TEMPLATE.len() - "{##}".len()) % 32;
    let template = format!("{{#{}#}}{TEMPLATE}", " ".repeat(padding));
    head.splice(at..at + 8 + old, (template.len() as u64).to_le_bytes().into_iter().chain(template.bytes()));

    let path = folder.join("tools.gguf");
    let mut output = File::create(&path).unwrap();
    output.write_all(&head).unwrap();
    io::copy(&mut input, &mut output).unwrap();
    path
}

fn round(door: &str, result: &str) -> Round {
    let call = ToolCall { id: door.into(), name: "door_code".into(), arguments: json!({ "door": door }).to_string() };
    Round { text: String::new(), calls: vec![(call, result.into())] }
}

async fn offer(chat: &Chat, rounds: &[Round], may_call: bool, max_tokens: usize) -> Reply {
    let parameters = json!({ "type": "object", "properties": { "door": { "type": "string" } } });
    let offered = [ToolSpec { name: "door_code", description: "Gives a door's code.", parameters }];
    let form = if may_call { "" } else { " Answer in one short sentence." };
    let (question, shown) = ([user(&format!("What is the code of the red door?{form}"))], watch::Sender::default());
    let tools = Tools { offered: &offered, rounds, may_call };
    let reply = chat.generate_with_tools(&question, tools, greedy(max_tokens), &shown).await.unwrap();
    assert!(!reply.text.contains("tool_call") && shown.borrow().text == reply.text, "{}", reply.text);
    reply
}

pub async fn uses_a_result(chat: &Chat) {
    let reply = offer(chat, &[round("red", "The code of the red door is 7351.")], false, 40).await;
    assert!(reply.text.contains("7351") && reply.calls.is_empty(), "{}", reply.text);
}

pub async fn calls_a_tool(chat: &Chat) {
    assert!(chat.can_call_tools().await.unwrap());
    let rounds = [round("blue", "Wrong door. Try green."), round("green", "Wrong door. Try red.")];
    let reply = offer(chat, &rounds, true, 40).await;
    let call = reply.calls.first().unwrap_or_else(|| panic!("{}", reply.text));
    assert_eq!(
        (&*call.name, serde_json::from_str(&call.arguments).ok()),
        ("door_code", Some(json!({ "door": "red" }))),
        "{}",
        call.arguments
    );
    assert!(!call.id.is_empty());
}

#[tokio::test]
async fn a_model_without_tools_says_so_and_still_gets_the_results() {
    let models = models().await;
    assert!(!models.chat.can_call_tools().await.unwrap());
    uses_a_result(&models.chat).await;
}

#[tokio::test]
async fn a_model_whose_template_knows_tools_calls_one_and_uses_its_result() {
    let (models, folder) = (models().await, tempfile::tempdir().unwrap());
    let file = with_tool_template(&models.starter, folder.path());
    let chat = Chat::BuiltIn { worker: models.worker.clone(), file, context: None };
    calls_a_tool(&chat).await;
    uses_a_result(&chat).await;
}
