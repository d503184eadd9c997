//! Members. Every change to who can unlock, and with what, rotates the database key.

pub(crate) mod groups;
pub(crate) mod rules;

use carrel_access::{Scope, name_key, sql};
use carrel_words::words;

use crate::admin::circle::Circle;
use crate::admin::own_keys::issue_recovery_key;
use crate::admin::passphrases::credentials;
use crate::admin::{keychain, passes};
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::session::{Call, jobs};

pub(crate) async fn list(call: &Call, _: ListPeople) -> Result<People> {
    let mut scope = call.read().await?;
    scope.require_admin()?;
    Ok(People { members: members(&mut scope, None).await?, groups: groups::list(&mut scope).await? })
}

async fn members(scope: &mut Scope<'_>, only: Option<MemberId>) -> Result<Vec<Member>> {
    let sql = sql!(
        "SELECT m.id, name, is_admin, suspended, recovery_recipient IS NOT NULL AS holds_recovery_key
               FROM members m WHERE coalesce(m.id = ?, 1) ORDER BY name_key"
    );
    Ok(scope.query(sql).bind(only).all().await?)
}

/// A member whom an administrator is about to change.
async fn member(call: &Call, scope: &mut Scope<'_>, id: MemberId) -> Result<Member> {
    scope.require_admin()?;
    let member = members(scope, Some(id)).await?.pop().ok_or(Fault::missing(words!(noun.member)))?;
    call.note_subject(id);
    Ok(member)
}

/// Rotation copies the whole database and stops every other writer meanwhile, so a request is checked before it
/// as well as within it.
async fn rotate_for<'a>(call: &'a Call, id: MemberId) -> Result<(Scope<'a>, Member)> {
    let mut scope = call.read().await?;
    scope.require_admin()?;
    members(&mut scope, Some(id)).await?.pop().ok_or(Fault::missing(words!(noun.member)))?;
    drop(scope);
    let mut scope = call.rotate().await?;
    let member = member(call, &mut scope, id).await?;
    Ok((scope, member))
}

async fn free_name(scope: &mut Scope<'_>, text: &str, owner: MemberId) -> Result<String> {
    let name = names::name(words!(noun.member_name), text)?;
    let taken =
        scope.query(sql!("SELECT 1 FROM members WHERE name_key = ? AND id <> ?")).bind(name_key(&name)).bind(owner);
    if taken.exists().await? {
        return Err(Fault::Invalid(words!(people.name_in_use)));
    }
    Ok(name)
}

/// An administrator never shuts themselves out, and so a workspace always keeps one.
async fn refuse_self(scope: &mut Scope<'_>, member: &Member) -> Result<()> {
    if member.id != scope.member() {
        return Ok(());
    }
    let (administrators,): (u32,) =
        scope.query(sql!("SELECT count(*) FROM members WHERE is_admin AND NOT suspended")).one().await?;
    Err(Fault::Invalid(match administrators {
        1 => words!(people.last_administrator),
        _ => words!(people.not_yourself),
    }))
}

/// A workspace keeps an administrator with a recovery key. So whoever takes away one's standing, and has none, gets one.
async fn stand_in_for(call: &Call, scope: &mut Scope<'_>, member: &Member) -> Result<NewRecoveryKey> {
    let me = members(scope, Some(scope.member())).await?.pop();
    let is_due = member.is_admin && member.holds_recovery_key && me.is_some_and(|me| !me.holds_recovery_key);
    let recovery_key = if is_due { Some(issue_recovery_key(call, scope, None).await?) } else { None };
    Ok(NewRecoveryKey { recovery_key })
}

pub(crate) async fn add(call: &Call, request: AddMember) -> Result<MemberId> {
    call.read().await?.require_admin()?;
    let credentials = credentials(call.host(), &request.passphrase, &[&request.name]).await?;
    let mut scope = call.rotate().await?;
    scope.require_admin()?;
    let id = MemberId::random();
    let name = free_name(&mut scope, &request.name, id).await?;
    let sql = sql!(
        "INSERT INTO members (id, name, name_key, public_key, sealed_key, must_change_passphrase, created_at)
               SELECT ?, ?, ?, ?, ?, 1, max(now, (SELECT max(created_at) + 1 FROM members)) FROM me"
    );
    let values = scope.query(sql).bind(id).bind(&name).bind(name_key(&name));
    values.bind(credentials.public_key).bind(credentials.sealed_key).run().await?;
    call.note_subject(id);
    scope.note_all_unrelated().await?;
    scope.commit().await?;
    keychain::clear_if_shared(call.host(), &Circle::of(call.host(), &call.session).await?).await?;
    Ok(id)
}

