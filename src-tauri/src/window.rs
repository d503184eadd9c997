//! Opens the window, with a web view that shows Carrel's own page and nothing else, and stores nothing.

use std::path::PathBuf;

use tauri::plugin::TauriPlugin;
use tauri::utils::config::{AppDirectoriesOverride, AppDirectoryOverrides};
use tauri::webview::{NewWindowResponse, PermissionResponse};
use tauri::{Context, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, Wry};
use tauri_plugin_window_state::StateFlags;

pub const LABEL: &str = "main";

/// The scheme and host under which Tauri serves the embedded page.
const ORIGIN: (&str, &str) = if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };

pub fn open(shell: &tauri::App) -> tauri::Result<WebviewWindow> {
    WebviewWindowBuilder::new(shell, LABEL, WebviewUrl::default())
        // The title never names a workspace or conversation: task bars and activity trackers keep titles.
        .title("Carrel")
        .inner_size(1280.0, 800.0)
        .min_inner_size(420.0, 480.0)
        .prevent_overflow()
        .center()
        .devtools(false)
        .general_autofill_enabled(false)
        .incognito(!under_automation())
        .on_navigation(is_own_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .on_download(|_, _| false)
        .on_permission_request(|_, _| PermissionResponse::Deny)
        .build()
}

/// Keeps the window's size and place from one start to the next, in this absolute folder.
pub fn remember(context: &mut Context, folder: PathBuf) -> TauriPlugin<Wry> {
    let folders = AppDirectoryOverrides { config: Some(folder), ..AppDirectoryOverrides::default() };
    context.config_mut().app.app_directories_override = Some(AppDirectoriesOverride::Directories(folders));
    tauri_plugin_window_state::Builder::new()
        .with_filename("window.json")
        .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
        .build()
}

/// WebDriver cannot attach to an incognito web view. This is the variable by which Tauri lets it attach at all.
/// A release stays incognito whatever its environment says.
pub fn under_automation() -> bool {
    cfg!(any(debug_assertions, feature = "webdriver"))
        && std::env::var_os("TAURI_WEBVIEW_AUTOMATION").is_some_and(|value| value == "true")
}

fn is_own_page(url: &Url) -> bool {
    (url.scheme(), url.authority()) == ORIGIN
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_embedded_page_may_be_navigated_to() {
        let (scheme, host) = ORIGIN;
        let allowed = |url: &str| is_own_page(&url.parse().unwrap());
        assert!(allowed(&format!("{scheme}://{host}")));
        assert!(allowed(&format!("{scheme}://{host}/index.html#/chat")));
        for url in [
            &format!("{scheme}://{host}.example.com/"),
            &format!("{scheme}://{host}@example.com/"),
            &format!("{scheme}://{host}:8080/"),
            "http://localhost/",
            "file:///notes.txt",
            "data:text/html,hello",
            "about:blank",
        ] {
            assert!(!allowed(url), "{url}");
        }
    }
}
