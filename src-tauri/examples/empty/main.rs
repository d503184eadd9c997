//! An empty Tauri app, beside which `cargo xtask bench DATA_FOLDER window` measures Carrel.

fn main() -> tauri::Result<()> {
    tauri::Builder::default().run(tauri::generate_context!("examples/empty/tauri.conf.json"))
}
