//! `carrel move`

use std::path::PathBuf;

use carrel_core::ReceiptText;
use carrel_core::Sink;
use carrel_core::api::*;
use clap::Args;

use super::{folder, trash};
use crate::client::Client;
use crate::failure::Result;
use crate::output::{confirm, printable};
use crate::secrets;

#[derive(Args)]
pub struct Command {
    /// conversation:ID or document:ID
    #[arg(value_parser = trash::item)]
    item: Item,
    /// The workspace that it goes to
    #[arg(long, value_name = "NAME")]
    to: String,
    /// Who you are there; by default, its creator
    #[arg(long, value_name = "NAME")]
    to_member: Option<String>,
    /// Read your passphrase there from this file
    #[arg(long, value_name = "FILE")]
    to_passphrase_file: Option<PathBuf>,
    /// The folder there that a document goes to
    #[arg(long, value_name = "A/B")]
    folder: Option<String>,
    /// Also erase every member's answers here that came from the document
    #[arg(long)]
    erase_derived: bool,
    #[arg(long)]
    yes: bool,
}

fn warning(crossing: &Crossing, to: &str) -> String {
    let Crossing { name, messages, withheld, quoted, attachments, revisions } = crossing;
    let lines = [
        (*messages > 0, format!("Messages: {messages}")),
        (*revisions > 0, format!("Revisions: {revisions}, without its rules or the owners of its rows")),
        (!attachments.is_empty(), format!("Attachments: {}", attachments.join(", "))),
        (!quoted.is_empty(), format!("Quotes from: {}", quoted.join(", "))),
        (*withheld > 0, format!("Answers that you cannot read, which are erased without crossing: {withheld}")),
    ];
    let lines: String = lines.iter().filter(|(holds, _)| *holds).map(|(_, line)| format!("  {line}\n")).collect();
    printable(&format!("“{name}” will be copied to {to}, and erased here.\n{lines}"))
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        let Self { item, to: name, to_member: member, to_passphrase_file: file, folder, erase_derived, yes } = self;
        client.unlock().await?;
        let workspace = client.find(Some(&name)).await?;
        let to = match client.unlock_remembered(workspace, member.is_some() || file.is_some()).await? {
            Some(handle) => handle,
            None => {
                let passphrase = secrets::existing(file.as_deref(), "Passphrase of the other workspace")?;
                client.without_session(Unlock { workspace, member, passphrase }).await?
            }
        };
        client.warn_of(to, &printable(&format!("in {name}, "))).await;
        let folder = match folder {
            Some(path) => {
                Some(folder::among(&client.app.call(Some(to), ListFolders {}, Sink::default()).await?, &path)?)
            }
            None => None,
        };
        let mut warning = warning(&client.call(PreviewMove { item, to, folder }).await?, &name);
        if erase_derived && !yes && matches!(item, Item::Document(_)) {
            warning += &format!("{}\n", trash::along(&client.call(PreviewErasure { items: vec![item] }).await?, false));
        }
        confirm(yes, &warning)?;
        let moved = client.call(MoveItem { item, to, folder, erase_derived }).await?;
        client.print(&moved, |moved| {
            format!("It is {} there.\n\n{}", trash::written(moved.item), ReceiptText(&moved.receipt)).trim_end().into()
        })?;
        Ok(client.app.call(Some(to), FinishJobs {}, Sink::default()).await?)
    }
}
