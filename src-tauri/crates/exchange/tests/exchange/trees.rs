use carrel_exchange::{Error, Source, Span};
use serde_json::json;

use crate::{branch, chatgpt, read_bytes, read_one};

#[test]
fn every_branch_arrives_with_siblings_oldest_first() {
    let messages = [
        ("q", "", "user", "Q"),
        ("z", "q", "assistant", "first"),
        ("t", "q", "tool", "result"),
        ("y", "q", "assistant", "second"),
        ("a", "t", "assistant", "third"),
    ];
    let conversation = read_one(Source::ChatGpt, chatgpt("y", &messages));
    let tree: Vec<_> = conversation.messages.iter().map(|message| (message.parent, &*message.text)).collect();
    assert_eq!(tree, [(None, "Q"), (Some(0), "first"), (Some(0), "second"), (Some(0), "third")]);
    assert_eq!(branch(&conversation), ["Q", "second"]);
}

#[test]
fn an_answer_that_forks_after_a_tool_call_has_its_first_half_in_both_branches() {
    let messages = [
        ("q", "", "user", "Q"),
        ("a", "q", "assistant", "Looking."),
        ("t", "a", "tool", "result"),
        ("b", "t", "assistant", "One."),
        ("c", "t", "assistant", "Two."),
    ];
    let conversation = read_one(Source::ChatGpt, chatgpt("b", &messages));
    let texts: Vec<_> = conversation.messages.iter().map(|message| &*message.text).collect();
    assert_eq!(texts, ["Q", "Looking.\n\nOne.", "Looking.\n\nTwo."]);
    assert_eq!(conversation.head, Some(1));
}

#[test]
fn questions_stay_apart_when_the_answer_between_them_has_no_text() {
    let messages = [("q", "", "user", "Draw it"), ("t", "q", "tool", "an image"), ("r", "t", "user", "Larger")];
    let conversation = read_one(Source::ChatGpt, chatgpt("r", &messages));
    assert_eq!(branch(&conversation), ["Draw it", "(The export holds no text for this answer.)", "Larger"]);
}

#[test]
fn a_blank_retry_does_not_bring_back_the_answer_that_it_replaced() {
    let messages = [("q", "", "user", "Q"), ("a", "q", "assistant", "old"), ("b", "q", "assistant", " ")];
    assert_eq!(branch(&read_one(Source::ChatGpt, chatgpt("b", &messages))), ["Q"]);
}

#[test]
fn loops_are_cut_and_a_lost_head_is_the_end_of_the_longest_branch() {
    let messages = [("a", "b", "user", "Q"), ("b", "a", "assistant", "A"), ("c", "c", "user", "alone")];
    let conversation = read_one(Source::ChatGpt, chatgpt("gone", &messages));
    assert_eq!(conversation.messages.len(), 3);
    assert_eq!(branch(&conversation), ["Q", "A"]);
}

#[test]
fn a_branch_of_a_hundred_thousand_messages_is_read() {
    let pair = r#"{"sender":"human","text":"Q"},{"sender":"assistant","text":"A"}"#;
    let conversation = read_one(Source::Claude, format!(r#"{{"chat_messages":[{}]}}"#, vec![pair; 50_000].join(",")));
    assert_eq!(branch(&conversation).len(), 100_000);
}

#[test]
fn a_conversation_without_an_id_is_known_by_its_content() {
    let export = |name, text| json!({"name": name, "chat_messages": [{"sender": "human", "text": text}]});
    let id = |name, text| read_one(Source::Claude, export(name, text)).id;
    assert_eq!(id("Rent", "one"), id("Renamed", "one"));
    assert_ne!(id("Rent", "one"), id("Rent", "two"));
}

#[test]
fn an_edited_export_of_carrel_is_made_sound() {
    let spans = json!([{"start": 2, "end": 5}, {"start": 1, "end": 2}, {"start": 4, "end": 9}, {"start": 3, "end": 2}]);
    let citations = json!([{"number": 1, "name": "kept"}, {"number": 1, "name": "twin"}]);
    let mut export = json!({"format": "carrel", "version": 1, "conversations": [{"head": 0, "messages": [
        {"parent": 2, "role": "assistant", "text": "😀[1]", "markers": spans, "citations": citations},
        {"role": "user", "text": "Q"},
        {"parent": 1, "role": "assistant", "text": "So"},
    ]}]});
    let conversation = read_one(Source::Carrel, &export);
    assert_eq!(branch(&conversation), ["Q", "So\n\n😀[1]"]);
    assert_eq!(conversation.messages[1].markers, [Span { start: 6, end: 9 }]);
    assert_eq!(conversation.messages[1].citations.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["kept"]);

    export["conversations"][0]["head"] = json!(3);
    assert_eq!(read_bytes(export.to_string()), Err(Error::DamagedConversation(1)));
}
