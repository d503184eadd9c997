//! Work that is nobody's in particular: purges and leases. It sees every row, and returns no content.

use crate::gate::ended;
use crate::{DocumentId, Gate, Result, Statement, Time, sketches};

/// What goes with a deleted document. Its parts stay, empty, since provenance names them.
const ERASE_CONTENT: &[Statement<1>] = &[
    unscoped!("DELETE FROM jobs WHERE document_id = ? AND purpose = 'embed'"),
    unscoped!("DELETE FROM import_files WHERE document_id = ?1 OR revises = ?1"),
    unscoped!("UPDATE watched_files SET path = x'' WHERE document_id = ?"),
    unscoped!("DELETE FROM spare_vectors WHERE document_id = ?"),
    unscoped!("DELETE FROM part_vectors WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)"),
    unscoped!("DELETE FROM part_terms WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)"),
    unscoped!("DELETE FROM part_words WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)"),
    unscoped!("DELETE FROM outlines WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)"),
    unscoped!("DELETE FROM misreadings WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)"),
    unscoped!("DELETE FROM records WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)"),
    unscoped!("DELETE FROM passages WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)"),
    unscoped!("DELETE FROM pages WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)"),
    unscoped!("DELETE FROM revisions WHERE document_id = ?"),
    // Its name stays only for the answers that quote it, and so do the names of its files.
    unscoped!(
        "UPDATE documents SET name = '' WHERE id = ? AND NOT EXISTS (
         SELECT 1 FROM parts p JOIN source_passages s ON s.part_id = p.id WHERE p.document_id = documents.id)"
    ),
    unscoped!("UPDATE copies SET name = '' WHERE item = ? AND (SELECT name = '' FROM documents WHERE id = item)"),
    unscoped!(
        "DELETE FROM copies WHERE item = ? AND kind = 'original' AND (SELECT erased FROM documents WHERE id = item)"
    ),
];

/// What goes of derived text that has been erased.
const ERASE_DERIVED: &[Statement<0>] = &[
    unscoped!(
        "DELETE FROM citations WHERE message_id IN (
             SELECT m.id FROM source_sets s CROSS JOIN messages m ON m.set_id = s.id WHERE s.least_standing = {erased})"
    ),
    unscoped!(
        "DELETE FROM message_terms WHERE number IN (
             SELECT m.number FROM source_sets s CROSS JOIN messages m ON m.set_id = s.id WHERE s.least_standing = {erased})"
    ),
    unscoped!(
        "UPDATE messages SET text = '', reasoning = '', tools = '', spans = NULL, grounding = NULL, ending = NULL
         WHERE set_id IN (SELECT id FROM source_sets WHERE least_standing = {erased})"
    ),
    unscoped!("UPDATE summaries SET text = '' WHERE set_id IN (SELECT id FROM source_sets WHERE least_standing = {erased})"),
    unscoped!("UPDATE memories SET text = '' WHERE set_id IN (SELECT id FROM source_sets WHERE least_standing = {erased})"),
];

/// What a purge has done.
pub struct Purged {
    /// Those whose rows it cleared.
    pub documents: Vec<DocumentId>,
    /// A job stays until the write-ahead log is empty too.
    pub has_finished: bool,
}

impl Gate {
    /// Frees the jobs of a session that has ended, for the next one, and drops the rows of its temporary chats
    /// and of its pass.
    pub async fn tidy(&self) -> Result<()> {
        if let Some(pass) = self.pass {
            let mut transaction = self.database.write().await?;
            let sql = unscoped!("DELETE FROM passes WHERE id = ? OR until < unixepoch() * 1000");
            sql.on(&mut transaction).bind(pass).run().await?;
            transaction.commit().await?;
        }
        let sql = unscoped!(
            "SELECT EXISTS (SELECT 1 FROM jobs WHERE leased_by = ?1) OR EXISTS (SELECT 1 FROM conversations WHERE session = ?1)"
        );
        if sql.on(&mut *self.database.read().await?).bind(self.session).one::<(bool,)>().await?.0 {
            let mut transaction = self.database.write().await?;
            for sql in [
                unscoped!("UPDATE jobs SET leased_by = NULL, leased_until = 0 WHERE leased_by = ?"),
                // What a killed session left goes too. It holds no text.
                unscoped!(
                    "DELETE FROM conversations WHERE session IS NOT NULL AND (session = ? OR updated_at < (unixepoch() - 7 * 86400) * 1000)"
                ),
            ] {
                sql.on(&mut transaction).bind(self.session).run().await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    /// When the oldest purge that has not finished was accepted.
    pub async fn oldest_purge(&self) -> Result<Option<Time>> {
        let mut transaction = self.database.read().await.map_err(ended)?;
        let sql = unscoped!("SELECT min(created_at) FROM jobs WHERE purpose = 'purge'");
        Ok(sql.on(&mut transaction).one::<(Option<Time>,)>().await?.0)
    }

    /// Carries out every accepted purge, whoever asked for it and whatever has become of their rights. The write
    /// lock is its lease.
    pub async fn purge(&self) -> Result<Purged> {
        let mut transaction = self.database.write().await.map_err(ended)?;
        let jobs: Vec<(i64, Option<DocumentId>)> =
            unscoped!("UPDATE jobs SET attempts = attempts + 1 WHERE purpose = 'purge' RETURNING id, document_id")
                .on(&mut transaction)
                .all()
                .await?;
        let documents: Vec<DocumentId> = jobs.iter().filter_map(|(_, document)| *document).collect();
        for sql in ERASE_DERIVED.iter().filter(|_| !documents.is_empty()) {
            sql.on(&mut transaction).run().await?;
        }
        for document in &documents {
            sketches::drop_words(&mut transaction, *document).await?;
            for sql in ERASE_CONTENT {
                sql.on(&mut transaction).bind(document).run().await?;
            }
        }
        // An import is named after its first file.
        let sql = unscoped!("UPDATE imports SET name = ''
                   WHERE name <> '' AND NOT EXISTS (SELECT 1 FROM import_files WHERE import_id = imports.id AND number = 1)");
        sql.on(&mut transaction).run().await?;
        let sql = unscoped!(
            "DELETE FROM source_sets WHERE conversation_id IS NULL AND retired
                   AND NOT EXISTS (SELECT 1 FROM source_links WHERE inherited_id = source_sets.id)"
        );
        sql.on(&mut transaction).run().await?;
        transaction.commit().await?;

        let has_finished = self.database.truncate_log().await.map_err(ended)?;
        if has_finished {
            let mut transaction = self.database.write().await.map_err(ended)?;
            let last = jobs.iter().map(|(id, _)| *id).max();
            unscoped!("DELETE FROM jobs WHERE purpose = 'purge' AND id <= ?")
                .on(&mut transaction)
                .bind(last)
                .run()
                .await?;
            transaction.commit().await?;
        }
        Ok(Purged { documents, has_finished })
    }
}
