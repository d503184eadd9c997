//! The setup program of Windows and the disk image of macOS, made by Tauri's bundler. It signs them if the environment
//! names a certificate (docs/installing.md).

use std::env::consts::{EXE_EXTENSION, EXE_SUFFIX};
use std::path::Path;
use std::{env, fs};

use super::{Contents, files_in};
use crate::error::{At, Error};
use crate::process::{Run, command};

const BUNDLER: &str = "@tauri-apps/cli@2.13.0";

/// The bundler's name for the format, and the extension of its file.
const FORMAT: (&str, &str) = if cfg!(windows) { ("nsis", "exe") } else { ("dmg", "dmg") };

pub fn pack(contents: &Contents, work: &Path, output: &Path) -> Result<(), Error> {
    // The bundler takes the window from a target folder's `release`, and a second program by a name with the host in it.
    let release = work.join("release");
    let host = command("rustc").args(["--print", "host-tuple"]).capture()?;
    fs::create_dir(&release).at(&release)?;
    for (name, copy) in [
        ("carrel-desktop", release.join(format!("carrel-desktop{EXE_SUFFIX}"))),
        ("carrel", work.join(format!("carrel-{}{EXE_SUFFIX}", host.trim()))),
    ] {
        let program = contents.programs.join(name).with_extension(EXE_EXTENSION);
        fs::copy(&program, copy).at(&program)?;
    }

    let file = work.join("bundle.json");
    fs::write(&file, configuration(contents, &work.join("carrel"))).at(&file)?;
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

/// What is added to `tauri.conf.json`. There, these files would have to exist for every build.
fn configuration(contents: &Contents, command_line: &Path) -> String {
    let text = |path: &Path| json(&path.to_string_lossy());
    let resources: Vec<String> = (contents.libraries.iter().chain(&contents.licences))
        .map(|file| format!("{}: {}", text(file), text(file.file_name().unwrap_or_default().as_ref())))
        .collect();
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty()).map_or("null".into(), |set| json(&set));
    format!(
        r#"{{ "bundle": {{
            "active": true,
            "externalBin": [{}],
            "resources": {{ {} }},
            "windows": {{ "certificateThumbprint": {}, "timestampUrl": {} }}
        }} }}"#,
        text(command_line),
        resources.join(", "),
        variable("WINDOWS_CERTIFICATE_THUMBPRINT"),
        variable("WINDOWS_TIMESTAMP_URL"),
    )
}

fn json(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}
