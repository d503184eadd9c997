//! Where Carrel keeps things, and how it runs.

use std::path::PathBuf;

use carrel_models::Store;

use super::error::{Error, Fault};

/// Those of Ollama, LM Studio and llama-server.
const USUAL_SERVERS: &str = "http://127.0.0.1:11434,http://127.0.0.1:1234,http://127.0.0.1:8080";

/// Where Carrel keeps things, and how it runs. Begin with [`Config::from_env`], and change what differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The folder of workspaces and preferences.
    pub home: PathBuf,
    /// The folder of downloaded models.
    pub models: PathBuf,
    /// A program whose `main` begins with [`serve_if_child`](crate::serve_if_child).
    pub program: PathBuf,
    /// Each session runs its jobs and sends events unasked, as a window needs.
    #[doc(hidden)]
    pub background: bool,
    /// One person at a time is signed in, and confirms that they have saved a recovery key.
    #[doc(hidden)]
    pub is_window: bool,
    /// Only the benchmark and the control of a test do without.
    #[doc(hidden)]
    pub checks_likeness: bool,
    /// Where to look for model servers, when the user asks.
    #[doc(hidden)]
    pub servers: Vec<String>,
}

impl Config {
    /// The OS user's data folder, the usual servers and this program, unless `CARREL_HOME`, `CARREL_MODELS` or
    /// `CARREL_FIND_SERVERS` say otherwise.
    pub fn from_env() -> Result<Self, Error> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let home = variable("CARREL_HOME").or_else(|| Some(dirs::data_local_dir()?.join("carrel")));
        let home = home.ok_or(Fault::NoHome)?;
        let models = variable("CARREL_MODELS").unwrap_or_else(|| home.join("models"));
        let servers = std::env::var("CARREL_FIND_SERVERS").unwrap_or(USUAL_SERVERS.into());
        let servers = servers.split(',').map(|address| address.trim().into()).collect();
        let program = std::env::current_exe().map_err(Fault::Io)?;
        Ok(Self { home, models, program, background: false, is_window: false, checks_likeness: true, servers })
    }

    pub(crate) fn store(&self) -> Store {
        Store::new(self.models.clone())
    }
}
