//! Installs from conda-forge what goes into a package or into its build.

use std::fs;
use std::path::{Path, PathBuf};

use super::files::write;
use crate::error::{At, Error};
use crate::process::Run;
use crate::tools;

/// Gives the prefix `name` in `folder`. `wanted` are packages, and options for micromamba. A second run, as for
/// signing, downloads nothing.
pub fn fetch(folder: &Path, name: &str, wanted: &[&str]) -> Result<PathBuf, Error> {
    let prefix = folder.join(name);
    let stamp = prefix.join("installed");
    if !fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted.join("\n")) {
        if prefix.exists() {
            fs::remove_dir_all(&prefix).at(&prefix)?;
        }
        // The licences stay in the cache of packages, so that must last as long as the prefix.
        tools::from_conda_forge(wanted, &prefix).arg("--root-prefix").arg(folder).run()?;
        write(&stamp, wanted.join("\n"))?;
    }
    Ok(prefix)
}
