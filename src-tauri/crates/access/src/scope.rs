//! A transaction as one member, in which every query sees only what they may.

use std::sync::atomic::{AtomicBool, Ordering};

use carrel_index::SketchKey;
use carrel_vault::{Draft, KeyPair, Transaction};
use sqlx::SqliteConnection;

use crate::{ConversationId, Gate, MemberId, Query, Result, Statement, Time};

/// How many values `rights.sql` takes, ahead of the statement's own.
#[cfg(feature = "listed-statements")]
pub(crate) const ASKER_VALUES: usize = 6;

/// One member's view of the database, for one transaction. Only a [`Gate`] makes one. Dropping it
/// undoes its changes.
pub struct Scope<'a> {
    pub(crate) gate: &'a Gate,
    pub(crate) link: Link<'a>,
    pub(crate) member: MemberId,
    pub(crate) is_admin: bool,
    pub(crate) rights: i64,
    /// One moment for the whole transaction, so that no rule expires between two of its queries.
    pub(crate) now: Time,
    pub(crate) conversation: Option<ConversationId>,
    /// The same, if it is a temporary chat.
    pub(crate) temporary: Option<ConversationId>,
    pub(crate) can_write: bool,
    /// JSON of the source sets that are not usable, with their verdicts, where a reader has had to judge for itself.
    pub(crate) verdicts: Option<String>,
    /// Once it has been read.
    pub(crate) sketch_key: Option<SketchKey>,
    pub(crate) committed: Option<&'a AtomicBool>,
}

pub(crate) enum Link<'a> {
    Transaction(Transaction),
    Rotation(Box<Draft<'a>>),
}

impl Link<'_> {
    pub(crate) fn connection(&mut self) -> &mut SqliteConnection {
        match self {
            Self::Transaction(transaction) => transaction,
            Self::Rotation(draft) => draft,
        }
    }
}

impl<'a> Scope<'a> {
    /// A statement whose tables are those of `rights.sql`. The table that it writes to is the real one, so a
    /// write takes its rows from a subquery or follows a check in the same scope.
    pub fn query<const N: usize>(&mut self, statement: Statement<N>) -> Query<'_, N> {
        self.query_as_member(self.member, statement)
    }

    pub(crate) fn query_as_member<const N: usize>(
        &mut self,
        member: MemberId,
        statement: Statement<N>,
    ) -> Query<'_, N> {
        let query = statement.on(self.link.connection());
        if !statement.is_scoped {
            return query;
        }
        let query = query.with::<N>(member).with::<N>(self.now).with::<N>(self.gate.session);
        query.with::<N>(self.conversation).with::<N>(self.gate.pass).with(self.verdicts.clone())
    }

    /// Whose scope it is.
    pub fn member(&self) -> MemberId {
        self.member
    }

    /// The revision of rights under which it reads.
    pub fn rights(&self) -> i64 {
        self.rights
    }

    /// Fails in a scope that only reads.
    pub fn require_writer(&self) -> Result<()> {
        if self.can_write { Ok(()) } else { Err(carrel_vault::Error::Busy(carrel_vault::Work::Change).into()) }
    }

    /// Has its commit raise a flag.
    pub fn flag_commit(&mut self, flag: &'a AtomicBool) {
        self.committed = Some(flag);
    }

    /// Fails unless the disk has room to store so many bytes.
    pub fn require_room(&self, bytes: u64) -> Result<()> {
        Ok(self.gate.database.require_room(bytes)?)
    }

    /// Keeps its changes.
    pub async fn commit(self) -> Result<()> {
        self.commit_as(None).await
    }

    /// Commits a rotation in which the member's own key pair may have given way to `successor`.
    pub async fn commit_as(self, successor: Option<KeyPair>) -> Result<()> {
        match self.link {
            Link::Transaction(transaction) => transaction.commit().await?,
            Link::Rotation(draft) => Box::pin(draft.commit(successor)).await?,
        }
        self.committed.inspect(|flag| flag.store(true, Ordering::Relaxed));
        Ok(())
    }
}
