//! An unlocked workspace's database, which follows the key through rotations by any process.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use sqlx::{Connection, Executor, Sqlite, SqliteConnection, SqlitePool};
use tokio::sync::Mutex;

use crate::database_key::DatabaseKey;
use crate::folder::{Folder, Lock};
use crate::key_file::KeyFile;
use crate::migrations::{self, Steps};
use crate::writer::{Queue, Writer};
use crate::{Error, KeyPair, Result, Work, connection, sealing, vouch};

/// An unlocked database.
pub struct Database {
    pub(crate) folder: Folder,
    pub(crate) steps: Steps,
    /// `None` once it is closed.
    pub(crate) state: Mutex<Option<Unlocked>>,
    pub(crate) writers: Queue,
}

pub(crate) struct Unlocked {
    pub key_pair: KeyPair,
    pub generation: Option<Generation>,
    /// The key file as it was when it last named `generation`. Comparing it costs far less than parsing it.
    key_file: Vec<u8>,
}

#[derive(Clone)]
pub(crate) struct Generation {
    pub number: u64,
    pub key: Arc<DatabaseKey>,
    pub pool: SqlitePool,
    /// One connection for the transactions of an import. In the pool each would meet another, which compiles its
    /// statements anew and has none of the pages that the one before wrote.
    importing: SqlitePool,
}

impl Generation {
    pub(crate) async fn close(&self) {
        // In turn, as only a connection that is plainly the last removes the log.
        self.importing.close().await;
        self.pool.close().await;
    }
}

/// A transaction, during which no other generation takes over. Dropping it rolls it back.
pub struct Transaction {
    inner: sqlx::Transaction<'static, Sqlite>,
    _lock: Lock,
    _writer: Option<Writer>,
}

impl Database {
    pub(crate) async fn open(folder: Folder, key_pair: KeyPair, steps: Steps) -> Result<Self> {
        let state = Mutex::new(Some(Unlocked { key_pair, generation: None, key_file: Vec::new() }));
        let database = Self { folder, steps, state, writers: Queue::default() };
        database.folder.sweep_copies();
        if let Err(error) = database.upgrade().await {
            // Closing removes the log, so a refusal leaves the folder as it was.
            database.close().await;
            return Err(error);
        }
        Ok(database)
    }

    /// The generation that the key file names, opened with the member's private key if it is a new one.
    pub(crate) async fn current(&self, lock: &Lock) -> Result<Generation> {
        let mut state = self.state.lock().await;
        let unlocked = state.as_mut().ok_or(Error::Closed)?;
        let bytes = KeyFile::bytes(&self.folder)?;
        if let Some(generation) = unlocked.generation.as_ref().filter(|_| bytes == unlocked.key_file) {
            return Ok(generation.clone());
        }
        let file = KeyFile::parse(&bytes)?;
        unlocked.key_file = bytes;
        if let Some(generation) = unlocked.generation.as_ref().filter(|open| open.number == file.generation) {
            return Ok(generation.clone());
        }
        let path = self.folder.database(file.generation);
        if let Some(old) = unlocked.generation.take() {
            old.close().await;
            // This may have been the last to hold the old one, even if its key opens no other.
            if path.is_file() {
                self.folder.sweep(file.generation, lock);
            }
        }
        let key = Arc::new(DatabaseKey::unwrap(&file.database_key, &unlocked.key_pair)?);
        let mut probe = connection::open(&path, &key).await.map_err(|error| match error {
            Error::DamagedDatabase => Error::Unrepairable,
            other => other,
        })?;
        let known = migrations::pending(&mut probe, self.steps).await;
        let text_key = sealing::key_of(&mut probe, &unlocked.key_pair).await;
        probe.close().await?;
        known?;
        // Damage must not stop the repair, which needs no text key.
        let text_key =
            text_key.or_else(|error| if matches!(error, Error::DamagedDatabase) { Ok(None) } else { Err(error) })?;
        self.folder.sweep(file.generation, lock);
        let [pool, importing] = [8, 1].map(|most| connection::pool(&path, key.clone(), text_key.clone(), most));
        let generation = Generation { number: file.generation, key, pool, importing };
        Ok(unlocked.generation.insert(generation).clone())
    }

