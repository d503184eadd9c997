//! One person's workspaces that open together.
//!
//! For each there is an age file of all their private keys, which that workspace's own opens. The files are beside the
//! workspaces, so that neither a backup nor a copy of one's folder holds a key to another.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::database_key::DatabaseKey;
use crate::key_file::KeyFile;
use crate::wiping::apart;
use crate::{Error, KeyPair, Result, Vault, create_private_folder, write_atomically};

/// A person's place in one workspace.
#[derive(Clone)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Linked {
    pub workspace: Uuid,
    pub member: Uuid,
    pub key_pair: KeyPair,
}

impl Linked {
    fn line(&self) -> String {
        format!("{} {} {}\n", self.workspace, self.member, self.key_pair.private_key().expose_secret())
    }

    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split(' ');
        let (workspace, member) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        Some(Self { workspace, member, key_pair: KeyPair::parse(words.next()?)? })
    }
}

impl Vault {
    fn links(&self) -> PathBuf {
        self.root.0.join("linked")
    }

    fn link_file(&self, workspace: Uuid, member: Uuid) -> PathBuf {
        self.links().join(hex::encode(&Sha256::new_with_prefix(workspace).chain_update(member).finalize()[..16]))
    }

    /// The others that open with this one. No new key may be given to one that has left meanwhile, or whose key has been retired.
    pub fn linked_with(&self, own: &Linked) -> Vec<Linked> {
        let is_own = |one: &Linked| (one.workspace, one.member) == (own.workspace, own.member);
        let stays = |other: &Linked| !self.has_retired(other) && self.listed_by(other).iter().any(is_own);
        self.listed_by(own).into_iter().filter(|other| other.workspace != own.workspace && stays(other)).collect()
    }

    fn listed_by(&self, own: &Linked) -> Vec<Linked> {
        let file = fs::read_to_string(self.link_file(own.workspace, own.member)).ok();
        let Some(text) = file.and_then(|file| own.key_pair.decrypt(&file)) else { return Vec::new() };
        let all = apart(|| Vec::from_iter(text.expose_secret().lines().filter_map(Linked::parse)));
        // Anyone can encrypt a file to a public key. Only its holder can have put the private key into it.
        let public_key = own.key_pair.public_key();
        if all.iter().any(|one| one.key_pair.public_key() == public_key) { all } else { Vec::new() }
    }

    fn has_retired(&self, Linked { workspace, key_pair, .. }: &Linked) -> bool {
        let file = self.folder(*workspace).and_then(|folder| KeyFile::read(&folder));
        let key = file.and_then(|file| DatabaseKey::unwrap(&file.database_key, key_pair));
        matches!(key, Err(Error::NoWorkspace | Error::KeyRetired))
    }

    /// Has each of these open the others, and no more.
    pub fn link(&self, all: &[Linked]) -> Result<()> {
        if let [only] = all {
            return self.unlink(only.workspace, only.member);
        }
        create_private_folder(&self.links())?;
        let text: SecretString = apart(|| String::from_iter(all.iter().map(Linked::line)).into());
        for Linked { workspace, member, key_pair } in all {
            let file = KeyPair::encrypt_for(&key_pair.public_key(), text.expose_secret());
            write_atomically(
                &self.link_file(*workspace, *member),
                file.ok_or(io::Error::from(ErrorKind::InvalidData))?.as_bytes(),
            )?;
        }
        Ok(())
    }

    /// Has this member's key open no other workspace.
    pub fn unlink(&self, workspace: Uuid, member: Uuid) -> Result<()> {
        match fs::remove_file(self.link_file(workspace, member)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }
}
