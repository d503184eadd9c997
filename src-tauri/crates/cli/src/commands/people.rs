//! `carrel member` and `carrel group`

use std::path::PathBuf;

use carrel_core::api::*;
use carrel_words::words;
use clap::Subcommand;

use super::workspace::with_recovery_key;
use crate::client::Client;
use crate::failure::{Failure, Result};
use crate::output::{confirm, flags, table};
use crate::secrets;

#[derive(Subcommand)]
pub enum MemberCommand {
    /// List the members
    List,
    /// Add a member, who can see nothing until allowed
    Add {
        name: String,
        #[arg(long, value_name = "FILE")]
        new_passphrase_file: Option<PathBuf>,
    },
    /// Change the name that a member unlocks with
    Rename { name: String, new_name: String },
    /// Shut a member out, and end their sessions
    Suspend { name: String },
    /// Let a suspended member back in
    Resume { name: String },
    /// Make a member an administrator
    Admin {
        name: String,
        /// Make them an ordinary member again
        #[arg(long)]
        off: bool,
    },
    /// Give a member a new passphrase, and erase their conversations
    Reset {
        name: String,
        #[arg(long, value_name = "FILE")]
        new_passphrase_file: Option<PathBuf>,
        #[arg(long)]
        yes: bool,
    },
    /// Remove a member, and erase their conversations
    Remove {
        name: String,
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Subcommand)]
pub enum GroupCommand {
    /// List the groups
    List,
    /// Put a member into a group, which is made as needed
    Add { group: String, member: String },
    /// Take a member out of a group
    Remove { group: String, member: String },
    /// Remove a group, with its grants and denials
    Delete { group: String },
}

pub async fn member(client: &Client, name: &str) -> Result<MemberId> {
    let members = client.call(ListPeople {}).await?.members;
    Ok(members.iter().find(|member| same_name(&member.name, name)).ok_or(Failure::NotFound(words!(noun.member)))?.id)
}

pub async fn group(client: &Client, name: &str) -> Result<GroupId> {
    let groups = client.call(ListPeople {}).await?.groups;
    Ok(groups.iter().find(|group| same_name(&group.name, name)).ok_or(Failure::NotFound(words!(noun.group)))?.id)
}

const ADDED: &str = "Added. They can see nothing until you allow it with `carrel access allow`.\n\
    Members share this OS account, so original files and remembered workspaces are within their reach.";

impl MemberCommand {
    pub async fn run(self, client: &Client) -> Result<()> {
        let unchanged = async |name: &str| -> Result<UpdateMember> {
            Ok(UpdateMember { member: member(client, name).await?, name: None, is_admin: None, suspended: None })
        };
        let (outcome, report) = match self {
            Self::List => {
                return client.print(&client.call(ListPeople {}).await?.members, |all| {
                    let rows = all.iter().map(|member| {
                        let notes = [
                            (member.is_admin, "administrator"),
                            (member.holds_recovery_key, "has a recovery key"),
                            (member.suspended, "suspended"),
                        ];
                        [member.name.clone(), flags(notes)]
                    });
                    table(["name", ""], rows, "")
                });
            }
            Self::Add { name, new_passphrase_file } => {
                client.unlock().await?;
                let id =
                    client.call(AddMember { name, passphrase: secrets::new(new_passphrase_file.as_deref())? }).await?;
                return client.print(&serde_json::json!({ "id": id }), |_| ADDED.into());
            }
            Self::Rename { name, new_name } => {
                (client.call(UpdateMember { name: Some(new_name), ..unchanged(&name).await? }).await?, "Renamed.")
            }
            Self::Suspend { name } => {
                (client.call(UpdateMember { suspended: Some(true), ..unchanged(&name).await? }).await?, "Suspended.")
            }
            Self::Resume { name } => (
                client.call(UpdateMember { suspended: Some(false), ..unchanged(&name).await? }).await?,
                "They can unlock again.",
            ),
            Self::Admin { name, off } => {
                let report = if off { "They are an ordinary member." } else { "They are an administrator." };
                (client.call(UpdateMember { is_admin: Some(!off), ..unchanged(&name).await? }).await?, report)
            }
            Self::Reset { name, new_passphrase_file, yes } => {
                let member = member(client, &name).await?;
                confirm(
                    yes,
                    "Resetting a passphrase erases the member's conversations for good. Their recovery key would keep them.",
                )?;
                let passphrase = secrets::new(new_passphrase_file.as_deref())?;
                (client.call(ResetMember { member, passphrase }).await?, "The new passphrase is set.")
            }
            Self::Remove { name, yes } => {
                let member = member(client, &name).await?;
                confirm(yes, "Removing a member erases their conversations for good.")?;
                (client.call(RemoveMember { member }).await?, "Removed.")
            }
        };
        client.print(&outcome, |outcome| with_recovery_key(report, outcome.recovery_key.as_ref()))
    }
}

impl GroupCommand {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::List => {
                let People { members, groups } = client.call(ListPeople {}).await?;
                let names = |group: &Group| {
                    let inside = members.iter().filter(|member| group.members.contains(&member.id));
                    inside.map(|member| member.name.as_str()).collect::<Vec<_>>().join(", ")
                };
                client.print(&groups, |all| {
                    table(
                        ["name", "members"],
                        all.iter().map(|group| [group.name.clone(), names(group)]),
                        "There are no groups.",
                    )
                })
            }
            Self::Add { group: name, member: who } => {
                let member = member(client, &who).await?;
                let group = client.call(CreateGroup { name }).await?;
                client.perform(SetGroupMember { group, member, belongs: true }, "They are in the group.").await
            }
            Self::Remove { group: name, member: who } => {
                let request = SetGroupMember {
                    group: group(client, &name).await?,
                    member: member(client, &who).await?,
                    belongs: false,
                };
                client.perform(request, "They are out of the group.").await
            }
            Self::Delete { group: name } => {
                client.perform(DeleteGroup { group: group(client, &name).await? }, "Removed.").await
            }
        }
    }
}
