//! A workspace's files as someone with its key and a hex editor sees them: free pages and the log included.

use std::collections::BTreeMap;

use aes::cipher::block_padding::NoPadding;
use aes::cipher::{BlockModeDecrypt, KeyIvInit};
use carrel_vault::Vault;
use secrecy::ExposeSecret;

use super::*;

const PAGE: usize = 4096;
/// Each page ends with its initialisation vector and its HMAC.
const RESERVED: usize = 16 + 64;

fn decrypt(key: &[u8], page: &[u8], is_first: bool) -> Vec<u8> {
    // The first page begins with the salt.
    let mut text = page[if is_first { 16 } else { 0 }..PAGE - RESERVED].to_vec();
    let cipher = cbc::Decryptor::<aes::Aes256>::new_from_slices(key, &page[PAGE - RESERVED..][..16]).unwrap();
    cipher.decrypt_padded::<NoPadding>(&mut text).unwrap();
    text
}

impl Lab {
    /// The files of a workspace in which a decrypted page, or the file as it is, holds `text`.
    pub async fn files_holding(&self, workspace: WorkspaceId, text: &str) -> Vec<String> {
        self.decrypted(workspace)
            .await
            .into_iter()
            .filter(|(_, bytes)| holds(bytes, text))
            .map(|(name, _)| name)
            .collect()
    }

    /// Each file as it is, followed by its pages decrypted, and by what is sealed in them.
    pub async fn decrypted(&self, workspace: WorkspaceId) -> BTreeMap<String, Vec<u8>> {
        let mut files = self.as_the_owner_reads(self.files(workspace)).await;
        let keys = self.text_keys(workspace).await;
        files.values_mut().for_each(|bytes| *bytes = seals::unsealed(bytes, &keys));
        files
    }

    /// The files of a workspace or a backup, each followed by its pages as the owner's passphrase decrypts them.
    pub async fn as_the_owner_reads(&self, files: BTreeMap<String, Vec<u8>>) -> BTreeMap<String, Vec<u8>> {
        let keys: Value = serde_json::from_slice(&files["keys.json"]).unwrap();
        let vault = Vault::new(self.config.home.join("workspaces"));
        let id = keys["contents"]["id"].as_str().unwrap().parse().unwrap();
        let key_pair = vault.open_slot(id, None, &PASSPHRASE.into()).await.unwrap();
        let identity: age::x25519::Identity = key_pair.private_key().expose_secret().parse().unwrap();
        let key = age::decrypt(&identity, keys["contents"]["database_key"].as_str().unwrap().as_bytes()).unwrap();
        let key = hex::decode(key).unwrap();

        let decrypted = |name: &str, bytes: &[u8]| -> Vec<u8> {
            if name.ends_with("-wal") {
                let frames = bytes.get(32..).unwrap_or_default().chunks_exact(24 + PAGE);
                frames.flat_map(|frame| decrypt(&key, &frame[24..], frame[..4] == [0, 0, 0, 1])).collect()
            } else {
                bytes.chunks_exact(PAGE).enumerate().flat_map(|(at, page)| decrypt(&key, page, at == 0)).collect()
            }
        };
        files.iter().map(|(name, bytes)| (name.clone(), [bytes.clone(), decrypted(name, bytes)].concat())).collect()
    }
}
