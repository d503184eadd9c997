//! How fast the catalogue's models are on this computer. The figures are kept apart from the models, which people copy
//! to other computers.

use std::collections::BTreeMap;
use std::sync::Arc;

use carrel_models::{Chat, Speed, Worker};
use tokio::sync::Mutex;

use crate::base::Sink;
use crate::base::api::{MeasureModel, ModelSpeed};
use crate::base::error::{Fault, Result};
use crate::session::Host;

const FILE: &str = "speeds.json";

/// Two models at once would slow each other down.
#[derive(Default)]
struct Turn(Mutex<()>);

/// By the model's name. What cannot be read has not been measured.
pub(super) async fn measured(host: &Host) -> BTreeMap<String, ModelSpeed> {
    let bytes = tokio::fs::read(host.config.home.join(FILE)).await.unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

pub(crate) async fn measure(host: &Arc<Host>, request: MeasureModel, _: Sink) -> Result<ModelSpeed> {
    let (entry, turn) = (request.name.entry(), host.shared::<Turn>());
    let _turn = turn.0.lock().await;
    let file = host.config.store().chat_model(entry).ok_or(Fault::NotInstalled(entry.as_str()))?;
    let chat = Chat::BuiltIn { worker: Arc::new(Worker::new(host.config.program.clone())), file, context: None };
    let Speed { first_word_seconds, words_per_second } = chat.measure().await?;
    let (speed, mut speeds) = (ModelSpeed { first_word_seconds, words_per_second }, measured(host).await);
    speeds.insert(entry.as_str().into(), speed);
    carrel_access::create_private_folder(&host.config.home)?;
    carrel_access::write_atomically(&host.config.home.join(FILE), &serde_json::to_vec_pretty(&speeds)?)?;
    Ok(speed)
}
