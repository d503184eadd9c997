//! A second try for a question that a document does not answer in the question's words, but may in a contract's.

use super::ranking::{self, Ranked, Verdict};
use super::words::{self, SAME};
use crate::base::api::SearchMode;
use crate::base::error::Result;
use crate::library::search::{self, Passage, Reach};
use crate::session::Call;

const SEARCHED: usize = 24;
/// So many of the passages that have other words are weighed.
const WEIGHED: usize = 4;

/// A phrase of a question, and other ways of saying it.
struct Entry {
    asked: &'static str,
    others: Vec<&'static str>,
}

fn entries(query: &str) -> Vec<Entry> {
    let entry = |line: &'static str| {
        let asked = words::held(query, line.split(" / ")).max_by_key(|phrase| phrase.len())?;
        Some(Entry { asked, others: line.split(" / ").filter(|other| *other != asked).collect() })
    };
    SAME.all().filter_map(entry).collect()
}

/// The question in the passage's words, if those are others.
fn reworded(query: &str, entries: &[Entry], passage: &str) -> Option<String> {
    let reword = |query: String, Entry { asked, others }: &Entry| match words::held(
        passage,
        [*asked].into_iter().chain(others.iter().copied()),
    )
    .next()
    {
        Some(written) if written != *asked => words::replaced(&query, [*asked].into_iter(), written),
        _ => query,
    };
    Some(entries.iter().fold(query.to_owned(), reword)).filter(|reworded| reworded != query)
}

/// As [`ranking::rank`]. Where that finds no answer, passages that have the same thing in other words go first if they
/// get a better verdict.
pub(super) async fn rank(
    call: &Call,
    reach: &Reach,
    query: &str,
    party: Option<&str>,
    terse: bool,
    admits: impl Fn(&Passage) -> bool,
) -> Result<Ranked> {
    let (first, entries) = (ranking::rank(call, reach, query, party, terse, &admits).await?, entries(query));
    if first.verdict == Verdict::Found || entries.is_empty() {
        return Ok(first);
    }
    let wider = Vec::from_iter(entries.iter().flat_map(|entry| entry.others.iter().copied()).chain([query])).join(", ");
    let mut found = search::retrieve(call, reach, &wider, SearchMode::Keyword, SEARCHED).await?;
    found.retain(|passage| admits(passage) && !ranking::is_furniture(passage));
    let others = found.into_iter().filter_map(|passage| Some((reworded(query, &entries, &passage.text)?, passage)));
    let (mut best, appetite) = (Ranked { passages: Vec::new(), verdict: first.verdict }, ranking::appetite(terse));
    for (query, passage) in Vec::from_iter(others.take(WEIGHED)) {
        let own = ranking::weigh(call, reach, &query, party, appetite, vec![passage]).await?;
        if own.verdict > best.verdict {
            best = own;
        } else if own.verdict == Verdict::Found {
            best.passages.extend(own.passages);
        }
    }
    let is_new = |key| best.passages.iter().all(|known| known.passage.key() != key);
    let rest = Vec::from_iter(first.passages.into_iter().filter(|weighed| is_new(weighed.passage.key())));
    best.passages.extend(rest);
    best.passages.truncate(appetite.most);
    Ok(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_takes_the_words_that_a_passage_has_in_place_of_its_own() {
        let question = "When does ownership of the goods pass?";
        let put = |passage| reworded(question, &entries(question), passage);
        assert_eq!(put("Title to the Products passes on payment.").unwrap(), "When does title of the products pass?");
        assert_eq!(put("Ownership and title pass with the goods."), None);
        assert_eq!(put("The buyer is entitled to interest."), None);
    }
}
