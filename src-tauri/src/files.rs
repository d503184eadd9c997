//! Files that the user picks or drops. Their paths go to core, and the page gets a ticket in their place.

use std::path::PathBuf;

use carrel_core::App;
use carrel_core::api::Ticket;
use serde::{Deserialize, Serialize};
use tauri::{DragDropEvent, Manager, Window};
use tauri_plugin_dialog::{DialogExt, FilePath};
use tokio::sync::oneshot;

use crate::page::Page;

/// Well below the 255 bytes that file systems allow, which leaves room for an extension.
const MAX_STEM_BYTES: usize = 150;
const MAX_EXTENSION_BYTES: usize = 16;

/// What a dialog asks the user for.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Wanted {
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
    Save { name: String },
    SaveBackup { name: String },
    SaveReceipt { name: String },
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
pub async fn choose(window: &Window, wanted: Wanted) -> Option<Vec<PathBuf>> {
    let (sender, chosen) = oneshot::channel();
    let dialog = |title: &str| window.dialog().file().set_parent(window).set_title(title);
    let saving = |title: &str, name: &str| dialog(title).set_file_name(safe_file_name(name));
    let (dialog, mode) = match wanted {
        Wanted::Documents => (dialog("Add documents"), Mode::Files),
        Wanted::Attachments => (dialog("Attach files"), Mode::Files),
        Wanted::Document => (dialog("Choose a document"), Mode::File),
        Wanted::Directory => (dialog("Add a folder"), Mode::Directory),
        Wanted::Model => (dialog("Choose a model").add_filter("GGUF model", &["gguf"]), Mode::File),
        Wanted::Export => (dialog("Choose an export").add_filter("Zip or JSON file", &["zip", "json"]), Mode::File),
        Wanted::ExportDirectory => (dialog("Choose an exported folder"), Mode::Directory),
        // No filter: the command line writes a backup under any name.
        Wanted::Backup => (dialog("Choose a backup"), Mode::File),
        Wanted::BackupDirectory => (dialog("Choose a folder for backups"), Mode::Directory),
        Wanted::Save { name } => (saving("Save an unencrypted copy", &name), Mode::Save),
        Wanted::SaveBackup { name } => (saving("Save an encrypted backup", &name), Mode::Save),
        Wanted::SaveReceipt { name } => (saving("Save the receipt", &name).add_filter("Text", &["txt"]), Mode::Save),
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

/// Tells the page of a drag, and offers dropped files to core.
pub fn forward_drop(window: &Window, event: &DragDropEvent) {
    let drop = match event {
        DragDropEvent::Enter { paths, .. } if !paths.is_empty() => Drop::Over,
        DragDropEvent::Drop { paths, .. } if !paths.is_empty() => {
            Drop::Dropped { ticket: window.state::<App>().offer(paths.clone()), count: paths.len() }
        }
        DragDropEvent::Drop { .. } | DragDropEvent::Leave => Drop::Left,
        _ => return,
    };
    window.state::<Page>().send_drop(drop);
}

/// Makes a title into a name that leads to no other folder, hides nothing, and is valid on every OS.
fn safe_file_name(suggested: &str) -> String {
    let is_unsafe = |c: char| {
        let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        c.is_control() || reorders_text || r#"/\:*?"<>|"#.contains(c)
    };
    let is_padding = |c: char| c == '.' || c == ' ';
    let name = suggested.replace(is_unsafe, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    let name = name.trim_end_matches(is_padding);
    let dot = name.rfind('.').filter(|dot| name.len() - dot <= MAX_EXTENSION_BYTES);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    let stem = stem.trim_start_matches(is_padding);
    match stem[..stem.floor_char_boundary(MAX_STEM_BYTES)].trim_end_matches(is_padding) {
        "" => format!("Untitled{extension}"),
        stem => format!("{stem}{extension}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggested_name_keeps_its_words_and_loses_what_is_unsafe() {
        for (suggested, safe) in [
            ("Mietvertrag für 2026.pdf", "Mietvertrag für 2026.pdf"),
            ("When is the rent due?.md", "When is the rent due.md"),
            ("../../.profile", "Untitled.profile"),
            (r"C:\Users\notes.json", "C Users notes.json"),
            ("two\nlines\0.md", "two lines.md"),
            ("invoice\u{202e}fdp.md", "invoice fdp.md"),
            ("???.md", "Untitled.md"),
            ("..", "Untitled"),
            ("", "Untitled"),
        ] {
            assert_eq!(safe_file_name(suggested), safe);
        }
    }

    #[test]
    fn a_long_name_is_cut_between_characters_and_keeps_its_extension() {
        let name = safe_file_name(&format!("a{}.json", "契".repeat(300)));
        assert_eq!(name, format!("a{}.json", "契".repeat(49)));
    }
}
