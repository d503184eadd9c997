//! `carrel ask`

use std::io::Write;

use carrel_core::api::*;
use carrel_core::{Operation, Sink};
use clap::Args;
use tokio::sync::mpsc;

use super::conversation::{remarks, written};
use super::memory::how_to_save;
use crate::client::Client;
use crate::failure::Result;
use crate::output::{self, printable};
use crate::progress::Bar;

#[derive(Args)]
pub struct Command {
    #[arg(required_unless_present_any = ["stdin", "retry"])]
    question: Option<String>,
    /// Go on with this conversation instead of starting one
    #[arg(long, value_name = "ID")]
    conversation: Option<ConversationId>,
    /// Take a question from each line of standard input, each in a new conversation unless one is named
    #[arg(long, conflicts_with_all = ["question", "retry", "edit"])]
    stdin: bool,
    /// Answer the conversation's last question again
    #[arg(long, requires = "conversation", conflicts_with = "question")]
    retry: bool,
    /// Ask this in place of an earlier question, on a new branch
    #[arg(long, value_name = "MESSAGE", requires = "conversation", conflicts_with = "retry")]
    edit: Option<MessageId>,
    /// Have the model read the whole of this document or attachment
    #[arg(long, value_name = "ID", conflicts_with = "retry")]
    read_all: Option<DocumentId>,
    /// Search only this document, whichever the question names. It may be given several times
    #[arg(long, value_name = "ID", conflicts_with = "retry")]
    document: Vec<DocumentId>,
    /// Search all documents, whichever the question or the turn before names
    #[arg(long, conflicts_with_all = ["retry", "document"])]
    everywhere: bool,
    /// Store no text of the question or the answer
    #[arg(long, conflicts_with = "conversation")]
    temporary: bool,
    /// Say on standard error which processor or GPU has run the built-in model
    #[arg(long, conflicts_with = "retry")]
    device: bool,
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        if let Some(conversation) = self.conversation.filter(|_| self.retry) {
            let answered =
                answer(client, RetryAnswer { conversation, message: None }, Some(conversation), false).await?;
            return wind_up(client, answered).await;
        }
        let documents = (self.everywhere || !self.document.is_empty()).then_some(self.document);
        let ask = async |question| {
            let conversation = match self.temporary {
                true => Some(client.call(CreateConversation { temporary: true }).await?),
                false => self.conversation,
            };
            let request = Ask {
                question,
                conversation,
                replaces: self.edit,
                read_all: self.read_all,
                documents: documents.clone(),
                selection: None,
            };
            let answered = answer(client, request, None, self.stdin || self.temporary).await?;
            if self.device
                && let Some(device) = client.call(DescribeDevice {}).await?
            {
                eprintln!("The model ran on {}.", device.name);
                if let Some(why) = device.fallback {
                    eprintln!("{why}");
                }
            }
            if self.temporary { Ok(()) } else { wind_up(client, answered).await }
        };
        client.each_input(self.question, ask).await
    }
}

/// Runs the jobs that an answer has caused, and says how to go on.
async fn wind_up(client: &Client, conversation: ConversationId) -> Result<()> {
    client.call(FinishTurn { conversation }).await?;
    if client.options.json {
        return Ok(());
    }
    let shown = client.call(ShowConversation { conversation, limit: Some(2), through: None }).await?;
    let is_new = |memory: &&Memory| {
        memory.origin.as_ref().map(|origin| origin.message) == shown.messages.first().map(|question| question.id)
    };
    for memory in shown.proposals.iter().filter(is_new) {
        output::line(&format!("Remember “{}”? {}", memory.text, how_to_save(memory.id, memory.corrects.as_ref())))?;
    }
    output::line(&format!("To follow up: carrel ask --conversation {conversation} QUESTION\n"))
}

/// Streams one answer. Ctrl-C stops it and keeps what was written, unless it is to end the `whole_run`. `asked_in` is
/// known once the question is stored.
async fn answer(
    client: &Client,
    request: impl Operation<Response = Answer>,
    mut asked_in: Option<ConversationId>,
    whole_run: bool,
) -> Result<ConversationId> {
    if client.options.json {
        let answer = client.call(request).await?;
        return output::json(&answer).map(|()| answer.conversation_id);
    }
    client.unlock().await?;
    let (sender, mut progress) = mpsc::unbounded_channel();
    let answering = client.call_with(request, Sink::new(move |news| drop(sender.send(news))));
    let mut shown = String::new();
    let showing = async {
        let mut bar = Some(Bar::new(false));
        loop {
            tokio::select! {
                news = progress.recv() => match news {
                    Some(Progress::Asked { conversation }) => asked_in = Some(conversation),
                    Some(Progress::Answer { text, .. }) => {
                        bar = None;
                        extend(&mut shown, printable(&text))?;
                    }
                    Some(news) => bar.iter().for_each(|bar| bar.show(news.clone())),
                    None => return Ok(()),
                },
                Ok(()) = tokio::signal::ctrl_c(), if asked_in.is_some() && !whole_run => {
                    if let Some(conversation) = asked_in {
                        client.call(StopAnswer { conversation }).await?;
                    }
                }
            }
        }
    };
    let (result, showed): (Result<Answer>, Result<()>) = tokio::join!(answering, showing);
    showed?;
    if let Ok(Answer { message, .. }) = &result {
        extend(&mut shown, printable(&written(message)))?;
    }
    if !shown.is_empty() {
        output::line("")?;
    }
    let Answer { conversation_id, message, .. } = result.inspect_err(|failure| {
        if let Some(id) =
            asked_in.filter(|_| !whole_run && !matches!(failure.code(), Code::InvalidInput | Code::NotFound))
        {
            eprintln!("The question is kept. To try again: carrel ask --retry --conversation {id}");
        }
    })?;
    output::line(&remarks(&message)).map(|()| conversation_id)
}

/// Prints what `text` adds to what is shown, or all of it afresh if the model has taken something back.
fn extend(shown: &mut String, text: String) -> Result<()> {
    let mut out = std::io::stdout();
    match text.strip_prefix(shown.as_str()) {
        Some(rest) => write!(out, "{rest}")?,
        None => write!(out, "\n\n{text}")?,
    }
    *shown = text;
    Ok(out.flush()?)
}
