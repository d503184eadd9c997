//! Chronologies. Their entries are read from the documents each time, so none outlives its source or the right to it.

mod dates;

use std::collections::HashSet;

use carrel_access::sql;
use carrel_words::words;

use super::items;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::chat::conversations::sources;
use crate::library::documents::reading::{self, Reading};
use crate::session::Call;

const MOST_ENTRIES: usize = 20_000;

pub(crate) async fn create(call: &Call, request: CreateChronology) -> Result<DeskId> {
    let (id, scope) = items::create(call, DeskKind::Chronology, &request.title, request.sources).await?;
    items::commit(scope).await.map(|()| id)
}

pub(crate) async fn show(call: &Call, request: ShowChronology) -> Result<Chronology> {
    let mut scope = call.read_in(DeskKind::Chronology.at(request.chronology)).await?;
    let sql = sql!(
        "SELECT id, parts <> '' FROM covered WHERE NOT is_table ORDER BY folder COLLATE NOCASE, name COLLATE NOCASE, id"
    );
    let documents: Vec<(DocumentId, bool)> = scope.query(sql).all().await?;
    let struck = scope.query(sql!("SELECT document_id, entry FROM struck_entries")).all().await?;
    let (struck, mut entries) = (HashSet::<(DocumentId, String)>::from_iter(struck), Vec::new());
    for (document, _) in documents.iter().filter(|(_, has_text)| *has_text) {
        let reading = Reading::of(call, &mut scope, reading::current(*document)).await?;
        entries.extend(tokio::task::spawn_blocking(move || dates::entries(&reading)).await?);
        if entries.len() > MOST_ENTRIES {
            return Err(Fault::Invalid(words!(desk.too_many_entries, limit = MOST_ENTRIES)));
        }
    }
    entries.sort_by(|(one, one_time), (other, other_time)| (&one.date, one_time).cmp(&(&other.date, other_time)));
    let marked = |(entry, _): (DatedEntry, _)| DatedEntry {
        struck: struck.contains(&(entry.document_id, entry.key.clone())),
        ..entry
    };
    let mut unread =
        reading::described(&mut scope, &Vec::from_iter(documents.iter().map(|(id, _)| reading::current(*id)))).await?;
    unread.retain(|one| one.incomplete);
    let (title, sources) = (items::title(&mut scope).await?, sources::read(&mut scope).await?);
    Ok(Chronology { title, sources, entries: entries.into_iter().map(marked).collect(), unread })
}

pub(crate) async fn strike(call: &Call, StrikeEntry { chronology, document, key, struck }: StrikeEntry) -> Result<()> {
    let mut scope = call.write_in(DeskKind::Chronology.at(chronology)).await?;
    let reading = Reading::of(call, &mut scope, reading::current(document)).await?;
    let is_covered = scope.query(sql!("SELECT 1 FROM covered WHERE id = ?")).bind(document).exists().await?;
    if !is_covered || dates::entries(&reading).iter().all(|(entry, _)| entry.key != key) {
        return Err(Fault::missing(words!(noun.entry)));
    }
    let sql = match struck {
        true => sql!("INSERT OR IGNORE INTO struck_entries SELECT id, ?, ? FROM entered"),
        false => sql!(
            "DELETE FROM struck_entries WHERE conversation_id IN (SELECT id FROM entered) AND document_id = ? AND entry = ?"
        ),
    };
    scope.query(sql).bind(document).bind(key).run().await?;
    items::commit(scope).await
}
