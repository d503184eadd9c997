//! The wall clock can be wrong. Setting it back revives no right, and setting it ahead erases nothing unseen.
//!
//! A leap cannot be told from a long absence, so both count alike.

use sqlx::SqliteConnection;

use crate::{DAY, Result, Scope, TRASH, Time, WARNING};

/// How closely `clock_seen` follows the clock.
const HOUR: i64 = DAY / 24;

/// Removes the grants and passes that have ended by `time`. A denial stays: its return harms nobody.
pub(crate) async fn end_grants(connection: &mut SqliteConnection, time: Option<Time>) -> Result<()> {
    let sql = unscoped!(
        "SELECT 1 FROM rules WHERE until <= ?1 AND effect = 'allow' UNION ALL SELECT 1 FROM passes WHERE until <= ?1 LIMIT 1"
    );
    if sql.on(connection).bind(time).exists().await? {
        unscoped!("DELETE FROM rules WHERE until <= ? AND effect = 'allow'").on(connection).bind(time).run().await?;
        unscoped!("DELETE FROM passes WHERE until <= ?").on(connection).bind(time).run().await?;
    }
    Ok(())
}

/// Whether [`follow`] has anything to do.
pub(crate) async fn has_moved(connection: &mut SqliteConnection, now: Time) -> Result<bool> {
    let sql = unscoped!("SELECT 1 FROM workspace WHERE coalesce(abs(? - clock_seen) > ?, 1)");
    sql.on(connection).bind(now).bind(HOUR).exists().await
}

/// Sets aside what has come due more than a week after upkeep last ran, and undoes what a clock did while it was ahead.
pub(crate) async fn follow(connection: &mut SqliteConnection, now: Time) -> Result<()> {
    macro_rules! with_times {
        ($($sql:literal),*) => {[$(unscoped!(concat!(
            "WITH t (now, seen, week, trash) AS (SELECT ?1, coalesce(clock_seen, ?1), ?2, ?3 FROM workspace) ", $sql
        ))),*]};
    }
    for sql in with_times!(
        "UPDATE conversations SET unaware = 2 FROM t WHERE NOT unaware AND trashed_at + trash BETWEEN seen + week AND now",
        "UPDATE documents SET unaware = 2 FROM t WHERE NOT unaware AND trashed_at + trash BETWEEN seen + week AND now
             AND (trashed_by IS NULL OR trashed_by IN (SELECT id FROM members WHERE is_admin))",
        "UPDATE conversations SET unaware = 0 FROM t WHERE unaware = 2 AND trashed_at + trash > now",
        "UPDATE documents SET unaware = 0 FROM t WHERE unaware = 2 AND trashed_at + trash > now",
        "UPDATE conversations SET trashed_at = min(trashed_at, now), warned_at = 0, unaware = 0 FROM t
         WHERE warned_at > now + week OR trashed_at > now + week",
        "UPDATE documents SET trashed_at = min(trashed_at, now), warned_at = 0, unaware = 0 FROM t
         WHERE warned_at > now + week OR trashed_at > now + week",
        "UPDATE workspace SET clock_seen = now, leapt_from = iif(
             audit_days IS NOT NULL AND now > coalesce(leapt_from, seen) + week, coalesce(leapt_from, seen), NULL) FROM t"
    ) {
        sql.on(connection).bind(now).bind(WARNING).bind(TRASH).run().await?;
    }
    Ok(())
}

impl Scope<'_> {
    /// Whether something that the member could keep waits for them to confirm the date.
    pub async fn doubts_date(&mut self) -> Result<bool> {
        let sql = privileged!(
            "SELECT 1 FROM conversations_with_trash WHERE trashed_at IS NOT NULL AND unaware = 2
             UNION ALL SELECT 1 FROM documents WHERE trashed_at IS NOT NULL AND unaware = 2 AND level = {manage} AND (SELECT is_admin FROM me)
             UNION ALL SELECT 1 FROM main.workspace WHERE leapt_from IS NOT NULL AND (SELECT is_admin FROM me) LIMIT 1"
        );
        self.query(sql).exists().await
    }

    /// Gives all that another week.
    pub async fn confirm_date(&mut self) -> Result<()> {
        for sql in [
            privileged!(
                "UPDATE conversations SET unaware = 0, trashed_at = (SELECT now FROM me) - ?
                 WHERE id IN (SELECT id FROM conversations_with_trash WHERE trashed_at IS NOT NULL AND unaware = 2)"
            ),
            privileged!(
                "UPDATE documents SET unaware = 0, trashed_at = (SELECT now FROM me) - ? WHERE id IN (
                     SELECT id FROM documents WHERE trashed_at IS NOT NULL AND unaware = 2 AND level = {manage} AND (SELECT is_admin FROM me))"
            ),
            privileged!(
                "UPDATE workspace SET leapt_from = NULL, audit_limit_from = max(audit_limit_from, (SELECT now FROM me) - ?)
                 WHERE leapt_from IS NOT NULL AND (SELECT is_admin FROM me)"
            ),
        ] {
            self.query(sql).bind(TRASH - WARNING).run().await?;
        }
        Ok(())
    }
}
