//! Matrix products in 8-bit integers.
//!
//! A few values of a row are far larger than the rest, and would leave those no bits. So rows and columns are first turned
//! by the same rotation, which keeps their products and spreads each value over many. Each is then scaled so that none
//! of its strands passes a Euclidean length. By the Cauchy-Schwarz inequality no product of strands can pass that of
//! the two lengths, so nothing overflows whatever the input.

use std::{array, sync::LazyLock};

use crate::functions::ROUNDER;
use crate::tile::{self, ColumnBlock, Kernel, OFFSET, RowBlock, STEPS, TILE_COLUMNS, TILE_ROWS};

const BLOCK: usize = 4 * STEPS;
/// So many values are turned together. The depth of a product is a multiple of it.
pub(crate) const TURNED: usize = 128;

/// What a value, and the length of a strand, may come to. Rounding adds up to 2.83 to a length.
struct Limits {
    value: f32,
    strand: f32,
}

const OF_ROWS: Limits = Limits { value: 127.0, strand: 226.0 };
const OF_COLUMNS: Limits = Limits { value: 64.0, strand: 140.0 };
const _: () = assert!((OF_ROWS.strand + 2.83) * (OF_COLUMNS.strand + 2.83) <= i16::MAX as f32);

static KERNEL: LazyLock<Kernel> = LazyLock::new(|| tile::kernels().next().expect("one runs anywhere"));

/// The left side of a product, padded to whole tiles.
pub(crate) struct Rows {
    depth: usize,
    blocks: Vec<RowBlock>,
    scales: Vec<f32>,
}

/// The right side, in the order in which a tile reads it.
pub(crate) struct Columns {
    pub depth: usize,
    blocks: Vec<ColumnBlock>,
    scales: Vec<f32>,
}

impl Columns {
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    pub fn new(columns: &[f32], depth: usize) -> Self {
        let (columns, each, mut turned) = (columns.chunks(depth), depth / BLOCK, vec![0.0; depth]);
        let mut blocks = vec![ColumnBlock::default(); columns.len().div_ceil(TILE_COLUMNS) * each];
        let scales = columns.enumerate().map(|(index, column)| {
            let (factor, at) = (turn(column, &mut turned, &OF_COLUMNS), index % TILE_COLUMNS);
            for (block, values) in blocks[index / TILE_COLUMNS * each..].iter_mut().zip(turned.as_chunks().0) {
                let bytes = rounded(values, factor).map(|byte| byte as i8);
                for (step, &[a, b, c, d]) in block.steps.iter_mut().zip(bytes.as_chunks().0) {
                    step[at] = [a, b, c, d];
                    block.totals[at][0] += i16::from(a) + i16::from(b);
                    block.totals[at][1] += i16::from(c) + i16::from(d);
                }
            }
            // Turning lengthens both sides by the root of this.
            (factor * TURNED as f32).recip()
        });
        Self { depth, scales: scales.collect(), blocks }
    }
}

impl Rows {
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    pub fn new(rows: &[f32], depth: usize) -> Self {
        let (rows, each, mut turned) = (rows.chunks(depth), depth / BLOCK, vec![0.0; depth]);
        let mut blocks = vec![[[[OFFSET; 4]; STEPS]; TILE_ROWS]; rows.len().div_ceil(TILE_ROWS) * each];
        let scales = rows.enumerate().map(|(index, row)| {
            let factor = turn(row, &mut turned, &OF_ROWS);
            for (block, values) in blocks[index / TILE_ROWS * each..].iter_mut().zip(turned.as_chunks().0) {
                let bytes = rounded(values, factor).map(|byte| byte.wrapping_add(OFFSET));
                block[index % TILE_ROWS].as_flattened_mut().copy_from_slice(&bytes);
            }
            factor.recip()
        });
        Self { depth, scales: scales.collect(), blocks }
    }

