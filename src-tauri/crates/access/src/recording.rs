//! Writing the audit log. Like maintenance, this returns no content.

use std::collections::BTreeMap;

use carrel_vault::{Boxed, Note};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sqlx::SqliteConnection;
use uuid::Uuid;

use crate::gate::ended;
use crate::{ConversationId, DocumentId, Error, Gate, MemberId, PassId, Result, Scope, Time, VaultError, clock};

const NOTE: &str = "audit";
/// So many waiting entries go into the log with each new one, so that no read pays for all of them.
const MOST_AT_ONCE: usize = 200;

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
        /// How many unlocks had failed before this one.
        pub failed_unlocks: Option<u32>,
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
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub entry: Uuid,
    pub request: Uuid,
    pub conversation: Option<ConversationId>,
    pub operation: String,
    pub decision: Decision,
    pub outcome: String,
    pub duration_ms: f64,
    pub details: AuditDetails,
}

fn pseudonym(salt: &[u8], id: ConversationId) -> String {
    hex::encode(&Sha256::new_with_prefix(salt).chain_update(id.0).finalize()[..8])
}

impl Scope<'_> {
    /// The member's own conversations and items of the desk, each with what the log calls it.
    pub async fn own_pseudonyms(&mut self) -> Result<Vec<(ConversationId, String)>> {
        let sql = unscoped!("SELECT audit_salt FROM workspace");
        let (salt,): (Vec<u8>,) = sql.on(self.link.connection()).one().await?;
        let sql = sql!("SELECT id FROM conversations UNION ALL SELECT id FROM desk");
        let own: Vec<(ConversationId,)> = self.query(sql).all().await?;
        Ok(own.into_iter().map(|(id,)| (id, pseudonym(&salt, id))).collect())
    }

    /// Begins an audit entry in the transaction of a change, so that no kill leaves the change without one.
    pub async fn begin_record(&mut self, entry: Uuid, request: Uuid, operation: &'static str) -> Result<()> {
        let sql = unscoped!("INSERT OR IGNORE INTO audit (pending, time, request, member_id, operation, decision, outcome, duration_ms, details)
                   VALUES (?, ?, ?, ?, ?, 'allowed', 'unfinished', 0, '{}')");
        let values = sql.on(self.link.connection()).bind(entry).bind(Time::now()).bind(request.to_string());
        values.bind(self.member).bind(operation).run().await?;
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
struct Entry {
    time: Time,
    member: MemberId,
    record: Record,
}

impl Entry {
    /// A note may be read twice, and its entry is written once.
    async fn write(
        &self,
        connection: &mut SqliteConnection,
        salt: &[u8],
        diagnostics_until: Option<Time>,
    ) -> Result<()> {
        let Self { time, member, record } = self;
        let mut details = record.details.clone();
        if diagnostics_until.is_none_or(|until| until <= *time) {
            details.diagnostics.clear();
        }
        let conversation = record.conversation.map(|id| pseudonym(salt, id));
        unscoped!("DELETE FROM audit WHERE pending = ?").on(connection).bind(record.entry).run().await?;
        let sql = unscoped!(
            "INSERT INTO audit (time, request, operation, duration_ms, member_id, conversation, decision, outcome, details)
             SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9 WHERE NOT EXISTS (
                 SELECT 1 FROM audit WHERE time = ?1 AND request = ?2 AND operation = ?3 AND duration_ms = ?4 AND pending IS NULL)"
        );
        let values = sql.on(connection).bind(time).bind(record.request.to_string()).bind(&record.operation);
        let values = values.bind(record.duration_ms).bind(member).bind(conversation);
        values.bind(record.decision).bind(&record.outcome).bind(serde_json::to_string(&details)?).run().await.map(drop)
    }
}

impl Gate {
    /// Keeps a finished entry. Gives the revision of rights.
    ///
    /// It waits neither for a writer nor for the disk, which would take longer than a search. While the log cannot be
    /// written, the entry waits in a note. A change has its entry already.
    pub async fn record(&self, record: Record) -> Result<i64> {
        let entry = Entry { time: Time::now(), member: self.member, record };
        match self.write_entries(Some(&entry), MOST_AT_ONCE).await {
            Ok(Some(rights)) => return Ok(rights),
            Err(error @ (Error::Locked | Error::Vault(VaultError::Closed))) => return Err(error),
            Ok(None) | Err(_) => {}
        }
        let noted = self.database.leave_note(NOTE, serde_json::to_vec(&entry)?).await.map_err(ended);
        let sql = unscoped!("SELECT rights_revision FROM workspace");
        let (rights,) = sql.on(&mut *self.database.read().await.map_err(ended)?).one().await?;
        noted.map(|_| rights)
    }

    /// Puts the entries that wait into the log, unless there is a writer.
    pub async fn complete_log(&self) -> Result<()> {
        if self.database.notes(NOTE, 1).await.map_err(ended)?.is_empty() {
            return Ok(());
        }
        self.write_entries(None, usize::MAX).await.map(drop)
    }

    /// `None` if there is a writer.
    fn write_entries<'a>(&'a self, new: Option<&'a Entry>, most: usize) -> Boxed<'a, Result<Option<i64>>> {
        Box::pin(async move {
            let Some(mut transaction) = self.database.write_if_free().await.map_err(ended)? else { return Ok(None) };
            let notes = self.database.notes(NOTE, most).await.map_err(ended)?;
            let waiting: Vec<Entry> =
                notes.iter().filter_map(|note| serde_json::from_slice(&note.contents).ok()).collect();
            let entries = Vec::from_iter(waiting.iter().chain(new));
            clock::end_grants(&mut transaction, entries.iter().map(|entry| entry.time).max()).await?;
            let sql = unscoped!("SELECT audit_salt, diagnostics_until, rights_revision FROM workspace");
            let (salt, diagnostics_until, rights): (Vec<u8>, _, i64) = sql.on(&mut transaction).one().await?;
            for entry in entries {
                entry.write(&mut transaction, &salt, diagnostics_until).await?;
            }
            transaction.commit().await?;
            notes.iter().for_each(Note::remove);
            Ok(Some(rights))
        })
    }
}
