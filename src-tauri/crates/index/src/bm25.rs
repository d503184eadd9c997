//! BM25 and the share of a text that a passage holds, both with statistics from one view.

use std::collections::HashSet;
use std::sync::PoisonError;

use crate::analysis::{Kind, Language, Languages, Term, Word, words};
use crate::view::Match;
use crate::{View, window};

const K1: f32 = 1.2;
const B: f32 = 0.75;
/// What a word scores inside a compound, beside its idf. By itself it scores about twice that.
const PART: f32 = 0.25;

/// `share` reckons with this many more passages than there are. In a view of two or three, a word
/// that none holds would otherwise outweigh all the rest.
const UNSEEN_PASSAGES: usize = 10;

/// The BM25 score of each slot's window: 0 unless the passage is admitted and itself holds a word.
pub(crate) fn scores(view: &View, query: &str) -> Vec<f32> {
    let mut words = distinct_words(query);
    // A query such as "to be or not to be" has only its stop words to go by.
    if words.iter().all(|word| !word.is_written() || is_common(view, word)) {
        words.iter_mut().for_each(|word| word.stop = Languages::NONE);
    }
    let per_length = K1 * B / view.mean_length();
    let mut scores = vec![0.0; view.slot_count()];
    let mut holds_a_word = vec![false; view.slot_count()];
    let mut matches = Vec::new();
    // Each score is summed in the order of the query, so its rounding never varies.
    for word in words.iter().filter(|word| !is_common(view, word)) {
        let holding = find(view, word, &mut matches);
        add_compounds(view, word, &matches, &mut scores, &mut holds_a_word);
        let weight = weight(word) * idf(holding, view.passage_count());
        for ((segment, slots), matches) in view.segments().zip(&mut matches) {
            let (scores, holds_a_word) = (&mut scores[slots.clone()], &mut holds_a_word[slots]);
            matches.retain(|found| !word.stop.contains(found.language));
            matches.iter().for_each(|found| holds_a_word[found.passage as usize] = true);
            window::spread(&segment.windows, matches, |passage, halves| {
                let count = f32::from(halves) / 2.0;
                let damping = K1 * (1.0 - B) + per_length * segment.windows[passage].length as f32;
                scores[passage] += weight * count / (count + damping);
            });
        }
    }
    for (score, &holds) in scores.iter_mut().zip(&holds_a_word) {
        *score *= f32::from(u8::from(holds));
    }
    scores
}

/// Scores the passages that hold a word only as a part of a longer one. `whole` are those that hold it as it is.
fn add_compounds(view: &View, word: &Word, whole: &[Vec<Match>], scores: &mut [f32], holds_a_word: &mut [bool]) {
    let slots = |matches: &[Vec<Match>]| -> Vec<usize> {
        view.segments()
            .zip(matches)
            .flat_map(|((_, slots), matches)| matches.iter().map(move |found| slots.start + found.passage as usize))
            .collect()
    };
    let (mut found, mut matches) = (Vec::new(), Vec::new());
    let is_part = matches!(word.kind, Kind::Plain | Kind::Unaccented);
    for (language, _) in
        view.languages().filter(|(language, _)| is_part && language.compounds() && !word.stop.contains(*language))
    {
        let each = word.grams(language).into_iter().map(|gram| {
            view.find(&[(gram, Languages::from_iter([language]))], &mut matches);
            slots(&matches)
        });
        found.extend(
            each.reduce(|all, other| all.into_iter().filter(|slot| other.binary_search(slot).is_ok()).collect())
                .unwrap_or_default(),
        );
    }
    let whole = if found.is_empty() { Vec::new() } else { slots(whole) };
    found.retain(|slot| whole.binary_search(slot).is_err());
    let score = PART * weight(word) * idf(found.len() + whole.len(), view.passage_count());
    for slot in found {
        (scores[slot], holds_a_word[slot]) = (scores[slot] + score, true);
    }
}

pub(crate) fn share(view: &View, text: &str, passage: &str) -> f32 {
    let commonest = view.languages().max_by_key(|&(_, passages)| passages);
    let likely = commonest.map_or(Language::ENGLISH, |(language, _)| language);
    let passage_words = words(passage);
    let language = Language::detect(passage, &passage_words, likely).unwrap_or(likely);
    let terms: HashSet<Term> = passage_words.iter().map(|word| word.term(language)).collect();

    let (mut held, mut all) = (0.0, 0.0);
    for word in distinct_words(text) {
        // These reward a spelling, and a passage that spells otherwise lacks nothing.
        let is_bonus = matches!(word.kind, Kind::Name | Kind::Compound | Kind::Value);
        if is_bonus || word.stop.contains(language) || is_common(view, &word) {
            continue;
        }
        let passages = view.passage_count() + UNSEEN_PASSAGES;
        let weight = weight(&word) * idf(frequency(view, &word), passages);
        all += weight;
        if terms.contains(&word.term(language)) {
            held += weight;
        }
    }
    if all > 0.0 { held / all } else { 0.0 }
}

pub(crate) fn distinct_words(text: &str) -> Vec<Word> {
    let mut words = words(text);
    let is_alone = words.iter().filter(|word| word.is_written()).count() == 1;
    // The capital that opens a sentence says nothing of a name.
    words.retain(|word| word.kind != Kind::Name || word.marked || is_alone);
    for word in words.iter_mut().filter(|word| word.marked && word.text != "i") {
        word.stop = Languages::NONE;
    }
    let mut seen = HashSet::new();
    words.retain(|word| seen.insert((word.kind, word.text.clone())));
    words
}

fn weight(word: &Word) -> f32 {
    match word.kind {
        Kind::Plain | Kind::Code | Kind::Character | Kind::Value => 1.0,
        Kind::Accented | Kind::Unaccented | Kind::Compound | Kind::Pair => 0.5,
        Kind::Name => 0.2,
    }
}

/// Whether `word` is a stop word for most of the view. Otherwise it is one only for the passages
/// of its own languages: `die` still finds English passages beside a few German ones.
pub(crate) fn is_common(view: &View, word: &Word) -> bool {
    let stopping = view.languages().filter(|&(language, _)| word.stop.contains(language));
    stopping.map(|(_, passages)| passages).sum::<usize>() * 2 > view.passage_count()
}

/// Fills `matches` with the passages that hold `word`, as each one's own language stems it, and counts them.
pub(crate) fn find(view: &View, word: &Word, matches: &mut Vec<Vec<Match>>) -> usize {
    let mut stems: Vec<_> = view.languages().map(|(l, _)| (word.term(l), l)).collect();
    stems.sort_unstable_by_key(|&(term, _)| term);
    let same = stems.chunk_by(|a, b| a.0 == b.0);
    let terms: Vec<_> = same.map(|same| (same[0].0, same.iter().map(|&(_, language)| language).collect())).collect();
    view.find(&terms, matches);
    matches.iter().map(Vec::len).sum()
}

fn frequency(view: &View, word: &Word) -> usize {
    let mut known = view.frequencies.lock().unwrap_or_else(PoisonError::into_inner);
    *known.entry((word.kind, word.text.clone())).or_insert_with(|| find(view, word, &mut Vec::new()))
}

/// Lucene's form, which stays above zero however common the term is.
pub(crate) fn idf(holding: usize, passages: usize) -> f32 {
    (((passages - holding) as f32 + 0.5) / (holding as f32 + 0.5)).ln_1p()
}
