//! Making the origins, directories and sketches of what format 1 stored, or damage has cost. Like all maintenance, it returns no content.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use sqlx::SqliteConnection;

use crate::gate::ended;
use crate::origins::path_from_bytes;
use crate::{DocumentId, FolderId, Gate, Origin, Result, Statement, Way, directories, rows, sketches};

const IS_DUE: Statement<0> = unscoped!("SELECT 1 FROM workspace WHERE lacks_origins");

#[derive(sqlx::FromRow)]
struct Stored {
    id: DocumentId,
    folder_id: FolderId,
    source_path: Vec<u8>,
    is_missed: bool,
    has_owners: bool,
}

impl Gate {
    /// It must have run before a file is added, and does nothing after the first time.
    pub async fn catch_up(&self) -> Result<()> {
        if !IS_DUE.on(&mut *self.database.read().await.map_err(ended)?).exists().await? {
            return Ok(());
        }
        let mut transaction = self.database.write().await.map_err(ended)?;
        if IS_DUE.on(&mut transaction).exists().await? {
            catch_up(&mut transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}

pub(crate) async fn before_erasing(connection: &mut SqliteConnection) -> Result<()> {
    if IS_DUE.on(connection).exists().await? { catch_up(connection).await } else { Ok(()) }
}

async fn catch_up(connection: &mut SqliteConnection) -> Result<()> {
    let key = sketches::key(connection).await?;
    let sql = unscoped!(
        "SELECT r.document_id, r.number, r.sha256 FROM revisions r JOIN documents d ON d.id = r.document_id
         WHERE d.conversation_id IS NULL AND NOT EXISTS (SELECT 1 FROM sketches WHERE document_id = d.id) ORDER BY r.id"
    );
    for (document, number, sha256) in sql.on(connection).all::<(DocumentId, u32, Vec<u8>)>().await? {
        let sketch = sketches::stored_hashes(connection, &key, document, number).await?.sketch();
        sketches::store(connection, document, key.mark(&sha256), &sketch).await?;
    }
    let sql = unscoped!(
        "SELECT id, folder_id, source_path, owner_column IS NOT NULL AS has_owners,
             trashed_at IS NOT NULL AND NOT EXISTS (SELECT 1 FROM copies WHERE item = d.id AND kind = 'original') AS is_missed
         FROM documents d WHERE conversation_id IS NULL AND (state <> 'deleted' OR trashed_at IS NOT NULL)
             AND NOT EXISTS (SELECT 1 FROM origins WHERE document_id = d.id) ORDER BY updated_at"
    );
    let mut places = BTreeSet::new();
    for Stored { id, folder_id, source_path, is_missed, has_owners } in sql.on(connection).all().await? {
        let path = path_from_bytes(source_path);
        if let Some(directory) = path.parent() {
            let sql = unscoped!(
                "SELECT sha256 FROM revisions WHERE document_id = ? AND file_name = ? ORDER BY number DESC LIMIT 1"
            );
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let read: Option<(Vec<u8>,)> = sql.on(connection).bind(id).bind(&*name).optional().await?;
            Origin::of(&key, &path, read.as_ref().map(|(sha256,)| sha256.as_slice()), Way::InDirectory)
                .insert(connection, id, folder_id)
                .await?;
            places.insert((directory.to_owned(), folder_id));
        }
        if is_missed {
            unscoped!("UPDATE origins SET is_gone = 1 WHERE document_id = ?").on(connection).bind(id).run().await?;
        }
        if has_owners {
            rows::note_given(connection, id).await?;
        }
    }
    for (directory, folder) in pair(connection, places).await? {
        directories::insert(connection, &directory, folder).await?;
    }
    let sql = unscoped!(
        "SELECT id, directory, name FROM copies WHERE kind = 'export' AND digest IS NULL AND name <> ''
             AND NOT EXISTS (SELECT 1 FROM documents WHERE id = item) AND time <= (SELECT migrated_at FROM workspace)"
    );
    for (id, directory, name) in sql.on(connection).all::<(i64, String, String)>().await? {
        let mark = crate::Location { directory, name }.mark(&key);
        unscoped!("UPDATE copies SET digest = ? WHERE id = ?").on(connection).bind(mark).bind(id).run().await?;
    }
    let sql = unscoped!("UPDATE workspace SET lacks_origins = 0, rights_revision = rights_revision + 1");
    sql.on(connection).run().await.map(drop)
}

/// A directory's folder is the one of its name that holds its documents. Below a watched directory it may have been renamed,
/// and is then known by its place.
async fn pair(
    connection: &mut SqliteConnection,
    places: BTreeSet<(PathBuf, FolderId)>,
) -> Result<BTreeMap<PathBuf, FolderId>> {
    let sql = unscoped!("SELECT id, parent_id, name FROM folders WHERE parent_id IS NOT NULL");
    let rows: Vec<(FolderId, FolderId, String)> = sql.on(connection).all().await?;
    let folders = BTreeMap::from_iter(rows.into_iter().map(|(id, parent, name)| (id, (parent, name))));
    let rows: Vec<(Vec<u8>, FolderId)> = unscoped!("SELECT path, folder_id FROM watches").on(connection).all().await?;
    let watched = BTreeMap::from_iter(rows.into_iter().map(|(path, folder)| (path_from_bytes(path), folder)));

    let (mut paired, mut renamed) = (watched.clone(), Vec::new());
    for (directory, folder) in &places {
        let above = std::iter::successors(Some(*folder), |folder| folders.get(folder).map(|(parent, _)| *parent));
        let chain = Vec::from_iter(directory.ancestors().map(PathBuf::from).zip(above));
        let has_its_name = |(directory, folder): &&(PathBuf, FolderId)| {
            folders.get(folder).is_some_and(|(_, name)| directory.ends_with(name))
        };
        for (directory, folder) in chain.iter().take_while(has_its_name) {
            paired.entry(directory.clone()).or_insert(*folder);
        }
        let root = chain.iter().position(|(directory, folder)| watched.get(directory) == Some(folder));
        renamed.extend(chain.into_iter().take(root.unwrap_or_default()));
    }
    let mut taken = BTreeSet::from_iter(paired.values().copied());
    for (directory, folder) in renamed {
        let siblings =
            folders.values().filter(|(parent, _)| Some(parent) == folders.get(&folder).map(|(parent, _)| parent));
        let has_namesake =
            siblings.into_iter().any(|(_, name)| directory.ends_with(name) && *name != folders[&folder].1);
        if !paired.contains_key(&directory) && !has_namesake && taken.insert(folder) {
            paired.insert(directory, folder);
        }
    }
    Ok(paired)
}
