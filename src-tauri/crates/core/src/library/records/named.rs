//! The rows whose keys a question names. Carrel finds them itself, so that any model gets them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use carrel_access::{PassageKey, name_key, sql};
use carrel_index::PartKey;
use regex::Regex;

use crate::base::api::ConversationId;
use crate::base::error::Result;
use crate::library::search::{self, Passage};
use crate::session::Call;

const MOST_ROWS: u32 = 4;
/// A key may be a name of several words.
const LONGEST_KEY: usize = 4;
const WORDS_READ: usize = 400;

/// The stretches of a question that could be a key. A short word is none, unless it has a digit.
fn candidates(question: &str) -> BTreeSet<String> {
    // Scripts without spaces run straight on into an id.
    static ID: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\p{Latin}\d]+(?:[-_./@][\p{Latin}\d]+)*").expect("a fixed pattern"));
    let words: Vec<String> = question.split_whitespace().take(WORDS_READ).map(name_key).collect();
    let mut found = BTreeSet::new();
    for stretch in (1..=LONGEST_KEY).flat_map(|length| words.windows(length)).map(|words| words.join(" ")) {
        let is_edge = |letter: char| !letter.is_alphanumeric();
        found.extend([stretch.trim_end_matches(is_edge), stretch.trim_matches(is_edge)].map(String::from));
    }
    found.extend(words.iter().flat_map(|word| ID.find_iter(word)).take(WORDS_READ).map(|id| id.as_str().into()));
    found.retain(|key| key.chars().count() >= 3 || key.contains(|letter: char| letter.is_numeric()));
    found
}

pub(crate) async fn rows(call: &Call, conversation: ConversationId, question: &str) -> Result<Vec<Passage>> {
    let mut scope = call.read_in(conversation).await?;
    let sql = sql!(
        "SELECT r.part_id, r.ordinal FROM json_each(?) named CROSS JOIN records r ON r.key = named.value
               WHERE r.is_searched ORDER BY length(r.key) DESC, r.position DESC LIMIT ?"
    );
    let keys: Vec<PassageKey> =
        scope.query(sql).bind(serde_json::to_string(&candidates(question))?).bind(MOST_ROWS).all().await?;
    search::read_rows(&mut scope, &keys, question).await
}

/// Whether any of the parts is of a table of records.
pub(crate) async fn has_table(call: &Call, conversation: ConversationId, parts: &[PartKey]) -> Result<bool> {
    let sql = sql!("SELECT EXISTS (SELECT 1 FROM json_each(?) p CROSS JOIN records_of_parts r ON r.part_id = p.value)");
    Ok(call.read_in(conversation).await?.query(sql).bind(serde_json::to_string(parts)?).one::<(bool,)>().await?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_found_however_it_stands_in_a_question() {
        for (question, key) in [
            ("Where is order A1001?", "a1001"),
            ("订单Ａ1001在哪里？", "a1001"),
            ("Is “INV-2026/07” paid, or A1001's?", "inv-2026/07"),
            ("Is “INV-2026/07” paid, or A1001's?", "a1001"),
            ("And order #42.", "#42"),
            ("And order #42.", "42"),
            ("What does Müller & Söhne owe?", "müller & söhne"),
        ] {
            assert!(candidates(question).contains(key), "{question}");
        }
        assert!(!candidates("Is it a key?").contains("a"));
    }
}
