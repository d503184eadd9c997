//! The `carrel conversation` commands about what goes into its prompts.

use std::path::PathBuf;

use carrel_core::api::*;
use carrel_words::words;
use clap::Subcommand;

use super::add::Hints;
use super::folder;
use crate::client::Client;
use crate::failure::{Failure, Result};
use crate::output::{source, table, word};

#[derive(Subcommand)]
pub enum Command {
    /// Choose the documents that a conversation draws on; with no option, all
    Sources {
        id: ConversationId,
        #[arg(long, value_name = "A/B")]
        folder: Vec<String>,
        #[arg(long, value_name = "ID")]
        document: Vec<DocumentId>,
        /// Only its attachments
        #[arg(long, conflicts_with_all = ["folder", "document"])]
        none: bool,
    },
    /// Attach files, which only this conversation sees, and which are erased with it
    Attach {
        id: ConversationId,
        #[arg(required = true, value_name = "FILE")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        hints: Hints,
    },
    /// Erase an attachment
    Detach { id: ConversationId, attachment: DocumentId },
    /// Print the summary of a conversation's older turns
    Summary { id: ConversationId },
    /// Show what the model saw when it wrote an answer
    Explain {
        id: ConversationId,
        /// By default, the last answer
        message: Option<MessageId>,
    },
}

fn described(explanation: &Explanation) -> String {
    let rows = explanation.items.iter().map(|item| {
        let state = match (item.omitted, item.standing) {
            (Some(why), _) => format!("left out: {}", word(why)),
            (None, Standing::Current) => String::new(),
            (None, standing) => word(standing),
        };
        let name = item.name.as_ref().map(|name| source(name, item.page) + ": ").unwrap_or_default();
        [word(item.kind), item.tokens.to_string(), state, name + &item.text.chars().take(70).collect::<String>()]
    });
    let Explanation { model, prompt_tokens, context_tokens, .. } = explanation;
    let head = model.as_ref().map_or("There was no model.".into(), |model| {
        format!("{model} read {prompt_tokens} tokens, in a context of {context_tokens}.")
    });
    format!("{head}\n{}", table(["part", "tokens", "", "begins"], rows, ""))
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Sources { id, folder: paths, document: documents, none } => {
                let mut folders = Vec::new();
                for path in &paths {
                    folders.push(folder::find(client, path).await?);
                }
                let is_all = !none && folders.is_empty() && documents.is_empty();
                let sources = Some(if is_all { Sources::All } else { Sources::Chosen { folders, documents } });
                let request =
                    UpdateConversation { conversation: id, title: None, pinned: None, archived: None, sources };
                client.perform(request, "The sources are set.").await
            }
            Self::Attach { id, paths, hints } => {
                let (ticket, password) = (client.app.offer(paths), hints.password()?);
                let outcomes =
                    client.call(AttachFiles { conversation: id, ticket, password, encoding: hints.encoding }).await?;
                client.call(FinishJobs {}).await?;
                client.print(&outcomes, |outcomes| {
                    let rows = outcomes.iter().map(|file| {
                        [
                            file.name.clone(),
                            file.id.map(|id| id.to_string()).or(file.message.clone()).unwrap_or_default(),
                        ]
                    });
                    table(["file", "id"], rows, "")
                })?;
                match outcomes.iter().filter(|file| file.id.is_none()).count() {
                    0 => Ok(()),
                    failed => Err(Failure::Files { failed, total: outcomes.len() }),
                }
            }
            Self::Detach { id, attachment } => {
                client.perform(RemoveAttachment { conversation: id, document: attachment }, "Erased.").await
            }
            Self::Summary { id } => {
                client.print(&client.call(ReadSummary { conversation: id }).await?, |summary| match summary {
                    None => "There is no summary: all of the conversation still fits.".into(),
                    Some(Summary { text, turns, outdated, .. }) => {
                        let notice =
                            if *outdated { " It is out of date, and is rebuilt at the next question." } else { "" };
                        format!("This summary covers {turns} questions.{notice}\n\n{text}")
                    }
                })
            }
            Self::Explain { id, message } => {
                let last = client
                    .call(ShowConversation { conversation: id, limit: Some(1), through: None })
                    .await?
                    .messages
                    .pop();
                let message = message.or(last.map(|last| last.id)).ok_or(Failure::NotFound(words!(noun.answer)))?;
                client.print(&client.call(ExplainAnswer { conversation: id, message }).await?, described)
            }
        }
    }
}
