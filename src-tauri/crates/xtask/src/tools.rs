//! Programs that a check needs and Debian does not package. They come from conda-forge, if micromamba is there.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::Error;
use crate::process::{Run, command, is_set};
use crate::system::on_path;

#[derive(Clone, Copy)]
pub struct Tool {
    /// Names the user's own copy, and tells the tests where it is.
    pub variable: &'static str,
    program: &'static str,
    conda_package: &'static str,
}

pub const CARGO_DENY: Tool = Tool { variable: "CARREL_CARGO_DENY", program: "cargo-deny", conda_package: "cargo-deny" };

const LLAMA_SERVER: Tool =
    Tool { variable: "CARREL_LLAMA_SERVER", program: "llama-server", conda_package: "llama.cpp=*=cpu*" };
const OLLAMA: Tool = Tool { variable: "CARREL_OLLAMA", program: "ollama", conda_package: "ollama=*=cpu*" };

/// The test of Ollama ends it by its process group, which only Unix has.
pub const MODEL_SERVERS: &[Tool] = if cfg!(unix) { &[LLAMA_SERVER, OLLAMA] } else { &[LLAMA_SERVER] };

impl Tool {
    /// The user's own copy, or else conda-forge's. To have neither is a failure in CI, and a warning elsewhere.
    pub fn provide(&self) -> Result<Option<PathBuf>, Error> {
        self.insist(self.find_or_install()?, is_set("CI"))
    }

    fn insist(&self, found: Option<PathBuf>, in_ci: bool) -> Result<Option<PathBuf>, Error> {
        if found.is_none() {
            let missing = Error::NoTool { program: self.program, variable: self.variable };
            if in_ci {
                return Err(missing);
            }
            eprintln!("warning: a check is skipped, as {missing}");
        }
        Ok(found)
    }

    fn find_or_install(&self) -> Result<Option<PathBuf>, Error> {
        if is_set(self.variable) {
            return Ok(env::var_os(self.variable).map(PathBuf::from));
        }
        if on_path(self.program) {
            return Ok(Some(self.program.into()));
        }
        let prefix = env::home_dir().ok_or(Error::NoHome)?.join(".cache/carrel-test-servers").join(self.program);
        let folder = prefix.join(if cfg!(windows) { "Library/bin" } else { "bin" });
        let installed = folder.join(self.program).with_extension(env::consts::EXE_EXTENSION);
        if !installed.is_file() {
            if !(cfg!(target_arch = "x86_64") && on_path("micromamba")) {
                return Ok(None);
            }
            from_conda_forge(&[self.conda_package], &prefix).run()?;
        }
        Ok(Some(installed))
    }
}

pub fn from_conda_forge(packages: &[&str], prefix: &Path) -> Command {
    let mut micromamba = command("micromamba");
    micromamba.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]);
    micromamba.args(packages).arg("--prefix").arg(prefix);
    micromamba
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_tool_fails_in_ci_alone() {
        assert!(OLLAMA.insist(None, true).unwrap_err().to_string().contains("CARREL_OLLAMA"));
        assert_eq!(OLLAMA.insist(None, false).unwrap(), None);
        assert_eq!(OLLAMA.insist(Some("ollama".into()), true).unwrap(), Some("ollama".into()));
    }
}
