//! Cuts a passage to the sentences that answer.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::sentences::sentences;

/// A reader takes in so many characters at a glance. A longer sentence is quoted whole, for its conditions.
const GLANCE: usize = 350;
/// A row with this part of the best one's share may be the one that was meant.
const ALIKE: f32 = 0.6;
/// In words.
const LONGEST_HEADING: usize = 10;

static ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:[(（]?\w{1,4}[)）]|[•◦–-] )").expect("a fixed pattern"));

/// The sentence that holds most of the question, grown by its better neighbours. Where none holds any of it, as in
/// another language, that is all of the passage.
pub(super) fn answer(passage: &str, heading: &str, share: impl Fn(&str) -> f32) -> Range<usize> {
    let sentences = sentences(passage);
    // A heading holds the question's words and answers nothing, so it counts for the sentence after it.
    let is_heading = |at: usize| {
        let (before, text) = (&passage[..sentences[at].start], &passage[sentences[at].clone()]);
        let is_short = text.split_whitespace().count() <= LONGEST_HEADING && text.contains(char::is_uppercase);
        at + 1 < sentences.len()
            && (at == 0 || before.ends_with('\n'))
            && is_short
            && (is_title(text) || !heading.is_empty() && text.trim_end_matches('.').ends_with(heading))
            && !text.contains('|')
    };
    let scored = |at: usize| match at.checked_sub(1).filter(|before| is_heading(*before)) {
        _ if is_heading(at) => 0.0,
        Some(before) => share(&passage[sentences[before].start..sentences[at].end]),
        None => share(&passage[sentences[at].clone()]),
    };
    let shares: Vec<f32> = (0..sentences.len()).map(scored).collect();
    let best = (0..shares.len()).rev().max_by(|one, other| shares[*one].total_cmp(&shares[*other]));
    let Some(best) = best.filter(|best| shares[*best] > 0.0) else { return 0..passage.len() };
    let (mut first, mut last) = (best, best);
    // Words do not tell "up to 500 units" from "over 500 units", so rows that are much alike are all quoted.
    let is_row = |at: usize| passage[sentences[at].clone()].contains(" | ");
    if is_row(best) {
        let mut alike = (0..shares.len()).filter(|at| is_row(*at) && shares[*at] >= ALIKE * shares[best]);
        (first, last) = (alike.clone().next().unwrap_or(best), alike.next_back().unwrap_or(best));
        // A row's first cell may have a line of its own.
        first -= usize::from(first > 0 && is_heading(first - 1));
    }
    loop {
        let fits = |from: usize, to: usize| {
            let text = &passage[sentences[from].start..sentences[to].end];
            text.chars().count() <= GLANCE && !text.contains("\n\n") && !text.contains(" | ")
        };
        let before = first.checked_sub(1).filter(|before| fits(*before, last));
        let after = Some(last + 1).filter(|after| *after < sentences.len() && fits(first, *after));
        match (before, after) {
            (Some(before), Some(after)) if shares[before] > shares[after] => first = before,
            (_, Some(after)) => last = after,
            (Some(before), None) => first = before,
            (None, None) => break,
        }
    }
    // Half of a list would pass for all of it.
    let is_item = |at: &usize| ITEM.is_match(&passage[sentences[*at].clone()]);
    if (first..=last).any(|at| {
        passage[sentences[at].clone()].ends_with([':', '：']) && at + 1 < sentences.len() && is_item(&(at + 1))
    }) {
        last = (last..sentences.len()).rfind(is_item).unwrap_or(last);
    }
    sentences[first].start..sentences[last].end
}

/// Whether a quote leads in to a list, and has its items.
pub(super) fn has_list(quote: &str) -> bool {
    quote.lines().skip_while(|line| !line.ends_with([':', '：'])).filter(|line| ITEM.is_match(line)).count() > 1
}

/// Each of its longer words has a capital.
fn is_title(text: &str) -> bool {
    text.split_whitespace().all(|word| word.len() <= 4 || !word.starts_with(char::is_lowercase))
}

/// The sentence in which a term is defined.
pub(super) fn definition(passage: &str, term: &str) -> Range<usize> {
    let is_defining = |at: &usize| passage[at + term.len()..].starts_with(['"', '”', '’', '“', '»', '」']);
    let mut places = passage.match_indices(term).map(|(at, _)| at);
    let at = places.clone().find(is_defining).or(places.next());
    at.and_then(|at| sentences(passage).into_iter().find(|sentence| sentence.contains(&at))).unwrap_or(0..passage.len())
}

