//! `keys.json`: the label of a workspace, its slots, and the wrapped key of its current generation.

use std::io::{ErrorKind, Read};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

use crate::database_key::DatabaseKey;
use crate::folder::Folder;
use crate::holders::Holder;
use crate::{Error, Result, SealedKey, random, write_atomically};

const FORMAT: u32 = 1;
pub(crate) const MAX_BYTES: u64 = 16 << 20;

/// What a workspace shows while it is locked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// Its name.
    pub name: String,
    /// The name of its colour.
    pub colour: String,
}

/// A name as it is compared, so that case and the composition of accents make no difference.
pub fn name_key(name: &str) -> String {
    name.trim().nfkc().collect::<String>().to_lowercase()
}

/// Every format keeps this shape, so that any Carrel can tell damage from a newer format.
#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    sha256: String,
    #[serde(borrow)]
    contents: &'a RawValue,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct KeyFile {
    format: u32,
    pub id: Uuid,
    #[serde(flatten)]
    pub label: Label,
    pub generation: u64,
    pub database_key: String,
    #[serde(with = "hex")]
    name_salt: [u8; 16],
    /// Longest-standing member first.
    slots: Vec<Slot>,
}

#[derive(Serialize, Deserialize)]
struct Slot {
    name_hash: String,
    private_key: SealedKey,
}

impl KeyFile {
    /// The key file that gives `key` to these members and their recovery keys, unless they are suspended.
    pub(crate) fn describe(
        holders: Vec<Holder>,
        key: &DatabaseKey,
        (id, label, generation): (Uuid, Label, u64),
    ) -> Result<Self> {
        let keys = |holder: &Holder| [Some(holder.public_key.clone()), holder.recovery_recipient.clone()];
        let active = holders.iter().filter(|holder| !holder.suspended);
        let database_key = key.wrap(&Vec::from_iter(active.flat_map(keys).flatten()))?;
        let mut file =
            Self { format: FORMAT, id, label, generation, database_key, name_salt: random()?, slots: Vec::new() };
        for Holder { name, sealed_key, .. } in holders {
            let private_key = serde_json::from_str(&sealed_key).map_err(|_| Error::DamagedDatabase)?;
            file.slots.push(Slot { name_hash: file.name_hash(&name), private_key });
        }
        Ok(file)
    }

    pub(crate) fn read(folder: &Folder) -> Result<Self> {
        Self::parse(&Self::bytes(folder)?)
    }

    pub(crate) fn bytes(folder: &Folder) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(8 << 10);
        match std::fs::File::open(folder.key_file()) {
            Ok(file) => file.take(MAX_BYTES).read_to_end(&mut bytes)?,
            Err(_) if folder.is_gone() => return Err(Error::Closed),
            Err(error) if error.kind() == ErrorKind::NotFound => return Err(Error::DamagedKeyFile),
            Err(error) => return Err(error.into()),
        };
        Ok(bytes)
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }

        let damaged = |_| Error::DamagedKeyFile;
        let envelope: Envelope = serde_json::from_slice(bytes).map_err(damaged)?;
        let contents = envelope.contents.get();
        if envelope.sha256 != hex::encode(Sha256::digest(contents)) {
            return Err(Error::DamagedKeyFile);
        }
        if serde_json::from_str::<Version>(contents).map_err(damaged)?.format > FORMAT {
            return Err(Error::NewerFormat);
        }
        serde_json::from_str(contents).map_err(damaged)
    }

    pub(crate) fn write(&self, folder: &Folder) -> std::io::Result<()> {
        write_atomically(&folder.key_file(), &self.to_bytes()?)
    }

    pub(crate) fn to_bytes(&self) -> std::io::Result<Vec<u8>> {
        // On one line, so that a tool which changes line ends leaves the checksum whole.
        let contents = serde_json::value::to_raw_value(self)?;
        let envelope = Envelope { sha256: hex::encode(Sha256::digest(contents.get())), contents: &contents };
        Ok(serde_json::to_vec_pretty(&envelope)?)
    }

    pub(crate) fn member_count(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn slot(&self, member: Option<&str>) -> Option<&SealedKey> {
        let hash = member.map(|name| self.name_hash(name));
        let slot = self.slots.iter().find(|slot| hash.as_ref().is_none_or(|hash| *hash == slot.name_hash));
        slot.map(|slot| &slot.private_key)
    }

    fn name_hash(&self, name: &str) -> String {
        hex::encode(Sha256::new().chain_update(self.name_salt).chain_update(name_key(name)).finalize())
    }
}
