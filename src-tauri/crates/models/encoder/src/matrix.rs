//! Matrix products in 16-bit integers.
//!
//! Every row and column is scaled to one Euclidean length. No value can then pass that length, and by the
//! Cauchy-Schwarz inequality no sum of products can pass its square, so nothing overflows whatever the input.

use std::{array, sync::LazyLock};

use crate::functions::{ROUNDER, fold};
use crate::tile::{self, Kernel, Line, Pair, TILE_COLUMNS, TILE_ROWS};

const LENGTH: f32 = 32_000.0;

static KERNEL: LazyLock<Kernel> = LazyLock::new(|| tile::kernels().next().expect("one runs anywhere"));

/// The left side of a product, padded with zeros to whole tiles.
pub(crate) struct Rows {
    depth: usize,
    pairs: Vec<Pair>,
    scales: Vec<f32>,
}

/// The right side, in the order in which a tile reads it.
pub(crate) struct Columns {
    pub depth: usize,
    lines: Vec<Line>,
    scales: Vec<f32>,
}

impl Columns {
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    pub fn new<'a>(columns: impl ExactSizeIterator<Item = &'a [f32]>, depth: usize) -> Self {
        let steps = depth.div_ceil(2);
        let mut lines = vec![Line::default(); columns.len().div_ceil(TILE_COLUMNS) * steps];
        let mut pairs = vec![Pair::default(); steps];
        let scales = columns.enumerate().map(|(index, column)| {
            let scale = quantise(column, &mut pairs);
            let panel = &mut lines[index / TILE_COLUMNS * steps..];
            panel.iter_mut().zip(&pairs).for_each(|(line, &pair)| line.0[index % TILE_COLUMNS] = pair);
            scale
        });
        Self { depth, scales: scales.collect(), lines }
    }
}

impl Rows {
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    pub fn new<'a>(rows: impl ExactSizeIterator<Item = &'a [f32]>, depth: usize) -> Self {
        let steps = depth.div_ceil(2);
        let mut pairs = vec![Pair::default(); rows.len().next_multiple_of(TILE_ROWS) * steps];
        let scales = rows.zip(pairs.chunks_mut(steps)).map(|(row, pairs)| quantise(row, pairs)).collect();
        Self { depth, pairs, scales }
    }

    /// The product, row by row.
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    pub fn times(&self, columns: &Columns) -> Vec<f32> {
        assert_eq!(self.depth, columns.depth);
        let (steps, width) = (self.depth.div_ceil(2), columns.scales.len());
        let mut product = vec![0.0; self.scales.len() * width];
        let panels = columns.lines.chunks(steps).zip(columns.scales.chunks(TILE_COLUMNS));
        for (first, (panel, column_scales)) in (0..).step_by(TILE_COLUMNS).zip(panels) {
            let scales: [f32; TILE_COLUMNS] = array::from_fn(|at| column_scales.get(at).copied().unwrap_or(0.0));
            let tiles = self.pairs.chunks(TILE_ROWS * steps).zip(self.scales.chunks(TILE_ROWS));
            for ((rows, row_scales), output) in tiles.zip(product.chunks_mut(TILE_ROWS * width)) {
                let sums = KERNEL(rows, panel);
                for (index, (sums, &row_scale)) in sums.iter().zip(row_scales).enumerate() {
                    let values: [f32; TILE_COLUMNS] = array::from_fn(|at| sums[at] as f32 * (row_scale * scales[at]));
                    let output = &mut output[index * width + first..];
                    // A copy of a known length takes a few instructions.
                    match column_scales.len() {
                        TILE_COLUMNS => output[..TILE_COLUMNS].copy_from_slice(&values),
                        fewer => output[..fewer].copy_from_slice(&values[..fewer]),
                    }
                }
            }
        }
        product
    }
}

/// Gives the factor that turns the integers back into the values.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
fn quantise(values: &[f32], pairs: &mut [Pair]) -> f32 {
    let length = fold(values, 0.0, |value| value * value, |a, b| a + b).sqrt();
    // Below this the squares vanish, and the length would be too small a bound.
    let factor = if length > 1e-15 { LENGTH / length } else { 0.0 };
    for (integer, value) in pairs.as_flattened_mut().iter_mut().zip(values) {
        *integer = value.mul_add(factor, ROUNDER).to_bits() as i16;
    }
    length / LENGTH
}

#[cfg(test)]
#[allow(unsafe_code)]
mod tests {
    use super::*;

    /// Each entry may be off by this share of the product of its row's and its column's length.
    fn assert_product(left: &[f32], right: &[f32], depth: usize, tolerance: f64) {
        assert!(crate::is_supported(), "this test needs AVX2 and FMA");
        // SAFETY: the processor has the features.
        let found = unsafe { Rows::new(left.chunks(depth), depth).times(&Columns::new(right.chunks(depth), depth)) };
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>();
        let cells: Vec<_> =
            left.chunks(depth).flat_map(|row| right.chunks(depth).map(move |column| (row, column))).collect();
        assert_eq!(found.len(), cells.len());
        for (found, (row, column)) in found.into_iter().zip(cells) {
            let bound = tolerance * (dot(row, row) * dot(column, column)).sqrt();
            assert!((f64::from(found) - dot(row, column)).abs() <= bound, "depth {depth}");
        }
    }

    #[test]
    fn a_product_of_any_shape_agrees_with_plain_arithmetic() {
        let values = |count, seed: f32| (0..count).map(|index| (index as f32 * seed).sin() * seed).collect::<Vec<_>>();
        for rows in [1, 5, 6, 7, 13] {
            for columns in [1, 31, 32, 33, 96] {
                for depth in [1, 2, 7, 32, 385] {
                    assert_product(&values(rows * depth, 1.7), &values(columns * depth, 290.3), depth, 1e-4);
                }
            }
        }
    }

    #[test]
    fn the_worst_rows_do_not_overflow() {
        let mut spike = vec![0.0; 1536];
        spike[9] = -1e9;
        let rows = [vec![1e9; 1536], vec![-1e-9; 1536], vec![0.0; 1536], spike].concat();
        assert_product(&rows, &rows, 1536, 2e-3);
    }
}
