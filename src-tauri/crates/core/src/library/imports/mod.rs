//! Imports. Each is a job with a row for every file, so that it can be paused, and resumes after a lock or a kill.

pub(crate) mod attachments;
mod batch;
mod directories;
mod file;
pub(crate) mod files;
mod known;
mod misread;
mod report;
pub(crate) mod reread;
mod run;
pub(crate) mod samples;
mod store;
pub(crate) mod stored_files;
pub(crate) mod tables;
pub(crate) mod watches;

use std::path::PathBuf;

use carrel_access::{Scope, Statement, Way, sql};
use carrel_words::{Words, words};
use secrecy::ExposeSecret;

use self::files::{Found, Obstacle, Refusal};
use self::tables::Columns;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::paths;
use crate::library::documents::folders;
use crate::session::Call;

pub(crate) use report::{list, list_files};
pub(crate) use run::{finish, run_all};

const LEADS_OUT: Words = words!(file.leads_out);
/// The same refusal, in the reports that format 1 stored as sentences.
const LEADS_OUT_SENTENCE: &str = "It is a link to somewhere outside the directory. Add that by itself.";

/// One file of a new import.
struct Entry {
    path: PathBuf,
    bytes: u64,
    /// The folders below the import's own that it goes into.
    folders: Vec<String>,
    /// The document that it revises, if that is known.
    document: Option<DocumentId>,
    /// How many of `folders`, from the last, are directories. `None` for a file that was named by itself.
    depth: Option<usize>,
    obstacle: Option<Obstacle>,
}

impl Entry {
    fn of(found: Found, document: Option<DocumentId>) -> Self {
        Self {
            bytes: found.metadata.map_or(0, |metadata| metadata.len()),
            depth: Some(found.folders.len()).filter(|depth| *depth > 0),
            path: found.path,
            folders: found.folders,
            document,
            obstacle: found.obstacle,
        }
    }
}

/// What the user has said about how to read the files.
#[derive(Default)]
struct Hints {
    password: Option<Secret>,
    encoding: Option<String>,
    columns: Columns,
}

impl Hints {
    fn password(&self) -> Option<&str> {
        self.password.as_ref().map(|password| password.0.expose_secret())
    }
}

struct NewImport {
    name: String,
    folder: FolderId,
    watch: Option<WatchId>,
    hints: Hints,
    entries: Vec<Entry>,
}

