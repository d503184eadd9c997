//! A query's cosines with the admitted passages: rough ones for all, and exact ones on demand.

use crate::vector::{round, stretch};
use crate::{DIMENSIONS, View, dot};

/// A sketch counts in units of this many steps.
const STEPS_IN_A_UNIT: f32 = 16.0;
/// The middle of the steps that a sketch gives as 0.
const LOWEST_UNIT: f32 = -120.5;
/// A rough cosine is taken to be within this many standard deviations of the exact one.
const DEVIATIONS: f32 = 4.0;
/// An exact cosine rounds the query to this many steps, few enough for sums of 32 bits.
const QUERY_STEPS: i16 = 4095;
const _: () = assert!(DIMENSIONS * QUERY_STEPS as usize * 1027 <= i32::MAX as usize);

pub(crate) struct Cosines<'a> {
    view: &'a View<'a>,
    steps: [i16; DIMENSIONS],
    scale: f32,
    /// By the sketch in each slot: NaN unless it is admitted and has a vector.
    pub(crate) rough: Vec<f32>,
    /// How far a rough cosine may be from the exact one.
    pub(crate) doubt: f32,
}

impl<'a> Cosines<'a> {
    /// `None` if `query` has no direction.
    pub(crate) fn scan(view: &'a View<'a>, query: &[f32]) -> Option<Self> {
        let (short, short_scale) = round(&stretch(query, i8::MAX.into())?);
        let offset = LOWEST_UNIT * short.iter().map(|&step| f32::from(step)).sum::<f32>();
        let short = short.map(|step| step as i8);

        let mut rough = vec![f32::NAN; view.slot_count()];
        let mut largest_step = 0.0;
        for (vectors, passages, first_slot) in view.vectors() {
            let cosines = &mut rough[first_slot..][..passages.len()];
            dot::scan(&short, &vectors.sketches[passages.clone()], cosines);
            let scales = &vectors.scales[passages];
            for (cosine, scale) in cosines.iter_mut().zip(scales) {
                *cosine = (*cosine * STEPS_IN_A_UNIT + offset) * short_scale * scale;
            }
            for &scale in scales {
                if scale > largest_step {
                    largest_step = scale;
                }
            }
        }
        // Each dimension's rounding error is spread evenly over a unit, and the query has length 1.
        let doubt = DEVIATIONS * STEPS_IN_A_UNIT * largest_step / 12_f32.sqrt();
        let (steps, scale) = round(&stretch(query, QUERY_STEPS)?);
        Some(Self { view, steps, scale, rough, doubt })
    }

    /// The cosine by all ten bits, if the slot has a vector.
    pub(crate) fn exact(&self, slot: usize) -> Option<f32> {
        if self.rough[slot].is_nan() {
            return None;
        }
        let (segment, passage) = self.view.place(slot);
        let eighths = segment.vectors.eighths(passage);
        let (product, squares) = (product(&self.steps, &eighths), product(&eighths, &eighths));
        Some((product as f32 / (squares as f32).sqrt() * self.scale).clamp(-1.0, 1.0))
    }
}

/// Nothing overflows here. Saying so lets a build that checks for it use SIMD too.
fn product(one: &[i16; DIMENSIONS], other: &[i16; DIMENSIONS]) -> i32 {
    let mut sum = 0_i32;
    for at in 0..DIMENSIONS {
        sum = sum.wrapping_add(i32::from(one[at]).wrapping_mul(other[at].into()));
    }
    sum
}
