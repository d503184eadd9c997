//! Work that is nobody's in particular: purges, and tidying after a session. It sees every row, and returns no content.

use carrel_vault::{Boxed, Report, Transaction, Work};

use crate::gate::ended;
use crate::{DocumentId, Error, Gate, Mend, Result, Statement, Time, sketches};

/// A purge commits after about so many bytes. It then needs little room on the disk, and other writers get their turn.
const BATCH_BYTES: u64 = 2 << 20;
/// An original of more pieces is left to one purge at a time, so that it holds up no other.
const LARGE: u32 = 8;

/// Each deletes some of a document's larger rows, and gives their sizes. The later rows go first: their pages are nearer
/// the end of the file, which is where it shrinks.
const ERASE_SOME: &[Statement<1>] = &[
    unscoped!(
        "DELETE FROM spare_vectors WHERE rowid IN (SELECT rowid FROM spare_vectors WHERE document_id = ? LIMIT 1000)
         RETURNING length(packed)"
    ),
    unscoped!(
        "DELETE FROM part_vectors WHERE rowid IN (
             SELECT x.rowid FROM parts p CROSS JOIN part_vectors x ON x.part_id = p.id WHERE p.document_id = ? LIMIT 50)
         RETURNING length(packed)"
    ),
    unscoped!(
        "DELETE FROM records WHERE rowid IN (
             SELECT x.rowid FROM parts p CROSS JOIN records x ON x.part_id = p.id WHERE p.document_id = ? LIMIT 500)
         RETURNING 2 * octet_length(cells)"
    ),
    unscoped!(
        "DELETE FROM passages WHERE rowid IN (
             SELECT x.rowid FROM parts p CROSS JOIN passages x ON x.part_id = p.id WHERE p.document_id = ? LIMIT 500)
         RETURNING 100 + octet_length(text)"
    ),
    unscoped!(
        "DELETE FROM pages WHERE rowid IN (
             SELECT x.rowid FROM parts p CROSS JOIN pages x ON x.part_id = p.id WHERE p.document_id = ? LIMIT 100)
         RETURNING 100 + octet_length(text)"
    ),
    unscoped!(
        "DELETE FROM pieces WHERE rowid = (
             SELECT max(x.rowid) FROM revisions r CROSS JOIN pieces x ON x.revision_id = r.id WHERE r.document_id = ?)
         RETURNING length(bytes)"
    ),
];

