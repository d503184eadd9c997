//! llama.cpp's back end for GPUs on Linux and Windows: what it is built with, and what it needs to load.

use std::path::{Path, PathBuf};

use super::conda;
use crate::error::Error;
use crate::process::is_set;
use crate::system::on_path;

/// Debian 12's headers are too old. The SDK's `lib` is searched when the programs are linked, so it must hold the
/// loader alone: with conda's libstdc++ there, they would need that one.
const SDK: [&str; 4] = ["--no-deps", "libvulkan-headers=1.4", "libvulkan-loader=1.4", "spirv-headers=1.4"];

/// The variables with which CMake finds the SDK and the shaders' compiler. To have no SDK is a failure in CI, and a
/// warning elsewhere.
pub fn provide(folder: &Path) -> Result<Option<Vec<(&'static str, PathBuf)>>, Error> {
    if is_set("VULKAN_SDK") {
        return Ok(Some(Vec::new()));
    }
    if cfg!(target_os = "linux") && on_path("micromamba") {
        let (sdk, compiler) = (conda::fetch(folder, "vulkan", &SDK)?, conda::fetch(folder, "glslc", &["shaderc"])?);
        return Ok(Some(vec![("VULKAN_SDK", sdk), ("CMAKE_PROGRAM_PATH", compiler.join("bin"))]));
    }
    if is_set("CI") {
        return Err(Error::NoVulkan);
    }
    eprintln!("warning: the package will use no GPU, as {}", Error::NoVulkan);
    Ok(None)
}

/// ggml loads it at run time, and passes over it if that fails.
pub fn is_back_end(file: &Path) -> bool {
    file.ends_with("libggml-vulkan.so") || file.ends_with("ggml-vulkan.dll")
}

/// It comes with a GPU's driver, so a computer may well lack it.
pub fn is_loader(library: &str) -> bool {
    library == "libvulkan.so.1" || library.eq_ignore_ascii_case("vulkan-1.dll")
}
