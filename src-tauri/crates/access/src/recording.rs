//! Writing the audit log. Like maintenance, this returns no content.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::gate::ended;
use crate::{ConversationId, DocumentId, Gate, PassId, Result, Scope, Time};

data! {
    /// Whether an operation was let through.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum Decision {
        Allowed,
        Denied,
    }

    /// How an operation went, in ids and numbers.
    #[derive(Default)]
    #[serde(default)]
    pub struct AuditDetails {
        /// The pass under which a program or a guest acted for the member.
        pub pass: Option<PassId>,
        /// What narrowed a search, such as `rights` and `mode:keyword`.
        pub filters: Vec<String>,
        /// The documents that were read or changed.
        pub sources: Vec<DocumentId>,
        /// The ids of the members, groups, folders and rules that were changed.
        pub subjects: Vec<String>,
        /// How many hits the index gave, and how many the second check kept.
        pub hits: Option<u32>,
        pub kept: Option<u32>,
        pub index_revision: Option<i64>,
        /// How many readable passages had no vector yet.
        pub index_lag: Option<u32>,
        /// An id or a cache entry that belongs to another scope was used, and refused.
        pub out_of_scope: bool,
        pub stages: Vec<Stage>,
        /// Sizes and scores, recorded only while diagnostics are on.
        pub diagnostics: BTreeMap<String, f64>,
    }

    /// One stage of an operation.
    pub struct Stage {
        pub name: String,
        /// `ok`, or the code of the error.
        pub outcome: String,
        pub duration_ms: f64,
    }
}

/// An audit entry on its way to the log.
#[allow(missing_docs, reason = "the columns have these names")]
pub struct Record {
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
    pub async fn begin_record(&mut self, entry: Uuid, request: Uuid, operation: &'static str) -> Result<()> {
        let sql = unscoped!("INSERT OR IGNORE INTO audit (pending, time, request, member_id, operation, decision, outcome, duration_ms, details)
                   VALUES (?, ?, ?, ?, ?, 'allowed', 'unfinished', 0, '{}')");
        let values = sql.on(self.link.connection()).bind(entry).bind(Time::now()).bind(request.to_string());
        values.bind(self.member).bind(operation).run().await?;
        Ok(())
    }
}

impl Gate {
    /// Writes a finished entry. Gives the revision of rights.
    ///
    /// It does not wait for the disk, which would take longer than a search. A change has its entry already.
    pub async fn record(&self, mut record: Record) -> Result<i64> {
        let mut transaction = self.database.write_unsynced().await.map_err(ended)?;
        let now = Time::now();
        let sql = unscoped!("SELECT audit_salt, coalesce(diagnostics_until > ?, 0), rights_revision FROM workspace");
        let (salt, diagnosing, rights): (Vec<u8>, bool, i64) = sql.on(&mut transaction).bind(now).one().await?;
        if !diagnosing {
            record.details.diagnostics.clear();
        }
        let pseudonym =
            |id: ConversationId| hex::encode(&Sha256::new().chain_update(&salt).chain_update(id.0).finalize()[..8]);
        unscoped!("DELETE FROM audit WHERE pending = ?").on(&mut transaction).bind(record.entry).run().await?;
        unscoped!("INSERT INTO audit (time, request, member_id, conversation, operation, decision, outcome, duration_ms, details)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)").on(&mut transaction)
        .bind(now)
        .bind(record.request.to_string())
        .bind(self.member)
        .bind(record.conversation.map(pseudonym))
        .bind(record.operation)
        .bind(record.decision)
        .bind(record.outcome)
        .bind(record.duration_ms)
        .bind(serde_json::to_string(&record.details)?)
        .run()
        .await?;
        transaction.commit().await?;
        Ok(rights)
    }
}
