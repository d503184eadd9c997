//! A workspace on disk: its key file and its encrypted database.
//!
//! A passphrase opens a member's private key, which opens the database key, which opens the database.
//! In there, a member's own text is sealed under a key that comes from their private key.
//! `docs/data.md` describes the files.
//!
//! This crate is internal to Carrel: its interface may change in any release.

// The age crate prefers its post-quantum keys, but the `age` tool that distributions ship opens only X25519,
// and users must be able to open their data with it.
#![expect(deprecated)]

mod backup;
mod blank_pages;
mod connection;
mod copying;
mod database;
mod database_key;
mod deletion;
mod error;
mod exit;
mod failed_unlocks;
mod folder;
mod holders;
mod key_file;
mod key_pair;
mod links;
mod migrations;
mod new_file;
mod notes;
mod presence;
mod room;
mod rotation;
mod salvage;
mod sealing;
mod staging;
mod upkeep;
mod vault;
mod wiping;
mod writer;

pub use backup::Backup;
pub use connection::vouch;
pub use database::{Database, Transaction};
pub use deletion::Deletion;
pub use error::Error;
pub use folder::create_private_folder;
pub use key_file::{Label, name_key};
pub use key_pair::{KeyPair, SealedKey};
pub use links::Linked;
pub use new_file::{NewFile, Outlet, write_atomically};
pub use notes::Note;
pub use presence::Presence;
pub use room::{free_space, no_room};
pub use rotation::{Draft, Report};
pub use staging::NewWorkspace;
pub use vault::{Listing, Vault};
pub use wiping::apart;
pub use writer::Work;

type Result<T, E = Error> = std::result::Result<T, E>;

/// Large work that seldom runs, and would otherwise be part of the size of every future that may call it.
pub type Boxed<'a, T> = std::pin::Pin<Box<dyn Future<Output = T> + Send + 'a>>;

fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(std::io::Error::other)?;
    Ok(bytes)
}

/// Runs slow or blocking work off the async threads.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(std::io::Error::other)?
}
