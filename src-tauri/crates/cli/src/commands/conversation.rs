//! `carrel conversation`

use carrel_core::api::*;
use clap::Subcommand;

use super::{context, exchange, trash};
use crate::client::Client;
use crate::failure::Result;
use crate::output::{confirm, flags, local_time, source, table, word};

#[derive(Subcommand)]
pub enum Command {
    /// List your conversations, newest first
    List,
    /// Make an empty conversation, to give it sources or attachments before its first question
    Create,
    /// Print the current branch of a conversation
    Show { id: ConversationId },
    /// Find messages in your conversations
    Search {
        query: String,
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// Go to the branch that holds a message
    Switch { id: ConversationId, message: MessageId },
    /// Keep a conversation at the top of the window's list
    Pin {
        id: ConversationId,
        #[arg(long)]
        undo: bool,
    },
    /// Take a conversation out of the window's list
    Archive {
        id: ConversationId,
        #[arg(long)]
        undo: bool,
    },
    #[command(flatten)]
    Context(context::Command),
    /// Give a conversation another title
    Rename { id: ConversationId, title: String },
    #[command(flatten)]
    Exchange(exchange::Command),
    /// Erase a conversation for good, and print the receipt
    Delete {
        id: ConversationId,
        #[arg(long)]
        yes: bool,
    },
}

/// An answer as it was streamed, before Carrel put in its markers, each after a space.
pub fn written(message: &Message) -> String {
    if message.ending == Some(Ending::Passages) {
        return message.text.clone();
    }
    let in_marker = |at: u32| message.markers.iter().any(|span| (span.start.saturating_sub(1)..span.end).contains(&at));
    let kept = (0..).zip(message.text.encode_utf16()).filter(|(at, _)| !in_marker(*at));
    String::from_utf16_lossy(&kept.map(|(_, unit)| unit).collect::<Vec<_>>())
}

/// The lines that follow an answer: its sources, and what a reader must know of it.
pub fn remarks(message: &Message) -> String {
    let sources = message.citations.iter().map(|citation| {
        let quote = citation.quote.split_whitespace().collect::<Vec<_>>().join(" ");
        let quote = if message.ending == Some(Ending::Passages) { String::new() } else { format!(": “{quote}”") };
        let place = citation.place.as_ref().map(|place| format!(", {place}")).unwrap_or_default();
        format!("[{}] {}{place}{quote}", citation.number, source(&citation.name, citation.page))
    });
    let tools = message.tools.iter().map(|used| {
        format!("Tool: {} {} (found {})", used.tool.map_or("unknown".into(), word), used.arguments, used.found)
    });
    let lines: Vec<String> = tools.chain(sources).chain(message.notices()).map(|line| format!("  {line}\n")).collect();
    if lines.is_empty() { String::new() } else { format!("\n{}", lines.concat()) }
}

fn transcript(conversation: &Conversation) -> String {
    let entry = |message: &Message| {
        let speaker = if message.role == Role::User { "You" } else { "Carrel" };
        let others = message.alternatives.iter().filter(|id| **id != message.id);
        let others: String = others.map(|id| format!("  Another version: {id}\n")).collect();
        format!("{speaker}: {}\n{}{others}", message.text, remarks(message))
    };
    conversation.messages.iter().map(entry).collect::<Vec<_>>().join("\n").trim_end().into()
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        let unchanged = |conversation| UpdateConversation {
            conversation,
            title: None,
            pinned: None,
            archived: None,
            sources: None,
        };
        match self {
            Self::List => client.print(&client.call(ListConversations::default()).await?, |all| {
                let rows = all.iter().map(|entry| {
                    let notes = flags([(entry.pinned, "pinned"), (entry.archived, "archived")]);
                    [entry.id.to_string(), local_time(entry.updated_at), entry.title.clone(), notes]
                });
                table(["id", "updated", "title", ""], rows, "There are no conversations.")
            }),
            Self::Create => {
                let id = client.call(CreateConversation { temporary: false }).await?;
                client.print(&serde_json::json!({ "id": id }), |_| id.to_string())
            }
            Self::Show { id } => client.print(
                &client.call(ShowConversation { conversation: id, limit: None, through: None }).await?,
                transcript,
            ),
            Self::Search { query, limit } => {
                client.print(&client.call(SearchHistory { query, limit }).await?, |found| {
                    let rows = found
                        .results
                        .iter()
                        .map(|hit| [hit.conversation_id.to_string(), local_time(hit.created_at), hit.text.clone()]);
                    table(["conversation", "time", "text"], rows, "No message matches.")
                })
            }
            Self::Switch { id, message } => {
                client.perform(SwitchBranch { conversation: id, message }, "Switched.").await
            }
            Self::Rename { id, title } => {
                client.perform(UpdateConversation { title: Some(title), ..unchanged(id) }, "Renamed.").await
            }
            Self::Pin { id, undo } => {
                client.perform(UpdateConversation { pinned: Some(!undo), ..unchanged(id) }, "Done.").await
            }
            Self::Archive { id, undo } => {
                client.perform(UpdateConversation { archived: Some(!undo), ..unchanged(id) }, "Done.").await
            }
            Self::Context(command) => command.run(client).await,
            Self::Exchange(command) => command.run(client).await,
            Self::Delete { id, yes } => {
                confirm(yes, "The conversation will be erased for good.")?;
                trash::print_receipt(client, &client.call(DeleteConversation { conversation: id }).await?)
            }
        }
    }
}
