//! "Clause 11.3" and "How is X defined?" are looked up in the outline, and the parties at a document's head.

use std::ops::Range;
use std::sync::LazyLock;

use carrel_access::{PassageKey, sql};
use carrel_index::PartKey;
use regex::Regex;

use super::evidence::Weighed;
use super::naming::TITLE_PASSAGES;
use super::words::{self, BETWEEN, CLAUSE, DEFINITION, PARTIES};
use super::{follow_up, quoting};
use crate::base::api::ConversationId;
use crate::base::error::Result;
use crate::library::search::papers::Paper;
use crate::library::search::{self, Reach};
use crate::session::Call;

/// So many passages of a clause are given.
const LONGEST_CLAUSE: u32 = 3;
/// What more documents have is no look-up of one thing.
const MOST_DOCUMENTS: usize = 4;

/// The number of the clause that a question cites, as the outline has it.
pub(super) fn clause(question: &str) -> Option<String> {
    static CITED: LazyLock<Regex> = LazyLock::new(|| {
        let words = Vec::from_iter(CLAUSE.all().map(regex::escape)).join("|");
        let number = r"(?:\d{1,3}(?:\.\d{1,3})*|[IVX]{1,6})\b(?: ?\([a-z0-9]{1,4}\))*";
        Regex::new(&format!(r"(?:^|\W)(?i:{words})\.? ?({number})|(第[\d一二三四五六七八九十百]+条)"))
            .expect("the words are escaped")
    });
    let found = CITED.captures(question)?;
    Some(found.get(1).or(found.get(2))?.as_str().replace(' ', ""))
}

/// The passages of the clause or the term, if the question asks for one and an outline in `reach` has it.
pub(super) async fn find(
    call: &Call,
    conversation: Option<ConversationId>,
    reach: &Reach,
    question: &str,
) -> Result<Vec<Weighed>> {
    let number = clause(question);
    if number.is_none() && !DEFINITION.is_in(question) {
        return Ok(Vec::new());
    }
    let mut scope = call.read_in(conversation).await?;
    // Each with the passage in which the next entry of its rank begins.
    let sql = sql!(
        ", wanted (number, question) AS (VALUES (?, ?))
         SELECT o.part_id, o.passage, iif(o.kind = 'term', o.heading, o.number), iif(o.kind = 'term', o.passage, coalesce((
             SELECT n.passage FROM outlines n WHERE n.part_id = o.part_id AND n.ordinal > o.ordinal AND n.level <= o.level
                 AND n.kind <> 'term' ORDER BY n.ordinal LIMIT 1
         ), p.passage_count))
         FROM wanted w CROSS JOIN parts p CROSS JOIN outlines o ON o.part_id = p.id
         WHERE p.is_searched AND iif(w.number IS NULL, o.kind = 'term' AND instr(lower(w.question), lower(o.heading)),
             o.kind = 'clause' AND (o.number = w.number OR substr(o.number, -length(w.number) - 1) = ' ' || w.number))
         ORDER BY p.name, p.id, o.ordinal"
    );
    let mut entries: Vec<(PartKey, u32, String, u32)> = scope.query(sql).bind(&number).bind(question).all().await?;
    entries.retain(|(part, _, term, _)| reach.has(*part) && (number.is_some() || is_asked_for(term, question)));
    // A schedule may count from 1 again, and the agreement's own clause comes first.
    entries.dedup_by_key(|(part, ..)| *part);
    if entries.len() > MOST_DOCUMENTS {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for (part, first, written, next) in entries {
        let keys = |ordinals: Range<u32>| Vec::from_iter(ordinals.map(|ordinal| PassageKey { part, ordinal }));
        for passage in
            search::read_passages(&mut scope, &keys(first..next.clamp(first + 1, first + LONGEST_CLAUSE))).await?
        {
            let quote = match (&number, passage.hit.passage == first) {
                (None, _) => quoting::definition(&passage.text, &written),
                (_, true) => quoting::clause(&passage.text, &written),
                (_, false) => 0..passage.text.len(),
            };
            // A long definition may end with its term, a passage after it began.
            if number.is_none() && quote.start == 0 && passage.text.starts_with(char::is_lowercase) {
                let before = search::read_passages(&mut scope, &keys(first.saturating_sub(1)..first)).await?;
                found.extend(before.into_iter().map(Weighed::bearing));
            }
            found.push(Weighed { quote, ..Weighed::bearing(passage) });
        }
    }
    Ok(found)
}

/// The term is all that the question is about: "Net Revenue" is not what "How is Net Revenue Share defined?" asks for.
fn is_asked_for(term: &str, question: &str) -> bool {
    let term = term.to_lowercase();
    !follow_up::has_subject(&words::without(
        question,
        [&*term, "the term", "the word"].into_iter().chain(DEFINITION.all()),
    ))
}

/// The passage that names a document's parties, if that is all that the question asks.
pub(super) async fn parties(
    call: &Call,
    conversation: Option<ConversationId>,
    paper: &Paper,
    question: &str,
) -> Result<Vec<Weighed>> {
    if !PARTIES.is_in(question) || follow_up::has_subject(&words::without(question, PARTIES.all())) {
        return Ok(Vec::new());
    }
    let keys = Vec::from_iter((0..TITLE_PASSAGES).map(|ordinal| PassageKey { part: paper.parts[0], ordinal }));
    let opening = search::read_passages(&mut call.read_in(conversation).await?, &keys).await?;
    Ok(opening.into_iter().find(|passage| BETWEEN.is_in(&passage.text)).map(Weighed::bearing).into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clause_is_cited_in_any_language() {
        for (question, number) in [
            ("What does clause 11.3 say?", Some("11.3")),
            ("Explain Section 4.2 (b).", Some("4.2(b)")),
            ("Is Article IV binding?", Some("IV")),
            ("Was steht in §5?", Some("5")),
            ("第三条是什么？", Some("第三条")),
            ("Does the lease start 3 March?", None),
            ("Is this clause Valid?", None),
        ] {
            assert_eq!(clause(question).as_deref(), number, "{question}");
        }
    }

    #[test]
    fn a_term_is_looked_up_only_when_it_is_what_was_asked() {
        assert!(is_asked_for("Net Revenue", "What does the term “net revenue” mean in this agreement?"));
        assert!(!is_asked_for("Net Revenue", "How is Net Revenue Share defined?"));
    }
}
