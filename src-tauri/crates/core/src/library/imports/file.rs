//! Adding one file: it is read, parsed in a child process, and stored with its outcome.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use carrel_access::{Arrival, Known, Origin, Scope, Way, Whereabouts, sql};
use carrel_extract::Parser;
use carrel_index::Hashes;
use carrel_words::words;

use super::directories::Destination;
use super::files::{self, Contents, Refusal};
use super::known::{self, Fate};
use super::store::{self, Current, Refused, Revision};
use super::tables::Columns;
use super::watches;
use crate::base::api::*;
use crate::base::error::Result;
use crate::base::paths;
use crate::library::copies;
use crate::library::documents::folders;
use crate::library::originals::Readable;
use crate::session::Call;

/// A file whose turn it is.
#[derive(sqlx::FromRow)]
pub(super) struct Waiting {
    import_id: ImportId,
    number: u32,
    pub bytes: u64,
    full_path: Vec<u8>,
    folder_id: FolderId,
    folders: String,
    depth: Option<u32>,
    revises: Option<DocumentId>,
    watch_id: Option<WatchId>,
    password: Option<String>,
    encoding: Option<String>,
    #[sqlx(flatten)]
    columns: Columns,
}

impl Waiting {
    fn way(&self) -> Way {
        match (self.watch_id, self.depth) {
            (Some(_), _) => Way::Watched,
            (None, Some(_)) => Way::InDirectory,
            (None, None) => Way::Named,
        }
    }

    pub(super) async fn is_paused(&self, call: &Call) -> Result<bool> {
        let sql = sql!("SELECT 1 FROM imports WHERE id = ? AND paused");
        Ok(call.read().await?.query(sql).bind(self.import_id).exists().await?)
    }

    /// The document that a member has said it revises.
    fn replaces(&self) -> Option<DocumentId> {
        self.revises.filter(|_| self.watch_id.is_none())
    }

    fn destination<'a>(&self, names: &'a [String], source: &'a Path) -> Destination<'a> {
        let directories = source.ancestors().skip(1).take(names.len().min(self.depth.unwrap_or_default() as usize));
        Destination { folder: self.folder_id, names, directories: directories.collect(), way: self.way() }
    }
}

/// What the workspace has of a file. It must be the same when the file is stored as when it was parsed.
#[derive(PartialEq)]
struct Before {
    known: Option<Known>,
    /// Of the document that it may revise.
    current: Option<Current>,
}

/// A file that is ready to be stored.
pub(super) struct Parsed {
    source: PathBuf,
    sha256: Vec<u8>,
    origin: Origin,
    before: Before,
    reading: Reading,
}

enum Reading {
    /// Its text was not needed.
    Spared(Fate),
    Done(Box<Revision>, Hashes),
}

/// Records why it cannot be added, unless that is a fault which ends the import.
pub(super) async fn refuse(call: &Call, file: &Waiting, why: Result<Refusal>, took: Duration) -> Result<()> {
    let refusal = match why {
        Ok(refusal) => refusal,
        Err(fault) if matches!(fault.code(), Code::Forbidden | Code::NotFound) => {
            let refusal = Refusal { code: FileFault::Forbidden, words: fault.words() };
            call.step("import_job").audit::<()>(&Err(fault), Instant::now() - took).await;
            refusal
        }
        Err(fault) if fault.code() == Code::InvalidInput => {
            Refusal { code: FileFault::Unreadable, words: fault.words() }
        }
        // Left waiting, it would fail every later import.
        Err(fault) if fault.lacks_room() => Refusal { code: FileFault::NoRoom, words: call.placed(fault).words() },
        Err(fault) => return Err(fault),
    };
    let mut scope = call.write().await?;
    if claim(&mut scope, file, took).await? {
        if refusal.may_pass() {
            watches::try_again(&mut scope, file.watch_id, &paths::from_bytes(file.full_path.clone())).await?;
        }
        let sql =
            sql!("UPDATE import_files SET status = 'failed', code = ?, message = ? WHERE import_id = ? AND number = ?");
        let values = scope.query(sql).bind(refusal.code).bind(refusal.words.to_stored());
        values.bind(file.import_id).bind(file.number).run().await?;
    }
    Ok(scope.commit().await?)
}

/// Whether the file is still waiting: it may have been cancelled meanwhile, or read by another session. This also
/// forgets its password, and counts the time that it took.
async fn claim(scope: &mut Scope<'_>, file: &Waiting, took: Duration) -> Result<bool> {
    let sql = sql!(
        "UPDATE import_files SET password = NULL, milliseconds = ? WHERE import_id = ? AND number = ? AND status = 'waiting'"
    );
    Ok(scope.query(sql).bind(took.as_secs_f64() * 1000.0).bind(file.import_id).bind(file.number).run().await? == 1)
}

