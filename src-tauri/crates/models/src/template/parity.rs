//! Compares Carrel's prompts with those of a real `llama-server`, for publishers' templates.

use std::{env, fs, net::TcpListener, process::Stdio, time::Duration};

use tokio::{process::Command, time::sleep};

use super::*;
use crate::{ModelName, ToolSpec};

#[tokio::test]
#[ignore = "needs CARREL_LLAMA_SERVER, and a folder of .jinja files in CARREL_TEMPLATES"]
async fn each_prompt_equals_that_of_llama_server() {
    let said = |(role, text): (Role, &str)| Message { role, text: text.into() };
    let turns = [
        (Role::System, "Answer from the passages."),
        (Role::User, "When is the \"rent\" due?\nSee § 4 & <b>."),
        (Role::Assistant, "On the third day [1]."),
        (Role::User, "Und die Kaution? 押金呢？"),
    ]
    .map(said);
    let query = json!({ "type": "string", "description": "What to look for." });
    let parameters = json!({ "type": "object", "properties": { "query": query }, "required": ["query"] });
    let offered = [ToolSpec { name: "search", description: "Finds passages.", parameters }];
    let call = ToolCall { id: "call00001".into(), name: "search".into(), arguments: r#"{"query": "deposit"}"#.into() };
    let function = json!({ "name": call.name, "arguments": call.arguments });
    let round = [
        json!({ "role": "assistant", "content": "", "tool_calls": [{ "type": "function", "id": call.id, "function": function }] }),
        json!({ "role": "tool", "tool_call_id": call.id, "name": call.name, "content": "Three months' rent." }),
    ];
    let rounds = [Round { text: String::new(), calls: vec![(call, "Three months' rent.".into())] }];

    let model = crate::store::tests::shared().chat_model(ModelName::Starter).unwrap();
    let files = fs::read_dir(env::var("CARREL_TEMPLATES").unwrap()).unwrap().map(|entry| entry.unwrap().path());
    let (client, mut compared, mut differences) =
        (reqwest::Client::builder().no_proxy().build().unwrap(), 0, Vec::new());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "jinja")) {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut command = Command::new(env::var("CARREL_LLAMA_SERVER").unwrap());
        command.args(format!("--host 127.0.0.1 --port {port} --ctx-size 256 --no-warmup --jinja").split(' '));
        command.arg("--model").arg(&model).arg("--chat-template-file").arg(&file);
        let mut server = command.stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();
        let url = format!("http://127.0.0.1:{port}");
        while !client.get(format!("{url}/health")).send().await.is_ok_and(|reply| reply.status().is_success()) {
            assert_eq!(server.try_wait().unwrap(), None, "{file:?}");
            sleep(Duration::from_millis(100)).await;
        }
        let mut template = Template::new(&fs::read_to_string(&file).unwrap(), None).unwrap();
        template.set_ends("<|im_start|>", "<|im_end|>");
        assert!(template.takes_tools, "{file:?}");

        for (turns, rounds) in [(&turns[..2], None), (&turns[..], None), (&turns[..], Some(0)), (&turns[..], Some(1))]
            .map(|(turns, count)| (turns, count.map(|count| &rounds[..count])))
        {
            let messages = turns.iter().map(|turn| json!({ "role": turn.role, "content": turn.text }));
            let results = rounds.into_iter().flatten().flat_map(|_| round.clone());
            let request = json!({
                "messages": Json::from_iter(messages.chain(results)),
                "tools": Json::from_iter(rounds.map(|_| offered[0].to_json())),
                "chat_template_kwargs": { "enable_thinking": false, "reasoning_effort": "low" },
            });
            // The server keeps the order of keys, so it gets the one that Carrel gives a template.
            let body = serde_json::to_string(&neutral(&request, &AddedTokens::new([]))).unwrap();
            let reply: Json =
                client.post(format!("{url}/apply-template")).body(body).send().await.unwrap().json().await.unwrap();
            let toolbox = rounds.map(|rounds| Toolbox::new(Tools { offered: &offered, rounds, may_call: true }));
            let ours = template.render(turns, toolbox.as_ref(), &AddedTokens::new([])).unwrap();
            compared += 1;
            if reply["prompt"] != ours {
                differences.push(format!(
                    "{file:?}\nours:   {}\ntheirs: {}",
                    json!(ours),
                    reply.get("prompt").unwrap_or(&reply)
                ));
            }
        }
    }
    assert!(compared > 0 && differences.is_empty(), "of {compared}:\n{}", differences.join("\n\n"));
}
