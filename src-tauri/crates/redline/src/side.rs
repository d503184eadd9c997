//! One text as words and signs. What is only layout or numbering lies in the gaps between them.

use std::borrow::Cow;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::{Label, Version};

const LAYOUT: [&str; 5] = ["|", "•", "◦", "▪", "●"];
const STOPS: [char; 10] = ['.', ';', ':', '!', '?', '。', '；', '：', '！', '？'];
/// In bytes. A shorter line before a capital is a heading, or a line of an address.
const SHORT_LINE: usize = 40;

pub(crate) struct Token<'a> {
    /// As it is compared.
    pub key: Cow<'a, str>,
    /// Where it begins in the version's text.
    pub at: usize,
    /// Bytes of `shown`.
    range: Range<usize>,
    /// Those in the gap before it.
    pub labels: &'a [Label],
}

pub(crate) struct Side<'a> {
    /// The text with a line break before each paragraph.
    shown: String,
    pub tokens: Vec<Token<'a>>,
    /// Each as a range of tokens.
    pub sentences: Vec<Range<usize>>,
}

/// Programs differ in the quotation marks and dashes that they write.
fn key(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return word.into();
    }
    let plain = carrel_index::normalize(word);
    plain.replace(['“', '”', '„', '«', '»'], "\"").replace(['‘', '’', '‚'], "'").replace('—', "-").into()
}

/// Whether white space that holds one line break ends a paragraph, and is no wrapping.
fn ends_paragraph(line: &str, next: &str) -> bool {
    line.ends_with(STOPS)
        || line.contains(" | ")
        || LAYOUT.iter().any(|sign| next.starts_with(sign))
        || line.len() < SHORT_LINE && next.starts_with(char::is_uppercase)
}

impl<'a> Side<'a> {
    pub(crate) fn of(Version { text, labels }: Version<'a>) -> Self {
        let (mut shown, mut tokens) = (String::from("\n"), Vec::<Token>::new());
        let (mut space, mut line, mut passed, mut given) = (None::<usize>, 0, 0, 0);
        for (at, word) in text.split_word_bound_indices() {
            if word.trim().is_empty() {
                space.get_or_insert(at);
                continue;
            }
            passed += labels[passed..].iter().take_while(|label| label.range.end <= at).count();
            let label =
                labels.get(passed).filter(|label| label.range.start <= at && at + word.len() <= label.range.end);
            if let Some(start) = space.take() {
                let breaks = text[start..at].matches('\n').count();
                let is_new =
                    breaks > 1 || breaks == 1 && (label.is_some() || ends_paragraph(&text[line..start], &text[at..]));
                line = if breaks > 0 { at } else { line };
                shown.extend((shown.len() > 1).then_some(if is_new { '\n' } else { ' ' }));
            }
            shown.push_str(word);
            if label.is_none() && !LAYOUT.contains(&word) {
                let range = shown.len() - word.len()..shown.len();
                tokens.push(Token { key: key(word), at, range, labels: &labels[given..passed] });
                given = passed;
            }
        }
        let goes_on = |one: &Token, next: &Token| !one.key.ends_with(STOPS) && next.labels.is_empty();
        let sentences =
            tokens.chunk_by(goes_on).scan(0, |end, own| Some(std::mem::replace(end, *end + own.len())..*end)).collect();
        Self { shown, tokens, sentences }
    }

    pub(crate) fn keys(&self, tokens: Range<usize>) -> impl Iterator<Item = &str> {
        self.tokens[tokens].iter().map(|token| &*token.key)
    }

    fn end_before(&self, token: usize) -> usize {
        token.checked_sub(1).map_or(0, |before| self.tokens[before].range.end)
    }

    /// What stands before a token, or after the last.
    pub(crate) fn gap(&self, token: usize) -> &str {
        &self.shown[self.end_before(token)..self.tokens.get(token).map_or(self.shown.len(), |token| token.range.start)]
    }

    /// From the first of some tokens to the last.
    pub(crate) fn words(&self, tokens: &Range<usize>) -> &str {
        if tokens.is_empty() {
            ""
        } else {
            &self.shown[self.tokens[tokens.start].range.start..self.end_before(tokens.end)]
        }
    }

    /// Where some tokens are in the version's text. What is gone between two clauses was in the first of them.
    pub(crate) fn place(&self, tokens: &Range<usize>) -> usize {
        let token = if tokens.is_empty() { tokens.start.saturating_sub(1) } else { tokens.start };
        self.tokens.get(token).map_or(0, |token| token.at)
    }
}
