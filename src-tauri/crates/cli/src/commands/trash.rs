//! `carrel trash`

use carrel_core::ReceiptText;
use carrel_core::api::*;
use clap::{Args, Subcommand};

use crate::client::Client;
use crate::failure::Result;
use crate::output::{confirm, local_time, printable, table};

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
    /// Erase all that is in it for good, and print the receipt. Its documents take an administrator
    Empty(Erasure),
    /// Say that the clock is right, after a long absence. What came due meanwhile is erased a week later
    ConfirmDate,
    /// Print the receipts of your erasures. These hold no titles
    Receipts,
}

#[derive(Args)]
pub struct Erasure {
    /// Also erase every member's answers, summaries and memories that came from the documents
    #[arg(long)]
    erase_derived: bool,
    /// And those that only followed on these, and repeat nothing of the documents
    #[arg(long, requires = "erase_derived")]
    erase_descendants: bool,
    /// Say what would go with the documents, and erase nothing
    #[arg(long, requires = "erase_derived")]
    preview: bool,
    #[arg(long)]
    yes: bool,
}

fn doomed(heading: &str, Doomed { conversations, memories, others }: &Doomed) -> String {
    let answers = conversations.iter().map(|one| format!("Answers and summaries in “{}”: {}", one.title, one.count));
    let memories = memories.iter().map(|text| format!("The memory “{text}”"));
    let others = (*others > 0).then(|| format!("Answers, summaries and memories of other members: {others}"));
    let lines: String = answers.chain(memories).chain(others).map(|line| format!("\n  {line}")).collect();
    printable(&format!("{heading}{}", if lines.is_empty() { " nothing." } else { &lines }))
}

/// What goes with the documents, in words.
pub fn along(preview: &ErasurePreview, with_descendants: bool) -> String {
    let later = if with_descendants {
        "And of what followed on it:"
    } else {
        "What only followed on it, and stays without --erase-descendants:"
    };
    format!("{}\n{}", doomed("This goes too:", &preview.derived), doomed(later, &preview.descendants))
}

impl Erasure {
    pub async fn run(self, client: &Client, items: Vec<Item>, warning: &str) -> Result<()> {
        let Self { erase_derived, erase_descendants, preview, yes } = self;
        let mut warning = warning.to_owned();
        if erase_derived && (preview || !yes) && items.iter().any(|item| matches!(item, Item::Document(_))) {
            let found = client.call(PreviewErasure { items: items.clone() }).await?;
            if preview {
                return client.print(&found, |found| along(found, erase_descendants));
            }
            warning += &format!("\n{}\n", along(&found, erase_descendants));
        }
        if preview {
            return client.done("There is no document among it.");
        }
        confirm(yes, &warning)?;
        print_receipt(client, &client.call(EraseItems { items, erase_derived, erase_descendants }).await?)
    }
}

pub fn item(text: &str) -> Result<Item, &'static str> {
    let parsed = match text.split_once(':') {
        Some(("conversation" | "review" | "note" | "chronology", id)) => id.parse().map(Item::Conversation).ok(),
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
        all.iter().map(|one| {
            let due =
                if one.awaits_administrator { "when an administrator says so".into() } else { local_time(one.due) };
            [written(one.item), due, one.name.clone()]
        }),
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
            Self::Empty(erasure) => {
                let mut items: Vec<Item> = client.call(ListTrash {}).await?.into_iter().map(|one| one.item).collect();
                if items.is_empty() {
                    return client.done("The Trash is empty.");
                }
                // With nothing but documents, the refusal says why they stay.
                let is_own = |item: &Item| matches!(item, Item::Conversation(_));
                if !client.call(DescribeSession {}).await?.is_admin && items.iter().any(is_own) {
                    items.retain(is_own);
                }
                let warning = format!("What is in the Trash ({}) will be erased for good.", items.len());
                erasure.run(client, items, &warning).await
            }
            Self::ConfirmDate => client.perform(ConfirmDate {}, "What was overdue is erased in 7 days.").await,
            Self::Receipts => client.print(&client.call(ListReceipts {}).await?, |all| match all.as_slice() {
                [] => "You have erased nothing.".into(),
                all => {
                    all.iter().map(|one| ReceiptText(one).to_string()).collect::<Vec<_>>().join("\n").trim_end().into()
                }
            }),
        }
    }
}
