//! What a typed search adds to BM25: its conditions, the value that it is, and the names of files.

use std::collections::{HashMap, HashSet};

use crate::analysis::{Kind, Word};
use crate::bm25::{distinct_words, find, idf, is_common};
use crate::query::Condition;
use crate::{Names, PartKey, Query, View};

/// What a word of a name, or one that completes a prefix, counts for beside its idf. One in the text gets about as much.
const WEIGHT: f32 = 0.5;

/// For each slot, whether it holds any of the words.
pub(crate) fn holders<'a>(view: &View, words: impl Iterator<Item = (&'a String, Kind)>) -> Vec<bool> {
    let (mut holds, mut matches) = (vec![false; view.slot_count()], Vec::new());
    for (text, kind) in words {
        find(view, &Word::new(text.clone(), kind), &mut matches);
        for ((_, slots), matches) in view.segments().zip(&matches) {
            matches.iter().for_each(|found| holds[slots.start + found.passage as usize] = true);
        }
    }
    holds
}

fn intersect(mut one: Vec<bool>, other: Vec<bool>) -> Vec<bool> {
    one.iter_mut().zip(other).for_each(|(one, other)| *one &= other);
    one
}

fn may_meet(view: &View, condition: &Condition, names: &Names, scores: &mut [f32]) -> Vec<bool> {
    let whole = &condition.words[..condition.words.len() - usize::from(condition.completions.is_some())];
    let completed =
        condition.completions.as_ref().map(|words| holders(view, words.iter().map(|word| (word, Kind::Plain))));
    if let Some(completed) = &completed {
        let weight = WEIGHT * idf(completed.iter().filter(|holds| **holds).count(), view.passage_count());
        scores.iter_mut().zip(completed).filter(|(_, holds)| **holds).for_each(|(score, _)| *score += weight);
    }
    let each = whole.iter().map(|(word, kind)| holders(view, [(word, *kind)].into_iter()));
    let mut may = each.chain(completed).reduce(intersect).unwrap_or_default();
    let named: HashSet<PartKey> =
        names.files.iter().filter(|(_, name)| condition.is_met_by(&name.words)).map(|(part, _)| *part).collect();
    view.parts().filter(|(part, _)| named.contains(part)).for_each(|(_, slots)| may[slots.start] = true);
    may
}

/// The slots that may be results, unless all may. Each of them gets a score.
pub(crate) fn candidates(view: &View, query: &Query, names: &Names, scores: &mut [f32]) -> Option<Vec<bool>> {
    let met = query.conditions.iter().map(|condition| may_meet(view, condition, names, scores)).reduce(intersect);
    let by_value = || {
        let mut holds = holders(view, query.values.iter().map(|value| (value, Kind::Value)));
        let named: HashSet<&PartKey> =
            query.values.iter().filter_map(|value| names.parts.get(value)).flatten().collect();
        view.parts().filter(|(part, _)| named.contains(part)).for_each(|(_, slots)| holds[slots.start] = true);
        Some(holds).filter(|holds| holds.contains(&true))
    };
    let candidates = met.or_else(|| (!query.values.is_empty()).then(by_value)?)?;
    scores.iter_mut().zip(&candidates).for_each(|(score, may)| *score = if *may { score.max(1e-3) } else { 0.0 });
    Some(candidates)
}

/// A word of a part's name counts for its first passage, and for each that another word has found.
pub(crate) fn add_names(view: &View, query: &Query, names: &Names, scores: &mut [f32]) {
    let mut bonuses: HashMap<PartKey, f32> = HashMap::new();
    let mut admitted: Option<HashSet<PartKey>> = None;
    for word in distinct_words(&query.text).iter().filter(|word| word.kind != Kind::Name && !is_common(view, word)) {
        let Some(parts) = names.parts.get(&word.text) else { continue };
        let admitted = admitted.get_or_insert_with(|| view.parts().map(|(part, _)| part).collect());
        let parts: Vec<&PartKey> = parts.iter().filter(|part| admitted.contains(part)).collect();
        let weight = WEIGHT * idf(parts.len(), admitted.len());
        parts.into_iter().for_each(|part| *bonuses.entry(*part).or_default() += weight);
    }
    for (part, slots) in view.parts().filter(|_| !bonuses.is_empty()) {
        if let Some(bonus) = bonuses.get(&part) {
            let found = scores[slots].iter_mut().enumerate().filter(|(at, score)| *at == 0 || **score > 0.0);
            found.for_each(|(_, score)| *score += bonus);
        }
    }
}
