//! The admitted parts and their statistics: all that a search may depend on.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Mutex;

use crate::analysis::{Kind, Language, Languages, Term};
use crate::rice::Posting;
use crate::segment::Segment;
use crate::semantic::Cosines;
use crate::vector::Vectors;
use crate::{Hit, Names, PartKey, Query, bm25, exact, rank};

/// An [`Index`](crate::Index) as if it held only some of its parts.
///
/// Passages of the segments in use are numbered through, and such a number is a *slot*. Slots depend
/// on hidden parts and on the order of insertion, so no score or order may depend on a slot.
pub struct View<'a> {
    /// The segments that have an admitted part, each with its first slot.
    segments: Vec<(&'a Segment, usize)>,
    /// In the order of their slots.
    parts: Vec<Admitted>,
    /// Each stretch of admitted slots, within one segment.
    runs: Vec<Range<usize>>,
    /// The language in each slot: `ABSENT` unless it is admitted.
    slots: Vec<Language>,
    by_language: [usize; Language::COUNT],
    passages: usize,
    /// The sum of their windows' lengths.
    length: u64,
    /// How many passages hold a word, kept because `share` asks about the same ones many times.
    pub(crate) frequencies: Mutex<HashMap<(Kind, String), usize>>,
}

/// An admitted part and its passages.
struct Admitted {
    key: PartKey,
    slots: Range<u32>,
}

/// An admitted passage that holds a term.
pub(crate) struct Match {
    /// Its number in its segment.
    pub(crate) passage: u32,
    pub(crate) count: u8,
    pub(crate) language: Language,
}

impl<'a> View<'a> {
    /// Takes each segment with a flag for each of its parts, and the most flags that may be set.
    pub(crate) fn new(segments: impl Iterator<Item = (&'a Segment, Vec<bool>)>, most: usize) -> Self {
        let mut view = Self {
            segments: Vec::new(),
            parts: Vec::with_capacity(most),
            runs: Vec::new(),
            slots: Vec::new(),
            by_language: [0; Language::COUNT],
            passages: 0,
            length: 0,
            frequencies: Mutex::default(),
        };
        for (segment, chosen) in segments.filter(|(_, chosen)| chosen.contains(&true)) {
            let first = view.slots.len();
            view.segments.push((segment, first));
            view.slots.resize(first + segment.len(), Language::ABSENT);
            let earlier_runs = view.runs.len();
            for (part, _) in segment.parts.iter().zip(chosen).filter(|&(_, chosen)| chosen) {
                let Range { start, end } = part.range();
                let slots = first + start..first + end;
                view.parts.push(Admitted { key: part.key, slots: slots.start as u32..slots.end as u32 });
                match view.runs[earlier_runs..].last_mut() {
                    Some(run) if run.end == slots.start => run.end = slots.end,
                    _ => view.runs.push(slots),
                }
            }
            for run in &view.runs[earlier_runs..] {
                let passages = run.start - first..run.end - first;
                let languages = &segment.terms.languages[passages.clone()];
                view.slots[run.clone()].copy_from_slice(languages);
                for chunk in languages.chunks(32) {
                    // Counting one language many times in a row would wait for each count before it.
                    if chunk.iter().fold(true, |same, &language| same & (language == chunk[0])) {
                        view.by_language[chunk[0].index()] += chunk.len();
                    } else {
                        chunk.iter().for_each(|language| view.by_language[language.index()] += 1);
                    }
                }
                view.passages += passages.len();
                for window in &segment.windows[passages] {
                    view.length = view.length.wrapping_add(window.length.into());
                }
            }
        }
        view
    }

    /// The number of passages in the admitted parts.
    pub fn passage_count(&self) -> usize {
        self.passages
    }

    /// The best `limit` passages, best first: by `words`, by `vector`, or by the mean of both.
    ///
    /// A passage that has no vector yet is scored by its words alone, and is returned only if one
    /// matches. A `vector` that [`pack_vector`](crate::pack_vector) would not accept counts as none.
    pub fn search(&self, words: Option<&str>, vector: Option<&[f32]>, limit: usize) -> Vec<Hit> {
        let bm25 = words.map(|words| bm25::scores(self, words));
        let cosines = vector.and_then(|vector| Cosines::scan(self, vector));
        rank::best(self, bm25.as_deref(), cosines.as_ref(), limit)
    }

    /// Like [`Self::search`] for what someone has typed, by its words too if `by_words`. Names count, and only passages
    /// that may meet its conditions are given. With conditions those are all given, as some may turn out not to.
    pub fn search_for(
        &self,
        query: &Query,
        by_words: bool,
        names: &Names,
        vector: Option<&[f32]>,
        limit: usize,
    ) -> Vec<Hit> {
        let mut bm25 = if by_words { bm25::scores(self, &query.text) } else { vec![0.0; self.slot_count()] };
        let mut cosines = vector.and_then(|vector| Cosines::scan(self, vector));
        exact::add_names(self, query, names, &mut bm25);
        let mut limit = limit;
        if (by_words || query.has_conditions())
            && let Some(candidates) = exact::candidates(self, query, names, &mut bm25)
        {
            let rough = cosines.iter_mut().flat_map(|cosines| &mut cosines.rough);
            rough.zip(&candidates).filter(|(_, may)| !**may).for_each(|(cosine, _)| *cosine = f32::NAN);
            limit = if query.has_conditions() { candidates.iter().filter(|may| **may).count() } else { limit };
        }
        rank::best(self, by_words.then_some(&bm25), cosines.as_ref(), limit)
    }

    /// The part of `text`'s terms that `passage` holds, from 0 to 1, each term weighted by its idf
    /// in this view. It is 0 when `text` has nothing but stop words.
    pub fn share(&self, text: &str, passage: &str) -> f32 {
        bm25::share(self, text, passage)
    }

    /// The parts that hold `word` in any of its inflections, each with the first passage that does.
    pub fn holders(&self, word: &str) -> BTreeMap<PartKey, u32> {
        let (mut holders, mut matches) = (BTreeMap::new(), Vec::new());
        if let Some(word) = crate::analysis::words(word).iter().find(|word| word.is_written()) {
            bm25::find(self, word, &mut matches);
        }
        for ((_, slots), matches) in self.segments().zip(&matches) {
            for (part, passage) in matches.iter().map(|found| self.name(slots.start + found.passage as usize)) {
                holders.entry(part).and_modify(|first| *first = passage.min(*first)).or_insert(passage);
            }
        }
        holders
    }

    /// Each admitted part that has passages, with their slots.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (PartKey, Range<usize>)> {
        let parts = self.parts.iter().filter(|part| !part.slots.is_empty());
        parts.map(|part| (part.key, part.slots.start as usize..part.slots.end as usize))
    }

