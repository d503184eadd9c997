//! Starts other programs as if from the user's shell, at the top of the checkout.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::Instant;
use std::{env, panic, thread};

use crate::error::Error;

/// What `cargo run` sets to describe xtask itself. Build scripts watch some of these, so a nested cargo that
/// inherited them would build again what a plain `cargo build` has built, and the other way round.
const SET_BY_CARGO: [&str; 6] =
    ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_BIN_NAME", "CARGO_CRATE_NAME", "CARGO_PRIMARY_PACKAGE", "OUT_DIR"];

/// The top of the checkout. It is looked up at run time, as several checkouts may share one target folder.
pub fn root() -> PathBuf {
    let xtask = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()));
    xtask.ancestors().nth(3).expect("xtask lies in src-tauri/crates").to_owned()
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    for (name, _) in env::vars_os() {
        if SET_BY_CARGO.iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes())) {
            command.env_remove(name);
        }
    }
    command
}

pub fn cargo() -> Command {
    let mut cargo = command(env::var_os("CARGO").unwrap_or("cargo".into()));
    // A relative folder was meant from where the user stands, which may not be the top.
    if let Some(Ok(target)) = env::var_os("CARGO_TARGET_DIR").map(std::path::absolute) {
        cargo.env("CARGO_TARGET_DIR", target);
    }
    cargo
}

pub fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// Does two things at once, so that a core which one leaves idle is used. Both run to their end.
pub fn side_by_side<A, B: Send>(
    first: impl FnOnce() -> Result<A, Error>,
    second: impl FnOnce() -> Result<B, Error> + Send,
) -> Result<(A, B), Error> {
    let (first, second) = thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    });
    if let (Err(_), Err(error)) = (&first, &second) {
        eprintln!("error: {error}");
    }
    Ok((first?, second?))
}

pub trait Run {
    /// Shows the command, and runs it to its end.
    fn run(&mut self) -> Result<(), Error>;

    /// Like `run`, but holds its output back until it ends, so that it does not mix with another command's.
    fn run_aside(&mut self) -> Result<(), Error>;

    /// Like `run`, but gives what it prints.
    fn capture(&mut self) -> Result<String, Error>;

    /// What the command prints, if it can be started and succeeds.
    fn read(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<(), Error> {
        finish(self, |_| {}).map(drop)
    }

    fn run_aside(&mut self) -> Result<(), Error> {
        let command = shown(self);
        let show = |output: &Output| {
            let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
            eprint!("\n`{command}` printed:\n{out}{errors}");
        };
        finish(self.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()), show).map(drop)
    }

    fn capture(&mut self) -> Result<String, Error> {
        finish(self.stdout(Stdio::piped()), |_| {})
    }

    fn read(&mut self) -> Option<String> {
        let output = self.stdin(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn shown(process: &Command) -> String {
    let program = Path::new(process.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> = [program].into_iter().chain(process.get_args()).map(OsStr::to_string_lossy).collect();
    match process.get_current_dir().and_then(|folder| folder.strip_prefix(root()).ok()) {
        Some(folder) if folder != "" => format!("cd {} && {}", folder.display(), words.join(" ")),
        _ => words.join(" "),
    }
}

fn finish(process: &mut Command, at_end: impl FnOnce(&Output)) -> Result<String, Error> {
    let (command, started) = (shown(process), Instant::now());
    eprintln!("\n$ {command}");
    let outcome = process.spawn().and_then(Child::wait_with_output).inspect(at_end);
    if let seconds @ 30.. = started.elapsed().as_secs() {
        eprintln!("`{command}` took {seconds} s");
    }
    match outcome {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        Ok(output) => Err(Error::Failed { command, status: output.status }),
        Err(cause) => Err(Error::Start { command, cause }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_on_either_side_fails_both() {
        let cargo = |argument: &'static str| move || cargo().arg(argument).run_aside();
        assert!(side_by_side(cargo("--version"), cargo("--version")).is_ok());
        assert!(side_by_side(cargo("--no-such-option"), cargo("--version")).is_err());
        assert!(side_by_side(cargo("--version"), cargo("--no-such-option")).is_err());
    }
}
