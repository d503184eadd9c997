//! Cuts a page into regions that each read from the top down, and puts them in reading order.
//!
//! A white gutter alone does not tell columns of text from a table. The order of drawing mostly
//! does: programs finish one column before the next, and a table's row before the next row.

use std::collections::BTreeMap;
use std::ops::Range;

use super::bidi;
use super::spans::Span;

/// More cuts than any real page needs. It bounds the work on a page made of scattered words.
const MOST_CUTS: usize = 24;
const CANDIDATES: usize = 12;

pub(super) fn regions(mut spans: Vec<Span>) -> Vec<Vec<Span>> {
    spans.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let (mut regions, mut waiting, mut cuts) = (Vec::new(), vec![spans], 0);
    while let Some(mut spans) = waiting.pop() {
        match (cuts < MOST_CUTS).then(|| best_gutter(&spans)).flatten() {
            Some((x, band)) => {
                cuts += 1;
                let below = spans.split_off(band.end);
                let band = spans.split_off(band.start);
                let leftwards = bidi::reads_leftwards(band.iter().map(|span| span.text.as_str()));
                let (first, second) = band.into_iter().partition(|span| (span.right <= x) != leftwards);
                waiting.extend([below, second, first, spans]);
            }
            None if spans.is_empty() => {}
            None => regions.push(spans),
        }
    }
    regions
}

/// The gutter with the most text beside it, and the spans that are level with it.
fn best_gutter(spans: &[Span]) -> Option<(f32, Range<usize>)> {
    let mut best: Option<(f32, Range<usize>)> = None;
    for x in candidates(spans) {
        let mut start = 0;
        for band in spans.split(|span| span.left < x && x < span.right) {
            let range = start..start + band.len();
            start = range.end + 1;
            let longer = best.as_ref().is_none_or(|(_, best)| range.len() > best.len());
            if longer && is_two_columns(band, x) {
                best = Some((x, range));
            }
        }
    }
    best
}

/// Positions just outside the edges that most lines of prose share.
fn candidates(spans: &[Span]) -> Vec<f32> {
    let mut edges = BTreeMap::<i32, usize>::new();
    for span in spans.iter().filter(|span| span.is_prose()) {
        for x in [span.left - 0.4 * span.size, span.right + 0.4 * span.size] {
            *edges.entry((x / 2.0).round() as i32).or_default() += 1;
        }
    }
    let mut edges: Vec<_> = edges.into_iter().collect();
    edges.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let commonest = edges.into_iter().take(CANDIDATES);
    commonest.map(|(x, _)| x as f32 * 2.0).collect()
}

fn is_two_columns(band: &[Span], x: f32) -> bool {
    let (left, right): (Vec<&Span>, Vec<&Span>) = band.iter().partition(|span| span.right <= x);
    // A form's values are drawn after all its labels, and each belongs beside its own.
    let is_filled_in = |side: &[&Span]| side.iter().filter(|span| span.is_field).count() * 3 > side.len();
    if left.len() < 2 || right.len() < 2 || is_filled_in(&left) || is_filled_in(&right) {
        return false;
    }
    let (few, many) = if left.len() < right.len() { (&left, &right) } else { (&right, &left) };
    if few[0].baseline > many[many.len() - 1].baseline || many[0].baseline > few[few.len() - 1].baseline {
        return false;
    }
    let prose = |side: &[&Span]| {
        let width = |span: &&Span| span.right - span.left;
        let long = side.iter().filter(|span| span.is_prose());
        long.map(width).sum::<f32>() / side.iter().map(width).sum::<f32>()
    };
    let least_prose = prose(few).min(prose(many));

    let mut drawn: Vec<_> = band.iter().map(|s| (s.order, s.right <= x)).collect();
    drawn.sort_unstable();
    let crossings = drawn.windows(2).filter(|pair| pair[0].1 != pair[1].1).count();
    if crossings <= 1 + few.len() / 6 {
        // A side bar is a column too. A table drawn by columns differs in having level rows.
        let level = few.iter().filter(|span| has_level(many, span)).count();
        return least_prose > 0.5 || level * 5 < few.len() * 4;
    }
    // Drawn line by line across the page: columns only if sentences run on down both sides.
    let runs_on = |side: &[&Span]| {
        let small = |span: &&&Span| span.text.trim_start().starts_with(char::is_lowercase);
        side.iter().filter(small).count() * 2 > side.len()
    };
    let line_by_line = crossings > few.len();
    line_by_line && few.len() >= 4 && least_prose > 0.85 && runs_on(few) && runs_on(many)
}

/// Whether one of `sorted` is level with `span`.
fn has_level(sorted: &[&Span], span: &Span) -> bool {
    let near = 0.3 * span.size;
    let index = sorted.partition_point(|other| other.baseline < span.baseline - near);
    sorted.get(index).is_some_and(|other| other.baseline < span.baseline + near)
}
