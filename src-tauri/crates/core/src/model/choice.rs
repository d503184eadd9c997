//! The chat model that a workspace uses.

use std::path::{Path, PathBuf};

use carrel_access::{Scope, sql};
use carrel_models::{Chat, Server};
use carrel_words::{Words, words};
use serde::{Deserialize, Serialize};

use super::files::NAMES;
use super::worker::worker;
use super::{lessons, settings};
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::session::Call;

/// The choice as the `workspace` table keeps it.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Setting {
    None,
    Catalogue {
        name: ModelName,
    },
    File {
        path: PathBuf,
    },
    /// One that `forwards` is on this computer, but passes this model's prompts to another.
    Server {
        url: String,
        model: String,
        /// A query reads the setting without it.
        key: Option<Secret>,
        forwards: bool,
    },
}

/// A chat model that is ready for this member.
pub(crate) struct Model {
    pub chat: Chat,
    /// `None` for a user's own file or server.
    pub name: Option<ModelName>,
    /// Its name for people.
    pub label: String,
    pub settings: ChatSettings,
}

impl Model {
    pub(crate) fn is_small(&self) -> bool {
        matches!(self.name, Some(ModelName::Starter | ModelName::Small | ModelName::Qwen))
    }
}

pub(crate) async fn choose(call: &Call, request: UseModel) -> Result<()> {
    call.read().await?.require_admin()?;
    let mut agreed = None;
    let setting = match request.choice {
        ModelChoice::Automatic => None,
        ModelChoice::None => Some(Setting::None),
        ModelChoice::Catalogue { name } => Some(Setting::Catalogue { name }),
        ModelChoice::File { ticket } => {
            let path = std::path::absolute(call.files().redeem_one(ticket)?)?;
            carrel_models::check_gguf(&path)?;
            if path.to_str().is_none() {
                return Err(Fault::Invalid(words!(model.path_not_unicode)));
            }
            Some(Setting::File { path })
        }
        ModelChoice::Server { url, model, key, consent } => {
            let server = Server::new(&url, &model, key.clone().map(|key| key.0))?;
            // A server that is not running yet can still be chosen. Each question asks it again.
            let forwards = server.is_local() && server.forwards().await.unwrap_or(false);
            if forwards || !server.is_local() {
                agreed = Some(consent.then(|| url.clone()).ok_or(Fault::ConsentNeeded)?);
            }
            Some(Setting::Server { url, model, key, forwards })
        }
    };
    let mut scope = call.write().await?;
    scope.require_admin()?;
    if let Some(url) = agreed {
        agree(&mut scope, &url).await?;
    }
    let json = setting.as_ref().map(serde_json::to_string).transpose()?;
    scope.choose_model(json).await?;
    Ok(scope.commit().await?)
}

async fn agree(scope: &mut Scope<'_>, url: &str) -> Result<()> {
    scope.query(sql!("UPDATE members SET consented_server = ? WHERE id = (SELECT id FROM me)")).bind(url).run().await?;
    Ok(())
}

pub(crate) async fn consent(call: &Call, request: ConsentToServer) -> Result<()> {
    let mut scope = call.write().await?;
    agree(&mut scope, &request.url).await?;
    Ok(scope.commit().await?)
}

struct Chosen {
    setting: Setting,
    automatic: bool,
    consented_server: Option<String>,
    settings: ChatSettings,
}

/// The best installed model that fits this computer, or else the least.
async fn automatic(call: &Call) -> Option<ModelName> {
    let mut installed = NAMES.into_iter().filter(|name| call.config().store().chat_model(name.entry()).is_some());
    let mut best = installed.next()?;
    for name in installed {
        if name.entry().fits(carrel_models::computer(&call.config().program).await) {
            best = name;
        }
    }
    Some(best)
}

async fn chosen(call: &Call) -> Result<Chosen> {
    let sql = sql!("SELECT w.chosen_model, m.consented_server FROM workspace w, me JOIN members m ON m.id = me.id");
    let mut scope = call.read().await?;
    let (json, consented_server): (Option<String>, _) = scope.query(sql).one().await?;
    let settings = settings::read(&mut scope).await?;
    let mut setting = match &json {
        Some(json) => serde_json::from_str(json)?,
        None => automatic(call).await.map_or(Setting::None, |name| Setting::Catalogue { name }),
    };
    if let Setting::Server { key, .. } = &mut setting {
        *key = scope.server_key().await?.map(Secret);
    }
    Ok(Chosen { setting, automatic: json.is_none(), consented_server, settings })
}

pub(crate) async fn describe(call: &Call, _: DescribeModel) -> Result<ModelInUse> {
    let Chosen { setting, automatic, consented_server, .. } = chosen(call).await?;
    Ok(match setting {
        Setting::None => ModelInUse::None { automatic },
        Setting::Catalogue { name } => ModelInUse::Catalogue {
            name,
            installed: call.config().store().chat_model(name.entry()).is_some(),
            automatic,
        },
        Setting::File { path } => ModelInUse::File { name: file_name(&path) },
        Setting::Server { url, model, forwards, .. } => {
            let local = Server::new(&url, &model, None)?.is_local() && !forwards;
            ModelInUse::Server { consented: local || consented_server.as_ref() == Some(&url), url, model, local }
        }
    })
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The model that answers this member now; `None` if the workspace uses none.
pub(crate) async fn in_use(call: &Call) -> Result<Option<Model>> {
    let Chosen { setting, consented_server, settings, .. } = chosen(call).await?;
    let context = settings.context_tokens.map(|tokens| tokens as usize);
    let worker = worker(call).await?;
    let built_in = |file| Chat::BuiltIn { worker, file, context };
    let (label, name, chat) = match setting {
        Setting::None => return Ok(None),
        Setting::Catalogue { name } => {
            let file =
                call.config().store().chat_model(name.entry()).ok_or(Fault::NotInstalled(name.entry().as_str()))?;
            (name.entry().as_str().into(), Some(name), built_in(file))
        }
        Setting::File { path } => (file_name(&path), None, built_in(path)),
        Setting::Server { url, model, key, forwards } => {
            let server = Server::new(&url, &model, key.map(|key| key.0))?;
            if forwards || !server.is_local() {
                consented_server.filter(|consented| *consented == url).ok_or(Fault::ConsentNeeded)?;
            } else if server.forwards().await? {
                return Err(Fault::Invalid(words!(model.consent_outdated)));
            }
            (model, None, Chat::Server(lessons::recall(call, server.with_context(context)).await))
        }
    };
    Ok(Some(Model { chat, name, label, settings }))
}

pub(crate) async fn find_servers(call: &Call, _: FindServers) -> Result<Vec<FoundServer>> {
    call.read().await?.require_admin()?;
    let found = carrel_models::find_servers(&call.config().servers).await.into_iter();
    Ok(found.map(|server| FoundServer { software: server.software, url: server.url, models: server.models }).collect())
}

pub(crate) async fn describe_device(call: &Call, _: DescribeDevice) -> Result<Option<Device>> {
    call.read().await?;
    let device = worker(call).await?.device();
    Ok(device.map(|carrel_models::Device { name, gpu, fallback }| Device {
        name,
        gpu,
        fallback: fallback.as_ref().map(Words::to_string),
        fallback_words: fallback,
    }))
}
