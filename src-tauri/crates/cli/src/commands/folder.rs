//! `carrel folder`

use carrel_core::api::*;
use carrel_words::words;
use clap::Subcommand;

use crate::client::Client;
use crate::failure::{Failure, Result};
use crate::output::{flags, table, word};

#[derive(Subcommand)]
pub enum Command {
    /// List the folders that you may see
    List,
    /// Make a folder such as cases/2026
    Create { path: String },
    /// Give a folder another name
    Rename { path: String, name: String },
    /// Move a folder into another; / is the top
    Move { path: String, into: String },
    /// Have new documents in a folder await an administrator's review
    Review {
        path: String,
        /// Let them in at once again
        #[arg(long)]
        off: bool,
    },
    /// Remove an empty folder
    Delete { path: String },
}

/// Whether a path that someone typed is this folder's.
fn is_path(path: &str, typed: &str) -> bool {
    let names = |path| str::split(path, '/').map(str::trim).filter(|name| !name.is_empty()).map(composed);
    names(path).eq(names(typed))
}

fn composed(name: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(name).collect()
}

/// The folder with this path or id, among those that the member may see.
pub async fn find(client: &Client, typed: &str) -> Result<FolderId> {
    among(&client.call(ListFolders {}).await?, typed)
}

/// The same among any session's folders.
pub fn among(folders: &[Folder], typed: &str) -> Result<FolderId> {
    let mut matching = folders.iter().filter(|folder| is_path(&folder.path, typed) || folder.id.to_string() == typed);
    match (matching.next(), matching.next()) {
        (Some(folder), None) => Ok(folder.id),
        (None, _) => Err(Failure::NotFound(words!(noun.folder))),
        _ => Err(Failure::Invalid(words!(command_line.ambiguous_folder))),
    }
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        let unchanged = async |path: &str| -> Result<UpdateFolder> {
            Ok(UpdateFolder { folder: find(client, path).await?, name: None, parent: None, holds_for_review: None })
        };
        match self {
            Self::List => client.print(&client.call(ListFolders {}).await?, |all| {
                let rows = all.iter().map(|folder| {
                    let notes = flags([(folder.holds_for_review, "holds for review")]);
                    [folder.id.to_string(), format!("/{}", folder.path), word(folder.right), notes]
                });
                table(["id", "path", "your right", ""], rows, "")
            }),
            Self::Create { path } => {
                let id = client.call(CreateFolder { parent: None, path }).await?;
                client.print(&serde_json::json!({ "id": id }), |_| "The folder is there.".into())
            }
            Self::Rename { path, name } => {
                client.perform(UpdateFolder { name: Some(name), ..unchanged(&path).await? }, "Renamed.").await
            }
            Self::Move { path, into } => {
                let parent = Some(find(client, &into).await?);
                client.perform(UpdateFolder { parent, ..unchanged(&path).await? }, "Moved.").await
            }
            Self::Review { path, off } => {
                let report = if off { "New documents are active at once." } else { "New documents await review." };
                client.perform(UpdateFolder { holds_for_review: Some(!off), ..unchanged(&path).await? }, report).await
            }
            Self::Delete { path } => {
                client.perform(DeleteFolder { folder: find(client, &path).await? }, "Removed.").await
            }
        }
    }
}
