//! The way into the Trash, retention, and the emptying of the Trash. Like all maintenance, the last two cover every
//! member and return no content.

use std::collections::BTreeMap;

use sqlx::SqliteConnection;

use crate::gate::ended;
use crate::{Error, Gate, Item, MemberId, Reach, Result, Scope, Statement, Time, clock, erasing};

/// In milliseconds, as are the two below.
pub const DAY: i64 = 86_400_000;
/// How long something is announced before retention moves it to the Trash.
pub const WARNING: i64 = 7 * DAY;
/// How long it stays there.
pub const TRASH: i64 = 30 * DAY;

/// The next step of each item that has one due. A warning counts once it is seen, and what a member who is no administrator
/// has put into the Trash of the documents waits for one. Its values are the time, `DAY`, `WARNING` and `TRASH`.
const DUE: Statement<4> = unscoped!(
    "
    WITH limited (is_conversation, id, used_at, warned_at, unaware, days) AS (
        SELECT 1, c.id, max(updated_at, kept_at), warned_at, unaware, conversation_days FROM workspace CROSS JOIN conversations c
        WHERE conversation_days IS NOT NULL AND trashed_at IS NULL AND session IS NULL
        UNION ALL
        SELECT 0, d.id, max(updated_at, kept_at), warned_at, unaware, document_days FROM workspace CROSS JOIN documents d
        WHERE document_days IS NOT NULL AND state <> 'deleted' AND conversation_id IS NULL
    )
    SELECT 'warn', is_conversation, id, NULL FROM limited WHERE warned_at < used_at AND used_at + days * ?2 <= ?1 + ?3
    UNION ALL
    SELECT 'trash', is_conversation, id, NULL FROM limited
    WHERE warned_at BETWEEN used_at AND ?1 - ?3 AND used_at + days * ?2 <= ?1 AND NOT unaware
    UNION ALL
    SELECT 'erase', 1, id, member_id FROM conversations WHERE trashed_at <= ?1 - ?4 AND NOT unaware
    UNION ALL
    SELECT 'erase', 0, id, trashed_by FROM documents
    WHERE trashed_at <= ?1 - ?4 AND NOT unaware AND (trashed_by IS NULL OR trashed_by IN (SELECT id FROM members WHERE is_admin))"
);

#[derive(Clone, Copy, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
enum Step {
    Warn,
    Trash,
    Erase,
}

#[derive(Default)]
struct Due {
    /// With the member who gets the receipt of an erasure.
    items: Vec<(Step, Item, Option<MemberId>)>,
    /// The time before which audit entries go, if there are any.
    audit_before: Option<Time>,
}

impl Due {
    /// Under a hold, nothing is.
    async fn at(connection: &mut SqliteConnection, now: Time) -> Result<Self> {
        if unscoped!("SELECT held_since IS NOT NULL FROM workspace").on(connection).one::<(bool,)>().await?.0 {
            return Ok(Self::default());
        }
        let rows = DUE.on(connection).bind(now).bind(DAY).bind(WARNING).bind(TRASH).all().await?;
        let item = |(step, is_conversation, id, member)| (step, Item::of(is_conversation, id), member);
        // Entries past the limit are out of sight first, for as long as the Trash keeps anything else.
        let sql = unscoped!("SELECT cutoff FROM (SELECT ?1 - audit_days * ?2 - ?3 AS cutoff FROM workspace WHERE audit_limit_from <= ?1 - ?3 AND leapt_from IS NULL)
                   WHERE EXISTS (SELECT 1 FROM audit WHERE time < cutoff)");
        let audit_before = sql.on(connection).bind(now).bind(DAY).bind(TRASH).optional().await?.map(|(cutoff,)| cutoff);
        Ok(Self { items: rows.into_iter().map(item).collect(), audit_before })
    }

    fn is_nothing(&self) -> bool {
        self.items.is_empty() && self.audit_before.is_none()
    }
}

async fn warn(connection: &mut SqliteConnection, item: Item, now: Time) -> Result<()> {
    let sql = match item {
        Item::Conversation(_) => unscoped!("UPDATE conversations SET warned_at = ?, unaware = 1 WHERE id = ?"),
        Item::Document(_) => unscoped!("UPDATE documents SET warned_at = ?, unaware = 1 WHERE id = ?"),
    };
    sql.on(connection).bind(now).bind(item.id()).run().await?;
    Ok(())
}

/// `by` is `None` for retention. What is in the Trash already stays as it is.
async fn trash(connection: &mut SqliteConnection, item: Item, now: Time, by: Option<MemberId>) -> Result<()> {
    let statement = match item {
        Item::Conversation(_) => {
            unscoped!("UPDATE conversations SET trashed_at = ?, unaware = 0 WHERE id = ? AND trashed_at IS NULL")
                .on(connection)
        }
        Item::Document(_) => {
            let sql = unscoped!(
                "UPDATE documents SET trashed_from = state, state = 'deleted', trashed_by = ?, trashed_at = ?, unaware = 0
                       WHERE id = ? AND state <> 'deleted'"
            );
            sql.on(connection).bind(by)
        }
    };
    statement.bind(now).bind(item.id()).run().await?;
    Ok(())
}

impl Scope<'_> {
    /// Puts a conversation of the member's, or a document that they manage, into the Trash.
    pub async fn trash(&mut self, item: Item) -> Result<()> {
        self.require_item(item, false).await?;
        if self
            .query(sql!("SELECT 1 FROM conversations WHERE id = ? AND session IS NOT NULL"))
            .bind(item.id())
            .exists()
            .await?
        {
            return Err(Error::Temporary);
        }
        trash(self.link.connection(), item, self.now, Some(self.member)).await
    }

