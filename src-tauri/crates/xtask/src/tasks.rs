//! The tasks, each from top to bottom.
//!
//! Every cargo command takes the whole workspace. With a part of it, cargo would pick other features for the
//! dependencies, and build them again.

use std::path::{self, Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use crate::error::{At, Error};
use crate::npm::Package;
use crate::process::{Run, cargo, command, root};
use crate::system;

/// A kind of test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Suite {
    Ui,
    Rust,
    Window,
}

pub fn run(release: bool) -> Result<(), Error> {
    system::provide(system::BUILD)?;
    if let Err(error) = system::provide(system::OCR) {
        eprintln!("warning: Carrel cannot read scanned pages without Tesseract; {error}");
    }
    let ui = Package::install("ui")?;
    // Building the page anew makes cargo link the shell anew, and that is too long a wait for every start.
    let changed = |path| last_change(&root().join(path));
    if changed("ui/dist/index.html") <= changed("ui").max(changed("icons")) {
        ui.script("build").run()?;
    }
    // Asking for the examples gives the dependencies the features that they have in tests, so both share one build.
    build(&[if release { "--release" } else { "--examples" }, "--bin", "carrel", "--bin", "carrel-desktop"])?;
    command(binary(if release { "release" } else { "debug" }, "carrel-desktop")?).run()
}

pub fn test(suites: &[Suite]) -> Result<(), Error> {
    let ui = Package::install("ui")?;
    if suites.contains(&Suite::Ui) {
        ui.script("test").run()?;
    }
    if suites == [Suite::Ui] {
        return Ok(());
    }

    system::provide(&[system::BUILD, system::OCR, system::RUST_TESTS, system::WINDOW_TESTS].concat())?;
    ui.script("build").run()?;
    build(&["--all-targets"])?;
    let carrel = binary("debug", "carrel")?;
    let models = test_models()?;
    command(&carrel).args(["model", "pull", "starter"]).env("CARREL_MODELS", &models).run()?;

    if suites.contains(&Suite::Rust) {
        let mut tests = cargo();
        for server in system::MODEL_SERVERS {
            tests.envs(server.provide()?.map(|program| (server.variable, program)));
        }
        tests.args(["test", "--locked", "--workspace", "--no-fail-fast"]).env("CARREL_MODELS", &models).run()?;
    }
    if suites.contains(&Suite::Window) {
        if cfg!(target_os = "linux") {
            let binaries = carrel.with_file_name("");
            let tests = Package::install("tests/window")?;
            tests.script("test").env("CARREL_MODELS", &models).env("CARREL_BINARIES", binaries).run()?;
        } else {
            eprintln!("\nThe tests of the real window are skipped: they need Linux.");
        }
    }
    Ok(())
}

pub fn lint() -> Result<(), Error> {
    cargo().args(["fmt", "--all", "--check"]).run()?;
    let ui = Package::install("ui")?;
    for package in [&ui, &Package::install("tests/window")?] {
        package.script("format:check").run()?;
        package.script("lint").run()?;
    }
    ui.script("typecheck").run()?;

    match system::own_or_conda("cargo-deny", "cargo-deny")? {
        Some(deny) => command(deny).args(["--locked", "--all-features", "--workspace", "check", "licenses"]).run()?,
        None => eprintln!("warning: the dependencies' licences are not checked; put cargo-deny on the PATH"),
    }

    // Clippy compiles the shell, which embeds the page.
    system::provide(system::BUILD)?;
    ui.script("build").run()?;
    cargo().args(["clippy", "--locked", "--workspace", "--all-targets", "--", "--deny", "warnings"]).run()
}

pub fn build(options: &[&str]) -> Result<(), Error> {
    // Windows cannot replace the xtask that is running.
    cargo().args(["build", "--locked", "--workspace", "--exclude", "xtask"]).args(options).run()
}

/// When a file, or any source below a folder, last changed.
fn last_change(path: &Path) -> Option<SystemTime> {
    let below = fs::read_dir(path).into_iter().flatten().flatten();
    let sources = below.filter(|entry| entry.file_name() != "node_modules" && entry.file_name() != "dist");
    sources.map(|entry| last_change(&entry.path())).fold(path.metadata().ok()?.modified().ok(), Option::max)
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
