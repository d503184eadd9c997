//! Tables of records: making a document one, describing it, and finding the rows that a question names.

pub(crate) mod named;
pub(crate) mod query;
pub(crate) mod sheets;

use carrel_access::{Scope, sql};
use carrel_words::words;

use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::library::documents;
use crate::library::imports::stored_files;
use crate::library::imports::tables::Columns;
use crate::session::Call;

/// A document's current revision, and its table if it is one.
async fn read(scope: &mut Scope<'_>, document: DocumentId) -> Result<(u32, Option<RecordTable>)> {
    scope.require_document(document, Action::Read).await?;
    let sql = sql!(
        "SELECT d.revision, r.columns, r.unmatched, d.owner_column, d.key_column, NOT d.is_whole
               FROM readable d CROSS JOIN revisions r ON r.document_id = d.id AND r.number = d.revision WHERE d.id = ?"
    );
    let (revision, columns, unmatched, owner_column, key_column, own_rows_only): (
        _,
        Option<String>,
        Option<String>,
        _,
        _,
        _,
    ) = scope.query(sql).bind(document).one().await?;
    documents::require_whole_text(scope, document, revision).await?;
    let Some(columns) = columns else { return Ok((revision, None)) };
    let (columns, unmatched) =
        (serde_json::from_str(&columns)?, serde_json::from_str(unmatched.as_deref().unwrap_or("[]"))?);
    Ok((revision, Some(RecordTable { columns, owner_column, key_column, own_rows_only, unmatched })))
}

const NO_TABLE: Fault = Fault::Invalid(words!(records.not_a_table));

pub(crate) async fn describe(call: &Call, request: DescribeRecords) -> Result<RecordTable> {
    let mut scope = call.read().await?;
    call.note_source(request.document);
    let (revision, table) = read(&mut scope, request.document).await?;
    if let Some(table) = table {
        return Ok(table);
    }
    scope.require_admin().map_err(|_| NO_TABLE)?;
    drop(scope);
    let source = stored_files::source(call, request.document, revision).await?;
    let table = source.table(call).await?;
    // Parsing takes time.
    call.read().await?.require_document(request.document, Action::Read).await?;
    let columns = table.map_err(|error| Fault::Unreadable(error.words()))?.columns;
    Ok(RecordTable { columns, owner_column: None, key_column: None, own_rows_only: false, unmatched: Vec::new() })
}

pub(crate) async fn set_columns(call: &Call, request: SetRecordColumns) -> Result<RecordTable> {
    let SetRecordColumns { document, owner_column, key_column } = request;
    let mut scope = call.read().await?;
    scope.require_document(document, Action::Manage).await?;
    scope.require_admin()?;
    let (revision, _) = read(&mut scope, document).await?;
    drop(scope);
    stored_files::revise_as(call, document, revision, &Columns { owner_column, key_column }).await?;
    describe(call, DescribeRecords { document }).await
}
