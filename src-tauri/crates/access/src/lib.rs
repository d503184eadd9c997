//! Who may read what. Every right is decided here, in `rights.sql` and `provenance.sql`, and no crate above this one
//! can reach the database.
//!
//! A [`Gate`] keeps the database to itself, and gives out a [`Scope`] for as long as its member's session is
//! live. A scope puts `rights.sql` before each query, so that a table's name means only its permitted rows.
//!
//! This crate is internal to Carrel: its interface may change in any release.
//!
//! With a scope, a query compiles:
//!
//! ```
//! # use carrel_access::{Gate, sql};
//! async fn titles(gate: &Gate) -> Option<Vec<(String,)>> {
//!     gate.read().await.ok()?.query(sql!("SELECT title FROM conversations WHERE pinned = ?")).bind(true).all().await.ok()
//! }
//! ```
//!
//! Without one there is no connection to run it on:
//!
//! ```compile_fail,E0616
//! async fn titles(gate: &carrel_access::Gate) -> Option<Vec<(String,)>> {
//!     let mut transaction = gate.database.read().await.ok()?;
//!     sqlx::query_as("SELECT title FROM conversations").fetch_all(&mut *transaction).await.ok()
//! }
//! ```
//!
//! A scope cannot be made into someone else's:
//!
//! ```compile_fail,E0616
//! fn impersonate(scope: &mut carrel_access::Scope, other: carrel_access::MemberId) {
//!     scope.member = other;
//! }
//! ```
//!
//! Its SQL is written in the source, never put together from a user's text:
//!
//! ```compile_fail,E0435
//! fn query(scope: &mut carrel_access::Scope, text: &'static str) {
//!     scope.query(carrel_access::sql!(text));
//! }
//! ```
//!
//! And it runs only when each `?` has its value:
//!
//! ```compile_fail,E0599
//! # use carrel_access::{Gate, sql};
//! async fn titles(gate: &Gate) -> Option<Vec<(String,)>> {
//!     gate.read().await.ok()?.query(sql!("SELECT title FROM conversations WHERE pinned = ?")).all().await.ok()
//! }
//! ```
//!
//! [`sql!`] shows what else it refuses.

#[macro_use]
mod values;
#[macro_use]
mod statement;

mod catching_up;
mod checks;
mod clock;
#[cfg(test)]
mod closure;
mod derived;
mod directories;
mod erasing;
mod error;
mod exceptions;
mod expiry;
mod following;
mod founding;
mod gate;
mod keys;
mod leases;
mod likeness;
mod maintenance;
mod origins;
mod provenance;
mod query;
mod readings;
mod recording;
mod repair;
mod repeating;
mod rows;
mod scope;
mod sketches;
mod strays;
mod temporary;
mod terms;
mod views;
mod workspaces;

pub use carrel_vault::{Error as VaultError, KeyPair, Label, Linked, Listing, NewFile, Outlet, Report, Work, no_room};
pub use carrel_vault::{apart, create_private_folder, name_key, write_atomically};
pub use checks::{Permitted, Revisions};
pub use derived::{Loss, Reach};
pub use erasing::{CopyKind, Erased, KnownCopy, Location, Receipt, Twin};
pub use error::Error;
pub use expiry::{DAY, TRASH, WARNING};
pub use founding::{Credentials, Founding};
pub use gate::Gate;
pub use likeness::{Arrival, Doubt};
pub use maintenance::Purged;
pub use origins::{Known, Origin, Way, Whereabouts, path_from_bytes, path_to_bytes};
pub use provenance::{PassageKey, SourceSet};
pub use query::{Query, Row};
pub use recording::{AuditDetails, Decision, Record, Stage};
pub use repair::{BackupSecret, Health, Mend};
pub use scope::Scope;
pub use statement::{Statement, listing, parameters};
pub use terms::{Action, DeskKind, DocumentState, Item, Place, Standing, Target};
pub use values::{ConversationId, DeskId, DocumentId, FolderId, MemberId, MessageId, PassId, Time, WorkspaceId};
pub use workspaces::Workspaces;

type Result<T, E = Error> = std::result::Result<T, E>;
