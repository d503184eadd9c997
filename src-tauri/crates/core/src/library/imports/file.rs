//! Adding one file: it is read, parsed in a child process, and stored in one transaction with its outcome.

use std::path::Path;
use std::time::Instant;

use carrel_access::{Permitted, Scope, sql};
use carrel_extract::Source;

use super::files::{self, Contents, Refusal};
use super::store::{self, Current, Refused, Revision};
use super::tables::Columns;
use super::watches;
use crate::base::api::*;
use crate::base::error::Result;
use crate::base::{milliseconds, paths};
use crate::library::copies;
use crate::library::documents::folders;
use crate::session::Call;

/// A file whose turn it is.
#[derive(sqlx::FromRow)]
pub(super) struct Waiting {
    import_id: ImportId,
    number: u32,
    full_path: Vec<u8>,
    folder_id: FolderId,
    folders: String,
    revises: Option<DocumentId>,
    watch_id: Option<WatchId>,
    password: Option<String>,
    encoding: Option<String>,
    #[sqlx(flatten)]
    columns: Columns,
}

/// A file that is ready to be stored.
struct Parsed {
    name: String,
    source: std::path::PathBuf,
    sha256: Vec<u8>,
    /// `None` if these bytes are the current revision already.
    revision: Option<Revision>,
    /// Those that its document had as it was parsed.
    columns_before: Columns,
}

pub(super) async fn import(call: &Call, file: Waiting) -> Result<()> {
    let started = Instant::now();
    let refusal = match attempt(call, &file, started).await {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(refusal)) => refusal,
        Err(fault) if matches!(fault.code(), Code::Forbidden | Code::NotFound) => {
            let refusal = Refusal { code: FileFault::Forbidden, words: fault.words() };
            call.step("import_job").audit::<()>(&Err(fault), started).await;
            refusal
        }
        Err(fault) if fault.code() == Code::InvalidInput => {
            Refusal { code: FileFault::Unreadable, words: fault.words() }
        }
        Err(fault) => return Err(fault),
    };
    let mut scope = call.write().await?;
    if claim(&mut scope, &file, started).await? {
        let sql =
            sql!("UPDATE import_files SET status = 'failed', code = ?, message = ? WHERE import_id = ? AND number = ?");
        let values = scope.query(sql).bind(refusal.code).bind(refusal.words.to_stored());
        values.bind(file.import_id).bind(file.number).run().await?;
    }
    Ok(scope.commit().await?)
}

/// Whether the file is still waiting: it may have been cancelled meanwhile, or read by another session. This also
/// forgets its password, and counts the time that it took.
async fn claim(scope: &mut Scope<'_>, file: &Waiting, started: Instant) -> Result<bool> {
    let sql = sql!(
        "UPDATE import_files SET password = NULL, milliseconds = ? WHERE import_id = ? AND number = ? AND status = 'waiting'"
    );
    Ok(scope.query(sql).bind(milliseconds(started)).bind(file.import_id).bind(file.number).run().await? == 1)
}

/// The inner error is the file's own.
async fn attempt(call: &Call, file: &Waiting, started: Instant) -> Result<Result<(), Refusal>> {
    let Parsed { name, source, sha256, revision, columns_before } = match parse(call, file).await? {
        Ok(parsed) => parsed,
        Err(refusal) => return Ok(Err(refusal)),
    };
    // Parsing takes time, so the rights are checked again with the write.
    let mut scope = call.write().await?;
    if !claim(&mut scope, file, started).await? {
        return Ok(Ok(()));
    }
    let existing = existing(&mut scope, file, &source).await?;
    if let Some(document) = &existing
        && store::current(&mut scope, document.id).await?.columns != columns_before
    {
        // Stored as it was read, rows could lose their owners. It stays waiting, and is parsed at its next turn.
        return Ok(Ok(()));
    }
    if file.columns.are_named() {
        scope.require_admin()?;
    }
    let (id, status) = match (&existing, &revision) {
        (Some(document), None) => (document.id, FileStatus::Unchanged),
        (Some(document), Some(_)) => (store::next_revision(&mut scope, document).await?, FileStatus::Updated),
        (None, Some(_)) => {
            let folder = folders::ensure(&mut scope, Some(file.folder_id), &folders::split(&file.folders)?).await?;
            (store::new_document(&mut scope, folder, &name, &source).await?, FileStatus::Added)
        }
        // Its document went meanwhile. It stays waiting, and is parsed at its next turn.
        (None, None) => return Ok(Ok(())),
    };
    if let Some(revision) = revision {
        revision.store(&mut scope, id, Some(file.import_id)).await?;
    }
    copies::note(&mut scope, CopyKind::Original, &source, Item::Document(id), None).await?;
    watches::link(&mut scope, file.watch_id, &source, &sha256, id).await?;
    let sql = sql!(
        "UPDATE import_files SET status = ?, document_id = ?, revision = (SELECT revision FROM documents WHERE id = ?)
               WHERE import_id = ? AND number = ?"
    );
    scope.query(sql).bind(status).bind(id).bind(id).bind(file.import_id).bind(file.number).run().await?;
    scope.commit().await?;
    call.note_source(id);
    Ok(Ok(()))
}

