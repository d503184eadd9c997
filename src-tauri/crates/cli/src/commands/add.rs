//! `carrel add`

use std::path::PathBuf;

use carrel_core::api::*;
use clap::Args;

use super::import::finish;
use super::records::Columns;
use crate::client::Client;
use crate::failure::Result;
use crate::secrets;

#[derive(Args)]
pub struct Command {
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to add them to, which is made as needed
    #[arg(long, value_name = "A/B")]
    folder: Option<String>,
    #[command(flatten)]
    hints: Hints,
    #[command(flatten)]
    columns: Columns,
}

#[derive(Args)]
pub struct Hints {
    /// The password of a protected file
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// The encoding of text files that are not Unicode, such as windows-1252
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
}

impl Hints {
    pub fn password(&self) -> Result<Option<Secret>> {
        self.password_file.as_deref().map(secrets::from_file).transpose()
    }
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        let (ticket, password) = (client.app.offer(self.paths), self.hints.password()?);
        let (Columns { owner_column, key_column }, encoding) = (self.columns, self.hints.encoding);
        let request =
            StartImport { ticket, folder: None, subfolder: self.folder, password, encoding, owner_column, key_column };
        finish(client, &[client.call(request).await?]).await
    }
}
