//! Makes this system's installer, with the window and the command line, in the target folder's `package`.

mod debian;
mod installer;

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use crate::error::{At, Error};
use crate::npm::Package;
use crate::process::{Run, cargo, command, root};
use crate::system;
use crate::tasks::binary;

/// The two programs alone, so that benchmarks and tests add no feature to a dependency. Apple silicon is one kind of
/// processor, and needs no variants.
const SELECTION: &[&str] = if cfg!(target_os = "macos") {
    &["--package=carrel", "--package=carrel-desktop"]
} else {
    &["--package=carrel", "--package=carrel-desktop", "--features=cpu-variants"]
};

/// What goes into a package on every system.
struct Contents {
    /// The folder of the built programs.
    programs: PathBuf,
    /// llama.cpp's, in a build that has them apart.
    libraries: Vec<PathBuf>,
    licences: [PathBuf; 3],
}

/// Builds the release and packs it, or packs the programs in the folder `built`.
pub fn run(built: Option<&str>) -> Result<(), Error> {
    system::provide(&[system::BUILD, system::PACKAGE].concat())?;
    let ui = Package::install("ui")?;
    let release = binary("release", "carrel")?.with_file_name("");
    let programs = match built {
        Some(folder) => path::absolute(folder).at(folder)?,
        None => {
            ui.script("build").run()?;
            cargo().args(["build", "--locked", "--release"]).args(SELECTION).run()?;
            release.clone()
        }
    };
    let libraries = files_in(&programs)?.into_iter().filter(|file| is_llama_library(file)).collect();

    let output = release.with_file_name("package");
    let work = output.join("work");
    if output.exists() {
        fs::remove_dir_all(&output).at(&output)?;
    }
    fs::create_dir_all(&work).at(&work)?;
    let notices = work.join("THIRD-PARTY-NOTICES");
    fs::write(&notices, command("node").arg(asset("notices.mjs")).args(SELECTION).capture()?).at(&notices)?;
    let licences = [root().join("LICENSE-MIT"), root().join("LICENSE-APACHE"), notices];

    let pack = if cfg!(target_os = "linux") { debian::pack } else { installer::pack };
    pack(&Contents { programs, libraries, licences }, &work, &output)?;
    fs::remove_dir_all(&work).at(&work)?;
    for package in files_in(&output)? {
        let megabytes = package.metadata().at(&package)?.len() as f64 / 1e6;
        println!("{} ({megabytes:.1} MB)", package.display());
    }
    Ok(())
}

fn asset(name: &str) -> PathBuf {
    root().join("src-tauri/crates/xtask/package").join(name)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()).at(folder)
}

fn is_llama_library(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.strip_prefix(env::consts::DLL_PREFIX).and_then(|name| name.strip_suffix(env::consts::DLL_SUFFIX));
    stem.is_some_and(|stem| stem == "llama" || stem.starts_with("ggml"))
}

#[cfg(test)]
mod tests {
    use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

    use super::*;

    #[test]
    fn of_a_build_only_the_libraries_of_llama_are_packed() {
        let library = |name| PathBuf::from(format!("release/{DLL_PREFIX}{name}{DLL_SUFFIX}"));
        for name in ["llama", "ggml", "ggml-base", "ggml-cpu-haswell", "ggml-cpu-armv8.2_1"] {
            assert!(is_llama_library(&library(name)), "{name}");
        }
        for file in [library("carrel_core"), "release/libggml.a".into(), "release/carrel".into()] {
            assert!(!is_llama_library(&file), "{file:?}");
        }
    }
}
