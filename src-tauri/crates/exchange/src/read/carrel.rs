//! Carrel's own JSON, which anyone may have edited or written.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::tree::{self, Draft, Node};
use crate::{Conversation, Error, Message, Span};

/// A tool that sorts keys puts `format` after the conversations, so a record has to tell by itself.
pub(super) fn wrote(record: &Value) -> bool {
    record.get("head").is_some() && record["messages"].is_array()
}

/// `None` if the record is damaged.
pub(super) fn conversation(record: Value) -> Option<Result<Conversation, Error>> {
    let mut conversation: Conversation = serde_json::from_value(record).ok()?;
    let mut links = conversation.messages.iter().map(|message| message.parent).chain([conversation.head]).flatten();
    if links.any(|index| index >= conversation.messages.len()) {
        return None;
    }
    conversation.messages.iter_mut().for_each(drop_impossible);
    if conversation.id.is_empty() {
        conversation.id = tree::fingerprint(&conversation.title, &conversation.messages);
    }
    if is_sound(&conversation) {
        return Some(Ok(conversation));
    }
    let Conversation { id, title, created_at, updated_at, head, messages } = conversation;
    let name = |index: usize| index.to_string();
    let node = |(index, message): (usize, Message)| Node {
        id: name(index),
        parent: message.parent.map(name),
        children: Vec::new(),
        message,
    };
    let nodes = messages.into_iter().enumerate().map(node).collect();
    Some(Draft { id, title, created_at, updated_at, head: head.map(name), nodes }.finish())
}

fn drop_impossible(message: &mut Message) {
    let units: Vec<u16> = message.text.encode_utf16().collect();
    let is_boundary = |at: u32| match units.get(at as usize) {
        Some(unit) => !(0xdc00..0xe000).contains(unit),
        None => at as usize == units.len(),
    };
    let fits = |span: &Span| span.start <= span.end && is_boundary(span.start) && is_boundary(span.end);
    message.markers.retain(fits);
    message.unverified.retain(fits);
    message.corrections.retain(|(span, _)| fits(span));
    let mut numbers = HashSet::new();
    message.citations.retain(|citation| numbers.insert(citation.number));
}

/// Whether it keeps the promises of `read` as it stands.
fn is_sound(Conversation { head, messages, .. }: &Conversation) -> bool {
    let mut newest_child = HashMap::new();
    let mut is_in_place = |index: usize, message: &Message| {
        let elder = message.created_at.and_then(|time| newest_child.insert(message.parent, time));
        elder <= message.created_at
            && message.parent.is_none_or(|parent| parent < index && messages[parent].role != message.role)
    };
    (head.is_some() || messages.is_empty())
        && messages.iter().enumerate().all(|(index, message)| tree::is_shown(message) && is_in_place(index, message))
}
