//! The sentences and citation markers in a model's Markdown. Code is left alone.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

/// A marker that the model wrote.
pub(crate) struct Marker {
    /// Where it stood, in the text without markers.
    pub at: usize,
    pub number: usize,
}

fn events(markdown: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH).into_offset_iter()
}

/// A text without its `[1]` and `[2, 3]`, and where they stood.
pub(crate) struct Unmarked {
    pub text: String,
    pub markers: Vec<Marker>,
}

pub(crate) fn without_markers(markdown: &str) -> String {
    unmark(markdown).text
}

/// A year, as in `[2019] UKSC 5`, is no marker.
pub(crate) fn unmark(markdown: &str) -> Unmarked {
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
    let (mut text, mut markers, mut copied) = (String::new(), Vec::new(), 0);
    for found in MARKER.captures_iter(markdown) {
        let whole = found.get_match().range();
        if verbatim.iter().any(|range| range.contains(&(whole.end - 1))) {
            continue;
        }
        text += &markdown[copied..whole.start];
        copied = whole.end;
        let numbers = found[1].split(',').filter_map(|number| number.trim().parse().ok());
        markers.extend(numbers.map(|number| Marker { at: text.len(), number }));
    }
    Unmarked { text: text + &markdown[copied..], markers }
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

    let mut claims: Vec<Range<usize>> = Vec::new();
    for run in runs {
        let mut start = run.start;
        for sentence in sentences(&markdown[run.clone()]) {
            // A marker cannot stand inside emphasis, code or a link, so a sentence that ends there runs to its end.
            let end = run.start + sentence.end;
            let end = unbroken.iter().filter(|span| span.start < end).map(|span| span.end).fold(end, usize::max);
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
            Some(last) if ends_in_abbreviation(&text[last.clone()]) && !text[last.end..range.start].contains('\n') => {
                last.end = range.end
            }
            _ => sentences.push(range),
        }
    }
    sentences
}

/// An initial or a title, such as `J.` or `Dr.`, after which Unicode's rules would end the sentence.
fn ends_in_abbreviation(sentence: &str) -> bool {
    let word = sentence.rsplit([' ', '(']).next().and_then(|word| word.strip_suffix('.')).unwrap_or_default();
    let mut letters = word.chars();
    letters.next().is_some_and(char::is_uppercase)
        && word.chars().count() <= 3
        && letters.all(|letter| letter.is_lowercase() || letter == '.')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claimed(markdown: &str) -> Vec<&str> {
        claims(markdown).into_iter().map(|range| &markdown[range]).collect()
    }

    #[test]
    fn markers_go_but_code_links_and_law_reports_stay() {
        let Unmarked { text, markers } = unmark("Rent is due [1][47]. See `a[2]`, [3](x) and [2019] UKSC 5 [2, 3].");
        assert_eq!(text, "Rent is due. See `a[2]`, [3](x) and [2019] UKSC 5.");
        let found: Vec<_> = markers.iter().map(|marker| (marker.at, marker.number)).collect();
        assert_eq!(found, [(11, 1), (11, 47), (49, 2), (49, 3)]);
    }

    #[test]
    fn a_draft_only_grows_while_a_marker_is_written() {
        let reply = "Due in 12 days [1, 2]. Yes";
        let drafts: Vec<String> = (0..=reply.len()).map(|end| draft(&reply[..end])).collect();
        assert!(drafts.windows(2).all(|pair| pair[1].starts_with(&pair[0])), "{drafts:?}");
        assert_eq!(drafts[reply.len()], "Due in 12 days. Yes");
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
