//! Patterns in the audit log and the jobs that an administrator should look into.

use carrel_access::{Scope, Statement, sql};
use jiff::SignedDuration;

use crate::base::api::{Time, Warning, WarningKind};
use crate::base::error::Result;

const WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Each query takes the moment that lies its span in the past, and gives a count, a start and perhaps a member.
const CHECKS: [(WarningKind, SignedDuration, Statement<1>); 7] = [
    (
        WarningKind::FailedUnlocks,
        WEEK,
        sql!(
            "SELECT sum(details ->> 'failed_unlocks') AS count, min(time), NULL FROM audit
         WHERE time > ? AND operation = 'report_failed_unlocks' HAVING count >= 5"
        ),
    ),
    (
        WarningKind::Denials,
        WEEK,
        sql!(
            "SELECT max(burst), min(began), (SELECT name FROM members WHERE id = member_id) FROM (
             SELECT member_id, count(*) OVER recent AS burst, min(time) OVER recent AS began
             FROM audit WHERE time > ? AND decision = 'denied'
             WINDOW recent AS (PARTITION BY member_id ORDER BY time RANGE 600000 PRECEDING)
         ) WHERE burst >= 10 GROUP BY member_id"
        ),
    ),
    (
        WarningKind::DroppedHits,
        WEEK,
        sql!(
            "SELECT count(*), min(time), NULL FROM audit WHERE time > ? AND details ->> 'hits' > details ->> 'kept'
         HAVING count(*) > 0"
        ),
    ),
    (
        WarningKind::EmptySearches,
        WEEK,
        sql!(
            "SELECT count(*), min(time), NULL FROM audit, administration
         WHERE time > ? AND time >= migrated_at AND details ->> 'kept' IS NOT NULL
         HAVING count(*) >= 3 AND max(details ->> 'kept') = 0"
        ),
    ),
    (
        WarningKind::OutOfScope,
        WEEK,
        sql!(
            "SELECT count(*), min(time), (SELECT name FROM members WHERE id = member_id) FROM audit
         WHERE time > ? AND details ->> 'out_of_scope' GROUP BY member_id"
        ),
    ),
    (
        WarningKind::IndexLag,
        SignedDuration::from_hours(1),
        sql!(
            "SELECT count(*), min(created_at), NULL FROM jobs
         WHERE purpose = 'embed' AND NOT is_paused AND created_at < ? HAVING count(*) > 0"
        ),
    ),
    (
        WarningKind::PurgeLag,
        SignedDuration::from_mins(5),
        sql!(
            "SELECT count(*), min(created_at), NULL FROM jobs WHERE purpose = 'purge' AND created_at < ? HAVING count(*) > 0"
        ),
    ),
];

pub(super) async fn current(scope: &mut Scope<'_>) -> Result<Vec<Warning>> {
    let mut warnings = Vec::new();
    for (kind, span, sql) in CHECKS {
        let rows = scope.query(sql).bind(Time::now().plus(-span)).all().await?;
        warnings.extend(rows.into_iter().map(|(count, since, member)| Warning { kind, count, since, member }));
    }
    Ok(warnings)
}
