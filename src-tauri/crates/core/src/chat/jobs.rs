//! Asking for the jobs in which a model writes. `derive` runs them.

use carrel_access::{Scope, sql};

use crate::base::api::MessageId;
use crate::base::error::Result;

#[derive(Clone, Copy, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
pub(crate) enum Purpose {
    Title,
    Summary,
    Proposal,
}

/// Asks for a job in the entered conversation.
pub(crate) async fn request(scope: &mut Scope<'_>, purpose: Purpose, message: Option<MessageId>) -> Result<()> {
    let sql = sql!(", new (purpose, message) AS (VALUES (?, ?))
               INSERT INTO jobs (purpose, message_id, conversation_id, actor_id, created_at)
               SELECT purpose, message, entered.id, me.id, now FROM new, entered, me WHERE NOT EXISTS (
                   SELECT 1 FROM jobs WHERE conversation_id = entered.id AND purpose = new.purpose AND message_id IS message)");
    scope.query(sql).bind(purpose).bind(message).run().await?;
    Ok(())
}
