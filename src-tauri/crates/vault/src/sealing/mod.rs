//! A member's own text, sealed from those who share the database key.
//!
//! Each connection has its member's [`TextKey`] behind four SQL functions. A value is bound to its column and to the keys
//! of its row, as `columns.rs` lists them:
//!
//! ```sql
//! sealed(text, 'pages.text', part_id, ordinal)
//! sealed_if(is_attached, text, 'pages.text', part_id, ordinal)
//! opened(text, 'pages.text', part_id, ordinal) -- NULL if it is another member's, or another row's
//! blinded_if(is_attached, digest)
//! ```
//!
//! Empty values stay empty, so anyone can erase one. A value that is not sealed opens as itself: format 1 stored such,
//! and so does a repair.

mod columns;
mod functions;
mod text_key;

use std::sync::Arc;

use sqlx::{AssertSqlSafe, SqliteConnection};

use self::columns::SEALED;
pub(crate) use self::functions::provide;
pub(crate) use self::text_key::TextKey;
use crate::holders::{self, Holder};
use crate::{Boxed, Database, Draft, Error, KeyPair, Report, Result, Work, vouch};

/// The text key of the member who has this key pair. A recovery key has none.
pub(crate) async fn key_of(connection: &mut SqliteConnection, key_pair: &KeyPair) -> Result<Option<Arc<TextKey>>> {
    let public_key = key_pair.public_key();
    let own = holders::all(connection).await?.into_iter().find(|holder| holder.public_key == public_key);
    Ok(own.map(|Holder { recovery_recipient, .. }| TextKey::derive(key_pair, recovery_recipient.as_deref()).into()))
}

/// Lets the member's recovery key, if they have one, open their text.
async fn entrust(connection: &mut SqliteConnection, key: &TextKey, public_key: &str) -> Result<()> {
    let sql = "SELECT recovery_recipient FROM members WHERE public_key = ?";
    let recipient: Option<String> = sqlx::query_scalar(sql).bind(public_key).fetch_one(&mut *connection).await?;
    let wrapped = recipient.map(|recipient| key.wrap(&recipient)).transpose()?;
    let update = sqlx::query("UPDATE members SET recovery_text_key = ? WHERE public_key = ?");
    update.bind(wrapped).bind(public_key).execute(connection).await?;
    Ok(())
}

/// Gives how many rows it has sealed, or sealed anew.
async fn seal(connection: &mut SqliteConnection, statement: String, public_key: &str) -> Result<u64> {
    let done = sqlx::query(AssertSqlSafe(statement)).bind(public_key).persistent(false).execute(&mut *connection).await;
    Ok(vouch(connection, done).await?.rows_affected())
}

impl Database {
    /// Must come before anything is sealed for a member whose recovery key does not open their text yet.
    pub async fn entrust_text_key(&self) -> Result<()> {
        let (key_pair, mut transaction) = (self.key_pair().await?, self.write().await?);
        let key = key_of(&mut transaction, &key_pair).await?.ok_or(Error::KeyRetired)?;
        entrust(&mut transaction, &key, &key_pair.public_key()).await?;
        transaction.commit().await
    }

    /// Seals what the member has stored in the open. After a crash at any step all of it reads, and this runs again.
    pub fn seal_open_text<'a>(&'a self, report: Report<'a>) -> Boxed<'a, Result<()>> {
        Box::pin(async move {
            let (public_key, bytes, mut rows) = (self.public_key().await?, self.bytes_in_use().await?, 0);
            for (done, table) in (1..).zip(SEALED) {
                let mut transaction = self.write_for(Work::Copy).await?;
                rows += seal(&mut transaction, table.sealing(), &public_key).await?;
                transaction.commit().await?;
                tracing::debug!(step = table.name, "sealing");
                report(bytes / 2 * done / SEALED.len() as u64, bytes);
            }
            let finish = sqlx::query("UPDATE members SET has_open_text = 0 WHERE public_key = ?").bind(&public_key);
            if rows == 0 {
                let mut transaction = self.write().await?;
                finish.execute(&mut *transaction).await?;
                return transaction.commit().await;
            }
            // A page keeps scraps of the rows that have left it. A copy has none.
            let mut draft = self.rotate(&|done, total| report((total + done) / 2, total)).await?;
            finish.execute(&mut *draft).await?;
            draft.commit(None).await
        })
    }
}

impl Draft<'_> {
    /// Takes the text key of the member whose recovery key has opened the database.
    pub async fn recover_text_key(&mut self, recovery_key: &KeyPair) -> Result<()> {
        let sql = "SELECT recovery_text_key FROM members WHERE recovery_recipient = ? AND NOT suspended";
        let found = sqlx::query_scalar(sql).bind(recovery_key.public_key()).fetch_optional(&mut **self).await?;
        let wrapped: Option<String> = found.ok_or(Error::WrongRecoveryKey)?;
        self.text_key = wrapped.map(|file| TextKey::unwrap(&file, recovery_key)).transpose()?.map(Arc::new);
        Ok(())
    }

    /// Must follow a change to the member's own key pair or recovery key, which changes their text key.
    pub async fn seal_anew(&mut self, key_pair: &KeyPair) -> Result<()> {
        let (key, public_key) = (key_of(self, key_pair).await?.ok_or(Error::KeyRetired)?, key_pair.public_key());
        let old = self.text_key.replace(key.clone()).unwrap_or_else(|| key.clone());
        provide(self, Some(&key), Some(&old)).await?;
        for table in SEALED {
            seal(self, table.sealing(), &public_key).await?;
        }
        provide(self, Some(&key), Some(&key)).await?;
        entrust(self, &key, &public_key).await
    }
}
