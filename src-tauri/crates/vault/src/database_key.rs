//! The database key, and the standard age file that holds it.

use std::io::{self, Write};

use age::armor::{ArmoredWriter, Format};
use age::x25519::Recipient;
use zeroize::Zeroizing;

use crate::wiping::apart;
use crate::{Error, KeyPair, Result, random};

const DIGITS: std::ops::Range<usize> = 2..66;

/// 256 random bits, in the form that SQLCipher takes as a raw key: `x'` and 64 hex digits and `'`.
/// It is boxed so that moving it leaves no copy behind.
pub(crate) struct DatabaseKey(Box<Zeroizing<[u8; 67]>>);

impl DatabaseKey {
    pub(crate) fn generate() -> Result<Self> {
        let mut key = Self::blank();
        apart(|| -> Result<()> {
            let bits = Zeroizing::new(random::<32>()?);
            Ok(hex::encode_to_slice(bits.as_slice(), &mut key.0[DIGITS]).map_err(io::Error::other)?)
        })?;
        Ok(key)
    }

    fn blank() -> Self {
        let mut literal = Box::new(Zeroizing::new([b'\''; 67]));
        literal[0] = b'x';
        Self(literal)
    }

    pub(crate) fn literal(&self) -> &[u8] {
        self.0.as_slice()
    }

    /// An armoured age file of the hex digits, which each of `public_keys` can open.
    pub(crate) fn wrap(&self, public_keys: &[String]) -> Result<String> {
        apart(|| self.encrypt(public_keys))
    }

    pub(crate) fn unwrap(file: &str, key_pair: &KeyPair) -> Result<Self> {
        apart(|| Self::decrypt(file, key_pair))
    }

    fn encrypt(&self, public_keys: &[String]) -> Result<String> {
        let recipients: Result<Vec<Recipient>, _> = public_keys.iter().map(|key| key.parse()).collect();
        let recipients = recipients.map_err(|_| Error::DamagedDatabase)?;
        let encryptor = age::Encryptor::with_recipients(recipients.iter().map(|key| key as &dyn age::Recipient));
        let armour = ArmoredWriter::wrap_output(Vec::new(), Format::AsciiArmor)?;
        let mut file = encryptor.map_err(io::Error::other)?.wrap_output(armour)?;
        file.write_all(&self.0[DIGITS])?;
        Ok(String::from_utf8(file.finish()?.finish()?).map_err(io::Error::other)?)
    }

    fn decrypt(file: &str, key_pair: &KeyPair) -> Result<Self> {
        let digits = Zeroizing::new(age::decrypt(&*key_pair.0, file.as_bytes()).map_err(|error| match error {
            age::DecryptError::NoMatchingKeys => Error::KeyRetired,
            _ => Error::DamagedKeyFile,
        })?);
        // SQLCipher would silently take anything else as a passphrase.
        if digits.len() != DIGITS.len() || !digits.iter().all(u8::is_ascii_hexdigit) {
            return Err(Error::DamagedKeyFile);
        }
        let mut key = Self::blank();
        key.0[DIGITS].copy_from_slice(&digits);
        Ok(key)
    }
}
