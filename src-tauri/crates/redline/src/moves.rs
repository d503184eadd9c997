//! Finds the sentences that have left one place and arrived at another, edited or not.

use std::collections::{BTreeMap, HashMap};

use crate::side::Side;
use crate::steps::Pair;

/// A shorter sentence, in tokens, may stand in two places by chance.
const SHORTEST: usize = 7;
/// So many tokens in a row point to a sentence.
const SHINGLE: usize = 4;
/// Two sentences with this share of their tokens in common are one.
const ALIKE: f32 = 0.75;
/// The same for the neighbours of two that have moved.
const ALIKE_BESIDE: f32 = 0.6;

fn keys<'a>(side: &'a Side<'_>, sentence: usize) -> Vec<&'a str> {
    side.keys(side.sentences[sentence].clone()).collect()
}

fn likeness(sides: &[Side<'_>; 2], sentences: [usize; 2]) -> f32 {
    let ([old, new], mut counts) =
        ([0, 1].map(|side| keys(&sides[side], sentences[side])), HashMap::<&str, i32>::new());
    old.iter().for_each(|key| *counts.entry(key).or_default() += 1);
    new.iter().for_each(|key| *counts.entry(key).or_default() -= 1);
    1.0 - counts.values().map(|count| count.abs()).sum::<i32>() as f32 / (old.len() + new.len()) as f32
}

/// Pairs of a removed sentence and the added one that is most like it, best first.
fn candidates(sides: &[Side<'_>; 2], changed: &[Pair]) -> Vec<[usize; 2]> {
    let [removed, added] = [0, 1].map(|side| {
        let sentences = changed.iter().flat_map(move |pair| pair[side].clone());
        Vec::from_iter(sentences.map(|at| (at, keys(&sides[side], at))).filter(|(_, keys)| keys.len() >= SHORTEST))
    });
    // What several sentences hold points to none.
    let mut holders = HashMap::<&[&str], Option<usize>>::new();
    for (at, keys) in &added {
        for shingle in keys.windows(SHINGLE) {
            holders
                .entry(shingle)
                .and_modify(|holder| *holder = holder.filter(|holder| holder == at))
                .or_insert(Some(*at));
        }
    }
    let best = |(old, keys): &(usize, Vec<&str>)| {
        let mut votes = BTreeMap::<usize, u32>::new();
        keys.windows(SHINGLE)
            .filter_map(|shingle| *holders.get(shingle)?)
            .for_each(|new| *votes.entry(new).or_default() += 1);
        let pair = [*old, *votes.iter().max_by_key(|(_, votes)| **votes)?.0];
        Some((likeness(sides, pair), pair)).filter(|(likeness, _)| *likeness >= ALIKE)
    };
    let mut pairs = Vec::from_iter(removed.iter().filter_map(best));
    pairs.sort_by(|one, other| other.0.total_cmp(&one.0));
    pairs.into_iter().map(|(_, pair)| pair).collect()
}

/// `changed` and the result are in sentences.
pub(crate) fn find(sides: &[Side<'_>; 2], changed: &[Pair]) -> Vec<Pair> {
    // For each changed sentence that has no counterpart yet, the stretch of `changed` in which it lies.
    let mut free = [0, 1].map(|side| {
        HashMap::<usize, usize>::from_iter(
            changed.iter().enumerate().flat_map(|(at, pair)| pair[side].clone().map(move |one| (one, at))),
        )
    });
    let mut take = |pair: [usize; 2], least: f32| {
        let stretches = [*free[0].get(&pair[0])?, *free[1].get(&pair[1])?];
        (likeness(sides, pair) >= least).then(|| {
            free.iter_mut().zip(pair).for_each(|(free, sentence)| _ = free.remove(&sentence));
            stretches
        })
    };
    // One that is edited where it stands has not moved.
    let has_moved = |pair: &[usize; 2]| take(*pair, ALIKE).is_some_and(|[from, to]| from != to);
    let mut pairs = Vec::from_iter(candidates(sides, changed).into_iter().filter(has_moved));
    let mut grown = 0;
    while let Some(&[old, new]) = pairs.get(grown) {
        let beside = [[old + 1, new + 1], [old.wrapping_sub(1), new.wrapping_sub(1)]];
        pairs.extend(beside.into_iter().filter(|pair| take(*pair, ALIKE_BESIDE).is_some()));
        grown += 1;
    }
    pairs.sort_unstable();
    let runs = pairs.chunk_by(|one, next| one.map(|at| at + 1) == *next);
    runs.map(|run| run[0].map(|first| first..first + run.len())).collect()
}
