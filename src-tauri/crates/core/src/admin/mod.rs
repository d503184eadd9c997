//! Workspaces and their people, passes, erasure, backups, exchange, and the audit log's readers.

pub(crate) mod audit;
pub(crate) mod backups;
mod circle;
pub(crate) mod damage;
pub(crate) mod doubts;
pub(crate) mod erasure;
pub(crate) mod exchange;
mod failed_unlocks;
pub(crate) mod guest;
pub(crate) mod keychain;
pub(crate) mod linking;
mod listing;
pub(crate) mod locking;
mod opening;
pub(crate) mod own_keys;
pub(crate) mod passes;
pub(crate) mod passphrases;
mod pausing;
pub(crate) mod people;
pub(crate) mod places;
pub(crate) mod preferences;
pub(crate) mod visit;
pub(crate) mod workspaces;
