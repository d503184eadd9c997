//! One window for each data folder. The first start holds a lock there, and a later one leaves a note that asks it to
//! come forward.
//!
//! Tauri's plugin allows one window for each user whatever the folder, and on Linux needs a session bus.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use tauri::WebviewWindow;

const LOCK: &str = "window.lock";
const NOTE: &str = "window.wanted";

/// How long a window that is opening or closing may take.
const PATIENCE: Duration = Duration::from_secs(30);

/// The right to show a window on a data folder. It ends with the process, however that ends.
pub struct Instance {
    home: PathBuf,
    _lock: File,
}

impl Instance {
    /// Gives nothing if another window has the folder, and has come forward.
    pub fn claim(home: &Path) -> io::Result<Option<Self>> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(home)?;

        let lock = File::options().append(true).read(true).create(true).open(home.join(LOCK))?;
        let note = home.join(NOTE);
        let mut asked: Option<Instant> = None;
        loop {
            // A window that is closing never takes the note, and so this start takes its place.
            match (lock.try_lock(), asked) {
                (Ok(()), _) => return Ok(Some(Self { home: home.to_owned(), _lock: lock })),
                (Err(TryLockError::Error(error)), _) => return Err(error),
                (_, None) => asked = File::create(&note).map(|_| Some(Instant::now()))?,
                (_, Some(_)) if !note.exists() => return Ok(None),
                (_, Some(since)) if since.elapsed() > PATIENCE => {
                    return Err(io::Error::other("another Carrel has this folder open, and does not respond"));
                }
                _ => thread::sleep(Duration::from_millis(20)),
            }
        }
    }

    /// Raises the window at each later start, for as long as the result is kept.
    pub fn answer(&self, window: WebviewWindow) -> notify::Result<RecommendedWatcher> {
        let note = self.home.join(NOTE);
        let look = move || {
            let (raised, note) = (window.clone(), note.clone());
            // Only a window whose event loop still runs may take the note.
            _ = window.run_on_main_thread(move || {
                if fs::remove_file(note).is_ok() {
                    _ = raised.unminimize();
                    _ = raised.show();
                    _ = raised.set_focus();
                }
            });
        };
        let look_again = look.clone();
        let mut watcher = notify::recommended_watcher(move |_| look_again())?;
        watcher.watch(&self.home, RecursiveMode::NonRecursive)?;
        look();
        Ok(watcher)
    }
}
