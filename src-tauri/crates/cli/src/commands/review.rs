//! `carrel review`

use carrel_core::api::*;
use carrel_words::words;
use clap::{ArgGroup, Args, Subcommand};

use super::as_in_json;
use super::desk::{self, Common, Folders, Output};
use crate::client::Client;
use crate::failure::{Failure, Result};
use crate::output::{table, word};

#[derive(Subcommand)]
pub enum Command {
    /// Make a table with a row for each document, and print its id
    Create {
        name: String,
        #[command(flatten)]
        folders: Folders,
        #[command(flatten)]
        columns: Columns,
    },
    /// Fill the cells that are new or changed. What you have decided stays
    Run { id: DeskId },
    /// Stop a run, here or in the window. `run` goes on from there
    Pause { id: DeskId },
    /// Print every cell, with its quotes
    Show { id: DeskId },
    /// Confirm a cell, correct it, or give it other evidence
    Decide {
        #[command(flatten)]
        cell: CellName,
        #[command(flatten)]
        ruling: Decision,
    },
    /// Add columns at the end
    AddColumn {
        id: DeskId,
        #[command(flatten)]
        columns: Columns,
    },
    /// Erase a column with its cells
    RemoveColumn {
        id: DeskId,
        label: String,
        #[arg(long)]
        yes: bool,
    },
    /// List the sets of columns
    Sets,
    /// Save a table's columns as a set
    SaveSet { id: DeskId, name: String },
    /// Erase a set that you have saved
    DeleteSet { id: ColumnSetId },
    /// Write a table to a file, with its quotes, references and states
    Export {
        id: DeskId,
        /// xlsx, csv or docx
        #[arg(long, value_parser = as_in_json::<TableFormat>, default_value = "xlsx")]
        format: TableFormat,
        #[command(flatten)]
        output: Output,
    },
    #[command(flatten)]
    Common(Common),
}

#[derive(Args)]
#[group(required = true, multiple = true)]
pub struct Columns {
    /// The name of a set of columns, such as Leases
    #[arg(long, value_name = "NAME")]
    set: Option<String>,
    /// It can be given several times
    #[arg(long = "column", value_name = "LABEL=QUESTION")]
    columns: Vec<String>,
}

#[derive(Args)]
pub struct CellName {
    pub review: DeskId,
    pub document: DocumentId,
    /// The label of its column
    pub label: String,
}

#[derive(Args)]
#[command(group(ArgGroup::new("ruling").required(true).args(["confirm", "value", "absent", "choose", "quote", "reset"])))]
pub struct Decision {
    /// It is right. Of an unsure cell, the first quote answers
    #[arg(long)]
    confirm: bool,
    /// This is its value
    #[arg(long, value_name = "TEXT")]
    value: Option<String>,
    /// The document does not answer
    #[arg(long)]
    absent: bool,
    /// The quote of this number answers
    #[arg(long, value_name = "N")]
    choose: Option<u32>,
    /// These words of the document answer
    #[arg(long, value_name = "TEXT")]
    quote: Option<String>,
    /// Have the next run fill it again
    #[arg(long)]
    reset: bool,
}

impl Columns {
    async fn headings(self, client: &Client) -> Result<Vec<Heading>> {
        let mut headings = Vec::new();
        if let Some(name) = self.set {
            let set = client
                .call(ListColumnSets { language: None })
                .await?
                .into_iter()
                .rfind(|set| same_name(&set.name, &name));
            headings = set.ok_or(Failure::NotFound(words!(noun.column_set)))?.columns;
        }
        for column in self.columns {
            let (label, question) = column.split_once('=').ok_or(Failure::Invalid(words!(command_line.column)))?;
            headings.push(Heading { label: label.into(), question: question.into() });
        }
        Ok(headings)
    }
}

pub async fn column(client: &Client, review: DeskId, label: &str) -> Result<ColumnId> {
    let columns = client.call(ShowReview { review, documents: Some(Vec::new()) }).await?.columns;
    let found = columns.into_iter().find(|column| same_name(&column.label, label));
    found.map(|column| column.id).ok_or(Failure::NotFound(words!(noun.column)))
}

