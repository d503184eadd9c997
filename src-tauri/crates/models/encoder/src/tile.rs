//! The innermost step of a matrix product, for each kind of processor. All give the same integers.
#![allow(unsafe_code)]

pub(crate) const TILE_ROWS: usize = 6;
pub(crate) const TILE_COLUMNS: usize = 32;
/// A block of the depth has so many steps, each of four neighbours, which one instruction multiplies and adds.
pub(crate) const STEPS: usize = 16;

/// Is added to the values of rows, as the instructions of x86 take that side without a sign.
pub(crate) const OFFSET: u8 = if cfg!(target_arch = "x86_64") { 128 } else { 0 };

pub(crate) type Sums = [[i32; TILE_COLUMNS]; TILE_ROWS];

/// A block of each row of a tile.
pub(crate) type RowBlock = [[[u8; 4]; STEPS]; TILE_ROWS];

/// A block of each column of a tile. Its two *strands* are the first two values of every step, and the last two.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct ColumnBlock {
    pub steps: [[[i8; 4]; TILE_COLUMNS]; STEPS],
    /// The sum of each strand, with which a kernel takes the offset out again.
    pub totals: [[i16; 2]; TILE_COLUMNS],
}

/// No value of a column may pass 64, nor the product of a row's and a column's strand an `i16`.
pub(crate) type Kernel = fn(&[RowBlock], &[ColumnBlock]) -> Sums;

/// Those that this processor can run, fastest first.
pub(crate) fn kernels() -> impl Iterator<Item = Kernel> {
    // SAFETY: each is listed only on a processor that has its features.
    #[cfg(target_arch = "x86_64")]
    let special: [(bool, Kernel); 3] = [
        (is_x86_feature_detected!("avx512vnni"), |rows, columns| unsafe { x86::vnni_512(rows, columns) }),
        (is_x86_feature_detected!("avxvnni"), |rows, columns| unsafe { x86::vnni_256(rows, columns) }),
        (is_x86_feature_detected!("avx2"), |rows, columns| unsafe { x86::avx2(rows, columns) }),
    ];
    // SAFETY: it is listed only on a processor that has its feature.
    #[cfg(target_arch = "aarch64")]
    let special: [(bool, Kernel); 1] =
        [(std::arch::is_aarch64_feature_detected!("dotprod"), |rows, columns| unsafe { arm::dot(rows, columns) })];
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let special: [(bool, Kernel); 0] = [];
    special.into_iter().filter_map(|(is_there, kernel)| is_there.then_some(kernel)).chain([portable as Kernel])
}

fn portable(rows: &[RowBlock], columns: &[ColumnBlock]) -> Sums {
    let mut all = [[0; TILE_COLUMNS]; TILE_ROWS];
    for (rows, columns) in rows.iter().zip(columns) {
        for (sums, row) in all.iter_mut().zip(rows) {
            for (own, step) in row.iter().zip(&columns.steps) {
                let own = own.map(|value| i32::from(value.wrapping_sub(OFFSET) as i8));
                for (sum, other) in sums.iter_mut().zip(step) {
                    *sum += own.iter().zip(other).map(|(own, &other)| own * i32::from(other)).sum::<i32>();
                }
            }
        }
    }
    all
}

/// The `at`-th group of vectors in a line, which has four bytes for each column.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! group {
    ($line:expr, $at:expr, $group:ty) => {{
        let columns: &[_; size_of::<$group>() / 4] = &$line.as_chunks().0[$at];
        // SAFETY: both sides are plain integers, and of one size.
        unsafe { std::mem::transmute_copy::<_, $group>(columns) }
    }};
}

/// Writes a row's sums for one such group.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! put {
    ($row:expr, $at:expr, $group:ty, $sums:expr) => {{
        let sums = $sums;
        // SAFETY: both sides are plain integers, and of one size.
        $row.as_chunks_mut().0[$at] = unsafe { std::mem::transmute::<$group, [i32; size_of::<$group>() / 4]>(sums) };
    }};
}

