//! The commands of `carrel workspace` for workspaces that open together.

use std::path::PathBuf;

use carrel_core::api::*;
use carrel_words::words;
use clap::Subcommand;

use crate::client::Client;
use crate::failure::{Failure, Result};
use crate::output::table;
use crate::secrets;

#[derive(Subcommand)]
pub enum Command {
    /// Have the window open another workspace whenever you unlock this one, and the other way round
    Link {
        other: String,
        /// Your name in the other one
        #[arg(long, value_name = "NAME")]
        other_member: Option<String>,
        #[arg(long, value_name = "FILE")]
        other_passphrase_file: Option<PathBuf>,
    },
    /// Have a linked workspace open by itself again
    Unlink {
        /// By default, this one
        other: Option<String>,
    },
    /// List the workspaces that are linked with this one
    Linked,
}

/// Gives the linked workspaces a setting of this one's. It fails if one of them has not taken it.
pub async fn apply(client: &Client, setting: LinkedSetting) -> Result<()> {
    let outcomes = client.call(ApplyToLinked { setting }).await?;
    let left =
        Vec::from_iter(outcomes.iter().filter(|one| one.problem.is_some()).map(|one| one.workspace.name.as_str()));
    if left.is_empty() { Ok(()) } else { Err(Failure::Invalid(words!(linking.not_applied, names = left.join(", ")))) }
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Link { other, other_member, other_passphrase_file } => {
                let (workspace, own) = (client.find(Some(&other)).await?, client.passphrase().await?);
                client.unlock().await?;
                let passphrase =
                    secrets::existing(other_passphrase_file.as_deref(), "The other workspace's passphrase")?;
                let others = vec![Unlock { workspace, member: other_member, passphrase }];
                let request = LinkWorkspaces { passphrase: own, others };
                client.perform(request, "They are linked. The passphrase of any of them now opens them all.").await
            }
            Self::Unlink { other } => {
                let workspace = client.find(other.as_deref().or(client.options.workspace.as_deref())).await?;
                client.perform(UnlinkWorkspace { workspace }, "It opens by itself again.").await
            }
            Self::Linked => client.print(&client.call(ListLinked {}).await?, |all| {
                let rows = all.iter().map(|workspace| [workspace.name.clone(), workspace.id.to_string()]);
                table(["name", "id"], rows, "No workspace is linked with this one.")
            }),
        }
    }
}
