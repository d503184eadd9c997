//! Sets aside the edits that are only numbering or layout.

use std::collections::HashSet;

use crate::side::Side;
use crate::steps::{Kind, Pair, Step};

/// In tokens, on each side of an edit.
const AROUND: usize = 2;

/// The old and the new number of each clause that both texts have.
fn numbers<'a>(sides: &[Side<'a>; 2], steps: &[Step]) -> Vec<(&'a str, &'a str)> {
    let paired = |step: &Step| match step.kind {
        Kind::Same => usize::MAX,
        Kind::Edit => 1,
        Kind::Away(_) | Kind::Here(_) => 0,
    };
    let tokens = steps.iter().flat_map(|step| step.tokens[0].clone().zip(step.tokens[1].clone()).take(paired(step)));
    let labels = tokens.flat_map(|(old, new)| sides[0].tokens[old].labels.iter().zip(sides[1].tokens[new].labels));
    labels.map(|(old, new)| (&*old.number, &*new.number)).collect()
}

/// Whether the same signs stand there in both texts: a word is broken in one, or a number is a clause's in only one.
fn is_layout(sides: &[Side<'_>; 2], edit: &Pair) -> bool {
    let [old, new] = [0, 1].map(|side| {
        let around = edit[side].start.saturating_sub(AROUND)..(edit[side].end + AROUND).min(sides[side].tokens.len());
        let opening = if edit[side].start < AROUND { sides[side].gap(0) } else { "" };
        opening.chars().chain(sides[side].words(&around).chars()).filter(|sign| !sign.is_whitespace())
    });
    old.eq(new)
}

/// Gives the clauses that have another number.
pub(crate) fn settle(sides: &[Side<'_>; 2], steps: &mut [Step], cites: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let numbers = numbers(sides, steps);
    let known = HashSet::<&(&str, &str)>::from_iter(&numbers);
    let follows_its_clause = |[old, new]: &Pair| {
        let (was, is) = (sides[0].words(old), sides[1].words(new));
        let before = sides[1].tokens[..new.start].iter().rev().take(2).find(|token| token.key != ".");
        known.contains(&(was, is))
            && !known.contains(&(was, was))
            && before.is_some_and(|word| cites(&word.key.to_lowercase()))
    };
    for step in steps.iter_mut().filter(|step| step.kind == Kind::Edit) {
        if is_layout(sides, &step.tokens) || follows_its_clause(&step.tokens) {
            step.kind = Kind::Same;
        }
    }
    numbers.iter().filter(|(old, new)| old != new).map(|&(old, new)| (old.into(), new.into())).collect()
}
