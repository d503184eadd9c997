//! Embeds the built page, and puts the shell's commands under Tauri's capabilities.

#[path = "crates/models/linking.rs"]
mod linking;

use std::path::Path;
use std::process::{Command, Stdio};

use tauri_build::{AppManifest, Attributes};

const PAGE: &str = "../ui/dist";

fn main() {
    linking::set_arguments();
    // Tauri notices a changed file of the page by itself, but not a new one.
    println!("cargo::rerun-if-changed={PAGE}");
    // `cargo xtask` keeps the page up to date. `cargo install` and a first `cargo build` come here without one.
    if !Path::new(PAGE).join("index.html").is_file()
        && let Err(cause) =
            npm(&["ci", "--include=dev", "--no-audit", "--no-fund"]).and_then(|()| npm(&["run", "build"]))
    {
        println!("cargo::error=The window's page could not be built. It needs Node.js 20.19 or later: {cause}");
        return;
    }

    // Without this list, the app's own commands would be open to any page.
    let manifest =
        AppManifest::new().commands(&["call", "sealing_key", "sessions", "pick", "subscribe", "set_menu", "set_zoom"]);
    if let Err(error) = tauri_build::try_build(Attributes::new().app_manifest(manifest)) {
        panic!("{error:#}");
    }
}

fn npm(arguments: &[&str]) -> Result<(), String> {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    // Cargo reads this script's output as instructions.
    match npm.args(arguments).current_dir("../ui").stdout(Stdio::from(std::io::stderr())).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("`npm {}` failed ({status}).", arguments.join(" "))),
        Err(error) => Err(format!("npm could not be started ({error}).")),
    }
}
