//! The retention policy and the hold. `access` applies them.

use std::time::Instant;

use carrel_access::{DAY, Scope, WARNING, sql};
use carrel_words::words;

use super::trash::leaving;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::session::{Call, jobs};

const LONGEST: u32 = 36_500;

async fn policy(scope: &mut Scope<'_>) -> Result<RetentionPolicy> {
    Ok(scope.query(sql!("SELECT conversation_days, document_days, audit_days FROM workspace")).one().await?)
}

pub(crate) async fn describe(call: &Call, _: DescribeRetention) -> Result<Retention> {
    let mut scope = call.read().await?;
    let sql = sql!(
        "SELECT held_since, iif(audit_days IS NOT NULL AND audit_limit_from > now, audit_limit_from, NULL) FROM workspace, me"
    );
    let (held_since, audit_limit_from) = scope.query(sql).one().await?;
    let sql = sql!(", warned (is_conversation, id, name, desk, used_at, warned_at, days) AS (
                   SELECT 1, c.id, title, desk, max(updated_at, kept_at), warned_at, conversation_days
                   FROM workspace, conversations_with_trash c WHERE conversation_days IS NOT NULL AND trashed_at IS NULL
                   UNION ALL
                   SELECT 0, d.id, name, NULL, max(updated_at, kept_at), warned_at, document_days FROM workspace, readable d
                   WHERE document_days IS NOT NULL AND warned_at > 0 AND level = {manage}
               )
               SELECT is_conversation, id, name, desk, max(used_at + days * ?, warned_at + ?) AS due FROM warned
               WHERE warned_at >= used_at ORDER BY due");
    let expiring = scope.query(sql).bind(DAY).bind(WARNING).all().await?.into_iter().map(leaving).collect();
    let unaware = scope.unaware_members().await?.into_iter();
    let unaware = unaware.map(|(member, name, conversations)| UnawareMember { member, name, conversations }).collect();
    Ok(Retention { policy: policy(&mut scope).await?, held_since, expiring, unaware, audit_limit_from })
}

pub(crate) async fn note_seen(call: &Call, _: NoteWarningsSeen) -> Result<()> {
    let mut scope = call.write().await?;
    scope.note_warnings_seen().await?;
    Ok(scope.commit().await?)
}

pub(crate) async fn confirm_date(call: &Call, _: ConfirmDate) -> Result<()> {
    let mut scope = call.write().await?;
    scope.confirm_date().await?;
    scope.commit().await?;
    call.announce(Event::Changed { workspace: call.session.workspace });
    Ok(())
}

pub(crate) async fn waive(call: &Call, request: WaiveWarnings) -> Result<()> {
    let mut scope = call.write().await?;
    scope.waive_warnings(request.member).await?;
    if !scope.query(sql!("SELECT 1 FROM members WHERE id = ?")).bind(request.member).exists().await? {
        return Err(Fault::missing(words!(noun.member)));
    }
    call.note_subject(request.member);
    scope.commit().await?;
    apply(call).await
}

/// After a change, everything gets its full warning again.
async fn void_warnings(scope: &mut Scope<'_>, conversations: bool, documents: bool, audit: bool) -> Result<()> {
    scope
        .query(sql!("UPDATE conversations SET warned_at = 0 WHERE ? AND warned_at > 0"))
        .bind(conversations)
        .run()
        .await?;
    scope.query(sql!("UPDATE documents SET warned_at = 0 WHERE ? AND warned_at > 0")).bind(documents).run().await?;
    let sql = sql!(
        "UPDATE workspace SET rights_revision = rights_revision + 1,
                   audit_limit_from = iif(?, (SELECT now FROM me) + ?, audit_limit_from)"
    );
    scope.query(sql).bind(audit).bind(WARNING).run().await?;
    Ok(())
}

pub(crate) async fn set(call: &Call, request: SetRetention) -> Result<()> {
    let mut scope = call.write().await?;
    scope.require_admin()?;
    let RetentionPolicy { conversation_days, document_days, audit_days } = request.policy;
    let limits =
        [("conversation_days", conversation_days), ("document_days", document_days), ("audit_days", audit_days)];
    if limits.iter().filter_map(|(_, days)| *days).any(|days| !(1..=LONGEST).contains(&days)) {
        return Err(Fault::Invalid(words!(erasure.retention_days)));
    }
    let noted = limits.iter().filter_map(|(name, days)| Some(format!("{name}:{}", (*days)?)));
    call.note(|details| details.filters.extend(noted));
    let before = policy(&mut scope).await?;
    let sql = sql!("UPDATE workspace SET conversation_days = ?, document_days = ?, audit_days = ?");
    scope.query(sql).bind(conversation_days).bind(document_days).bind(audit_days).run().await?;
    let (conversations, documents) =
        (before.conversation_days != conversation_days, before.document_days != document_days);
    void_warnings(&mut scope, conversations, documents, before.audit_days != audit_days).await?;
    scope.commit().await?;
    apply(call).await
}

pub(crate) async fn set_hold(call: &Call, request: SetHold) -> Result<()> {
    let mut scope = call.write().await?;
    scope.require_admin()?;
    call.note(|details| details.filters.push(format!("held:{}", request.held)));
    let sql =
        sql!("UPDATE workspace SET held_since = iif(?, (SELECT now FROM me), NULL) WHERE (held_since IS NULL) = ?");
    if scope.query(sql).bind(request.held).bind(request.held).run().await? == 1 {
        void_warnings(&mut scope, true, true, true).await?;
        // Lifting a hold must not erase at once what has waited in the Trash under it.
        for sql in [
            sql!("UPDATE conversations SET trashed_at = (SELECT now FROM me) WHERE trashed_at IS NOT NULL AND NOT ?"),
            sql!("UPDATE documents SET trashed_at = (SELECT now FROM me) WHERE trashed_at IS NOT NULL AND NOT ?"),
        ] {
            scope.query(sql).bind(request.held).run().await?;
        }
    }
    scope.commit().await?;
    apply(call).await
}

/// Does what retention and the Trash have due.
pub(crate) async fn apply(call: &Call) -> Result<()> {
    let (step, started) = (call.step("retention_job"), Instant::now());
    let count = call.saying_why(call.session.gate.expire()).await?;
    if count > 0 {
        step.note(|details| details.hits = u32::try_from(count).ok());
        step.audit(&Ok(()), started).await;
        call.announce(Event::Changed { workspace: call.session.workspace });
        jobs::purge_quietly(call, &[]).await;
    }
    Ok(())
}
