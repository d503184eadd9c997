//! Having the chat model write something other than an answer, and watching the sources of whatever it writes.

use std::ops::RangeInclusive;
use std::time::Duration;

use carrel_access::SourceSet;
use carrel_models::{Message, Options, Partial};
use tokio::sync::watch;

use super::choice::Model;
use crate::base::api::ConversationId;
use crate::base::error::{Fault, Result};
use crate::base::sentences::without_markers;
use crate::session::{Call, PULSE};

/// A fast model's pieces are shown together, so that it does not cost a check for each token.
const FRAME: Duration = Duration::from_millis(40);
/// Room for a model that cannot be told not to think before a short job: a quarter of its context, within these bounds.
const TOKENS_TO_THINK: RangeInclusive<usize> = 1024..=8192;

/// Text that nobody watches being written, such as a summary, without the model's reasoning or markers.
pub(crate) async fn write(
    call: &Call,
    model: &Model,
    conversation: ConversationId,
    sources: SourceSet,
    messages: &[Message],
    max_tokens: usize,
) -> Result<String> {
    call.read_in(conversation).await?.require_usable(sources).await?;
    let (_silent, nothing) = watch::channel(Partial::default());
    tokio::select! {
        fault = relay(call, conversation, sources, nothing, drop) => Err(fault),
        text = on_own_words(model, messages, max_tokens) => text,
    }
}

/// The same for a prompt that holds nothing but the member's own words, or whose caller checks the sources itself.
pub(crate) async fn on_own_words(model: &Model, messages: &[Message], max_tokens: usize) -> Result<String> {
    let write = async |max_tokens| {
        model
            .chat
            .generate(messages, Options { max_tokens, temperature: 0.0, aside: true }, &watch::Sender::default())
            .await
    };
    let reply = match write(max_tokens).await {
        Err(carrel_models::Error::OnlyReasoning) => {
            let room = model.chat.context_tokens().await? / 4;
            write(max_tokens + room.clamp(*TOKENS_TO_THINK.start(), *TOKENS_TO_THINK.end())).await?
        }
        reply => reply?,
    };
    Some(without_markers(&reply.text).trim().to_owned()).filter(|text| !text.is_empty()).ok_or(Fault::EmptyReply)
}

/// Shows the text as it grows, until a source is no longer readable. It looks while the model is silent too.
pub(crate) async fn relay(
    call: &Call,
    conversation: ConversationId,
    sources: SourceSet,
    mut written: watch::Receiver<Partial>,
    show: impl Fn(Partial),
) -> Fault {
    loop {
        let grown = matches!(tokio::time::timeout(PULSE, written.changed()).await, Ok(Ok(())));
        let so_far = grown.then(|| written.borrow_and_update().clone());
        let readable = async { Ok(call.read_in(conversation).await?.require_readable(sources).await?) };
        if let Err(fault) = readable.await {
            return fault;
        }
        so_far.map(&show);
        tokio::time::sleep(FRAME).await;
    }
}
