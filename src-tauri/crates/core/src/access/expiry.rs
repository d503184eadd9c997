//! Retention and the emptying of the Trash. Like all maintenance, it covers every member and returns no content.

use std::collections::BTreeMap;

use sqlx::AssertSqlSafe;

use super::gate::ended;
use super::{Gate, erasing};
use crate::api::{ConversationId, DocumentId, Item, MemberId, Time};
use crate::error::Result;

pub(crate) const DAY: i64 = 86_400_000;
/// How long something is announced before retention moves it to the Trash, and how long it stays there.
pub(crate) const WARNING: i64 = 7 * DAY;
pub(crate) const TRASH: i64 = 30 * DAY;

/// The table, the column of its limit, which of its rows can expire, and how one goes to the Trash at `?1`.
const EXPIRING: [[&str; 4]; 2] = [
    ["conversations", "conversation_days", "trashed_at IS NULL AND session IS NULL", "trashed_at = ?1"],
    [
        "documents",
        "document_days",
        "state <> 'deleted' AND conversation_id IS NULL",
        "trashed_at = ?1, trashed_from = state, state = 'deleted'",
    ],
];

impl Gate {
    /// Warns of what is near its limit, moves to the Trash what is past it and was announced, and erases what has
    /// been there long enough. Under a hold it does nothing. Gives how many items it did one of these to.
    pub(crate) async fn expire(&self) -> Result<u64> {
        let (mut transaction, now) = (self.database.write().await.map_err(ended)?, Time::now());
        if sqlx::query_scalar("SELECT held_since IS NOT NULL FROM workspace").fetch_one(&mut *transaction).await? {
            return Ok(0);
        }
        let mut count = 0;
        for [table, days, can_expire, to_trash] in EXPIRING {
            let (used, days) = ("max(updated_at, kept_at)", format!("(SELECT {days} FROM workspace)"));
            let (limit, candidates) =
                (format!("{used} + {days} * {DAY}"), format!("{days} IS NOT NULL AND {can_expire}"));
            for sql in [
                format!(
                    "UPDATE {table} SET warned_at = ?1 WHERE {candidates} AND warned_at < {used} AND {limit} <= ?1 + {WARNING}"
                ),
                format!(
                    "UPDATE {table} SET {to_trash} WHERE {candidates} AND warned_at BETWEEN {used} AND ?1 - {WARNING} AND {limit} <= ?1"
                ),
            ] {
                count += sqlx::query(AssertSqlSafe(sql)).bind(now).execute(&mut *transaction).await?.rows_affected();
            }
        }

        let sql = "SELECT 1, id, member_id FROM conversations WHERE trashed_at <= ?1 - ?2
                   UNION ALL SELECT 0, id, (SELECT id FROM members WHERE id = trashed_by) FROM documents WHERE trashed_at <= ?1 - ?2";
        let mut overdue: BTreeMap<Option<MemberId>, Vec<Item>> = BTreeMap::new();
        for (is_conversation, id, member) in
            sqlx::query_as(sql).bind(now).bind(TRASH).fetch_all(&mut *transaction).await?
        {
            let item =
                if is_conversation { Item::Conversation(ConversationId(id)) } else { Item::Document(DocumentId(id)) };
            overdue.entry(member).or_default().push(item);
            count += 1;
        }
        for (member, items) in overdue {
            erasing::erase(&mut transaction, member, &items, false).await?;
        }

        // Entries past the limit are out of sight first, for as long as the Trash keeps anything else.
        let sql = "DELETE FROM audit WHERE time < (SELECT ?1 - audit_days * ?2 - ?3 FROM workspace WHERE audit_limit_from <= ?1 - ?3)";
        sqlx::query(sql).bind(now).bind(DAY).bind(TRASH).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(count)
    }
}
