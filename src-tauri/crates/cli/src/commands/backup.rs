//! The commands of `carrel workspace` that back it up, restore it and delete it.

use std::path::PathBuf;

use carrel_core::api::*;
use clap::Subcommand;

use super::{linking, trash};
use crate::client::Client;
use crate::failure::Result;
use crate::output::{confirm, flags, local_time, table};
use crate::secrets;

#[derive(Subcommand)]
pub enum Command {
    /// Write the whole workspace to one encrypted file, and verify it
    Backup {
        file: PathBuf,
        /// Replace the file if there is one
        #[arg(long)]
        overwrite: bool,
    },
    /// Make a new workspace from a backup, with an administrator's passphrase or recovery key of that time
    Restore {
        file: PathBuf,
        /// By default, the name that it had. It must not be in use
        #[arg(long)]
        name: Option<String>,
        /// Use the recovery key in this file instead of a passphrase
        #[arg(long, value_name = "FILE")]
        recovery_key_file: Option<PathBuf>,
        /// Also set a new passphrase
        #[arg(long, value_name = "FILE", requires = "recovery_key_file")]
        new_passphrase_file: Option<PathBuf>,
    },
    /// List the known backups and the schedule
    Backups,
    /// Back up unasked, whenever one is due while an administrator has the workspace unlocked
    Schedule {
        /// By default, the one so far
        directory: Option<PathBuf>,
        /// By default as before, or 1
        #[arg(long, value_name = "DAYS", value_parser = clap::value_parser!(u32).range(1..))]
        every: Option<u32>,
        /// How many to keep; older ones are removed. By default as before, or 7
        #[arg(long, value_name = "N")]
        keep: Option<u32>,
        /// End the schedule
        #[arg(long, conflicts_with = "directory")]
        off: bool,
        /// Give the linked workspaces the same schedule
        #[arg(long)]
        linked: bool,
    },
    /// Apply retention, make a backup that is due, and read again what an earlier reader stored. For a timer
    Upkeep,
    /// Destroy the workspace's keys and files, and print the receipt
    Delete {
        /// It is too damaged to unlock
        #[arg(long)]
        damaged: bool,
        #[arg(long)]
        yes: bool,
    },
}

fn status(backups: &Backups) -> String {
    let schedule = backups.schedule.as_ref().map_or("There is no schedule.".into(), |schedule| {
        let BackupSchedule { directory, every_days, keep, next } = schedule;
        format!("To {directory}. Days apart: {every_days}. Kept: {keep}. Next: {}.", local_time(*next))
    });
    let failure = backups.failure.as_ref().map(|cause| format!("\nThe last one failed. {cause}")).unwrap_or_default();
    let rows = backups
        .known
        .iter()
        .map(|backup| [local_time(backup.time), backup.path.clone(), flags([(!backup.is_there, "no longer there")])]);
    format!("{schedule}{failure}\n\n{}", table(["time", "file", ""], rows, "There is no backup yet."))
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Backup { file, overwrite } => {
                let backup = client.call_until_interrupted(BackUp { ticket: client.output(file, overwrite) }).await?;
                client.print(&backup, |backup| format!("{} is written and verified.", backup.path))
            }
            Self::Restore { file, name, recovery_key_file, new_passphrase_file } => {
                let new_passphrase = new_passphrase_file.as_deref().map(secrets::from_file).transpose()?;
                let recovery_key = recovery_key_file.as_deref().map(secrets::from_file).transpose()?;
                let key = match recovery_key.clone() {
                    Some(recovery_key) => BackupKey::RecoveryKey { recovery_key },
                    None => BackupKey::Passphrase {
                        member: client.options.member.clone(),
                        passphrase: client.passphrase().await?,
                    },
                };
                let restored =
                    client.without_session(RestoreWorkspace { ticket: client.ticket(file), name, key }).await?;
                let mut report = format!("{} is restored. It has no schedule of backups.", restored.name);
                match (recovery_key, new_passphrase) {
                    (Some(recovery_key), Some(new_passphrase)) => {
                        client
                            .without_session(Recover {
                                workspace: restored.id,
                                member: None,
                                recovery_key,
                                new_passphrase,
                            })
                            .await?;
                    }
                    (Some(_), None) => report += " To set a new passphrase, run `carrel workspace recover`.",
                    (None, _) => {}
                }
                client.print(&restored, |_| report)
            }
            Self::Backups => client.print(&client.call(DescribeBackups {}).await?, status),
            Self::Schedule { directory, every, keep, off, linked } => {
                let directory = directory.map(|path| client.ticket(path));
                let before =
                    client.call(DescribeBackups {}).await?.schedule.map(|before| (before.every_days, before.keep));
                let (every_before, keep_before) = before.unwrap_or((1, 7));
                let every_days = if off { 0 } else { every.unwrap_or(every_before) };
                client.call(ScheduleBackups { directory, every_days, keep: keep.unwrap_or(keep_before) }).await?;
                client.call(RunUpkeep {}).await?;
                if linked {
                    linking::apply(client, LinkedSetting::Backups).await?;
                }
                client.print(&client.call(DescribeBackups {}).await?, status)
            }
            Self::Upkeep => {
                client.call(RunUpkeep {}).await?;
                client.call_until_interrupted(ReadAgain {}).await?;
                client.perform(FinishJobs {}, "Nothing more is due.").await
            }
            Self::Delete { damaged, yes } => {
                let workspace = client.workspace().await?;
                confirm(yes, "The workspace and all that it holds will be erased for good.")?;
                if !damaged {
                    client.unlock().await?;
                    let request = DeleteWorkspace { passphrase: client.passphrase().await?, receipt: None };
                    return trash::print_receipt(client, &client.call(request).await?);
                }
                let all = client.without_session(ListWorkspaces {}).await?;
                let has_keys = all.iter().any(|listed| listed.id == workspace && listed.problem.is_none());
                let passphrase = if has_keys { Some(client.passphrase().await?) } else { None };
                client
                    .without_session(DiscardWorkspace { workspace, member: client.options.member.clone(), passphrase })
                    .await?;
                client.done("The workspace is removed.")
            }
        }
    }
}
