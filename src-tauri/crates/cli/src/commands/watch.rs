//! `carrel watch`

use std::path::PathBuf;

use carrel_core::api::*;
use clap::Subcommand;

use super::import::finish;
use crate::client::Client;
use crate::failure::Result;
use crate::output::{flags, table};

#[derive(Subcommand)]
pub enum Command {
    /// Add a directory, and follow its changes while the window is unlocked and at each `watch scan`
    Add {
        directory: PathBuf,
        /// The folder in which a folder of the directory's name is made
        #[arg(long, value_name = "A/B")]
        folder: Option<String>,
    },
    /// List the watched directories
    List,
    /// Catch up with the watched directories now
    Scan,
    /// Settle what becomes of the documents whose files are missing since a restore
    Settle {
        id: WatchId,
        /// Put them into the Trash. Otherwise they stay
        #[arg(long)]
        delete: bool,
    },
    /// Stop following a directory. Its documents stay
    Remove { id: WatchId },
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Add { directory, folder } => {
                let folder = match folder {
                    Some(path) => Some(client.call(CreateFolder { parent: None, path }).await?),
                    None => None,
                };
                client.call(WatchFolder { ticket: client.ticket(directory), folder }).await?;
            }
            Self::Scan => {}
            Self::List => {
                return client.print(&client.call(ListWatches {}).await?, |all| {
                    let rows = all.iter().map(|watch| {
                        [
                            watch.id.to_string(),
                            watch.path.clone(),
                            watch.files.to_string(),
                            flags([
                                (!watch.available, "not available"),
                                (watch.missing > 0, &format!("{} missing", watch.missing)),
                            ]),
                        ]
                    });
                    table(["id", "directory", "files", ""], rows, "No directory is watched.")
                });
            }
            Self::Settle { id, delete } => {
                let report = if delete { "They are in the Trash." } else { "They stay." };
                return client.perform(SettleWatch { watch: id, delete }, report).await;
            }
            Self::Remove { id } => {
                return client.perform(UnwatchFolder { watch: id }, "It is no longer watched.").await;
            }
        }
        let imports = client.call(ScanWatches {}).await?;
        for Watch { id, missing, .. } in
            client.call(ListWatches {}).await?.into_iter().filter(|watch| watch.missing > 0)
        {
            eprintln!(
                "carrel: files missing since the restore: {missing}. Their documents stay until `carrel watch settle {id}`."
            );
        }
        finish(client, &imports).await
    }
}
