//! `carrel pass`

use carrel_core::api::*;
use carrel_words::words;
use clap::Subcommand;
use jiff::SignedDuration;
use secrecy::ExposeSecret;

use super::access::{What, what};
use super::as_in_json;
use crate::client::Client;
use crate::failure::{Failure, Result};
use crate::output::{local_time, table, word};

#[derive(Subcommand)]
pub enum Command {
    /// Print a new pass, and keep the workspace unlocked for it until it ends, the screen locks or you press Ctrl-C
    Issue {
        /// What it is for, such as the program's name
        name: String,
        /// folder:A/B or document:ID; folder:/ is everything
        #[arg(required = true, value_parser = what)]
        what: Vec<What>,
        /// discover, read or download
        #[arg(long, value_parser = as_in_json::<Action>, default_value = "read")]
        action: Action,
        /// When it ends, such as 2027-01-31T17:00:00Z; by default, in 4 hours
        #[arg(long, value_name = "TIME", value_parser = as_in_json::<Time>)]
        until: Option<Time>,
    },
    /// Keep the workspace unlocked for a pass of yours that a lock has paused, as `issue` does
    Resume { id: PassId },
    /// List the passes in force
    List,
    /// End a pass at once
    Revoke { id: PassId },
}

fn row(pass: &Pass) -> [String; 7] {
    let Pass { id, name, issuer, targets, action, until, uses, paused, .. } = pass;
    [
        id.to_string(),
        name.clone(),
        issuer.clone(),
        word(action),
        targets.join(", "),
        local_time(*until) + if *paused { " (paused)" } else { "" },
        uses.to_string(),
    ]
}

/// Keeps the session that serves a pass. Only Ctrl-C revokes it.
async fn hold(client: &Client, pass: PassId) -> Result<()> {
    tokio::select! {
        ended = client.call(AwaitPass { pass }) => return ended,
        () = client.app.lock_when_away() => return Ok(()),
        stopped = tokio::signal::ctrl_c() => stopped?,
    }
    client.call(RevokePass { pass }).await
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Issue { name, what, action, until } => {
                let mut targets = Vec::new();
                for named in what {
                    targets.push(named.find(client).await?);
                }
                let until = until.unwrap_or((jiff::Timestamp::now() + SignedDuration::from_hours(4)).into());
                let issued = client.call(IssuePass { name, targets, action, until }).await?;
                client.print(&issued, |issued| {
                    format!(
                        "Put this into the client's settings. It is shown only this once.\nThe client may send what it reads \
                         elsewhere, such as to a model on the internet.\n\n{}\n\nThe pass lasts until {}. Ctrl-C ends it. \
                         A lock pauses it until you unlock the window or run `carrel pass resume {}`.",
                        issued.configuration.0.expose_secret(),
                        local_time(until),
                        issued.id
                    )
                })?;
                hold(client, issued.id).await
            }
            Self::Resume { id } => {
                let pass = client.call(ListPasses {}).await?.into_iter().find(|pass| pass.id == id);
                let pass = pass.ok_or(Failure::NotFound(words!(noun.pass)))?;
                client
                    .print(&pass, |pass| format!("The pass lasts until {}. Ctrl-C ends it.", local_time(pass.until)))?;
                hold(client, id).await
            }
            Self::List => client.print(&client.call(ListPasses {}).await?, |all| {
                table(
                    ["id", "name", "issuer", "may", "what", "until", "uses"],
                    all.iter().map(row),
                    "No pass is in force.",
                )
            }),
            Self::Revoke { id } => client.perform(RevokePass { pass: id }, "Revoked.").await,
        }
    }
}
