//! Checking a workspace, and saying what is damaged in its users' words.

use carrel_access::Health;
use carrel_words::{Words, words};

use crate::base::api::{Backup, CheckWorkspace, Checked};
use crate::base::error::{Fault, Result};
use crate::library::search;
use crate::session::Call;

fn part(table: &str) -> Words {
    match table {
        "originals" => words!(damage.originals),
        "pages" | "passages" | "records" => words!(damage.text),
        "documents" | "revisions" | "parts" | "folders" => words!(damage.documents),
        "conversations" | "messages" | "citations" | "summaries" | "drafts" | "manifests" | "chosen_sources" => {
            words!(damage.conversations)
        }
        "source_sets" | "source_passages" | "source_links" => words!(damage.sources),
        "memories" => words!(damage.memories),
        "members" | "groups" | "group_members" | "rules" => words!(damage.people),
        "audit" => words!(damage.audit),
        _ => words!(damage.settings),
    }
}

fn damage(tables: &[String], newest: Option<&Backup>) -> Words {
    let mut parts = Vec::from_iter(tables.iter().map(|table| part(table)));
    parts.sort_by_cached_key(Words::to_string);
    parts.dedup();
    let what = parts.into_iter().rev().reduce(|rest, first| words!(general.both, first, rest));
    let what = what.unwrap_or(words!(damage.structure));
    let Some(Backup { path, time, .. }) = newest else { return words!(damage.without_backup, what) };
    let utc = |form| jiff::Timestamp::from(*time).strftime(form).to_string();
    words!(damage.with_backup, what, path, date = utc("%F"), time = utc("%R"))
}

pub(crate) async fn check(call: &Call, _: CheckWorkspace) -> Result<Checked> {
    // Read first: a connection that meets the damage reads nothing more.
    let backups = super::known(&mut call.read().await?).await.unwrap_or_default();
    let backups = Vec::from_iter(backups.into_iter().filter(|backup| backup.is_there));
    let health = call.stage("database", async { Ok(call.session.gate.check().await?) }).await?;
    if let Health::Damaged(tables) = &health {
        return Err(Fault::Damaged(damage(tables, backups.first())));
    }
    let has_mended = call.stage("index", search::verify(call)).await?;
    Ok(Checked { rebuilt: has_mended || matches!(health, Health::Mended) })
}
