use carrel_exchange::{Conversation, Source};
use serde_json::{Value, json};
use zip::CompressionMethod::Deflated;

use crate::{branch, chatgpt, read_bytes, read_one, zip};

#[test]
fn chatgpt_loses_its_tool_calls_and_hidden_messages_and_keeps_its_thoughts_apart() {
    let mut record = chatgpt(
        "a",
        &[
            ("h", "", "user", "instructions"),
            ("q", "h", "user", "Q"),
            ("t", "q", "assistant", ""),
            ("c", "t", "assistant", "search(rent)"),
            ("a", "c", "assistant", "A"),
        ],
    );
    let nodes = &mut record["mapping"];
    nodes["h"]["message"]["metadata"] = json!({"is_visually_hidden_from_conversation": true});
    nodes["q"]["message"]["content"]["parts"] = json!([{"asset_pointer": "image"}, {"text": "spoken"}]);
    nodes["t"]["message"]["content"] = json!({"content_type": "thoughts", "thoughts": [{"content": "Hm."}]});
    nodes["c"]["message"]["recipient"] = json!("browser");
    let conversation = read_one(Source::ChatGpt, json!({"conversations": [record]}));
    assert_eq!(branch(&conversation), ["spoken", "A"]);
    assert_eq!(conversation.messages[1].reasoning, "Hm.");
    assert_eq!(conversation.messages[1].created_at.unwrap().as_second(), 1_700_000_004);
}

#[test]
fn chatgpt_loses_its_citation_marks_but_no_words() {
    for (marked, clean) in [
        ("Due monthly【3:0†source】.", "Due monthly."),
        ("Due&#8203;``【oaicite:0】``&#8203;.", "Due."),
        ("【重要】 stays", "【重要】 stays"),
        ("Due \u{e200}cite\u{e202}turn0search1\u{e201}.", "Due."),
        ("In \u{e200}entity\u{e202}[\"city\",\"Bonn\",0]\u{e201} too", "In Bonn too"),
        ("See \u{e200}url\u{e202}it\u{e202}https://example.org\u{e201}", "See [it](<https://example.org>)"),
    ] {
        assert_eq!(branch(&read_one(Source::ChatGpt, chatgpt("a", &[("a", "", "assistant", marked)]))), [clean]);
    }
}

#[test]
fn claude_follows_its_newest_branch_and_keeps_artifacts_as_code() {
    let entry = |id, parent, sender, minute: u8, content| {
        let time = format!("2026-02-01T09:{minute:02}:00Z");
        json!({"uuid": id, "parent_message_uuid": parent, "sender": sender, "created_at": time, "content": content})
    };
    let artifact = json!({"title": "Notice", "language": "md", "content": "```\nx\n```"});
    let blocks = json!([
        {"type": "thinking", "thinking": "Hm."},
        {"type": "text", "text": "Here."},
        {"type": "tool_use", "name": "repl", "input": {"content": "call"}},
        {"type": "tool_use", "name": "artifacts", "input": artifact},
    ]);
    let mut record = json!({"uuid": "c", "name": "", "chat_messages": [
        entry("q", "0", "human", 0, json!([{"type": "text", "text": "Draft it\nplease"}])),
        entry("new", "q", "assistant", 2, blocks),
        entry("old", "q", "assistant", 1, json!([{"type": "text", "text": "Old."}])),
    ]});
    let conversation = read_one(Source::Claude, &record);
    assert_eq!(branch(&conversation)[1], "Here.\n\nNotice\n\n````md\n```\nx\n```\n````");
    assert_eq!((&*conversation.title, &*conversation.messages[2].reasoning), ("Draft it", "Hm."));

    record["current_leaf_message_uuid"] = json!("old");
    assert_eq!(branch(&read_one(Source::Claude, &record))[1], "Old.");
}

#[test]
fn older_claude_has_its_thoughts_and_artifacts_in_tags() {
    let text =
        r#"So.<antThinking>Hm.</antThinking><antArtifact language="sql" title="a > b">select 1</antArtifact>End."#;
    let conversation = read_one(Source::Claude, json!({"chat_messages": [{"sender": "assistant", "text": text}]}));
    assert_eq!(branch(&conversation), ["So.\n\na > b\n\n```sql\nselect 1\n```\n\nEnd."]);
    assert_eq!(conversation.messages[0].reasoning, "Hm.");
}

