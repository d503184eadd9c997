//! Work that is nobody's in particular: purges and leases. It sees every row, and returns no content.

use super::Gate;
use super::gate::ended;
use crate::api::{DocumentId, Time};
use crate::error::Result;

/// What goes with a deleted document. Its parts stay, empty, since provenance names them.
const ERASE_CONTENT: &[&str] = &[
    "DELETE FROM jobs WHERE document_id = ? AND purpose = 'embed'",
    "DELETE FROM import_files WHERE document_id = ?1 OR revises = ?1",
    "UPDATE watched_files SET path = x'' WHERE document_id = ?",
    "DELETE FROM spare_vectors WHERE document_id = ?",
    "DELETE FROM part_vectors WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)",
    "DELETE FROM part_terms WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)",
    "DELETE FROM records WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)",
    "DELETE FROM passages WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)",
    "DELETE FROM pages WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)",
    "DELETE FROM revisions WHERE document_id = ?",
    // Its name stays only for the answers that quote it, and so do the names of its files.
    "UPDATE documents SET name = '' WHERE id = ? AND NOT EXISTS (
         SELECT 1 FROM parts p JOIN source_passages s ON s.part_id = p.id WHERE p.document_id = documents.id)",
    "UPDATE copies SET name = '' WHERE item = ? AND (SELECT name = '' FROM documents WHERE id = item)",
];

/// The source sets that hold or inherit a passage of those in a JSON list of documents whose derived text is to go.
pub(super) const DERIVED: &str = "WITH RECURSIVE derived (id) AS (
    SELECT s.set_id FROM documents d JOIN parts p ON p.document_id = d.id JOIN source_passages s ON s.part_id = p.id
    WHERE d.id IN (SELECT unhex(value, '-') FROM json_each(?)) AND d.erased
    UNION SELECT l.set_id FROM derived JOIN source_links l ON l.inherited_id = derived.id
) ";
const ERASE_DERIVED: &[&str] = &[
    "DELETE FROM citations WHERE message_id IN (SELECT id FROM messages WHERE set_id IN derived)",
    "DELETE FROM message_terms WHERE number IN (SELECT number FROM messages WHERE set_id IN derived)",
    "UPDATE messages SET text = '', reasoning = '', tools = '', spans = NULL, grounding = NULL, ending = NULL WHERE set_id IN derived",
    "UPDATE summaries SET text = '' WHERE set_id IN derived",
    "UPDATE memories SET text = '' WHERE set_id IN derived",
];

impl Gate {
    /// Frees the jobs of a session that has ended, for the next one, and drops the rows of its temporary chats
    /// and of its pass.
    pub(crate) async fn tidy(&self) -> Result<()> {
        if let Some(pass) = self.pass {
            let mut transaction = self.database.write().await?;
            let sql = "DELETE FROM passes WHERE id = ? OR until < unixepoch() * 1000";
            sqlx::query(sql).bind(pass).execute(&mut *transaction).await?;
            transaction.commit().await?;
        }
        let sql = "SELECT EXISTS (SELECT 1 FROM jobs WHERE leased_by = ?1) OR EXISTS (SELECT 1 FROM conversations WHERE session = ?1)";
        if sqlx::query_scalar(sql).bind(self.session).fetch_one(&mut *self.database.read().await?).await? {
            let mut transaction = self.database.write().await?;
            for sql in [
                "UPDATE jobs SET leased_by = NULL, leased_until = 0 WHERE leased_by = ?",
                // What a killed session left goes too. It holds no text.
                "DELETE FROM conversations WHERE session IS NOT NULL AND (session = ? OR updated_at < (unixepoch() - 7 * 86400) * 1000)",
            ] {
                sqlx::query(sql).bind(self.session).execute(&mut *transaction).await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    /// When the oldest purge that has not finished was accepted.
    pub(crate) async fn oldest_purge(&self) -> Result<Option<Time>> {
        let mut transaction = self.database.read().await.map_err(ended)?;
        let sql = "SELECT min(created_at) FROM jobs WHERE purpose = 'purge'";
        Ok(sqlx::query_scalar(sql).fetch_one(&mut *transaction).await?)
    }

    /// Carries out every accepted purge, whoever asked for it and whatever has become of their rights. The write
    /// lock is its lease. Gives the documents, and whether it has finished: a job stays until the write-ahead log is
    /// empty too.
    pub(crate) async fn purge(&self) -> Result<(Vec<DocumentId>, bool)> {
        let mut transaction = self.database.write().await.map_err(ended)?;
        let jobs: Vec<(i64, Option<DocumentId>)> =
            sqlx::query_as("UPDATE jobs SET attempts = attempts + 1 WHERE purpose = 'purge' RETURNING id, document_id")
                .fetch_all(&mut *transaction)
                .await?;
        let documents: Vec<DocumentId> = jobs.iter().filter_map(|(_, document)| *document).collect();
        for sql in ERASE_DERIVED {
            let statement = sqlx::query(sqlx::AssertSqlSafe([DERIVED, sql].concat()));
            statement.bind(serde_json::to_string(&documents)?).execute(&mut *transaction).await?;
        }
        for document in &documents {
            for sql in ERASE_CONTENT {
                sqlx::query(*sql).bind(document).execute(&mut *transaction).await?;
            }
        }
        // An import is named after its first file.
        let sql = "UPDATE imports SET name = ''
                   WHERE name <> '' AND NOT EXISTS (SELECT 1 FROM import_files WHERE import_id = imports.id AND number = 1)";
        sqlx::query(sql).execute(&mut *transaction).await?;
        let sql = "DELETE FROM source_sets WHERE conversation_id IS NULL AND retired
                   AND NOT EXISTS (SELECT 1 FROM source_links WHERE inherited_id = source_sets.id)";
        sqlx::query(sql).execute(&mut *transaction).await?;
        transaction.commit().await?;

        let has_finished = self.database.truncate_log().await.map_err(ended)?;
        if has_finished {
            let mut transaction = self.database.write().await.map_err(ended)?;
            let last = jobs.iter().map(|(id, _)| *id).max();
            sqlx::query("DELETE FROM jobs WHERE purpose = 'purge' AND id <= ?")
                .bind(last)
                .execute(&mut *transaction)
                .await?;
            transaction.commit().await?;
        }
        Ok((documents, has_finished))
    }
}
