//! The fields that the products share, in the many spellings of their versions. What is missing or of another type
//! counts as absent.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use regex::Regex;
use serde_json::Value;

use crate::{Message, Role};

pub(super) fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

/// The first of these fields that has text.
pub(super) fn text<'a>(object: &'a Value, keys: &[&str]) -> &'a str {
    keys.iter().filter_map(|key| object[key].as_str()).find(|text| !text.trim().is_empty()).unwrap_or_default()
}

pub(super) fn id(object: &Value, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| match &object[key] {
        Value::String(id) if !id.is_empty() => Some(id.clone()),
        Value::Number(id) => Some(id.to_string()),
        _ => None,
    })
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn strings(value: &Value) -> Vec<String> {
    list(value).iter().filter_map(Value::as_str).map(str::to_owned).collect()
}

/// The first of these fields that is a time: in ISO 8601, or in seconds or a finer unit since 1970.
pub(super) fn time(object: &Value, keys: &[&str]) -> Option<Timestamp> {
    keys.iter().find_map(|key| match &object[key] {
        Value::String(time) => match time.parse::<f64>() {
            Ok(number) => since_1970(number),
            Err(_) => time.parse().ok().or_else(|| TimeZone::UTC.to_timestamp(time.parse::<DateTime>().ok()?).ok()),
        },
        number => since_1970(number.as_f64()?),
    })
}

fn since_1970(number: f64) -> Option<Timestamp> {
    // 1e11 is the year 5138 in seconds and 1973 in milliseconds, so the size tells the unit.
    let per_second = [1.0, 1e3, 1e6, 1e9].into_iter().find(|per_second| number / per_second < 1e11)?;
    Timestamp::from_microsecond((number * (1e6 / per_second)).round() as i64).ok().filter(|_| number > 0.0)
}

/// `None` for the system and for tools.
pub(super) fn role(name: &str) -> Option<Role> {
    match name.trim().to_ascii_lowercase().as_str() {
        "user" | "human" => Some(Role::User),
        "assistant" => Some(Role::Assistant),
        _ => None,
    }
}

/// Adds a paragraph, unless it is blank.
pub(super) fn append(text: &mut String, paragraph: &str) {
    if !paragraph.trim().is_empty() {
        if !text.is_empty() {
            text.push_str("\n\n");
        }
        // Spaces before the first word can be the indentation of code, unless there is only one.
        let paragraph = paragraph.trim_start_matches(['\r', '\n']).trim_end();
        text.push_str(paragraph.strip_prefix(' ').filter(|rest| !rest.starts_with(' ')).unwrap_or(paragraph));
    }
}

pub(super) fn blank_message(role: Role) -> Message {
    Message { role, is_markdown: role == Role::Assistant, ..Message::default() }
}

/// Adds the words of a local model, which can begin with its thoughts in tags.
pub(super) fn append_with_thoughts(message: &mut Message, text: &str) {
    static THOUGHTS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?s)^\s*<(?:think|thinking)>(.*?)(?:</(?:think|thinking)>|$)(.*)"));
    match THOUGHTS.captures(text).filter(|_| message.role == Role::Assistant) {
        Some(parts) => {
            append(&mut message.reasoning, &parts[1]);
            append(&mut message.text, &parts[2]);
        }
        None => append(&mut message.text, text),
    }
}

/// The title of the first of these objects that has one.
pub(super) fn title(objects: [&Value; 2]) -> String {
    objects.iter().map(|object| text(object, &["title"])).find(|title| !title.is_empty()).unwrap_or_default().into()
}