async fn parse(call: &Call, file: &Waiting) -> Result<Result<Parsed, Refusal>> {
    let path = paths::from_bytes(file.full_path.clone());
    let name = files::name_of(&path);
    let Contents { bytes, sha256, source } = match tokio::task::spawn_blocking(move || files::read(&path)).await? {
        Ok(contents) => contents,
        Err(refusal) => return Ok(Err(refusal)),
    };
    revive(call, file, &source).await?;
    let mut scope = call.read().await?;
    let current = match existing(&mut scope, file, &source).await? {
        Some(document) => Some(store::current(&mut scope, document.id).await?),
        None => None,
    };
    drop(scope);
    let columns_before = current.as_ref().map(|current| current.columns.clone()).unwrap_or_default();
    // A table keeps its owners unless it is told others.
    let columns = Columns {
        owner_column: file.columns.owner_column.clone().or(columns_before.owner_column.clone()),
        key_column: file.columns.key_column.clone().or(columns_before.key_column.clone()),
    };
    let is_same = current.as_ref().is_some_and(|current| current.sha256 == sha256);
    // The same bytes may read differently in another encoding, with other members, or now that Tesseract is there.
    let may_differ = file.encoding.is_some() || columns.are_named();
    if is_same && !may_differ && current.as_ref().is_some_and(|current| current.is_complete) {
        return Ok(Ok(Parsed { name, source, sha256, revision: None, columns_before }));
    }

    let input = Source { name: name.clone(), bytes, password: file.password.clone(), encoding: file.encoding.clone() };
    // What opened the revision before is tried only when the file asks for it.
    let read = match (Revision::read(call, input, &columns).await?, &current) {
        (
            Err(Refused { refusal: Refusal { code: FileFault::NeedsPassword, .. }, source: input }),
            Some(Current { password: Some(known), .. }),
        ) if input.password.is_none() => {
            Revision::read(call, Source { password: Some(known.clone()), ..input }, &columns).await?
        }
        (
            Err(Refused { refusal: Refusal { code: FileFault::Encoding, .. }, source: input }),
            Some(Current { encoding: Some(known), .. }),
        ) if input.encoding.is_none() => {
            Revision::read(call, Source { encoding: Some(known.clone()), ..input }, &columns).await?
        }
        (read, _) => read,
    };
    Ok(read.map_err(|refused| refused.refusal).map(|revision| {
        let reads_the_same = is_same && current.is_some_and(|current| current.text_digest == revision.text_digest());
        Parsed { name, source, sha256, revision: (!reads_the_same).then_some(revision), columns_before }
    }))
}

/// The file's folder, if that is there already.
async fn folder(scope: &mut Scope<'_>, file: &Waiting) -> Result<Option<FolderId>> {
    let names = folders::split(&file.folders)?;
    let folders::Descent { folder, missing } = folders::descend(scope, Some(file.folder_id), &names).await?;
    Ok(missing.is_empty().then_some(folder))
}

/// The document that the file would revise. One that is hidden from the member is never touched.
async fn existing(scope: &mut Scope<'_>, file: &Waiting, source: &Path) -> Result<Option<Permitted>> {
    let id = match file.revises {
        Some(id) => id,
        None => {
            let sql = sql!(
                "SELECT id FROM documents
                       WHERE folder_id = ? AND source_path = ? AND added_by = (SELECT id FROM me) AND state <> 'deleted'
                       ORDER BY updated_at DESC LIMIT 1"
            );
            let folder = folder(scope, file).await?;
            match scope.query(sql).bind(folder).bind(paths::to_bytes(source)).optional().await? {
                Some((id,)) => id,
                None => return Ok(None),
            }
        }
    };
    Ok(Some(scope.require_document(id, Action::Manage).await?))
}

/// Takes the file's document out of the Trash. As a new document it would have lost its denials and its owners.
async fn revive(call: &Call, file: &Waiting, source: &Path) -> Result<()> {
    let mut scope = call.read().await?;
    if existing(&mut scope, file, source).await?.is_some() {
        return Ok(());
    }
    let sql = sql!("SELECT id FROM documents
               WHERE folder_id = ? AND source_path = ? AND trashed_at IS NOT NULL AND (? OR added_by = (SELECT id FROM me))
               ORDER BY trashed_at DESC LIMIT 1");
    let folder = folder(&mut scope, file).await?;
    let trashed = scope.query(sql).bind(folder).bind(paths::to_bytes(source)).bind(file.watch_id.is_some());
    let Some((id,)): Option<(DocumentId,)> = trashed.optional().await? else { return Ok(()) };
    drop(scope);
    let mut scope = call.write().await?;
    scope.take_out(Item::Document(id)).await?;
    // A watched folder is followed by whichever administrator is there.
    scope.query(sql!("UPDATE documents SET added_by = (SELECT id FROM me) WHERE id = ?")).bind(id).run().await?;
    Ok(scope.commit().await?)
}