    /// The product, row by row, with `bias` added to each.
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    pub fn times(&self, columns: &Columns, bias: &[f32]) -> Vec<f32> {
        assert_eq!((self.depth, bias.len()), (columns.depth, columns.scales.len()));
        let (each, width, kernel) = (self.depth / BLOCK, bias.len(), *KERNEL);
        let mut product = vec![0.0; self.scales.len() * width];
        for (first, panel) in (0..width).step_by(TILE_COLUMNS).zip(columns.blocks.chunks(each)) {
            let padded = |all: &[f32]| array::from_fn(|at| all.get(first + at).copied().unwrap_or(0.0));
            let [scales, bias]: [[f32; TILE_COLUMNS]; 2] = [padded(&columns.scales), padded(bias)];
            let tiles = self.blocks.chunks(each).zip(self.scales.chunks(TILE_ROWS));
            for ((rows, row_scales), output) in tiles.zip(product.chunks_mut(TILE_ROWS * width)) {
                for (index, (sums, &row_scale)) in kernel(rows, panel).iter().zip(row_scales).enumerate() {
                    let values: [f32; TILE_COLUMNS] =
                        array::from_fn(|at| (sums[at] as f32).mul_add(row_scale * scales[at], bias[at]));
                    let output = &mut output[index * width + first..];
                    // A copy of a known length takes a few instructions.
                    match width - first {
                        TILE_COLUMNS.. => output[..TILE_COLUMNS].copy_from_slice(&values),
                        fewer => output[..fewer].copy_from_slice(&values[..fewer]),
                    }
                }
            }
        }
        product
    }
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
fn rounded(values: &[f32; BLOCK], factor: f32) -> [u8; BLOCK] {
    array::from_fn(|at| values[at].mul_add(factor, ROUNDER).to_bits() as u8)
}

/// Writes the Hadamard transform of the values, and gives the largest factor that keeps it within the limits.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
fn turn(values: &[f32], turned: &mut [f32], limits: &Limits) -> f32 {
    for (values, turned) in values.as_chunks().0.iter().zip(turned.as_chunks_mut().0) {
        hadamard(values, turned);
    }
    let larger = |one: f32, other: f32| if one > other { one } else { other };
    let (mut largest, mut longest) = ([0.0; 8], 0.0);
    for block in turned.as_chunks::<BLOCK>().0 {
        let mut squares = [0.0; 8];
        for vector in block.as_chunks::<8>().0 {
            largest = array::from_fn(|at| larger(largest[at], vector[at].abs()));
            squares = array::from_fn(|at| vector[at].mul_add(vector[at], squares[at]));
        }
        let [a, b, c, d, e, f, g, h] = std::hint::black_box(squares);
        longest = larger(longest, larger((a + e) + (b + f), (c + g) + (d + h)));
    }
    // Below this the squares vanish, and the length would be too small a bound.
    let largest = largest.into_iter().fold(1e-15, larger);
    (limits.value / largest).min(limits.strand / larger(longest.sqrt(), 1e-14))
}

#[inline(never)]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
fn hadamard(values: &[f32; TURNED], turned: &mut [f32; TURNED]) {
    // Without these, what all the values have in common would gather in one.
    const SIGNS: [f32; TURNED] = signs(0x243F_6A88_85A3_08D3_1319_8A2E_0370_7344);
    let vectors = values.as_chunks::<8>().0.iter().zip(SIGNS.as_chunks::<8>().0);
    for ((values, signs), turned) in vectors.zip(turned.as_chunks_mut().0) {
        *turned = within::<4>(within::<2>(within::<1>(array::from_fn(|at| values[at] * signs[at]))));
    }
    for apart in [8, 16, 32, 64] {
        for pairs in turned.chunks_exact_mut(2 * apart) {
            let (first, second) = pairs.split_at_mut(apart);
            first.iter_mut().zip(second).for_each(|(one, other)| (*one, *other) = (*one + *other, *one - *other));
        }
    }
}

const fn signs(bits: u128) -> [f32; TURNED] {
    let (mut signs, mut at) = ([1.0; TURNED], 0);
    while at < TURNED {
        signs[at] -= (bits >> at & 1) as f32 * 2.0;
        at += 1;
    }
    signs
}

/// Sums and differences of the values that are `APART`.
#[inline(always)]
fn within<const APART: usize>(values: [f32; 8]) -> [f32; 8] {
    array::from_fn(|at| values[at].mul_add(if at & APART == 0 { 1.0 } else { -1.0 }, values[at ^ APART]))
}

#[cfg(test)]
#[allow(unsafe_code)]
mod tests {
    use super::*;

    fn values(count: usize, seed: f32) -> Vec<f32> {
        (0..count).map(|index| ((index as f64).powi(2) * f64::from(seed)).sin() as f32 * seed).collect()
    }

    /// Each entry may be off by this share of the product of its row's and its column's length.
    fn assert_product(left: &[f32], right: &[f32], depth: usize, tolerance: f64) {
        assert!(crate::is_supported(), "this test needs AVX2 and FMA");
        // SAFETY: the processor has the features.
        let (rows, columns) = unsafe { (Rows::new(left, depth), Columns::new(right, depth)) };
        // SAFETY: as above.
        let found = unsafe { rows.times(&columns, &vec![0.0; right.len() / depth]) };
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>();
        let cells: Vec<_> =
            left.chunks(depth).flat_map(|row| right.chunks(depth).map(move |column| (row, column))).collect();
        assert_eq!(found.len(), cells.len());
        for (found, (row, column)) in found.into_iter().zip(cells) {
            let bound = tolerance * (dot(row, row) * dot(column, column)).sqrt();
            assert!((f64::from(found) - dot(row, column)).abs() <= bound, "depth {depth}");
        }

        let (rows, columns) = (&rows.blocks[..depth / BLOCK], &columns.blocks[..depth / BLOCK]);
        let sums = Vec::from_iter(tile::kernels().map(|kernel| kernel(rows, columns)));
        assert!(sums.iter().all(|own| *own == sums[0]), "every kernel gives the same integers");
    }

    #[test]
    fn a_product_of_any_shape_agrees_with_plain_arithmetic() {
        for rows in [1, 5, 6, 7, 13] {
            for columns in [1, 31, 32, 33, 96] {
                for depth in [128, 384] {
                    assert_product(&values(rows * depth, 1.7), &values(columns * depth, 290.3), depth, 8e-3);
                }
            }
        }
    }

    #[test]
    fn the_worst_rows_do_not_overflow() {
        // A lone value turns into 128 of one size, whose product with themselves is the largest there can be.
        let mut spike = vec![0.0; 1536];
        spike[9] = -1e9;
        let opposite = spike.iter().map(|value| -value).collect();
        let rows = [vec![1e9; 1536], vec![-1e-9; 1536], vec![0.0; 1536], spike, opposite, values(1536, 3.1)].concat();
        assert_product(&rows, &rows, 1536, 2e-2);
    }
}
