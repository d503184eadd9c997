//! `carrel search`

use carrel_core::api::*;
use clap::Args;

use super::as_in_json;
use crate::client::Client;
use crate::failure::Result;
use crate::output::source;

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
        client
            .each_input(self.query, async |query| {
                client.print(&client.call(Search { query, limit, mode }).await?, passages)
            })
            .await
    }
}
