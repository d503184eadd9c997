//! For the build script of each package that has a program with llama.cpp in it. Cargo passes no linker argument
//! from one package to another.

use std::env;

/// What the main thread has on Linux and macOS. With the 1 MB of Windows, `ask` overflows it in an unoptimised build.
const STACK_BYTES: u32 = 8 << 20;

pub fn set_arguments() {
    let target = |part| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    // With `cpu-variants`, llama.cpp's libraries lie beside the program, or in a package's `lib/carrel`.
    let has_libraries = env::var_os("CARGO_FEATURE_CPU_VARIANTS").is_some();
    let argument = match &*target("OS") {
        "linux" if has_libraries => "-Wl,-rpath,$ORIGIN:$ORIGIN/../lib/carrel".into(),
        "macos" if has_libraries => "-Wl,-rpath,@executable_path".into(),
        "windows" if target("ENV") == "msvc" => format!("/STACK:{STACK_BYTES}"),
        "windows" => format!("-Wl,--stack,{STACK_BYTES}"),
        _ => return,
    };
    println!("cargo::rustc-link-arg-bins={argument}");
}
