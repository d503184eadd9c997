//! Adding and removing parts.
//!
//! Parts that arrive together are a segment, and segments of like size are merged. So many small parts
//! end up as compact as a few large ones, and no update rewrites more than a bounded share.

use std::collections::{BTreeMap, HashMap};
use std::mem::take;

use foldhash::fast::RandomState;

use crate::blob::Blob;
use crate::segment::{Part, Segment};
use crate::{Corrupt, PartKey, View, vector};

/// This many segments of one size class become one of the next.
const FAN: usize = 4;
/// A segment of this many passages is merged no further, which bounds the pause of an update.
const FULL: usize = 1 << 16;

/// The terms and vectors of every part in a workspace.
#[derive(Default)]
pub struct Index {
    /// An empty segment is a free place; the others keep their positions.
    segments: Vec<Segment>,
    places: HashMap<PartKey, Place, RandomState>,
}

#[derive(Clone, Copy)]
struct Place {
    segment: u32,
    part: u32,
}

impl Index {
    /// Adds or replaces a part, given its [`pack_terms`](crate::pack_terms) blob and its
    /// [`pack_vector`](crate::pack_vector) records end to end.
    ///
    /// `vectors` may cover only the first passages, or none. Calling again with the same terms and
    /// more vectors is cheap, as the postings stay where they are.
    ///
    /// # Errors
    ///
    /// If either blob is damaged, or the terms are of another version. The part is then absent.
    pub fn insert(&mut self, part: PartKey, terms: &[u8], vectors: &[u8]) -> Result<(), Corrupt> {
        self.insert_all([(part, terms, vectors)]).remove(0).map(drop)
    }