    /// Takes it out again. Retention starts to count anew, for something that was not in the Trash too.
    pub async fn take_out(&mut self, item: Item) -> Result<()> {
        self.require_item(item, false).await?;
        let statements: &[Statement<1>] = match item {
        Item::Conversation(_) => {
            &[sql!("UPDATE conversations SET trashed_at = NULL, kept_at = (SELECT now FROM me), warned_at = 0 WHERE id = ?")]
        }
        Item::Document(_) => &[
            // Its watched file may have been edited meanwhile, so the next scan reads it.
            sql!("UPDATE watched_files SET modified = 0 WHERE document_id IN (SELECT id FROM documents WHERE id = ? AND state = 'deleted')"),
            sql!("UPDATE origins SET is_gone = 0 WHERE document_id = ?"),
            sql!("UPDATE documents SET state = coalesce(trashed_from, state), trashed_from = NULL, trashed_at = NULL,
                 trashed_by = NULL, kept_at = (SELECT now FROM me), warned_at = 0
             WHERE id = ?"),
        ],
    };
        for &sql in statements {
            self.query(sql).bind(item.id()).run().await?;
        }
        Ok(())
    }

    /// Notes that the member has seen the warnings of their conversations and, for an administrator, of documents. Each has
    /// its full time from now.
    pub async fn note_warnings_seen(&mut self) -> Result<()> {
        for sql in [
            sql!(
                "UPDATE conversations SET unaware = 0, warned_at = iif(warned_at >= max(updated_at, kept_at), (SELECT now FROM me), 0),
                     trashed_at = iif(trashed_at, (SELECT now FROM me), NULL)
                 WHERE id IN (SELECT id FROM conversations_with_trash WHERE unaware = 1)"
            ),
            sql!(
                "UPDATE documents SET unaware = 0, warned_at = iif(warned_at >= max(updated_at, kept_at), (SELECT now FROM me), 0),
                     trashed_at = iif(trashed_at, (SELECT now FROM me), NULL)
                 WHERE id IN (SELECT id FROM documents WHERE unaware = 1 AND level = {manage} AND (SELECT is_admin FROM me))"
            ),
        ] {
            self.query(sql).run().await?;
        }
        Ok(())
    }

    /// The other members with conversations that are past their limit and wait for them to see the warning, and how many.
    /// None unless the member is an administrator.
    pub async fn unaware_members(&mut self) -> Result<Vec<(MemberId, String, u32)>> {
        let sql = privileged!(
            "SELECT m.id, m.name, count(*) FROM me, workspace w, main.conversations c JOIN members m ON m.id = c.member_id
             WHERE w.conversation_days IS NOT NULL AND me.is_admin AND m.id <> me.id AND c.unaware = 1
                 AND c.warned_at BETWEEN max(c.updated_at, c.kept_at) AND me.now - ?
             GROUP BY m.id ORDER BY m.name_key"
        );
        self.query(sql).bind(WARNING).all().await
    }

    /// Lets retention go on with those conversations of a member's. For administrators.
    pub async fn waive_warnings(&mut self, member: MemberId) -> Result<()> {
        self.require_admin()?;
        let (sql, now) = (
            unscoped!(
                "UPDATE conversations SET unaware = 0 WHERE member_id = ? AND unaware = 1 AND warned_at <= ? - ?"
            ),
            self.now,
        );
        self.query(sql).bind(member).bind(now).bind(WARNING).run().await.map(drop)
    }
}

impl Gate {
    /// Warns of what is near its limit, moves to the Trash what is past it and was announced, and erases what has
    /// been there long enough. Under a hold it does nothing. Gives how many items it did one of these to.
    pub async fn expire(&self) -> Result<usize> {
        // Mostly nothing is due, and finding that out need not wait for a writer.
        let mut reading = self.database.read().await.map_err(ended)?;
        if !clock::has_moved(&mut reading, Time::now()).await? && Due::at(&mut reading, Time::now()).await?.is_nothing()
        {
            return Ok(0);
        }
        drop(reading);
        let (mut transaction, now) = (self.database.write().await.map_err(ended)?, Time::now());
        clock::follow(&mut transaction, now).await?;
        let Due { items, audit_before } = Due::at(&mut transaction, now).await?;
        let mut overdue: BTreeMap<Option<MemberId>, Vec<Item>> = BTreeMap::new();
        for &(step, item, member) in &items {
            match step {
                Step::Warn => warn(&mut transaction, item, now).await?,
                Step::Trash => trash(&mut transaction, item, now, None).await?,
                Step::Erase => overdue.entry(member).or_default().push(item),
            }
        }
        for (member, items) in overdue {
            let strays = self.sweep_strays().await?;
            erasing::erase(&mut transaction, member, &items, Reach::Nothing, Vec::new(), &strays, true).await?;
        }
        unscoped!("DELETE FROM audit WHERE time < ?").on(&mut transaction).bind(audit_before).run().await?;
        transaction.commit().await?;
        Ok(items.len())
    }
}
