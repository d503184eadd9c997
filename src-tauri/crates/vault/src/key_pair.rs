//! A member's or the recovery key pair, and a private key sealed under a passphrase.

use std::sync::Arc;

use age::x25519::{Identity, Recipient};
use argon2::{Algorithm, Argon2, Params, Version};
use chacha20poly1305::aead::Aead;
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use crate::wiping::apart;
use crate::{Error, Result, blocking, random};

/// A standard age identity. It has no `Debug`, stays in one place however it is moved or cloned, and is wiped when
/// the last clone is dropped.
#[derive(Clone)]
pub struct KeyPair(pub(crate) Arc<Identity>);

impl KeyPair {
    /// A new random key pair.
    pub fn generate() -> Self {
        apart(|| Self(Identity::generate().into()))
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        text.parse::<Identity>().ok().map(|identity| Self(identity.into()))
    }

    /// Reads a recovery key as a person types or saves it: in either case, broken over lines, or as an age
    /// identity file with comments.
    pub fn from_recovery_key(text: &SecretString) -> Result<Self> {
        apart(|| {
            let text = text.expose_secret().trim_start_matches('\u{feff}');
            let lines = text.lines().filter(|line| !line.starts_with('#'));
            let mut key = Zeroizing::new(String::with_capacity(text.len()));
            key.extend(lines.flat_map(str::split_whitespace));
            key.make_ascii_uppercase();
            Self::parse(&key)
        })
        .ok_or(Error::MalformedRecoveryKey)
    }

    /// The private key, as `age` writes it.
    pub fn private_key(&self) -> SecretString {
        apart(|| self.0.to_string())
    }

    /// The public key, as `age` writes it.
    pub fn public_key(&self) -> String {
        apart(|| self.0.to_public().to_string())
    }

    /// The text of an armoured age file that was made for this key pair.
    pub fn decrypt(&self, file: &str) -> Option<SecretString> {
        apart(|| Some(String::from_utf8(age::decrypt(&*self.0, file.as_bytes()).ok()?).ok()?.into()))
    }

    /// An armoured age file of `text`, for the holder of a public key.
    pub fn encrypt_for(public_key: &str, text: &str) -> Option<String> {
        apart(|| age::encrypt_and_armor(&public_key.parse::<Recipient>().ok()?, text.as_bytes()).ok())
    }

    /// Seals the private key under `passphrase`.
    pub async fn seal(&self, passphrase: &SecretString) -> Result<SealedKey> {
        let kdf = Kdf::fresh()?;
        let nonce: [u8; 24] = random()?;
        let key = kdf.derive(passphrase).await?;
        let ciphertext = apart(|| key.encrypt(&nonce.into(), self.0.to_string().expose_secret().as_bytes()));
        Ok(SealedKey { argon2id: kdf, nonce, ciphertext: ciphertext.map_err(std::io::Error::other)? })
    }
}

/// A private key under XChaCha20-Poly1305, with the parameters that derive its key from a passphrase.
#[derive(Clone, Serialize, Deserialize)]
pub struct SealedKey {
    argon2id: Kdf,
    #[serde(with = "hex")]
    nonce: [u8; 24],
    #[serde(with = "hex")]
    ciphertext: Vec<u8>,
}

