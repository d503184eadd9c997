//! Looks for model servers on this computer.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::timeout;

use super::{Server, Software, probe};

/// A server on this computer lists its models at once. This is for a port that accepts and stays silent.
const PATIENCE: Duration = Duration::from_secs(2);

/// A model server that is running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoundServer {
    /// `Ollama`, `LM Studio`, `llama-server`, `vLLM` or `OpenAI-compatible server`.
    pub software: String,
    /// Its address, as [`Server::new`] takes it.
    pub url: String,
    /// The names of its models, less those that call themselves embedders.
    pub models: Vec<String>,
}

/// The servers at these addresses, in their order. An address that is not on this computer is not asked.
pub async fn find_servers(addresses: &[String]) -> Vec<FoundServer> {
    join_all(addresses.iter().map(|address| find(address))).await.into_iter().flatten().collect()
}

async fn find(address: &str) -> Option<FoundServer> {
    let server = Server::new(address, "any", None).ok().filter(Server::is_local)?;
    let (software, listing) = timeout(PATIENCE, server.identify()).await.ok()?.ok()?;
    let software = match software {
        Software::LlamaServer => "llama-server",
        Software::Vllm => "vLLM",
        Software::LmStudio => "LM Studio",
        Software::Ollama => "Ollama",
        Software::Other if probe::names(listing).next().is_some() => "OpenAI-compatible server",
        Software::Other => return None,
    };
    let models = probe::names(listing).filter(|name| !name.to_lowercase().contains("embed"));
    Some(FoundServer { software: software.into(), url: server.url().into(), models: models.map(Into::into).collect() })
}