pub fn quoted(citation: &Citation) -> String {
    let source = reference(&citation.name, citation.place.as_deref(), citation.page);
    format!("[{}] “{}” ({source})", citation.number, Vec::from_iter(citation.quote.split_whitespace()).join(" "))
}

fn in_words(Review { title, columns, rows }: &Review) -> String {
    let cell = |(column, cell): (&ReviewColumn, &Cell)| {
        let facts = [word(cell.state), cell.decision.map(word).unwrap_or_default(), cell.value.clone()];
        let quotes = String::from_iter(cell.citations.iter().map(|citation| format!("\n    {}", quoted(citation))));
        format!(
            "\n  {}: {}{quotes}",
            column.label,
            Vec::from_iter(facts.into_iter().filter(|fact| !fact.is_empty())).join(", ")
        )
    };
    let row = |ReviewRow { described, cells, .. }: &ReviewRow| {
        let notice = described.notice().map(|notice| format!("\n  {notice}")).unwrap_or_default();
        format!(
            "\n\n{} ({}){notice}{}",
            described.name,
            described.document_id,
            String::from_iter(columns.iter().zip(cells).map(cell))
        )
    };
    format!(
        "{title}{}",
        if rows.is_empty() {
            "\n\nIts folders have no document.".into()
        } else {
            String::from_iter(rows.iter().map(row))
        }
    )
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Create { name, folders, columns } => {
                let (sources, columns) = (folders.sources(client).await?, columns.headings(client).await?);
                desk::print_id(client, client.call(CreateReview { title: name, sources, columns }).await?)
            }
            Self::Run { id } => client.perform(RunReview { review: id }, "The run has ended.").await,
            Self::Pause { id } => client.perform(ControlReview { review: id, running: false }, "Paused.").await,
            Self::Show { id } => {
                client.print(&client.call(ShowReview { review: id, documents: None }).await?, in_words)
            }
            Self::Decide { cell: CellName { review, document, label }, ruling } => {
                let ruling = match ruling {
                    Decision { value: Some(value), .. } => Ruling::Correct { value },
                    Decision { choose: Some(number), .. } => Ruling::Choose { number },
                    Decision { quote: Some(words), .. } => {
                        Ruling::Quote { excerpt: desk::excerpt(client, document, &words).await? }
                    }
                    Decision { absent: true, .. } => Ruling::Absent,
                    Decision { reset: true, .. } => Ruling::Reset,
                    Decision { .. } => Ruling::Confirm,
                };
                client
                    .perform(
                        DecideCell { review, document, column: column(client, review, &label).await?, ruling },
                        "Saved.",
                    )
                    .await
            }
            Self::AddColumn { id, columns } => {
                client.perform(AddColumns { review: id, columns: columns.headings(client).await? }, "Added.").await
            }
            Self::RemoveColumn { id, label, yes } => {
                let column = column(client, id, &label).await?;
                crate::output::confirm(yes, &format!("This erases the column “{label}” with its cells."))?;
                client.perform(RemoveColumn { review: id, column }, "Erased.").await
            }
            Self::Sets => client.print(&client.call(ListColumnSets { language: None }).await?, |sets| {
                let row = |set: &ColumnSet| {
                    let labels = Vec::from_iter(set.columns.iter().map(|column| column.label.as_str())).join(", ");
                    [set.name.clone(), set.id.map(|id| id.to_string()).unwrap_or_default(), labels]
                };
                table(["name", "id", "columns"], sets.iter().map(row), "")
            }),
            Self::SaveSet { id, name } => {
                desk::print_id(client, client.call(SaveColumnSet { review: id, name }).await?)
            }
            Self::DeleteSet { id } => client.perform(DeleteColumnSet { set: id }, "Erased.").await,
            Self::Export { id, format, output } => output.export(client, id, format).await,
            Self::Common(command) => command.run(client, DeskKind::Review).await,
        }
    }
}