impl NewImport {
    async fn enqueue(self, scope: &mut Scope<'_>) -> Result<ImportId> {
        let id = ImportId::random();
        let sql = sql!(
            "INSERT INTO imports (id, name, folder_id, watch_id, owner_column, key_column, actor_id, created_at)
                   SELECT ?, ?, ?, ?, ?, ?, id, now FROM me"
        );
        let values = scope.query(sql).bind(id).bind(&self.name).bind(self.folder).bind(self.watch);
        values.bind(&self.hints.columns.owner_column).bind(&self.hints.columns.key_column).run().await?;
        for (number, entry) in (1_u32..).zip(&self.entries) {
            let sql = sql!("INSERT INTO import_files (import_id, number, path, full_path, folders, bytes, revises, password, encoding, depth)
                       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
            // The job may resume in a process that has another working directory.
            let full_path = std::path::absolute(&entry.path).unwrap_or_else(|_| entry.path.clone());
            let values = scope.query(sql).bind(id).bind(number).bind(paths::shown(&entry.path));
            let values =
                values.bind(paths::to_bytes(&full_path)).bind(entry.folders.join("/")).bind(entry.bytes as i64);
            let values = values.bind(entry.document).bind(self.hints.password()).bind(&self.hints.encoding);
            values.bind(entry.depth.map(|depth| depth as u32)).run().await?;
            if let Some(Refusal { code, words }) = entry.obstacle.map(Refusal::from) {
                let sql = sql!(
                    "UPDATE import_files SET status = 'failed', code = ?, password = NULL, message = ?
                           WHERE import_id = ? AND number = ?"
                );
                scope.query(sql).bind(code).bind(words.to_stored()).bind(id).bind(number).run().await?;
            }
        }
        request_reading(scope, id).await?;
        Ok(id)
    }

    async fn start(self, call: &Call) -> Result<ImportId> {
        let mut scope = call.write().await?;
        let id = self.enqueue(&mut scope).await?;
        commit_and_wake(call, scope).await?;
        call.note_subject(id);
        Ok(id)
    }
}

async fn commit_and_wake(call: &Call, scope: Scope<'_>) -> Result<()> {
    scope.commit().await?;
    call.session.jobs_due.notify_one();
    call.announce(Event::Changed { workspace: call.session.workspace });
    Ok(())
}

async fn request_reading(scope: &mut Scope<'_>, import: ImportId) -> Result<()> {
    let sql = sql!(
        "INSERT INTO jobs (purpose, import_id, actor_id, created_at) SELECT 'import', ?, id, now FROM me WHERE true
               ON CONFLICT DO NOTHING"
    );
    scope.query(sql).bind(import).run().await?;
    Ok(())
}

pub(crate) async fn start(call: &Call, request: StartImport) -> Result<ImportId> {
    let base = folders::split(request.subfolder.as_deref().unwrap_or_default())?;
    let mut scope = call.read().await?;
    folders::descend(&mut scope, request.folder, &base).await?;
    let columns = Columns { owner_column: request.owner_column, key_column: request.key_column };
    if columns.are_named() {
        scope.require_admin()?;
    }
    let folder = scope.require_folder(request.folder, Action::Discover).await?;
    drop(scope);

    let picked = call.files().redeem(request.ticket)?;
    let name = picked.first().map(|path| files::name_of(path)).unwrap_or_default();
    let found = tokio::task::spawn_blocking(move || files::find(&picked)).await??;
    if found.is_empty() {
        return Err(Fault::Invalid(words!(import.no_files)));
    }
    directories::recognise(call, found.iter().map(|found| (&*found.path, found.folders.len())), Way::InDirectory)
        .await?;
    let entry = |found: Found| {
        // A directory becomes a folder, unless it is being added to a folder of its own name.
        let repeats = usize::from(!base.is_empty() && base.last() == found.folders.first());
        let entry = Entry::of(found, None);
        Entry {
            folders: [&base, &entry.folders[repeats..]].concat(),
            depth: entry.depth.map(|depth| depth - repeats),
            ..entry
        }
    };
    let hints = Hints { password: request.password, encoding: request.encoding, columns };
    NewImport { name, folder, watch: None, hints, entries: found.into_iter().map(entry).collect() }.start(call).await
}

pub(crate) async fn start_revision(call: &Call, request: StartRevision) -> Result<ImportId> {
    let document = call.read().await?.require_document(request.document, Action::Manage).await?;
    let path = call.files().redeem_one(request.ticket)?;
    let (name, hints) =
        (files::name_of(&path), Hints { password: request.password, encoding: request.encoding, ..Hints::default() });
    let entries = vec![Entry::of(
        Found { metadata: path.metadata().ok(), path, folders: Vec::new(), obstacle: None },
        Some(document.id),
    )];
    NewImport { name, folder: document.folder_id, watch: None, hints, entries }.start(call).await
}

/// An import is its actor's alone: it names their files.
async fn require(call: &Call, scope: &mut Scope<'_>, import: ImportId) -> Result<()> {
    let is_there = scope.query(sql!("SELECT 1 FROM imports WHERE id = ?")).bind(import).exists().await?;
    is_there.then(|| call.note_subject(import)).ok_or(Fault::missing(words!(noun.import)))
}

pub(crate) async fn retry(call: &Call, request: RetryFile) -> Result<()> {
    let mut scope = call.write().await?;
    require(call, &mut scope, request.import).await?;
    // Reading it would follow the link, so it stays refused.
    let link = scope.query(sql!("SELECT 1 FROM import_files WHERE import_id = ? AND number = ? AND message IN (?, ?)"));
    let link = link.bind(request.import).bind(request.number);
    if link.bind(LEADS_OUT.to_stored()).bind(LEADS_OUT_SENTENCE).exists().await? {
        return Ok(());
    }
    let hints = Hints { password: request.password, encoding: request.encoding, ..Hints::default() };
    let sql = sql!(
        "UPDATE import_files SET status = 'waiting', code = NULL, message = NULL, password = ?, encoding = ?
               WHERE import_id = ? AND number = ?"
    );
    let values = scope.query(sql).bind(hints.password()).bind(&hints.encoding);
    if values.bind(request.import).bind(request.number).run().await? == 0 {
        return Err(Fault::missing(words!(noun.file)));
    }
    request_reading(&mut scope, request.import).await?;
    commit_and_wake(call, scope).await
}

pub(crate) async fn control(call: &Call, request: ControlImport) -> Result<()> {
    let mut scope = call.write().await?;
    require(call, &mut scope, request.import).await?;
    let statements: &[Statement<1>] = match request.command {
        ImportCommand::Pause => &[sql!("UPDATE imports SET paused = 1 WHERE id = ?")],
        ImportCommand::Resume => &[sql!("UPDATE imports SET paused = 0 WHERE id = ?")],
        ImportCommand::Cancel => &[
            sql!(
                "UPDATE import_files SET status = 'cancelled', password = NULL WHERE import_id = ? AND status = 'waiting'"
            ),
            sql!("UPDATE imports SET paused = 0 WHERE id = ?"),
            sql!("DELETE FROM jobs WHERE purpose = 'import' AND import_id = ?"),
        ],
        ImportCommand::Dismiss => &[
            sql!("DELETE FROM jobs WHERE purpose = 'import' AND import_id = ?"),
            sql!("DELETE FROM imports WHERE id = ?"),
        ],
    };
    for &sql in statements {
        scope.query(sql).bind(request.import).run().await?;
    }
    commit_and_wake(call, scope).await
}
