//! What `carrel review`, `carrel note` and `carrel chronology` share.

use std::path::PathBuf;

use carrel_core::api::*;
use carrel_words::words;
use clap::{Args, Subcommand};
use serde_json::json;

use super::{folder, trash};
use crate::client::Client;
use crate::failure::{Failure, Result};
use crate::output::{confirm, flags, local_time, table, word};

#[derive(Subcommand)]
pub enum Common {
    /// List yours, newest first
    List,
    /// Give one another name
    Rename { id: DeskId, name: String },
    /// Erase one for good, and print the receipt
    Delete {
        id: DeskId,
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Args)]
pub struct Folders {
    /// A folder with all below it. It can be given several times. By default, all documents
    #[arg(long = "folder", value_name = "A/B")]
    folders: Vec<String>,
}

#[derive(Args)]
pub struct Output {
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the file if there is one
    #[arg(long)]
    overwrite: bool,
}

impl Folders {
    pub async fn sources(&self, client: &Client) -> Result<Sources> {
        let all = client.call(ListFolders {}).await?;
        let folders = self.folders.iter().map(|path| folder::among(&all, path)).collect::<Result<Vec<_>>>()?;
        Ok(if folders.is_empty() { Sources::All } else { Sources::Chosen { folders, documents: Vec::new() } })
    }
}

impl Output {
    pub async fn export(self, client: &Client, item: DeskId, format: TableFormat) -> Result<()> {
        client
            .call_until_interrupted(ExportDeskItem { item, format, ticket: client.output(self.output, self.overwrite) })
            .await?;
        client.done("Exported. The file is not encrypted.")
    }
}

pub fn print_id(client: &Client, id: impl ToString) -> Result<()> {
    client.print(&json!({ "id": id.to_string() }), |_| id.to_string())
}

/// Words as they stand in a document, whatever its wrapping. It takes the first place that has them.
pub async fn excerpt(client: &Client, document: DocumentId, words: &str) -> Result<Excerpt> {
    let opened = client.call(OpenDocument { version: Version { document, revision: None } }).await?;
    let pattern = Vec::from_iter(words.split_whitespace().map(regex::escape)).join(r"\s+");
    let pattern = regex::Regex::new(&pattern).ok().filter(|_| !pattern.is_empty());
    let stretch = |(sheet, PageText { text, .. }): (u32, &PageText)| {
        let found = pattern.as_ref()?.find(text)?;
        Some(Stretch { sheet, start: text[..found.start()].encode_utf16().count() as u32, text: found.as_str().into() })
    };
    let stretch =
        (0..).zip(&opened.sheets).find_map(stretch).ok_or(Failure::Invalid(words!(command_line.not_in_document)))?;
    Ok(Excerpt { document, stretches: vec![stretch] })
}

impl Common {
    pub async fn run(self, client: &Client, kind: DeskKind) -> Result<()> {
        let mut items = client.call(ListDesk {}).await?;
        items.retain(|item| item.kind == kind);
        let own = |id| items.iter().find(|item| item.id == id).ok_or(Failure::NotFound(words!(noun.desk_item)));
        match self {
            Self::List => client.print(&items, |items| {
                let row = |item: &DeskItem| {
                    [
                        item.id.to_string(),
                        item.title.clone(),
                        local_time(item.updated_at),
                        flags([(item.running, "running")]),
                    ]
                };
                table(["id", "name", "changed", ""], items.iter().map(row), "There are none.")
            }),
            Self::Rename { id, name } => {
                client.perform(UpdateDeskItem { item: own(id)?.id, title: Some(name), sources: None }, "Renamed.").await
            }
            Self::Delete { id, yes } => {
                confirm(yes, &format!("This erases the {} “{}” for good.", word(kind), own(id)?.title))?;
                let items = vec![Item::Conversation(ConversationId(id.0))];
                trash::print_receipt(
                    client,
                    &client.call(EraseItems { items, erase_derived: false, erase_descendants: false }).await?,
                )
            }
        }
    }
}
