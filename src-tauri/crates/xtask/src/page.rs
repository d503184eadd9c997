//! Builds the page that the shell embeds.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use crate::error::Error;
use crate::npm::Package;
use crate::process::{Run, root};

/// Leaves a page that is newer than its sources alone: with each new one, cargo builds the shell anew.
pub fn build(ui: &Package) -> Result<(), Error> {
    if is_stale(&root()) { ui.script("build").run() } else { Ok(()) }
}

fn is_stale(checkout: &Path) -> bool {
    let changed = |path| last_change(&checkout.join(path));
    changed("ui/dist/index.html") <= changed("ui").max(changed("icons")).max(changed("docs/guide"))
}

/// When a file, or any source below a folder, last changed.
fn last_change(path: &Path) -> Option<SystemTime> {
    let below = fs::read_dir(path).into_iter().flatten().flatten();
    let sources = below.filter(|entry| entry.file_name() != "node_modules" && entry.file_name() != "dist");
    sources.map(|entry| last_change(&entry.path())).fold(path.metadata().ok()?.modified().ok(), Option::max)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;
    use std::{env, process};

    use super::*;

    #[test]
    fn the_page_is_built_again_only_after_a_source_has_changed() {
        let checkout = env::temp_dir().join(format!("carrel-page-{}", process::id()));
        let write = |name: &str, hours: u64| {
            let path = checkout.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::File::create(path).unwrap().set_modified(SystemTime::now() + Duration::from_hours(hours)).unwrap();
        };
        write("ui/src/main.tsx", 1);
        assert!(is_stale(&checkout));
        write("ui/dist/index.html", 2);
        write("ui/node_modules/.vite/results.json", 3);
        assert!(!is_stale(&checkout));
        write("ui/src/main.tsx", 3);
        assert!(is_stale(&checkout));
        write("ui/dist/index.html", 4);
        write("docs/search.md", 5);
        assert!(!is_stale(&checkout));
        write("docs/guide/pictures/answer.png", 5);
        assert!(is_stale(&checkout));
        fs::remove_dir_all(checkout).unwrap();
    }
}
