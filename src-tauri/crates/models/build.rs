//! With `cpu-variants`, puts the variants beside the programs, where llama.cpp's other libraries belong too.

mod linking;

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let Some(variants) = env::var_os("DEP_LLAMA_BACKENDS_DIR") else { return Ok(()) };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let programs = out.ancestors().nth(3).expect("it is PROFILE/build/PACKAGE/out");
    // llama-cpp-sys-2 puts the others there itself, but for Windows it looks for `.lib` files and misses the DLLs.
    let others = env::var_os("CARGO_CFG_WINDOWS").map(|_| PathBuf::from(&variants).with_file_name("bin"));
    for folder in others.into_iter().chain([variants.into()]) {
        for library in fs::read_dir(folder)? {
            let library = library?;
            fs::copy(library.path(), programs.join(library.file_name()))?;
        }
    }
    linking::set_arguments();
    Ok(())
}
