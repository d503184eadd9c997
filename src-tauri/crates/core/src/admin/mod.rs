//! Workspaces and their people, passes, erasure, backups, exchange, and the audit log's readers.

pub(crate) mod audit;
pub(crate) mod backups;
pub(crate) mod damage;
pub(crate) mod doubts;
pub(crate) mod erasure;
pub(crate) mod exchange;
pub(crate) mod guest;
pub(crate) mod keychain;
mod listing;
pub(crate) mod locking;
mod opening;
pub(crate) mod passes;
pub(crate) mod passphrases;
mod pausing;
pub(crate) mod people;
pub(crate) mod places;
pub(crate) mod preferences;
pub(crate) mod visit;
pub(crate) mod workspaces;
