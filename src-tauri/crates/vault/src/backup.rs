//! Backups: a zip file of a key file and a copy of the database, under a key that only administrators open.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::PathBuf;

use secrecy::SecretString;
use sqlx::{Connection, Executor};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::database_key::DatabaseKey;
use crate::folder::{Folder, Lock, once_closed};
use crate::holders::Holder;
use crate::key_file::{self, KeyFile};
use crate::migrations::upgrade_unpacked;
use crate::{
    Database, Error, KeyPair, Label, NewFile, NewWorkspace, Outlet, Result, SealedKey, Vault, blocking, connection,
    copying, database, holders, room,
};

const KEYS: &str = "keys.json";
const DATA: &str = "data.db";
const CHUNK: usize = 1 << 20;

/// The right to the folder's snapshot, which goes with it: a snapshot would keep what is erased later.
pub(crate) struct Snapshot {
    path: PathBuf,
    _claim: Lock,
}

impl Snapshot {
    fn claim(folder: &Folder) -> Result<Option<Self>> {
        Ok(folder.try_claim("backup-lock")?.map(|claim| Self { path: folder.snapshot(), _claim: claim }))
    }

    /// Removes one that a crash left.
    pub(crate) fn sweep(folder: &Folder) {
        if folder.snapshot().exists() {
            drop(Self::claim(folder));
        }
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        for extension in ["db-journal", "db"] {
            let _ = once_closed(|| fs::remove_file(self.path.with_extension(extension)));
        }
    }
}

impl Database {
    /// Writes the workspace as it is at one moment, while others go on using it. Every page of the copy is
    /// authenticated, and the file is then read back against its checksums.
    pub async fn back_up(&self, target: &NewFile) -> Result<()> {
        Snapshot::sweep(&self.folder);
        let snapshot = Snapshot::claim(&self.folder)?.ok_or(Error::BackupUnderWay)?;
        let lock = self.folder.lock_shared().await?;
        let current = self.current(&lock).await?;
        let (KeyFile { id, label, .. }, key) = (KeyFile::read(&self.folder)?, DatabaseKey::generate()?);
        let bytes = room::bytes_in_use(&mut *current.pool.acquire().await?).await?;
        let copied = async {
            room::require(&self.folder.0, bytes)?;
            copying::create(&snapshot.path, &key).await?;
            let mut copy = copying::connect(&snapshot.path, &key, &self.folder, &current).await?;
            let filled = match copying::fill(&mut copy).await {
                Ok(()) => copying::detach(&mut copy).await,
                failed => failed,
            };
            copy.close().await?;
            filled
        };
        let copied = copied.await;
        copied.map_err(|error| if error.is_full() { room::no_room(&self.folder.0, 2 * bytes) } else { error })?;
        tracing::debug!(step = "copied", "backup");
        drop(lock);

        // The name goes inside, so that the file says nothing of the client wherever it is kept.
        let label = serde_json::json!(label).to_string();
        let mut copy = connection::open(&snapshot.path, &key).await?;
        sqlx::query("UPDATE workspace SET label = ?").bind(label).execute(&mut copy).await?;
        database::check(&mut copy).await?;
        let mut administrators = holders::all(&mut copy).await?;
        administrators.retain(|holder| holder.is_admin && !holder.suspended);
        let keys = KeyFile::describe(administrators, &key, (id, Label::default(), current.number))?;
        copy.close().await?;

        let (keys, out, file) = (keys.to_bytes()?, target.outlet()?, target.open()?);
        let packed = blocking(move || Ok(pack(&keys, &snapshot, out, &file))).await?;
        tracing::debug!(step = "packed", "backup");
        // The snapshot has gone by now, and may have been on the same disk.
        let shares_disk =
            room::free_space(target.directory()) / room::MB == room::free_space(&self.folder.0) / room::MB;
        packed
            .map_err(|error| target.lacks_room(&error, bytes << u8::from(shares_disk)).unwrap_or(Error::Backup(error)))
    }
}