/// From the line that a clause's number opens. The passage may begin with the end of another clause.
pub(super) fn clause(passage: &str, number: &str) -> Range<usize> {
    let own = number.rfind('(').map_or(number, |at| &number[at..]).to_lowercase();
    let opens = |line: &str| {
        line.to_lowercase()
            .strip_prefix(&own)
            .is_some_and(|rest| !rest.trim_start_matches('.').starts_with(char::is_numeric))
    };
    let line = passage.lines().find(|line| opens(line));
    line.map_or(0, |line| line.as_ptr() as usize - passage.as_ptr() as usize)..passage.len()
}

/// Whether a passage is from a table of contents, whose lines have a question's words and end in page numbers.
pub(super) fn lists_contents(passage: &str) -> bool {
    let is_entry = |line: &&str| {
        let title = line.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let has_leader =
            title.trim_end().ends_with("...") || title.trim_end().ends_with(". .") || title.trim_end().ends_with('…');
        let is_numbered = line.split_whitespace().take(2).any(|word| word.starts_with(char::is_numeric));
        let ends_in_words =
            title.trim_end_matches([' ', '|']).ends_with(char::is_alphabetic) && line.matches('|').count() <= 1;
        (1..=3).contains(&(line.len() - title.len())) && (has_leader || is_numbered && ends_in_words && is_title(line))
    };
    let lines: Vec<&str> = passage.lines().filter(|line| !line.is_empty()).collect();
    let pages: Vec<u32> = lines
        .iter()
        .copied()
        .filter(is_entry)
        .filter_map(|line| line.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse().ok())
        .collect();
    pages.len() >= 4 && pages.len() * 2 > lines.len() && pages.is_sorted()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_the_best_sentence_with_the_neighbours_that_fit() {
        let long = format!("The tenant keeps {}in repair.", "the doors and ".repeat(22));
        let passage = format!(
            "7. Governing Law\n\n{long} English law governs this lease. Its courts decide.\n\nKeys are cut once."
        );
        let share = |text: &str| ["law", "govern"].iter().filter(|word| text.contains(**word)).count() as f32;
        assert_eq!(&passage[answer(&passage, "", share)], "English law governs this lease. Its courts decide.");
        assert_eq!(answer(&passage, "", |_| 0.0), 0..passage.len());

        let passage = "§ 7 The governing law\n\nThe courts of York decide.";
        assert_eq!(&passage[answer(passage, "The governing law", share)], "The courts of York decide.");
    }

    #[test]
    fn a_list_is_quoted_with_all_its_items() {
        let list = "Payment is as follows:\n(i) Half is paid with the order.\n\n(ii) The rest is paid on delivery.";
        let passage = format!("{list}\n\nKeys are cut once.");
        assert_eq!(&passage[answer(&passage, "", |text| f32::from(text.contains("Payment")))], list);
        assert!(has_list(list) && !has_list("Payment is as follows:\nHalf is paid with the order."));
    }

    #[test]
    fn rows_that_fit_alike_are_all_quoted() {
        let passage = "Postage | 3\nUp to 500 units | 4.50\nOver 500 units | 3.95\nStorage | 9";
        let quote = |word| &passage[answer(passage, "", |text| f32::from(text.contains(word)))];
        assert_eq!(quote("500 units"), "Up to 500 units | 4.50\nOver 500 units | 3.95");
        assert_eq!(quote("Storage"), "Storage | 9");
    }

    #[test]
    fn a_clause_and_a_definition_are_quoted_from_where_they_begin() {
        let passage = "as clause 4.1 says.\n4.10 Keys.\n4.1 The Rent is due. “Rent” means 900 euros.";
        assert!(passage[clause(passage, "4.1")].starts_with("4.1 The Rent"));
        assert_eq!(&passage[definition(passage, "Rent")], "“Rent” means 900 euros.");
    }

    #[test]
    fn a_table_of_contents_is_told_from_a_table_of_fees() {
        assert!(lists_contents("1. Rent ..... 2\n2. Term ..... 2\n3. Governing Law ..... 5\n4. Notices ..... 11"));
        assert!(!lists_contents("1 Audit | 200\n2 Payroll | 40\n3 Filing | 55\n4 Advice | 110"));
    }
}
