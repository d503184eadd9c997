//! `carrel import`, and the end of every command that adds files.

use carrel_core::api::*;
use clap::Subcommand;

use crate::client::Client;
use crate::failure::{Failure, Result};
use crate::output::{local_time, table, word};

#[derive(Subcommand)]
pub enum Command {
    /// List your imports that are unfinished, or that the window started
    List,
    /// List what became of an import's files
    Show { id: ImportId },
    /// Run an import to its end; by default, all that are unfinished
    Resume { id: Option<ImportId> },
    /// Stop reading and indexing an import, in whichever process runs it
    Pause { id: ImportId },
    /// Skip an import's waiting files. Those that were added stay
    Cancel { id: ImportId },
    /// Cancel an import, and forget its report
    Dismiss { id: ImportId },
}

/// Reads and indexes the imports, and lists each file. The files are kept, and listed, even if indexing fails.
pub async fn finish(client: &Client, imports: &[ImportId]) -> Result<()> {
    let mut outcomes = Vec::new();
    for &import in imports {
        client.call(FinishImport { import }).await?;
        outcomes.extend(client.call(ListImportFiles { import, problems_only: false }).await?);
    }
    let indexed = client.call(FinishJobs {}).await;
    client.print(&outcomes, |all| files(all))?;
    indexed?;
    // The report has been given.
    for import in client.call(ListImports {}).await? {
        if imports.contains(&import.id) && import.state == ImportState::Done {
            client.call(ControlImport { import: import.id, command: ImportCommand::Dismiss }).await?;
        }
    }
    let is_in = |outcome: &&FileOutcome| outcome.id.is_some() || outcome.status == FileStatus::Unchanged;
    match outcomes.len() - outcomes.iter().filter(is_in).count() {
        0 => Ok(()),
        failed => Err(Failure::Files { failed, total: outcomes.len() }),
    }
}

fn files(outcomes: &[FileOutcome]) -> String {
    let remark = |outcome: &FileOutcome| match (&outcome.message, outcome.code) {
        (Some(message), Some(FileFault::NeedsPassword)) => format!("{message} (--password-file)"),
        (Some(message), Some(FileFault::Encoding)) => format!("{message} (--encoding)"),
        (Some(message), _) => message.clone(),
        (None, _) if outcome.awaits_review => format!("It awaits review. {}", outcome.warnings.join(" ")),
        (None, _) => outcome.warnings.join(" "),
    };
    let rows = outcomes.iter().map(|file| [word(file.status), file.path.clone(), remark(file)]);
    table(["status", "file", ""], rows, "There is no file to read.")
}

fn row(import: &Import) -> [String; 5] {
    let tally = format!(
        "{} of {} read, {} failed",
        import.files - import.waiting - import.cancelled,
        import.files,
        import.failed
    );
    [import.id.to_string(), local_time(import.created_at), import.name.clone(), word(import.state), tally]
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        let control = |import, command| ControlImport { import, command };
        match self {
            Self::List => client.print(&client.call(ListImports {}).await?, |all| {
                table(["id", "started", "name", "state", "files"], all.iter().map(row), "There are no imports.")
            }),
            Self::Show { id } => client
                .print(&client.call(ListImportFiles { import: id, problems_only: false }).await?, |all| files(all)),
            Self::Resume { id } => {
                let unfinished =
                    client.call(ListImports {}).await?.into_iter().filter(|import| import.state != ImportState::Done);
                let imports: Vec<ImportId> =
                    id.map_or_else(|| unfinished.rev().map(|import| import.id).collect(), |id| vec![id]);
                for &import in &imports {
                    client.call(control(import, ImportCommand::Resume)).await?;
                }
                finish(client, &imports).await
            }
            Self::Pause { id } => client.perform(control(id, ImportCommand::Pause), "Paused.").await,
            Self::Cancel { id } => client.perform(control(id, ImportCommand::Cancel), "Cancelled.").await,
            Self::Dismiss { id } => client.perform(control(id, ImportCommand::Dismiss), "Dismissed.").await,
        }
    }
}
