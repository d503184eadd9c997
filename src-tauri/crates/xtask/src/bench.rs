//! The benchmarks. Each prints its ratios beside their targets, and all but the window's are binaries of `carrel-bench`.

use std::path;

use crate::error::{At, Error};
use crate::npm::Package;
use crate::process::{Run, command};
use crate::tasks::{binary, build};
use crate::{page, system};

const ALL: [&str; 10] =
    ["extract", "search", "models", "answers", "chat", "records", "likeness", "growth", "desk", "keys"];

/// It drives the real window, as the tests in `tests/window` do, and so needs Linux.
const WINDOW: &str = "window";

pub fn exist(names: &[&str]) -> bool {
    names.iter().all(|name| ALL.contains(name) || *name == WINDOW)
}

/// Runs the named benchmarks, or all of them. One that fails does not keep the others from running.
pub fn run(folder: &str, names: &[&str], profile: &str) -> Result<(), Error> {
    let folder = path::absolute(folder).and_then(|folder| folder.read_dir().map(|_| folder)).at(folder)?;
    system::provide(&[system::BUILD, system::BENCHMARKS].concat())?;
    let has_window = names.contains(&WINDOW) || (names.is_empty() && cfg!(target_os = "linux"));
    let names = if names.is_empty() { &ALL } else { names };
    let programs: Vec<String> =
        names.iter().filter(|name| **name != WINDOW).map(|name| format!("bench-{name}")).collect();
    let mut options = vec!["--profile", profile, "--bin", "carrel", "--bin", "carrel-read"];
    options.extend(programs.iter().flat_map(|program| ["--bin", program]));
    if has_window {
        system::provide(&[system::OCR, system::WINDOW_TESTS].concat())?;
        page::build(&Package::install("ui")?)?;
        options.extend(["--bin", "carrel-desktop", "--example", "empty"]);
        options.extend(["--features", "carrel-desktop/empty-app,carrel-desktop/webdriver"]);
    }
    build(&options)?;
    let built = if profile == "dev" { "debug" } else { profile };
    let mut outcomes: Vec<_> =
        programs.iter().map(|program| command(binary(built, program)?).arg(&folder).run()).collect();
    if has_window {
        let binaries = binary(built, "carrel")?.with_file_name("");
        outcomes.push(Package::install("tests/window")?.script("bench").env("CARREL_BINARIES", binaries).run());
    }
    outcomes.into_iter().collect()
}
