//! Members and their keys. Every change to who can unlock, and with what, rotates the database key.

pub(crate) mod groups;
pub(crate) mod rules;

use carrel_access::{Credentials, KeyPair, Scope, name_key, sql};
use carrel_words::words;
use secrecy::ExposeSecret;
use unicode_normalization::UnicodeNormalization;

use crate::admin::passphrases::{confirm, credentials};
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
        "SELECT m.id, name, is_admin, suspended, m.id = recovery_member AS holds_recovery_key
               FROM members m, workspace WHERE coalesce(m.id = ?, 1) ORDER BY name_key"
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

/// Makes a new recovery key, for this administrator.
async fn issue_recovery_key(call: &Call, scope: &mut Scope<'_>) -> Result<Secret> {
    let key = KeyPair::generate();
    let sql = sql!(
        "UPDATE workspace SET recovery_recipient = ?, recovery_member = (SELECT id FROM me WHERE is_admin),
                   rights_revision = rights_revision + 1, recovery_unsaved = ?"
    );
    scope.query(sql).bind(key.public_key()).bind(call.config().is_window).run().await?;
    Ok(Secret(key.private_key()))
}

/// A recovery key opens the database, so it cannot stay with a member who loses their standing.
async fn reclaim_recovery_key(call: &Call, scope: &mut Scope<'_>, from: &Member) -> Result<NewRecoveryKey> {
    let recovery_key = if from.holds_recovery_key { Some(issue_recovery_key(call, scope).await?) } else { None };
    Ok(NewRecoveryKey { recovery_key })
}

async fn set_credentials(scope: &mut Scope<'_>, member: MemberId, credentials: &Credentials) -> Result<()> {
    let sql = sql!(
        "UPDATE members SET public_key = ?, sealed_key = ?, must_change_passphrase = id <> (SELECT id FROM me) WHERE id = ?"
    );
    scope.query(sql).bind(&credentials.public_key).bind(&credentials.sealed_key).bind(member).run().await?;
    Ok(())
}

pub(crate) async fn change_passphrase(call: &Call, request: ChangePassphrase) -> Result<()> {
    confirm(call, &request.passphrase).await?;
    if request.passphrase.0.expose_secret().nfc().eq(request.new_passphrase.0.expose_secret().nfc()) {
        return Err(Fault::Invalid(words!(people.same_passphrase)));
    }
    let credentials = credentials(&request.new_passphrase).await?;
    let mut scope = call.rotate().await?;
    let me = scope.member();
    set_credentials(&mut scope, me, &credentials).await?;
    scope.commit_as(Some(credentials.key_pair.clone())).await?;
    keychain::renew(call.host(), call.session.workspace, &credentials.key_pair).await;
    Ok(())
}

pub(crate) async fn replace_recovery_key(call: &Call, request: ReplaceRecoveryKey) -> Result<NewRecoveryKey> {
    call.read().await?.require_admin()?;
    confirm(call, &request.passphrase).await?;
    let mut scope = call.rotate().await?;
    scope.require_admin()?;
    let key = issue_recovery_key(call, &mut scope).await?;
    scope.commit().await?;
    Ok(NewRecoveryKey { recovery_key: Some(key) })
}

pub(crate) async fn confirm_recovery_key(call: &Call, _: ConfirmRecoveryKey) -> Result<()> {
    let mut scope = call.write().await?;
    scope
        .query(sql!("UPDATE workspace SET recovery_unsaved = 0 WHERE recovery_member = (SELECT person FROM me)"))
        .run()
        .await?;
    Ok(scope.commit().await?)
}

pub(crate) async fn add(call: &Call, request: AddMember) -> Result<MemberId> {
    call.read().await?.require_admin()?;
    let credentials = credentials(&request.passphrase).await?;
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
    scope.commit().await?;
    keychain::clear(call.host(), call.session.workspace).await?;
    Ok(id)
}

pub(crate) async fn update(call: &Call, request: UpdateMember) -> Result<NewRecoveryKey> {
    let (mut scope, member) = rotate_for(call, request.member).await?;
    let mut outcome = NewRecoveryKey { recovery_key: None };
    if request.suspended == Some(true) || request.is_admin == Some(false) {
        refuse_self(&mut scope, &member).await?;
        outcome = reclaim_recovery_key(call, &mut scope, &member).await?;
    }
    let name = free_name(&mut scope, request.name.as_deref().unwrap_or(&member.name), member.id).await?;
    let suspended = request.suspended.unwrap_or(member.suspended);
    let sql =
        sql!("UPDATE members SET name = ?, name_key = ?, is_admin = ?, suspended = ?, epoch = epoch + ? WHERE id = ?");
    let values = scope.query(sql).bind(&name).bind(name_key(&name)).bind(request.is_admin.unwrap_or(member.is_admin));
    values.bind(suspended).bind(suspended).bind(member.id).run().await?;
    if suspended {
        passes::revoke_all(call, &mut scope, member.id).await?;
    }
    scope.commit().await?;
    Ok(outcome)
}

/// Whoever knows the new passphrase could read the member's conversations and memories, so they go.
pub(crate) async fn reset(call: &Call, request: ResetMember) -> Result<NewRecoveryKey> {
    call.read().await?.require_admin()?;
    let credentials = credentials(&request.passphrase).await?;
    let (mut scope, member) = rotate_for(call, request.member).await?;
    if member.id == scope.member() {
        return Err(Fault::Invalid(words!(people.reset_yourself)));
    }
    scope.require_no_hold().await?;
    let outcome = reclaim_recovery_key(call, &mut scope, &member).await?;
    set_credentials(&mut scope, member.id, &credentials).await?;
    passes::revoke_all(call, &mut scope, member.id).await?;
    scope
        .query(sql!("UPDATE members SET epoch = epoch + 1, consented_server = NULL WHERE id = ?"))
        .bind(member.id)
        .run()
        .await?;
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
    scope.commit().await?;
    jobs::purge_quietly(call, &[]).await;
    Ok(outcome)
}

pub(crate) async fn remove(call: &Call, request: RemoveMember) -> Result<NewRecoveryKey> {
    let (mut scope, member) = rotate_for(call, request.member).await?;
    refuse_self(&mut scope, &member).await?;
    scope.require_no_hold().await?;
    let outcome = reclaim_recovery_key(call, &mut scope, &member).await?;
    scope.query(sql!("DELETE FROM jobs WHERE purpose <> 'purge' AND actor_id = ?")).bind(member.id).run().await?;
    passes::revoke_all(call, &mut scope, member.id).await?;
    scope.query(sql!("DELETE FROM members WHERE id = ?")).bind(member.id).run().await?;
    scope.commit().await?;
    jobs::purge_quietly(call, &[]).await;
    Ok(outcome)
}
