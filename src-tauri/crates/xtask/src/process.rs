//! Starts other programs as if from the user's shell, at the top of the checkout.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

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

pub trait Run {
    /// Shows the command, and runs it to its end.
    fn run(&mut self) -> Result<(), Error>;

    /// Like `run`, but gives what it prints.
    fn capture(&mut self) -> Result<String, Error>;

    /// What the command prints, if it can be started and succeeds.
    fn read(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<(), Error> {
        finish(self).map(drop)
    }

    fn capture(&mut self) -> Result<String, Error> {
        finish(self.stdout(Stdio::piped()))
    }

    fn read(&mut self) -> Option<String> {
        let output = self.stdin(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn finish(process: &mut Command) -> Result<String, Error> {
    let program = Path::new(process.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> = [program].into_iter().chain(process.get_args()).map(OsStr::to_string_lossy).collect();
    let command = words.join(" ");
    eprintln!("\n$ {command}");
    match process.spawn().and_then(Child::wait_with_output) {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        Ok(output) => Err(Error::Failed { command, status: output.status }),
        Err(cause) => Err(Error::Start { command, cause }),
    }
}
