//! Checking a workspace, and saying what is damaged in its users' words.

use std::collections::BTreeSet;

use carrel_access::Health;

use crate::base::api::{Backup, CheckWorkspace, Checked};
use crate::base::error::{Fault, Result};
use crate::library::search;
use crate::session::Call;

fn in_words(table: &str) -> &'static str {
    match table {
        "originals" => "documents' original files",
        "pages" | "passages" | "records" => "documents' text",
        "documents" | "revisions" | "parts" | "folders" => "the list of documents",
        "conversations" | "messages" | "citations" | "summaries" | "drafts" | "manifests" | "chosen_sources" => {
            "conversations"
        }
        "source_sets" | "source_passages" | "source_links" => "the sources of answers",
        "memories" => "memories",
        "members" | "groups" | "group_members" | "rules" => "people and their rights",
        "audit" => "the audit log",
        _ => "settings and unfinished work",
    }
}

pub(crate) async fn check(call: &Call, _: CheckWorkspace) -> Result<Checked> {
    // Read first: a connection that meets the damage reads nothing more.
    let backups = super::known(&mut call.read().await?).await.unwrap_or_default();
    let health = call.stage("database", async { Ok(call.session.gate.check().await?) }).await?;
    if let Health::Damaged(tables) = &health {
        let parts: BTreeSet<&str> = tables.iter().map(|table| in_words(table)).collect();
        let what = if parts.is_empty() { "its structure".into() } else { Vec::from_iter(parts).join("; ") };
        let advice = match backups.first() {
            Some(Backup { path, time }) => {
                format!("Restore the backup of {}, {path}, under another name.", time.in_words())
            }
            None => "Restore it from a backup, or ask an administrator to.".into(),
        };
        return Err(Fault::Damaged { what, advice });
    }
    let has_mended = call.stage("index", search::verify(call)).await?;
    Ok(Checked { rebuilt: has_mended || matches!(health, Health::Mended) })
}
