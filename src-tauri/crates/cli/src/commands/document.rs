//! `carrel document`

use std::path::PathBuf;

use carrel_core::api::*;
use clap::Subcommand;

use super::{add, compare, folder, import, trash};
use crate::client::Client;
use crate::failure::Result;
use crate::output::{flags, local_time, table, word};

#[derive(Subcommand)]
pub enum Command {
    /// List the documents that you may see
    List {
        /// List the deleted ones, whose answers can still be denied or erased
        #[arg(long)]
        deleted: bool,
    },
    /// Print a document's text, as it is indexed and quoted
    Text {
        id: DocumentId,
        /// By default, the current one
        #[arg(long, value_name = "N")]
        revision: Option<u32>,
    },
    /// Print a document's clauses, sections and defined terms
    Outline { id: DocumentId },
    /// Say what has changed from one document or revision to another, word by word
    Compare(compare::Command),
    /// List a document's revisions, and what was left out of each
    Revisions { id: DocumentId },
    /// Save a document's original file
    Save {
        id: DocumentId,
        /// By default, the current one
        #[arg(long, value_name = "N")]
        revision: Option<u32>,
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
        /// Replace the file if there is one
        #[arg(long)]
        overwrite: bool,
    },
    /// Replace a document with a new version, from a file of any name
    Revise {
        id: DocumentId,
        file: PathBuf,
        #[command(flatten)]
        hints: add::Hints,
    },
    /// Give a document another name
    Rename { id: DocumentId, name: String },
    /// Move a document to a folder, whose rights it then inherits
    Move { id: DocumentId, folder: String },
    /// Keep a document out of search and new answers
    Archive { id: DocumentId },
    /// Make an archived document, or one that awaits review, active
    #[command(visible_alias = "approve")]
    Activate {
        id: DocumentId,
        /// End its review, and keep it from all but administrators
        #[arg(long)]
        confidential: bool,
    },
    /// Have a document inherit no grant from its folders
    Confidential {
        id: DocumentId,
        /// Let it inherit them again
        #[arg(long)]
        off: bool,
    },
    /// Erase a document for good, and print the receipt. It takes an administrator
    Delete {
        id: DocumentId,
        #[command(flatten)]
        erasure: trash::Erasure,
    },
}

fn row(document: &Document) -> [String; 5] {
    let like = document.like.as_deref().unwrap_or("a document");
    let state = word(document.state)
        + &match document.doubt {
            Some(Doubt::Restricted) => format!(": like {like}, which is restricted"),
            Some(Doubt::Erased) => format!(": like {like} that was erased"),
            Some(Doubt::Export) => ": like an export of Carrel's".into(),
            None => String::new(),
        };
    let notes = flags([
        (document.state != DocumentState::Active, &state),
        (document.confidential, "confidential"),
        (document.incomplete, "partly unread"),
        (document.outdated, "to be read again"),
    ]);
    [document.id.to_string(), document.folder.clone(), document.name.clone(), document.revision.to_string(), notes]
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        let unchanged =
            |document| UpdateDocument { document, name: None, folder: None, state: None, confidential: None };
        match self {
            Self::List { deleted } => client.print(&client.call(ListDocuments { deleted }).await?, |all| {
                table(["id", "folder", "name", "revision", ""], all.iter().map(row), "There are no documents.")
            }),
            Self::Text { id, revision } => {
                client.print(&client.call(ReadDocument { document: id, revision }).await?, DocumentText::to_string)
            }
            Self::Compare(command) => command.run(client).await,
            Self::Outline { id } => client.print(&client.call(ReadOutline { document: id }).await?, |all| {
                let rows = all.iter().map(|OutlineEntry { kind, number, heading, level, page, .. }| {
                    let title = format!("{}{}", "  ".repeat(*level as usize), format!("{number} {heading}").trim());
                    [word(kind), title, page.map(|page| page.to_string()).unwrap_or_default()]
                });
                table(["kind", "number and heading", "page"], rows, "It has no clauses, headings or defined terms.")
            }),
            Self::Revisions { id } => client.print(&client.call(ListRevisions { document: id }).await?, |all| {
                let rows = all.iter().map(|one| {
                    [one.number.to_string(), local_time(one.created_at), one.format.clone(), one.warnings.join(" ")]
                });
                table(["revision", "added", "format", ""], rows, "")
            }),
            Self::Save { id, revision, output, overwrite } => {
                client
                    .call_until_interrupted(SaveOriginal {
                        document: id,
                        revision,
                        ticket: client.output(output, overwrite),
                    })
                    .await?;
                client.done("Saved.")
            }
            Self::Revise { id, file, hints } => {
                let request = StartRevision {
                    document: id,
                    ticket: client.ticket(file),
                    password: hints.password()?,
                    encoding: hints.encoding,
                };
                import::finish(client, &[client.call(request).await?]).await
            }
            Self::Rename { id, name } => {
                client.perform(UpdateDocument { name: Some(name), ..unchanged(id) }, "Renamed.").await
            }
            Self::Move { id, folder } => {
                let folder = Some(folder::find(client, &folder).await?);
                client.perform(UpdateDocument { folder, ..unchanged(id) }, "Moved.").await
            }
            Self::Archive { id } => {
                client
                    .perform(UpdateDocument { state: Some(DocumentState::Archived), ..unchanged(id) }, "Archived.")
                    .await
            }
            Self::Activate { id, confidential } => {
                let (state, confidential) = (Some(DocumentState::Active), confidential.then_some(true));
                client.perform(UpdateDocument { state, confidential, ..unchanged(id) }, "It is active.").await
            }
            Self::Confidential { id, off } => {
                let report = if off { "It inherits its folders' grants." } else { "It is confidential." };
                client.perform(UpdateDocument { confidential: Some(!off), ..unchanged(id) }, report).await
            }
            Self::Delete { id, erasure } => {
                erasure.run(client, vec![Item::Document(id)], "The document will be erased for good.").await
            }
        }
    }
}
