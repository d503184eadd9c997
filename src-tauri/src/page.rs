//! Tells the page what happens outside it, and replaces it when a session ends.

use std::sync::{Mutex, MutexGuard, PoisonError};

use carrel_core::api::Event;
use tauri::ipc::Channel;
use tauri::{Manager, WebviewWindow};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;

use crate::files::Drop;
use crate::sealed::Sealing;

/// The way to the page that is loaded. Until one subscribes there is nobody to tell: it fetches all when it starts.
#[derive(Default)]
pub struct Page(Mutex<Option<Channels>>);

pub struct Channels {
    pub events: Channel<Event>,
    pub drops: Channel<Drop>,
    /// The id of each action that is chosen in a menu.
    pub choices: Channel<String>,
}

impl Page {
    pub fn subscribe(&self, channels: Channels) {
        *self.channels() = Some(channels);
    }

    pub fn send_choice(&self, id: String) {
        if let Some(channels) = &*self.channels() {
            _ = channels.choices.send(id);
        }
    }

    pub fn send_drop(&self, drop: Drop) {
        if let Some(channels) = &*self.channels() {
            _ = channels.drops.send(drop);
        }
    }

    fn send_event(&self, event: Event) {
        if let Some(channels) = &*self.channels() {
            _ = channels.events.send(event);
        }
    }

    fn channels(&self) -> MutexGuard<'_, Option<Channels>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Passes on core's events for as long as the app runs.
pub async fn forward_events(window: WebviewWindow, mut events: Receiver<Event>) {
    loop {
        match events.recv().await {
            Ok(event) => {
                window.state::<Page>().send_event(event);
                if let Event::Locked { .. } = event {
                    reload(&window);
                }
            }
            // One of the missed events may have been a lock.
            Err(RecvError::Lagged(_)) => reload(&window),
            Err(RecvError::Closed) => return,
        }
    }
}

/// Discards all that the page holds, whatever its scripts do.
fn reload(window: &WebviewWindow) {
    tracing::debug!("reloading the page");
    window.state::<Sealing>().forget();
    // WebKit does not wipe what it frees, so its process goes too. The reload starts another.
    // WebDriver would take that for a crash.
    #[cfg(target_os = "linux")]
    if !crate::window::under_automation()
        && window.with_webview(|view| webkit2gtk::WebViewExt::terminate_web_process(&view.inner())).is_err()
    {
        tracing::warn!("the page's process could not be ended");
    }
    if let Err(error) = window.reload() {
        tracing::warn!(%error, "the page could not be reloaded");
    }
}
