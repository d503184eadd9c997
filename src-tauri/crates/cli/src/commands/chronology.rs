//! `carrel chronology`

use carrel_core::api::*;
use carrel_words::words;
use clap::Subcommand;

use super::as_in_json;
use super::desk::{self, Common, Folders, Output};
use crate::client::Client;
use crate::failure::{Failure, Result};
use crate::output::flags;

#[derive(Subcommand)]
pub enum Command {
    /// Make a chronology, and print its id
    Create {
        name: String,
        #[command(flatten)]
        folders: Folders,
    },
    /// Print its entries in order, with their keys
    Show { id: DeskId },
    /// Leave the entries with this key out of exports
    Strike {
        id: DeskId,
        key: String,
        /// Bring them back
        #[arg(long)]
        undo: bool,
    },
    /// Write the entries that are not struck out to a file
    Export {
        id: DeskId,
        /// xlsx, csv or docx
        #[arg(long, value_parser = as_in_json::<TableFormat>, default_value = "xlsx")]
        format: TableFormat,
        #[command(flatten)]
        output: Output,
    },
    #[command(flatten)]
    Common(Common),
}

fn in_words(Chronology { title, entries, unread, .. }: &Chronology) -> String {
    let entry = |DatedEntry { key, date, or_date, text, name, page, place, struck, .. }: &DatedEntry| {
        let (other, source) = (
            or_date.as_ref().map(|other| format!(" or {other}")).unwrap_or_default(),
            reference(name, place.as_deref(), *page),
        );
        format!(
            "{date}{other}  {source} ({key}){}\n    {}",
            flags([(*struck, ", struck out")]),
            text.replace('\n', "\n    ")
        )
    };
    let none = entries.is_empty().then(|| "Its documents have no dates.".into());
    let all = [title.clone()]
        .into_iter()
        .chain(entries.iter().map(entry))
        .chain(none)
        .chain(unread.iter().filter_map(Described::notice));
    Vec::from_iter(all).join("\n\n")
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Create { name, folders } => desk::print_id(
                client,
                client.call(CreateChronology { title: name, sources: folders.sources(client).await? }).await?,
            ),
            Self::Show { id } => client.print(&client.call(ShowChronology { chronology: id }).await?, in_words),
            Self::Strike { id, key, undo } => {
                let mut entries = client.call(ShowChronology { chronology: id }).await?.entries;
                entries.retain(|entry| entry.key == key);
                entries.first().ok_or(Failure::NotFound(words!(noun.entry)))?;
                for DatedEntry { document_id, key, .. } in entries {
                    client.call(StrikeEntry { chronology: id, document: document_id, key, struck: !undo }).await?;
                }
                client.done("Saved.")
            }
            Self::Export { id, format, output } => output.export(client, id, format).await,
            Self::Common(command) => command.run(client, DeskKind::Chronology).await,
        }
    }
}
