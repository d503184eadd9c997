//! Members' own text as someone with all their keys sees it, so that a test of erasure does not pass for the seal alone.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use carrel_vault::Vault;
use chacha20::XChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
use secrecy::ExposeSecret;

use super::*;

pub type TextKey = [u8; 32];

/// The bytes, followed by whatever the start of each sealed value in them gives under each key.
pub fn unsealed(bytes: &[u8], keys: &BTreeSet<TextKey>) -> Vec<u8> {
    let mut all = bytes.to_vec();
    for mark in regex::bytes::Regex::new("sealed:").unwrap().find_iter(bytes) {
        let rest = &bytes[mark.end()..];
        let run = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte)).count() / 4 * 4;
        let value = if run > 32 {
            BASE64_STANDARD_NO_PAD.decode(&rest[..run]).unwrap()
        } else {
            rest[..rest.len().min(4096)].into()
        };
        let Some((nonce, ciphertext)) = value.split_at_checked(24) else { continue };
        for key in keys {
            let (mut cipher, mut text) = (XChaCha20::new_from_slices(key, nonce).unwrap(), ciphertext.to_vec());
            // The first block keys the authenticator.
            cipher.seek(64);
            cipher.apply_keystream(&mut text);
            all.extend(text);
        }
    }
    all
}

impl Lab {
    /// By the manual's recipe.
    pub async fn text_key(&self, workspace: WorkspaceId, member: Option<&str>, passphrase: &str) -> Option<TextKey> {
        let (vault, id) = (Vault::new(self.config.home.join("workspaces")), workspace.to_string().parse().unwrap());
        let pair = vault.open_slot(id, member, &passphrase.into()).await.ok()?;
        let database = vault.unlock_with(id, pair.clone()).await.ok()?;
        let query = sqlx::query_scalar("SELECT coalesce(recovery_recipient, '') FROM members WHERE public_key = ?");
        let recipient = query.bind(pair.public_key()).fetch_one(&mut *database.read().await.ok()?).await;
        database.close().await;
        let (recipient, mut key): (String, _) = (recipient.ok()?, [0; 32]);
        let source = hkdf::Hkdf::<sha2::Sha256>::new(None, pair.private_key().expose_secret().as_bytes());
        source.expand(format!("carrel text {recipient}").as_bytes(), &mut key).unwrap();
        Some(key)
    }

    /// Those of the owner, Ana and Sam, with all that they had when this was asked before.
    pub async fn text_keys(&self, workspace: WorkspaceId) -> BTreeSet<TextKey> {
        for member in [None, Some("ana"), Some("sam")] {
            let passphrase = format!("{PASSPHRASE} {}", member.unwrap_or_default());
            let key = self.text_key(workspace, member, passphrase.trim()).await;
            self.known_keys.lock().unwrap().extend(key);
        }
        self.known_keys.lock().unwrap().clone()
    }
}
