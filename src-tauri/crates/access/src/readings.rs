//! A later reading of a revision takes over from an earlier one.

use crate::{DocumentId, Result, Scope, Statement};

/// An earlier reading that nothing was derived from goes at once: it may hold what its file hides.
const DROP_UNUSED: &[Statement<1>] = &[
    unscoped!("DELETE FROM misreadings WHERE part_id IN (SELECT id FROM parts WHERE document_id = ? AND superseded)"),
    unscoped!("DELETE FROM passages WHERE part_id IN (SELECT id FROM parts WHERE document_id = ? AND superseded)"),
    unscoped!("DELETE FROM pages WHERE part_id IN (SELECT id FROM parts WHERE document_id = ? AND superseded)"),
];

impl Scope<'_> {
    /// Sets the current parts of a document aside, for new ones of the same revision. It does nothing to a document that
    /// the member may not download.
    pub async fn supersede(&mut self, document: DocumentId) -> Result<()> {
        let sql = sql!(
            "UPDATE parts SET superseded = 1 WHERE id IN (
                 SELECT p.id FROM readable d CROSS JOIN parts p ON p.document_id = d.id
                 WHERE d.id = ? AND d.level >= {download} AND p.is_current)"
        );
        if self.query(sql).bind(document).run().await? == 0 {
            return Ok(());
        }
        for sql in [
            unscoped!("DELETE FROM jobs WHERE purpose = 'embed' AND document_id = ?"),
            unscoped!(
                "DELETE FROM outlines WHERE part_id IN (SELECT id FROM parts WHERE document_id = ? AND superseded)"
            ),
            unscoped!(
                "DELETE FROM losses WHERE kind = 'text' AND revision_id = (
                     SELECT r.id FROM documents d JOIN revisions r ON r.document_id = d.id AND r.number = d.revision WHERE d.id = ?)"
            ),
            // Every index and every verdict on derived text is then out of date.
            unscoped!("UPDATE documents SET revision = revision WHERE id = ?"),
        ] {
            self.query(sql).bind(document).run().await?;
        }
        let sql = unscoped!(
            "SELECT 1 FROM parts p JOIN source_passages s ON s.part_id = p.id WHERE p.document_id = ? LIMIT 1"
        );
        if !self.query(sql).bind(document).exists().await? {
            for &sql in DROP_UNUSED {
                self.query(sql).bind(document).run().await?;
            }
        }
        Ok(())
    }
}
