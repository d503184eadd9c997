//! Hearing that the user leaves: the screen locks, or the computer is about to sleep.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
mod windows;

use tokio::sync::mpsc;

#[cfg(target_os = "linux")]
use self::linux::listen;
#[cfg(target_os = "macos")]
use self::macos::watch;
#[cfg(windows)]
use self::windows::watch;

/// Each notice carries what holds off sleep, if anything does. It is dropped when the lock is done.
type Notices = mpsc::UnboundedSender<Box<dyn Send>>;

/// Awaits `lock()` each time that the screen locks, and before each sleep. One departure may be heard more than once.
/// This never returns, not even where the system has nothing to tell.
pub async fn on_leaving<F: Future<Output = ()> + Send>(lock: impl Fn() -> F + Send + Sync) {
    let (notices, mut heard): (Notices, _) = mpsc::unbounded_channel();
    let locking = async {
        while let Some(delay) = heard.recv().await {
            lock().await;
            drop(delay);
        }
    };
    tokio::join!(listen(notices), locking);
    std::future::pending().await
}

/// These systems call back from a loop that needs a thread to itself.
#[cfg(any(windows, target_os = "macos"))]
async fn listen(notices: Notices) {
    let report = |error: std::io::Error| tracing::warn!(%error, "cannot listen for the user's leaving");
    let thread = std::thread::Builder::new().name("leaving".into());
    let _ = thread.spawn(move || watch(notices).map_err(report)).map_err(report);
}

/// Gives notice of sleep, and blocks until the lock is done or the system's `patience` is at an end.
#[cfg(any(windows, target_os = "macos"))]
fn hold_off_sleep(notices: &Notices, patience: std::time::Duration) {
    let (delay, dropped) = std::sync::mpsc::channel::<()>();
    if notices.send(Box::new(delay)).is_ok() {
        let _ = dropped.recv_timeout(patience);
    }
}

#[cfg(not(any(windows, target_os = "linux", target_os = "macos")))]
async fn listen(_: Notices) {}