impl SealedKey {
    /// The form in which the `members` table keeps it.
    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }

    /// A key that no passphrase opens, which costs as much to try as a real one.
    pub(crate) fn decoy() -> Result<Self> {
        Ok(Self { argon2id: Kdf::fresh()?, nonce: random()?, ciphertext: random::<90>()?.into() })
    }

    pub(crate) async fn open(&self, passphrase: &SecretString) -> Result<KeyPair> {
        let key = self.argon2id.derive(passphrase).await?;
        let plain = apart(|| key.decrypt(&self.nonce.into(), self.ciphertext.as_slice()).ok());
        let plain = Zeroizing::new(plain.ok_or(Error::WrongPassphrase)?);
        apart(|| KeyPair::parse(str::from_utf8(&plain).ok()?)).ok_or(Error::DamagedKeyFile)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Kdf {
    memory_kib: u32,
    passes: u32,
    lanes: u32,
    #[serde(with = "hex")]
    salt: [u8; 16],
}

impl Kdf {
    const LEAST_MEMORY_KIB: u32 = 64 << 10;
    const LEAST_PASSES: u32 = 3;

    fn fresh() -> Result<Self> {
        let usual = Self { memory_kib: Self::LEAST_MEMORY_KIB, passes: Self::LEAST_PASSES, lanes: 4, salt: random()? };
        #[cfg(all(feature = "cheap-keys", debug_assertions))]
        if cheap::is_asked_for() {
            return Ok(Self { memory_kib: cheap::MEMORY_KIB, passes: cheap::PASSES, ..usual });
        }
        Ok(usual)
    }

    /// Bounded, so that an edited key file can neither weaken the derivation nor exhaust the computer.
    fn params(self) -> Option<Params> {
        let bounded = (Self::LEAST_MEMORY_KIB..=1 << 20).contains(&self.memory_kib)
            && (Self::LEAST_PASSES..=16).contains(&self.passes);
        #[cfg(all(feature = "cheap-keys", debug_assertions))]
        let bounded =
            bounded || (cheap::is_asked_for() && (self.memory_kib, self.passes) == (cheap::MEMORY_KIB, cheap::PASSES));
        let bounded = bounded && (1..=16).contains(&self.lanes);
        bounded.then(|| Params::new(self.memory_kib, self.passes, self.lanes, Some(32)).ok())?
    }

    async fn derive(self, passphrase: &SecretString) -> Result<Box<XChaCha20Poly1305>> {
        let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, self.params().ok_or(Error::DamagedKeyFile)?);
        let passphrase = apart(|| passphrase.clone());
        let derive = move || {
            // NFC at most triples a text. With room for that, no outgrown buffer is freed unwiped.
            let mut composed = Zeroizing::new(String::with_capacity(3 * passphrase.expose_secret().len()));
            composed.extend(passphrase.expose_secret().nfc());
            let mut key = Zeroizing::new([0; 32]);
            argon2.hash_password_into(composed.as_bytes(), &self.salt, &mut *key)?;
            Ok::<_, argon2::Error>(Box::new(XChaCha20Poly1305::new((&*key).into())))
        };
        blocking(move || Ok(apart(derive).map_err(std::io::Error::other)?)).await
    }
}

/// A derivation that costs nothing, for tests that unlock thousands of times. A release has none of this, whatever its
/// features. A program that was built for tests must still be asked, so one that is left over makes real keys.
#[cfg(all(feature = "cheap-keys", debug_assertions))]
mod cheap {
    pub const MEMORY_KIB: u32 = 32;
    pub const PASSES: u32 = 1;

    pub fn is_asked_for() -> bool {
        std::env::var_os("CARREL_CHEAP_KEYS").is_some_and(|value| !value.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_passphrase_opens_its_key_however_its_accents_are_composed() {
        let pair = KeyPair::generate();
        let sealed = pair.seal(&"caf\u{e9} au lait".into()).await.unwrap();
        let opened = sealed.open(&"cafe\u{301} au lait".into()).await.unwrap();
        assert_eq!(opened.public_key(), pair.public_key());
        assert!(matches!(sealed.open(&"cafe au lait".into()).await, Err(Error::WrongPassphrase)));
    }

    #[tokio::test]
    async fn parameters_out_of_bounds_are_refused_before_any_work() {
        for (memory_kib, passes) in [(8, 3), (u32::MAX, 3), (64 << 10, 1), (64 << 10, u32::MAX)] {
            let mut sealed = SealedKey::decoy().unwrap();
            sealed.argon2id = Kdf { memory_kib, passes, ..sealed.argon2id };
            assert!(matches!(sealed.open(&"anything".into()).await, Err(Error::DamagedKeyFile)));
        }
    }

    #[test]
    fn a_recovery_key_is_read_as_people_type_and_save_it() {
        let pair = KeyPair::generate();
        let key = pair.private_key().expose_secret().to_owned();
        let (head, tail) = key.split_at(30);
        for text in [key.to_lowercase(), format!("\u{feff}# Acme\r\n{key}\r\n"), format!(" {head}\n {tail} ")] {
            assert_eq!(KeyPair::from_recovery_key(&text.into()).unwrap().public_key(), pair.public_key());
        }
        assert!(matches!(KeyPair::from_recovery_key(&head.into()), Err(Error::MalformedRecoveryKey)));
    }
}