pub(crate) async fn update(call: &Call, request: UpdateMember) -> Result<NewRecoveryKey> {
    let (mut scope, member) = rotate_for(call, request.member).await?;
    let mut outcome = NewRecoveryKey { recovery_key: None };
    if request.suspended == Some(true) || request.is_admin == Some(false) {
        refuse_self(&mut scope, &member).await?;
        outcome = stand_in_for(call, &mut scope, &member).await?;
    }
    let name = free_name(&mut scope, request.name.as_deref().unwrap_or(&member.name), member.id).await?;
    let suspended = request.suspended.unwrap_or(member.suspended);
    let sql =
        sql!("UPDATE members SET name = ?, name_key = ?, is_admin = ?, suspended = ?, epoch = epoch + ? WHERE id = ?");
    let values = scope.query(sql).bind(&name).bind(name_key(&name)).bind(request.is_admin.unwrap_or(member.is_admin));
    values.bind(suspended).bind(suspended).bind(member.id).run().await?;
    if suspended {
        passes::revoke_all(call, &mut scope, member.id).await?;
        call.host().workspaces.unlink(call.session.workspace, member.id)?;
    }
    scope.commit().await?;
    Ok(outcome)
}

/// Nobody has the key to the member's own text any more, so it goes, and their recovery key with it.
pub(crate) async fn reset(call: &Call, request: ResetMember) -> Result<NewRecoveryKey> {
    let name = member(call, &mut call.read().await?, request.member).await?.name;
    let credentials = credentials(call.host(), &request.passphrase, &[&name]).await?;
    let (mut scope, member) = rotate_for(call, request.member).await?;
    if member.id == scope.member() {
        return Err(Fault::Invalid(words!(people.reset_yourself)));
    }
    scope.require_no_hold().await?;
    let outcome = stand_in_for(call, &mut scope, &member).await?;
    passes::revoke_all(call, &mut scope, member.id).await?;
    let sql = sql!(
        "UPDATE members SET public_key = ?, sealed_key = ?, must_change_passphrase = 1, epoch = epoch + 1, consented_server = NULL,
             recovery_recipient = NULL, recovery_text_key = NULL, recovery_unsaved = 0
         WHERE id = ?"
    );
    scope.query(sql).bind(credentials.public_key).bind(credentials.sealed_key).bind(member.id).run().await?;
    for sql in [
        sql!("DELETE FROM conversations WHERE member_id = ?"),
        sql!("DELETE FROM departed WHERE member_id = ?"),
        sql!("DELETE FROM memories WHERE member_id = ?"),
        sql!("DELETE FROM drafts WHERE member_id = ?"),
        sql!("DELETE FROM column_sets WHERE member_id = ?"),
        sql!("DELETE FROM jobs WHERE purpose = 'import' AND actor_id = ?"),
        sql!("DELETE FROM imports WHERE actor_id = ?"),
        sql!("DELETE FROM receipts WHERE member_id = ?"),
    ] {
        scope.query(sql).bind(member.id).run().await?;
    }
    call.host().workspaces.unlink(call.session.workspace, member.id)?;
    scope.commit().await?;
    jobs::purge_quietly(call, &[]).await;
    Ok(outcome)
}

pub(crate) async fn remove(call: &Call, request: RemoveMember) -> Result<NewRecoveryKey> {
    let (mut scope, member) = rotate_for(call, request.member).await?;
    refuse_self(&mut scope, &member).await?;
    scope.require_no_hold().await?;
    let outcome = stand_in_for(call, &mut scope, &member).await?;
    scope.query(sql!("DELETE FROM jobs WHERE purpose <> 'purge' AND actor_id = ?")).bind(member.id).run().await?;
    passes::revoke_all(call, &mut scope, member.id).await?;
    scope.query(sql!("DELETE FROM members WHERE id = ?")).bind(member.id).run().await?;
    call.host().workspaces.unlink(call.session.workspace, member.id)?;
    scope.commit().await?;
    jobs::purge_quietly(call, &[]).await;
    Ok(outcome)
}
