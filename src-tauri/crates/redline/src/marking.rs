//! Turns steps into changes, and into paragraphs with their marks.

use std::collections::HashMap;

use crate::side::Side;
use crate::steps::{Kind, Pair, Step};
use crate::{Change, Mark, Redline, Run};

struct Marker<'a> {
    sides: &'a [Side<'a>; 2],
    redline: Redline,
    /// The gap before the next token has been written.
    is_spaced: bool,
}

pub(crate) fn redline(sides: &[Side<'_>; 2], steps: &[Step]) -> Redline {
    let counted = steps.iter().filter(|step| matches!(step.kind, Kind::Edit | Kind::Here(_))).enumerate();
    let moves: HashMap<usize, usize> = counted
        .filter_map(|(at, step)| if let Kind::Here(number) = step.kind { Some((number, at)) } else { None })
        .collect();
    let mut marker =
        Marker { sides, redline: Redline { paragraphs: vec![Vec::new()], ..Redline::default() }, is_spaced: false };
    let mut arrived = None;
    for Step { kind, tokens, is_moved } in steps {
        let kept = if *is_moved { (Mark::MovedHere, arrived) } else { (Mark::Same, None) };
        match kind {
            Kind::Same if tokens[1].is_empty() => {}
            Kind::Same => marker.stretch(1, tokens, kept),
            Kind::Edit => marker.edit(tokens, kept),
            Kind::Away(number) => marker.stretch(0, tokens, (Mark::MovedAway, Some(moves[number]))),
            Kind::Here(_) => arrived = Some(marker.change(tokens, true)),
        }
    }
    marker.write(sides[1].gap(sides[1].tokens.len()), (Mark::Same, None));
    marker.redline.paragraphs.retain(|runs| !runs.is_empty());
    marker.redline
}

/// How firmly a gap parts two tokens.
fn strength(gap: &str) -> (bool, bool) {
    (gap.contains('\n') || !gap.trim().is_empty(), gap.is_empty())
}

impl Marker<'_> {
    fn write(&mut self, text: &str, (mark, change): (Mark, Option<usize>)) {
        for (at, line) in text.split('\n').enumerate() {
            self.redline.paragraphs.extend((at > 0).then(Vec::new));
            let runs = self.redline.paragraphs.last_mut().expect("it begins with one");
            match runs.last_mut() {
                Some(last) if (last.mark, last.change) == (mark, change) => last.text += line,
                _ if line.is_empty() => {}
                _ => runs.push(Run { mark, text: line.into(), change }),
            }
        }
    }

    /// One side's tokens, with the gap before them.
    fn stretch(&mut self, side: usize, tokens: &Pair, marked: (Mark, Option<usize>)) {
        if !std::mem::take(&mut self.is_spaced) {
            self.write(self.sides[side].gap(tokens[side].start), marked);
        }
        self.write(self.sides[side].words(&tokens[side]), marked);
    }

    /// The one that the new text has there.
    fn gap(&mut self, tokens: &Pair, marked: (Mark, Option<usize>)) {
        if !std::mem::take(&mut self.is_spaced) {
            self.write(self.sides[1].gap(tokens[1].start), marked);
        }
    }

    fn change(&mut self, tokens: &Pair, is_move: bool) -> usize {
        let words = |side: usize| self.sides[side].words(&tokens[side]).replace('\n', " ");
        let at = [0, 1].map(|side| self.sides[side].place(&tokens[side]));
        self.redline.changes.push(Change { is_move, removed: words(usize::from(is_move)), added: words(1), at });
        self.redline.changes.len() - 1
    }

    fn edit(&mut self, tokens: &Pair, kept: (Mark, Option<usize>)) {
        let change = Some(self.change(tokens, false));
        let marks =
            [(if kept.0 == Mark::Same { Mark::Removed } else { Mark::RemovedInMove }, change), (Mark::Added, change)];
        let sides = self.sides;
        let Some(side) = [0, 1].into_iter().find(|side| tokens[1 - side].is_empty()) else {
            self.gap(tokens, kept);
            return [0, 1].into_iter().for_each(|side| self.write(sides[side].words(&tokens[side]), marks[side]));
        };
        // Words that are only added or only removed have two gaps, where the other text has one. They take along the one
        // before them, unless that is the one which stays.
        let (after, other) = (sides[side].gap(tokens[side].end), sides[1 - side].gap(tokens[1 - side].start));
        if strength(after) == strength(other) || strength(sides[side].gap(tokens[side].start)) != strength(other) {
            return self.stretch(side, tokens, marks[side]);
        }
        self.gap(tokens, kept);
        self.write(sides[side].words(&tokens[side]), marks[side]);
        self.write(after, marks[side]);
        self.is_spaced = true;
    }
}
