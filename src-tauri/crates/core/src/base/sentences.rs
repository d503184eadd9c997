//! The sentences and citation markers in a model's Markdown. Code is left alone.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

fn events(markdown: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH).into_offset_iter()
}

/// Ranges in the order of their starts, gone through once.
struct Covering {
    rest: std::iter::Peekable<std::vec::IntoIter<Range<usize>>>,
    reach: usize,
}

impl Covering {
    fn of(ranges: Vec<Range<usize>>) -> Self {
        Self { rest: ranges.into_iter().peekable(), reach: 0 }
    }

    /// How far those go that start before `position`, which never falls.
    fn reach(&mut self, position: usize) -> usize {
        while let Some(range) = self.rest.next_if(|range| range.start < position) {
            self.reach = self.reach.max(range.end);
        }
        self.reach
    }
}

/// A text without its `[1]` and `[2, 3]`. A year, as in `[2019] UKSC 5`, is no marker.
pub(crate) fn without_markers(markdown: &str) -> String {
    static MARKER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" ?\[\^?([0-9]{1,3}(?:, ?[0-9]{1,3})*)\]").expect("a fixed pattern"));
    let is_verbatim = |event: &Event| {
        matches!(
            event,
            Event::Code(_)
                | Event::InlineMath(_)
                | Event::DisplayMath(_)
                | Event::Start(Tag::CodeBlock(_) | Tag::Link { .. })
        )
    };
    let verbatim: Vec<Range<usize>> =
        events(markdown).filter(|(event, _)| is_verbatim(event)).map(|(_, range)| range).collect();
    let (mut text, mut copied, mut verbatim) = (String::new(), 0, Covering::of(verbatim));
    for whole in MARKER.find_iter(markdown).map(|found| found.range()) {
        if verbatim.reach(whole.end) >= whole.end {
            continue;
        }
        text += &markdown[copied..whole.start];
        copied = whole.end;
    }
    text + &markdown[copied..]
}

/// A reply that is still being written, without its markers, or the start of one.
pub(crate) fn draft(markdown: &str) -> String {
    let text = without_markers(markdown);
    let begun =
        text.trim_end_matches(|letter: char| letter.is_ascii_digit() || ", ^".contains(letter)).strip_suffix('[');
    begun.unwrap_or(&text).trim().into()
}

/// The sentences that can make a claim: those of paragraphs, list items and table cells, but not of headings or
/// code. Each ends where a marker can stand.
pub(crate) fn claims(markdown: &str) -> Vec<Range<usize>> {
    let (mut runs, mut run, mut skipping) = (Vec::new(), None::<Range<usize>>, false);
    let mut unbroken: Vec<Range<usize>> = Vec::new();
    for (event, range) in events(markdown) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Heading { .. } | Tag::TableHead) => {
                runs.extend(run.take());
                skipping = true;
            }
            Event::End(TagEnd::CodeBlock | TagEnd::Heading(_) | TagEnd::TableHead) => skipping = false,
            _ if skipping => {}
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) | Event::SoftBreak => {}
            Event::Text(_) | Event::InlineHtml(_) => {
                run = Some(run.map_or(range.clone(), |run| run.start..run.end.max(range.end)))
            }
            Event::Code(_)
            | Event::InlineMath(_)
            | Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }) => {
                run = Some(run.map_or(range.clone(), |run| run.start..run.end.max(range.end)));
                unbroken.push(range);
            }
            _ => runs.extend(run.take()),
        }
    }
    runs.extend(run);

    let (mut claims, mut unbroken) = (Vec::<Range<usize>>::new(), Covering::of(unbroken));
    for run in runs {
        let mut start = run.start;
        for sentence in sentences(&markdown[run.clone()]) {
            // A marker cannot stand inside emphasis, code or a link, so a sentence that ends there runs to its end.
            let end = run.start + sentence.end;
            let end = unbroken.reach(end).max(end);
            if start < end {
                claims.push(end - markdown[start..end].trim_start().len()..end);
                start = end;
            }
        }
    }
    claims.retain(|claim| markdown[claim.clone()].contains(char::is_alphanumeric));
    claims
}

