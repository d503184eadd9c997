//! onnxruntime, as the peer of the encoders.

use std::fs;
use std::process::Command;

use anyhow::Context;
use carrel_bench::{Bench, Result, output};
use serde::Deserialize;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

pub const NAME: &str = "onnxruntime, int8";
const PACKAGES: [&str; 3] = ["onnxruntime==1.32.0", "tokenizers==1.0.1", "huggingface_hub==2.8.0"];

#[derive(Deserialize)]
pub struct Run {
    pub cpu_seconds: f64,
    pub tokens: usize,
}

/// Takes the texts through six layers.
pub async fn run(bench: &Bench, texts: &[String], threads: usize) -> Result<Run> {
    let list = tempfile::NamedTempFile::new()?;
    fs::write(&list, serde_json::to_vec(texts)?)?;
    let mut peer = Command::new(bench.python("onnxruntime", &PACKAGES).await?);
    peer.args(["-c", include_str!("onnx.py")]).arg(list.path()).arg(threads.to_string()).arg(bench.cache.join("hub"));
    Ok(serde_json::from_str(&output(&mut peer)?)?)
}

/// Carrel's side: the time of this process and the workers that it has running.
pub fn cpu_seconds() -> Result<f64> {
    let (mut system, own) = (System::new()?, sysinfo::get_current_pid().ok().context("there is no process id")?);
    system.refresh_processes_specifics(
        ProcessesToUpdate::All,
        true,
        ProcessRefreshKind::nothing().with_cpu().without_tasks(),
    );
    let ours = system.processes().values().filter(|process| process.pid() == own || process.parent() == Some(own));
    Ok(ours.map(|process| process.accumulated_cpu_time()).sum::<u64>() as f64 / 1000.0)
}
