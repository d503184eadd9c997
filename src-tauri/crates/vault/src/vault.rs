//! The folder that holds all of an OS user's workspaces.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use secrecy::SecretString;
use uuid::Uuid;

use crate::folder::{Folder, sync_folder};
use crate::key_file::KeyFile;
use crate::migrations::{MIGRATIONS, Steps};
use crate::{Database, Error, KeyPair, Label, Result, SealedKey, Work, deletion, name_key};

/// Empty files in a workspace's folder. Renaming one to the other works on a full disk too.
const REMEMBERED: &str = "remembered";
const PAUSED: &str = "remembered-paused";

/// An OS user's workspaces, each in a folder that is named by its id.
#[derive(Clone)]
pub struct Vault {
    pub(crate) root: Folder,
    pub(crate) steps: Steps,
}

/// What can be known of a workspace without a key.
pub struct Listing {
    /// Its id.
    pub id: Uuid,
    /// Its label and its number of members, or why its key file cannot be read.
    pub contents: Result<(Label, usize)>,
    /// `None` unless its user wants its key in the keychain, and then whether it may be taken from there.
    pub remembered: Option<bool>,
}

impl Vault {
    /// The workspaces under `root`, which is made when the first one is.
    pub fn new(root: PathBuf) -> Self {
        Self { root: Folder(root), steps: MIGRATIONS }
    }

    /// Where they are.
    pub fn root(&self) -> &std::path::Path {
        &self.root.0
    }

    pub(crate) fn place(&self, id: Uuid) -> Folder {
        Folder(self.root.0.join(id.to_string()))
    }

    pub(crate) fn folder(&self, id: Uuid) -> Result<Folder> {
        Some(self.place(id)).filter(|folder| !folder.is_gone()).ok_or(Error::NoWorkspace)
    }

    /// Every workspace, those that cannot be opened too.
    pub fn list(&self) -> Result<Vec<Listing>> {
        let entries = match fs::read_dir(&self.root.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?.collect::<Result<Vec<_>, _>>()?,
        };
        let ids = entries.iter().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let (gone, ids): (Vec<Uuid>, Vec<Uuid>) = ids.partition(|id| self.place(*id).death_mark().exists());
        gone.into_iter().for_each(|id| deletion::remove(&self.place(id)));
        Ok(ids.into_iter().map(|id| self.describe(id)).collect())
    }

    /// One workspace.
    pub fn describe(&self, id: Uuid) -> Listing {
        let file = self.folder(id).and_then(|folder| KeyFile::read(&folder));
        let mark = [REMEMBERED, PAUSED].into_iter().rfind(|mark| self.place(id).0.join(mark).exists());
        let remembered = mark.map(|mark| mark == REMEMBERED);
        Listing { id, contents: file.map(|file| (file.label.clone(), file.member_count())), remembered }
    }

    /// Sets what [`Listing::remembered`] says.
    pub fn set_remembered(&self, id: Uuid, remembered: Option<bool>) -> Result<()> {
        let folder = self.folder(id)?.0;
        let mark = |is_usable: bool| folder.join(if is_usable { REMEMBERED } else { PAUSED });
        match (self.describe(id).remembered, remembered) {
            (None, None) => {}
            (None, Some(new)) => drop(fs::File::create(mark(new))?),
            (Some(old), Some(new)) => fs::rename(mark(old), mark(new))?,
            (Some(old), None) => fs::remove_file(mark(old))?,
        }
        sync_folder(&folder);
        Ok(())
    }

    /// Opens a workspace as `member`, or as its longest-standing member. An unknown name takes as long, and
    /// fails in the same way, as a wrong passphrase.
    pub async fn unlock(&self, id: Uuid, member: Option<&str>, passphrase: &SecretString) -> Result<Database> {
        self.unlock_with(id, self.open_slot(id, member, passphrase).await?).await
    }

    /// The key pair that a passphrase opens.
    pub async fn open_slot(&self, id: Uuid, member: Option<&str>, passphrase: &SecretString) -> Result<KeyPair> {
        let file = KeyFile::read(&self.folder(id)?)?;
        file.slot(member).unwrap_or(&SealedKey::decoy()?).open(passphrase).await
    }

    /// Opens a workspace with a member's key pair, or with its recovery key.
    pub async fn unlock_with(&self, id: Uuid, key_pair: KeyPair) -> Result<Database> {
        Database::open(self.folder(id)?, key_pair, self.steps).await
    }

    /// Changes a workspace's name and colour.
    pub async fn relabel(&self, id: Uuid, label: Label) -> Result<()> {
        let folder = self.folder(id)?;
        let _names = self.root.lock_exclusive().await?;
        self.claim_name(id, &label)?;
        let _files = folder.lock_all(Work::Change).await?;
        let mut file = KeyFile::read(&folder)?;
        file.label = label;
        Ok(file.write(&folder)?)
    }

    pub(crate) fn claim_name(&self, id: Uuid, label: &Label) -> Result<()> {
        let wanted = name_key(&label.name);
        let clashes = |other: &Listing| matches!(&other.contents, Ok((label, _)) if name_key(&label.name) == wanted);
        match self.list()?.iter().any(|other| other.id != id && clashes(other)) {
            true => Err(Error::NameInUse),
            false => Ok(()),
        }
    }
}
