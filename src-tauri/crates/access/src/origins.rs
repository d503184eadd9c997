//! The files that documents were read from, and knowing one when it comes again.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use carrel_index::SketchKey;
use sqlx::SqliteConnection;

use crate::{Action, DocumentId, FolderId, Result, Scope};

/// How a file comes in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// A member has picked it.
    Named,
    /// A member has picked a directory above it.
    InDirectory,
    /// A scan has found it.
    Watched,
}

/// A path as the database keeps it.
pub fn path_to_bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// The reverse of [`path_to_bytes`].
pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into();
    #[cfg(not(unix))]
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// What stays the same when a file or a directory is renamed or moved. A system gives a deleted file's number to the next,
/// so there is none without the time of its making. A drive's own number changes when it is plugged in again.
pub(crate) fn identity(path: &Path) -> Option<String> {
    use file_id::FileId::{HighRes, Inode, LowRes};

    let metadata = path.symlink_metadata().ok().filter(|metadata| !metadata.is_symlink())?;
    let made = metadata.created().ok()?.duration_since(UNIX_EPOCH).ok().filter(|since| !since.is_zero())?;
    let number = match file_id::get_file_id(path).ok()? {
        Inode { inode_number: number, .. } | LowRes { file_index: number, .. } => number.into(),
        HighRes { file_id, .. } => file_id,
    };
    Some(format!("{number} {}", made.as_nanos()))
}

/// A file, as marks.
pub struct Origin {
    path: i64,
    pub(crate) name: i64,
    identity: Option<i64>,
    pub(crate) content: Option<i64>,
    way: Way,
}

impl Origin {
    /// It looks at the file system for the file's identity.
    pub fn of(key: &SketchKey, path: &Path, sha256: Option<&[u8]>, way: Way) -> Self {
        Self {
            path: key.mark(path_to_bytes(path)),
            name: key.mark(path.file_name().unwrap_or_default().as_encoded_bytes()),
            identity: identity(path).map(|identity| key.mark(identity.as_bytes())),
            content: sha256.map(|sha256| key.mark(sha256)),
            way,
        }
    }

    pub(crate) async fn insert(
        &self,
        connection: &mut SqliteConnection,
        document: DocumentId,
        folder: FolderId,
    ) -> Result<()> {
        let sql = unscoped!(
            "INSERT INTO origins (document_id, path, name, identity, content, folder_id, in_directory) VALUES (?, ?, ?, ?, ?, ?, ?)"
        );
        let values = sql.on(connection).bind(document).bind(self.path).bind(self.name).bind(self.identity);
        values.bind(self.content).bind(folder).bind(self.way != Way::Named).run().await.map(drop)
    }
}

/// Where the document of a known file is.
#[derive(Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Whereabouts {
    There,
    /// In the Trash only because its file was missed.
    Missed,
    Trashed,
    Erased,
}

/// The document that a file gave before.
#[derive(Clone, Copy, PartialEq, Eq, sqlx::FromRow)]
#[allow(missing_docs, reason = "a field is documented where its name does not say it all")]
pub struct Known {
    pub document: DocumentId,
    pub whereabouts: Whereabouts,
    /// The file has the bytes that it had then.
    pub is_unchanged: bool,
    /// Its document has had a revision from another file since.
    pub is_superseded: bool,
    pub has_same_path: bool,
    pub has_same_name: bool,
    /// The folder that the file went to then.
    pub folder: Option<FolderId>,
    /// In Carrel.
    pub is_renamed: bool,
    /// `None` unless the member may read all of it. They must then learn nothing of it.
    #[sqlx(skip)]
    pub right: Option<Action>,
    #[sqlx(rename = "origin")]
    id: Option<i64>,
}

impl Scope<'_> {
    /// The document of a file with the same path, identity, or place in a directory, or else `expected`. One that the
    /// member may read goes first. A file that they add by itself to a folder is known only if it went to that one.
    pub async fn recognise_file(
        &mut self,
        file: &Origin,
        folder: Option<FolderId>,
        expected: Option<DocumentId>,
    ) -> Result<Option<Known>> {
        let sql = unscoped!(
            "SELECT d.id AS document, o.id AS origin, o.folder_id AS folder, d.renamed AS is_renamed,
                 coalesce(o.content <> (SELECT content FROM sketches WHERE document_id = d.id ORDER BY id DESC), 0) AS is_superseded,
                 o.path IS ?1 AS has_same_path, o.name IS ?2 AS has_same_name,
                 CASE WHEN d.state <> 'deleted' THEN 'there' WHEN d.trashed_at IS NULL THEN 'erased'
                     WHEN o.is_gone THEN 'missed' ELSE 'trashed' END AS whereabouts,
                 coalesce(o.content = ?4, EXISTS (SELECT 1 FROM sketches WHERE document_id = d.id AND content = ?4)) AS is_unchanged
             FROM (
                 SELECT id, document_id FROM origins
                 WHERE (path = ?1 OR identity = ?3) AND (?6 OR folder_id = ?5 OR ?5 IN (SELECT id FROM folders WHERE parent_id IS NULL))
                 UNION SELECT id, document_id FROM origins WHERE name = ?2 AND folder_id = ?5 AND in_directory AND ?6
                 UNION SELECT (SELECT id FROM origins WHERE document_id = ?7 ORDER BY content IS ?4 DESC, in_directory DESC, id DESC), ?7
             ) found CROSS JOIN documents d ON d.id = found.document_id LEFT JOIN origins o ON o.id = found.id
             ORDER BY is_unchanged DESC, o.identity = ?3 IS TRUE DESC, has_same_path DESC, whereabouts = 'there' DESC, o.id DESC"
        );
        let values = self.query(sql).bind(file.path).bind(file.name).bind(file.identity).bind(file.content);
        let all: Vec<Known> = values.bind(folder).bind(file.way != Way::Named).bind(expected).all().await?;
        let sql = sql!(
            "SELECT level FROM documents WHERE id = ? AND level >= {read} AND is_whole
                 AND (state <> 'deleted' OR level = {manage} AND (trashed_at IS NOT NULL OR (SELECT is_admin FROM me)))"
        );
        for known in &all {
            match self.query(sql).bind(known.document).optional().await? {
                Some((right,)) => return Ok(Some(Known { right: Some(right), ..*known })),
                None if file.way == Way::Watched => break,
                None => {}
            }
        }
        Ok(all.first().copied())
    }

    /// Notes the file that a document which the member manages was read from, in the place of `before`.
    pub async fn note_origin(
        &mut self,
        file: &Origin,
        document: DocumentId,
        folder: FolderId,
        before: Option<&Known>,
    ) -> Result<()> {
        let sql = unscoped!("DELETE FROM origins WHERE document_id = ? AND (id = ? OR path = ?)");
        self.query(sql).bind(document).bind(before.and_then(|known| known.id)).bind(file.path).run().await?;
        file.insert(self.link.connection(), document, folder).await
    }

    /// Puts a document into the Trash until its file returns.
    pub async fn trash_missing(&mut self, document: DocumentId) -> Result<()> {
        self.trash(crate::Item::Document(document)).await?;
        self.query(unscoped!("UPDATE origins SET is_gone = 1 WHERE document_id = ?"))
            .bind(document)
            .run()
            .await
            .map(drop)
    }
}
