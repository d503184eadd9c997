//! A row with more columns than a prompt has room for. A model gets those that the question speaks of.

use std::collections::{HashMap, HashSet};

use carrel_access::{Scope, name_key, sql};

use super::Passage;
use crate::base::error::Result;

/// So many characters of a table's header stand before each row but the first. `rights.sql` has the same number.
const HEADER: usize = 400;
/// In bytes, of a row with its header.
const WIDE: usize = 1000;

/// What is indexed with the row at `ordinal`. The first has the name of every column.
pub(crate) fn context(header: &str, ordinal: usize) -> String {
    header.chars().take(if ordinal == 0 { usize::MAX } else { HEADER }).collect()
}

fn words(text: &str) -> HashSet<String> {
    name_key(text)
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

fn excerpt(columns: &[String], cells: &[String], key: &str, question: &str) -> String {
    let (asked, folded) = (words(question), name_key(question));
    let shared = Vec::from_iter(columns.iter().map(|column| &words(column) & &asked));
    let mut holders = HashMap::<&String, u32>::new();
    shared.iter().flatten().for_each(|word| *holders.entry(word).or_default() += 1);
    // A word that many columns have says little, and a script without spaces has no words.
    let score = |at: usize| match &columns[at] {
        column if column == key => f32::INFINITY,
        column => {
            let is_named = column.chars().count() > 1 && folded.contains(&name_key(column));
            f32::from(u8::from(is_named)) + shared[at].iter().map(|word| 1.0 / holders[word] as f32).sum::<f32>()
        }
    };
    let mut order = Vec::from_iter((0..columns.len().min(cells.len())).map(|at| (score(at), at)));
    order.retain(|&(score, at)| score >= 1.0 || !cells[at].is_empty());
    order.sort_by(|one, other| other.0.total_cmp(&one.0));
    let (mut text, mut left) = (String::new(), order.len());
    for (_, at) in order {
        let cell = if cells[at].is_empty() { "(empty)" } else { &cells[at] };
        let line = format!("{}: {cell}\n", columns[at]);
        if text.len() + line.len() > WIDE && text.lines().count() > 1 {
            return format!("{text}({left} more columns are not shown)");
        }
        (text, left) = (text + &line, left - 1);
    }
    text.trim_end().into()
}

/// Gives each wide row among `passages` its excerpt.
pub(crate) async fn narrow(scope: &mut Scope<'_>, passages: &mut [Passage], question: &str) -> Result<()> {
    let is_wide = |passage: &&mut Passage| passage.context.chars().count() >= HEADER;
    for passage in passages.iter_mut().filter(is_wide) {
        let sql = sql!(
            "SELECT v.columns, r.cells, d.key_column FROM records r CROSS JOIN readable d ON d.id = r.document_id
             CROSS JOIN revisions v ON v.document_id = d.id AND v.is_current WHERE r.part_id = ? AND r.ordinal = ?"
        );
        let row = scope
            .query(sql)
            .bind(passage.hit.part)
            .bind(passage.hit.passage)
            .optional::<(String, String, String)>()
            .await?;
        if let Some((columns, cells, key)) = row {
            let (columns, cells): (Vec<String>, Vec<String>) =
                (serde_json::from_str(&columns)?, serde_json::from_str(&cells)?);
            passage.context = columns.join(" | ");
            passage.excerpt = Some(excerpt(&columns, &cells, &key, question));
        }
    }
    Ok(())
}
