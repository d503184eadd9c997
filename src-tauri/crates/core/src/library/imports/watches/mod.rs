//! Watched folders. A scan compares a directory with what was last seen of it, so catching up after an unlock and
//! following a change are the same thing.

mod apply;
mod changes;
mod notices;

use std::path::{Path, PathBuf};
use std::time::Duration;

use carrel_access::{Scope, Way, sql};
use carrel_words::words;

use self::changes::{Changes, Known, Present, Snapshot};
use super::directories::{self, Destination};
use super::files;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::paths;
use crate::session::Call;

pub(crate) use notices::follow;

/// A change counts once a file has stayed the same, or stayed away, for this long. Half-written files and the
/// moment in which an editor swaps a file for its new version do not.
const SETTLE: Duration = Duration::from_secs(2);

#[derive(sqlx::FromRow)]
struct Watched {
    id: WatchId,
    path: Vec<u8>,
    folder_id: FolderId,
    available: bool,
    restored: bool,
    files: u32,
    missing: u32,
}

impl Watched {
    fn root(&self) -> PathBuf {
        paths::from_bytes(self.path.clone())
    }
}

/// Those that this member runs: none unless they are an administrator who manages the folder.
async fn all(scope: &mut Scope<'_>) -> Result<Vec<Watched>> {
    let sql = sql!(
        "SELECT w.id, w.path, w.folder_id, w.available, w.restored,
                   (SELECT count(*) FROM watched_files WHERE watch_id = w.id AND state <> 'deleted' AND missing) AS missing,
                   (SELECT count(*) FROM watched_files WHERE watch_id = w.id AND state <> 'deleted') AS files
               FROM watches w ORDER BY w.path"
    );
    Ok(scope.query(sql).all().await?)
}

pub(crate) async fn watch(call: &Call, request: WatchFolder) -> Result<WatchId> {
    let mut scope = call.read().await?;
    scope.require_admin()?;
    let parent = scope.require_folder(request.folder, Action::Manage).await?;
    drop(scope);
    let root = call.files().redeem_one(request.ticket)?.canonicalize().ok().filter(|root| root.is_dir());
    let root = root.ok_or(Fault::Invalid(words!(import.not_a_directory)))?;
    let snapshot = look(root.clone()).await?;
    recognise(call, snapshot.present()).await?;

    let mut scope = call.write().await?;
    scope.require_admin()?;
    if all(&mut scope).await?.iter().any(|other| other.root().starts_with(&root) || root.starts_with(other.root())) {
        return Err(Fault::Invalid(words!(import.already_watched)));
    }
    let name = Some(files::name_of(&root)).filter(|name| !name.is_empty()).unwrap_or("Drive".into());
    let destination = Destination { folder: parent, names: &[name], directories: vec![&root], way: Way::Watched };
    let (id, folder) = (WatchId::random(), destination.ensure(&mut scope).await?);
    // The folder's directory has moved here.
    for before in all(&mut scope).await?.iter().filter(|other| other.folder_id == folder && !other.root().exists()) {
        scope.query(sql!("DELETE FROM watches WHERE id = ?")).bind(before.id).run().await?;
    }
    let sql = sql!("INSERT INTO watches (id, path, folder_id) VALUES (?, ?, ?)");
    scope.query(sql).bind(id).bind(paths::to_bytes(&root)).bind(folder).run().await?;
    scope.commit().await?;
    call.note_subject(id);
    Ok(id)
}

pub(crate) async fn list(call: &Call, _: ListWatches) -> Result<Vec<Watch>> {
    let mut scope = call.read().await?;
    scope.require_admin()?;
    let shown = |watched: Watched| {
        let Watched { id, folder_id, available, files, missing, .. } = watched;
        Watch { id, path: paths::shown(&watched.root()), folder: folder_id, available, files, missing }
    };
    Ok(all(&mut scope).await?.into_iter().map(shown).collect())
}

pub(crate) async fn unwatch(call: &Call, request: UnwatchFolder) -> Result<()> {
    let mut scope = call.write().await?;
    scope.require_admin()?;
    let sql = sql!("DELETE FROM watches WHERE id IN (SELECT id FROM watches WHERE id = ?)");
    if scope.query(sql).bind(request.watch).run().await? == 0 {
        return Err(Fault::missing(words!(noun.watched_folder)));
    }
    call.note_subject(request.watch);
    Ok(scope.commit().await?)
}

