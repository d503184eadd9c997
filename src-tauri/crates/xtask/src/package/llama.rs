//! llama.cpp's libraries, in a build that has them apart from the programs.

use std::path::{Path, PathBuf};

use super::files::files_in;
use super::vulkan;
use crate::error::Error;

pub fn libraries_in(build: &Path) -> Result<Vec<PathBuf>, Error> {
    let name = |file: &PathBuf| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut libraries = files_in(build)?;
    libraries.retain(|file| is_library(&name(file)));
    // They are loaded at run time, so no table of imports names them.
    if !libraries.is_empty() && !libraries.iter().any(|file| name(file).contains("ggml-cpu")) {
        return Err(Error::Absent { what: "ggml-cpu library".into(), folder: build.to_owned() });
    }
    Ok(libraries)
}

/// Those of a build that was made with Vulkan or without. An earlier build may have left its back end there.
pub fn libraries_built_in(build: &Path, has_vulkan: bool) -> Result<Vec<PathBuf>, Error> {
    let mut libraries = libraries_in(build)?;
    libraries.retain(|file| has_vulkan || !vulkan::is_back_end(file));
    if has_vulkan && !libraries.iter().any(|file| vulkan::is_back_end(file)) {
        return Err(Error::Absent { what: "ggml-vulkan library".into(), folder: build.to_owned() });
    }
    Ok(libraries)
}

pub fn is_library(name: &str) -> bool {
    let stem = [".dll", ".dylib", ".so"].iter().find_map(|suffix| name.trim_start_matches("lib").strip_suffix(suffix));
    stem.is_some_and(|stem| matches!(stem.split('-').next(), Some("llama" | "ggml")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_a_build_only_the_libraries_of_llama_are_packed() {
        for name in ["llama.dll", "libllama.so", "libggml.dylib", "ggml-base.dll", "libggml-cpu-armv8.2_1.so"] {
            assert!(is_library(name), "{name}");
        }
        for name in ["libcarrel_core.so", "libllama_cpp_2.so", "libggml.a", "llama.lib", "carrel"] {
            assert!(!is_library(name), "{name}");
        }
    }
}
