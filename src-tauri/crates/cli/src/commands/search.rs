//! `carrel search`

use carrel_core::api::*;
use clap::Args;

use super::{as_in_json, folder};
use crate::client::Client;
use crate::failure::Result;
use crate::output::{source, table};

#[derive(Args)]
pub struct Command {
    /// A "phrase in quotation marks" and a prefix* must be in each result
    #[arg(required_unless_present = "stdin")]
    query: Option<String>,
    /// Take a query from each line of standard input
    #[arg(long, conflicts_with = "query")]
    stdin: bool,
    /// How many passages to give
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: u32,
    /// hybrid, keyword or semantic
    #[arg(long, value_parser = as_in_json::<SearchMode>, default_value = "hybrid")]
    mode: SearchMode,
    /// Count every occurrence of the words as they are typed, in each document
    #[arg(long, conflicts_with_all = ["limit", "mode"])]
    all: bool,
    /// With --all: only in this folder and below it
    #[arg(long, value_name = "A/B", requires = "all")]
    folder: Option<String>,
    /// With --all: only in files of this type, such as pdf. It can be given several times
    #[arg(long = "type", value_name = "TYPE", requires = "all")]
    types: Vec<String>,
    /// With --all: only in mails sent, and other documents added, on this day or later
    #[arg(long, value_name = "YYYY-MM-DD", requires = "all")]
    from: Option<String>,
    /// With --all: the same, on this day or earlier
    #[arg(long, value_name = "YYYY-MM-DD", requires = "all")]
    until: Option<String>,
    /// List every occurrence in this one document
    #[arg(long, value_name = "ID", conflicts_with_all = ["limit", "mode", "all"])]
    document: Option<DocumentId>,
}

fn counts(Occurrences { documents, searched, unread, .. }: &Occurrences) -> String {
    let rows = documents
        .iter()
        .map(|one| [one.count.to_string(), one.folder.clone(), one.name.clone(), one.document_id.to_string()]);
    let counts = table(
        ["matches", "folder", "name", "id"],
        rows,
        &format!("It stands nowhere. Documents searched: {searched}."),
    );
    Vec::from_iter([counts].into_iter().chain(unread.iter().filter_map(Described::notice))).join("\n")
}

fn matches(all: &[Match]) -> String {
    let row = |one: &Match| {
        [reference("", one.place.as_deref(), one.page), format!("{}[{}]{}", one.before, one.text, one.after)]
    };
    table(["place", "text"], all.iter().map(row), "It stands nowhere in this document.")
}

fn passages(found: &SearchResults) -> String {
    let passage = |result: &SearchResult| {
        format!(
            "{}{} ({:.2})\n    {}",
            source(&result.name, result.page),
            result.place.as_ref().map(|place| format!(", {place}")).unwrap_or_default(),
            result.score,
            result.text.replace('\n', "\n    ")
        )
    };
    match found.results.is_empty() {
        true => "Nothing was found.".into(),
        false => found.results.iter().map(passage).collect::<Vec<_>>().join("\n\n"),
    }
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        let (limit, mode) = (Some(self.limit), Some(self.mode));
        let folder = match self.folder {
            Some(path) => Some(folder::among(&client.call(ListFolders {}).await?, &path)?),
            None => None,
        };
        let filters =
            CountOccurrences { folder, formats: self.types, from: self.from, until: self.until, ..Default::default() };
        client
            .each_input(self.query, async |query| match (self.all, self.document) {
                (true, _) => client.print(&client.call(CountOccurrences { query, ..filters.clone() }).await?, counts),
                (_, Some(document)) => {
                    let version = Version { document, revision: None };
                    client.print(&client.call(ListMatches { query, version }).await?, |all| matches(all))
                }
                _ => client.print(&client.call(Search { query, limit, mode }).await?, passages),
            })
            .await
    }
}