#[test]
fn conversations_without_text_are_counted() {
    let blank = json!({"uuid": "b", "chat_messages": [{"sender": "human", "text": ""}]});
    let found = read_bytes(json!([{"uuid": "a", "name": "No list"}, blank]).to_string()).unwrap();
    let found: Vec<_> = found.iter().map(|(source, it)| (*source, &*it.id, it.messages.len())).collect();
    assert_eq!(found, [(Source::Claude, "a", 0), (Source::Claude, "b", 0)]);
}

#[test]
fn open_webui_loses_its_details_and_marks_but_no_code() {
    let content = concat!(
        "<details type=\"reasoning\" done=\"true\">\n<summary>Thought</summary>\n> a &lt; b\n</details>\n",
        "<details type=\"tool_calls\" result=\"x > y\">\n<summary>Tool</summary>\n</details>\n",
        "Due [1]. Use `rows[1]`.",
    );
    let output = json!([{"type": "message", "content": [{"type": "output_text", "text": "Other."}]}]);
    let mut chat = json!({"timestamp": 1_700_000_000_123_u64, "history": {"currentId": "a", "messages": {
        "q": {"role": "user", "content": "Q"},
        "a": {"parentId": "q", "role": "assistant", "content": content, "sources": [{}], "output": output},
        "b": {"parentId": "q", "role": "assistant", "content": "", "output": output},
    }}});
    let conversation = read_one(Source::OpenWebUi, json!([{"id": "c", "chat": chat}]));
    assert_eq!(branch(&conversation), ["Q", "Due. Use `rows[1]`."]);
    assert_eq!(conversation.messages[1].reasoning, "a < b");
    assert_eq!(conversation.created_at.unwrap().as_millisecond(), 1_700_000_000_123);

    chat["history"]["currentId"] = json!("b");
    assert_eq!(branch(&read_one(Source::OpenWebUi, chat)), ["Q", "Other."]);
}

#[test]
fn open_webui_without_a_history_has_its_flat_list() {
    let messages = json!([{"role": "user", "content": "Q"}, {"role": "assistant", "content": "<think>Hm.</think>A"}]);
    assert_eq!(branch(&read_one(Source::OpenWebUi, json!([{"chat": {"messages": messages}}]))), ["Q", "A"]);
}

fn jan(messages: &[(&str, &str, Value)]) -> Conversation {
    let line = |(index, (id, role, metadata)): (usize, &(&str, &str, Value))| {
        let content = json!([{"type": "reasoning", "text": {"value": "Hm."}}, {"type": "text", "text": {"value": id}}]);
        let time = 1_700_000_000 + index;
        format!("{}\n", json!({"id": id, "role": role, "created_at": time, "metadata": metadata, "content": content}))
    };
    let lines: String = messages.iter().enumerate().map(line).collect();
    let files = [("threads/t/thread.json", &br#"{"id":"t"}"#[..]), ("threads/t/messages.jsonl", lines.as_bytes())];
    let [(source, conversation)] = read_bytes(zip(Deflated, &files)).unwrap().try_into().unwrap();
    assert_eq!((source, &*conversation.id), (Source::Jan, "t"));
    conversation
}

#[test]
fn jan_follows_the_chosen_child_or_else_the_newest() {
    for (chosen, answer) in [(json!("a"), "a"), (json!(null), "b")] {
        let conversation = jan(&[
            ("q", "user", json!({"parentId": null, "activeChildId": chosen})),
            ("a", "assistant", json!({"parentId": "q"})),
            ("b", "assistant", json!({"parentId": "q"})),
        ]);
        assert_eq!(branch(&conversation), ["q", answer]);
        assert_eq!(conversation.messages[1].reasoning, "Hm.");
    }
}

#[test]
fn an_answer_that_jan_saved_without_its_parent_rejoins_the_branch() {
    let conversation = jan(&[
        ("q", "user", json!({"parentId": null})),
        ("a", "assistant", json!({"parentId": null})),
        ("r", "user", json!({"parentId": "q"})),
        ("b", "assistant", json!({})),
    ]);
    assert_eq!(branch(&conversation), ["q", "a", "r", "b"]);
}
