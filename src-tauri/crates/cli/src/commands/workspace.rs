//! `carrel workspace`

use std::path::PathBuf;

use carrel_core::api::*;
use clap::Subcommand;
use secrecy::ExposeSecret;
use serde_json::json;

use super::{as_in_json, backup, damage, exchange, linking};
use crate::client::Client;
use crate::failure::Result;
use crate::output::{table, word};
use crate::secrets;

#[derive(Subcommand)]
pub enum Command {
    /// Make a workspace, and print its recovery key. Its name and colour are not encrypted
    Create {
        name: String,
        /// teal, blue, violet, pink, red, amber, green or slate
        #[arg(long, value_parser = as_in_json::<Colour>)]
        colour: Option<Colour>,
    },
    /// List the workspaces on this computer
    List,
    #[command(flatten)]
    Backup(backup::Command),
    #[command(flatten)]
    Damage(damage::Command),
    #[command(flatten)]
    Linking(linking::Command),
    /// Write all that you may read to a zip file, unencrypted
    Export(exchange::Target),
    /// Keep your key in this computer's keychain, so that the workspace opens without its passphrase
    Remember,
    /// Take your key out of the keychain
    Forget,
    /// Have every remembered workspace need its passphrase once
    LockAll,
    /// Set a new passphrase with the recovery key
    Recover {
        #[arg(long, value_name = "FILE")]
        recovery_key_file: Option<PathBuf>,
        #[arg(long, value_name = "FILE")]
        new_passphrase_file: Option<PathBuf>,
    },
    /// Give the workspace another name
    Rename { name: String },
    /// Give the workspace another colour
    Colour {
        /// teal, blue, violet, pink, red, amber, green or slate
        #[arg(value_parser = as_in_json::<Colour>)]
        colour: Colour,
    },
    /// Change your passphrase
    ChangePassphrase {
        #[arg(long, value_name = "FILE")]
        new_passphrase_file: Option<PathBuf>,
    },
    /// Retire your recovery key, if you have one, and print a new one
    ReplaceRecoveryKey,
    /// Print six random words, to use as a passphrase
    SuggestPassphrase,
}

/// The report of a change, with the recovery key if the change made a new one.
pub fn with_recovery_key(report: &str, key: Option<&Secret>) -> String {
    let Some(key) = key else { return report.into() };
    format!(
        "{report}\n\nYour recovery key is shown only this once. Keep it away from this computer: it opens the \
         workspace,\nand it is the only way in if you forget your passphrase.\n\n    {}",
        key.0.expose_secret()
    )
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Create { name, colour } => {
                let passphrase = secrets::new(client.options.passphrase_file.as_deref())?;
                let request = CreateWorkspace { name, colour, member: client.options.member.clone(), passphrase };
                let Created { id, recovery_key, .. } = client.without_session(request).await?;
                let report = with_recovery_key("The workspace is made.", Some(&recovery_key));
                client.print(&json!({ "id": id, "recovery_key": recovery_key }), |_| report)
            }
            Self::List => client.print(&client.without_session(ListWorkspaces {}).await?, |all| {
                let name = |workspace: &Workspace| {
                    workspace.problem.map_or(workspace.name.clone(), |code| format!("({})", word(code)))
                };
                let rows =
                    all.iter().map(|workspace| [name(workspace), word(workspace.colour), workspace.id.to_string()]);
                table(["name", "colour", "id"], rows, "There is no workspace yet.")
            }),
            Self::Backup(command) => command.run(client).await,
            Self::Damage(command) => command.run(client).await,
            Self::Linking(command) => command.run(client).await,
            Self::Export(target) => target.archive(client, None).await,
            Self::Remember => {
                let request = RememberKey { passphrase: client.passphrase().await? };
                client
                    .perform(request, "It now opens without its passphrase, for anyone who is signed in as you.")
                    .await
            }
            Self::Forget => client.perform(ForgetKey {}, "It needs its passphrase again.").await,
            Self::LockAll => {
                client.without_session(LockAll {}).await?;
                client.done("Each remembered workspace needs its passphrase once. An open window stays unlocked.")
            }
            Self::Recover { recovery_key_file, new_passphrase_file } => {
                let workspace = client.workspace().await?;
                let recovery_key = secrets::existing(recovery_key_file.as_deref(), "Recovery key")?;
                let new_passphrase = secrets::new(new_passphrase_file.as_deref())?;
                let member = client.options.member.clone();
                let handle =
                    client.without_session(Recover { workspace, member, recovery_key, new_passphrase }).await?;
                let member = client.app.call(Some(handle), DescribeSession {}, Default::default()).await?.name;
                client.print(&json!({ "member": member }), |_| {
                    format!("The passphrase of {member} is set. The recovery key still works.")
                })
            }
            Self::Rename { name } => {
                client.perform(UpdateWorkspace { name: Some(name), colour: None }, "Renamed.").await
            }
            Self::Colour { colour } => {
                client.perform(UpdateWorkspace { name: None, colour: Some(colour) }, "The colour is set.").await
            }
            Self::ChangePassphrase { new_passphrase_file } => {
                client.unlock().await?;
                let new_passphrase = secrets::new(new_passphrase_file.as_deref())?;
                let request = ChangePassphrase { passphrase: client.passphrase().await?, new_passphrase };
                let new = client.call(request).await?;
                client.print(&new, |new| with_recovery_key("The passphrase is changed.", new.recovery_key.as_ref()))
            }
            Self::SuggestPassphrase => {
                let passphrase = client.without_session(SuggestPassphrase {}).await?;
                client.print(&json!({ "passphrase": passphrase }), |_| passphrase.0.expose_secret().into())
            }
            Self::ReplaceRecoveryKey => {
                let new = client.call(ReplaceRecoveryKey { passphrase: client.passphrase().await? }).await?;
                client.print(&new, |new| {
                    with_recovery_key("Any recovery key that you had no longer works.", new.recovery_key.as_ref())
                })
            }
        }
    }
}
