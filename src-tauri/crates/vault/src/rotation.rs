//! Rotation of the database key, together with the change of members or keys that calls for it. A migration
//! and a repair are such changes too.
//!
//! The next generation is a copy under a new key. It takes the change, is verified through a fresh connection,
//! and comes into force when the key file is replaced. That rename is the only commit point, so a crash at any
//! step leaves either the old workspace or the new one, whole. Until then, the old one can be read.

use std::fs;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use sqlx::{Connection, Executor, SqliteConnection};

use crate::database::{self, Generation};
use crate::database_key::DatabaseKey;
use crate::folder::{Lock, sync_folder};
use crate::key_file::KeyFile;
use crate::salvage::{self, Gaps};
use crate::sealing::{self, TextKey};
use crate::writer::Writer;
use crate::{Boxed, Database, Error, KeyPair, Result, Work, connection, copying, holders, migrations, room};

const REPORT_INTERVAL: Duration = Duration::from_millis(200);

/// Is told how many bytes have been copied, and of how many.
pub type Report<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// The next generation of a database, open for changes. No process writes while it exists. Dropping it changes nothing.
pub struct Draft<'a> {
    connection: SqliteConnection,
    key: DatabaseKey,
    pub(crate) has_lost: bool,
    /// What the member's text in it is sealed under.
    pub(crate) text_key: Option<Arc<TextKey>>,
    held: Held<'a>,
}

/// Removes the draft's file unless it has become a generation, and then lets the locks go.
pub(crate) struct Held<'a> {
    pub database: &'a Database,
    pub old: Generation,
    /// Of the pages in use.
    pub bytes: u64,
    /// From when readers must wait too.
    alone: Option<Lock>,
    writer: Writer,
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.database.folder.sweep_draft(&self.writer);
    }
}

/// Names the steps in the process log, which shows how far a rotation came.
fn reached(step: &'static str) {
    tracing::debug!(step, "rotation");
}

/// The next generation while it is being filled.
pub(crate) struct Drafting<'a> {
    key: DatabaseKey,
    pub held: Held<'a>,
}

impl Database {
    /// Copies the database under a new key. Damage does not stop it: the copy then has all that can be read.
    pub async fn rotate(&self, report: Report<'_>) -> Result<Draft<'_>> {
        self.draft(false, report).await
    }

    /// The same for a database that is known to be damaged, perhaps where a plain copy would not notice.
    pub async fn salvage(&self, report: Report<'_>) -> Result<Draft<'_>> {
        self.draft(true, report).await
    }

    fn draft<'a: 'r, 'r>(&'a self, is_damaged: bool, report: Report<'r>) -> Boxed<'r, Result<Draft<'a>>> {
        Box::pin(async move {
            let held = self.hold(self.folder.writer(Work::Copy, &self.writers).await?, None).await?;
            let (folder, total) = (&self.folder, held.bytes);
            room::require(&folder.0, total)?;
            let making = async {
                let (mut draft, gaps) = held.copy(is_damaged).await?;
                if let Some(gaps) = gaps {
                    draft.has_lost = gaps.settle(&mut draft).await?;
                }
                let key = sealing::key_of(&mut draft, &self.key_pair().await?).await?;
                sealing::provide(&mut draft, key.as_ref(), key.as_ref()).await?;
                draft.text_key = key;
                Ok(draft)
            };
            let reporting = async {
                loop {
                    tokio::time::sleep(REPORT_INTERVAL).await;
                    report(folder.draft().metadata().map_or(0, |draft| draft.len()).min(total), total);
                }
            };
            tokio::select! {
                draft = making => draft.map_err(|error: Error| if error.is_full() { room::no_room(&folder.0, total + room::MB) } else { error }),
                never = reporting => never,
            }
        })
    }

    pub(crate) async fn hold(&self, writer: Writer, alone: Option<Lock>) -> Result<Held<'_>> {
        let old = match &alone {
            Some(lock) => self.current(lock).await?,
            None => self.current(&self.folder.lock_shared().await?).await?,
        };
        // The draft of one that was killed would count against the room.
        self.folder.sweep_draft(&writer);
        let bytes = room::bytes_in_use(&mut *old.pool.acquire().await?).await?;
        Ok(Held { database: self, old, bytes, alone, writer })
    }
}

