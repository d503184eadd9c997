//! A transaction as one member, in which every query sees only what they may.

use carrel_vault::{Draft, KeyPair, Transaction};
use sqlx::error::BoxDynError;
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Arguments, AssertSqlSafe, Encode, FromRow, Sqlite, SqliteConnection, Type};

use super::Gate;
use crate::api::{ConversationId, MemberId, Time};
use crate::error::Result;

const RIGHTS: &str = include_str!("rights.sql");

/// One member's view of the database, for one transaction. Only a [`Gate`] makes one. Dropping it
/// undoes its changes.
pub struct Scope<'a> {
    pub(super) gate: &'a Gate,
    pub(super) link: Link<'a>,
    pub(super) member: MemberId,
    pub(super) is_admin: bool,
    /// The revision of rights under which it reads.
    pub(crate) rights: i64,
    /// One moment for the whole transaction, so that no rule expires between two of its queries.
    pub(super) now: Time,
    pub(super) conversation: Option<ConversationId>,
    /// The same, if it is a temporary chat.
    pub(super) temporary: Option<ConversationId>,
}

pub(super) enum Link<'a> {
    Transaction(Transaction),
    Rotation(Box<Draft<'a>>),
}

impl Link<'_> {
    pub(super) fn connection(&mut self) -> &mut SqliteConnection {
        match self {
            Self::Transaction(transaction) => transaction,
            Self::Rotation(draft) => draft,
        }
    }
}

impl Scope<'_> {
    /// A statement whose tables are those of `rights.sql`. The table that it writes to is the real one, so a
    /// write takes its rows from a subquery or follows a check in the same scope.
    pub fn query(&mut self, sql: &'static str) -> Query<'_> {
        self.query_as_member(self.member, sql)
    }

    pub(super) fn query_as_member(&mut self, member: MemberId, sql: &'static str) -> Query<'_> {
        let query = Query { connection: self.link.connection(), sql, arguments: Ok(SqliteArguments::default()) };
        query.bind(member).bind(self.now).bind(self.gate.session).bind(self.conversation).bind(self.gate.pass)
    }

    pub(crate) fn member(&self) -> MemberId {
        self.member
    }

    pub(crate) async fn commit(self) -> Result<()> {
        self.commit_as(None).await
    }

    /// Commits a rotation in which the member's own key pair may have given way to `successor`.
    pub(crate) async fn commit_as(self, successor: Option<KeyPair>) -> Result<()> {
        match self.link {
            Link::Transaction(transaction) => Ok(transaction.commit().await?),
            Link::Rotation(draft) => Ok(draft.commit(successor).await?),
        }
    }
}

/// A statement within a scope.
#[must_use]
pub struct Query<'c> {
    connection: &'c mut SqliteConnection,
    sql: &'static str,
    arguments: Result<SqliteArguments, BoxDynError>,
}

/// What a row can be read as.
pub trait Row: for<'r> FromRow<'r, SqliteRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, SqliteRow> + Send + Unpin> Row for T {}

impl<'c> Query<'c> {
    /// Gives the next `?` its value.
    pub fn bind<'v>(mut self, value: impl Encode<'v, Sqlite> + Type<Sqlite>) -> Self {
        self.arguments = self.arguments.and_then(|mut arguments| arguments.add(value).map(|()| arguments));
        self
    }

    fn prepare(self) -> Result<(AssertSqlSafe<String>, SqliteArguments, &'c mut SqliteConnection)> {
        Ok((AssertSqlSafe([RIGHTS, self.sql].concat()), self.arguments.map_err(sqlx::Error::Encode)?, self.connection))
    }

    /// Every row.
    pub async fn all<T: Row>(self) -> Result<Vec<T>> {
        let (sql, arguments, connection) = self.prepare()?;
        Ok(sqlx::query_as_with(sql, arguments).fetch_all(connection).await?)
    }

    /// The row of a statement that gives at most one.
    pub(crate) async fn optional<T: Row>(self) -> Result<Option<T>> {
        Ok(self.all().await?.pop())
    }

    /// Whether a statement gives any row.
    pub(crate) async fn exists(self) -> Result<bool> {
        Ok(!self.all::<()>().await?.is_empty())
    }

    /// The row of a statement that gives exactly one.
    pub(crate) async fn one<T: Row>(self) -> Result<T> {
        Ok(self.optional().await?.ok_or(sqlx::Error::RowNotFound)?)
    }

    /// Runs a write, and gives the number of rows that it changed.
    pub(crate) async fn run(self) -> Result<u64> {
        let (sql, arguments, connection) = self.prepare()?;
        Ok(sqlx::query_with(sql, arguments).execute(connection).await?.rows_affected())
    }
}
