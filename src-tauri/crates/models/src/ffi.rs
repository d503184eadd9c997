//! The few C functions that `llama-cpp-2` does not wrap, behind safe signatures.
#![allow(unsafe_code)]

use std::{ffi::CStr, ptr};

use llama_cpp_sys_2 as sys;

/// Widens little-endian bfloat16 values.
pub(crate) fn bf16_to_f32(bytes: &[u8]) -> Vec<f32> {
    let count = bytes.len() / 2;
    let mut aligned = vec![0u16; count];
    let mut wide = vec![0f32; count];
    // SAFETY: `bytes` holds at least `count * 2` bytes, both vectors hold `count` elements, and
    // `ggml_bf16_t` is a struct of one `u16`.
    unsafe {
        ptr::copy_nonoverlapping(bytes.as_ptr(), aligned.as_mut_ptr().cast(), count * 2);
        sys::ggml_bf16_to_fp32_row(aligned.as_ptr().cast(), wide.as_mut_ptr(), count as i64);
    }
    wide
}

/// Quantises whole blocks of 32 values to Q8_0.
pub(crate) fn quantise_q8_0(values: &[f32]) -> Vec<u8> {
    assert!(values.len().is_multiple_of(32), "Q8_0 takes whole blocks");
    let blocks = values.len() / 32;
    // A block is a half-precision scale and 32 bytes, so it is aligned like `u16`.
    let mut aligned = vec![0u16; blocks * 17];
    // SAFETY: the input holds `blocks` rows of 32 values and the output 34 bytes for each. Q8_0
    // needs no importance matrix. Any `u16` can be viewed as two bytes.
    unsafe {
        let (from, to) = (values.as_ptr(), aligned.as_mut_ptr().cast());
        sys::ggml_quantize_chunk(sys::GGML_TYPE_Q8_0, from, to, 0, blocks as i64, 32, ptr::null());
        std::slice::from_raw_parts(aligned.as_ptr().cast::<u8>(), blocks * 34).to_vec()
    }
}

/// Widens whole blocks of F32 or Q8_0, the two types that conversion writes.
pub(crate) fn to_f32(ggml_type: u32, bytes: &[u8]) -> Option<Vec<f32>> {
    let ggml_type = sys::ggml_type::from(u8::try_from(ggml_type).ok()?);
    if ggml_type == sys::GGML_TYPE_F32 {
        return Some(bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect());
    }
    if ggml_type != sys::GGML_TYPE_Q8_0 || !bytes.len().is_multiple_of(34) {
        return None;
    }
    let (mut aligned, mut wide) = (vec![0u16; bytes.len() / 2], vec![0f32; bytes.len() / 34 * 32]);
    // SAFETY: `aligned` is as long as `bytes` and aligned like a block. `wide` holds 32 values for each block.
    unsafe {
        ptr::copy_nonoverlapping(bytes.as_ptr(), aligned.as_mut_ptr().cast(), bytes.len());
        (*sys::ggml_get_type_traits(ggml_type)).to_float?(
            aligned.as_ptr().cast(),
            wide.as_mut_ptr(),
            wide.len() as i64,
        );
    }
    Some(wide)
}

/// The weights and the bytes in one block of a ggml type, if this build knows the type.
pub(crate) fn block_layout(ggml_type: u32) -> Option<(u64, u64)> {
    let known = sys::ggml_type::from(u8::try_from(ggml_type).ok()?);
    if known >= sys::GGML_TYPE_COUNT {
        return None;
    }
    // SAFETY: both functions index a table of `GGML_TYPE_COUNT` entries.
    let (weights, bytes) = unsafe { (sys::ggml_blck_size(known), sys::ggml_type_size(known)) };
    // Retired types keep their number and have an empty block.
    (weights > 0).then_some((weights as u64, bytes as u64))
}

/// The instruction sets that the loaded variant of llama.cpp uses, as in `CPU : AVX2 = 1 | FMA = 1 |`.
pub(crate) fn system_info() -> String {
    // SAFETY: the result is a static buffer that ends in NUL, and stays as it is until the next call.
    // Only the worker's one computing thread calls this.
    unsafe { CStr::from_ptr(sys::llama_print_system_info()) }.to_string_lossy().into_owned()
}

/// Keeps a crash of this process from writing its memory, prompts included, to disk.
pub(crate) fn forbid_core_dumps() {
    #[cfg(unix)]
    // SAFETY: the limit is a valid struct that the call only reads.
    unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
    }
    // The limit does not bind a crash reporter that takes dumps through a pipe.
    #[cfg(target_os = "linux")]
    // SAFETY: this option takes one integer and touches no memory.
    unsafe {
        libc::prctl(libc::PR_SET_DUMPABLE, 0 as libc::c_ulong);
    }
}

/// Ends the process without running C++ destructors under a thread that is still computing.
pub(crate) fn exit_now() -> ! {
    #[cfg(unix)]
    // SAFETY: `_exit` has no preconditions.
    unsafe {
        libc::_exit(0)
    }
    // Windows stops the other threads first.
    #[cfg(not(unix))]
    std::process::exit(0)
}

#[cfg(all(test, not(feature = "cpu-variants")))]
mod tests {
    use super::*;

    #[test]
    fn simd_is_compiled_in() {
        // SAFETY: each function returns a constant of the build.
        let present = unsafe {
            if cfg!(target_arch = "x86_64") {
                [sys::ggml_cpu_has_avx2(), sys::ggml_cpu_has_fma(), sys::ggml_cpu_has_f16c()] == [1; 3]
            } else {
                sys::ggml_cpu_init();
                sys::ggml_cpu_has_neon() == 1
            }
        };
        assert!(present, "llama.cpp was built without SIMD and runs five times slower");
    }
}
