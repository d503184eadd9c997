//! All the rows of a table that the member may read, whether it is kept as records or as a plain sheet.

use carrel_access::{PassageKey, sql};
use carrel_extract::Row;
use carrel_index::PartKey;

use crate::base::api::{Action, ConversationId, DocumentId};
use crate::base::error::Result;
use crate::library::imports::stored_files;
use crate::session::Call;

/// What a plain sheet may lose and still be whole. After any other warning, a sum could miss rows.
const HARMLESS: [&str; 3] = ["warning.above_header", "warning.below_table", "warning.subtotals"];

/// A document that is a table, or may be one.
#[derive(sqlx::FromRow)]
pub(crate) struct Sheet {
    pub id: DocumentId,
    revision: u32,
    /// JSON, for records.
    columns: Option<String>,
    key_column: Option<String>,
    level: Action,
    reader: u32,
}

pub(crate) struct Rows {
    pub columns: Vec<String>,
    /// The column that names each row.
    pub key: usize,
    /// Each with its passage, or in a plain sheet with the first.
    pub rows: Vec<(PassageKey, Row)>,
}

/// Those that a conversation searches.
pub(crate) async fn all(call: &Call, conversation: ConversationId) -> Result<Vec<Sheet>> {
    let sql = sql!(
        "SELECT d.id, d.revision, r.columns, d.key_column, d.level, r.reader
         FROM readable d CROSS JOIN revisions r ON r.document_id = d.id AND r.is_current
         WHERE r.columns IS NOT NULL OR r.format IN ('csv', 'tsv', 'xlsx', 'xls', 'ods') AND NOT r.lacks_original"
    );
    Ok(call.read_in(conversation).await?.query(sql).all().await?)
}

fn padded<T: serde::de::DeserializeOwned + Clone>(json: &str, length: usize) -> Result<Vec<Option<T>>> {
    let mut values: Vec<Option<T>> = serde_json::from_str(json)?;
    values.resize(length, None);
    Ok(values)
}

impl Sheet {
    /// `None` for a plain sheet that is not one clear table, or whose original the member may not have.
    pub(crate) async fn rows(
        &self,
        call: &Call,
        conversation: ConversationId,
        parts: &[PartKey],
    ) -> Result<Option<Rows>> {
        let Some(columns) = &self.columns else { return self.read_again(call, parts[0]).await };
        let columns: Vec<String> = serde_json::from_str(columns)?;
        let key = columns.iter().position(|name| Some(name) == self.key_column.as_ref()).unwrap_or(0);
        let sql = sql!(
            "SELECT r.part_id, r.ordinal, r.cells, r.numbers, r.currencies, r.dates
             FROM json_each(?) p CROSS JOIN records_of_parts r ON r.part_id = p.value WHERE r.is_current ORDER BY r.position"
        );
        let stored = call.read_in(conversation).await?.query(sql).bind(serde_json::to_string(parts)?).all().await?;
        let row = |(part, ordinal, cells, numbers, currencies, dates): (_, _, String, String, String, String)| {
            let (cells, numbers) = (serde_json::from_str(&cells)?, padded(&numbers, columns.len())?);
            let (currencies, dates) = (padded(&currencies, columns.len())?, padded(&dates, columns.len())?);
            Ok((PassageKey { part, ordinal }, Row { cells, numbers, currencies, dates }))
        };
        let rows: Vec<(_, Row)> = stored.into_iter().map(row).collect::<Result<_>>()?;
        // A table from an earlier reader has no currencies until it is read again.
        Ok((self.reader >= 2).then_some(Rows { columns, key, rows }))
    }

    async fn read_again(&self, call: &Call, part: PartKey) -> Result<Option<Rows>> {
        if self.level < Action::Download {
            return Ok(None);
        }
        let source = stored_files::source(call, self.id, self.revision).await?;
        let table = source.table(call).await?.ok();
        let table = table.filter(|table| table.warnings.iter().all(|warning| HARMLESS.contains(&warning.key())));
        Ok(table.map(|table| {
            let rows = table.rows.into_iter().filter(|row| !row.is_total(0));
            Rows {
                columns: table.columns,
                key: 0,
                rows: rows.map(|row| (PassageKey { part, ordinal: 0 }, row)).collect(),
            }
        }))
    }
}