fn pack(keys: &[u8], snapshot: &Snapshot, out: Outlet, mut file: &File) -> io::Result<()> {
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut zip = ZipWriter::new(out);
    zip.start_file(KEYS, stored)?;
    zip.write_all(keys)?;
    zip.start_file(DATA, stored.large_file(true))?;
    io::copy(&mut BufReader::with_capacity(CHUNK, File::open(&snapshot.path)?), &mut zip)?;
    zip.finish()?.finish()?;
    file.sync_all()?;

    file.rewind()?;
    let mut written = ZipArchive::new(BufReader::with_capacity(CHUNK, file))?;
    for name in [KEYS, DATA] {
        io::copy(&mut written.by_name(name)?, &mut io::sink())?;
    }
    Ok(())
}

/// A backup whose key file has been read.
pub struct Backup {
    zip: ZipArchive<BufReader<File>>,
    keys: KeyFile,
}

impl Backup {
    /// Reads its key file.
    pub fn open(file: File) -> Result<Self> {
        let mut zip = ZipArchive::new(BufReader::with_capacity(CHUNK, file)).map_err(|_| Error::DamagedBackup)?;
        let mut bytes = Vec::new();
        let entry = zip.by_name(KEYS).map_err(|_| Error::DamagedBackup)?;
        entry.take(key_file::MAX_BYTES).read_to_end(&mut bytes).map_err(|_| Error::DamagedBackup)?;
        Ok(Self { zip, keys: KeyFile::parse(&bytes).map_err(of_a_backup)? })
    }

    /// The key pair that a passphrase of that time opens.
    pub async fn open_slot(&self, member: Option<&str>, passphrase: &SecretString) -> Result<KeyPair> {
        self.keys.slot(member).unwrap_or(&SealedKey::decoy()?).open(passphrase).await.map_err(of_a_backup)
    }

    /// Unpacks, checks and migrates it as a new workspace, and gives the label that it had.
    pub async fn unpack(self, vault: &Vault, key_pair: &KeyPair) -> Result<(NewWorkspace, Label)> {
        self.try_to_unpack(vault, key_pair).await.map_err(of_a_backup)
    }

    async fn try_to_unpack(mut self, vault: &Vault, key_pair: &KeyPair) -> Result<(NewWorkspace, Label)> {
        let key = DatabaseKey::unwrap(&self.keys.database_key, key_pair)?;
        let stage = vault.stage().await?;
        room::require(vault.root(), self.zip.by_name(DATA).map_err(|_| Error::DamagedBackup)?.size())?;
        let stage = blocking(move || {
            let mut entry = self.zip.by_name(DATA).map_err(|_| Error::DamagedBackup)?;
            let mut file = BufWriter::with_capacity(CHUNK, connection::create_file(&stage.database())?);
            io::copy(&mut entry, &mut file).map_err(|error| match error.kind() {
                io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => Error::DamagedBackup,
                _ => error.into(),
            })?;
            file.flush()?;
            file.get_ref().sync_all()?;
            Ok(stage)
        })
        .await?;
        tracing::debug!(step = "unpacked", "restore");
        let mut connection = upgrade_unpacked(&stage.database(), &key, vault.steps).await?;
        // A backup of format 1 is encrypted to every member.
        let public_key = key_pair.public_key();
        let is_theirs = |holder: &Holder| {
            holder.public_key == public_key || holder.recovery_recipient.as_ref() == Some(&public_key)
        };
        if !holders::all(&mut connection).await?.iter().any(|holder| holder.is_admin && is_theirs(holder)) {
            connection.close().await?;
            return Err(Error::BackupOfAdministrators);
        }
        let label: String =
            sqlx::query_scalar("SELECT coalesce(label, '') FROM workspace").fetch_one(&mut connection).await?;
        connection.execute("UPDATE workspace SET label = NULL; PRAGMA journal_mode = WAL").await?;
        let label = serde_json::from_str(&label).map_err(|_| Error::DamagedBackup)?;
        tracing::debug!(step = "checked", "restore");
        Ok((NewWorkspace { connection, key, stage }, label))
    }
}

fn of_a_backup(error: Error) -> Error {
    match error {
        Error::DamagedKeyFile | Error::DamagedDatabase => Error::DamagedBackup,
        Error::WrongPassphrase => Error::WrongBackupPassphrase,
        other => other,
    }
}
