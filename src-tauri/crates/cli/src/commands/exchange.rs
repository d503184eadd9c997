//! `carrel conversation export` and `import`, and `carrel workspace export`

use std::path::PathBuf;

use carrel_core::api::*;
use carrel_words::{Parameter, words};
use clap::{Args, Subcommand};

use super::as_in_json;
use crate::client::Client;
use crate::failure::{Failure, Result};
use crate::output::{flags, local_time, table};

#[derive(Args)]
pub struct Target {
    /// markdown, html, docx or json; by default, what the file's extension says, or markdown
    #[arg(long, value_parser = as_in_json::<ExportFormat>)]
    format: Option<ExportFormat>,
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the file if there is one
    #[arg(long)]
    overwrite: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a conversation to a file, or several to a zip file, unencrypted
    Export {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<ConversationId>,
        #[command(flatten)]
        target: Target,
    },
    /// Bring in the zip file, JSON file or folder that ChatGPT, Claude, Open WebUI, Jan or Carrel has exported
    Import {
        path: PathBuf,
        /// List its conversations with their keys, and import nothing
        #[arg(long)]
        preview: bool,
        /// Only the conversation with this key, even if it was erased or moved; it can be given several times
        #[arg(long, value_name = "KEY", conflicts_with = "preview")]
        only: Vec<String>,
    },
}

impl Target {
    fn format(&self) -> ExportFormat {
        let named = || as_in_json(&self.output.extension()?.to_str()?.to_lowercase()).ok();
        self.format.or_else(named).unwrap_or(ExportFormat::Markdown)
    }
    /// Without `conversations`, the whole workspace.
    pub async fn archive(self, client: &Client, conversations: Option<Vec<ConversationId>>) -> Result<()> {
        let request =
            ExportArchive { conversations, format: self.format(), ticket: client.output(self.output, self.overwrite) };
        let exported = client.call_until_interrupted(request).await?;
        client.print(&exported, |Exported { conversations, originals, texts, .. }| {
            format!("Exported. Conversations: {conversations}. Documents: {originals} as originals, {texts} as text.")
        })?;
        let what = Parameter::from_iter(exported.left_out.iter().map(|lost| &lost.what_words));
        if exported.left_out.is_empty() {
            Ok(())
        } else {
            Err(Failure::Incomplete(words!(command_line.left_out, what)))
        }
    }
}

fn offered(preview: &ConversationPreview) -> String {
    let rows = preview.conversations.iter().map(|one| {
        let updated = one.updated_at.map(local_time).unwrap_or_default();
        let notes =
            flags([(one.present, "here already"), (one.grown, "has new turns"), (one.departed, "erased or moved")]);
        [one.key.clone(), updated, one.messages.to_string(), one.title.clone(), notes]
    });
    let listed = table(["key", "updated", "messages", "title", ""], rows, "It has no conversation with any text.");
    if preview.empty == 0 { listed } else { format!("{listed}\n\nEmpty, and left out: {}.", preview.empty) }
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Export { ids, target } => match ids[..] {
                [conversation] => {
                    let (format, ticket) = (target.format(), client.output(target.output, target.overwrite));
                    client.call_until_interrupted(ExportConversation { conversation, format, ticket }).await?;
                    client.done("Exported.")
                }
                _ => target.archive(client, Some(ids)).await,
            },
            Self::Import { path, preview: true, .. } => {
                client.print(&client.call(PreviewConversations { ticket: client.ticket(path) }).await?, offered)
            }
            Self::Import { path, only, .. } => {
                let request =
                    ImportConversations { ticket: client.ticket(path), only: (!only.is_empty()).then_some(only) };
                client.print(&client.call(request).await?, |Imported { imported, grown, skipped }| {
                    format!("Imported: {imported}, of which {grown} had only new turns. Skipped as empty, here already, erased or moved: {skipped}.")
                })
            }
        }
    }
}
