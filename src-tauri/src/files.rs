//! Files that the user picks or drops. Their paths go to core, and the page gets a ticket in their place.

use std::path::PathBuf;

use carrel_core::App;
use carrel_core::api::{Ticket, safe_file_name};
use serde::{Deserialize, Serialize};
use tauri::{DragDropEvent, Manager, Window};
use tauri_plugin_dialog::{DialogExt, FilePath};
use tokio::sync::oneshot;

use crate::page::Page;

/// What a dialog asks the user for: `{ kind, name?, title?, filter? }`.
#[derive(Deserialize)]
pub struct Wanted {
    #[serde(flatten)]
    kind: Kind,
    /// The dialog's title in the user's language. It names no workspace. Without it, the title is English.
    title: Option<String>,
    /// Likewise, what the files on offer are called, in a dialog that offers only some.
    filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Kind {
    Documents,
    Attachments,
    Document,
    Directory,
    Model,
    /// Conversations that an assistant has exported.
    Export,
    ExportDirectory,
    Backup,
    BackupDirectory,
    Save {
        name: String,
    },
    SaveBackup {
        name: String,
    },
    SaveReceipt {
        name: String,
    },
}

impl Wanted {
    /// The system's dialog then asks before it gives a file that is there.
    pub fn is_to_save(&self) -> bool {
        matches!(self.kind, Kind::Save { .. } | Kind::SaveBackup { .. } | Kind::SaveReceipt { .. })
    }
}

enum Mode {
    Files,
    File,
    Directory,
    Save,
}

/// What the page learns of files that are dragged over the window.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Drop {
    Over,
    Left,
    Dropped { ticket: Ticket, count: usize },
}

/// Shows the dialog, and gives what was chosen in it.
pub async fn choose(window: &Window, Wanted { kind, title, filter }: Wanted) -> Option<Vec<PathBuf>> {
    let (sender, chosen) = oneshot::channel();
    let dialog = |usual: &str| window.dialog().file().set_parent(window).set_title(title.as_deref().unwrap_or(usual));
    let files = |usual: &str| filter.clone().unwrap_or_else(|| usual.to_owned());
    let saving = |title: &str, name: &str| dialog(title).set_file_name(safe_file_name(name));
    let (dialog, mode) = match kind {
        Kind::Documents => (dialog("Add documents"), Mode::Files),
        Kind::Attachments => (dialog("Attach files"), Mode::Files),
        Kind::Document => (dialog("Choose a document"), Mode::File),
        Kind::Directory => (dialog("Add a folder"), Mode::Directory),
        Kind::Model => (dialog("Choose a model").add_filter(files("GGUF model"), &["gguf"]), Mode::File),
        Kind::Export => {
            (dialog("Choose an export").add_filter(files("Zip or JSON file"), &["zip", "json"]), Mode::File)
        }
        Kind::ExportDirectory => (dialog("Choose an exported folder"), Mode::Directory),
        // No filter: the command line writes a backup under any name.
        Kind::Backup => (dialog("Choose a backup"), Mode::File),
        Kind::BackupDirectory => (dialog("Choose a folder for backups"), Mode::Directory),
        Kind::Save { name } => (saving("Save an unencrypted copy", &name), Mode::Save),
        Kind::SaveBackup { name } => (saving("Save an encrypted backup", &name), Mode::Save),
        Kind::SaveReceipt { name } => {
            (saving("Save the receipt", &name).add_filter(files("Web page"), &["html"]), Mode::Save)
        }
    };
    let alone = |path: Option<FilePath>| path.map(|path| vec![path]);
    match mode {
        Mode::Files => dialog.pick_files(move |paths| _ = sender.send(paths)),
        Mode::File => dialog.pick_file(move |path| _ = sender.send(alone(path))),
        Mode::Directory => dialog.pick_folder(move |path| _ = sender.send(alone(path))),
        Mode::Save => dialog.save_file(move |path| _ = sender.send(alone(path))),
    }
    chosen.await.ok()??.into_iter().map(|path| path.into_path().ok()).collect()
}

/// Tells the page of a drag, and offers dropped files to core. A guest's drag is ignored.
pub fn forward_drop(window: &Window, event: &DragDropEvent) {
    let app = window.state::<App>();
    if app.has_guest() {
        return;
    }
    let drop = match event {
        DragDropEvent::Enter { paths, .. } if !paths.is_empty() => Drop::Over,
        DragDropEvent::Drop { paths, .. } if !paths.is_empty() => {
            Drop::Dropped { ticket: app.offer(paths.clone()), count: paths.len() }
        }
        DragDropEvent::Drop { .. } | DragDropEvent::Leave => Drop::Left,
        _ => return,
    };
    window.state::<Page>().send_drop(drop);
}
