//! A thread of Jan: `thread.json`, and `messages.jsonl` with a message on each line.

use std::collections::HashMap;
use std::iter::successors;

use serde_json::Value;

use super::fields::{self, append, list, text};
use super::tree::{Draft, Node};
use crate::{Message, Role};

/// `None` if the files have only the names of Jan's.
pub(super) fn draft(thread: &Value, lines: &[Value]) -> Option<Draft> {
    let thread_id = lines.iter().find_map(|line| fields::id(line, &["thread_id"]));
    let has_messages = thread.is_object() && lines.iter().any(|line| line["role"].is_string());
    if thread_id.is_none() && !has_messages && thread["object"] != "thread" && !thread["assistants"].is_array() {
        return None;
    }
    let entries = latest_versions(lines);
    let nodes = link(&entries);
    Some(Draft {
        id: fields::id(thread, &["id"]).or(thread_id).unwrap_or_default(),
        title: fields::title([thread, &thread["metadata"]]),
        created_at: fields::time(thread, &["created", "created_at"]),
        updated_at: fields::time(thread, &["updated", "updated_at"]),
        head: head(thread, &entries, &nodes),
        nodes,
    })
}

/// A message that is written again replaces its earlier line.
fn latest_versions(lines: &[Value]) -> Vec<&Value> {
    let mut entries = Vec::new();
    let mut places = HashMap::new();
    for line in lines {
        let key = fields::id(line, &["id"]).map(|id| (id, text(line, &["role"])));
        match key.map(|key| *places.entry(key).or_insert(entries.len())) {
            Some(place) if place < entries.len() => entries[place] = line,
            _ => entries.push(line),
        }
    }
    entries
}

fn link(entries: &[&Value]) -> Vec<Node> {
    let is_linked = entries.iter().any(|entry| entry["metadata"].get("parentId").is_some());
    let mut nodes: Vec<Node> = Vec::new();
    let mut question: Option<String> = None;
    // Some versions saved an answer without its parent, and then linked the next question to the previous one.
    let mut reattached: HashMap<String, String> = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        let id = fields::id(entry, &["id"]).filter(|_| is_linked).unwrap_or_else(|| format!("#{index}"));
        let role = fields::role(text(entry, &["role"]));
        let metadata = &entry["metadata"];
        let parent = match (fields::id(metadata, &["parentId"]), role) {
            (Some(parent), Some(Role::User)) => reattached.get(&parent).cloned().or(Some(parent)),
            (Some(parent), _) => Some(parent),
            (None, Some(Role::Assistant)) if is_linked && question.is_some() => {
                reattached.extend(question.clone().map(|question| (question, id.clone())));
                question.clone()
            }
            (None, _) if metadata.get("parentId").is_some() => None,
            (None, _) => nodes.last().map(|previous| previous.id.clone()),
        };
        if role == Some(Role::User) {
            question = Some(id.clone());
        }
        let created_at = fields::time(entry, &["created_at", "created"]);
        let message = Message { created_at, ..role.map(|role| message(role, entry)).unwrap_or_default() };
        nodes.push(Node { id, parent, children: Vec::new(), message });
    }
    nodes
}

/// Goes down from the chosen root through each chosen child. Where none is chosen, the newest is.
fn head(thread: &Value, entries: &[&Value], nodes: &[Node]) -> Option<String> {
    let mut children: HashMap<Option<&str>, Vec<usize>> = HashMap::new();
    for (index, node) in nodes.iter().enumerate() {
        children.entry(node.parent.as_deref()).or_default().push(index);
    }
    let choose = |parent: Option<&str>, chosen: &Value| {
        let siblings = children.get(&parent)?.iter().copied();
        siblings.max_by_key(|&index| (*chosen == nodes[index].id, nodes[index].message.created_at))
    };
    let root = choose(None, &thread["metadata"]["activeRootId"]);
    let path = successors(root, |&index| choose(Some(&nodes[index].id), &entries[index]["metadata"]["activeChildId"]));
    path.take(nodes.len()).last().map(|index| nodes[index].id.clone())
}

fn message(role: Role, entry: &Value) -> Message {
    let mut message = fields::blank_message(role);
    fields::append_with_thoughts(&mut message, text(entry, &["content"]));
    for part in list(&entry["content"]) {
        let words = part["text"].as_str().unwrap_or_else(|| text(&part["text"], &["value"]));
        match text(part, &["type"]) {
            "text" => fields::append_with_thoughts(&mut message, words),
            "reasoning" => append(&mut message.reasoning, words),
            _ => {}
        }
    }
    message
}
