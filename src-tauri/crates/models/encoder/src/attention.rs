//! Attention, in floats: its weights are too uneven for 8 bits, and it is a small part of the work.

use std::array;

use crate::functions;

/// So many tokens are worked out together.
const ROWS: usize = 6;
/// The size of a head is a multiple of this.
pub(crate) const LANES: usize = 16;

/// Each of the three has a row of `width` for each token, with the heads of `size` side by side.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
pub(crate) fn attend(queries: &[f32], keys: &[f32], values: &[f32], width: usize, size: usize) -> Vec<f32> {
    let (tokens, mut result) = (keys.len() / width, vec![0.0; queries.len()]);
    let (groups, scale) = (tokens.div_ceil(LANES), (size as f32).sqrt().recip());
    let (mut own_keys, mut own_values) = (vec![[0.0; LANES]; groups * size], vec![[0.0; LANES]; size / LANES * tokens]);
    let mut weights: [_; ROWS] = array::from_fn(|_| vec![[0.0; LANES]; groups]);
    for head in (0..width).step_by(size) {
        for (token, (key, value)) in keys.chunks(width).zip(values.chunks(width)).enumerate() {
            let panel = &mut own_keys[token / LANES * size..][..size];
            panel.iter_mut().zip(&key[head..]).for_each(|(line, &key)| line[token % LANES] = key);
            for (panel, line) in value[head..][..size].as_chunks().0.iter().enumerate() {
                own_values[panel * tokens + token] = *line;
            }
        }
        for (queries, result) in queries.chunks(ROWS * width).zip(result.chunks_mut(ROWS * width)) {
            // The last tile repeats its last row.
            let asking = array::from_fn(|row| &queries[(row * width).min(queries.len() - width) + head..]);
            for (group, panel) in own_keys.chunks(size).enumerate() {
                weights.iter_mut().zip(product(asking, panel)).for_each(|(row, scores)| row[group] = scores);
            }
            for row in weights.iter_mut().map(|row| row.as_flattened_mut()) {
                row[tokens..].fill(f32::MIN);
                functions::softmax(row, scale);
            }
            for (first, panel) in (head..).step_by(LANES).zip(own_values.chunks(tokens)) {
                let mixed = product(weights.each_ref().map(|row| row.as_flattened()), panel);
                for (row, mixed) in result.chunks_mut(width).zip(mixed) {
                    row[first..first + LANES].copy_from_slice(&mixed);
                }
            }
        }
    }
    result
}

/// Of the start of each row, and a panel with a line for each of those values.
#[inline(never)]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
fn product(rows: [&[f32]; ROWS], panel: &[[f32; LANES]]) -> [[f32; LANES]; ROWS] {
    assert!(rows.iter().all(|row| row.len() >= panel.len()));
    let mut sums = [[0.0; LANES]; ROWS];
    for (step, line) in panel.iter().enumerate() {
        for (sums, row) in sums.iter_mut().zip(rows) {
            *sums = array::from_fn(|at| row[step].mul_add(line[at], sums[at]));
        }
    }
    sums
}

#[cfg(test)]
#[allow(unsafe_code)]
mod tests {
    use super::*;

    #[test]
    fn attention_agrees_with_its_definition() {
        assert!(crate::is_supported(), "this test needs AVX2 and FMA");
        let (width, size) = (64, 32);
        for (asking, tokens) in [(1, 1), (1, 17), (7, 7), (32, 32)] {
            let made = |rows, seed: f32| Vec::from_iter((0..rows * width).map(|at| (at as f32 * seed).sin() * 2.0));
            let (queries, keys, values) = (made(asking, 1.3), made(tokens, 0.7), made(tokens, 2.9));
            // SAFETY: the processor has the features.
            for (at, found) in unsafe { attend(&queries, &keys, &values, width, size) }.into_iter().enumerate() {
                let (query, head) = (&queries[at / size * size..][..size], at % width / size * size);
                let score = |key: &[f32]| query.iter().zip(&key[head..]).map(|(a, b)| a * b).sum::<f32>();
                let weights = Vec::from_iter(keys.chunks(width).map(|key| (score(key) / 32f32.sqrt()).exp()));
                let mixed: f32 = weights.iter().zip(values.chunks(width)).map(|(w, row)| w * row[at % width]).sum();
                assert!((found - mixed / weights.iter().sum::<f32>()).abs() < 1e-4, "{tokens} tokens");
            }
        }
    }
}
