//! The real encoders and `starter`, and a worker to run them. The first run downloads them.

use std::{env, path::PathBuf, sync::Arc};

use carrel_models::{Chat, Error, Message, ModelName, Options, Reply, Role, Store, Worker};
use tokio::sync::{Mutex, MutexGuard, watch};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_carrel-test-worker");

pub struct Models {
    pub worker: Arc<Worker>,
    pub store: Store,
    pub embedder: PathBuf,
    pub starter: PathBuf,
    pub chat: Chat,
    /// Workers that compete for cores slow one another many times over, so tests take turns.
    _turn: MutexGuard<'static, ()>,
}

fn folder() -> PathBuf {
    let default = || env::home_dir().unwrap().join(".cache/carrel-test-models");
    env::var_os("CARREL_MODELS").map_or_else(default, PathBuf::from)
}

pub async fn models() -> Models {
    static TURN: Mutex<()> = Mutex::const_new(());
    let _turn = TURN.lock().await;
    let store = Store::new(folder());
    store.pull(Some(ModelName::Starter), &|_| {}).await.unwrap();
    let worker = Arc::new(Worker::new(PROGRAM.into()));
    let starter = store.chat_model(ModelName::Starter).unwrap();
    let chat = Chat::BuiltIn { worker: worker.clone(), file: starter.clone(), context: None };
    Models { worker, embedder: store.embedder().unwrap(), store, starter, chat, _turn }
}

pub fn user(text: &str) -> Message {
    Message { role: Role::User, text: text.to_owned() }
}

pub fn texts(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

pub fn greedy(max_tokens: usize) -> Options {
    Options { max_tokens, temperature: 0.0, aside: false }
}

pub async fn ask(chat: &Chat, question: &str, max_tokens: usize) -> Result<Reply, Error> {
    chat.generate(&[user(question)], greedy(max_tokens), &watch::Sender::default()).await
}
