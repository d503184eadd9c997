//! Scales both scores for one query, averages them, and picks the best passages.

use crate::semantic::Cosines;
use crate::{PartKey, View};

/// Cosines are spread over at least this range, or the worse of two like passages would score zero.
const LEAST_COSINE_RANGE: f32 = 0.1;

/// A passage that a search found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The part that holds it.
    pub part: PartKey,
    /// Its ordinal in that part, from zero.
    pub passage: u32,
    /// From 0 to 1, relative to the other admitted passages for this query alone.
    pub score: f32,
    /// Its cosine with the query, when both have a vector.
    pub cosine: Option<f32>,
}

/// Scores are by slot. Slots that are not admitted hold 0 in `bm25` and NaN in `cosines`, which move
/// neither scale.
///
/// Rough cosines only choose the contenders, by thresholds that no order of slots can move. Every
/// figure that is returned comes from exact ones.
pub(crate) fn best(view: &View, bm25: Option<&[f32]>, cosines: Option<&Cosines>, limit: usize) -> Vec<Hit> {
    let limit = limit.min(view.passage_count());
    if limit == 0 {
        return Vec::new();
    }
    let top_bm25 = extremes(bm25.unwrap_or_default()).1.max(f32::MIN_POSITIVE);
    let (least_cosine, top_cosine) = cosines.map_or((0.0, 0.0), exact_extremes);
    let range = (top_cosine - least_cosine).max(LEAST_COSINE_RANGE);
    let semantic_weight = if bm25.is_some() { 0.5 } else { 1.0 };
    // NaN stands for no vector, and for no score.
    let score = move |bm25: f32, cosine: f32| {
        let (keyword, semantic) = (bm25 / top_bm25, 1.0 - (top_cosine - cosine) / range);
        let alone = if keyword > 0.0 { keyword } else { f32::NAN };
        if cosine.is_nan() { alone } else { (keyword + semantic) * semantic_weight }
    };

    let mut rough = bm25.map_or_else(|| vec![0.0; view.slot_count()], <[f32]>::to_vec);
    match cosines {
        Some(cosines) => {
            for (rough, &cosine) in rough.iter_mut().zip(&cosines.rough) {
                *rough = score(*rough, cosine);
            }
        }
        None => rough.iter_mut().for_each(|rough| *rough = score(*rough, f32::NAN)),
    }
    let exact = |slot: usize| {
        let cosine = cosines.and_then(|cosines| cosines.exact(slot));
        let score = score(bm25.map_or(0.0, |scores| scores[slot]), cosine.unwrap_or(f32::NAN)).clamp(0.0, 1.0);
        let (part, passage) = view.name(slot);
        Hit { part, passage, score, cosine }
    };
    // The leaders' exact scores set the bar. Their rough ones would set it too high, as luck made some of them lead.
    let lead = nth_greatest(&rough, 2 * limit);
    let mut hits: Vec<Hit> = slots_where(&rough, move |score| score >= lead).into_iter().map(exact).collect();
    if let Some(cosines) = cosines {
        let bar = nth_greatest(&hits.iter().map(|hit| hit.score).collect::<Vec<_>>(), limit);
        let least = bar - cosines.doubt / range * semantic_weight;
        hits.extend(slots_where(&rough, move |score| (least..lead).contains(&score)).into_iter().map(exact));
    }

    // Ties go by key and ordinal, which no other part can influence.
    let order = |a: &Hit, b: &Hit| b.score.total_cmp(&a.score).then((a.part, a.passage).cmp(&(b.part, b.passage)));
    if hits.len() > limit {
        hits.select_nth_unstable_by(limit, order);
        hits.truncate(limit);
    }
    hits.sort_unstable_by(order);
    hits
}

fn exact_extremes(cosines: &Cosines) -> (f32, f32) {
    let beyond = |low: f32, high: f32| {
        let outer = slots_where(&cosines.rough, move |cosine| cosine <= low || cosine >= high);
        extremes(&outer.into_iter().filter_map(|slot| cosines.exact(slot)).collect::<Vec<_>>())
    };
    let (low, high) = extremes(&cosines.rough);
    let (least, most) = beyond(low, high);
    beyond(low.max(least + cosines.doubt), high.min(most - cosines.doubt))
}

/// Few are wanted, so whole chunks are passed over with SIMD.
fn slots_where(values: &[f32], is_wanted: impl Fn(f32) -> bool) -> Vec<usize> {
    let mut slots = Vec::new();
    let mut look = |first: usize, values: &[f32]| {
        slots.extend((first..).zip(values).filter(|&(_, &value)| is_wanted(value)).map(|(slot, _)| slot));
    };
    let (chunks, rest) = values.as_chunks::<32>();
    for (at, chunk) in chunks.iter().enumerate() {
        let mut any = false;
        for &value in chunk {
            any |= is_wanted(value);
        }
        if any {
            look(at * chunk.len(), chunk);
        }
    }
    look(values.len() - rest.len(), rest);
    slots
}

/// The least and the greatest value that is not NaN. Separate lanes let the compiler use SIMD.
fn extremes(values: &[f32]) -> (f32, f32) {
    let (mut least, mut most) = ([f32::INFINITY; 16], [f32::NEG_INFINITY; 16]);
    for chunk in values.chunks(16) {
        for ((least, most), &value) in least.iter_mut().zip(&mut most).zip(chunk) {
            *least = if value < *least { value } else { *least };
            *most = if value > *most { value } else { *most };
        }
    }
    (least.into_iter().fold(f32::INFINITY, f32::min), most.into_iter().fold(f32::NEG_INFINITY, f32::max))
}

/// The `n`th greatest value that is not NaN, or minus infinity if there are fewer. Their order does not matter.
fn nth_greatest(values: &[f32], n: usize) -> f32 {
    let cut = |kept: &mut Vec<f32>| {
        let nth = *kept.select_nth_unstable_by(n - 1, |a, b| b.total_cmp(a)).1;
        kept.truncate(n);
        nth
    };
    let (mut kept, mut least) = (Vec::with_capacity(2 * n), f32::NEG_INFINITY);
    for &value in values {
        if value > least {
            kept.push(value);
            if kept.len() == 2 * n {
                least = cut(&mut kept);
            }
        }
    }
    if kept.len() < n { least } else { cut(&mut kept) }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn the_nth_greatest_is_that_of_a_full_sort_whatever_the_order_and_the_gaps() {
        let rng = &mut StdRng::seed_from_u64(8);
        for length in 0..300 {
            let sorted: Vec<f32> = (0..length).rev().map(|value| (value / 3) as f32).collect();
            let mut values = [sorted.clone(), vec![f32::NAN; 50]].concat();
            values.shuffle(rng);
            assert_eq!(nth_greatest(&values, 20), sorted.get(19).copied().unwrap_or(f32::NEG_INFINITY));
        }
    }
}
