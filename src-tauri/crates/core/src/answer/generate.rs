//! Running the model, with the right to every source checked before each piece of its text is shown.

use carrel_access::SourceSet;
use carrel_models::{Finish, Message, Options, Partial, ToolCall, Tools};
use tokio::sync::watch;

use crate::base::api::{Ending, Progress, ToolUse};
use crate::base::error::{Fault, Result};
use crate::base::sentences::draft;
use crate::chat::context::Budget;
use crate::chat::writing::Turn;
use crate::model::aside::relay;
use crate::session::Call;

/// At the usual temperature of 0, asking again would give the same answer.
const LEAST_TEMPERATURE_AGAIN: f32 = 0.7;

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
    pub(super) fn by_no_model(ending: Ending) -> Self {
        Self { text: String::new(), reasoning: String::new(), ending, calls: Vec::new(), used: Vec::new() }
    }
}

pub(super) async fn answer(
    call: &Call,
    turn: &Turn<'_>,
    budget: &Budget,
    messages: &[Message],
    tools: Option<Tools<'_>>,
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
        fault = relay(call, turn.conversation, sources, shown.clone(), show) => return Err(fault),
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