/// The sentences and lines of a plain text, without the space between them.
pub(crate) fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut sentences: Vec<Range<usize>> = Vec::new();
    for (start, piece) in text.split_sentence_bound_indices().filter(|(_, piece)| !piece.trim().is_empty()) {
        let range = start + piece.len() - piece.trim_start().len()..start + piece.trim_end().len();
        match sentences.last_mut() {
            Some(last)
                if runs_on(&text[last.clone()], &text[range.clone()])
                    && !text[last.end..range.start].contains('\n') =>
            {
                last.end = range.end
            }
            _ => sentences.push(range),
        }
    }
    sentences
}

/// Whether a full stop after which Unicode's rules end the sentence is that of an abbreviation or a number.
fn runs_on(sentence: &str, next: &str) -> bool {
    let Some(word) = sentence.rsplit([' ', '(']).next().and_then(|word| word.strip_suffix('.')) else { return false };
    let (mut letters, length) = (word.chars(), word.chars().count());
    let is_title = length <= 3 && letters.next().is_some_and(char::is_uppercase) && letters.all(char::is_lowercase);
    let are_initials = word.contains('.')
        && word.split('.').all(|part| part.chars().count() == 1 && part.contains(char::is_alphabetic));
    let is_number = !word.is_empty() && word.chars().all(|sign| sign.is_ascii_digit() || sign == '.');
    let opens_date = || {
        carrel_values::Date::parse(&format!("{word}. {} 2000", next.split(' ').next().unwrap_or_default())).is_some()
    };
    is_title
        || are_initials
        || !is_number && length <= 4 && next.starts_with(char::is_numeric)
        || is_number && (word.len() + 1 == sentence.len() || length <= 2 && opens_date())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claimed(markdown: &str) -> Vec<&str> {
        claims(markdown).into_iter().map(|range| &markdown[range]).collect()
    }

    #[test]
    fn markers_go_but_code_links_and_law_reports_stay() {
        let text = without_markers("Rent is due [1][47]. See `a[2]`, [3](x) and [2019] UKSC 5 [2, 3].");
        assert_eq!(text, "Rent is due. See `a[2]`, [3](x) and [2019] UKSC 5.");
    }

    #[test]
    fn a_draft_only_grows_while_a_marker_is_written() {
        let reply = "Due in 12 days [1, 2]. Yes";
        let drafts: Vec<String> = (0..=reply.len()).map(|end| draft(&reply[..end])).collect();
        assert!(drafts.windows(2).all(|pair| pair[1].starts_with(&pair[0])), "{drafts:?}");
        assert_eq!(drafts[reply.len()], "Due in 12 days. Yes");
    }

    #[test]
    fn no_sentence_ends_in_an_abbreviation_a_date_or_the_number_of_a_clause() {
        for sentence in [
            "Under U.S. Law it is void.",
            "See Policy No. 5 and cl. 7.",
            "Er endet am 3. März 2031.",
            "4.2. Rent is due.",
        ] {
            let text = format!("{sentence} Keys are cut.");
            assert_eq!(
                Vec::from_iter(sentences(&text).into_iter().map(|range| &text[range])),
                [sentence, "Keys are cut."]
            );
        }
    }

    #[test]
    fn claims_are_the_sentences_of_prose_lists_and_cells() {
        let markdown = "# Title\n\nDr. Ames signed. **It ends. Soon.** 租金到期。是的。\n\n1. One item\n\n```\ncode. More\n```\n\n| a |\n|---|\n| 12 |";
        assert_eq!(
            claimed(markdown),
            ["Dr. Ames signed.", "**It ends. Soon.**", "租金到期。", "是的。", "One item", "12"]
        );
    }
}
