//! Who holds a key. That is read from the database, never from the key file.

use sqlx::SqliteConnection;

use crate::{Result, vouch};

/// A member, as far as keys go.
#[derive(Clone, PartialEq, Eq, sqlx::FromRow)]
pub(crate) struct Holder {
    pub name: String,
    pub public_key: String,
    pub sealed_key: String,
    pub recovery_recipient: Option<String>,
    pub is_admin: bool,
    pub suspended: bool,
}

/// Longest-standing first. A migration asks this of format 1 too, which had one recovery key for a workspace.
pub(crate) async fn all(connection: &mut SqliteConnection) -> Result<Vec<Holder>> {
    let probe = sqlx::query("SELECT 1 FROM pragma_table_info('members') WHERE name = 'recovery_recipient'");
    let sql = match probe.fetch_optional(&mut *connection).await? {
        Some(_) => "SELECT * FROM members ORDER BY created_at",
        None => {
            "SELECT *, (SELECT recovery_recipient FROM workspace WHERE recovery_member = m.id) AS recovery_recipient
             FROM members m ORDER BY created_at"
        }
    };
    let rows = sqlx::query_as(sql).persistent(false).fetch_all(&mut *connection).await;
    vouch(connection, rows).await
}
