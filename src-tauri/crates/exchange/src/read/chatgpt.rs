//! ChatGPT's `conversations.json`: a map of nodes, in which tool calls and thoughts are messages of their own.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::fields::{self, append, list};
use super::tree::{Draft, Node};
use crate::{Message, Role};

pub(super) fn draft(record: &Value) -> Option<Draft> {
    let node = |(id, node): (&String, &Value)| Node {
        id: id.clone(),
        parent: fields::id(node, &["parent"]),
        children: fields::strings(&node["children"]),
        message: Message {
            created_at: fields::time(&node["message"], &["create_time"]),
            ..message(&node["message"]).unwrap_or_default()
        },
    };
    Some(Draft {
        nodes: record["mapping"].as_object()?.iter().map(node).collect(),
        id: fields::id(record, &["conversation_id", "id"]).unwrap_or_default(),
        title: fields::text(record, &["title"]).to_owned(),
        created_at: fields::time(record, &["create_time"]),
        updated_at: fields::time(record, &["update_time"]),
        head: fields::id(record, &["current_node"]),
    })
}

fn message(record: &Value) -> Option<Message> {
    let mut message = fields::blank_message(fields::role(fields::text(&record["author"], &["role"]))?);
    let is_for_a_tool = !matches!(fields::text(record, &["recipient"]), "" | "all");
    if is_for_a_tool || record["metadata"]["is_visually_hidden_from_conversation"] == true {
        return None;
    }
    let content = &record["content"];
    let mut words = String::new();
    // Of the parts that are objects, the transcript of speech has text, and an image has none.
    for part in list(&content["parts"]) {
        append(&mut words, part.as_str().unwrap_or_else(|| fields::text(part, &["text"])));
    }
    match fields::text(content, &["content_type"]) {
        "thoughts" => {
            for thought in list(&content["thoughts"]) {
                append(&mut words, fields::text(thought, &["content", "summary"]));
            }
            message.reasoning = without_marks(&words);
        }
        "reasoning_recap" | "user_editable_context" | "model_editable_context" => return None,
        _ if message.role == Role::User => message.text = words,
        _ if record["channel"] == "analysis" => message.reasoning = without_marks(&words),
        _ => append(&mut message.text, &without_marks(&words)),
    }
    Some(message)
}

/// Removes citations and widgets. Those that stand for words of the sentence leave the words.
fn without_marks(text: &str) -> String {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        fields::pattern(concat!(
            r"( ?)\x{e200}([^\x{e200}\x{e201}]*)(?:\x{e201}|$)",
            r"| ?\x{200b}?【[^【】\n]*†[^【】\n]*】\x{200b}?",
            r"|(?:&#8203;|\x{200b})?`*【oaicite:\d+】`*(?:&#8203;|\x{200b})?",
            r"| ?:?contentReference\[oaicite:\d+\]\{index=\d+\}",
            r"|[\x{e200}-\x{e206}]",
        ))
    });
    let replace = |mark: &Captures| {
        let words = mark.get(2).and_then(|widget| words_of(widget.as_str()));
        words.map(|words| format!("{}{words}", &mark[1])).unwrap_or_default()
    };
    MARK.replace_all(text, replace).into_owned()
}

fn words_of(widget: &str) -> Option<String> {
    match widget.split('\u{e202}').collect::<Vec<_>>()[..] {
        ["entity" | "product_entity", details, ..] => {
            Some(serde_json::from_str::<Value>(details).ok()?[1].as_str()?.to_owned())
        }
        ["url", label, address, ..] if address.starts_with("http") => Some(format!("[{label}](<{address}>)")),
        ["url" | "video" | "link_title", label, ..] => Some(label.to_owned()),
        _ => None,
    }
}
