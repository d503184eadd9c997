//! `carrel trash`

use carrel_core::ReceiptText;
use carrel_core::api::*;
use clap::Subcommand;

use crate::client::Client;
use crate::failure::Result;
use crate::output::{confirm, local_time, table};

#[derive(Subcommand)]
pub enum Command {
    /// List what is in it, and when that will be erased
    List,
    /// Put things into it
    Put {
        /// conversation:ID or document:ID
        #[arg(required = true, value_parser = item)]
        items: Vec<Item>,
    },
    /// Take things out of it
    Restore {
        /// conversation:ID or document:ID
        #[arg(required = true, value_parser = item)]
        items: Vec<Item>,
    },
    /// Erase all that is in it for good, and print the receipt
    Empty {
        /// Also erase every member's answers that came from its documents
        #[arg(long)]
        erase_derived: bool,
        #[arg(long)]
        yes: bool,
    },
    /// Print the receipts of your erasures. These hold no titles
    Receipts,
}

pub fn item(text: &str) -> Result<Item, &'static str> {
    let parsed = match text.split_once(':') {
        Some(("conversation", id)) => id.parse().map(Item::Conversation).ok(),
        Some(("document", id)) => id.parse().map(Item::Document).ok(),
        _ => None,
    };
    parsed.ok_or("write conversation:ID or document:ID")
}

pub fn written(item: Item) -> String {
    match item {
        Item::Conversation(id) => format!("conversation:{id}"),
        Item::Document(id) => format!("document:{id}"),
    }
}

pub fn leaving(all: &[Leaving], when: &str, empty: &str) -> String {
    table(
        ["item", when, "name"],
        all.iter().map(|one| [written(one.item), local_time(one.due), one.name.clone()]),
        empty,
    )
}

pub fn print_receipt(client: &Client, receipt: &Receipt) -> Result<()> {
    client.print(receipt, |receipt| ReceiptText(receipt).to_string().trim_end().into())
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::List => {
                client.print(&client.call(ListTrash {}).await?, |all| leaving(all, "erased on", "The Trash is empty."))
            }
            Self::Put { items } => client.perform(TrashItems { items }, "It is in the Trash for 30 days.").await,
            Self::Restore { items } => client.perform(KeepItems { items }, "Restored.").await,
            Self::Empty { erase_derived, yes } => {
                let items: Vec<Item> = client.call(ListTrash {}).await?.into_iter().map(|one| one.item).collect();
                if items.is_empty() {
                    return client.done("The Trash is empty.");
                }
                confirm(yes, &format!("All that is in the Trash ({}) will be erased for good.", items.len()))?;
                print_receipt(client, &client.call(EraseItems { items, erase_derived }).await?)
            }
            Self::Receipts => client.print(&client.call(ListReceipts {}).await?, |all| match all.as_slice() {
                [] => "You have erased nothing.".into(),
                all => {
                    all.iter().map(|one| ReceiptText(one).to_string()).collect::<Vec<_>>().join("\n").trim_end().into()
                }
            }),
        }
    }
}
