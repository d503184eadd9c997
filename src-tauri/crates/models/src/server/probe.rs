//! Asks a server what it is, how much context its model has, and whether that can call tools.

use std::{
    collections::BTreeMap,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use reqwest::Method;
use serde_json::Value;
use tokio::sync::OnceCell;

use super::{Server, messages::Signatures, ollama, transport};
use crate::Error;

/// For a server that lists none. Hardly a hosted model has less, and one that has says so when it refuses a prompt.
const DEFAULT_CONTEXT_TOKENS: usize = 32_768;
/// LM Studio loads a model on demand with a size of its own choosing, and cuts what does not fit.
const UNLOADED_CONTEXT_TOKENS: usize = 4096;
pub(super) const TIMEOUT: Duration = Duration::from_secs(30);

/// Where servers put a model's context in their list.
const CONTEXT_FIELDS: [&str; 5] =
    ["/max_model_len", "/context_length", "/context_window", "/max_context_length", "/meta/n_ctx"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Software {
    LlamaServer,
    Vllm,
    LmStudio,
    Ollama,
    Other,
}

/// What a server has said. A failure to ask is not kept.
#[derive(Default)]
pub(super) struct Findings {
    identity: OnceCell<(Software, Value)>,
    details: OnceCell<Value>,
    refuses_tools: AtomicBool,
    signed: Mutex<BTreeMap<usize, Signatures>>,
}

impl Findings {
    /// The signatures of this question's rounds, by their number.
    pub fn signed(&self) -> MutexGuard<'_, BTreeMap<usize, Signatures>> {
        self.signed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Server {
    /// The software, and its list of models.
    pub(super) async fn identify(&self) -> Result<(Software, &Value), Error> {
        let (software, listing) = self.findings.identity.get_or_try_init(|| self.ask_identity()).await?;
        Ok((*software, listing))
    }

    /// The page on which this software says more about its model, or null.
    pub(super) async fn details(&self) -> Result<&Value, Error> {
        let ask = async {
            match self.identify().await?.0 {
                Software::Ollama => ollama::show(self).await,
                Software::LlamaServer => self.look_up("../props").await,
                Software::LmStudio => self.look_up("../api/v0/models").await,
                Software::Vllm | Software::Other => Ok(Value::Null),
            }
        };
        self.findings.details.get_or_try_init(|| ask).await
    }

    async fn ask_identity(&self) -> Result<(Software, Value), Error> {
        let listing = self.look_up("models").await?;
        let software = match listing["data"][0]["owned_by"].as_str() {
            Some("llamacpp") => Software::LlamaServer,
            Some("vllm") => Software::Vllm,
            Some("organization_owner") => Software::LmStudio,
            // All of Ollama's names have a tag. The test spares other servers a request for a page they lack.
            _ if listing.get("data").is_some()
                && names(&listing).all(|name| name.contains(':'))
                && self.look_up("../api/tags").await?["models"].is_array() =>
            {
                Software::Ollama
            }
            _ => Software::Other,
        };
        Ok((software, listing))
    }

    /// The context by what the server reports and the user has chosen.
    pub(super) async fn assumed_context(&self) -> Result<usize, Error> {
        let (software, listing) = self.identify().await?;
        let entry = match entries(listing) {
            // llama-server with one model answers to any name.
            [only] if software == Software::LlamaServer => only,
            _ => self.entry(listing),
        };
        let listed = CONTEXT_FIELDS.iter().find_map(|field| tokens(entry.pointer(field)?));
        let reported = match (listed, software) {
            (_, Software::Ollama) => return ollama::context_tokens(self).await,
            (None, Software::LlamaServer) => tokens(&self.details().await?["default_generation_settings"]["n_ctx"]),
            (_, Software::LmStudio) => {
                let entry = self.entry(self.details().await?);
                let unloaded = tokens(&entry["max_context_length"]).map(|most| most.min(UNLOADED_CONTEXT_TOKENS));
                tokens(&entry["loaded_context_length"])
                    .or(unloaded)
                    .or(self.chosen_context)
                    .or(Some(UNLOADED_CONTEXT_TOKENS))
            }
            _ => listed,
        };
        Ok(reported.into_iter().chain(self.chosen_context).min().unwrap_or(DEFAULT_CONTEXT_TOKENS))
    }

    pub(crate) async fn can_call_tools(&self) -> Result<bool, Error> {
        let ((software, listing), details) = (self.identify().await?, self.details().await?);
        let lists = |list: &Value, word: &str| list.as_array().map(|list| list.iter().any(|entry| entry == word));
        let reported = match software {
            Software::Ollama => lists(&details["capabilities"], "tools"),
            Software::LlamaServer => {
                let flag = |name| details["chat_template_caps"][name].as_bool();
                ["supports_tools", "supports_tool_calls"].into_iter().filter_map(flag).min()
            }
            Software::LmStudio => lists(&self.entry(details)["capabilities"], "tool_use"),
            Software::Vllm | Software::Other => lists(&self.entry(listing)["supported_parameters"], "tools"),
        };
        Ok(reported.unwrap_or(true) && !self.findings.refuses_tools.load(Ordering::Relaxed))
    }

    pub(crate) fn note_refusal_of_tools(&self) {
        self.findings.refuses_tools.store(true, Ordering::Relaxed);
    }

    /// This model's entry, or null.
    fn entry<'a>(&self, listing: &'a Value) -> &'a Value {
        entries(listing).iter().find(|entry| entry["id"] == self.model).unwrap_or(&Value::Null)
    }

    /// Null if the server has no such page: it may still be able to chat. A server that stays busy is an error,
    /// as it must not be taken for one that needs no precautions.
    async fn look_up(&self, path: &str) -> Result<Value, Error> {
        let request = self.request(Method::GET, path).await?.timeout(TIMEOUT);
        match transport::send(request).await? {
            Ok(response) => Ok(serde_json::from_slice(&transport::body(response).await?).unwrap_or_default()),
            Err(_) => Ok(Value::Null),
        }
    }
}

fn entries(listing: &Value) -> &[Value] {
    listing["data"].as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn names(listing: &Value) -> impl Iterator<Item = &str> {
    entries(listing).iter().filter_map(|entry| entry["id"].as_str())
}

pub(super) fn tokens(value: &Value) -> Option<usize> {
    value.as_u64().filter(|&tokens| tokens > 0)?.try_into().ok()
}
