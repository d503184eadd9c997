//! The checkout's two npm packages: the page, and the tests of the window.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::error::{At, Error};
use crate::process::{Run, command, root};

/// The oldest Node.js that Vite runs on.
const NODE: (u32, u32) = (20, 19);

/// A package whose dependencies are installed.
pub struct Package(PathBuf);

impl Package {
    /// Installs the dependencies, unless they were installed from this very lock file.
    pub fn install(folder: &str) -> Result<Self, Error> {
        check_node()?;
        let package = Self(root().join(folder));
        let path = package.0.join("package-lock.json");
        let lock = fs::read(&path).at(&path)?;
        let path = package.0.join("node_modules/.installed-lock.json");
        if !fs::read(&path).is_ok_and(|installed| installed == lock) {
            package.npm().args(["ci", "--include=dev", "--no-audit", "--no-fund"]).run()?;
            fs::write(&path, lock).at(&path)?;
        }
        Ok(package)
    }

    pub fn script(&self, name: &str) -> Command {
        let mut npm = self.npm();
        npm.args(["run", name]);
        npm
    }

    fn npm(&self) -> Command {
        let mut npm = command(if cfg!(windows) { "npm.cmd" } else { "npm" });
        npm.current_dir(&self.0);
        npm
    }
}

fn check_node() -> Result<(), Error> {
    let found = command("node").arg("--version").read().unwrap_or("none".into()).trim().to_owned();
    if version(&found) < Some(NODE) { Err(Error::OldNode { found, needed: NODE }) } else { Ok(()) }
}

fn version(printed: &str) -> Option<(u32, u32)> {
    let mut numbers = printed.strip_prefix('v')?.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_of_node_compare_as_numbers() {
        assert!(version("v20.9.0") < Some(NODE));
        assert!(version("v20.19.0") >= Some(NODE));
        assert!(version("v100.0.0") >= Some(NODE));
        assert!(version("none") < Some(NODE));
    }
}
