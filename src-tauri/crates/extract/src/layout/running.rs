//! Running headers and footers: the outermost lines that come again from page to page, but for the page's number.

use std::collections::{HashMap, HashSet};

use super::spans::{self, Span};
use crate::outline;

/// How many lines at the top, and at the bottom, can be running ones.
const DEPTH: usize = 3;
/// The share of a page's height in which a line that has no page number must stand.
const MARGIN: f32 = 0.14;
/// A number that keeps further ahead of the page's is worth finding, as an invoice's or a Bates number is.
const MOST_AHEAD: i64 = 50;

/// Whether it is at the top, its text without one number, and how far that number is ahead of the page's.
type Key = (bool, String, Option<i64>);

#[derive(Default)]
pub(super) struct Running {
    counts: HashMap<Key, u32>,
    pages: u32,
    written: HashSet<Key>,
}

pub(super) struct Margin {
    pub text: String,
    pub is_new: bool,
}

/// A line at the top or the bottom of a page.
struct Outer {
    text: String,
    spans: Vec<usize>,
    keys: Vec<Key>,
    /// Its text as it is, for a line outside the margin.
    inner_key: Option<Key>,
    /// More room parts it from the next line inwards than a paragraph's lines have.
    is_set_off: bool,
}

impl Running {
    /// Takes note of the next page.
    pub fn count(&mut self, spans: &[Span], edges: (f32, f32)) {
        self.pages += 1;
        let lines = [true, false].into_iter().flat_map(|is_top| outer_lines(spans, edges, self.pages, is_top));
        for key in lines.flat_map(|line| line.keys.into_iter().chain(line.inner_key)).collect::<HashSet<Key>>() {
            *self.counts.entry(key).or_default() += 1;
        }
    }

    /// Whether it is a footer of most pages that ends in the page's number.
    fn numbers_pages(&self, key: &Key) -> bool {
        let is_usual = self.counts.get(key).is_some_and(|count| *count >= 4 && count * 2 > self.pages);
        matches!(key, (false, text, Some(-2..=2)) if text.ends_with(" #")) && is_usual
    }

    /// Takes a page's running lines out of its spans.
    pub fn take(&mut self, spans: &mut Vec<Span>, edges: (f32, f32), page: u32) -> Vec<Margin> {
        let least = if self.pages < 6 { 2 } else { 3 };
        let (mut margins, mut taken) = (Vec::new(), HashSet::new());
        for is_top in [true, false] {
            let is_own_number = |key: &Key| key.2 == Some(0) && !key.1.contains(char::is_alphanumeric) && !is_top;
            let runs = |key: &&Key| self.counts.get(key).is_some_and(|count| *count >= least) || is_own_number(key);
            let lines = outer_lines(spans, edges, page, is_top);
            // A web page that was printed has its footer right under the text, wherever that ends.
            let sure = lines.iter().rposition(|line| line.keys.iter().any(|key| self.numbers_pages(key)));
            let running = |(at, line): (usize, Outer)| {
                let inner_key = line.inner_key.as_ref().filter(|_| sure.is_some_and(|sure| at < sure));
                Some((line.keys.iter().chain(inner_key).find(runs)?.clone(), line))
            };
            let mut lines: Vec<_> = lines.into_iter().enumerate().map_while(running).collect();
            while lines.len().checked_sub(1) != sure && lines.pop_if(|(_, line)| !line.is_set_off).is_some() {}
            if !is_top {
                lines.reverse();
            }
            for (key, line) in lines {
                if line.spans.iter().all(|span| taken.insert(*span)) {
                    let is_telling = key.2.is_some_and(|ahead| ahead.abs() > MOST_AHEAD);
                    let is_new = key.1.contains(char::is_alphabetic) && (is_telling || self.written.insert(key));
                    margins.push(Margin { text: line.text, is_new });
                }
            }
        }
        let mut index = 0..;
        spans.retain(|_| index.next().is_some_and(|index| !taken.contains(&index)));
        margins
    }
}

/// From the outside in.
fn outer_lines(spans: &[Span], (top, bottom): (f32, f32), page: u32, is_top: bool) -> Vec<Outer> {
    let inwards = |span: &Span| if is_top { span.baseline - top } else { bottom - span.baseline };
    let mut order: Vec<usize> = (0..spans.len()).collect();
    order.sort_by(|&a, &b| inwards(&spans[a]).total_cmp(&inwards(&spans[b])));
    let mut lines = order.chunk_by(|&a, &b| spans[a].shares_line_with(&spans[b])).peekable();
    let mut outer = Vec::new();
    while outer.len() < DEPTH
        && let Some(line) = lines.next().filter(|line| line.iter().all(|&span| spans[span].table.is_empty()))
    {
        let first = &spans[line[0]];
        let parts = spans::lines(line.iter().map(|&span| spans[span].clone()).collect());
        let text = Vec::from_iter(parts.iter().map(|line| spans::whole(line).text)).join(" ");
        // A page's only text is no margin of it.
        let is_set_off = lines.peek().is_some_and(|next| inwards(&spans[next[0]]) - inwards(first) > 1.7 * first.size);
        let mut keys = numbered(&text, page, is_top);
        let mut inner_key = Some((is_top, text.clone(), None));
        keys.extend(inner_key.take_if(|_| inwards(first) < MARGIN * (bottom - top)));
        // Schedules 1, 2 and 3 may well open pages 11, 12 and 13.
        keys.retain(|key| key.2.is_none() || !outline::opens_clause(&text));
        outer.push(Outer { text, spans: line.to_vec(), keys, inner_key, is_set_off });
    }
    outer
}

fn numbered(text: &str, page: u32, is_top: bool) -> Vec<Key> {
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).take(8);
    let key = |digits: &str| {
        let start = digits.as_ptr() as usize - text.as_ptr() as usize;
        let rest = format!("{}#{}", &text[..start], &text[start + digits.len()..]);
        Some((is_top, rest, Some(i64::from(digits.parse::<u32>().ok()?) - i64::from(page))))
    };
    numbers.filter_map(key).collect()
}
