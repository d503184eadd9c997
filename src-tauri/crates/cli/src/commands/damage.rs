//! The commands of `carrel workspace` that check and repair it.

use std::path::PathBuf;

use carrel_core::api::*;
use clap::Subcommand;

use crate::client::Client;
use crate::failure::Result;
use crate::output::confirm;
use crate::secrets;

#[derive(Subcommand)]
pub enum Command {
    /// Say what is damaged, and rebuild what can be derived
    Check,
    /// Copy all that can be read into a sound database, and say what is lost. The damaged file is kept
    Repair {
        /// Take what is lost from this backup
        #[arg(long, value_name = "FILE")]
        backup: Option<PathBuf>,
        /// Your passphrase at the time of the backup, if it has changed since
        #[arg(long, value_name = "FILE", requires = "backup")]
        backup_passphrase_file: Option<PathBuf>,
        /// Or the recovery key of that time
        #[arg(long, value_name = "FILE", requires = "backup", conflicts_with = "backup_passphrase_file")]
        recovery_key_file: Option<PathBuf>,
    },
    /// Remove the damaged files that repairs have kept
    DiscardDamaged {
        #[arg(long)]
        yes: bool,
    },
}

fn report(Damage { lost, damaged_files }: &Damage) -> String {
    let list = |lines: &mut dyn Iterator<Item = &String>| String::from_iter(lines.map(|line| format!("\n  {line}")));
    let mut report = match lost.is_empty() {
        true => "The workspace is sound, and nothing is lost.".to_owned(),
        false => format!(
            "The workspace is sound again. This is lost:{}\nA repair with --backup can take it from a backup, and adding a file again \
             mends its document.",
            list(&mut lost.iter().map(|one| &one.what))
        ),
    };
    if !damaged_files.is_empty() {
        report += "\n\nThe damaged database stays until you run `carrel workspace discard-damaged`:";
        report += &list(&mut damaged_files.iter());
    }
    report
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Check => {
                let checked = client.call(CheckWorkspace {}).await?;
                client.call(FinishJobs {}).await?;
                let found = if checked.rebuilt {
                    "Something was damaged, and has been rebuilt. Nothing was lost.\n"
                } else {
                    ""
                };
                client.print(&checked, |_| format!("{found}The database and the index are sound."))
            }
            Self::Repair { backup, backup_passphrase_file, recovery_key_file } => {
                let key = match (backup_passphrase_file, recovery_key_file) {
                    (Some(file), _) => {
                        let member = Some(client.call(DescribeSession {}).await?.name);
                        Some(BackupKey::Passphrase { member, passphrase: secrets::from_file(&file)? })
                    }
                    (_, Some(file)) => Some(BackupKey::RecoveryKey { recovery_key: secrets::from_file(&file)? }),
                    _ => None,
                };
                let damage =
                    client.call(RepairWorkspace { backup: backup.map(|file| client.ticket(file)), key }).await?;
                client.print(&damage, report)?;
                client.call(FinishJobs {}).await
            }
            Self::DiscardDamaged { yes } => {
                confirm(yes, "What a specialist could still get out of the damaged files will be gone for good.")?;
                client.perform(DiscardDamagedFiles {}, "The damaged files are removed.").await
            }
        }
    }
}
