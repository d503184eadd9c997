//! Every operation's request and response. The window's TypeScript types are generated from these.

/// Declares types that cross to a front end, with the derives that all of them share.
macro_rules! data {
    ($($(#[$meta:meta])* pub $kind:ident $name:ident { $($body:tt)* })*) => {$(
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize, ts_rs::TS)]
        #[serde(rename_all = "snake_case")]
        #[allow(missing_docs, reason = "a field is documented where its name does not say it all")]
        $(#[$meta])*
        pub $kind $name { $($body)* }
    )*};
}

mod activity;
mod backups;
mod context;
mod conversations;
mod documents;
mod erasure;
mod exchange;
mod imports;
mod locking;
mod memory;
mod models;
mod passes;
mod people;
mod records;
mod signals;
mod values;
mod workspaces;

pub use activity::*;
pub use backups::*;
pub use context::*;
pub use conversations::*;
pub use documents::*;
pub use erasure::*;
pub use exchange::*;
pub use imports::*;
pub use locking::*;
pub use memory::*;
pub use models::*;
pub use passes::*;
pub use people::*;
pub use records::*;
pub use signals::*;
pub use values::*;
pub use workspaces::*;
