//! Vectors as they are stored, and as a segment holds them.
//!
//! Each dimension has ten bits, as eight leave two or three in a hundred of the nearest passages out
//! of order. In memory the top four lie apart from the rest, so that a scan reads those alone.

use std::iter::repeat;
use std::ops::Range;

use crate::Corrupt;
use crate::dot::{HALF, Sketch};

/// The length of the embedder's vectors.
pub const DIMENSIONS: usize = 384;

/// The length of one packed vector. A part's vectors are such records end to end.
pub const VECTOR_BYTES: usize = size_of::<Coarse>() + size_of::<Fine>();

const QUARTER: usize = DIMENSIONS / 4;

/// A byte for each dimension, and then the scale that gives them length 1.
type Coarse = [u8; DIMENSIONS + size_of::<f32>()];
/// For each dimension, the quarter of its step that it lies in. A byte holds one dimension from each
/// quarter of the vector, so that they unpack with SIMD.
type Fine = [u8; QUARTER];
pub(crate) type Record = [u8; VECTOR_BYTES];

/// Packs an embedding, of any magnitude, into [`VECTOR_BYTES`] bytes.
///
/// One that is not [`DIMENSIONS`] long, is all zeros or is not finite has no direction. Its record
/// holds the passage's place, and the passage is found by keyword alone.
pub fn pack_vector(vector: &[f32]) -> Vec<u8> {
    let Some(exact) = stretch(vector, i8::MAX.into()) else {
        return vec![0; VECTOR_BYTES];
    };
    let (steps, scale) = round(&exact);
    let mut fine: Fine = [0; _];
    for (dimension, (value, step)) in exact.iter().zip(steps).enumerate() {
        let quarter = (((value - f32::from(step) + 0.5) * 4.0) as u8).min(3);
        fine[dimension % size_of::<Fine>()] |= quarter << (dimension / size_of::<Fine>() * 2);
    }
    steps.iter().map(|&step| step as u8).chain(scale.to_le_bytes()).chain(fine).collect()
}

/// The multiple of `vector` whose largest dimension is `most` or its negative.
pub(crate) fn stretch(vector: &[f32], most: i16) -> Option<[f32; DIMENSIONS]> {
    let vector: &[f32; DIMENSIONS] = vector.try_into().ok()?;
    let largest = vector.iter().fold(0.0, |largest, value| value.abs().max(largest));
    let has_direction = largest > 0.0 && vector.iter().all(|value| value.is_finite());
    has_direction.then(|| vector.map(|value| value / largest * f32::from(most)))
}

/// The nearest whole numbers, and the factor that gives them length 1.
pub(crate) fn round(exact: &[f32; DIMENSIONS]) -> ([i16; DIMENSIONS], f32) {
    let steps = exact.map(|value| value.round() as i16);
    let squares: i64 = steps.iter().map(|&step| i64::from(step).pow(2)).sum();
    (steps, (squares as f32).sqrt().recip())
}

/// Takes a part's stored vectors, unless they cannot be what [`pack_vector`] wrote.
pub(crate) fn parse(bytes: &[u8], passages: usize) -> Result<&[Record], Corrupt> {
    let (records, rest) = bytes.as_chunks::<VECTOR_BYTES>();
    if rest.is_empty() && records.len() <= passages && records.iter().all(|record| is_sound(halves(record).0)) {
        Ok(records)
    } else {
        Err(Corrupt::Vectors)
    }
}

fn halves(record: &Record) -> (&Coarse, &Fine) {
    (record.first_chunk().expect("a record opens with its steps"), record.last_chunk().expect("and ends with the rest"))
}

/// The scale follows from the steps, so it doubles as their checksum. No fine bits can move a
/// dimension out of its step.
fn is_sound(coarse: &Coarse) -> bool {
    let (steps, scale) = split(coarse);
    let squares: i32 = steps.iter().map(|&step| i32::from(step as i8).pow(2)).sum();
    scale == if squares == 0 { 0.0 } else { (squares as f32).sqrt().recip() }
}

