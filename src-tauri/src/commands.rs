//! All that the page can ask of the shell. A new command must also stand in `build.rs` and `capabilities/main.json`.
//!
//! The CSP's `connect-src 'none'` also decides how commands travel: Tauri posts them as messages instead of fetching
//! them. A reload aborts a fetch, and Tauri then sends that command again, which would ask a question twice.

use std::sync::{Mutex, PoisonError};

use carrel_core::api::{Event, Progress, Ticket};
use carrel_core::{App, Error, OpenSession, Sink};
use serde_json::Value;
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager, State, WebviewWindow, Window};

use crate::files::{self, Drop, Wanted};
use crate::menu::{Bar, Menu};
use crate::page::{Channels, Page};
use crate::sealed::Sealing;

/// Runs one of core's operations. A request that is text is sealed, and so is its reply.
#[tauri::command]
pub async fn call(
    app: State<'_, App>,
    sealing: State<'_, Sealing>,
    operation: String,
    handle: Option<Value>,
    request: Value,
    progress: Channel<Progress>,
) -> Result<Value, Error> {
    // Core refuses a malformed handle as it does a missing one. Tauri would answer with an error of another shape.
    let handle = handle.and_then(|handle| serde_json::from_value(handle).ok());
    // Sending fails only when the window has closed.
    let sink = Sink::new(move |news| _ = progress.send(news));
    match request {
        Value::String(file) => sealing.call(&app, &operation, handle, &file, sink).await,
        request => app.dispatch(&operation, handle, request, sink).await,
    }
}

/// The public key for sealed requests, until the next lock.
#[tauri::command]
pub fn sealing_key(sealing: State<'_, Sealing>) -> String {
    sealing.public_key()
}

/// Lists the open sessions, so that the page need store no handle to outlive a reload.
#[tauri::command]
pub fn sessions(app: State<'_, App>) -> Vec<OpenSession> {
    app.sessions()
}

/// Shows the OS's file dialog. There is no ticket if the user cancels it, and no dialog for a guest.
#[tauri::command]
pub async fn pick(window: Window, what: Wanted) -> Option<Ticket> {
    let app = window.state::<App>();
    if app.has_guest() {
        return None;
    }
    let has_asked = what.is_to_save();
    let mut paths = files::choose(&window, what).await?;
    Some(if has_asked { app.offer_to_replace(paths.pop()?) } else { app.offer(paths) })
}

/// Sends events, drops and choices in the menus to this load of the page, in place of the one before.
#[tauri::command]
pub fn subscribe(page: State<'_, Page>, events: Channel<Event>, drops: Channel<Drop>, choices: Channel<String>) {
    page.subscribe(Channels { events, drops, choices });
}

/// Shows these native menus, in which only the actions with an `id` in `enabled` can be chosen. They outlive a reload.
///
/// ```text
/// Menu = { label, role?: "window", items: Item[] }
/// Item = { kind: "action", id, label, accelerator: "CmdOrCtrl+Shift+L" }
///      | { kind: "predefined", role, label } | { kind: "separator" }
/// ```
///
/// - The roles on every system are `about`, `undo`, `redo`, `cut`, `copy`, `paste`, `select_all`, `fullscreen` and
///   `quit`. Only macOS shows `services`, `hide`, `hide_others`, `show_all`, `minimize`, `maximize`, `close_window`
///   and `bring_all_to_front`.
/// - On macOS the first menu is the application's, and the keys for editing work only if their roles are in a menu.
///   Until the page sets any, macOS has the usual menus in English, and the other systems have no bar.
/// - In a label, `&` marks the letter for Alt, and `&&` is an ampersand. A label never names a workspace: it would
///   outlast a lock, and other programs can read menus.
/// - A key press goes either to the menu or to the page, as the system has it. So the page handles its shortcuts too,
///   with `preventDefault`. An accelerator that cannot be parsed is left out.
#[tauri::command]
pub fn set_menu(
    shell: AppHandle,
    bar: State<'_, Mutex<Bar>>,
    menus: Vec<Menu>,
    enabled: Vec<String>,
) -> tauri::Result<()> {
    bar.lock().unwrap_or_else(PoisonError::into_inner).show(&shell, menus, &enabled)
}

/// Scales the whole page by a factor from 0.5 to 3. It lasts through reloads, but not to the next start.
#[tauri::command]
pub fn set_zoom(window: WebviewWindow, factor: f64) -> Result<(), String> {
    if !(0.5..=3.0).contains(&factor) {
        return Err(format!("The zoom must be from 0.5 to 3, and was {factor}."));
    }
    window.set_zoom(factor).map_err(|error| error.to_string())
}
