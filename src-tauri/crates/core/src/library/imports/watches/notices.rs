//! When to scan: as the system reports a change, and now and then without that, for drives that report none.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;

use crate::base::error::{Result, outcome};
use crate::session::Call;

const UNPROMPTED: Duration = Duration::from_secs(60);
const REST: Duration = Duration::from_secs(1);

/// Follows the watched folders for as long as it runs. `changed` says that the list of them may be different.
pub(crate) async fn follow(call: &Call, changed: &Notify) {
    let stirred = Arc::new(Notify::new());
    let (mut roots, mut _watcher) = (Vec::new(), None);
    loop {
        let mut is_due = tokio::select! {
            () = changed.notified() => false,
            () = stirred.notified() => true,
            () = tokio::time::sleep(UNPROMPTED) => true,
        };
        let round = async {
            let watches = super::all(&mut call.read().await?).await?;
            let wanted: Vec<(PathBuf, bool)> =
                watches.iter().map(|watched| (watched.root(), watched.available)).collect();
            if wanted != roots {
                let (stirred, paths) = (stirred.clone(), wanted.iter().map(|(root, _)| root.clone()).collect());
                _watcher = tokio::task::spawn_blocking(|| listen(paths, stirred)).await?;
                (roots, is_due) = (wanted, true);
            }
            if is_due && super::scan(call).await?.unsettled {
                stirred.notify_one();
            }
            Ok(())
        };
        let result: Result<()> = round.await;
        if result.is_err() {
            tracing::warn!(outcome = outcome(&result), "a watched folder could not be scanned");
        }
        if is_due {
            tokio::time::sleep(REST).await;
        }
    }
}

/// A directory that cannot be listened to is still scanned, only later.
fn listen(roots: Vec<PathBuf>, stirred: Arc<Notify>) -> Option<RecommendedWatcher> {
    if roots.is_empty() {
        return None;
    }
    let heard = move |event: notify::Result<notify::Event>| {
        // Carrel's own reading is reported too.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            stirred.notify_one();
        }
    };
    let mut watcher = RecommendedWatcher::new(heard, notify::Config::default().with_follow_symlinks(false)).ok()?;
    for root in roots {
        let _ = watcher.watch(&root, RecursiveMode::Recursive);
    }
    Some(watcher)
}
