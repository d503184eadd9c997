//! Making a folder follow the changes in its directory, in one transaction.

use std::path::Path;
use std::time::Instant;

use carrel_access::{Error, Permitted, Scope, sql};

use super::Watched;
use super::changes::{Changed, Changes, Known, Present};
use crate::base::api::{Action, DocumentId, ImportId, Item};
use crate::base::error::Result;
use crate::base::paths;
use crate::library::copies;
use crate::library::imports::{Entry, Hints, NewImport, files};
use crate::session::Call;

/// Gives the import that reads the new and edited files.
pub(super) async fn apply(
    call: &Call,
    watched: &Watched,
    known: &[Known],
    changes: Changes,
) -> Result<Option<ImportId>> {
    let (step, started) = (call.step("watch_job"), Instant::now());
    let mut scope = step.write().await?;
    // Another session may have seen the same changes first, or the watch may have ended.
    let is_watched = super::all(&mut scope).await?.iter().any(|other| other.id == watched.id);
    if changes.is_empty() || !is_watched || Known::all(&mut scope, watched.id).await? != known {
        return Ok(None);
    }

    let mut entries = Vec::new();
    for Changed { file, present } in &changes.renamed {
        entries.push(entry(present, file.document_id));
        remember(&mut scope, watched, Some(file), present).await?;
    }
    for file in &changes.removed {
        match managed(&mut scope, file).await? {
            Some(_) if watched.restored => {
                let sql = sql!("UPDATE watched_files SET missing = 1 WHERE watch_id = ? AND path_digest = ?");
                scope.query(sql).bind(watched.id).bind(&file.path_digest).run().await?;
                continue;
            }
            Some(document) => {
                scope.trash_missing(document.id).await?;
                copies::forget(&mut scope, Item::Document(document.id), &file.path()).await?;
                step.note_source(document.id);
            }
            // It waits for an administrator who may delete it.
            None if file.document_id.is_some() => continue,
            None => forget_report(&mut scope, watched, &file.path()).await?,
        }
        let sql = sql!("DELETE FROM watched_files WHERE watch_id = ? AND path_digest = ?");
        scope.query(sql).bind(watched.id).bind(&file.path_digest).run().await?;
    }

    for Changed { file, present } in &changes.edited {
        // A drive gets a new device number when it is plugged in again.
        let has_changed = (file.stamp.bytes, file.stamp.modified) != (present.stamp.bytes, present.stamp.modified);
        if has_changed {
            if file.document_id.is_some() && !file.is_shut_out() && managed(&mut scope, file).await?.is_none() {
                continue;
            }
            entries.push(entry(present, file.document_id));
        }
        remember(&mut scope, watched, Some(file), present).await?;
    }
    for present in &changes.added {
        entries.push(entry(present, None));
        remember(&mut scope, watched, None, present).await?;
    }
    let import = if entries.is_empty() { None } else { Some(enqueue(&mut scope, watched, entries).await?) };
    crate::library::imports::commit_and_wake(call, scope).await?;
    step.note_subject(watched.id);
    step.audit(&Ok(()), started).await;

    Ok(import)
}

fn entry(present: &Present, document: Option<DocumentId>) -> Entry {
    Entry {
        path: present.path.clone(),
        bytes: present.stamp.bytes as u64,
        folders: present.folders.clone(),
        document,
        depth: Some(present.folders.len()),
        obstacle: present.obstacle,
    }
}

/// What was reported of a file before is out of date.
async fn forget_report(scope: &mut Scope<'_>, watched: &Watched, path: &Path) -> Result<()> {
    let sql = sql!(
        "DELETE FROM import_files WHERE full_path = ? AND import_id IN (SELECT id FROM imports WHERE watch_id = ?)"
    );
    scope.query(sql).bind(paths::to_bytes(path)).bind(watched.id).run().await?;
    Ok(())
}

async fn enqueue(scope: &mut Scope<'_>, watched: &Watched, entries: Vec<Entry>) -> Result<ImportId> {
    for entry in &entries {
        forget_report(scope, watched, &entry.path).await?;
    }
    // An import with nothing left to say can go.
    let sql = sql!("DELETE FROM imports WHERE id IN (
                   SELECT id FROM imports i WHERE watch_id = ? AND NOT EXISTS (SELECT 1 FROM jobs WHERE import_id = i.id)
                       AND NOT EXISTS (SELECT 1 FROM import_files WHERE import_id = i.id AND message IS NOT NULL))");
    scope.query(sql).bind(watched.id).run().await?;
    let name = files::name_of(&watched.root());
    NewImport { name, folder: watched.folder_id, watch: Some(watched.id), hints: Hints::default(), entries }
        .enqueue(scope)
        .await
}

/// The file's document, if it has one that this member may change.
pub(super) async fn managed(scope: &mut Scope<'_>, file: &Known) -> Result<Option<Permitted>> {
    let Some(id) = file.document_id else { return Ok(None) };
    match scope.require_document(id, Action::Manage).await {
        Err(Error::NotFound { .. } | Error::Forbidden { .. }) => Ok(None),
        found => Ok(Some(found?)),
    }
}

async fn remember(scope: &mut Scope<'_>, watched: &Watched, before: Option<&Known>, present: &Present) -> Result<()> {
    let digest = paths::digest(&present.path);
    let path = if before.is_some_and(Known::is_shut_out) { &[] } else { paths::to_bytes(&present.path) };
    let query = match before {
        Some(file) => {
            let sql = sql!(
                ", known (digest) AS (VALUES (?))
                 UPDATE watched_files SET missing = 0, path_digest = ?, path = ?, bytes = ?, modified = ?, device = ?
                 WHERE watch_id = ? AND path_digest IN known"
            );
            scope.query(sql).bind(&file.path_digest)
        }
        None => scope.query(sql!(
            "INSERT INTO watched_files (path_digest, path, bytes, modified, device, watch_id) VALUES (?, ?, ?, ?, ?, ?)"
        )),
    };
    let values = query.bind(digest).bind(path).bind(present.stamp.bytes).bind(present.stamp.modified);
    values.bind(present.stamp.device).bind(watched.id).run().await?;
    Ok(())
}
