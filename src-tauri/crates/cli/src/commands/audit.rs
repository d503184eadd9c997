//! `carrel audit`

use carrel_core::api::*;
use clap::{Args, Subcommand};

use super::{as_in_json, people};
use crate::client::Client;
use crate::failure::Result;
use crate::output::{local_time, table, word};

#[derive(Args)]
pub struct Command {
    #[command(subcommand)]
    setting: Option<Setting>,
    /// Only this member's entries; for one who was removed, give their id
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Only this operation, such as ask
    #[arg(long, value_name = "NAME")]
    operation: Option<String>,
    /// allowed or denied
    #[arg(long, value_parser = as_in_json::<Decision>)]
    decision: Option<Decision>,
    /// Only entries from this time on, such as 2027-01-31T17:00:00Z
    #[arg(long, value_name = "TIME", value_parser = as_in_json::<Time>)]
    since: Option<Time>,
    /// Only the newest N
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
}

#[derive(Subcommand)]
enum Setting {
    /// Show the warnings, and whether diagnostics are on
    Status,

    /// Record sizes and scores too for this many minutes; 0 switches that off
    Diagnostics { minutes: u32 },
}

fn status(status: &AuditStatus) -> String {
    let rows = status.warnings.iter().map(|warning| {
        let what = match warning.kind {
            WarningKind::Denials => "Many denials within ten minutes",
            WarningKind::DroppedHits => "The second check dropped search hits",
            WarningKind::EmptySearches => "Every search since a migration was empty",
            WarningKind::OutOfScope => "An id or cache entry was used outside its scope",
            WarningKind::IndexLag => "Documents have waited over an hour for their vectors",
            WarningKind::FailedUnlocks => "Unlocks have failed",
            WarningKind::PurgeLag => "A purge has not finished",
        };
        [what.into(), warning.count.to_string(), local_time(warning.since), warning.member.clone().unwrap_or_default()]
    });
    let diagnostics = status.diagnostics_until.map_or("off".into(), |time| format!("on until {}", local_time(time)));
    let warnings = table(["warning", "count", "since", "member"], rows, "There are no warnings.");
    format!("{warnings}\n\nDiagnostics are {diagnostics}.")
}

fn row(entry: &AuditEntry) -> [String; 5] {
    let member = entry.member.clone().unwrap_or_else(|| format!("(removed, {})", entry.member_id));
    [local_time(entry.time), member, entry.operation.clone(), word(entry.decision), entry.outcome.clone()]
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        let Self { setting, by, operation, decision, since, limit } = self;
        match setting {
            Some(Setting::Status) => {}
            Some(Setting::Diagnostics { minutes }) => {
                client.call(ConfigureAudit { diagnostics_minutes: Some(minutes) }).await?
            }
            None => {
                let member = match by {
                    Some(name) if name.parse::<MemberId>().is_ok() => name.parse().ok(),
                    Some(name) => Some(people::member(client, &name).await?),
                    None => None,
                };
                let entries =
                    client.call(ListAudit { member, operation, decision, since, before: None, limit }).await?;
                let header = ["time", "member", "operation", "decision", "outcome"];
                return client.print(&entries, |all| table(header, all.iter().map(row), "There are no such entries."));
            }
        }
        client.print(&client.call(DescribeAudit {}).await?, status)
    }
}