/// A kernel for an instruction that adds four products of bytes to each sum. `start` adds a block's totals to the sums
/// with which every row begins.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! kernel {
    ($name:ident, $features:literal, $group:ty, $repeat:ident, $start:expr, $add_products:ident) => {
        #[target_feature(enable = $features)]
        pub(super) fn $name(rows: &[RowBlock], columns: &[ColumnBlock]) -> Sums {
            let mut all = [[0; TILE_COLUMNS]; TILE_ROWS];
            for at in 0..4 * TILE_COLUMNS / size_of::<$group>() {
                let start = columns.iter().fold([$repeat(0); _], |start: $group, block| {
                    let totals = group!(block.totals, at, $group);
                    std::array::from_fn(|vector| $start(start[vector], totals[vector]))
                });
                let mut sums = [start; TILE_ROWS];
                for (rows, columns) in rows.iter().zip(columns) {
                    for (step, line) in columns.steps.iter().enumerate() {
                        let others = group!(line, at, $group);
                        for (sums, row) in sums.iter_mut().zip(rows) {
                            let own = $repeat(i32::from_ne_bytes(row[step]));
                            sums.iter_mut().zip(others).for_each(|(sum, other)| *sum = $add_products(*sum, own, other));
                        }
                    }
                }
                for (row, sums) in all.iter_mut().zip(sums) {
                    put!(row, at, $group, sums);
                }
            }
            all
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::*;

    const LESS_OFFSET: i16 = -(OFFSET as i16);

    kernel!(
        vnni_512,
        "avx512vnni",
        [__m512i; 2],
        _mm512_set1_epi32,
        |start, totals| _mm512_dpwssd_epi32(start, totals, _mm512_set1_epi16(LESS_OFFSET)),
        _mm512_dpbusd_epi32
    );
    kernel!(
        vnni_256,
        "avxvnni",
        [__m256i; 2],
        _mm256_set1_epi32,
        |start, totals| _mm256_dpwssd_avx_epi32(start, totals, _mm256_set1_epi16(LESS_OFFSET)),
        _mm256_dpbusd_avx_epi32
    );

    /// Widening each step's products would take as long as making them. So each strand is summed in 16 bits, which may
    /// wrap on the way, and is widened once it is whole.
    #[target_feature(enable = "avx2")]
    pub(super) fn avx2(rows: &[RowBlock], columns: &[ColumnBlock]) -> Sums {
        type Group = [__m256i; 2];
        let mut all = [[0; TILE_COLUMNS]; TILE_ROWS];
        for at in 0..2 {
            let mut sums = [[_mm256_setzero_si256(); 2]; TILE_ROWS];
            for (rows, columns) in rows.iter().zip(columns) {
                let less_offset = |totals| _mm256_mullo_epi16(totals, _mm256_set1_epi16(LESS_OFFSET));
                let mut strands = [group!(columns.totals, at, Group).map(less_offset); TILE_ROWS];
                for (step, line) in columns.steps.iter().enumerate() {
                    let others = group!(line, at, Group);
                    for (strands, row) in strands.iter_mut().zip(rows) {
                        let own = _mm256_set1_epi32(i32::from_ne_bytes(row[step]));
                        for (strand, other) in strands.iter_mut().zip(others) {
                            *strand = _mm256_add_epi16(*strand, _mm256_maddubs_epi16(own, other));
                        }
                    }
                }
                for (sum, &strands) in sums.as_flattened_mut().iter_mut().zip(strands.as_flattened()) {
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(strands, _mm256_set1_epi16(1)));
                }
            }
            for (row, sums) in all.iter_mut().zip(sums) {
                put!(row, at, Group, sums);
            }
        }
        all
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::{int32x4_t, vdupq_n_s32};
    use std::arch::asm;

    use super::*;

    kernel!(dot, "dotprod", [int32x4_t; 4], vdupq_n_s32, |start, _| start, add_products);

    /// The intrinsic for this is not stable.
    #[inline]
    #[target_feature(enable = "dotprod")]
    fn add_products(mut sum: int32x4_t, one: int32x4_t, other: int32x4_t) -> int32x4_t {
        // SAFETY: the instruction belongs to the feature, and touches these registers alone.
        unsafe {
            asm!(
                "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
                inout(vreg) sum, in(vreg) one, in(vreg) other,
                options(pure, nomem, nostack, preserves_flags)
            );
        }
        sum
    }
}
