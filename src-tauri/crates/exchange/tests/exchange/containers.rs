use std::fs;
use std::ops::ControlFlow;

use carrel_exchange::{Conversation, Error, Source};
use zip::CompressionMethod::{Deflated, Stored};

use crate::{branch, chatgpt, read_bytes, read_one, read_path, zip};

fn export(text: &str) -> String {
    format!("[{}]", chatgpt("q", &[("q", "", "user", text)]))
}

fn first_words(found: Result<Vec<(Source, Conversation)>, Error>) -> Vec<String> {
    found.unwrap().into_iter().map(|(_, conversation)| conversation.messages[0].text.clone()).collect()
}

#[test]
fn a_split_export_is_found_among_other_files_and_within_other_zips() {
    let [one, two, upload] = ["one", "two", "upload"].map(export);
    let files: [(&str, &[u8]); 6] = [
        ("top/conversations-001.json", two.as_bytes()),
        ("top/conversations-000.json", one.as_bytes()),
        ("top/file-abc.json", upload.as_bytes()),
        ("top/user.json", br#"{"id": "user"}"#),
        ("top/notes.json", b"{broken"),
        ("__MACOSX/top/._conversations-000.json", upload.as_bytes()),
    ];
    let inner = zip(Deflated, &files);
    assert_eq!(first_words(read_bytes(&inner)), ["one", "two"]);
    for method in [Stored, Deflated] {
        assert_eq!(first_words(read_bytes(zip(method, &[("a/part.zip", &inner)]))), ["one", "two"]);
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("part.zip"), inner).unwrap();
    assert_eq!(first_words(read_path(folder.path())), ["one", "two"]);
}

#[test]
fn a_thread_of_jan_is_found_from_any_level() {
    let data = tempfile::tempdir().unwrap();
    let thread = data.path().join("threads/t");
    fs::create_dir_all(&thread).unwrap();
    fs::write(thread.join("thread.json"), r#"{"id": "t", "object": "thread"}"#).unwrap();
    fs::write(thread.join("messages.jsonl"), r#"{"role": "user", "content": [{"type": "text", "text": "Q"}]}"#)
        .unwrap();
    for path in thread.join("messages.jsonl").ancestors().take(4) {
        assert_eq!(first_words(read_path(path)), ["Q"]);
    }
    fs::write(thread.join("messages.jsonl"), r#"{"role": "us"#).unwrap();
    assert_eq!(read_path(data.path()), Err(Error::InPart { part: "t".into(), cause: Box::new(Error::CutShort) }));
}

#[test]
fn the_spelling_of_the_file_does_not_matter() {
    let marked = format!("\u{feff}{}", export("für"));
    assert_eq!(first_words(read_bytes(&marked)), ["für"]);
    assert_eq!(first_words(read_bytes(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())), ["für"]);
    assert_eq!(first_words(read_bytes(format!("{}\n{}\n", export("one"), export("two")))), ["one", "two"]);
    let halved = export("X").replace('X', r"\ud83d\ude00 \\ud83d \ud83d");
    assert_eq!(branch(&read_one(Source::ChatGpt, halved)), ["😀 \\ud83d \u{fffd}"]);
}

#[test]
fn what_cannot_be_read_gets_an_error_that_names_the_cause() {
    let whole = export("Q");
    let cut = &whole.as_bytes()[..whole.len() - 9];
    let zipped = zip(Deflated, &[("conversations.json", whole.as_bytes())]);
    let in_part = Error::InPart { part: "conversations-1.json".into(), cause: Box::new(Error::CutShort) };
    let cases: [(&[u8], Error); 10] = [
        (b"", Error::NotAnExport),
        (b"%PDF-1.7 \xff", Error::NotAnExport),
        (br#"[{"id": 1, "name": "a table"}]"#, Error::NotAnExport),
        (br#"{"conversations": 3}"#, Error::NotAnExport),
        (&zip(Deflated, &[("word/document.xml", b"<a/>")]), Error::NotAnExport),
        (cut, Error::CutShort),
        (&zip(Deflated, &[("conversations-0.json", whole.as_bytes()), ("conversations-1.json", cut)]), in_part),
        (&zipped[..zipped.len() / 2], Error::DamagedZip),
        (b"[\n{secret}]", Error::InvalidJson { line: 2, column: 2 }),
        (br#"{"format": "carrel", "version": 2, "conversations": [7]}"#, Error::NewerVersion(2)),
    ];
    for (bytes, error) in cases {
        assert_eq!(read_bytes(bytes), Err(error));
    }
    assert_eq!(read_path(&tempfile::tempdir().unwrap().path().join("gone")), Err(Error::Missing));
}

#[test]
fn a_conversation_is_handed_over_before_the_rest_is_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, export("Q").trim_end_matches(']').to_owned() + ", broken").unwrap();
    assert_eq!(carrel_exchange::read(file.path(), |_, _| ControlFlow::Break(())), Ok(()));
    assert!(matches!(read_path(file.path()), Err(Error::InvalidJson { .. })));
}