    /// The segment of a slot, and its passage's number there.
    pub(crate) fn place(&self, slot: usize) -> (&'a Segment, usize) {
        let (segment, first) = self.segments[self.segments.partition_point(|&(_, first)| first <= slot) - 1];
        (segment, slot - first)
    }

    /// The part of an admitted slot, and its passage's ordinal there.
    pub(crate) fn name(&self, slot: usize) -> (PartKey, u32) {
        let part = &self.parts[self.parts.partition_point(|part| part.slots.end as usize <= slot)];
        (part.key, slot as u32 - part.slots.start)
    }

    /// Each stretch of admitted passages in a segment that has vectors, with its first slot.
    pub(crate) fn vectors(&self) -> impl Iterator<Item = (&'a Vectors, Range<usize>, usize)> {
        self.runs.iter().filter_map(|run| {
            let (segment, passage) = self.place(run.start);
            (!segment.vectors.is_empty()).then(|| (&segment.vectors, passage..passage + run.len(), run.start))
        })
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// Of the admitted passages' windows.
    pub(crate) fn mean_length(&self) -> f32 {
        self.length.max(1) as f32 / self.passages.max(1) as f32
    }

    /// The languages of the admitted passages, each with its number of passages.
    pub(crate) fn languages(&self) -> impl Iterator<Item = (Language, usize)> {
        Language::all().zip(self.by_language).filter(|&(_, passages)| passages > 0)
    }

    /// Each segment in use, with its slots.
    pub(crate) fn segments(&self) -> impl Iterator<Item = (&'a Segment, Range<usize>)> {
        self.segments.iter().map(|&(segment, first)| (segment, first..first + segment.len()))
    }

    /// Fills a list for each segment with its admitted passages that hold one of the `terms` and are
    /// in that term's languages, in order. Postings are read only here.
    pub(crate) fn find(&self, terms: &[(Term, Languages)], matches: &mut Vec<Vec<Match>>) {
        matches.resize_with(self.segments.len(), Vec::new);
        for ((segment, slots), matches) in self.segments().zip(matches) {
            let slots = &self.slots[slots];
            matches.clear();
            for &(term, languages) in terms {
                let Some(postings) = segment.terms.postings.find(term) else {
                    continue;
                };
                for Posting { passage, count } in postings {
                    let language = slots[passage as usize];
                    if languages.contains(language) {
                        matches.push(Match { passage, count, language });
                    }
                }
            }
            // A stable sort only merges the terms' lists, which are in order already.
            matches.sort_by_key(|found| found.passage);
        }
    }
}
