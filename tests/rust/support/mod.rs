//! What the tests share: a computer with Carrel on it, its members, and a model that repeats what it is shown.

mod clock;
mod desk;
mod echo;
mod flips;
mod lab;
mod log;
mod pages;
mod person;
mod seals;

use std::collections::BTreeSet;
use std::sync::LazyLock;

pub use carrel_core::api::*;
pub use desk::{current, heading, opening, unpacked, xml};
pub use echo::Echo;
pub use lab::{Lab, PASSPHRASE};
pub use log::{at_each_step, logged};
pub use person::Person;
use regex::Regex;
pub use seals::unsealed;
pub use serde_json::{Value, json};

pub const QUESTION: &str = "What is the code of the archive safe?";

/// The variable with which `cargo xtask test` asks for a key derivation that costs nothing.
pub const CHEAP_KEYS: &str = "CARREL_CHEAP_KEYS";

/// How often to repeat something random: `full` times under `cargo xtask test --thorough`.
pub fn times<T>(usual: T, full: T) -> T {
    if std::env::var_os("CARREL_THOROUGH").is_some_and(|value| !value.is_empty()) { full } else { usual }
}

/// A word that stands nowhere else.
pub fn marker() -> String {
    format!("zq{:014}", rand::random_range(0..100_000_000_000_000_u64))
}

pub fn markers(text: &str) -> BTreeSet<String> {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| Regex::new("zq[0-9]{14}").unwrap());
    MARKER.find_iter(text).map(|found| found.as_str().to_owned()).collect()
}

pub fn note(secret: &str) -> String {
    format!("The code of the archive safe is {secret}.\n")
}

pub fn asking(question: &str, conversation: Option<ConversationId>) -> Ask {
    Ask { question: question.into(), conversation, ..Default::default() }
}

pub fn showing(conversation: ConversationId) -> ShowConversation {
    ShowConversation { conversation, limit: None, through: None }
}

/// Words that no other seed gives.
pub fn prose(seed: u64, words: usize) -> String {
    use rand::{RngExt, SeedableRng};

    let mut random = rand::rngs::StdRng::seed_from_u64(seed);
    Vec::from_iter((0..words).map(|_| String::from_iter((0..6).map(|_| random.random_range('a'..='y'))))).join(" ")
}

/// Some 500 tokens that say nothing.
pub fn filler() -> String {
    "The committee met again and went through the agenda at some length. ".repeat(19)
}

/// A PDF of one page, with one line of text near its top.
pub fn pdf(line: &str) -> Vec<u8> {
    let content = format!("BT /F1 12 Tf 72 720 Td ({}) Tj ET", line.trim());
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>".into(),
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>".into(),
        format!("<< /Length {} >>\nstream\n{content}\nendstream", content.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".to_owned(),
    ];
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "xref\n0 6\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file.len()).into_bytes()
}

/// The same, made so many bytes longer by what no reader shows.
pub fn padded_pdf(line: &str, bytes: usize) -> Vec<u8> {
    let (file, padding) = (String::from_utf8(pdf(line)).unwrap(), prose(7, 600).repeat(bytes / 4000 + 1));
    let (body, end) = file.split_at(file.find("startxref").unwrap());
    format!("{body}%{}\n{end}", &padding[..bytes]).into_bytes()
}

pub fn dump(value: impl serde::Serialize) -> String {
    serde_json::to_string(&value).unwrap()
}

pub fn holds(bytes: &[u8], text: &str) -> bool {
    regex::bytes::Regex::new(&regex::escape(text)).unwrap().is_match(bytes)
}

pub fn in_milliseconds(span: i64) -> Time {
    (jiff::Timestamp::now() + jiff::SignedDuration::from_millis(span)).into()
}

pub async fn until_past(time: Time) {
    while Time::now() <= time {
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
}

/// Waits for something that must happen, so that a fault fails the test instead of hanging it.
pub async fn eventually<T>(happening: impl Future<Output = T>) -> T {
    tokio::time::timeout(std::time::Duration::from_secs(120), happening).await.expect("it never happened")
}
