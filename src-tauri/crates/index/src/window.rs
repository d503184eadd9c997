//! A passage's window: the passage, and at half weight the one before and the one after it in its part.
//!
//! A passage is a fragment, whose subject is often named just outside it, so BM25 scores its window.
//! Counts and lengths are in halves, which keeps their sums exact in any order.

use crate::segment::Part;
use crate::view::Match;

/// A word that more of a part's passages hold counts only where it stands. It would be beside many a
/// passage by chance, as the values of a table's column and the parties to a contract are.
const MOST_HOLDERS: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Window {
    /// The position of its part in the segment.
    part: u32,
    /// Its words, in halves.
    pub(crate) length: u32,
}

/// The window of each passage, given `parts` that cover `lengths` in order.
pub(crate) fn windows(parts: &[Part], lengths: &[u16]) -> Vec<Window> {
    let mut windows = Vec::with_capacity(lengths.len());
    for (position, part) in (0..).zip(parts) {
        let lengths = &lengths[part.range()];
        let length = |at: usize| u32::from(lengths.get(at).copied().unwrap_or(0));
        windows.extend(
            (0..lengths.len()).map(|at| Window {
                part: position,
                length: length(at.wrapping_sub(1)) + 2 * length(at) + length(at + 1),
            }),
        );
    }
    windows
}

/// Calls `visit` once with each passage whose window holds a word, and the word's count there in
/// halves. `matches` are those of the segment that has these `windows`, and rise by passage.
pub(crate) fn spread(windows: &[Window], matches: &[Match], mut visit: impl FnMut(usize, u8)) {
    let part_of = |found: &Match| windows[found.passage as usize].part;
    for holders in matches.chunk_by(|a, b| part_of(a) == part_of(b)) {
        if holders.len() > MOST_HOLDERS {
            holders.iter().for_each(|found| visit(found.passage as usize, 2 * found.count));
            continue;
        }
        let part = part_of(&holders[0]);
        let is_inside = |passage: usize| windows.get(passage).is_some_and(|window| window.part == part);
        for (at, found) in holders.iter().enumerate() {
            let passage = found.passage as usize;
            let (before, after) = (holders.get(at.wrapping_sub(1)), holders.get(at + 1));
            let count = |other: Option<&Match>, distance| match other {
                Some(other) if other.passage.abs_diff(found.passage) == distance => other.count,
                _ => 0,
            };
            visit(passage, count(before, 1) + 2 * found.count + count(after, 1));
            // A passage between two holders is visited from the second.
            if count(before, 1) == 0 && is_inside(passage.wrapping_sub(1)) {
                visit(passage - 1, count(before, 2) + found.count);
            }
            if count(after, 1) == 0 && count(after, 2) == 0 && is_inside(passage + 1) {
                visit(passage + 1, found.count);
            }
        }
    }
}