/// What became of a parsed file.
pub(super) enum Stored {
    /// As this document, unless it was left out.
    Done(Option<DocumentId>),
    /// Nothing was written. If it is still waiting, it is parsed again at its next turn.
    Outdated,
}

/// Parsing takes time, so the rights are checked again with the write, and so is the file's document: stored as they were
/// read, rows could lose their owners.
pub(super) async fn store(
    call: &Call,
    scope: &mut Scope<'_>,
    file: &Waiting,
    parsed: Parsed,
    took: Duration,
) -> Result<Stored> {
    if before(scope, file, &parsed.source, &parsed.origin).await? != parsed.before || !claim(scope, file, took).await? {
        return Ok(Stored::Outdated);
    }
    if file.columns.are_named() {
        scope.require_admin()?;
    }
    keep(call, scope, file, parsed).await.map(Stored::Done)
}

async fn keep(call: &Call, scope: &mut Scope<'_>, file: &Waiting, parsed: Parsed) -> Result<Option<DocumentId>> {
    let Parsed { source, sha256, origin, before: Before { known, current }, reading } = parsed;
    let (way, names) = (file.way(), folders::split(&file.folders)?);
    let has_owners = current.is_some_and(|current| current.columns.owner_column.is_some());
    let (fate, text) = match reading {
        Reading::Spared(fate) => (fate, None),
        Reading::Done(revision, hashes) => match (file.replaces(), &known) {
            (Some(document), _) => (Fate::Revises(document), Some((revision, hashes))),
            (None, Some(known))
                if known.is_unchanged
                    && known.right == Some(Action::Manage)
                    && known.whereabouts != Whereabouts::Erased =>
            {
                (Fate::Revises(known.document), Some((revision, hashes)))
            }
            (None, Some(known)) => {
                (known::changed(scope, known, &hashes, has_owners, way).await?, Some((revision, hashes)))
            }
            (None, None) => (Fate::New(None), Some((revision, hashes))),
        },
    };
    let (id, status, predecessor) = match fate {
        Fate::LeftOut(why) => {
            let sql =
                sql!("UPDATE import_files SET status = 'unchanged', message = ? WHERE import_id = ? AND number = ?");
            scope.query(sql).bind(why.to_stored()).bind(file.import_id).bind(file.number).run().await?;
            return Ok(None);
        }
        Fate::Unchanged(id) => (id, FileStatus::Unchanged, None),
        Fate::Revises(id) => (id, FileStatus::Updated, None),
        Fate::New(predecessor) => (DocumentId::random(), FileStatus::Added, predecessor),
    };
    let known = known.filter(|known| known.document == id);
    let may_change = known.is_none_or(|known| known.right == Some(Action::Manage));
    let has_moved = may_change && known.is_some_and(|known| !known.has_same_path);
    let folder = match known.and_then(|known| known.folder).filter(|_| !has_moved) {
        Some(folder) => folder,
        None if file.replaces().is_some() => file.folder_id,
        None => file.destination(&names, &source).ensure(scope).await?,
    };
    if known.is_some_and(|known| known.whereabouts != Whereabouts::There) {
        scope.take_out(Item::Document(id)).await?;
    }
    if status == FileStatus::Added {
        store::new_document(scope, id, folder, &files::name_of(&source), &source).await?;
    } else if status == FileStatus::Updated {
        let document = scope.require_document(id, Action::Manage).await?;
        store::next_revision(scope, &document).await?;
    }
    let mut hashes = None;
    if let Some((revision, made)) = text {
        revision.store(scope, id, Some(file.import_id)).await?;
        hashes = Some(made);
    }
    let sql = sql!(
        "UPDATE import_files SET status = ?, document_id = ?, revision = (SELECT revision FROM documents WHERE id = ?)
               WHERE import_id = ? AND number = ?"
    );
    scope.query(sql).bind(status).bind(id).bind(id).bind(file.import_id).bind(file.number).run().await?;
    copies::note(scope, CopyKind::Original, &source, Item::Document(id), None).await?;
    if !may_change {
        return Ok(Some(id));
    }
    watches::link(scope, file.watch_id, &source, &sha256, id).await?;
    scope.note_origin(&origin, id, folder, known.as_ref()).await?;

    // What follows may take the document from this member.
    if let Some(known) = known.filter(|_| has_moved) {
        known::follow(scope, &known, &source, folder, way).await?;
    }
    if has_moved || known.is_none() {
        scope.restrict_as_directory(id, &source, way).await?;
    }
    if let Some(hashes) = hashes.as_ref().filter(|_| call.config().checks_likeness) {
        let (location, is_revision) = (copies::located(&source), status == FileStatus::Updated);
        scope.admit(Arrival { document: id, is_revision, sha256: &sha256, hashes, way, location, predecessor }).await?;
    }
    Ok(Some(id))
}

