//! The tasks, each from top to bottom.
//!
//! Every cargo command takes the whole workspace. With a part of it, cargo would pick other features for the
//! dependencies, and build them again.

use std::env;
use std::path::{self, PathBuf};

use crate::error::{At, Error};
use crate::npm::Package;
use crate::process::{Run, cargo, command, side_by_side};
use crate::{page, system, tools};

/// The window starts the command line as its parser and model worker, and names it to the programs that get a pass.
const PROGRAMS: &[&str] = &["--bin", "carrel", "--bin", "carrel-desktop"];

/// A kind of test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Suite {
    Ui,
    Rust,
    Window,
}

impl Suite {
    /// The one that a word names, or all of them without a word.
    pub fn named(words: &[&str]) -> Option<&'static [Self]> {
        match words {
            [] => Some(&[Self::Ui, Self::Rust, Self::Window]),
            ["ui"] => Some(&[Self::Ui]),
            ["rust"] => Some(&[Self::Rust]),
            ["window"] => Some(&[Self::Window]),
            _ => None,
        }
    }
}

pub fn run(release: bool) -> Result<(), Error> {
    let provide = || {
        system::provide(system::BUILD)?;
        if let Err(error) = system::provide(system::OCR) {
            eprintln!("warning: Carrel cannot read scanned pages without Tesseract; {error}");
        }
        Ok(())
    };
    side_by_side(provide, || page::build(&Package::install("ui")?))?;
    build(&[PROGRAMS, if release { &["--release"] } else { &[] }].concat())?;
    command(binary(if release { "release" } else { "debug" }, "carrel-desktop")?).run()
}

/// With `thorough`, the tests that kill or draw at random use their full numbers.
pub fn test(suites: &[Suite], thorough: bool) -> Result<(), Error> {
    let ui = Package::install("ui")?;
    if suites == [Suite::Ui] {
        return ui.script("test").run();
    }
    let has_rust = suites.contains(&Suite::Rust);
    let has_window = suites.contains(&Suite::Window) && cfg!(target_os = "linux");
    if suites.contains(&Suite::Window) && !has_window {
        eprintln!("warning: the tests of the real window are skipped; they need Linux");
    }
    let needs = [system::BUILD, system::OCR, system::RUST_TESTS, system::WINDOW_TESTS].concat();
    side_by_side(|| system::provide(&needs), || page::build(&ui))?;

    let (carrel, models) = (binary("debug", "carrel")?, test_models()?);
    let mut rust = cargo();
    rust.args(["test", "--locked", "--workspace", "--no-fail-fast"]);
    rust.env("CARREL_MODELS", &models).env("CARREL_CHEAP_KEYS", "1").envs(thorough.then_some(("CARREL_THOROUGH", "1")));
    let build_and_pull = || {
        // Not `--all-targets`, which would link each benchmark twice. Clippy checks those.
        build(&[PROGRAMS, &["--tests"]].concat())?;
        command(&carrel).args(["model", "pull", "starter"]).env("CARREL_MODELS", &models).run()
    };
    let meanwhile = || {
        for server in tools::MODEL_SERVERS.iter().filter(|_| has_rust) {
            rust.envs(server.provide()?.map(|program| (server.variable, program)));
        }
        if suites.contains(&Suite::Ui) {
            ui.script("test").run_aside()?;
        }
        has_window.then(|| Package::install("tests/window")).transpose()
    };
    let ((), window) = side_by_side(build_and_pull, meanwhile)?;

    // One after the other: each keeps every core busy, and a starved page takes down text that it cannot confirm.
    if has_rust {
        rust.run()?;
    }
    window.map_or(Ok(()), |tests| {
        tests.script("test").env("CARREL_MODELS", &models).env("CARREL_BINARIES", carrel.with_file_name("")).run()
    })
}

pub fn lint() -> Result<(), Error> {
    cargo().args(["fmt", "--all", "--check"]).run()?;
    // Clippy compiles the shell, which embeds the page.
    let install_and_build = || Package::install("ui").and_then(|ui| page::build(&ui).map(|()| ui));
    let ((), ui) = side_by_side(|| system::provide(system::BUILD), install_and_build)?;

    let clippy =
        || cargo().args(["clippy", "--locked", "--workspace", "--all-targets", "--", "--deny", "warnings"]).run();
    let others = || {
        for package in [&ui, &Package::install("tests/window")?] {
            package.script("format:check").run_aside()?;
            package.script("lint").run_aside()?;
        }
        ui.script("typecheck").run_aside()?;
        let Some(deny) = tools::CARGO_DENY.provide()? else { return Ok(()) };
        command(deny).args(["--locked", "--all-features", "--workspace", "check", "licenses"]).run_aside()
    };
    side_by_side(clippy, others).map(drop)
}

pub fn build(options: &[&str]) -> Result<(), Error> {
    // Windows cannot replace the xtask that is running.
    cargo().args(["build", "--locked", "--workspace", "--exclude", "xtask"]).args(options).run()
}

/// A built program. Wherever the target folder is, xtask itself runs from its `debug`.
pub fn binary(profile: &str, name: &str) -> Result<PathBuf, Error> {
    let xtask = env::current_exe().at("xtask")?;
    let target = xtask.ancestors().nth(2).expect("xtask lies in the target folder");
    Ok(target.join(profile).join(name).with_extension(env::consts::EXE_EXTENSION))
}

/// Outside the checkout, so that every clone uses one download, and apart from the user's own models.
fn test_models() -> Result<PathBuf, Error> {
    match env::var_os("CARREL_MODELS").filter(|folder| !folder.is_empty()) {
        Some(folder) => path::absolute(&folder).at(&folder),
        None => Ok(env::home_dir().ok_or(Error::NoHome)?.join(".cache").join("carrel-test-models")),
    }
}
