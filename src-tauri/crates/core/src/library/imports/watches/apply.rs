//! Making a folder follow the changes in its directory, in one transaction.

use std::path::Path;
use std::time::Instant;

use carrel_access::{Error, Permitted, Scope, sql};

use super::Watched;
use super::changes::{Changed, Changes, Known, Present};
use crate::base::api::{Action, Code, DocumentId, FolderId, ImportId, Item};
use crate::base::error::Result;
use crate::base::paths;
use crate::library::copies;
use crate::library::documents::folders;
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

    for Changed { file, present } in &changes.renamed {
        if let Some(document) = managed(&mut scope, file).await? {
            rename(&mut scope, watched, &document, &file.path(), present).await?;
            step.note_source(document.id);
        }
        remember(&mut scope, watched, Some(file), present).await?;
    }
    for file in &changes.removed {
        match managed(&mut scope, file).await? {
            Some(document) => {
                scope.trash(Item::Document(document.id)).await?;
                copies::follow(&mut scope, Item::Document(document.id), &file.path(), None).await?;
                step.note_source(document.id);
            }
            // It waits for an administrator who may delete it.
            None if file.document_id.is_some() => continue,
            None => {}
        }
        let sql = sql!("DELETE FROM watched_files WHERE watch_id = ? AND path_digest = ?");
        scope.query(sql).bind(watched.id).bind(&file.path_digest).run().await?;
    }

    let mut entries = Vec::new();
    for Changed { file, present } in &changes.edited {
        // A drive gets a new device number when it is plugged in again.
        let has_changed = (file.stamp.bytes, file.stamp.modified) != (present.stamp.bytes, present.stamp.modified);
        if has_changed && !file.is_shut_out() {
            if file.document_id.is_some() && managed(&mut scope, file).await?.is_none() {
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
        leads_out: false,
    }
}

async fn enqueue(scope: &mut Scope<'_>, watched: &Watched, entries: Vec<Entry>) -> Result<ImportId> {
    // What was reported of these files before is out of date, and an import with nothing left to say can go.
    for entry in &entries {
        let sql = sql!(
            "DELETE FROM import_files WHERE full_path = ? AND import_id IN (SELECT id FROM imports WHERE watch_id = ?)"
        );
        scope.query(sql).bind(paths::to_bytes(&entry.path)).bind(watched.id).run().await?;
    }
    let sql = sql!("DELETE FROM imports WHERE id IN (
                   SELECT id FROM imports i WHERE watch_id = ? AND NOT EXISTS (SELECT 1 FROM jobs WHERE import_id = i.id)
                       AND NOT EXISTS (SELECT 1 FROM import_files WHERE import_id = i.id AND status = 'failed'))");
    scope.query(sql).bind(watched.id).run().await?;
    let name = files::name_of(&watched.root());
    NewImport { name, folder: watched.folder_id, watch: Some(watched.id), hints: Hints::default(), entries }
        .enqueue(scope)
        .await
}

/// The file's document, if it has one that this member may change.
async fn managed(scope: &mut Scope<'_>, file: &Known) -> Result<Option<Permitted>> {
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
                 UPDATE watched_files SET path_digest = ?, path = ?, bytes = ?, modified = ?, device = ?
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

/// A renamed file keeps its id and its rights. So it changes folder only where no rule tells the two apart.
async fn rename(
    scope: &mut Scope<'_>,
    watched: &Watched,
    document: &Permitted,
    from: &Path,
    to: &Present,
) -> Result<()> {
    let mut folder = document.folder_id;
    if from.parent() != to.path.parent() {
        rename_folder(scope, watched, from, to).await?;
        match folders::ensure(scope, Some(watched.folder_id), &to.folders).await {
            Ok(destination) if has_same_rules(scope, folder, destination).await? => folder = destination,
            Err(fault) if !matches!(fault.code(), Code::Forbidden | Code::NotFound) => return Err(fault),
            _ => {}
        }
    }
    copies::follow(scope, Item::Document(document.id), from, Some(&to.path)).await?;
    let name = (from.file_name() != to.path.file_name()).then(|| files::name_of(&to.path));
    let sql = sql!("UPDATE documents SET name = coalesce(?, name), folder_id = ?, source_path = ? WHERE id = ?");
    scope.query(sql).bind(name).bind(folder).bind(paths::to_bytes(&to.path)).bind(document.id).run().await?;
    Ok(())
}

/// If the file moved because a directory was renamed, its folder is renamed too, and so keeps its rules for the
/// files that arrive later.
async fn rename_folder(scope: &mut Scope<'_>, watched: &Watched, from: &Path, to: &Present) -> Result<()> {
    let root = watched.root();
    let before: Vec<_> = from.strip_prefix(&root).ok().and_then(Path::parent).into_iter().flatten().collect();
    let names: Vec<String> = before.iter().map(|name| files::name_of(name.as_ref())).collect();
    let differing: Vec<usize> = (0..names.len()).filter(|at| to.folders.get(*at) != names.get(*at)).collect();
    let &[at] = differing.as_slice() else { return Ok(()) };
    if names.len() != to.folders.len() || root.join(before[..=at].iter().collect::<std::path::PathBuf>()).exists() {
        return Ok(());
    }
    let sql = sql!(
        "UPDATE folders SET name = ? WHERE id IN (
                   SELECT old.id FROM folders top, folders old
                   WHERE top.id = ? AND old.path = top.path || '/' || ? AND old.level = {manage}
                       AND NOT EXISTS (SELECT 1 FROM folders WHERE parent_id = old.parent_id AND name = ?))"
    );
    let values = scope.query(sql).bind(&to.folders[at]).bind(watched.folder_id).bind(names[..=at].join("/"));
    values.bind(&to.folders[at]).run().await?;
    Ok(())
}

async fn has_same_rules(scope: &mut Scope<'_>, one: FolderId, other: FolderId) -> Result<bool> {
    let (one, other) = (folders::lineage(scope, one).await?, folders::lineage(scope, other).await?);
    for folder in one.iter().chain(&other).filter(|folder| !(one.contains(folder) && other.contains(folder))) {
        if scope.query(sql!("SELECT 1 FROM rules WHERE folder_id = ? LIMIT 1")).bind(folder).exists().await? {
            return Ok(false);
        }
    }
    Ok(true)
}
