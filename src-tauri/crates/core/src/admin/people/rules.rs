//! Setting, clearing and explaining grants and denials. What they come to is decided in `access`.

use std::time::Instant;

use carrel_access::{Scope, sql};
use carrel_words::words;

use super::groups;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::library::documents::folders;
use crate::session::Call;

#[derive(sqlx::FromRow)]
struct Row {
    id: RuleId,
    is_member: bool,
    subject: uuid::Uuid,
    subject_name: String,
    is_folder: bool,
    target: uuid::Uuid,
    target_name: Option<String>,
    effect: Effect,
    action: Action,
    until: Option<Time>,
}

async fn all(scope: &mut Scope<'_>) -> Result<Vec<Rule>> {
    scope.require_admin()?;
    let sql = sql!("SELECT r.id, r.effect, r.action, r.until,
                   r.member_id IS NOT NULL AS is_member, coalesce(r.member_id, r.group_id) AS subject,
                   coalesce((SELECT name FROM members WHERE id = r.member_id), (SELECT name FROM groups WHERE id = r.group_id)) AS subject_name,
                   r.folder_id IS NOT NULL AS is_folder, coalesce(r.folder_id, r.document_id) AS target,
                   coalesce((SELECT path FROM folder_paths WHERE id = r.folder_id), (SELECT name FROM documents WHERE id = r.document_id)) AS target_name
               FROM rules r ORDER BY subject_name COLLATE NOCASE, target_name COLLATE NOCASE, effect");
    let rule = |row: Row| Rule {
        id: row.id,
        subject: if row.is_member {
            Subject::Member(MemberId(row.subject))
        } else {
            Subject::Group(GroupId(row.subject))
        },
        subject_name: row.subject_name,
        target: if row.is_folder {
            Target::Folder(FolderId(row.target))
        } else {
            Target::Document(DocumentId(row.target))
        },
        target_name: row.target_name,
        effect: row.effect,
        action: row.action,
        until: row.until,
    };
    Ok(scope.query(sql).all().await?.into_iter().map(rule).collect())
}

pub(crate) async fn list(call: &Call, request: ListRules) -> Result<Vec<Rule>> {
    let mut scope = call.read().await?;
    let mut rules = all(&mut scope).await?;
    if let Some(path) = request.folder {
        let named = scope.folders_at(&folders::split(&path)?.join("/")).await?;
        let target = folders::only(named)?.map(Target::Folder);
        rules.retain(|rule| Some(rule.target) == target);
    }
    Ok(rules)
}

/// Commits a change of rules. Lifting a denial gets an audit entry of its own.
pub(super) async fn commit(call: &Call, scope: Scope<'_>, lifted: Option<impl ToString>) -> Result<()> {
    scope.commit().await?;
    if let Some(id) = lifted {
        let step = call.step("lift_denial");
        step.note_subject(id);
        step.audit(&Ok(()), Instant::now()).await;
    }
    Ok(())
}

pub(crate) async fn set(call: &Call, request: SetRule) -> Result<RuleId> {
    let mut scope = call.write().await?;
    scope.require_admin()?;
    let (folder, document) = match request.target {
        Target::Folder(id) => (Some(scope.require_folder(Some(id), Action::Discover).await?), None),
        Target::Document(id) => (None, Some(scope.require_record(id, Action::Discover).await?.id)),
    };
    let (member, group) = match request.subject {
        Subject::Member(id) => (Some(super::member(call, &mut scope, id).await?.id), None),
        Subject::Group(id) => (None, groups::require(call, &mut scope, id).await.map(|()| Some(id))?),
    };
    if request.until.is_some_and(|until| until <= Time::now()) {
        return Err(Fault::Invalid(words!(access.past_time)));
    }

    // Setting a rule never lets anyone do more than the rule itself says. So a denial replaces only those that it
    // covers. A grant replaces the others, except that a lesser one outlasts a greater one that has an end.
    let sql = sql!(", new (effect, action, until) AS (VALUES (?, ?, ?))
               DELETE FROM rules WHERE id IN (
                   SELECT r.id FROM rules r JOIN new ON new.effect = r.effect
                   WHERE member_id IS ? AND group_id IS ? AND folder_id IS ? AND document_id IS ? AND iif(r.effect = 'deny',
                       r.action >= new.action AND (new.until IS NULL OR r.until <= new.until),
                       r.action >= new.action OR new.until IS NULL))");
    let replaced = scope.query(sql).bind(request.effect).bind(request.action).bind(request.until);
    replaced.bind(member).bind(group).bind(folder).bind(document).run().await?;

    let id = RuleId::random();
    let sql = sql!(
        "INSERT INTO rules (id, member_id, group_id, folder_id, document_id, effect, action, until) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    );
    let values = scope.query(sql).bind(id).bind(member).bind(group).bind(folder).bind(document);
    values.bind(request.effect).bind(request.action).bind(request.until).run().await?;
    call.note_subject(id);
    note_target(call, request.target);
    scope.commit().await?;
    Ok(id)
}

fn note_target(call: &Call, target: Target) {
    match target {
        Target::Folder(id) => call.note_subject(id),
        Target::Document(id) => call.note_source(id),
    }
}

pub(crate) async fn clear(call: &Call, request: ClearRule) -> Result<()> {
    let mut scope = call.write().await?;
    let rule = all(&mut scope)
        .await?
        .into_iter()
        .find(|rule| rule.id == request.rule)
        .ok_or(Fault::missing(words!(noun.rule)))?;
    scope.query(sql!("DELETE FROM rules WHERE id = ?")).bind(rule.id).run().await?;
    call.note_subject(rule.id);
    note_target(call, rule.target);
    commit(call, scope, (rule.effect == Effect::Deny).then_some(rule.id)).await
}

pub(crate) async fn explain(call: &Call, request: ExplainAccess) -> Result<Sharing> {
    let mut scope = call.read().await?;
    let mut rules = all(&mut scope).await?;
    let (folder, document) = match request.target {
        Target::Folder(id) => (scope.require_folder(Some(id), Action::Discover).await?, None),
        Target::Document(id) => {
            scope.require_record(id, Action::Discover).await.map(|found| (found.folder_id, Some(found)))?
        }
    };
    let lineage = folders::lineage(&mut scope, folder).await?;
    rules.retain(|rule| {
        rule.target == request.target || matches!(rule.target, Target::Folder(id) if lineage.contains(&id))
    });
    let confidential = document.as_ref().is_some_and(|document| document.confidential);
    let held = document.is_some_and(|document| document.state == DocumentState::AwaitingReview || document.is_in_doubt);
    let groups = groups::list(&mut scope).await?;

    let mut members = Vec::new();
    for member in super::members(&mut scope, None).await? {
        let right = scope.right_of(member.id, request.target).await?;
        let applies = |rule: &&Rule| match rule.subject {
            Subject::Member(id) => id == member.id,
            Subject::Group(id) => groups.iter().any(|group| group.id == id && group.members.contains(&member.id)),
        };
        let reason = |rule: &Rule| match confidential && rule.effect == Effect::Allow && rule.target != request.target {
            true => Reason::NotInherited { rule: rule.id },
            false => Reason::Rule { rule: rule.id },
        };
        let standing = [
            member.suspended.then_some(Reason::Suspended),
            member.is_admin.then_some(Reason::Administrator),
            (held && right.is_none()).then_some(Reason::AwaitingReview),
        ];
        let reasons = standing.into_iter().flatten().chain(rules.iter().filter(applies).map(reason)).collect();
        members.push(MemberAccess { member: member.id, name: member.name, right, reasons });
    }
    Ok(Sharing { rules, members })
}
