//! A model on a server: Ollama, or one with OpenAI's chat API, such as llama-server, vLLM or LM Studio.

mod address;
mod estimate;
mod find;
mod habits;
mod lessons;
mod messages;
mod ollama;
mod openai;
mod probe;
mod route;
mod transport;

use std::{
    fmt,
    sync::Arc,
    time::{Duration, Instant},
};

pub use find::{FoundServer, find_servers};
pub use lessons::Lessons;
use reqwest::{
    Client, Method, RequestBuilder,
    header::{AUTHORIZATION, HeaderValue},
    redirect,
};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::{OnceCell, watch};
use url::Url;

use self::{
    estimate::Estimate,
    lessons::Remarks,
    probe::{Findings, Software},
};
use crate::{ConnectionFault, Error, Message, Options, Reply, Tools, http, reasoning::Draft};

/// A server without a GPU can take minutes to load its model and read a prompt.
const PATIENCE: Duration = Duration::from_secs(300);

/// A model on a server. `Debug` leaves out the key.
///
/// It and its clones ask the server about itself once. A server can be restarted with other settings, so make a new
/// one for each question, and hand it the [`Lessons`] of the last.
#[derive(Clone)]
pub struct Server {
    /// Ends in a slash.
    base: Url,
    model: String,
    chosen_context: Option<usize>,
    authorization: Option<HeaderValue>,
    patience: Duration,
    client: Arc<OnceCell<Client>>,
    findings: Arc<Findings>,
    lessons: Lessons,
}

impl Server {
    /// Checks the settings without opening a connection. A `url` without a path gets `/v1`.
    pub fn new(url: &str, model: &str, key: Option<SecretString>) -> Result<Self, Error> {
        Self::with_patience(url, model, key, PATIENCE)
    }

    fn with_patience(url: &str, model: &str, key: Option<SecretString>, patience: Duration) -> Result<Self, Error> {
        let base = address::parse(url).ok_or(Error::ServerAddress)?;
        let model = model.trim().to_owned();
        if model.is_empty() {
            return Err(Error::ServerModelName);
        }
        let mut authorization = None;
        if let Some(key) = key.as_ref().map(|key| key.expose_secret().trim()).filter(|key| !key.is_empty()) {
            let bearer = SecretString::from(["Bearer ", key].concat());
            let value = HeaderValue::from_str(bearer.expose_secret()).ok();
            let mut value = value.filter(|_| key.is_ascii()).ok_or(Error::ServerKey)?;
            value.set_sensitive(true);
            authorization = Some(value);
        }
        Ok(Self {
            base,
            model,
            chosen_context: None,
            authorization,
            patience,
            client: Arc::default(),
            findings: Arc::default(),
            lessons: Lessons::default(),
        })
    }

    /// Sets the user's context size in tokens. What the server reports caps it.
    pub fn with_context(self, tokens: Option<usize>) -> Self {
        Self { chosen_context: tokens.filter(|&tokens| tokens > 0), ..self }
    }

    /// Starts from what has been learnt of this model at this address, and adds to it.
    pub fn with_lessons(self, lessons: Lessons) -> Self {
        Self { lessons, ..self }
    }

    /// Whether the address is this computer's. What the server does with a prompt cannot be known.
    pub fn is_local(&self) -> bool {
        http::is_local(&self.base)
    }

    /// The address in its usual form, such as `http://localhost:8080/v1`.
    pub fn url(&self) -> &str {
        self.base.as_str().trim_end_matches('/')
    }

    /// The model's name on the server.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// Whether this is Ollama, and it passes this model's prompts on to another host.
    pub async fn forwards(&self) -> Result<bool, Error> {
        Ok(self.identify().await?.0 == Software::Ollama && ollama::forwards(self).await?)
    }

    pub(crate) async fn generate(
        &self,
        messages: &[Message],
        tools: Option<Tools<'_>>,
        options: Options,
        draft: Draft<'_>,
    ) -> Result<Reply, Error> {
        let software = self.identify().await?.0;
        let rounds = tools.map(|tools| tools.rounds).unwrap_or_default();
        let written = messages::write(messages, rounds, &self.findings.signed(), software);
        let (pieces, mut remarks) = (draft.pieces(), Remarks::default());
        let replying = async {
            match software {
                Software::Ollama => ollama::generate(self, written, tools, options, draft, &mut remarks).await,
                _ => openai::generate(self, software, written, tools, options, draft, &mut remarks).await,
            }
        };
        let reply = tokio::select! {
            biased;
            reply = replying => reply,
            error = self.lose_patience(pieces, options.max_tokens) => Err(error),
        };

        let prompt = Estimate::of_prompt(messages, tools);
        // Some servers leave tools that may not be called out of the prompt.
        if let Some(tokens) = remarks.prompt_tokens.filter(|_| tools.is_none_or(|tools| tools.may_call)) {
            self.note_count(prompt, tokens);
        }
        if reply.as_ref().is_ok_and(|reply| !reply.calls.is_empty()) {
            self.findings.signed().insert(rounds.len(), remarks.signatures);
        }
        if reply.as_ref().is_err_and(Error::exceeds_context) {
            self.note_overflow(prompt, options.max_tokens, remarks.context_tokens).await?;
        }
        reply
    }

    /// Ends the wait for a server that keeps its connection alive and sends no text, or that drips text past its limit.
    async fn lose_patience(&self, mut pieces: watch::Receiver<usize>, max_tokens: usize) -> Error {
        let started = Instant::now();
        while let Ok(Ok(())) = tokio::time::timeout(self.patience, pieces.changed()).await {
            if *pieces.borrow() > 2 * max_tokens && started.elapsed() > self.patience {
                return Error::EndlessReply;
            }
        }
        Error::ServerConnection(ConnectionFault::TimedOut)
    }

    async fn request(&self, method: Method, path: &str) -> Result<RequestBuilder, Error> {
        let address = self.base.join(path).expect("a relative path joins any HTTP address");
        let request = self.client().await?.request(method, address);
        Ok(self.authorization.iter().fold(request, |request, key| request.header(AUTHORIZATION, key)))
    }

    /// Building a client loads the root certificates, which is slow. It holds no key and no connection, so all servers
    /// on this computer share one. Others get their own, which follows the system's proxy as it is set now.
    async fn client(&self) -> Result<&Client, Error> {
        static LOCAL: OnceCell<Client> = OnceCell::const_new();
        let kept = if self.is_local() && self.patience == PATIENCE { &LOCAL } else { &*self.client };
        kept.get_or_try_init(|| self.new_client()).await
    }

    async fn new_client(&self) -> Result<Client, Error> {
        // Consent is for one address, so no redirect is followed, from a remote server either.
        // No connection is kept: servers drop idle ones within seconds, which would fail a question.
        let client =
            http::client_for(&self.base, self.patience).redirect(redirect::Policy::none()).pool_max_idle_per_host(0);
        let client = route::direct_unless_public(client, &self.base, route::resolve(&self.base)).await;
        client.build().map_err(|error| Error::ServerConnection((&error).into()))
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Server").field("url", &self.url()).field("model", &self.model).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