async fn before(scope: &mut Scope<'_>, file: &Waiting, source: &Path, origin: &Origin) -> Result<Before> {
    if let Some(document) = file.replaces() {
        scope.require_document(document, Action::Manage).await?;
        return Ok(Before { known: None, current: store::current(scope, document).await? });
    }
    let folder = file.destination(&folders::split(&file.folders)?, source).find(scope).await?;
    let known = scope.recognise_file(origin, folder, file.revises).await?;
    known.iter().try_for_each(|known| known::require_right(known, file.way()))?;
    let current = match known.filter(|known| known.right == Some(Action::Manage)) {
        Some(known) => store::current(scope, known.document).await?,
        None => None,
    };
    Ok(Before { known, current })
}

/// The inner error is the file's own.
pub(super) async fn parse(call: &Call, file: &Waiting, parser: Option<Arc<Parser>>) -> Result<Result<Parsed, Refusal>> {
    let path = paths::from_bytes(file.full_path.clone());
    let Contents { original, source } = match tokio::task::spawn_blocking(move || files::read(&path)).await? {
        Ok(contents) => contents,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let (mut scope, way, sha256) = (call.read().await?, file.way(), original.sha256.clone());
    let key = scope.sketch_key().await?;
    let origin = Origin::of(&key, &source, Some(&sha256), way);
    let before = before(&mut scope, file, &source, &origin).await?;
    let as_memories = (files::name_of(&source) == copies::MEMORIES).then(|| copies::of_memories(original.length));
    let mut is_export = false;
    for known_by in [&sha256].into_iter().chain(&as_memories).filter(|_| way != Way::Named) {
        is_export |= scope.is_export(known_by).await?;
    }
    drop(scope);

    let current = before.current.as_ref();
    let columns_before = current.map(|current| current.columns.clone()).unwrap_or_default();
    // A table keeps its owners unless it is told others.
    let columns = Columns {
        owner_column: file.columns.owner_column.clone().or(columns_before.owner_column),
        key_column: file.columns.key_column.clone().or(columns_before.key_column),
    };
    let same = current.filter(|current| current.sha256 == sha256 && !current.is_trashed);
    // The same bytes may read differently in another encoding, with other members, or now that Tesseract is there.
    let may_differ = same.is_some_and(|same| file.encoding.is_some() || columns.are_named() || !same.is_complete);
    let spared = match (same, &before.known) {
        _ if may_differ => None,
        (Some(same), _) => Some(Fate::Unchanged(same.document_id)),
        (None, known) => known.as_ref().and_then(|known| known::unchanged(known, way)),
    };
    if let Some(fate) = spared.or(is_export.then_some(Fate::LeftOut(words!(file.exported)))) {
        return Ok(Ok(Parsed { source, sha256, origin, before, reading: Reading::Spared(fate) }));
    }

    let input = Readable {
        name: files::name_of(&source),
        original,
        password: file.password.clone(),
        encoding: file.encoding.clone(),
        parser,
    };
    let revision = match read(call, input, &columns, current).await? {
        Ok(revision) => revision,
        Err(refused) => return Ok(Err(refused.refusal)),
    };
    let reading = match same.filter(|same| same.text_digest == revision.text_digest()) {
        Some(same) => Reading::Spared(Fate::Unchanged(same.document_id)),
        None => {
            let checks = call.config().checks_likeness;
            let hash = move || (Hashes::of(&key, revision.texts().filter(|_| checks)), revision);
            let (hashes, revision) = tokio::task::spawn_blocking(hash).await?;
            Reading::Done(revision.into(), hashes)
        }
    };
    Ok(Ok(Parsed { source, sha256, origin, before, reading }))
}

/// What opened the revision before is tried only when the file asks for it.
async fn read(
    call: &Call,
    input: Readable,
    columns: &Columns,
    current: Option<&Current>,
) -> Result<Result<Revision, Refused>> {
    match (Revision::read(call, input, columns).await?, current) {
        (
            Err(Refused { refusal: Refusal { code: FileFault::NeedsPassword, .. }, source: input }),
            Some(Current { password: Some(known), .. }),
        ) if input.password.is_none() => {
            Revision::read(call, Readable { password: Some(known.clone()), ..input }, columns).await
        }
        (
            Err(Refused { refusal: Refusal { code: FileFault::Encoding, .. }, source: input }),
            Some(Current { encoding: Some(known), .. }),
        ) if input.encoding.is_none() => {
            Revision::read(call, Readable { encoding: Some(known.clone()), ..input }, columns).await
        }
        (read, _) => Ok(read),
    }
}