impl<'a> Held<'a> {
    /// Also gives what is missing, if the copy had to go round damage.
    pub(crate) async fn copy(self, is_damaged: bool) -> Result<(Draft<'a>, Option<Gaps>)> {
        reached("locked");
        let drafting = Drafting { key: DatabaseKey::generate()?, held: self };
        if !is_damaged {
            let mut connection = drafting.begin().await?;
            let Err(error) = copying::fill(&mut connection).await else {
                return Ok((drafting.finish(connection).await?, None));
            };
            // Dropped, it would close later, and until then hold the draft's room and the old generation's log.
            let _ = connection.close().await;
            if !matches!(error, Error::DamagedDatabase) {
                return Err(error);
            }
        }
        let (connection, gaps) = salvage::copy(&drafting).await?;
        Ok((drafting.finish(connection).await?, Some(gaps)))
    }
}

impl<'a> Drafting<'a> {
    /// Makes an empty draft, and connects to it.
    pub(crate) async fn begin(&self) -> Result<SqliteConnection> {
        let folder = &self.held.database.folder;
        folder.sweep_draft(&self.held.writer);
        copying::create(&folder.draft(), &self.key).await?;
        self.connect().await
    }

    /// A connection to the draft, on which the generation in force is `old`.
    pub(crate) async fn connect(&self) -> Result<SqliteConnection> {
        let Held { database: Database { folder, .. }, old, .. } = &self.held;
        copying::connect(&folder.draft(), &self.key, folder, old).await
    }

    async fn finish(self, mut connection: SqliteConnection) -> Result<Draft<'a>> {
        copying::detach(&mut connection).await?;
        migrations::pending(&mut connection, self.held.database.steps).await?;
        // An export writes triggers straight into the schema, where only a new connection sees them.
        connection.close().await?;
        let connection = connection::open(&self.held.database.folder.draft(), &self.key).await?;
        reached("copied");
        Ok(Draft { connection, key: self.key, has_lost: false, text_key: None, held: self.held })
    }
}

impl Draft<'_> {
    /// Whether damage has cost it something that cannot be made again. The table `losses` says what.
    pub fn has_lost(&self) -> bool {
        self.has_lost
    }

    /// Puts the new generation in force, for the members that it now lists. If the change retired the key pair
    /// that opened the database, `successor` takes its place.
    pub async fn commit(mut self, successor: Option<KeyPair>) -> Result<()> {
        let (database, old) = (self.held.database, self.held.old.clone());
        let folder = &database.folder;
        if self.has_lost {
            salvage::keep_key(&mut self.connection, &old).await?;
        }
        self.connection.execute("PRAGMA journal_mode = WAL").await?;
        self.connection.close().await?;
        fs::File::options().write(true).open(folder.draft())?.sync_all()?;
        reached("changed");

        let mut fresh = connection::open(&folder.draft(), &self.key).await?;
        database::check(&mut fresh).await?;
        let KeyFile { id, label, .. } = KeyFile::read(folder)?;
        let next = KeyFile::describe(holders::all(&mut fresh).await?, &self.key, (id, label, old.number + 1))?;
        fresh.close().await?;
        reached("verified");

        let lock = match self.held.alone.take() {
            Some(lock) => lock,
            None => folder.lock_exclusive().await?,
        };
        folder.carry_notes(old.number, &old.key, &self.key, &lock)?;
        if self.has_lost {
            salvage::keep_file(folder, &old).await?;
        }
        // Nothing below awaits until the key file and this process agree again, so cancelling cannot part them.
        let mut state = database.state.lock().await;
        let unlocked = state.as_mut().ok_or(Error::Closed)?;
        fs::rename(folder.draft(), folder.database(next.generation))?;
        sync_folder(&folder.0);
        reached("placed");
        // No sweep removes a generation that is later than the key file's.
        next.write(folder).inspect_err(|_| _ = fs::remove_file(folder.database(next.generation)))?;
        if let Some(key_pair) = successor {
            unlocked.key_pair = key_pair;
        }
        unlocked.generation = None;
        reached("committed");

        old.close().await;
        folder.sweep(next.generation, &lock);
        reached("swept");
        Ok(())
    }
}

impl Deref for Draft<'_> {
    type Target = SqliteConnection;

    fn deref(&self) -> &SqliteConnection {
        &self.connection
    }
}

impl DerefMut for Draft<'_> {
    fn deref_mut(&mut self) -> &mut SqliteConnection {
        &mut self.connection
    }
}
