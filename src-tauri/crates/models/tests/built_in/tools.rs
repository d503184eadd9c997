//! Tools with a real model. `starter` was never taught them, but it follows an example.

use carrel_models::{Chat, Reply, Round, ToolCall, ToolSpec, Tools};
use serde_json::json;
use tokio::sync::watch;

use crate::{
    support::{greedy, models, user},
    tool_template::with_tool_template,
};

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
