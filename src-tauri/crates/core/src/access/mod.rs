//! Who may read what. Every right is decided here, in `rights.sql` and `provenance.sql`, and no other module can
//! reach the database.
//!
//! A [`Gate`] keeps the database to itself, and gives out a [`Scope`] for as long as its member's session is
//! live. A scope puts `rights.sql` before each query, so that a table's name means only its permitted rows.
//! This module is public so that these examples can show it, and is no part of Carrel's stable interface.
//!
//! With a scope, a query compiles:
//!
//! ```
//! async fn titles(gate: &carrel_core::access::Gate) -> Option<Vec<(String,)>> {
//!     gate.read().await.ok()?.query("SELECT title FROM conversations").all().await.ok()
//! }
//! ```
//!
//! Without one there is no connection to run it on:
//!
//! ```compile_fail,E0616
//! async fn titles(gate: &carrel_core::access::Gate) -> Option<Vec<(String,)>> {
//!     let mut transaction = gate.database.read().await.ok()?;
//!     sqlx::query_as("SELECT title FROM conversations").fetch_all(&mut *transaction).await.ok()
//! }
//! ```
//!
//! A scope cannot be made into someone else's:
//!
//! ```compile_fail,E0616
//! fn impersonate(scope: &mut carrel_core::access::Scope, other: carrel_core::api::MemberId) {
//!     scope.member = other;
//! }
//! ```
//!
//! And its SQL is written in the source, never put together from a user's text:
//!
//! ```compile_fail,E0521
//! fn query(scope: &mut carrel_core::access::Scope, text: &str) {
//!     scope.query(text);
//! }
//! ```

mod checks;
mod erasing;
mod expiry;
mod founding;
mod gate;
mod maintenance;
mod provenance;
mod recording;
mod repair;
mod scope;
mod temporary;

pub(crate) use checks::{Permitted, Revisions};
pub(crate) use expiry::{DAY, TRASH, WARNING};
pub(crate) use founding::Credentials;
pub use gate::Gate;
pub(crate) use provenance::{PassageKey, SourceSet, WHOLE_PART};
pub(crate) use recording::Record;
pub(crate) use repair::Health;
pub use scope::{Query, Scope};