pub(crate) async fn settle(call: &Call, request: SettleWatch) -> Result<()> {
    let mut scope = call.write().await?;
    scope.require_admin()?;
    all(&mut scope)
        .await?
        .iter()
        .find(|watched| watched.id == request.watch)
        .ok_or(Fault::missing(words!(noun.watched_folder)))?;
    call.note_subject(request.watch);
    for file in Known::all(&mut scope, request.watch).await?.iter().filter(|file| file.missing) {
        let Some(document) = apply::managed(&mut scope, file).await? else { continue };
        if request.delete {
            scope.trash_missing(document.id).await?;
            call.note_source(document.id);
        }
        let sql = sql!("DELETE FROM watched_files WHERE watch_id = ? AND path_digest = ?");
        scope.query(sql).bind(request.watch).bind(&file.path_digest).run().await?;
    }
    Ok(scope.commit().await?)
}

pub(crate) async fn scan_now(call: &Call, _: ScanWatches) -> Result<Vec<ImportId>> {
    call.read().await?.require_admin()?;
    Ok(scan(call).await?.imports)
}

#[derive(Default)]
struct Scanned {
    imports: Vec<ImportId>,
    /// Something was still changing, and needs another look.
    unsettled: bool,
}

async fn look(root: PathBuf) -> Result<Snapshot> {
    tokio::task::spawn_blocking(move || Snapshot::take(root)).await?
}

async fn recognise<'a>(call: &Call, files: impl Iterator<Item = &'a Present>) -> Result<()> {
    let files = Vec::from_iter(files.map(|file| (&*file.path, file.folders.len() + 1)));
    directories::recognise(call, files.into_iter(), Way::Watched).await
}

async fn scan(call: &Call) -> Result<Scanned> {
    let mut scanned = Scanned::default();
    let watches = all(&mut call.read().await?).await?;
    for watched in watches {
        let known = Known::all(&mut call.read().await?, watched.id).await?;
        let mut now = look(watched.root()).await?;
        let is_settled = Changes::between(&known, &now, &now).is_empty();
        if !is_settled {
            tokio::time::sleep(SETTLE).await;
            let earlier = std::mem::replace(&mut now, look(watched.root()).await?);
            scanned.unsettled |= !earlier.is_same_as(&now);
            let changes = Changes::between(&known, &earlier, &now);
            let changes = tokio::task::spawn_blocking(|| changes.with_renames()).await?;
            recognise(call, changes.present()).await?;
            scanned.imports.extend(apply::apply(call, &watched, &known, changes).await?);
        }
        let available = now.is_available(&known);
        // After a restore, files count as removed once a scan has found nothing more to do.
        let restored = watched.restored && !(available && is_settled);
        if (available, restored) != (watched.available, watched.restored) {
            let mut scope = call.write().await?;
            scope
                .query(sql!("UPDATE watches SET available = ?, restored = ? WHERE id = ?"))
                .bind(available)
                .bind(restored)
                .bind(watched.id)
                .run()
                .await?;
            scope.commit().await?;
        }
    }
    Ok(scanned)
}

/// Has the next scan read a file again.
pub(super) async fn try_again(scope: &mut Scope<'_>, watch: Option<WatchId>, path: &Path) -> Result<()> {
    let sql = sql!("UPDATE watched_files SET modified = -1 WHERE watch_id = ? AND path_digest = ?");
    scope.query(sql).bind(watch).bind(paths::digest(path)).run().await?;
    Ok(())
}

/// Notes the document that a watched file has become. An administrator who adds by hand a file whose document
/// was deleted lets it in again.
pub(super) async fn link(
    scope: &mut Scope<'_>,
    watch: Option<WatchId>,
    source: &Path,
    sha256: &[u8],
    document: DocumentId,
) -> Result<()> {
    let sql = sql!(
        "UPDATE watched_files SET document_id = ?, sha256 = ?, path = ? WHERE rowid IN (
                   SELECT row FROM watched_files
                   WHERE path_digest = ? AND (watch_id = ? OR document_id IS NULL OR state = 'deleted'))"
    );
    let values = scope.query(sql).bind(document).bind(sha256).bind(paths::to_bytes(source));
    values.bind(paths::digest(source)).bind(watch).run().await?;
    Ok(())
}
