//! Makes this system's installer, with the window and the command line, in the target folder's `package`.

mod conda;
mod debian;
mod files;
mod imports;
mod installer;
mod layout;
mod llama;
mod loading;
mod signing;
mod tesseract;
#[cfg(test)]
mod tests;
mod vulkan;

use std::fs;
use std::path::{self, Path, PathBuf};

use self::files::files_in;
pub use self::loading::Lack;
use crate::error::{At, Error};
use crate::npm::Package;
use crate::process::{Run, cargo, command, root};
use crate::system;
use crate::tasks::binary;

const PROGRAMS: [&str; 2] = ["carrel", "carrel-desktop"];

/// In the target folder, for what comes from conda-forge.
const DOWNLOADS: &str = "conda";

/// Where the programs come from.
pub enum Source<'a> {
    /// A release build, made now.
    Build { vulkan: bool },
    /// A folder that holds them.
    Built(&'a str),
}

/// What goes into a package on every system.
struct Contents {
    /// The folder of the built programs.
    programs: PathBuf,
    /// llama.cpp's, in a build that has them apart.
    libraries: Vec<PathBuf>,
    licences: [PathBuf; 3],
}

pub fn run(source: Source) -> Result<(), Error> {
    system::provide(&[system::BUILD, system::PACKAGE].concat())?;
    let ui = Package::install("ui")?;
    let release = binary("release", "carrel")?.with_file_name("");
    let (programs, libraries) = match source {
        Source::Built(folder) => {
            let programs = path::absolute(folder).at(folder)?;
            let libraries = llama::libraries_in(&programs)?;
            (programs, libraries)
        }
        Source::Build { vulkan } => {
            ui.script("build").run()?;
            (release.clone(), build(&release, vulkan && !cfg!(target_os = "macos"))?)
        }
    };

    let output = release.with_file_name("package");
    let work = output.join("work");
    if output.exists() {
        fs::remove_dir_all(&output).at(&output)?;
    }
    fs::create_dir_all(&work).at(&work)?;
    let notices = work.join("THIRD-PARTY-NOTICES");
    let selection = selection(libraries.iter().any(|file| vulkan::is_back_end(file)));
    fs::write(&notices, command("node").arg(asset("notices.mjs")).args(selection).capture()?).at(&notices)?;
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

/// Builds the programs into `release`, and gives their libraries.
fn build(release: &Path, wants_vulkan: bool) -> Result<Vec<PathBuf>, Error> {
    let sdk = if wants_vulkan { vulkan::provide(&release.with_file_name(DOWNLOADS))? } else { None };
    let has_vulkan = sdk.is_some();
    cargo().args(["build", "--locked", "--release"]).args(selection(has_vulkan)).envs(sdk.unwrap_or_default()).run()?;
    llama::libraries_built_in(release, has_vulkan)
}

/// The two programs alone, so that benchmarks and tests add no feature to a dependency. Apple silicon is one kind of
/// processor with Metal, and needs no variants.
fn selection(has_vulkan: bool) -> impl Iterator<Item = &'static str> {
    let features = if has_vulkan { "--features=cpu-variants,vulkan" } else { "--features=cpu-variants" };
    ["--package=carrel", "--package=carrel-desktop"].into_iter().chain((!cfg!(target_os = "macos")).then_some(features))
}

/// Checks the folder that an installer has filled.
pub fn check(installed: &str) -> Result<(), Error> {
    loading::check(installed.as_ref(), |_| false)
}

fn asset(name: &str) -> PathBuf {
    root().join("src-tauri/crates/xtask/package").join(name)
}
