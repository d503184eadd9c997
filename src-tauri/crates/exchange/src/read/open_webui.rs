//! Open WebUI's chat export: a map of linked messages, with reasoning and tool calls as HTML in their text.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex::{Captures, Regex};
use serde_json::Value;

use super::fields::{self, append, list, text};
use super::tree::{Draft, Node};
use crate::{Message, Role};

pub(super) fn draft(record: &Value) -> Option<Draft> {
    let is_wrapped = record["chat"].is_object();
    let chat = if is_wrapped { &record["chat"] } else { record };
    let history = &chat["history"];
    let is_flat = chat["messages"].is_array() && (is_wrapped || chat["models"].is_array() || history.is_object());
    let mut head = fields::id(history, &["currentId", "current_id"]);
    let nodes = match &history["messages"] {
        Value::Object(map) if !map.is_empty() || !is_flat => map.iter().map(|(id, entry)| node(id, entry)).collect(),
        Value::Array(entries) if !entries.is_empty() => listed(entries),
        _ if is_flat => {
            let nodes = listed(list(&chat["messages"]));
            head = nodes.last().map(|last| last.id.clone());
            nodes
        }
        _ => return None,
    };
    let either = |keys: &[&str]| fields::time(record, keys).or_else(|| fields::time(chat, keys));
    Some(Draft {
        id: fields::id(record, &["id"]).or_else(|| fields::id(chat, &["id"])).unwrap_or_default(),
        title: fields::title([record, chat]),
        created_at: either(&["created_at", "timestamp"]),
        updated_at: either(&["updated_at"]),
        head,
        nodes,
    })
}

/// Messages in a list follow each other, unless they are linked.
fn listed(entries: &[Value]) -> Vec<Node> {
    let is_linked = entries.iter().any(|entry| entry["parentId"].is_string());
    let placed = |(index, entry): (usize, &Value)| match fields::id(entry, &["id"]) {
        Some(id) if is_linked => node(&id, entry),
        _ => Node { parent: index.checked_sub(1).map(|up| format!("#{up}")), ..node(&format!("#{index}"), entry) },
    };
    entries.iter().enumerate().map(placed).collect()
}

fn node(id: &str, entry: &Value) -> Node {
    Node {
        id: id.to_owned(),
        parent: fields::id(entry, &["parentId"]),
        children: fields::strings(&entry["childrenIds"]),
        message: Message { created_at: fields::time(entry, &["timestamp"]), ..message(entry).unwrap_or_default() },
    }
}

fn message(entry: &Value) -> Option<Message> {
    let mut message = fields::blank_message(fields::role(text(entry, &["role"]))?);
    let content = words(&entry["content"]);
    if message.role == Role::User {
        message.text = content;
        return Some(message);
    }
    append_answer(&mut message, &content);
    // `output` repeats `content`, and in the newest versions replaces it.
    let (lacks_text, lacks_reasoning) = (message.text.is_empty(), message.reasoning.is_empty());
    for item in list(&entry["output"]) {
        match text(item, &["type"]) {
            "message" if lacks_text => append(&mut message.text, &words(&item["content"])),
            "reasoning" if lacks_reasoning => {
                let said = [&item["content"], &item["summary"]].map(words).into_iter().find(|said| !said.is_empty());
                append(&mut message.reasoning, &said.unwrap_or_default());
            }
            _ => {}
        }
    }
    if ["sources", "citations"].iter().any(|key| !list(&entry[key]).is_empty()) {
        message.text = without_marks(&message.text);
    }
    Some(message)
}

/// A string, or a list of parts.
fn words(content: &Value) -> String {
    let mut words = String::new();
    append(&mut words, content.as_str().unwrap_or_default());
    list(content).iter().for_each(|part| append(&mut words, part.as_str().unwrap_or_else(|| text(part, &["text"]))));
    words
}

fn append_answer(message: &mut Message, content: &str) {
    static DETAILS: LazyLock<Regex> = LazyLock::new(|| {
        fields::pattern(concat!(
            r#"(?s)<details\s[^>]*?\btype="(reasoning|tool_calls|code_interpreter)"(?:"[^"]*"|[^">])*>"#,
            r"\s*(?:<summary>.*?</summary>)?(.*?)(?:</details>|$)",
        ))
    });
    static QUOTE: LazyLock<Regex> = LazyLock::new(|| fields::pattern(r"(?m)^(?:>|&gt;) ?"));
    let mut done = 0;
    for details in DETAILS.captures_iter(content) {
        let place = details.get_match().range();
        fields::append_with_thoughts(message, &content[done..place.start]);
        done = place.end;
        if &details[1] == "reasoning" {
            let escapes = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#x27;", "'"), ("&amp;", "&")];
            let thoughts = QUOTE.replace_all(&details[2], "").into_owned();
            append(&mut message.reasoning, &escapes.iter().fold(thoughts, |text, (from, to)| text.replace(from, to)));
        }
    }
    fields::append_with_thoughts(message, &content[done..]);
}

/// Removes marks like `[1]`, but not from code or links.
fn without_marks(text: &str) -> String {
    static MARK: LazyLock<Regex> = LazyLock::new(|| fields::pattern(r" ?\[\d{1,3}(?:, ?\d{1,3})*\]"));
    let is_kept = |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_) | Tag::Link { .. }));
    let events = Parser::new(text).into_offset_iter();
    let mut kept = events.filter(|(event, _)| is_kept(event)).map(|(_, place)| place).peekable();
    let replace = |mark: &Captures| {
        let end = mark.get_match().end();
        while kept.next_if(|place| place.end < end).is_some() {}
        let defines_a_link = text[end..].starts_with(": http");
        let stays = defines_a_link || kept.peek().is_some_and(|place| place.start < end);
        if stays { mark[0].to_owned() } else { String::new() }
    };
    MARK.replace_all(text, replace).into_owned()
}