/// What else goes with a deleted document. Its parts stay, empty, since provenance names them.
const ERASE_CONTENT: &[Statement<1>] = &[
    unscoped!("DELETE FROM jobs WHERE document_id = ? AND purpose = 'embed'"),
    unscoped!("DELETE FROM import_files WHERE document_id = ?1 OR revises = ?1"),
    unscoped!("UPDATE watched_files SET path = x'' WHERE document_id = ?"),
    unscoped!("DELETE FROM part_terms WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)"),
    unscoped!("DELETE FROM part_words WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)"),
    unscoped!("DELETE FROM outlines WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)"),
    unscoped!("DELETE FROM misreadings WHERE part_id IN (SELECT id FROM parts WHERE document_id = ?)"),
    unscoped!("DELETE FROM cells WHERE document_id = ?"),
    unscoped!("DELETE FROM struck_entries WHERE document_id = ?"),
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
    /// and of its pass, if that is a guest's.
    pub async fn tidy(&self) -> Result<()> {
        if let Some(pass) = self.pass {
            let mut transaction = self.database.write().await?;
            let sql =
                unscoped!("DELETE FROM passes WHERE (id = ? AND token_hash IS NULL) OR until < unixepoch() * 1000");
            sql.on(&mut transaction).bind(pass).run().await?;
            transaction.commit().await?;
        }
        let sql = unscoped!(
            "SELECT EXISTS (SELECT 1 FROM jobs WHERE leased_by = ?1) OR EXISTS (SELECT 1 FROM conversations WHERE session = ?1)"
        );
        if sql.on(&mut *self.database.read().await?).bind(self.session).one::<(bool,)>().await?.0 {
            let mut transaction = self.database.write().await?;
            for sql in [
                unscoped!("UPDATE jobs SET leased_by = NULL WHERE leased_by = ?"),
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

    /// Carries out the accepted purges, whoever asked for them and whatever has become of their rights. It leaves large
    /// documents other than `own` to a purge that is under way. Two that do the same work do no harm.
    pub async fn purge(&self, own: &[DocumentId], report: Report<'_>) -> Result<Purged> {
        let claim = self.database.claim("purge-lock")?;
        let attempt = |overwrites| self.try_to_purge(own, claim.is_some(), overwrites);
        match attempt(true).await {
            Err(error) if error.is_damage() => {
                Box::pin(self.mend(Mend::AtAnyCost, report)).await?;
                attempt(true).await
            }
            // One long text is one row, which may be more than there is room to overwrite.
            Err(Error::Vault(error)) if error.is_full() => attempt(false).await,
            purged => purged,
        }
    }

    async fn begin_purging(&self, overwrites: bool) -> Result<Transaction> {
        let mut transaction = self.database.write_for(Work::Erasure).await.map_err(ended)?;
        if !overwrites {
            transaction.skip_overwriting().await?;
        }
        Ok(transaction)
    }

    /// The overwritten pages reach the file before it shrinks.
    async fn end_batch(&self, transaction: Transaction) -> Result<()> {
        transaction.commit().await?;
        self.database.checkpoint().await.map_err(ended)?;
        self.database.give_space_back().await.map_err(ended)
    }

    fn try_to_purge<'a>(
        &'a self,
        own: &'a [DocumentId],
        takes_large: bool,
        overwrites: bool,
    ) -> Boxed<'a, Result<Purged>> {
        Box::pin(async move {
            let mut transaction = self.begin_purging(overwrites).await?;
            let sql = unscoped!(
            "SELECT id, document_id, EXISTS (
                 SELECT 1 FROM revisions r CROSS JOIN pieces x ON x.revision_id = r.id WHERE r.document_id = j.document_id AND x.ordinal >= ?
             ) FROM jobs j WHERE purpose = 'purge' ORDER BY (SELECT max(id) FROM revisions WHERE document_id = j.document_id) DESC"
        );
            let mut jobs: Vec<(i64, Option<DocumentId>, bool)> = sql.on(&mut transaction).bind(LARGE).all().await?;
            jobs.retain(|(_, document, is_large)| {
                takes_large || !is_large || document.is_some_and(|id| own.contains(&id))
            });
            let documents: Vec<DocumentId> = jobs.iter().filter_map(|(_, document, _)| *document).collect();
            for sql in ERASE_DERIVED.iter().filter(|_| !documents.is_empty()) {
                sql.on(&mut transaction).run().await?;
            }
            let mut bytes = 0;
            for document in &documents {
                for sql in ERASE_SOME {
                    while let sizes @ [_, ..] = &sql.on(&mut transaction).bind(document).all::<(u64,)>().await?[..] {
                        bytes += sizes.iter().map(|(size,)| size).sum::<u64>();
                        if bytes >= BATCH_BYTES {
                            self.end_batch(transaction).await?;
                            (transaction, bytes) = (self.begin_purging(overwrites).await?, 0);
                        }
                    }
                }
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
            self.end_batch(transaction).await?;

            let has_finished = self.database.truncate_log().await.map_err(ended)?;
            if has_finished {
                let mut transaction = self.database.write().await.map_err(ended)?;
                let ids = serde_json::to_string(&Vec::from_iter(jobs.iter().map(|(id, ..)| id)))?;
                unscoped!("DELETE FROM jobs WHERE id IN (SELECT value FROM json_each(?))")
                    .on(&mut transaction)
                    .bind(ids)
                    .run()
                    .await?;
                transaction.commit().await?;
            }
            Ok(Purged { documents, has_finished })
        })
    }

    /// Whether some process is at a purge.
    pub fn is_purging(&self) -> bool {
        matches!(self.database.claim("purge-lock"), Ok(None))
    }
}
