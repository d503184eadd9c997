//! The dot products of an 8-bit query with 4-bit sketches: AVX2, NEON or portable, chosen at run time.
//!
//! The sums are of integers and cannot overflow, so every path gives the same result to the bit.

#![allow(unsafe_code, reason = "SIMD loads, and calls that depend on the processor")]

use crate::DIMENSIONS;

pub(crate) const HALF: usize = DIMENSIONS / 2;

/// The scan waits on memory, so it asks for sketches this many ahead.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
const PREFETCHED: usize = 16;

// Each of AVX2's 16-bit sums takes two products for every 32 bytes.
const _: () = assert!(HALF.is_multiple_of(64) && HALF / 32 * 2 * 15 * 128 <= i16::MAX as usize);

/// A number from 0 to 15 for each dimension: the first half in the bytes' low bits, and the second in their high
/// bits. It fills whole cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Sketch(pub(crate) [u8; HALF]);

/// Writes each sketch's product with `query` to `products`.
pub(crate) fn scan(query: &[i8; DIMENSIONS], sketches: &[Sketch], products: &mut [f32]) {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2(query, sketches, products) };
    }
    #[cfg(target_arch = "aarch64")]
    if std::arch::is_aarch64_feature_detected!("neon") {
        // SAFETY: the processor has NEON.
        return unsafe { neon(query, sketches, products) };
    }
    portable(query, sketches, products);
}

fn portable(query: &[i8; DIMENSIONS], sketches: &[Sketch], products: &mut [f32]) {
    let (first, second) = query.split_at(HALF);
    let both = |(&byte, (&a, &b)): (&u8, (&i8, &i8))| {
        i32::from(byte & 15) * i32::from(a) + i32::from(byte >> 4) * i32::from(b)
    };
    for (sketch, product) in sketches.iter().zip(products) {
        *product = sketch.0.iter().zip(first.iter().zip(second)).map(both).sum::<i32>() as f32;
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn avx2(query: &[i8; DIMENSIONS], sketches: &[Sketch], products: &mut [f32]) {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    // SAFETY: the sizes are equal, and any bits are a valid `__m256i`.
    let [first, second] = unsafe { transmute::<[i8; DIMENSIONS], [[__m256i; HALF / 32]; 2]>(*query) };
    let (mask, ones) = (_mm256_set1_epi8(15), _mm256_set1_epi16(1));
    for (sketch, product) in sketches.iter().zip(products) {
        let coming = std::ptr::from_ref(sketch).wrapping_add(PREFETCHED).cast::<i8>();
        for line in 0..HALF / 64 {
            _mm_prefetch::<_MM_HINT_T0>(coming.wrapping_add(line * 64));
        }
        // SAFETY: as for the query.
        let chunks = unsafe { transmute::<Sketch, [__m256i; HALF / 32]>(*sketch) };
        let (mut low, mut high) = (_mm256_setzero_si256(), _mm256_setzero_si256());
        for at in 0..HALF / 32 {
            let shifted = _mm256_srli_epi16::<4>(chunks[at]);
            low = _mm256_add_epi16(low, _mm256_maddubs_epi16(_mm256_and_si256(chunks[at], mask), first[at]));
            high = _mm256_add_epi16(high, _mm256_maddubs_epi16(_mm256_and_si256(shifted, mask), second[at]));
        }
        let sums = _mm256_add_epi32(_mm256_madd_epi16(low, ones), _mm256_madd_epi16(high, ones));
        let four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
        let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
        *product = _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two))) as f32;
    }
}

#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "neon")]
fn neon(query: &[i8; DIMENSIONS], sketches: &[Sketch], products: &mut [f32]) {
    use std::arch::aarch64::*;

    let (first, second) = query.as_chunks::<16>().0.split_at(HALF / 16);
    for (sketch, product) in sketches.iter().zip(products) {
        let coming = std::ptr::from_ref(sketch).wrapping_add(PREFETCHED).cast::<u8>();
        for line in 0..HALF / 64 {
            let address = coming.wrapping_add(line * 64);
            // SAFETY: a prefetch changes nothing, and takes any address.
            unsafe {
                std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
            }
        }
        let mut sums = vdupq_n_s32(0);
        for ((bytes, a), b) in sketch.0.as_chunks::<16>().0.iter().zip(first).zip(second) {
            // SAFETY: each load reads the 16 bytes of its chunk.
            let (bytes, a, b) = unsafe { (vld1q_u8(bytes.as_ptr()), vld1q_s8(a.as_ptr()), vld1q_s8(b.as_ptr())) };
            let low = vreinterpretq_s8_u8(vandq_u8(bytes, vdupq_n_u8(15)));
            let high = vreinterpretq_s8_u8(vshrq_n_u8::<4>(bytes));
            let two = vmlal_high_s8(vmull_s8(vget_low_s8(low), vget_low_s8(a)), low, a);
            sums = vpadalq_s16(sums, vmlal_high_s8(vmlal_s8(two, vget_low_s8(high), vget_low_s8(b)), high, b));
        }
        *product = vaddvq_s32(sums) as f32;
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use rand::prelude::*;

    use super::*;

    #[test]
    fn the_fastest_path_agrees_with_the_portable_one() {
        let mut rng = StdRng::seed_from_u64(3);
        for _ in 0..100 {
            let query = from_fn(|_| rng.random());
            let sketches: [_; 10] = from_fn(|_| Sketch(from_fn(|_| rng.random())));
            let (mut fast, mut plain) = ([0.0; 10], [1.0; 10]);
            scan(&query, &sketches, &mut fast);
            portable(&query, &sketches, &mut plain);
            assert_eq!(fast, plain);
        }
    }

    #[test]
    fn the_largest_values_do_not_overflow() {
        for value in [i8::MIN, i8::MAX] {
            for scan in [scan, portable] {
                let mut product = [0.0];
                scan(&[value; DIMENSIONS], &[Sketch([u8::MAX; HALF])], &mut product);
                assert_eq!(product, [f32::from(value) * 15.0 * DIMENSIONS as f32]);
            }
        }
    }
}
