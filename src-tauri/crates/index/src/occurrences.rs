//! Every place where a query stands in a text, and the parts that are worth reading for that.

use std::ops::Range;

use carrel_values::Value;

use crate::analysis::{Kind, normalize, written};
use crate::exact::holders;
use crate::query::{Condition, plain_words};
use crate::{PartKey, Query, View};

/// The amounts, dates and account numbers of a text, in bytes of the text as it is written.
pub fn values(text: &str) -> Vec<Value> {
    // Where each character begins in the normal text, and in the written one.
    let (mut normal, mut starts) = (String::new(), Vec::new());
    for (at, character) in text.char_indices() {
        starts.push((normal.len(), at));
        normal += &normalize(if character == '\n' { " " } else { &text[at..at + character.len_utf8()] });
    }
    let back =
        |at: usize| starts.get(starts.partition_point(|(start, _)| *start < at)).map_or(text.len(), |(_, at)| *at);
    let placed = |Value { range, key }| Value { range: back(range.start)..back(range.end), key };
    carrel_values::find(&normal).into_iter().map(placed).collect()
}

fn located(text: &str) -> (Vec<(String, Kind)>, Vec<Range<usize>>) {
    let plain = |word: &str| match word.is_ascii() {
        true => vec![(word.to_ascii_lowercase().replace(',', ""), Kind::Plain)],
        false => plain_words(word),
    };
    written(text)
        .into_iter()
        .flat_map(|range| plain(&text[range.clone()]).into_iter().map(move |word| (word, range.clone())))
        .unzip()
}

fn places(condition: &Condition, words: &[(String, Kind)], ranges: &[Range<usize>]) -> Vec<Range<usize>> {
    let (length, mut at, mut found) = (condition.words.len(), 0, Vec::new());
    while let Some(row) = words.get(at..at + length) {
        let is_met = condition.is_met_by(row);
        found.extend(is_met.then(|| ranges[at].start..ranges[at + length - 1].end));
        at += if is_met { length } else { 1 };
    }
    found
}

impl Query {
    /// Whether it has no word and no value.
    pub fn is_empty(&self) -> bool {
        self.conditions.is_empty() && self.values.is_empty()
    }

    /// For each text, the bytes at which one of its conditions is met, or its value stands. There are none unless the
    /// texts together meet every condition.
    pub fn occurrences(&self, texts: &[&str]) -> Vec<Vec<Range<usize>>> {
        let mut is_met = vec![false; self.conditions.len()];
        let of = |text: &&str| {
            let mut found = Vec::new();
            if self.has_conditions() {
                let (words, ranges) = located(text);
                for (condition, is_met) in self.conditions.iter().zip(&mut is_met) {
                    let places = places(condition, &words, &ranges);
                    *is_met |= !places.is_empty();
                    found.extend(places);
                }
            } else {
                found.extend(
                    values(text).into_iter().filter(|value| self.values.contains(&value.key)).map(|value| value.range),
                );
            }
            found.sort_by_key(|range| (range.start, usize::MAX - range.end));
            found.dedup_by(|next, kept| next.start < kept.end);
            found
        };
        let all = texts.iter().map(of).collect();
        if is_met.contains(&false) { vec![Vec::new(); texts.len()] } else { all }
    }
}

impl View<'_> {
    /// The parts that hold every word of a query's conditions, or its value. A phrase may run from one passage into the
    /// next. The index lacks a date that a line breaks, so any part may have one.
    pub fn parts_for(&self, query: &Query) -> Vec<PartKey> {
        let mut needed = Vec::new();
        for condition in &query.conditions {
            let whole = &condition.words[..condition.words.len() - usize::from(condition.prefix().is_some())];
            needed.extend(whole.iter().map(|(word, kind)| vec![(word, *kind)]));
            needed.extend(
                condition.completions.iter().map(|words| words.iter().map(|word| (word, Kind::Plain)).collect()),
            );
        }
        if !query.values.is_empty() && !query.values.iter().any(|value| value.contains('-')) {
            needed.push(query.values.iter().map(|value| (value, Kind::Value)).collect());
        }
        let mut parts = Vec::from_iter(self.parts());
        for any in needed {
            let holds = holders(self, any.into_iter());
            parts.retain(|(_, slots)| holds[slots.clone()].contains(&true));
        }
        parts.into_iter().map(|(part, _)| part).collect()
    }
}
