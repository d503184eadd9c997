//! A row's owner is the one in the current revision, also for what was derived from an earlier one.

use sqlx::SqliteConnection;

use crate::{DocumentId, Result, Scope};

/// A row is known by its key, which is its passage's place. One that has left the table stays whose it last was.
pub(crate) async fn note_given(connection: &mut SqliteConnection, document: DocumentId) -> Result<()> {
    let sql = unscoped!(
        "SELECT p.revision = d.revision, p.id, x.ordinal, p.owner_id, x.place FROM documents d
         CROSS JOIN parts p ON p.document_id = d.id CROSS JOIN passages x ON x.part_id = p.id
         WHERE d.id = ?1 AND p.owner_id IS NOT NULL AND x.place IS NOT NULL
             AND iif(p.revision = d.revision, NOT p.superseded, EXISTS (SELECT 1 FROM source_passages WHERE part_id = p.id))"
    );
    let rows: Vec<(bool, i64, u32, Vec<u8>, String)> = sql.on(connection).bind(document).all().await?;
    let mut owners = std::collections::HashMap::<String, Vec<&[u8]>>::new();
    for (.., owner, key) in rows.iter().filter(|(is_current, ..)| *is_current) {
        owners.entry(crate::name_key(key)).or_default().push(owner);
    }
    let earlier = rows.iter().filter(|(is_current, ..)| !is_current).filter_map(|(_, part, ordinal, owner, key)| {
        Some((part, ordinal, owners.get(&crate::name_key(key))?.contains(&owner.as_slice())))
    });
    let earlier = serde_json::to_string(&Vec::from_iter(earlier))?;
    for sql in [
        unscoped!(
            "DELETE FROM given_rows WHERE (part_id, ordinal) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?))"
        ),
        unscoped!("INSERT INTO given_rows SELECT value ->> 0, value ->> 1 FROM json_each(?) WHERE NOT value ->> 2"),
    ] {
        sql.on(connection).bind(&earlier).run().await?;
    }
    Ok(())
}

impl Scope<'_> {
    /// Follows each new revision of a table with owners.
    pub async fn note_given_rows(&mut self, document: DocumentId) -> Result<()> {
        note_given(self.link.connection(), document).await
    }
}
