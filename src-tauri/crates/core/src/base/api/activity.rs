//! The audit log, which holds no title, file name, query, prompt or passage.

use carrel_access::data;

use super::{AuditDetails, ConversationId, Decision, MemberId, Time};

data! {
    /// Lists audit entries, newest first: everyone's for an administrator, else the member's own.
    #[derive(Default)]
    pub struct ListAudit {
        pub member: Option<MemberId>,
        pub operation: Option<String>,
        pub decision: Option<Decision>,
        pub since: Option<Time>,
        /// Only entries whose `number` is lower, for the next page.
        pub before: Option<i64>,
        /// By default, all.
        pub limit: Option<u32>,
    }

    /// One operation in the audit log.
    #[derive(sqlx::FromRow)]
    pub struct AuditEntry {
        pub number: i64,
        pub time: Time,
        /// The id that the process log also gives this request.
        pub request: String,
        pub member_id: MemberId,
        /// The member's name; `null` once they are removed.
        pub member: Option<String>,
        /// A pseudonym, which is the same for one conversation and opens nothing.
        pub conversation: Option<String>,
        /// The name of an operation, or `unlock_linked`, `report_failed_unlocks`, `import_job`, `watch_job`,
        /// `embed_job`, `purge_job`, `title_job`, `summary_job`, `proposal_job`, `reread_job`, `rebuild_index`,
        /// `backup_job`, `retention_job`, `move_in`, `lift_denial`, `read_diagnostics`,
        /// or `tool_` and the name of a tool.
        pub operation: String,
        pub decision: Decision,
        /// `ok`, the code of the error, or `unfinished` for a change that is under way or was killed.
        pub outcome: String,
        pub duration_ms: f64,
        /// For administrators alone.
        #[sqlx(skip)]
        pub details: Option<AuditDetails>,
    }

    /// Lists what the log calls the member's own conversations and items of the desk.
    pub struct ListPseudonyms {}

    /// A conversation, as the log has it.
    pub struct Pseudonym {
        pub conversation: ConversationId,
        pub pseudonym: String,
    }

    /// Asks for the warnings and the audit settings. For administrators.
    pub struct DescribeAudit {}

    /// The state of the audit log.
    pub struct AuditStatus {
        pub warnings: Vec<Warning>,
        /// `null` while diagnostics are off.
        pub diagnostics_until: Option<Time>,
    }

    /// Something that an administrator should look into.
    pub struct Warning {
        pub kind: WarningKind,
        /// How many entries or jobs it is about.
        pub count: u32,
        pub since: Time,
        pub member: Option<String>,
    }

    /// What a warning is about. Each looks at the last 7 days.
    #[derive(Copy, PartialEq, Eq)]
    pub enum WarningKind {
        /// Five unlocks or more have failed.
        FailedUnlocks,
        /// A member was denied 10 times or more within 10 minutes.
        Denials,
        /// The second check dropped hits that the index gave.
        DroppedHits,
        /// Every search since the database was migrated has turned up empty.
        EmptySearches,
        /// An id or a cache entry was used outside its scope.
        OutOfScope,
        /// Documents have waited over an hour for their vectors.
        IndexLag,
        /// A purge has not finished after 5 minutes.
        PurgeLag,
    }

    /// Changes what is given. For administrators.
    pub struct ConfigureAudit {
        /// Switches diagnostics on for up to 1,440 minutes, or off with 0.
        pub diagnostics_minutes: Option<u32>,
    }
}
