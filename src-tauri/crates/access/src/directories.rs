//! The directories that folders were made of.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sqlx::SqliteConnection;

use crate::origins::{identity, path_from_bytes, path_to_bytes};
use crate::{DocumentId, FolderId, Origin, Result, Scope, Target, Way};

pub(crate) async fn insert(connection: &mut SqliteConnection, path: &Path, folder: FolderId) -> Result<()> {
    let sql = unscoped!(
        "INSERT INTO directories (path, identity, folder_id) SELECT ?1, ?2, ?3
         WHERE NOT EXISTS (SELECT 1 FROM directories WHERE path = ?1 AND identity IS ?2 AND folder_id = ?3 AND NOT is_other)"
    );
    sql.on(connection).bind(path_to_bytes(path)).bind(identity(path)).bind(folder).run().await.map(drop)
}

impl Scope<'_> {
    /// The folders of the directory at a path, hidden ones too, oldest first.
    pub async fn folders_of(&mut self, directory: &Path) -> Result<Vec<FolderId>> {
        let sql =
            unscoped!("SELECT folder_id FROM directories WHERE path = ? AND NOT is_other GROUP BY 1 ORDER BY min(id)");
        let rows = self.query(sql).bind(path_to_bytes(directory)).all().await?;
        Ok(rows.into_iter().map(|(folder,)| folder).collect())
    }

    /// Where the directories of a folder were last seen. The paths go to the file system alone.
    pub async fn directories_of(&mut self, folder: FolderId) -> Result<Vec<PathBuf>> {
        let sql = unscoped!("SELECT DISTINCT path FROM directories WHERE folder_id = ? AND NOT is_other");
        Ok(self.query(sql).bind(folder).all().await?.into_iter().map(|(path,)| path_from_bytes(path)).collect())
    }

    /// The path at which this very directory was last seen, if that is another.
    pub async fn former_path(&mut self, directory: &Path) -> Result<Option<PathBuf>> {
        let sql = unscoped!("SELECT path FROM directories WHERE identity = ? AND path <> ? AND NOT is_other LIMIT 1");
        let found = self.query(sql).bind(identity(directory)).bind(path_to_bytes(directory)).optional().await?;
        Ok(found.map(|(path,)| path_from_bytes(path)))
    }

    /// `moves` has each directory's former path. They get their folders all at once, as two may have changed places.
    pub async fn move_directories(&mut self, moves: &BTreeMap<PathBuf, PathBuf>) -> Result<()> {
        let mut folders = Vec::new();
        for from in moves.values() {
            folders.push(self.folders_of(from).await?);
            let sql = unscoped!("UPDATE directories SET is_other = 1, identity = NULL WHERE path = ?");
            self.query(sql).bind(path_to_bytes(from)).run().await?;
        }
        for (to, folders) in moves.keys().zip(folders) {
            for folder in folders {
                insert(self.link.connection(), to, folder).await?;
            }
        }
        Ok(())
    }

    /// Notes that a directory is a copy of a folder's, so that its own folder will have the same denials.
    pub async fn note_copied_directory(&mut self, directory: &Path, of: FolderId) -> Result<()> {
        let sql = unscoped!("INSERT INTO directories (path, folder_id, is_other) VALUES (?, ?, 1)");
        self.query(sql).bind(path_to_bytes(directory)).bind(of).run().await.map(drop)
    }

    /// Makes a folder a directory's. It gets the denials of the other folders that the path has had.
    pub async fn note_directory(&mut self, directory: &Path, folder: FolderId, way: Way) -> Result<()> {
        let sql = unscoped!("SELECT DISTINCT folder_id FROM directories WHERE path = ? AND folder_id <> ?");
        for (other,) in self.query(sql).bind(path_to_bytes(directory)).bind(folder).all().await? {
            self.pass_denials(Target::Folder(other), Target::Folder(folder), way).await?;
        }
        let sql = unscoped!("DELETE FROM directories WHERE path = ? AND is_other");
        self.query(sql).bind(path_to_bytes(directory)).run().await?;
        insert(self.link.connection(), directory, folder).await
    }

    /// The folders to which a file of this name and, if it is given, content has come with its directory.
    pub async fn folders_with(&mut self, file: &Origin) -> Result<Vec<FolderId>> {
        let sql = unscoped!(
            "SELECT DISTINCT folder_id FROM origins o WHERE name = ?1 AND in_directory
                 AND (?2 IS NULL OR EXISTS (SELECT 1 FROM sketches WHERE document_id = o.document_id AND content = ?2))"
        );
        Ok(self
            .query(sql)
            .bind(file.name)
            .bind(file.content)
            .all()
            .await?
            .into_iter()
            .map(|(folder,)| folder)
            .collect())
    }

    /// Gives a document the denials of the nearest known directory above its file, to whichever folder it was added.
    pub async fn restrict_as_directory(&mut self, document: DocumentId, file: &Path, way: Way) -> Result<()> {
        let sql = unscoped!(
            "SELECT DISTINCT folder_id FROM directories WHERE NOT is_other AND path = (
                 SELECT d.path FROM json_each(?) CROSS JOIN directories d ON d.path = unhex(value) AND NOT is_other ORDER BY key LIMIT 1)"
        );
        let above = Vec::from_iter(file.ancestors().skip(1).map(|directory| hex::encode(path_to_bytes(directory))));
        for (folder,) in self.query(sql).bind(serde_json::to_string(&above)?).all().await? {
            self.pass_denials(Target::Folder(folder), Target::Document(document), way).await?;
        }
        Ok(())
    }
}
