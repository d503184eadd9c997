//! The target for libFuzzer. `CARREL_FUZZ_NAME` is the name that each file has, such as `a.rtf`.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

/// How much longer one change may make a part.
const GROWTH: usize = 256;

static NAME: LazyLock<String> = LazyLock::new(|| std::env::var("CARREL_FUZZ_NAME").unwrap_or_default());

fuzz_target!(|bytes: &[u8]| carrel_fuzz::check(&NAME, bytes));

fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let changed = carrel_fuzz::with_changed_part(&bytes[..size], seed as usize, |part| {
        let size = part.len();
        part.resize(size + GROWTH, 0);
        let size = fuzzer_mutate(part, size, size + GROWTH);
        part.truncate(size);
    });
    match changed.filter(|changed| changed.len() <= most) {
        Some(changed) => {
            bytes[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        None => fuzzer_mutate(bytes, size, most),
    }
});