    async fn begin(&self, statement: &'static str, writer: Option<Writer>) -> Result<Transaction> {
        let lock = self.folder.lock_shared().await?;
        let (current, steps) = (self.current(&lock).await?, self.steps);
        let is_import = writer.as_ref().is_some_and(|writer| writer.work == Work::Import);
        let pool = if is_import { current.importing } else { current.pool };
        // On a task of its own, so that a caller who gives up cannot return a connection to the pool with
        // the transaction half begun.
        let begun = tokio::spawn(async move {
            let mut transaction =
                Transaction { inner: pool.begin_with(statement).await?, _lock: lock, _writer: writer };
            // A format that this build does not know is never written to, however it came into the file.
            migrations::pending(&mut transaction, steps).await?;
            Ok(transaction)
        });
        begun.await.map_err(std::io::Error::other)?
    }

    /// Begins a transaction that sees one state of the database.
    pub async fn read(&self) -> Result<Transaction> {
        self.begin("PRAGMA busy_timeout = 120000; BEGIN", None).await
    }

    /// Begins a transaction that may write, once other writers are done.
    pub async fn write(&self) -> Result<Transaction> {
        self.write_for(Work::Change).await
    }

    /// The same, for work that others may have to wait for.
    pub async fn write_for(&self, work: Work) -> Result<Transaction> {
        let writer = self.folder.writer(work, &self.writers).await?;
        self.begin(
            "PRAGMA busy_timeout = 120000; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; BEGIN IMMEDIATE",
            Some(writer),
        )
        .await
    }

    /// A short transaction that waits for no other work, and whose commit does not wait for the disk. It survives the
    /// death of the process. A loss of power may undo it, whole, until the next `write` commits or the database closes.
    pub async fn write_if_free(&self) -> Result<Option<Transaction>> {
        let Some(writer) = self.folder.writer_if_free().await? else { return Ok(None) };
        match self
            .begin(
                "PRAGMA busy_timeout = 20; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; BEGIN IMMEDIATE",
                Some(writer),
            )
            .await
        {
            // Another program than Carrel is writing.
            Err(Error::Busy(_)) => Ok(None),
            begun => begun.map(Some),
        }
    }

    /// What the writer is doing, if there is one.
    pub fn work_under_way(&self) -> Option<Work> {
        matches!(self.folder.try_claim("writer"), Ok(None)).then(|| self.folder.work())
    }

    /// The public key of the key pair that opened it, by which the database knows the member.
    pub async fn public_key(&self) -> Result<String> {
        Ok(self.state.lock().await.as_ref().ok_or(Error::Closed)?.key_pair.public_key())
    }

    /// The key pair that opened it.
    pub async fn key_pair(&self) -> Result<KeyPair> {
        Ok(self.state.lock().await.as_ref().ok_or(Error::Closed)?.key_pair.clone())
    }

    /// Reads and authenticates every page in use, and checks the tables against each other.
    pub async fn check(&self) -> Result<()> {
        let (_lock, mut connection) = self.connect_alone().await?;
        let verdict = check(&mut connection).await;
        // Dropped, it would close later, and keep the log's files for a moment after the database has closed.
        let closed = connection.close().await;
        verdict.and(closed.map_err(Error::from))
    }

    /// A connection outside the pool, with an empty cache and settings of its own.
    pub(crate) async fn connect_alone(&self) -> Result<(Lock, SqliteConnection)> {
        let lock = self.folder.lock_shared().await?;
        let current = self.current(&lock).await?;
        let connection = connection::open(&self.folder.database(current.number), &current.key).await?;
        Ok((lock, connection))
    }

    /// Drops the keys, once the transactions under way have ended. Later use fails.
    pub async fn close(&self) {
        let unlocked = self.state.lock().await.take();
        if let Some(generation) = unlocked.and_then(|unlocked| unlocked.generation) {
            generation.close().await;
        }
    }
}

pub(crate) async fn check(connection: &mut SqliteConnection) -> Result<()> {
    let verdict = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut *connection).await;
    let verdict: String = vouch(connection, verdict).await?;
    let orphan = connection.fetch_optional("PRAGMA foreign_key_check").await;
    if verdict == "ok" && vouch(connection, orphan).await?.is_none() { Ok(()) } else { Err(Error::DamagedDatabase) }
}

impl Transaction {
    /// Leaves the pages that it frees as they are, which takes no room in the log. They must then be given back.
    pub async fn skip_overwriting(&mut self) -> Result<()> {
        self.inner.execute("PRAGMA secure_delete = FAST").await?;
        Ok(())
    }

    /// Keeps its changes.
    pub async fn commit(mut self) -> Result<()> {
        vouch(&mut self, Ok(())).await?;
        Ok(self.inner.commit().await?)
    }
}

impl Deref for Transaction {
    type Target = SqliteConnection;

    fn deref(&self) -> &SqliteConnection {
        &self.inner
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut SqliteConnection {
        &mut self.inner
    }
}
