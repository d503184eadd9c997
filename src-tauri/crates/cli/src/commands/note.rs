//! `carrel note`

use carrel_core::api::*;
use clap::Subcommand;

use super::desk::{self, Common, Output};
use super::review::{self, CellName};
use crate::client::Client;
use crate::failure::Result;

#[derive(Subcommand)]
pub enum Command {
    /// Make an empty note, and print its id
    Create { name: String },
    /// Print a note's blocks, with their ids
    Show { id: DeskId },
    /// Add your own text
    Write {
        id: DeskId,
        text: String,
        #[arg(long)]
        heading: bool,
        /// Its place, from 1. By default, the end
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
        at: Option<u32>,
    },
    /// Pin an answer. `conversation show --json` has its id
    PinAnswer { id: DeskId, conversation: ConversationId, message: MessageId },
    /// Pin some words of a document
    PinQuote { id: DeskId, document: DocumentId, text: String },
    /// Pin a cell of a review
    PinCell {
        id: DeskId,
        #[command(flatten)]
        cell: CellName,
    },
    /// Replace the text of a block that you wrote
    Edit { id: DeskId, block: MessageId, text: String },
    /// Give a block another place, from 1
    Move {
        id: DeskId,
        block: MessageId,
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        to: u32,
    },
    /// Erase a block
    Remove { id: DeskId, block: MessageId },
    /// Write a note as a Word document, with its references as footnotes
    Export {
        id: DeskId,
        #[command(flatten)]
        output: Output,
    },
    #[command(flatten)]
    Common(Common),
}

fn in_words(Note { title, blocks }: &Note) -> String {
    let block = |(place, NoteBlock { head, message }): (u32, &NoteBlock)| {
        let text = if message.ending == Some(Ending::Passages) { String::new() } else { message.text.clone() };
        let lines = [head.question.clone(), text]
            .into_iter()
            .chain(message.notices())
            .chain(message.citations.iter().map(review::quoted));
        format!("\n\n{place}. ({})\n{}", message.id, Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n"))
    };
    format!("{title}{}", String::from_iter((1..).zip(blocks).map(block)))
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        let pin = async |note, what| desk::print_id(client, client.call(PinToNote { note, what }).await?);
        match self {
            Self::Create { name } => desk::print_id(client, client.call(CreateNote { title: name }).await?),
            Self::Show { id } => client.print(&client.call(ShowNote { note: id }).await?, in_words),
            Self::Write { id, text, heading, at } => desk::print_id(
                client,
                client.call(AddBlock { note: id, text, is_heading: heading, position: at.map(|at| at - 1) }).await?,
            ),
            Self::PinAnswer { id, conversation, message } => pin(id, Pinnable::Answer { conversation, message }).await,
            Self::PinQuote { id, document, text } => {
                pin(id, Pinnable::Quote { excerpt: desk::excerpt(client, document, &text).await? }).await
            }
            Self::PinCell { id, cell: CellName { review, document, label } } => {
                pin(id, Pinnable::Cell { review, document, column: review::column(client, review, &label).await? })
                    .await
            }
            Self::Edit { id, block, text } => {
                client.perform(UpdateBlock { note: id, block, text: Some(text), position: None }, "Saved.").await
            }
            Self::Move { id, block, to } => {
                client.perform(UpdateBlock { note: id, block, text: None, position: Some(to - 1) }, "Moved.").await
            }
            Self::Remove { id, block } => client.perform(RemoveBlock { note: id, block }, "Erased.").await,
            Self::Export { id, output } => output.export(client, id, TableFormat::Docx).await,
            Self::Common(command) => command.run(client, DeskKind::Note).await,
        }
    }
}
