//! One interface to a chat model, wherever it runs.

use std::{fmt, path::PathBuf, sync::Arc};

use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::{Error, Server, ServerFault, ToolCall, Tools, Worker, reasoning::Draft};

/// A chat model.
#[derive(Clone, Debug)]
pub enum Chat {
    /// A GGUF file, run by llama.cpp.
    BuiltIn {
        /// The process that runs it.
        worker: Arc<Worker>,
        /// A model of the catalogue, or the user's own.
        file: PathBuf,
        /// The user's context size in tokens, if they chose one. The model's own limit caps it.
        context: Option<usize>,
    },
    /// An OpenAI-compatible server.
    Server(Server),
}

/// Who speaks in a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Carrel's instructions.
    System,
    /// The person asking.
    User,
    /// The model.
    Assistant,
}

/// One turn of a prompt. `Debug` leaves out the text.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// Who speaks.
    pub role: Role,
    /// Plain text. Control tokens that it spells are neutralised; for a server, those of common models.
    pub text: String,
}

/// How a reply is to be written.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// The reply is cut off here. Reasoning counts.
    pub max_tokens: usize,
    /// At 0 a built-in model is sampled as its publisher says. Without such advice it takes the likeliest token.
    pub temperature: f32,
    /// A side job, such as a title. A built-in model pauses it for any other reply, and keeps
    /// what it has read of the conversation.
    pub aside: bool,
}

/// A reply so far. `Debug` leaves out the text.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Partial {
    /// The answer. It can shrink, when a model reveals that what came first was reasoning.
    pub text: String,
    /// What the model thought before it.
    pub reasoning: String,
}

/// What a model wrote. `Debug` leaves out the text.
#[derive(Clone, PartialEq, Eq)]
pub struct Reply {
    /// The answer, without reasoning or white space around it.
    pub text: String,
    /// What the model thought before it, without tags. Most models leave it empty.
    pub reasoning: String,
    /// Why it ends.
    pub finish: Finish,
    /// How much of the prompt a built-in model had read before. 0 for a server.
    pub cached_tokens: usize,
    /// The tools that it asks for. Only [`Chat::generate_with_tools`] gives any, and then the text may be empty.
    pub calls: Vec<ToolCall>,
}

/// Why a [`Reply`] ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Finish {
    /// The model was done.
    Complete,
    /// It reached `max_tokens` or the end of its context, or a built-in model only repeated itself.
    Length,
}

impl Chat {
    /// How many tokens prompt and reply may take together.
    pub async fn context_tokens(&self) -> Result<usize, Error> {
        match self {
            Self::BuiltIn { worker, file, context } => worker.context_tokens(file, *context).await,
            Self::Server(server) => server.context_tokens().await,
        }
    }

    /// The tokens of each text: exact for a built-in model, and for a server an estimate that follows its counts.
    /// The chat template adds about five for each message, and up to ten for the reply's opening.
    pub async fn count_tokens(&self, texts: &[String]) -> Result<Vec<usize>, Error> {
        match self {
            Self::BuiltIn { worker, file, context } => worker.count_tokens(file, *context, texts).await,
            Self::Server(server) => Ok(server.count_tokens(texts)),
        }
    }

    /// Answers `messages`. After each piece, `shown` holds the whole reply so far.
    /// Dropping the future stops the model.
    pub async fn generate(
        &self,
        messages: &[Message],
        options: Options,
        shown: &watch::Sender<Partial>,
    ) -> Result<Reply, Error> {
        let reply = self.write(messages, None, options, Draft::new(shown)).await?;
        Ok(Reply { calls: Vec::new(), ..reply })
    }

    /// Whether it is worth offering this model tools. A server that does not say is taken to allow them.
    pub async fn can_call_tools(&self) -> Result<bool, Error> {
        match self {
            Self::BuiltIn { worker, file, context } => worker.can_call_tools(file, *context).await,
            Self::Server(server) => server.can_call_tools().await,
        }
    }

    /// Like [`generate`](Self::generate), but the reply may call tools. Neither it nor `shown` holds their syntax.
    ///
    /// A model that takes no tools, or that calls one when it may not, is asked without them. It then gets the
    /// results so far as text before the last question.
    pub async fn generate_with_tools(
        &self,
        messages: &[Message],
        tools: Tools<'_>,
        options: Options,
        shown: &watch::Sender<Partial>,
    ) -> Result<Reply, Error> {
        if self.takes(tools).await? {
            match (self.write(messages, Some(tools), options, Draft::with_calls(shown)).await, self) {
                (Ok(reply), _) if reply.calls.is_empty() && !reply.text.is_empty() => return Ok(reply),
                (Ok(mut reply), _) if tools.may_call && !reply.calls.is_empty() => {
                    tools.complete(&mut reply.calls);
                    return Ok(reply);
                }
                (Ok(_), _) => {}
                (Err(Error::ServerStatus { cause: ServerFault::Rejected, .. }), Self::Server(server)) => {
                    server.note_refusal_of_tools();
                }
                (Err(error), _) => return Err(error),
            }
        }
        match self.write(&tools.in_words(messages), None, options, Draft::with_calls(shown)).await? {
            reply if reply.text.is_empty() && !reply.calls.is_empty() => Err(Error::OnlyCalls),
            reply => Ok(Reply { calls: Vec::new(), ..reply }),
        }
    }

    /// Whether the prompt can and should hold these tools in the model's own form.
    async fn takes(&self, tools: Tools<'_>) -> Result<bool, Error> {
        let is_pointless = tools.offered.is_empty() || !tools.may_call && tools.rounds.is_empty();
        Ok(!is_pointless && self.can_call_tools().await?)
    }

    async fn write(
        &self,
        messages: &[Message],
        tools: Option<Tools<'_>>,
        options: Options,
        draft: Draft<'_>,
    ) -> Result<Reply, Error> {
        // Some servers take a limit of 0 for none.
        if options.max_tokens == 0 {
            return draft.finish(Finish::Length, 0);
        }
        // This also turns NaN into 0.
        let options = Options { temperature: options.temperature.max(0.0), ..options };
        match self {
            Self::BuiltIn { worker, file, context } => {
                worker.generate(file, *context, messages, tools, options, draft).await
            }
            Self::Server(server) => server.generate(messages, tools, options, draft).await,
        }
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Message").field("role", &self.role).finish_non_exhaustive()
    }
}

impl fmt::Debug for Partial {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Partial").finish_non_exhaustive()
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Reply").field("finish", &self.finish).finish_non_exhaustive()
    }
}
