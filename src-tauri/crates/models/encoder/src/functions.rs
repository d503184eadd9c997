//! What lies between the matrix products, in loops that the compiler turns into vector instructions.

use std::f32::consts::{LN_2, LOG2_E};

/// Added to a float below 2^22, this leaves the nearest integer in the low bits.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

/// Folds in separate lanes, as the compiler may not reorder floats by itself. `join` also joins the lanes.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
pub(crate) fn fold(values: &[f32], start: f32, term: impl Fn(f32) -> f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<8>();
    let mut lanes = [start; 8];
    for chunk in chunks {
        lanes.iter_mut().zip(chunk).for_each(|(lane, &value)| *lane = join(*lane, term(value)));
    }
    lanes.into_iter().chain(rest.iter().map(|&value| term(value))).fold(start, join)
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
pub(crate) fn add(values: &mut [f32], others: &[f32]) {
    values.iter_mut().zip(others).for_each(|(value, other)| *value += other);
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
pub(crate) fn normalise(row: &mut [f32], gain: &[f32], bias: &[f32], epsilon: f32) {
    let mean = fold(row, 0.0, |value| value, |a, b| a + b) / row.len() as f32;
    let variance = fold(row, 0.0, |value| (value - mean) * (value - mean), |a, b| a + b) / row.len() as f32;
    let scale = (variance + epsilon).sqrt().recip();
    for ((value, &gain), &bias) in row.iter_mut().zip(gain).zip(bias) {
        *value = ((*value - mean) * scale).mul_add(gain, bias);
    }
}

/// The softmax of the row times `scale`.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
pub(crate) fn softmax(row: &mut [f32], scale: f32) {
    let most = fold(row, f32::MIN, |value| value, |a, b| if a > b { a } else { b });
    row.iter_mut().for_each(|value| *value = exp((*value - most) * scale));
    let share = fold(row, 0.0, |value| value, |a, b| a + b).recip();
    row.iter_mut().for_each(|value| *value *= share);
}

/// The approximation by tanh that llama.cpp uses too, written as a sigmoid.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
pub(crate) fn gelu(values: &mut [f32]) {
    for value in values {
        *value /= 1.0 + exp(*value * (*value * *value).mul_add(-0.071_354_82, -1.595_769));
    }
}

/// A power of two, times a Taylor series for the rest. The bounds keep later squares clear of subnormal floats,
/// which are slow.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
fn exp(x: f32) -> f32 {
    let x = x.clamp(-25.0, 25.0);
    let rounded = x.mul_add(LOG2_E, ROUNDER);
    let rest = (rounded - ROUNDER).mul_add(-LN_2, x);
    let series =
        [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0].into_iter().fold(1.0 / 120.0, |sum: f32, term| sum.mul_add(rest, term));
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

#[cfg(test)]
#[allow(unsafe_code)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_functions_agree_with_their_definitions() {
        assert!(crate::is_supported(), "this test needs AVX2 and FMA");
        let inputs: Vec<f32> = (-450..=450).map(|step| step as f32 / 7.0).collect();
        let (mut gelus, mut shares) = (inputs.clone(), inputs.clone());
        // SAFETY: the processor has the features.
        unsafe {
            gelu(&mut gelus);
            softmax(&mut shares, 0.5);
        }
        let total: f64 = inputs.iter().map(|&x| (f64::from(x) * 0.5).exp()).sum();
        for ((x, gelu), share) in inputs.into_iter().map(f64::from).zip(gelus).zip(shares) {
            let expected = 0.5 * x * (1.0 + ((2.0 / std::f64::consts::PI).sqrt() * (x + 0.044715 * x.powi(3))).tanh());
            assert!((f64::from(gelu) - expected).abs() < 1e-5, "{x}");
            assert!((f64::from(share) - (x * 0.5).exp() / total).abs() < 1e-6, "{x}");
        }
    }
}
