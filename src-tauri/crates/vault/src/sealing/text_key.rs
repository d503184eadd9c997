//! The key that seals a member's own text.

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305, XNonce};
use hkdf::Hkdf;
use secrecy::ExposeSecret;
use sha2::Sha256;
use zeroize::Zeroizing;

use crate::wiping::{apart, wiped};
use crate::{Error, KeyPair, Result, random};

const NONCE_BYTES: usize = 24;

pub(crate) struct TextKey(Box<Zeroizing<[u8; 32]>>);

impl TextKey {
    /// It changes with either key of the member's, so that an old secret opens nothing new. For the same reason, whoever
    /// puts a recovery key of their own into the member's row gets no key to what is there.
    pub(crate) fn derive(key_pair: &KeyPair, recovery_recipient: Option<&str>) -> Self {
        let (private_key, mut key) = (key_pair.private_key(), Self(Box::default()));
        let purpose = [b"carrel text ".as_slice(), recovery_recipient.unwrap_or_default().as_bytes()];
        apart(|| {
            let source = Hkdf::<Sha256>::new(None, private_key.expose_secret().as_bytes());
            source.expand_multi_info(&purpose, key.0.as_mut_slice()).expect("32 bytes are not too many");
        });
        key
    }

    /// An armoured age file of its hex digits.
    pub(crate) fn wrap(&self, public_key: &str) -> Result<String> {
        let digits = apart(|| Zeroizing::new(hex::encode(self.0.as_slice())));
        KeyPair::encrypt_for(public_key, &digits).ok_or(Error::DamagedDatabase)
    }

    pub(crate) fn unwrap(file: &str, key_pair: &KeyPair) -> Result<Self> {
        let (digits, mut key) = (key_pair.decrypt(file).ok_or(Error::DamagedDatabase)?, Self(Box::default()));
        apart(|| hex::decode_to_slice(digits.expose_secret(), key.0.as_mut_slice())).or(Err(Error::DamagedDatabase))?;
        Ok(key)
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new((&**self.0).into())
    }

    /// A random nonce, and then the ciphertext.
    pub(crate) fn seal(&self, msg: &[u8], aad: &[u8]) -> Option<Vec<u8>> {
        let nonce: [u8; NONCE_BYTES] = random().ok()?;
        let ciphertext = wiped(|| self.cipher().encrypt(&nonce.into(), Payload { msg, aad })).ok()?;
        Some([nonce.as_slice(), &ciphertext].concat())
    }

    /// A digest that stays equal to its like, and by which nobody else can confirm a guess.
    pub(crate) fn blind(&self, digest: &[u8]) -> [u8; 16] {
        let mut blinded = [0; 16];
        wiped(|| {
            Hkdf::<Sha256>::new(None, self.0.as_slice()).expand_multi_info(&[b"carrel digest ", digest], &mut blinded)
        })
        .expect("16 bytes are not too many");
        blinded
    }

    pub(crate) fn open(&self, sealed: &[u8], aad: &[u8]) -> Option<Vec<u8>> {
        let (nonce, msg) = sealed.split_first_chunk::<NONCE_BYTES>()?;
        wiped(|| self.cipher().decrypt(&XNonce::from(*nonce), Payload { msg, aad })).ok()
    }
}
