//! `carrel records`

use carrel_core::api::*;
use clap::{Args, Subcommand};

use crate::client::Client;
use crate::failure::Result;
use crate::output::{grid, table};

/// Longer signs first.
const SIGNS: [(&str, Comparison); 7] = [
    ("!=", Comparison::NotEquals),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("=", Comparison::Equals),
    ("~", Comparison::Contains),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];

#[derive(Args)]
pub struct Columns {
    /// The column that names each row's owner. Members then reach only their own rows
    #[arg(long, value_name = "NAME")]
    pub owner_column: Option<String>,
    /// The column by which rows are looked up; by default, the first that is not the owners'
    #[arg(long, value_name = "NAME")]
    pub key_column: Option<String>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show a table's columns, and the owners that match no member
    Show { id: DocumentId },
    /// Make a document a table of records, and match its owners to today's members. A column that is not given stays
    #[command(group = clap::ArgGroup::new("how").args(["owner_column", "key_column", "off"]).multiple(true).required(true))]
    Set {
        id: DocumentId,
        #[command(flatten)]
        columns: Columns,
        /// Make it a plain document again, which inherits its folder's grants
        #[arg(long, conflicts_with_all = ["owner_column", "key_column"])]
        off: bool,
    },
    /// Print, count and sum the rows that you may read
    Query {
        id: DocumentId,
        #[arg(long)]
        key: Option<String>,
        /// Such as status=sent or total>=100; the signs are = != < <= > >= and ~ for contains
        #[arg(long = "where", value_name = "FILTER", value_parser = filter)]
        filters: Vec<RecordFilter>,
        #[arg(long, value_name = "COLUMN")]
        sum: Option<String>,
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
        #[arg(long, value_name = "N")]
        offset: Option<u32>,
    },
}

fn filter(text: &str) -> Result<RecordFilter, &'static str> {
    let found = SIGNS.iter().filter_map(|(sign, comparison)| Some((text.find(sign)?, sign.len(), *comparison)));
    let (at, length, comparison) = found.min_by_key(|(at, ..)| *at).ok_or("write a column, a sign and a value")?;
    Ok(RecordFilter { column: text[..at].into(), comparison, value: text[at + length..].into() })
}

fn described(found: &RecordTable) -> String {
    let named = |column: &Option<String>| column.clone().unwrap_or("none".into());
    let unmatched = found.unmatched.iter().map(|owner| [owner.name.clone(), owner.rows.to_string()]);
    let unmatched = table(["owner who is no member", "rows"], unmatched, "");
    let (columns, key, owner) = (found.columns.join(", "), named(&found.key_column), named(&found.owner_column));
    format!("Columns: {columns}\nKey column: {key}\nOwner column: {owner}\n\n{unmatched}").trim_end().into()
}

fn listed(found: &Records) -> String {
    let each = found.sums.iter().map(|(currency, sum)| format!("{sum} {currency}").trim_end().to_owned());
    let sum = match found.sum {
        None if !found.sums.is_empty() => format!(" Sums: {}.", Vec::from_iter(each).join(", ")),
        sum => sum.map(|sum| format!(" Sum: {sum}.")).unwrap_or_default(),
    };
    let left =
        if found.not_summed > 0 { format!(" Not numbers, and left out: {}.", found.not_summed) } else { String::new() };
    let unclear = if found.not_compared > 0 {
        format!(" Rows that could not be compared: {}.", found.not_compared)
    } else {
        String::new()
    };
    format!("{}\n\nRows: {}.{sum}{left}{unclear}", grid(&found.columns, &found.rows), found.count)
}

impl Command {
    pub async fn run(self, client: &Client) -> Result<()> {
        match self {
            Self::Show { id } => client.print(&client.call(DescribeRecords { document: id }).await?, described),
            Self::Set { id, columns: Columns { mut owner_column, mut key_column }, off } => {
                if !off {
                    let before = client.call(DescribeRecords { document: id }).await?;
                    (owner_column, key_column) =
                        (owner_column.or(before.owner_column), key_column.or(before.key_column));
                }
                let set = client.call(SetRecordColumns { document: id, owner_column, key_column }).await?;
                client.call(FinishJobs {}).await?;
                client.print(&set, described)
            }
            Self::Query { id, key, filters, sum, limit, offset } => client
                .print(&client.call(QueryRecords { document: id, key, filters, sum, limit, offset }).await?, listed),
        }
    }
}
