//! All that the page can ask of the shell. A new command must also stand in `build.rs` and `capabilities/main.json`.
//!
//! The CSP's `connect-src 'none'` also decides how commands travel: Tauri posts them as messages instead of fetching
//! them. A reload aborts a fetch, and Tauri then sends that command again, which would ask a question twice.

use carrel_core::api::{Event, Handle, Progress, Ticket, WorkspaceId};
use carrel_core::{App, Error, Sink};
use serde::Serialize;
use serde_json::Value;
use tauri::ipc::Channel;
use tauri::{Manager, State, Window};

use crate::files::{self, Drop, Wanted};
use crate::page::Page;

/// Runs one of core's operations.
#[tauri::command]
pub async fn call(
    app: State<'_, App>,
    operation: String,
    handle: Option<Value>,
    request: Value,
    progress: Channel<Progress>,
) -> Result<Value, Error> {
    // Core refuses a malformed handle as it does a missing one. Tauri would answer with an error of another shape.
    let handle = handle.and_then(|handle| serde_json::from_value(handle).ok());
    // Sending fails only when the window has closed.
    let sink = Sink::new(move |news| _ = progress.send(news));
    app.dispatch(&operation, handle, request, sink).await
}

/// A session of this window.
#[derive(Serialize)]
pub struct OpenSession {
    workspace: WorkspaceId,
    handle: Handle,
}

/// Lists the open sessions, so that the page need store no handle to outlive a reload.
#[tauri::command]
pub fn sessions(app: State<'_, App>) -> Vec<OpenSession> {
    app.sessions().into_iter().map(|(workspace, handle)| OpenSession { workspace, handle }).collect()
}

/// Shows the OS's file dialog. There is no ticket if the user cancels it, and no dialog for a guest.
#[tauri::command]
pub async fn pick(window: Window, what: Wanted) -> Option<Ticket> {
    let app = window.state::<App>();
    if app.has_guest() {
        return None;
    }
    let paths = files::choose(&window, what).await?;
    Some(app.offer(paths))
}

/// Sends events and drops to this load of the page, in place of the one before.
#[tauri::command]
pub fn subscribe(page: State<'_, Page>, events: Channel<Event>, drops: Channel<Drop>) {
    page.subscribe(events, drops);
}
