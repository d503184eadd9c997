//! Choosing a passphrase, and giving it again.

use std::sync::Arc;

use carrel_access::{Credentials, KeyPair, sql};
use carrel_words::words;
use secrecy::ExposeSecret;
use unicode_normalization::UnicodeNormalization;

use crate::base::api::{RatePassphrase, Secret};
use crate::base::error::{Fault, Result};
use crate::base::{Sink, names};
use crate::session::{Call, Host};

const SHORTEST_PASSPHRASE: usize = 8;
const LONGEST_PASSPHRASE: usize = 1024;

/// A member's new keys, under a passphrase that they or an administrator have just chosen.
pub(super) async fn credentials(passphrase: &Secret) -> Result<Credentials> {
    let text = passphrase.0.expose_secret();
    if text.trim().nfc().count() < SHORTEST_PASSPHRASE {
        return Err(Fault::Invalid(words!(people.short_passphrase)));
    }
    names::at_most(words!(noun.passphrase), text, LONGEST_PASSPHRASE)?;
    Ok(Credentials::new(&passphrase.0).await?)
}

pub(crate) async fn rate(_: &Arc<Host>, request: RatePassphrase, _: Sink) -> Result<u8> {
    let rate = move || zxcvbn::zxcvbn(request.passphrase.0.expose_secret(), &["carrel"]).score().into();
    Ok(tokio::task::spawn_blocking(rate).await?)
}

/// Has the member prove that they, and not a passer-by, are at the unlocked window.
pub(super) async fn confirm(call: &Call, passphrase: &Secret) -> Result<KeyPair> {
    let sql = sql!("SELECT name, public_key FROM members WHERE id = (SELECT id FROM me)");
    let (name, public_key): (String, String) = call.read().await?.query(sql).one().await?;
    let opened = call.host().workspaces.open_slot(call.session.workspace, Some(&name), &passphrase.0).await?;
    if opened.public_key() == public_key { Ok(opened) } else { Err(carrel_access::VaultError::WrongPassphrase.into()) }
}
