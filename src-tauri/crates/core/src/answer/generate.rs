//! Running the model, with the right to every source checked before each piece of its text is shown.

use std::time::Duration;

use carrel_models::{Finish, Message, Options, Partial, ToolCall, Tools};
use tokio::sync::watch;

use super::sentences::{draft, without_markers};
use super::writing::Turn;
use crate::access::SourceSet;
use crate::api::{ConversationId, Ending, Progress, ToolUse};
use crate::background::PULSE;
use crate::call::Call;
use crate::context::Budget;
use crate::error::{Fault, Result};
use crate::models::Model;

/// A fast model's pieces are shown together, so that it does not cost a check for each token.
const FRAME: Duration = Duration::from_millis(40);
/// At the usual temperature of 0, asking again would give the same answer.
const LEAST_TEMPERATURE_AGAIN: f32 = 0.7;
/// Room for a server's model to think before it does a short job. The built-in ones are told not to.
const TOKENS_TO_THINK: usize = 1024;

pub(super) struct Written {
    pub text: String,
    pub reasoning: String,
    pub ending: Ending,
    /// The tools that it asks for, in place of an answer.
    pub calls: Vec<ToolCall>,
    /// Those that were called on the way.
    pub used: Vec<ToolUse>,
}

impl Written {
    pub(super) fn by_no_model() -> Self {
        Self {
            text: String::new(),
            reasoning: String::new(),
            ending: Ending::Passages,
            calls: Vec::new(),
            used: Vec::new(),
        }
    }
}

pub(super) async fn answer(
    call: &Call,
    turn: &Turn<'_>,
    budget: &Budget,
    (messages, tools): (&[Message], Option<Tools<'_>>),
    sources: SourceSet,
    is_again: bool,
) -> Result<Written> {
    let temperature = budget.model.settings.temperature.max(if is_again { LEAST_TEMPERATURE_AGAIN } else { 0.0 });
    let options = Options { max_tokens: budget.answer, temperature, aside: false };
    let (sender, shown) = watch::channel(Partial::default());
    let show = |Partial { text, reasoning }| turn.show(sources, Progress::Answer { text: draft(&text), reasoning });
    call.read_in(turn.conversation).await?.require_usable(sources).await?;
    let (may_call, mut calls) = (tools.as_ref().is_some_and(|tools| tools.may_call), Vec::new());
    let replying = async {
        match tools {
            Some(tools) => budget.model.chat.generate_with_tools(messages, tools, options, &sender).await,
            None => budget.model.chat.generate(messages, options, &sender).await,
        }
    };
    let (Partial { text, reasoning }, ending) = tokio::select! {
        fault = relay(call, (turn.conversation, sources), shown.clone(), show) => return Err(fault),
        () = turn.stopped.cancelled() => (shown.borrow().clone(), Ending::Stopped),
        reply = replying => {
            let reply = reply?;
            calls.extend(reply.calls.into_iter().filter(|_| may_call));
            call.diagnose("cached_tokens", reply.cached_tokens as f64);
            let ending = if reply.finish == Finish::Length { Ending::Length } else { Ending::Complete };
            (Partial { text: reply.text, reasoning: reply.reasoning }, ending)
        }
    };
    match (text.trim(), ending) {
        ("", Ending::Stopped) => Err(Fault::Cancelled),
        ("", _) if calls.is_empty() => Err(Fault::EmptyReply),
        (text, _) => Ok(Written { text: text.into(), reasoning, ending, calls, used: Vec::new() }),
    }
}

/// Text that nobody watches being written, such as a summary, without the model's reasoning or markers.
pub(crate) async fn aside(
    call: &Call,
    model: &Model,
    (conversation, sources): (ConversationId, SourceSet),
    messages: &[Message],
    max_tokens: usize,
) -> Result<String> {
    call.read_in(conversation).await?.require_usable(sources).await?;
    let (_silent, nothing) = watch::channel(Partial::default());
    tokio::select! {
        fault = relay(call, (conversation, sources), nothing, drop) => Err(fault),
        text = on_own_words(model, messages, max_tokens) => text,
    }
}

/// The same for a prompt that holds nothing but the member's own words.
pub(crate) async fn on_own_words(model: &Model, messages: &[Message], max_tokens: usize) -> Result<String> {
    let write = async |max_tokens| {
        model
            .chat
            .generate(messages, Options { max_tokens, temperature: 0.0, aside: true }, &watch::Sender::default())
            .await
    };
    let reply = match write(max_tokens).await {
        Err(carrel_models::Error::OnlyReasoning) => write(max_tokens + TOKENS_TO_THINK).await?,
        reply => reply?,
    };
    Some(without_markers(&reply.text).0.trim().to_owned()).filter(|text| !text.is_empty()).ok_or(Fault::EmptyReply)
}

/// Shows the text as it grows, until a source is no longer readable. It looks while the model is silent too.
async fn relay(
    call: &Call,
    (conversation, sources): (ConversationId, SourceSet),
    mut written: watch::Receiver<Partial>,
    show: impl Fn(Partial),
) -> Fault {
    loop {
        let grown = matches!(tokio::time::timeout(PULSE, written.changed()).await, Ok(Ok(())));
        let so_far = grown.then(|| written.borrow_and_update().clone());
        let readable = async { call.read_in(conversation).await?.require_readable(sources).await };
        if let Err(fault) = readable.await {
            return fault;
        }
        so_far.map(&show);
        tokio::time::sleep(FRAME).await;
    }
}
