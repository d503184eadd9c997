//! The way from one text to the other: first by sentences, which keeps long texts cheap, and then by words.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::moves;
use crate::side::Side;

/// A stretch of the old text, and one of the new.
pub(crate) type Pair = [Range<usize>; 2];

/// So many tokens between two longer changes are the same by chance, and count as part of them.
const BY_CHANCE: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Same,
    Edit,
    /// The stretch of this number has left.
    Away(usize),
    /// It has arrived. Its own steps follow.
    Here(usize),
}

pub(crate) struct Step {
    pub kind: Kind,
    pub tokens: Pair,
    /// It lies in the stretch that has arrived last.
    pub is_moved: bool,
}

/// The stretches in which two lists differ.
fn differences<T: Hash + Eq>(algorithm: Algorithm, [old, new]: [impl Iterator<Item = T>; 2]) -> Vec<Pair> {
    let mut input = InternedInput { before: Vec::new(), after: Vec::new(), interner: imara_diff::Interner::new(0) };
    input.update_before(old);
    input.update_after(new);
    let mut diff = Diff::compute(algorithm, &input);
    diff.postprocess_no_heuristic(&input);
    diff.hunks().map(|hunk| [hunk.before, hunk.after].map(|range| range.start as usize..range.end as usize)).collect()
}

/// What the diff of words sees. A stretch that has moved is like nothing else.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Unit<'a> {
    Word(&'a str),
    Moved { side: usize, number: usize },
}

struct Walk<'a> {
    sides: &'a [Side<'a>; 2],
    moves: Vec<Pair>,
    /// For each side, the numbers of the moves in the order of its text.
    order: [Vec<usize>; 2],
    steps: Vec<Step>,
}

pub(crate) fn between(sides: &[Side<'_>; 2]) -> Vec<Step> {
    let sentences =
        sides.each_ref().map(|side| side.sentences.iter().map(|sentence| Vec::from_iter(side.keys(sentence.clone()))));
    let changed = differences(Algorithm::Histogram, sentences);
    let in_tokens = |pair: &Pair| {
        let start =
            |side: usize, at: usize| sides[side].sentences.get(at).map_or(sides[side].tokens.len(), |one| one.start);
        [0, 1].map(|side| start(side, pair[side].start)..start(side, pair[side].end))
    };
    let moves = Vec::from_iter(moves::find(sides, &changed).iter().map(in_tokens));
    let order = [0, 1].map(|side| {
        let mut numbers = Vec::from_iter(0..moves.len());
        numbers.sort_by_key(|number| moves[*number][side].start);
        numbers
    });
    let (mut walk, mut done) = (Walk { sides, moves, order, steps: Vec::new() }, [0, 0]);
    for stretch in changed.iter().map(in_tokens) {
        walk.push(Kind::Same, [0, 1].map(|side| done[side]..stretch[side].start), false);
        done = [stretch[0].end, stretch[1].end];
        walk.by_words(stretch, false);
    }
    walk.push(Kind::Same, [0, 1].map(|side| done[side]..sides[side].tokens.len()), false);
    walk.steps
}

fn joined(edits: Vec<Pair>) -> Vec<Pair> {
    let size = |edit: &Pair| edit[0].len().max(edit[1].len());
    let mut all: Vec<Pair> = Vec::new();
    for mut edit in edits {
        let is_near =
            |last: &Pair, edit: &Pair| edit[0].start - last[0].end < size(last).min(size(edit)).min(BY_CHANCE + 1);
        while let Some(last) = all.pop_if(|last| is_near(last, &edit)) {
            edit = [0, 1].map(|side| last[side].start..edit[side].end);
        }
        all.push(edit);
    }
    all
}

impl<'a> Walk<'a> {
    fn push(&mut self, kind: Kind, tokens: Pair, is_moved: bool) {
        if !tokens.iter().all(Range::is_empty) {
            self.steps.push(Step { kind, tokens, is_moved });
        }
    }

    /// Each with its first token.
    fn units(&self, side: usize, tokens: &Range<usize>, is_moved: bool) -> Vec<(usize, Unit<'a>)> {
        let (order, mut at, mut units) = (&self.order[side], tokens.start, Vec::new());
        let mut next = order.partition_point(|number| self.moves[*number][side].start < at);
        while at < tokens.end {
            match order.get(next).filter(|number| !is_moved && self.moves[**number][side].start == at) {
                Some(&number) => {
                    units.push((at, Unit::Moved { side, number }));
                    (at, next) = (self.moves[number][side].end, next + 1);
                }
                None => {
                    units.push((at, Unit::Word(&self.sides[side].tokens[at].key)));
                    at += 1;
                }
            }
        }
        units
    }

    fn by_words(&mut self, stretch: Pair, is_moved: bool) {
        let units = [0, 1].map(|side| self.units(side, &stretch[side], is_moved));
        let token = |side: usize, unit: usize| units[side].get(unit).map_or(stretch[side].end, |(at, _)| *at);
        let tokens =
            |from: [usize; 2], to: [usize; 2]| [0, 1].map(|side| token(side, from[side])..token(side, to[side]));
        let mut done = [0, 0];
        for edit in
            joined(differences(Algorithm::Myers, units.each_ref().map(|units| units.iter().map(|(_, unit)| *unit))))
        {
            let starts = [edit[0].start, edit[1].start];
            self.push(Kind::Same, tokens(std::mem::replace(&mut done, starts), starts), is_moved);
            loop {
                let rest = |side: usize| &units[side][done[side]..edit[side].end];
                let words =
                    |side: usize| rest(side).iter().take_while(|(_, unit)| matches!(unit, Unit::Word(_))).count();
                let to = [0, 1].map(|side| done[side] + words(side));
                self.push(Kind::Edit, tokens(done, to), is_moved);
                done = to;
                let next = [0, 1].into_iter().find_map(|side| units[side][to[side]..edit[side].end].first());
                let Some(&(_, Unit::Moved { side, number })) = next else { break };
                done[side] += 1;
                let moved = self.moves[number].clone();
                self.push(if side == 0 { Kind::Away(number) } else { Kind::Here(number) }, moved.clone(), false);
                if side == 1 {
                    self.by_words(moved, true);
                }
            }
        }
        self.push(Kind::Same, tokens(done, [units[0].len(), units[1].len()]), is_moved);
    }
}
