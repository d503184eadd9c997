//! Writing the audit log. Like maintenance, this returns no content.

use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::gate::ended;
use super::{Gate, Scope};
use crate::api::{AuditDetails, ConversationId, Decision, Time};
use crate::error::Result;

/// An audit entry on its way to the log.
pub(crate) struct Record {
    pub entry: Uuid,
    pub request: Uuid,
    pub conversation: Option<ConversationId>,
    pub operation: &'static str,
    pub decision: Decision,
    pub outcome: String,
    pub duration_ms: f64,
    pub details: AuditDetails,
}

impl Scope<'_> {
    /// Begins an audit entry in the transaction of a change, so that no kill leaves the change without one.
    pub(crate) async fn begin_record(&mut self, entry: Uuid, request: Uuid, operation: &'static str) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO audit (pending, time, request, member_id, operation, decision, outcome, duration_ms, details)
                   VALUES (?, ?, ?, ?, ?, 'allowed', 'unfinished', 0, '{}')";
        let values = sqlx::query(sql).bind(entry).bind(Time::now()).bind(request.to_string()).bind(self.member);
        values.bind(operation).execute(self.link.connection()).await?;
        Ok(())
    }
}

impl Gate {
    /// Writes a finished entry. Gives the revision of rights.
    ///
    /// It does not wait for the disk, which would take longer than a search. A change has its entry already.
    pub(crate) async fn record(&self, mut record: Record) -> Result<i64> {
        let mut transaction = self.database.write_unsynced().await.map_err(ended)?;
        let now = Time::now();
        let sql = "SELECT audit_salt, coalesce(diagnostics_until > ?, 0), rights_revision FROM workspace";
        let (salt, diagnosing, rights): (Vec<u8>, bool, i64) =
            sqlx::query_as(sql).bind(now).fetch_one(&mut *transaction).await?;
        if !diagnosing {
            record.details.diagnostics.clear();
        }
        let pseudonym =
            |id: ConversationId| hex::encode(&Sha256::new().chain_update(&salt).chain_update(id.0).finalize()[..8]);
        sqlx::query("DELETE FROM audit WHERE pending = ?").bind(record.entry).execute(&mut *transaction).await?;
        sqlx::query(
            "INSERT INTO audit (time, request, member_id, conversation, operation, decision, outcome, duration_ms, details)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )
        .bind(now)
        .bind(record.request.to_string())
        .bind(self.member)
        .bind(record.conversation.map(pseudonym))
        .bind(record.operation)
        .bind(record.decision)
        .bind(record.outcome)
        .bind(record.duration_ms)
        .bind(serde_json::to_string(&record.details)?)
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
        Ok(rights)
    }
}