fn split(coarse: &Coarse) -> (&[u8; DIMENSIONS], f32) {
    let steps = coarse.first_chunk().expect("it opens with its steps");
    let scale = coarse.last_chunk().expect("it ends with its scale");
    (steps, f32::from_le_bytes(*scale))
}

/// What a [`Sketch`] leaves out of a vector.
#[derive(Clone, Copy)]
struct Rest {
    /// The lower four bits of each step, laid out as the sketch is.
    steps: [u8; HALF],
    fine: Fine,
}

/// A segment's vectors: one for each passage, or none at all while no passage has one.
#[derive(Default)]
pub(crate) struct Vectors {
    /// The upper four bits of each step, counted from the lowest step.
    pub(crate) sketches: Vec<Sketch>,
    /// The factor that gives the steps length 1, or NaN for a vector without a direction.
    pub(crate) scales: Vec<f32>,
    rests: Vec<Rest>,
}

impl Vectors {
    pub(crate) fn with_capacity(passages: usize) -> Self {
        Self {
            sketches: Vec::with_capacity(passages),
            scales: Vec::with_capacity(passages),
            rests: Vec::with_capacity(passages),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.scales.is_empty()
    }

    #[cfg(test)]
    pub(crate) fn heap_bytes(&self) -> usize {
        self.sketches.capacity() * size_of::<Sketch>()
            + self.scales.capacity() * size_of::<f32>()
            + self.rests.capacity() * size_of::<Rest>()
    }

    /// Adds vectors without a direction, until there are `passages`.
    pub(crate) fn pad(&mut self, passages: usize) {
        self.sketches.resize(passages, Sketch([0; _]));
        self.scales.resize(passages, f32::NAN);
        self.rests.resize(passages, Rest { steps: [0; _], fine: [0; _] });
    }

    /// Appends those that `other` has of `passages`.
    pub(crate) fn extend(&mut self, other: &Self, passages: Range<usize>) {
        if !other.is_empty() {
            self.sketches.extend_from_slice(&other.sketches[passages.clone()]);
            self.scales.extend_from_slice(&other.scales[passages.clone()]);
            self.rests.extend_from_slice(&other.rests[passages]);
        }
    }

    /// Gives the first of `passages` these vectors, and the rest none.
    pub(crate) fn set(&mut self, passages: Range<usize>, records: &[Record]) {
        for (passage, record) in passages.zip(records.iter().chain(repeat(&[0; VECTOR_BYTES]))) {
            let (coarse, fine) = halves(record);
            let (steps, scale) = split(coarse);
            let (mut upper, mut lower) = ([0; HALF], [0; HALF]);
            for at in 0..HALF {
                let (first, second) = (steps[at] ^ 0x80, steps[HALF + at] ^ 0x80);
                upper[at] = first >> 4 | second & 0xf0;
                lower[at] = first & 0x0f | second << 4;
            }
            self.sketches[passage] = Sketch(upper);
            self.scales[passage] = if scale == 0.0 { f32::NAN } else { scale };
            self.rests[passage] = Rest { steps: lower, fine: *fine };
        }
    }

    /// All ten bits of a passage's vector, in eighths of a step.
    pub(crate) fn eighths(&self, passage: usize) -> [i16; DIMENSIONS] {
        let (Sketch(upper), Rest { steps: lower, fine }) = (&self.sketches[passage], &self.rests[passage]);
        // The steps begin at -128, and the middle of a step's first quarter is at -3 eighths.
        let value = |step: u8, quarter: u8| (i16::from(step) << 3 | i16::from(quarter & 3) << 1).wrapping_sub(1027);
        let first = |at: usize| upper[at] << 4 | lower[at] & 0x0f;
        let second = |at: usize| upper[at] & 0xf0 | lower[at] >> 4;
        let mut eighths = [0; DIMENSIONS];
        for at in 0..QUARTER {
            eighths[at] = value(first(at), fine[at]);
            eighths[QUARTER + at] = value(first(QUARTER + at), fine[at] >> 2);
            eighths[2 * QUARTER + at] = value(second(at), fine[at] >> 4);
            eighths[3 * QUARTER + at] = value(second(QUARTER + at), fine[at] >> 6);
        }
        eighths
    }
}
