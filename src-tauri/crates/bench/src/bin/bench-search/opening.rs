//! What an unlock costs: the wait for the history, and the time and memory of loading the index.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, process};

use anyhow::{Context, ensure};
use carrel_bench::{Bench, PASSPHRASE, Result, output, percentile};
use carrel_core::api::{DescribeSession, ListConversations, SearchMode};
use serde::{Deserialize, Serialize};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::fill::{Home, READER};
use crate::searching::{search, since};

/// Names a home folder to a copy of this program, which then calls [`report_load`].
pub const LOAD_VARIABLE: &str = "CARREL_BENCH_LOAD";
const UNLOCKS: usize = 15;
/// What the window asks for first.
const CONVERSATIONS_SHOWN: u32 = 200;

/// The median times of an unlock until the history is there, and of opening the member's key, which is one call
/// of Argon2. They take turns.
pub async fn unlock(bench: &Bench, home: &Home) -> Result<(f64, f64)> {
    let (mut unlocks, mut derivations) = (Vec::new(), Vec::new());
    let (vault, id) = home.vault()?;
    for _ in 0..UNLOCKS {
        let started = Instant::now();
        vault.open_slot(id, None, &PASSPHRASE.into()).await?;
        derivations.push(since(started));

        let started = Instant::now();
        let owner = home.unlock(bench, None, true).await?;
        owner.call(DescribeSession {}).await?;
        let list = |archived, limit| owner.call(ListConversations { archived: Some(archived), limit: Some(limit) });
        // The window also asks whether there is an archive to offer.
        let (history, _) = tokio::try_join!(list(false, CONVERSATIONS_SHOWN), list(true, 1))?;
        unlocks.push(since(started));
        ensure!(history.len() == CONVERSATIONS_SHOWN as usize, "the history is short");
        owner.close().await;
        // What the lock has cancelled must not run into the next measurement.
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    Ok((percentile(&unlocks, 50), percentile(&derivations, 50)))
}

/// The reader's first search, which loads the index.
#[derive(Serialize, Deserialize)]
pub struct Load {
    pub milliseconds: f64,
    /// How much the process's resident memory grew, with the allocator's waste and the database's cache.
    pub bytes: f64,
}

/// Measures in a new process, which has no freed memory to use again.
pub fn load(bench: &Bench, home: &Home) -> Result<Load> {
    let printed = output(Command::new(env::current_exe()?).arg(&bench.data).env(LOAD_VARIABLE, &home.folder))?;
    Ok(serde_json::from_str(printed.lines().next().unwrap_or_default())?)
}

pub async fn report_load(bench: &Bench, home: &Home) -> Result<()> {
    let reader = home.unlock(bench, Some(READER), false).await?;
    let (before, started) = (resident_bytes()?, Instant::now());
    // The vectors are loaded for a search by keyword too.
    ensure!(!search(&reader, "cells", SearchMode::Keyword).await?.is_empty(), "nothing was found");
    let load = Load { milliseconds: since(started), bytes: resident_bytes()? - before };
    println!("{}", serde_json::to_string(&load)?);
    reader.close().await;
    Ok(())
}

/// The time of reading the stored terms and vectors that the reader's index is made of, with no check of rights.
pub async fn read_bytes(home: &Home) -> Result<f64> {
    let (database, started, mut bytes) = (home.database().await?, Instant::now(), 0);
    for sql in [
        "SELECT packed FROM parts p CROSS JOIN part_terms ON part_id = p.id WHERE p.id % 2",
        "SELECT packed FROM parts p CROSS JOIN part_vectors ON part_id = p.id WHERE p.id % 2",
    ] {
        let blobs: Vec<Vec<u8>> = sqlx::query_scalar(sql).fetch_all(&mut *database.read().await?).await?;
        bytes += blobs.iter().map(Vec::len).sum::<usize>();
    }
    let milliseconds = since(started);
    ensure!(bytes > 0, "nothing is stored");
    database.close().await;
    Ok(milliseconds)
}

fn resident_bytes() -> Result<f64> {
    let (mut system, id) = (System::new()?, Pid::from_u32(process::id()));
    let wanted = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
    Ok(system.process(id).context("this system does not give a process's memory")?.memory() as f64)
}
