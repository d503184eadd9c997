//! The innermost step of a matrix product, for each kind of processor. All give the same integers.
#![allow(unsafe_code)]

pub(crate) const TILE_ROWS: usize = 6;
pub(crate) const TILE_COLUMNS: usize = 32;

/// Neighbours along the depth, which one instruction multiplies and adds.
pub(crate) type Pair = [i16; 2];
pub(crate) type Sums = [[i32; TILE_COLUMNS]; TILE_ROWS];

/// One pair of each column of a tile: two cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Line(pub [Pair; TILE_COLUMNS]);

/// Takes a tile's rows, one after another, and a line for each of their pairs.
pub(crate) type Kernel = fn(&[Pair], &[Line]) -> Sums;

/// Those that this processor can run, fastest first.
pub(crate) fn kernels() -> impl Iterator<Item = Kernel> {
    // SAFETY: each is listed only on a processor that has its features.
    #[cfg(target_arch = "x86_64")]
    let special: [(bool, Kernel); 3] = [
        (is_x86_feature_detected!("avx512vnni"), |rows, panel| unsafe { x86::vnni_512(rows, panel) }),
        (is_x86_feature_detected!("avxvnni"), |rows, panel| unsafe { x86::vnni_256(rows, panel) }),
        (is_x86_feature_detected!("avx2"), |rows, panel| unsafe { x86::avx2(rows, panel) }),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let special: [(bool, Kernel); 0] = [];
    special.into_iter().filter_map(|(is_there, kernel)| is_there.then_some(kernel)).chain([portable as Kernel])
}

/// The compiler turns this into widening vector instructions.
fn portable(rows: &[Pair], panel: &[Line]) -> Sums {
    std::array::from_fn(|row| {
        let mut sums = [0; TILE_COLUMNS];
        for (&[first, second], line) in rows[row * panel.len()..].iter().zip(panel) {
            for (sum, [one, other]) in sums.iter_mut().zip(line.0) {
                *sum += i32::from(first) * i32::from(one) + i32::from(second) * i32::from(other);
            }
        }
        sums
    })
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::*;

    /// A kernel with twelve registers of sums, which go over a line in as many passes as that takes.
    macro_rules! kernel {
        ($name:ident, $features:literal, $vector:ty, $repeat:ident, $add_products:expr) => {
            #[target_feature(enable = $features)]
            pub(super) fn $name(rows: &[Pair], panel: &[Line]) -> Sums {
                const WIDTH: usize = 2 * size_of::<$vector>() / size_of::<Pair>();
                assert_eq!(rows.len(), TILE_ROWS * panel.len());
                let mut all = [[0; TILE_COLUMNS]; TILE_ROWS];
                for first in (0..TILE_COLUMNS).step_by(WIDTH) {
                    let mut sums = [[$repeat(0); 2]; TILE_ROWS];
                    for (step, line) in panel.iter().enumerate() {
                        // SAFETY: the line has `WIDTH` pairs from there, which are aligned like two vectors.
                        let halves = unsafe { line.0.as_ptr().add(first).cast::<[$vector; 2]>().read() };
                        for (row, sums) in sums.iter_mut().enumerate() {
                            let at = row * panel.len() + step;
                            // SAFETY: by the assertion the index is within `rows`, and a pair has four bytes.
                            let pair = unsafe { rows.as_ptr().add(at).cast::<i32>().read_unaligned() };
                            for (sum, half) in sums.iter_mut().zip(halves) {
                                *sum = $add_products(*sum, $repeat(pair), half);
                            }
                        }
                    }
                    for (all, sums) in all.iter_mut().zip(sums) {
                        // SAFETY: both types are the same number of plain integers.
                        let sums = unsafe { std::mem::transmute::<[$vector; 2], [i32; WIDTH]>(sums) };
                        all[first..first + WIDTH].copy_from_slice(&sums);
                    }
                }
                all
            }
        };
    }

    kernel!(vnni_512, "avx512vnni", __m512i, _mm512_set1_epi32, _mm512_dpwssd_epi32);
    kernel!(vnni_256, "avxvnni", __m256i, _mm256_set1_epi32, _mm256_dpwssd_avx_epi32);
    kernel!(avx2, "avx2", __m256i, _mm256_set1_epi32, multiply_and_add);

    #[inline]
    #[target_feature(enable = "avx2")]
    fn multiply_and_add(sum: __m256i, one: __m256i, other: __m256i) -> __m256i {
        _mm256_add_epi32(sum, _mm256_madd_epi16(one, other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_gives_the_same_integers() {
        let pair = |index: usize| [(index * 7919 % 4001) as i16 - 2000, (index * 104_729 % 4001) as i16 - 2000];
        let rows: Vec<Pair> = (0..TILE_ROWS * 19).map(pair).collect();
        let panel: Vec<Line> = (0..19).map(|step| Line(std::array::from_fn(|at| pair(500 + step * 32 + at)))).collect();
        assert!(kernels().all(|kernel| kernel(&rows, &panel) == portable(&rows, &panel)));
    }
}
