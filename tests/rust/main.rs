//! Tests across the crates, through core's operations and the `carrel` binary.

mod answers;
mod audit;
mod backups;
mod bait;
mod chat;
mod command_line;
mod context;
#[cfg(target_os = "linux")]
#[path = "../../src-tauri/crates/system/tests/linux/desktop/mod.rs"]
mod desktop;
mod disks;
mod documents;
mod erasure;
mod exchange;
mod first_run;
mod formats;
mod guests;
mod handles;
mod histories;
mod imports;
mod index;
mod key_cost;
mod keychain;
mod kills;
mod leaving;
mod mcp;
mod members;
mod memory;
mod memory_scan;
mod moving;
mod no_lock_in;
mod passes;
mod provenance;
mod races;
mod records;
mod reference;
mod retention;
mod rights;
mod rotation;
mod sources;
mod statements;
mod support;
mod tools;
mod vault;
mod watches;
mod words;
