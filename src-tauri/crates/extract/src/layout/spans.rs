//! Spans, the stretches of a line without a wide gap, and the lines that they form.

use serde::{Deserialize, Serialize};

use super::bidi;
use crate::letters::Letter;
use crate::{clean, inline};

/// A gap of this many ems parts two cells or two columns.
const WIDE_GAP: f32 = 0.95;
/// A gap of this many ems is more than a plain space, and may part two cells.
const NARROW_GAP: f32 = 0.4;
/// A gap of this many ems parts two words.
pub(crate) const WORD_GAP: f32 = 0.14;

/// Text on one baseline. Coordinates are points, with the text upright and `y` growing downwards.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Span {
    pub text: String,
    /// One for each character of the text that is not white space, or none unless the page is being drawn.
    #[serde(skip)]
    pub letters: Vec<Letter>,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// Whether all of it is bold.
    pub bold: bool,
    /// Whether a form's field shows it.
    pub is_field: bool,
    /// Grows in the order in which the file draws its text.
    pub order: usize,
    /// The gaps in it that are wider than a space.
    pub gaps: Vec<Gap>,
    /// The rows of the ruled table for which this span stands. Text has none.
    pub table: Vec<Vec<Cell>>,
}

/// A cell of a table, in reading order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub text: String,
    #[serde(skip)]
    pub letters: Vec<Letter>,
}

impl AsRef<str> for Cell {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// A gap inside a span: its edges, and the byte of the text that follows it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Gap {
    pub left: f32,
    pub right: f32,
    pub offset: usize,
}

impl Span {
    /// Whether it is long enough to be a line of running text rather than a cell or a label.
    pub fn is_prose(&self) -> bool {
        self.right - self.left > 9.0 * self.size
    }

    pub fn shares_line_with(&self, other: &Self) -> bool {
        let size = self.size.max(other.size).min(1.6 * self.size.min(other.size));
        (self.baseline - other.baseline).abs() < 0.55 * size
    }

    /// Appends the span to its right.
    pub fn absorb(&mut self, mut next: Self) {
        next.raise_beside(self);
        self.raise_beside(&next);
        // Justified Chinese spreads its characters, and still has no spaces.
        let unspaced = self.text.ends_with(clean::is_unspaced) && next.text.starts_with(clean::is_unspaced);
        let word_gap = if unspaced { NARROW_GAP } else { WORD_GAP };
        if next.left - self.right > word_gap * self.size.min(next.size) && !next.text.starts_with(' ') {
            self.text.push(' ');
        }
        let offset = self.text.len();
        if next.left - self.right > NARROW_GAP * self.size {
            self.gaps.push(Gap { left: self.right, right: next.left, offset });
        }
        self.gaps.extend(next.gaps.iter().map(|gap| Gap { offset: offset + gap.offset, ..*gap }));
        // The longer part speaks for the whole, so that a footnote mark does not lift its line.
        if next.right - next.left > self.right - self.left {
            (self.baseline, self.size) = (next.baseline, next.size);
        }
        self.text.push_str(&next.text);
        self.letters.append(&mut next.letters);
        self.right = self.right.max(next.right);
        self.bold &= next.bold;
        self.is_field &= next.is_field;
    }

    /// Writes small raised digits as such, or "2020" with a footnote would read "20201".
    fn raise_beside(&mut self, other: &Self) {
        let raised = self.size < 0.85 * other.size && other.baseline - self.baseline > 0.2 * other.size;
        if raised && self.gaps.is_empty() && self.text.chars().all(|c| c.is_ascii_digit() || " ,".contains(c)) {
            self.text = inline::raised(&self.text);
        }
    }
}

/// Adds a span, as part of the last one where it continues that.
pub(crate) fn push(spans: &mut Vec<Span>, span: Span) {
    let follows = |first: &Span, second: &Span| {
        let gap = (second.left - first.right) / first.size.max(second.size);
        first.shares_line_with(second) && second.left >= first.left && (-1.0..WIDE_GAP).contains(&gap)
    };
    match spans.last_mut() {
        Some(last) if follows(last, &span) => last.absorb(span),
        // Right-to-left text may be drawn from the right.
        Some(last) if span.text.contains(clean::is_right_to_left) && follows(&span, last) => {
            let right = std::mem::replace(last, span);
            last.absorb(right);
        }
        _ if span.text.trim().is_empty() => {}
        _ => spans.push(span),
    }
}

/// Lines from the top down, each with its spans from left to right.
pub(crate) fn lines(mut spans: Vec<Span>) -> Vec<Vec<Span>> {
    spans.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut lines: Vec<Vec<Span>> = Vec::new();
    for span in spans {
        match lines.last_mut() {
            Some(line) if line[0].shares_line_with(&span) => line.push(span),
            _ => lines.push(vec![span]),
        }
    }
    for line in &mut lines {
        line.sort_by(|a, b| a.left.total_cmp(&b.left));
        // A shadow is the same text drawn again.
        line.dedup_by(|a, b| a.text.trim() == b.text.trim() && a.left - b.left < 0.15 * a.size);
        for span in std::mem::take(line) {
            push(line, span);
        }
    }
    lines.retain(|line| !line.is_empty());
    lines
}

/// A line as one span, with its text in reading order.
pub(crate) fn whole(line: &[Span]) -> Span {
    let mut whole = line[0].clone();
    line[1..].iter().for_each(|span| whole.absorb(span.clone()));
    whole.text = bidi::logical(whole.text.trim(), &mut whole.letters);
    whole
}
