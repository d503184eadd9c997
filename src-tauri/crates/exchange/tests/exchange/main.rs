//! Exports are written to real files, and read through the public interface.

mod containers;
mod products;
mod trees;
mod writing;

use std::io::{Cursor, Write};
use std::ops::ControlFlow;
use std::path::Path;

use carrel_exchange::{Conversation, Error, Source};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// Reads an export, and checks in each conversation what `read` promises.
fn read_path(path: &Path) -> Result<Vec<(Source, Conversation)>, Error> {
    let mut found = Vec::new();
    carrel_exchange::read(path, |source, conversation| {
        let messages = &conversation.messages;
        assert_eq!(conversation.head.is_some(), !messages.is_empty());
        for (index, message) in messages.iter().enumerate() {
            assert!(message.withheld || !message.text.trim().is_empty());
            assert!(message.parent.is_none_or(|parent| parent < index && messages[parent].role != message.role));
        }
        found.push((source, conversation));
        ControlFlow::Continue(())
    })?;
    Ok(found)
}

fn read_bytes(bytes: impl AsRef<[u8]>) -> Result<Vec<(Source, Conversation)>, Error> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    read_path(file.path())
}

fn read_one(source: Source, export: impl ToString) -> Conversation {
    let [(found, conversation)] = read_bytes(export.to_string()).unwrap().try_into().unwrap();
    assert_eq!(found, source);
    conversation
}

/// The texts of the current branch.
fn branch(conversation: &Conversation) -> Vec<&str> {
    let upwards = std::iter::successors(conversation.head, |&index| conversation.messages[index].parent);
    let mut texts: Vec<_> = upwards.map(|index| conversation.messages[index].text.as_str()).collect();
    texts.reverse();
    texts
}

fn zip(method: CompressionMethod, files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A conversation of ChatGPT from the id, parent, role and text of each message, oldest first.
fn chatgpt(head: &str, messages: &[(&str, &str, &str, &str)]) -> Value {
    let mut record = json!({"id": "c", "title": "Rent", "current_node": head, "mapping": {}});
    for (index, &(id, parent, role, text)) in messages.iter().enumerate() {
        let content = json!({"content_type": "text", "parts": [text]});
        let message = json!({"author": {"role": role}, "create_time": 1_700_000_000 + index, "content": content});
        record["mapping"][id] = json!({"parent": parent, "message": message});
    }
    record
}
