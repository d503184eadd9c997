//! A statement on its way to the database. It runs once it has as many values as it takes.

use std::sync::Arc;

use carrel_vault::vouch;
use sqlx::error::BoxDynError;
use sqlx::sqlite::{SqliteArguments, SqliteQueryResult, SqliteRow};
use sqlx::{Arguments, AssertSqlSafe, Encode, FromRow, Sqlite, SqliteConnection, Type};

use crate::{Result, Statement};

/// A statement that lacks `N` of its values.
#[must_use]
pub struct Query<'c, const N: usize> {
    connection: &'c mut SqliteConnection,
    sql: AssertSqlSafe<Arc<str>>,
    arguments: Result<SqliteArguments, BoxDynError>,
}

/// What a row can be read as.
pub trait Row: for<'r> FromRow<'r, SqliteRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, SqliteRow> + Send + Unpin> Row for T {}

impl<const N: usize> Statement<N> {
    /// Outside a scope, for a statement that is `unscoped!`.
    pub(crate) fn on(self, connection: &mut SqliteConnection) -> Query<'_, N> {
        Query { connection, sql: AssertSqlSafe(self.whole()), arguments: Ok(SqliteArguments::default()) }
    }
}

impl<'c, const N: usize> Query<'c, N> {
    pub(crate) fn with<'v, const LEFT: usize>(self, value: impl Encode<'v, Sqlite> + Type<Sqlite>) -> Query<'c, LEFT> {
        let arguments = self.arguments.and_then(|mut arguments| arguments.add(value).map(|()| arguments));
        Query { connection: self.connection, sql: self.sql, arguments }
    }
}

macro_rules! binding {
    ($($lacking:literal)*) => {$(
        impl<'c> Query<'c, $lacking> {
            /// Gives the next `?` its value.
            pub fn bind<'v>(self, value: impl Encode<'v, Sqlite> + Type<Sqlite>) -> Query<'c, { $lacking - 1 }> {
                self.with(value)
            }
        }
    )*};
}

binding!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20);

impl Query<'_, 0> {
    /// Every row.
    pub async fn all<T: Row>(self) -> Result<Vec<T>> {
        let arguments = self.arguments.map_err(sqlx::Error::Encode)?;
        let rows = sqlx::query_as_with(self.sql, arguments).fetch_all(&mut *self.connection).await;
        Ok(vouch(self.connection, rows).await?)
    }

    /// The row of a statement that gives at most one.
    pub async fn optional<T: Row>(self) -> Result<Option<T>> {
        Ok(self.all().await?.pop())
    }

    /// Whether a statement gives any row.
    pub async fn exists(self) -> Result<bool> {
        Ok(!self.all::<()>().await?.is_empty())
    }

    /// The row of a statement that gives exactly one.
    pub async fn one<T: Row>(self) -> Result<T> {
        Ok(self.optional().await?.ok_or(sqlx::Error::RowNotFound)?)
    }

    /// Runs a write, and gives the number of rows that it changed.
    pub async fn run(self) -> Result<u64> {
        Ok(self.execute().await?.rows_affected())
    }

    /// Runs an insert of exactly one row, and gives its row id.
    pub async fn insert(self) -> Result<i64> {
        let inserted = Some(self.execute().await?).filter(|done| done.rows_affected() == 1);
        Ok(inserted.ok_or(sqlx::Error::RowNotFound)?.last_insert_rowid())
    }

    /// A write that has met damage without failing is refused at its commit.
    async fn execute(self) -> Result<SqliteQueryResult> {
        let arguments = self.arguments.map_err(sqlx::Error::Encode)?;
        match sqlx::query_with(self.sql, arguments).execute(&mut *self.connection).await {
            Ok(done) => Ok(done),
            failed => Ok(vouch(self.connection, failed).await?),
        }
    }
}
