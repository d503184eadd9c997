//! The setup program of Windows and the disk image of macOS, made and signed by Tauri's bundler.

use std::path::Path;
use std::{env, fs};

use super::files::{copy_into, files_in, write};
use super::layout::Layout;
use super::{Contents, DOWNLOADS, asset, conda, tesseract};
use crate::error::{At, Error};
use crate::process::{Run, command};

const BUNDLER: &str = "@tauri-apps/cli@2.13.0";

/// The bundler's name for the format, and the extension of its file.
const FORMAT: (&str, &str) = if cfg!(windows) { ("nsis", "exe") } else { ("dmg", "dmg") };

pub fn pack(contents: &Contents, work: &Path, output: &Path) -> Result<(), Error> {
    let top = work.join("installed");
    let layout = if cfg!(windows) { Layout::windows(&top) } else { Layout::macos(&top) };
    let prefix = conda::fetch(&output.with_file_name(DOWNLOADS), "tesseract", &tesseract::PACKAGES)?;
    let code = layout.fill(contents, &prefix)?;
    let notices = command("node").arg(asset("tesseract-notices.mjs")).arg(&prefix).args(&code).capture()?;
    write(&layout.resources.join("TESSERACT-NOTICES"), notices)?;
    if cfg!(target_os = "macos") {
        // It was built to look in `../lib`.
        let program = layout.programs.join("tesseract");
        command("install_name_tool").args(["-add_rpath", "@executable_path/../Frameworks"]).arg(program).run()?;
    }
    layout.check()?;

    // The bundler takes the window from a target folder's `release`, and other programs by names with the host in them.
    let release = work.join("release");
    copy_into(&release, &layout.programs.join(layout.file_name("carrel-desktop")))?;
    let host = command("rustc").args(["--print", "host-tuple"]).capture()?;
    for name in layout.sidecars() {
        let program = layout.programs.join(layout.file_name(name));
        fs::copy(&program, work.join(layout.file_name(&format!("{name}-{}", host.trim())))).at(&program)?;
    }

    let file = work.join("bundle.json");
    write(&file, layout.configuration(work, &|name| env::var(name).ok().filter(|value| !value.is_empty()))?)?;
    let (format, extension) = FORMAT;
    let mut bundler = command(if cfg!(windows) { "npx.cmd" } else { "npx" });
    bundler.args(["--yes", BUNDLER, "bundle", "--ci", "--bundles", format, "--config"]).arg(&file);
    bundler.env("CARGO_TARGET_DIR", work).run()?;

    for made in files_in(&release.join("bundle").join(format))? {
        if let Some(name) = made.file_name().filter(|_| made.extension().is_some_and(|each| each == extension)) {
            fs::rename(&made, output.join(name)).at(&made)?;
        }
    }
    Ok(())
}
