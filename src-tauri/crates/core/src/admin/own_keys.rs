//! A member's own passphrase and recovery key. A change of either rotates the database key.

use carrel_access::{Credentials, KeyPair, Scope, sql};
use carrel_words::words;
use secrecy::ExposeSecret;
use unicode_normalization::UnicodeNormalization;

use super::circle::Circle;
use super::keychain;
use super::passphrases::{confirm, credentials};
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::session::Call;

/// Whether the member has no recovery key, or none that is surely theirs alone.
async fn lacks_recovery_key(scope: &mut Scope<'_>) -> Result<bool> {
    let sql = sql!(
        "SELECT 1 FROM members WHERE id = (SELECT id FROM me) AND (recovery_recipient IS NULL OR must_change_passphrase)"
    );
    Ok(scope.query(sql).exists().await?)
}

pub(super) async fn issue_recovery_key(
    call: &Call,
    scope: &mut Scope<'_>,
    with: Option<&Credentials>,
) -> Result<Secret> {
    let key = KeyPair::generate();
    scope.replace_keys(with, Some(&key)).await?;
    let sql = sql!("UPDATE members SET recovery_unsaved = ? WHERE id = (SELECT id FROM me)");
    scope.query(sql).bind(call.config().is_window).run().await?;
    Ok(Secret(key.private_key()))
}

pub(crate) async fn change_passphrase(call: &Call, request: ChangePassphrase) -> Result<NewRecoveryKey> {
    confirm(call, &request.passphrase).await?;
    if request.passphrase.0.expose_secret().nfc().eq(request.new_passphrase.0.expose_secret().nfc()) {
        return Err(Fault::Invalid(words!(people.same_passphrase)));
    }
    let (name, _) = call.read().await?.who().await?;
    let new = credentials(call.host(), &request.new_passphrase, &[&name]).await?;
    let mut circle = Circle::of(call.host(), &call.session).await?;
    let mut scope = call.rotate().await?;
    let recovery_key = match lacks_recovery_key(&mut scope).await? {
        true => Some(issue_recovery_key(call, &mut scope, Some(&new)).await?),
        false => scope.replace_keys(Some(&new), None).await.map(|()| None)?,
    };
    scope.commit_as(Some(new.key_pair.clone())).await?;
    keychain::renew(call.host(), call.session.workspace, &new.key_pair).await;
    circle.own.key_pair = new.key_pair;
    if circle.save(call.host()).is_err() {
        tracing::warn!("the linked workspaces did not take the new key, so this one leaves them");
        let _ = call.host().workspaces.unlink(call.session.workspace, call.session.gate.member());
    }
    Ok(NewRecoveryKey { recovery_key })
}

pub(crate) async fn replace_recovery_key(call: &Call, request: ReplaceRecoveryKey) -> Result<NewRecoveryKey> {
    confirm(call, &request.passphrase).await?;
    let mut scope = call.rotate().await?;
    let key = issue_recovery_key(call, &mut scope, None).await?;
    scope.commit().await?;
    Ok(NewRecoveryKey { recovery_key: Some(key) })
}

pub(crate) async fn confirm_recovery_key(call: &Call, _: ConfirmRecoveryKey) -> Result<()> {
    let mut scope = call.write().await?;
    scope.query(sql!("UPDATE members SET recovery_unsaved = 0 WHERE id = (SELECT person FROM me)")).run().await?;
    Ok(scope.commit().await?)
}
