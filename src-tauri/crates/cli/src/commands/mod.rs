//! The commands, a file for each noun.

mod access;
mod add;
mod ask;
mod audit;
mod backup;
mod chronology;
mod compare;
mod context;
mod conversation;
mod damage;
mod desk;
mod document;
mod exchange;
mod folder;
mod import;
mod linking;
mod mcp;
mod memory;
mod model;
mod moving;
mod note;
mod pass;
mod people;
mod records;
mod retention;
mod review;
mod search;
mod trash;
mod watch;
mod workspace;

use clap::Subcommand;
use serde::de::DeserializeOwned;

use crate::client::Client;
use crate::failure::Result;

#[derive(Subcommand)]
pub enum Command {
    /// Create, list, back up, restore and look after workspaces
    #[command(subcommand)]
    Workspace(workspace::Command),
    /// Download models, and choose the workspace's
    #[command(subcommand)]
    Model(model::Command),
    /// Add files, or directories with all below them
    Add(add::Command),
    /// Resume, pause and cancel imports of files
    #[command(subcommand)]
    Import(import::Command),
    /// Have folders follow directories
    #[command(subcommand)]
    Watch(watch::Command),
    /// List, read, change and delete documents
    #[command(subcommand)]
    Document(document::Command),
    /// List and arrange folders
    #[command(subcommand)]
    Folder(folder::Command),
    /// Find passages
    Search(search::Command),
    /// Look up, count and sum the rows of tables
    #[command(subcommand)]
    Records(records::Command),
    /// Ask a question, and get an answer with citations
    Ask(ask::Command),
    /// List, read, search, export, import and delete your conversations
    #[command(subcommand)]
    Conversation(conversation::Command),
    /// Ask the same questions of many documents, in a table
    #[command(subcommand)]
    Review(review::Command),
    /// Pin answers, quotes and cells, write around them, and export a memo
    #[command(subcommand)]
    Note(note::Command),
    /// Put the mails and dated sentences of some folders in order
    #[command(subcommand)]
    Chronology(chronology::Command),
    /// Put conversations and documents into the Trash, take them out, or erase them
    #[command(subcommand)]
    Trash(trash::Command),
    /// Move a conversation or document to another workspace
    Move(moving::Command),
    /// Say how long things are kept, and place or lift a hold
    #[command(subcommand)]
    Retention(retention::Command),
    /// Save facts for your own questions
    #[command(subcommand)]
    Memory(memory::Command),
    /// Let others into the workspace
    #[command(subcommand)]
    Member(people::MemberCommand),
    /// Put members into groups
    #[command(subcommand)]
    Group(people::GroupCommand),
    /// Say who can do what with a folder or document
    #[command(subcommand)]
    Access(access::Command),
    /// Let a program use some folders or documents for a while
    #[command(subcommand)]
    Pass(pass::Command),
    /// Serve the tools of a pass to an MCP client, on standard input and output
    Mcp(mcp::Command),
    /// Read the audit log and its warnings
    Audit(audit::Command),
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Workspace(command) => command.run(client).await,
            Self::Model(command) => command.run(client).await,
            Self::Add(command) => command.run(client).await,
            Self::Import(command) => command.run(client).await,
            Self::Watch(command) => command.run(client).await,
            Self::Document(command) => command.run(client).await,
            Self::Folder(command) => command.run(client).await,
            Self::Search(command) => command.run(client).await,
            Self::Ask(command) => command.run(client).await,
            Self::Conversation(command) => command.run(client).await,
            Self::Review(command) => command.run(client).await,
            Self::Note(command) => command.run(client).await,
            Self::Chronology(command) => command.run(client).await,
            Self::Trash(command) => command.run(client).await,
            Self::Move(command) => command.run(client).await,
            Self::Retention(command) => command.run(client).await,
            Self::Memory(command) => command.run(client).await,
            Self::Member(command) => command.run(client).await,
            Self::Group(command) => command.run(client).await,
            Self::Access(command) => command.run(client).await,
            Self::Records(command) => command.run(client).await,
            Self::Pass(command) => command.run(client).await,
            Self::Mcp(command) => command.run().await,
            Self::Audit(command) => command.run(client).await,
        }
    }
}

/// Reads an argument as one of core's variants or times, by the name or form that it has in JSON.
fn as_in_json<T: DeserializeOwned>(text: &str) -> Result<T, serde_json::Error> {
    serde_json::from_value(text.into())
}
