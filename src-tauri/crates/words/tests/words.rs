//! Words in English, in JSON, in a column and between processes.

use std::io;

use carrel_words::{Parameter, Words, words};
use serde_json::json;

fn unread(name: &str) -> Words {
    words!(warning.attachment_unread, name, cause = words!(file.open_quote, row = 1200_u32))
}

#[test]
fn english_has_causes_lists_and_plurals() {
    let unread = |count: usize| words!(warning.pages_unread, count, cause = words!(file.no_text)).to_string();
    assert_eq!(unread(1), "1 page was not read. The file holds no text.");
    assert_eq!(unread(1200), "1200 pages were not read. The file holds no text.");
    let rows = words!(rows.and_more, rows = Parameter::from_iter([2_u32, 3]), more = 4_u32);
    assert_eq!(rows.to_string(), "rows 2, 3 and 4 more");
}

#[test]
fn text_that_looks_like_a_placeholder_stays_text() {
    let name = "{{cause}} {{name}} }} {{";
    assert!(unread(name).to_string().starts_with(&format!("The attachment “{name}” was not read. A quotation")));
}

#[test]
fn json_holds_the_key_and_parameters_and_no_english() {
    let cause = json!({ "key": "file.open_quote", "parameters": { "row": 1200 } });
    let expected = json!({ "key": "warning.attachment_unread", "parameters": { "name": "7", "cause": cause } });
    assert_eq!(json!(unread("7")), expected);
}

#[test]
fn words_come_back_from_a_column_and_from_another_process() {
    let names = Parameter::from_iter([words!(general.quoted, text = "a"), words!(general.blank)]);
    let listed = words!(warning.unmatched_owners, names);
    let pair = words!(warning.unmatched_owners, names = Parameter::from_iter(["general.blank", "b"]));
    for words in [unread("a.csv"), listed, pair, words!(model.disk_full, folder = "m", size = 2.0)] {
        assert_eq!(Words::from_stored(&words.to_stored()), words);
        assert_eq!(postcard::from_bytes::<Words>(&postcard::to_stdvec(&words).unwrap()).unwrap(), words);
    }
}

#[test]
fn a_stored_sentence_shows_whole() {
    for sentence in ["The file holds no text.", "In “{{text}}”: \"a\"\nb", "{\"key\": 1}", "7", ""] {
        let words = Words::from_stored(sentence);
        assert_eq!((words.key(), &*words.to_string()), ("general.plain", sentence));
    }
}

#[test]
fn a_stored_key_that_is_unknown_shows_with_its_parameters() {
    let words = Words::from_stored(r#"{"key": "warning.later", "parameters": {"name": "a.pdf", "page": 3}}"#);
    assert_eq!(words.to_string(), "warning.later; name: a.pdf; page: 3");
}

#[test]
fn an_error_of_the_system_keeps_its_text_and_has_a_key_if_it_is_known() {
    let missing = std::fs::read("no such file").unwrap_err();
    for (error, key) in [
        (missing, if cfg!(unix) { "cause.not_found" } else { "general.plain" }),
        (io::Error::other(words!(cause.directory)), "cause.directory"),
        (io::Error::from_raw_os_error(1), "general.plain"),
    ] {
        let words = Words::from(&error);
        assert_eq!((words.key(), words.to_string()), (key, error.to_string()));
    }
}
