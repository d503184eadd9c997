//! Reading and configuring the audit log. Entries are written by `Call`.

mod warnings;

use std::time::Instant;

use carrel_access::sql;
use carrel_words::words;
use jiff::SignedDuration;

use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::session::Call;

#[derive(sqlx::FromRow)]
struct Row {
    #[sqlx(flatten)]
    entry: AuditEntry,
    /// JSON.
    details: Option<String>,
}

pub(crate) async fn list(call: &Call, request: ListAudit) -> Result<Vec<AuditEntry>> {
    let sql = sql!("SELECT a.*, (SELECT name FROM members WHERE id = a.member_id) AS member FROM audit a
               WHERE coalesce(member_id = ?, 1) AND coalesce(operation = ?, 1) AND coalesce(decision = ?, 1)
                   AND coalesce(time >= ?, 1) AND number < ?
                   AND time >= coalesce((
                       SELECT now - audit_days * 86400000 FROM me, workspace WHERE audit_limit_from <= now AND held_since IS NULL
                   ), 0)
               ORDER BY number DESC LIMIT ?");
    // What is in the log can be read even if no more can be put there.
    let _ = call.session.gate.complete_log().await;
    let mut scope = call.read().await?;
    if let Some(member) = request.member {
        let sql = sql!("SELECT 1 FROM members WHERE id = ? UNION ALL SELECT 1 FROM audit WHERE member_id = ? LIMIT 1");
        if !scope.query(sql).bind(member).bind(member).exists().await? {
            return Err(Fault::missing(words!(noun.member)));
        }
    }
    let filtered =
        scope.query(sql).bind(request.member).bind(request.operation).bind(request.decision).bind(request.since);
    let rows: Vec<Row> =
        filtered.bind(request.before.unwrap_or(i64::MAX)).bind(request.limit.map_or(-1, i64::from)).all().await?;
    drop(scope);
    let entry = |Row { entry, details }| {
        Ok(AuditEntry { details: details.as_deref().map(serde_json::from_str).transpose()?, ..entry })
    };
    let entries: Vec<AuditEntry> = rows.into_iter().map(entry).collect::<Result<_>>()?;
    if entries.iter().filter_map(|entry| entry.details.as_ref()).any(|details| !details.diagnostics.is_empty()) {
        call.step("read_diagnostics").audit(&Ok(()), Instant::now()).await;
    }
    Ok(entries)
}

pub(crate) async fn pseudonyms(call: &Call, _: ListPseudonyms) -> Result<Vec<Pseudonym>> {
    let own = call.read().await?.own_pseudonyms().await?;
    Ok(own.into_iter().map(|(conversation, pseudonym)| Pseudonym { conversation, pseudonym }).collect())
}

pub(crate) async fn describe(call: &Call, _: DescribeAudit) -> Result<AuditStatus> {
    let mut scope = call.read().await?;
    scope.require_admin()?;
    let sql = sql!("SELECT iif(diagnostics_until > now, diagnostics_until, NULL) FROM administration, me");
    let (diagnostics_until,) = scope.query(sql).one().await?;
    Ok(AuditStatus { warnings: warnings::current(&mut scope).await?, diagnostics_until })
}

pub(crate) async fn configure(call: &Call, request: ConfigureAudit) -> Result<()> {
    let mut scope = call.write().await?;
    scope.require_admin()?;
    if request.diagnostics_minutes.is_some_and(|minutes| minutes > 1440) {
        return Err(Fault::Invalid(words!(access.diagnostics_too_long)));
    }
    call.note(|details| {
        details.filters.extend(request.diagnostics_minutes.map(|minutes| format!("diagnostics_minutes:{minutes}")));
    });
    let until = request.diagnostics_minutes.map(|minutes| Time::now().plus(SignedDuration::from_mins(minutes.into())));
    scope
        .query(sql!("UPDATE workspace SET diagnostics_until = coalesce(?, diagnostics_until)"))
        .bind(until)
        .run()
        .await?;
    Ok(scope.commit().await?)
}
