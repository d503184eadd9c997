//! Some parts that share one inverted file. Its postings never change: a removed part is only
//! marked, and is left out when the segment is next merged.

use std::ops::Range;

use crate::PartKey;
use crate::analysis::TERM_BYTES;
use crate::blob::Terms;
use crate::postings::PostingsWriter;
use crate::rice::Posting;
use crate::vector::{Record, Vectors};
use crate::window::{Window, windows};

const SOURCE_BITS: usize = 10;
const _: () = assert!(8 * TERM_BYTES + SOURCE_BITS <= 64);

pub(crate) struct Part {
    pub(crate) key: PartKey,
    /// Of the blob that its terms came from.
    pub(crate) checksum: u64,
    /// Its passages' numbers in the segment. Empty once it is removed.
    pub(crate) passages: Range<u32>,
}

impl Part {
    pub(crate) fn range(&self) -> Range<usize> {
        self.passages.start as usize..self.passages.end as usize
    }
}

#[derive(Default)]
pub(crate) struct Segment {
    pub(crate) parts: Vec<Part>,
    pub(crate) terms: Terms,
    pub(crate) windows: Vec<Window>,
    pub(crate) vectors: Vectors,
    /// The passages of parts that are not removed.
    pub(crate) live: usize,
    /// It is a group of a load, and waits for the others.
    pub(crate) is_loose: bool,
}

impl Segment {
    /// The most segments that one merge takes.
    pub(crate) const MOST_SOURCES: usize = 1 << SOURCE_BITS;

    /// `parts` cover the passages in order.
    pub(crate) fn new(parts: Vec<Part>, terms: Terms, vectors: Vectors) -> Self {
        Self {
            windows: windows(&parts, &terms.lengths),
            live: terms.lengths.len(),
            parts,
            terms,
            vectors,
            is_loose: false,
        }
    }

    /// Passages, removed ones included.
    pub(crate) fn len(&self) -> usize {
        self.terms.lengths.len()
    }

    #[cfg(test)]
    pub(crate) fn heap_bytes(&self) -> usize {
        self.parts.capacity() * size_of::<Part>()
            + self.windows.capacity() * size_of::<Window>()
            + self.vectors.heap_bytes()
            + self.terms.languages.capacity()
            + self.terms.lengths.capacity() * size_of::<u16>()
            + self.terms.postings.heap_bytes()
    }

    /// Gives the first passages of the part at `position` these vectors, and the rest none.
    pub(crate) fn set_vectors(&mut self, position: usize, records: &[Record]) {
        if self.vectors.is_empty() && !records.is_empty() {
            self.vectors = Vectors::with_capacity(self.len());
            self.vectors.pad(self.len());
        }
        if !self.vectors.is_empty() {
            self.vectors.set(self.parts[position].range(), records);
        }
    }

    pub(crate) fn remove(&mut self, position: usize) {
        self.set_vectors(position, &[]);
        let part = &mut self.parts[position];
        self.live -= part.passages.len();
        part.passages = 0..0;
    }

    /// One segment with the live parts of all `sources`.
    pub(crate) fn merge(mut sources: Vec<Self>) -> Self {
        if matches!(&sources[..], [only] if only.live == only.len()) {
            return sources.remove(0);
        }
        let live = sources.iter().map(|source| source.live).sum();
        let mut parts = Vec::with_capacity(sources.iter().map(|source| source.parts.len()).sum());
        let mut languages = Vec::with_capacity(live);
        let mut lengths = Vec::with_capacity(live);
        let has_vectors = sources.iter().any(|source| !source.vectors.is_empty());
        let mut vectors = Vectors::with_capacity(if has_vectors { live } else { 0 });
        let mut renumbered = Vec::new();
        for source in &mut sources {
            let mut numbers = vec![None; source.len()];
            for part in source.parts.drain(..).filter(|part| !part.passages.is_empty()) {
                let start = lengths.len() as u32;
                languages.extend_from_slice(&source.terms.languages[part.range()]);
                lengths.extend_from_slice(&source.terms.lengths[part.range()]);
                if has_vectors {
                    vectors.extend(&source.vectors, part.range());
                    vectors.pad(lengths.len());
                }
                for (number, new) in numbers[part.range()].iter_mut().zip(start..) {
                    *number = Some(new);
                }
                parts.push(Part { passages: start..lengths.len() as u32, ..part });
            }
            source.vectors = Vectors::default();
            renumbered.push(numbers);
        }

        // Each term with the number of its source. Sorted, they tell whose entry comes next.
        let mut turns: Vec<u64> = Vec::new();
        for (number, source) in (0..).zip(&sources) {
            turns.extend(source.terms.postings.entries().map(|(term, _)| term << SOURCE_BITS | number));
        }
        turns.sort_unstable();
        let mut entries: Vec<_> = sources.iter().map(|s| s.terms.postings.entries()).collect();
        let mut writer = PostingsWriter::default();
        let mut merged = Vec::new();
        for same in turns.chunk_by(|a, b| a >> SOURCE_BITS == b >> SOURCE_BITS) {
            merged.clear();
            for source in same.iter().map(|&turn| turn as usize % Self::MOST_SOURCES) {
                let (_, postings) = entries[source].next().expect("each turn is an entry");
                merged.extend(postings.filter_map(|Posting { passage, count }| {
                    Some(Posting { passage: renumbered[source][passage as usize]?, count })
                }));
            }
            writer.push(same[0] >> SOURCE_BITS, &merged);
        }
        Self::new(parts, Terms { languages, lengths, postings: writer.finish() }, vectors)
    }
}
