//! With `cpu-variants`, puts the variants beside the programs, where llama.cpp's other libraries already lie.

mod linking;

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let Some(variants) = env::var_os("DEP_LLAMA_BACKENDS_DIR") else { return Ok(()) };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let programs = out.ancestors().nth(3).expect("it is PROFILE/build/PACKAGE/out");
    for variant in fs::read_dir(variants)? {
        let variant = variant?;
        fs::copy(variant.path(), programs.join(variant.file_name()))?;
    }
    linking::set_arguments();
    Ok(())
}
