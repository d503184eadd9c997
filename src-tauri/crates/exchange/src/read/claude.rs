//! Claude's `conversations.json`: a list of messages, each made of blocks, and linked only in newer exports.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::fields::{self, append, list, text};
use super::tree::{Draft, Node};
use crate::{Message, Role};

pub(super) fn draft(record: &Value) -> Option<Draft> {
    let entries = record["chat_messages"].as_array()?;
    let is_linked = entries.iter().any(|entry| entry["parent_message_uuid"].is_string());
    let mut nodes: Vec<Node> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let parent = match entry.get("parent_message_uuid") {
            Some(_) if is_linked => fields::id(entry, &["parent_message_uuid"]),
            _ => nodes.last().map(|previous| previous.id.clone()),
        };
        // Without links an id serves nothing, and one that stood twice would tie the list into a knot.
        let id = fields::id(entry, &["uuid"]).filter(|_| is_linked).unwrap_or_else(|| format!("#{index}"));
        let created_at = fields::time(entry, &["created_at"]);
        let message = Message { created_at, ..message(entry).unwrap_or_default() };
        nodes.push(Node { id, parent, children: Vec::new(), message });
    }
    let newest = nodes.iter().max_by_key(|node| node.message.created_at.filter(|_| is_linked));
    let leaf = fields::id(record, &["current_leaf_message_uuid"]).filter(|_| is_linked);
    Some(Draft {
        id: fields::id(record, &["uuid", "conversation_id"]).unwrap_or_default(),
        title: text(record, &["name"]).to_owned(),
        created_at: fields::time(record, &["created_at"]),
        updated_at: fields::time(record, &["updated_at"]),
        head: leaf.or_else(|| newest.map(|node| node.id.clone())),
        nodes,
    })
}

fn message(entry: &Value) -> Option<Message> {
    /// What `text` has in place of each tool call.
    static UNSUPPORTED: LazyLock<Regex> = LazyLock::new(|| {
        fields::pattern(r"(?:```\s*)?This block is not supported on your current device yet\.(?:\s*```)?")
    });
    let mut message = fields::blank_message(fields::role(text(entry, &["sender", "role"]))?);
    for block in list(&entry["content"]) {
        match text(block, &["type"]) {
            "text" | "voice_note" => append_text(&mut message, text(block, &["text"])),
            "thinking" => append(&mut message.reasoning, text(block, &["thinking"])),
            "tool_use" if block["name"] == "artifacts" => {
                let input = &block["input"];
                let content = text(input, &["content", "new_str"]);
                append_artifact(&mut message, text(input, &["title"]), text(input, &["language"]), content);
            }
            _ => {}
        }
    }
    // `text` repeats the blocks, the thinking among them.
    if message.text.is_empty() {
        let whole = UNSUPPORTED.replace_all(text(entry, &["text", "content"]), "");
        let has_thinking = !message.reasoning.is_empty();
        let rest = if has_thinking { whole.replacen(message.reasoning.trim(), "", 1) } else { whole.to_string() };
        if !has_thinking || rest.len() < whole.len() {
            append_text(&mut message, &rest);
        }
    }
    // A long paste becomes an attachment too.
    for attachment in list(&entry["attachments"]) {
        let content = text(attachment, &["extracted_content"]);
        if !content.trim().is_empty() {
            append(
                &mut message.text,
                &format!(
                    "[{}]",
                    Some(text(attachment, &["file_name"])).filter(|name| !name.is_empty()).unwrap_or("Pasted text")
                ),
            );
            append(&mut message.text, content);
        }
    }
    Some(message)
}

/// The files with conversations, if the record is the manifest of an export that comes in several.
pub(super) fn parts(record: &Value) -> Vec<String> {
    let has_conversations = |part: &&Value| matches!(text(part, &["category"]), "" | "conversations");
    let name = |part| text(part, &["filename", "file_name", "name"]).rsplit(['/', '\\']).next().map(str::to_owned);
    list(&record["data_files"])
        .iter()
        .filter(has_conversations)
        .filter_map(name)
        .filter(|name| !name.is_empty())
        .collect()
}

/// Older answers have their thoughts and artifacts as tags in the text.
fn append_text(message: &mut Message, text: &str) {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        fields::pattern(concat!(
            r"(?si)<antThinking>(?<thoughts>.*?)</antThinking>",
            r#"|<antArtifact(?<attributes>(?:\s+\w+="[^"]*")*)\s*>(?<content>.*?)(?:</antArtifact>|$)"#,
        ))
    });
    let mut done = 0;
    let is_answer = message.role == Role::Assistant;
    for tag in TAG.captures_iter(text).filter(|_| is_answer) {
        let place = tag.get_match().range();
        append(&mut message.text, &text[done..place.start]);
        done = place.end;
        match tag.name("thoughts") {
            Some(thoughts) => append(&mut message.reasoning, thoughts.as_str()),
            None => {
                let value = |start: &str| tag["attributes"].split(start).nth(1).and_then(|rest| rest.split('"').next());
                let [title, language] = ["title=\"", "language=\""].map(|start| value(start).unwrap_or_default());
                append_artifact(message, title, language, &tag["content"]);
            }
        }
    }
    append(&mut message.text, &text[done..]);
}

fn append_artifact(message: &mut Message, title: &str, language: &str, content: &str) {
    if content.trim().is_empty() {
        return;
    }
    let longest_run = content.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let language: String = language.chars().filter(|&c| c.is_alphanumeric() || "+#-".contains(c)).collect();
    append(&mut message.text, title);
    append(&mut message.text, &format!("{fence}{language}\n{}\n{fence}", content.trim_matches(['\r', '\n'])));
}
