//! The tool that queries records.

use carrel_access::{PassageKey, sql};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Finding;
use crate::answer::evidence::Weighed;
use crate::base::api::{Comparison, DocumentId, QueryRecords, RecordFilter, same_name};
use crate::base::error::{Fault, Result};
use crate::chat::conversations::Question;
use crate::library::records::query::Found;
use crate::library::{records, search};
use crate::session::Call;

/// More would leave a prompt no room for rows.
const MOST_COLUMNS: usize = 40;
const MOST_TABLES: usize = 8;
const ROWS: u32 = 20;

#[derive(Deserialize)]
pub(super) struct Query {
    /// A name or an id. By default, every table.
    table: Option<String>,
    key: Option<Value>,
    filters: Option<Vec<Filter>>,
    sum: Option<String>,
    offset: Option<u32>,
}

#[derive(Deserialize)]
struct Filter {
    column: String,
    comparison: Option<Comparison>,
    value: Value,
}

/// Models write numbers with and without quotes.
fn text(value: Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

pub(super) async fn query(call: &Call, question: Option<&Question>, query: Query) -> Result<Vec<Finding>> {
    let conversation = question.map(|question| question.conversation);
    // Models fill arguments that they do not need with empty text.
    let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
    let filter = |Filter { column, comparison, value }| RecordFilter {
        column,
        comparison: comparison.unwrap_or_default(),
        value: text(value),
    };
    let mut request = QueryRecords {
        document: DocumentId::random(),
        key: given(query.key.map(text)),
        filters: query.filters.into_iter().flatten().map(filter).collect(),
        sum: given(query.sum),
        limit: Some(ROWS),
        offset: query.offset,
    };
    let mut scope = call.read_in(conversation).await?;
    let sql = sql!(
        "SELECT id, name FROM readable WHERE key_column IS NOT NULL AND state = 'active' AND is_chosen ORDER BY name, id"
    );
    let mut tables: Vec<(DocumentId, String)> = scope.query(sql).all().await?;
    if let Some(wanted) = given(query.table) {
        let stem = |name: &str| name.rsplit_once('.').is_some_and(|(stem, _)| same_name(stem, &wanted));
        tables.retain(|(id, name)| id.to_string() == wanted || same_name(name, &wanted) || stem(name));
    }

    let columns = request.filters.iter().map(|filter| &filter.column).chain(&request.sum);
    let asked = Vec::from_iter(columns.chain(question.map(|question| &question.text)).map(String::as_str)).join(" ");
    // Every table's totals come before any row, since rows may not all fit.
    let (mut totals, mut rows) = (Vec::new(), Vec::new());
    for (document, name) in tables {
        request.document = document;
        let parts: Vec<(i64,)> = scope
            .query(sql!("SELECT id FROM parts WHERE document_id = ? AND is_searched"))
            .bind(document)
            .all()
            .await?;
        // Someone who once owned rows in it.
        if parts.is_empty() || totals.len() == MOST_TABLES {
            continue;
        }
        call.note_source(document);
        let behind = parts.into_iter().map(|(part,)| PassageKey::whole(part)).collect();
        let Found { records: found, keys } = match records::query::run(&mut scope, &request).await {
            Err(fault @ (Fault::NoColumn(_) | Fault::Invalid(_))) => {
                totals.push(Finding {
                    shown: json!({ "table": name, "error": fault.to_string() }),
                    behind,
                    ..Finding::default()
                });
                continue;
            }
            found => found?,
        };
        if request.key.is_some() && found.count == 0 {
            continue;
        }
        let mut shown = json!({ "table": name, "count": found.count });
        if question.is_none() || found.columns.len() <= MOST_COLUMNS {
            shown["columns"] = json!(found.columns);
        }
        if request.sum.is_some() {
            (shown["sum"], shown["not_numbers"]) = (found.sum.into(), found.not_summed.into());
        }
        if !found.sums.is_empty() {
            shown["sum_by_currency"] = json!(found.sums);
        }
        if found.not_compared > 0 {
            shown["not_comparable"] = found.not_compared.into();
        }
        totals.push(Finding { shown, behind, counts: found.count, ..Finding::default() });
        for (cells, passage) in found.rows.into_iter().zip(search::read_rows(&mut scope, &keys, &asked).await?) {
            let row: Map<String, Value> =
                found.columns.iter().cloned().zip(cells.into_iter().map(Value::from)).collect();
            // A program has room for all of a wide row.
            let row = passage.excerpt.clone().filter(|_| question.is_some()).map_or(row.into(), Value::from);
            rows.push(Finding {
                shown: json!({ "table": name, "row": row }),
                passage: Some(Weighed::bearing(passage)),
                ..Finding::default()
            });
        }
    }
    Ok(totals.into_iter().chain(rows).collect())
}
