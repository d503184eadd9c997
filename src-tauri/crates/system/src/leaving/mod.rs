//! Hearing that the user leaves: the screen locks, or the computer is about to sleep.

#[cfg(target_os = "linux")]
mod linux;

use tokio::sync::mpsc;

#[cfg(target_os = "linux")]
use self::linux::listen;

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

#[cfg(not(target_os = "linux"))]
async fn listen(_: Notices) {}
