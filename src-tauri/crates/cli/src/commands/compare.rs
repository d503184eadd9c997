//! `carrel document compare`

use std::path::PathBuf;

use carrel_core::api::*;
use clap::Args;

use crate::client::Client;
use crate::failure::Result;

#[derive(Args)]
pub struct Command {
    old: DocumentId,
    /// It may be the same document, in another revision
    new: DocumentId,
    /// By default, the current one
    #[arg(long, value_name = "N")]
    old_revision: Option<u32>,
    /// By default, the current one
    #[arg(long, value_name = "N")]
    new_revision: Option<u32>,
    /// Write a Word document with tracked changes instead
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if there is one
    #[arg(long, requires = "output")]
    overwrite: bool,
}

fn in_words(Compared { old, new, changes, renumbered, .. }: &Compared) -> String {
    let change = |(number, Change { moved, removed, added, old_page, old_place, page, place }): (u32, &Change)| {
        let (was, is) = (reference("", old_place.as_deref(), *old_page), reference("", place.as_deref(), *page));
        let line = |sign, words: &String| if words.is_empty() { String::new() } else { format!("\n  {sign} {words}") };
        match moved {
            true => {
                format!("{number}. {is}\n  moved{}: {added}", if was.is_empty() { was } else { format!(" from {was}") })
            }
            false => format!(
                "{number}. {}{}{}",
                if added.is_empty() { was } else { is },
                line('-', removed),
                line('+', added)
            ),
        }
    };
    let none = changes.is_empty().then(|| "The two have the same words.".into());
    let numbers = (!renumbered.is_empty()).then(|| format!("Clauses with another number: {}.", renumbered.len()));
    Vec::from_iter(
        (1..).zip(changes).map(change).chain([none, numbers, old.notice(), new.notice()].into_iter().flatten()),
    )
    .join("\n\n")
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        let old = Version { document: self.old, revision: self.old_revision };
        let new = Version { document: self.new, revision: self.new_revision };
        let Some(path) = self.output else {
            return client.print(&client.call(CompareDocuments { old, new }).await?, in_words);
        };
        client
            .call_until_interrupted(ExportComparison { old, new, ticket: client.output(path, self.overwrite) })
            .await?;
        client.done("Exported. The file is not encrypted.")
    }
}
