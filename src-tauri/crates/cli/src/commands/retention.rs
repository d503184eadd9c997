//! `carrel retention`

use std::num::ParseIntError;

use carrel_core::api::*;
use clap::Subcommand;

use super::{people, trash};
use crate::client::Client;
use crate::failure::Result;
use crate::output::local_time;

/// A number of days, or no limit.
#[derive(Clone, Copy)]
pub struct Limit(Option<u32>);

fn limit(text: &str) -> Result<Limit, ParseIntError> {
    if text == "off" { Ok(Limit(None)) } else { text.parse().map(Some).map(Limit) }
}

#[derive(Subcommand)]
pub enum Command {
    /// Show the limits, the hold, and what is about to go to the Trash
    Show,
    /// Keep things for so many days after their last change; `off` keeps them for ever
    Set {
        #[arg(long, value_name = "DAYS", value_parser = limit)]
        conversations: Option<Limit>,
        #[arg(long, value_name = "DAYS", value_parser = limit)]
        documents: Option<Limit>,
        #[arg(long, value_name = "DAYS", value_parser = limit)]
        audit: Option<Limit>,
    },
    /// Start the count anew for things that are about to go
    Keep {
        /// conversation:ID or document:ID
        #[arg(required = true, value_parser = trash::item)]
        items: Vec<Item>,
    },
    /// Let retention take the conversations of a member who has not seen its warning
    Confirm { member: String },
    /// Block all erasure
    Hold,
    /// Lift the hold
    Release,
}

fn status(retention: &Retention) -> String {
    let kept = |days: Option<u32>| {
        days.map_or("for ever".into(), |days| format!("for {days} day{}", if days == 1 { "" } else { "s" }))
    };
    let RetentionPolicy { conversation_days, document_days, audit_days } = retention.policy;
    let from = retention.audit_limit_from.map(|time| format!(", from {}", local_time(time))).unwrap_or_default();
    let state = match retention.held_since {
        Some(since) => format!("A hold has blocked all erasure since {}.", local_time(since)),
        None => trash::leaving(&retention.expiring, "goes to the trash on", "Nothing is about to go to the Trash."),
    };
    let (conversations, documents, audit) = (kept(conversation_days), kept(document_days), kept(audit_days));
    let unaware = |one: &UnawareMember| {
        format!("\n{} has not seen the warning, so these conversations wait: {}.", one.name, one.conversations)
    };
    let unaware: String = retention.unaware.iter().map(unaware).collect();
    format!(
        "Conversations are kept {conversations}, documents {documents}, and the audit log {audit}{from}.\n\n{state}{unaware}"
    )
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Show => {
                client.unlock().await?;
                client.run_upkeep().await;
            }
            Self::Set { conversations, documents, audit } => {
                let before = client.call(DescribeRetention {}).await?.policy;
                let policy = RetentionPolicy {
                    conversation_days: conversations.map_or(before.conversation_days, |limit| limit.0),
                    document_days: documents.map_or(before.document_days, |limit| limit.0),
                    audit_days: audit.map_or(before.audit_days, |limit| limit.0),
                };
                client.call(SetRetention { policy }).await?;
            }
            Self::Keep { items } => client.call(KeepItems { items }).await?,
            Self::Confirm { member } => {
                client.call(WaiveWarnings { member: people::member(client, &member).await? }).await?
            }
            Self::Hold => client.call(SetHold { held: true }).await?,
            Self::Release => client.call(SetHold { held: false }).await?,
        }
        client.call(NoteWarningsSeen {}).await?;
        client.print(&client.call(DescribeRetention {}).await?, status)
    }
}
