//! Embeds the built page, and puts the shell's commands under Tauri's capabilities.

#[path = "crates/models/library_path.rs"]
mod library_path;

use std::path::Path;

use tauri_build::{AppManifest, Attributes};

const PAGE: &str = "../ui/dist";

fn main() {
    library_path::set();
    // Tauri notices a changed file of the page by itself, but not a new one.
    println!("cargo::rerun-if-changed={PAGE}");
    if !Path::new(PAGE).join("index.html").is_file() {
        println!(
            "cargo::error=The window's page is not built: ui/dist/index.html is missing. \
             Run `cargo xtask run`, or `npm ci && npm run build` in ui/."
        );
        return;
    }

    // Without this list, the app's own commands would be open to any page.
    let manifest =
        AppManifest::new().commands(&["call", "sealing_key", "sessions", "pick", "subscribe", "set_menu", "set_zoom"]);
    if let Err(error) = tauri_build::try_build(Attributes::new().app_manifest(manifest)) {
        panic!("{error:#}");
    }
}
