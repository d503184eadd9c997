//! One OS user's computer, empty at first.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use carrel_core::{App, Config, Error, Operation, Sink};
use carrel_vault::{Database, Vault};
use sqlx::{AssertSqlSafe, Executor};
use tempfile::TempDir;

use super::*;

pub const PASSPHRASE: &str = "violet tram harbour";

#[derive(Clone)]
pub struct Lab {
    pub app: App,
    pub echo: Echo,
    pub config: Config,
    root: Arc<TempDir>,
    pub(super) known_keys: Arc<std::sync::Mutex<BTreeSet<seals::TextKey>>>,
}

impl Lab {
    /// Without models, so that search goes by keyword.
    pub async fn new() -> Self {
        Self::start(None).await
    }

    /// With the real embedder and `starter`, which are fetched if they are missing.
    pub async fn with_models() -> Self {
        let usual = || std::env::home_dir().unwrap().join(".cache/carrel-test-models");
        let lab = Self::start(Some(std::env::var_os("CARREL_MODELS").map_or_else(usual, PathBuf::from))).await;
        lab.open(PullModel { name: Some(ModelName::Starter) }).await.unwrap();
        lab
    }

    async fn start(models: Option<PathBuf>) -> Self {
        log::listen();
        let root = tempfile::tempdir().unwrap();
        let mut config = Config::from_env().unwrap();
        config.home = root.path().join("home");
        config.models = models.unwrap_or(root.path().join("models"));
        config.program = env!("CARGO_BIN_EXE_carrel").into();
        config.servers.clear();
        Self {
            app: App::new(config.clone()),
            echo: Echo::start().await,
            config,
            root: Arc::new(root),
            known_keys: Arc::default(),
        }
    }

    /// A second app on the same files, which shares no memory with the first.
    pub fn another_app(&self, change: impl FnOnce(&mut Config)) -> Self {
        let mut config = self.config.clone();
        change(&mut config);
        Self { app: App::new(config.clone()), config, ..self.clone() }
    }

    pub async fn open<O: Operation>(&self, request: O) -> Result<O::Response, Error> {
        self.app.call(None, request, Sink::default()).await
    }

    /// Calls a tool as a program does, over the pass's socket.
    pub async fn use_pass(&self, pass: &IssuedPass, tool: &str, arguments: Value) -> Result<String, (Code, String)> {
        let result = carrel_core::use_pass(&self.config, &pass.token, tool, arguments).await;
        result.map(dump).map_err(|error| (error.code(), error.to_string()))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("files").join(name)
    }

    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    pub fn directory(&self, name: &str) -> PathBuf {
        std::fs::create_dir_all(self.path(name)).unwrap();
        self.path(name)
    }

    /// A workspace that uses the echoing model, and its owner.
    pub async fn workspace(&self, name: &str) -> Person {
        self.workspace_and_key(name).await.0
    }

    pub async fn workspace_and_key(&self, name: &str) -> (Person, Secret) {
        let request = CreateWorkspace { name: name.into(), colour: None, member: None, passphrase: PASSPHRASE.into() };
        let created = self.open(request).await.unwrap();
        let owner = Person::new(self, created.handle).await;
        let choice = ModelChoice::Server { url: self.echo.url(), model: "echo".into(), key: None, consent: false };
        owner.ok(UseModel { choice }).await;
        (owner, created.recovery_key)
    }

    pub async fn unlock(&self, workspace: WorkspaceId, member: &str, passphrase: &str) -> Result<Person, Code> {
        let request = Unlock { workspace, member: Some(member.into()), passphrase: passphrase.into() };
        Ok(Person::new(self, self.open(request).await.map_err(|error| error.code())?).await)
    }

    /// Restores a backup with the owner's passphrase, and unlocks it.
    pub async fn restore(&self, backup: &Path, name: &str) -> Result<Person, Code> {
        let key = BackupKey::Passphrase { member: None, passphrase: PASSPHRASE.into() };
        let request = RestoreWorkspace { ticket: self.app.offer(vec![backup.into()]), name: Some(name.into()), key };
        self.unlock(self.open(request).await.map_err(|error| error.code())?.id, "owner", PASSPHRASE).await
    }

    pub fn folder(&self, workspace: WorkspaceId) -> PathBuf {
        self.config.home.join("workspaces").join(workspace.to_string())
    }

    /// The name and bytes of each file of a workspace.
    pub fn files(&self, workspace: WorkspaceId) -> BTreeMap<String, Vec<u8>> {
        let read = |path: &Path| (path.file_name().unwrap().to_str().unwrap().to_owned(), std::fs::read(path).unwrap());
        std::fs::read_dir(self.folder(workspace)).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
    }

    /// The database as its owner could open it with another program, past every rule.
    pub async fn database(&self, workspace: WorkspaceId) -> Database {
        let vault = Vault::new(self.config.home.join("workspaces"));
        vault.unlock(workspace.to_string().parse().unwrap(), None, &PASSPHRASE.into()).await.unwrap()
    }

    /// Causes a fault that no operation can.
    pub async fn tamper(&self, workspace: WorkspaceId, sql: &str) {
        let database = self.database(workspace).await;
        let mut transaction = database.write().await.unwrap();
        transaction.execute(AssertSqlSafe(sql)).await.unwrap();
        transaction.commit().await.unwrap();
        database.close().await;
    }

    /// The tables in which any column holds `text`, sealed or not, or any column of their twins.
    pub async fn tables_holding(&self, workspace: WorkspaceId, text: &str) -> Vec<String> {
        let (keys, database) = (self.text_keys(workspace).await, self.database(workspace).await);
        let mut transaction = database.read().await.unwrap();
        let sql =
            "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' ORDER BY 1";
        let columns: Vec<(String, String)> = sqlx::query_as(sql).fetch_all(&mut *transaction).await.unwrap();
        let mut tables = Vec::new();
        for (table, column) in columns {
            let value = format!("CAST(\"{column}\" AS BLOB)");
            let sql = format!(
                "SELECT {value} FROM {table} WHERE instr({value}, ?) OR instr({value}, CAST('sealed:' AS BLOB)) = 1"
            );
            let query = sqlx::query_scalar::<_, Vec<u8>>(AssertSqlSafe(sql)).bind(text.as_bytes());
            let found = query.fetch_all(&mut *transaction).await.unwrap();
            let is_held = found.iter().any(|value| holds(&seals::unsealed(value, &keys), text));
            tables.extend(is_held.then(|| table.replace("_twin_", "")));
        }
        drop(transaction);
        database.close().await;
        tables.sort();
        tables.dedup();
        tables
    }
}