    /// Does what [`insert`](Self::insert) does for each part, but merges their postings once, which
    /// is several times quicker. Gives each part's number of passages, or why it is absent.
    pub fn insert_all<'a>(
        &mut self,
        parts: impl IntoIterator<Item = (PartKey, &'a [u8], &'a [u8])>,
    ) -> Vec<Result<usize, Corrupt>> {
        let outcomes = self.insert_some(parts);
        self.merge_loose();
        outcomes
    }

    /// The same, for all but the last group of a large load. Its groups are merged many at a time, and searches are
    /// slower until the last is in.
    pub fn insert_some<'a>(
        &mut self,
        parts: impl IntoIterator<Item = (PartKey, &'a [u8], &'a [u8])>,
    ) -> Vec<Result<usize, Corrupt>> {
        let mut new = BTreeMap::new();
        let mut outcomes = Vec::new();
        for (key, terms, vectors) in parts {
            new.remove(&key);
            outcomes.push(self.replace(key, terms, vectors, &mut new).inspect_err(|_| self.remove(key)));
            if new.len() == Segment::MOST_SOURCES {
                self.add_loose(Segment::merge(take(&mut new).into_values().collect()));
            }
        }
        self.add_loose(Segment::merge(new.into_values().collect()));
        outcomes
    }

    fn add_loose(&mut self, segment: Segment) {
        self.place(Segment { is_loose: true, ..segment });
        let loose = Vec::from_iter(self.segments.iter().filter(|segment| segment.is_loose).map(Segment::len));
        if loose.iter().sum::<usize>() >= 2 * FULL || loose.len() == Segment::MOST_SOURCES {
            self.merge_loose();
        }
    }

    fn merge_loose(&mut self) {
        let loose = self.segments.iter_mut().filter(|segment| segment.is_loose).map(take).collect();
        self.add(Segment { is_loose: false, ..Segment::merge(loose) });
    }

    /// A part with new terms is taken out, and its new segment is put into `new`.
    fn replace(
        &mut self,
        key: PartKey,
        terms: &[u8],
        vectors: &[u8],
        new: &mut BTreeMap<PartKey, Segment>,
    ) -> Result<usize, Corrupt> {
        let blob = Blob::open(terms)?;
        if let Some(place) = self.places.get(&key) {
            let (segment, position) = (&mut self.segments[place.segment as usize], place.part as usize);
            let Part { checksum, ref passages, .. } = segment.parts[position];
            if checksum == blob.checksum {
                let count = passages.len();
                segment.set_vectors(position, vector::parse(vectors, count)?);
                return Ok(count);
            }
        }
        let terms = blob.terms().ok_or(Corrupt::Terms)?;
        let live = terms.lengths.len();
        let part = Part { key, checksum: blob.checksum, passages: 0..u32::try_from(live).map_err(|_| Corrupt::Terms)? };
        let mut segment = Segment::new(vec![part], terms, Default::default());
        segment.set_vectors(0, vector::parse(vectors, live)?);
        self.remove(key);
        new.insert(key, segment);
        Ok(live)
    }

    /// Removes a part, if it is there.
    pub fn remove(&mut self, part: PartKey) {
        let Some(place) = self.places.remove(&part) else {
            return;
        };
        let segment = &mut self.segments[place.segment as usize];
        segment.remove(place.part as usize);
        // Rewriting only after a quarter has gone keeps the cost of each removal constant on average.
        if segment.live * 4 <= segment.len() * 3 {
            let rest = Segment::merge(vec![take(segment)]);
            self.add(rest);
        }
    }

    pub(crate) fn add(&mut self, mut segment: Segment) {
        while let Some(class) = size_class(&segment) {
            let is_peer = |other: &Segment| size_class(other) == Some(class);
            if self.segments.iter().filter(|other| is_peer(other)).count() + 1 < FAN {
                break;
            }
            let peers = self.segments.iter_mut().filter(|other| is_peer(other)).map(take);
            segment = Segment::merge(peers.chain([segment]).collect());
        }
        self.place(segment);
    }

    fn place(&mut self, segment: Segment) {
        if segment.live == 0 {
            return;
        }
        let free = self.segments.iter().position(|other| other.live == 0).unwrap_or_else(|| {
            self.segments.push(Segment::default());
            self.segments.len() - 1
        });
        for (position, part) in (0..).zip(&segment.parts) {
            self.places.insert(part.key, Place { segment: free as u32, part: position });
        }
        self.segments[free] = segment;
    }

    /// The index as if it held the `admitted` parts alone. Their order does not matter, and
    /// repeated or unknown keys are ignored.
    pub fn within(&self, admitted: &[PartKey]) -> View<'_> {
        let mut chosen: Vec<_> = self.segments.iter().map(|s| vec![false; s.parts.len()]).collect();
        let mut next = Place { segment: 0, part: 0 };
        for &key in admitted {
            // Keys mostly come in the order in which their parts lie, which spares a look-up that misses the cache.
            let guess = self.segments.get(next.segment as usize).and_then(|s| s.parts.get(next.part as usize));
            let is_next = guess.is_some_and(|part| part.key == key && !part.passages.is_empty());
            if let Some(place) = if is_next { Some(next) } else { self.places.get(&key).copied() } {
                chosen[place.segment as usize][place.part as usize] = true;
                next = Place { part: place.part + 1, ..place };
            }
        }
        View::new(self.segments.iter().zip(chosen), admitted.len())
    }
}

fn size_class(segment: &Segment) -> Option<u32> {
    ((1..FULL).contains(&segment.len()) && !segment.is_loose).then(|| segment.len().ilog(FAN))
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::{DIMENSIONS, VECTOR_BYTES, pack_terms, pack_vector};

    /// The memory that an index has asked for, without the allocator's own overhead.
    fn heap_bytes(index: &Index) -> usize {
        // The table keeps an eighth of its buckets free, and has a control byte for each.
        let places = index.places.capacity() * 8 / 7 * (size_of::<(PartKey, Place)>() + 1);
        places + index.segments.iter().map(Segment::heap_bytes).sum::<usize>()
    }

    #[test]
    fn small_parts_pack_nearly_as_well_as_large_ones_and_removal_frees_them() {
        let rng = &mut StdRng::seed_from_u64(6);
        let mut word = || format!("w{}", 20_000f32.powf(rng.random()) as u32);
        let texts: Vec<_> = (0..1024).map(|_| [(); 100].map(|()| word()).join(" ")).collect();
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        for size in [1, 256] {
            let mut index = Index::default();
            let vectors = pack_vector(&[0.5; DIMENSIONS]).repeat(size);
            for (part, passages) in (0..).zip(texts.chunks(size)) {
                index.insert(part, &pack_terms(passages), &vectors).unwrap();
            }
            let full = heap_bytes(&index);
            assert!((VECTOR_BYTES..1000).contains(&(full / texts.len())));
            (0..1024 * 3 / 4 / size).for_each(|part| index.remove(part as i64));
            assert!(heap_bytes(&index) < full / 2);
        }
    }
}
