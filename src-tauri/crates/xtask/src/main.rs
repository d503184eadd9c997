//! `cargo xtask`: builds, runs, tests and packages Carrel, and first installs whatever that needs.
//!
//! It has few dependencies, so it starts soon on a fresh machine and changes no feature of the real build.

mod bench;
mod error;
mod npm;
mod package;
mod page;
mod process;
mod system;
mod tasks;
mod tools;

use std::env;
use std::process::ExitCode;

use crate::package::Source;
use crate::tasks::Suite;

const USAGE: &str = "\
Usage: cargo xtask TASK

  run [--release]          Build Carrel and open its window
  test [rust|ui|window] [--thorough]
                           Run every test, or those of one kind; --thorough has more kills and seeds
  lint                     Run rustfmt, clippy, Prettier, ESLint, tsc and cargo-deny
  package [--no-vulkan]    Build the release and make this system's installer; --no-vulkan saves compiling the shaders
  package --from FOLDER    Make the installer from programs that are built
  package --check FOLDER   List what an installed Carrel holds against the libraries that its programs load
  bench DATA_FOLDER [extract|search|models|answers|chat|records|likeness|growth|desk|window]... [--profile NAME]
                           Measure Carrel against its targets, in the release profile or another";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["run"] => tasks::run(false),
        ["run", "--release"] => tasks::run(true),
        ["test", ref kind @ .., "--thorough"] if let Some(suites) = Suite::named(kind) => tasks::test(suites, true),
        ["test", ref kind @ ..] if let Some(suites) = Suite::named(kind) => tasks::test(suites, false),
        ["lint"] => tasks::lint(),
        ["package"] => package::run(Source::Build { vulkan: true }),
        ["package", "--no-vulkan"] => package::run(Source::Build { vulkan: false }),
        ["package", "--from", folder] => package::run(Source::Built(folder)),
        ["package", "--check", folder] => package::check(folder),
        ["bench", folder, ref names @ .., "--profile", profile] if bench::exist(names) => {
            bench::run(folder, names, profile)
        }
        ["bench", folder, ref names @ ..] if bench::exist(names) => bench::run(folder, names, "release"),
        ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
