//! Looking up, filtering, counting and summing rows. The database does it, and every name and value is a parameter.

use carrel_vault::name_key;

use crate::access::{PassageKey, Scope};
use crate::api::*;
use crate::call::Call;
use crate::error::{Fault, Result};

const MOST_FILTERS: usize = 16;
const MOST_ROWS: u32 = 1000;

/// `found` is the rows that match. An empty cell is neither less nor greater than anything.
macro_rules! with_found {
    ($sql:literal) => {
        concat!(
            ", asked (document, key) AS MATERIALIZED (VALUES (?, ?)),
            filters (at, comparison, text, number) AS MATERIALIZED (
                SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)
            ),
            candidates AS (
                SELECT r.part_id, r.ordinal, r.position, r.cells, r.folded, r.numbers
                FROM asked a CROSS JOIN records r ON r.key = a.key WHERE r.document_id = a.document AND r.is_current
                UNION ALL
                SELECT r.part_id, r.ordinal, r.position, r.cells, r.folded, r.numbers
                FROM asked a CROSS JOIN records_of_parts r ON r.document_id = a.document WHERE a.key IS NULL AND r.is_current
            ),
            found AS (
                SELECT * FROM candidates r WHERE NOT EXISTS (
                    SELECT 1 FROM (
                        SELECT comparison, text, r.folded ->> at AS cell, r.folded ->> at = text OR r.numbers ->> at = number AS is_equal,
                            iif(number IS NULL, nullif(r.folded ->> at, '') < text, r.numbers ->> at < number) AS is_less
                        FROM filters
                    ) WHERE CASE comparison
                        WHEN 'equals' THEN is_equal
                        WHEN 'not_equals' THEN is_equal IS NOT 1
                        WHEN 'contains' THEN instr(cell, text) > 0
                        WHEN 'less' THEN is_less
                        WHEN 'at_most' THEN is_less OR is_equal
                        WHEN 'greater' THEN NOT is_less AND is_equal IS NOT 1
                        WHEN 'at_least' THEN NOT is_less
                    END IS NOT 1
                )
            ) ",
            $sql
        )
    };
}

pub(crate) async fn query(call: &Call, request: QueryRecords) -> Result<Records> {
    call.note(|details| details.sources.push(request.document));
    let (records, _) = run(&mut call.read().await?, &request).await?;
    call.note(|details| details.kept = Some(records.count));
    Ok(records)
}

/// What it finds, and the passage of each row that it gives.
pub(crate) async fn run(scope: &mut Scope<'_>, request: &QueryRecords) -> Result<(Records, Vec<PassageKey>)> {
    let columns = super::read(scope, request.document).await?.1.ok_or(super::NO_TABLE)?.columns;
    let limit = request.limit.unwrap_or(100);
    if limit > MOST_ROWS || request.filters.len() > MOST_FILTERS {
        return Err(Fault::Invalid("A query gives at most 1,000 rows, and takes at most 16 filters."));
    }
    let position = |name: &str| {
        let at = columns.iter().position(|column| name_key(column) == name_key(name));
        at.map(|at| at as u32).ok_or_else(|| Fault::NoColumn(columns.join(", ")))
    };
    let filter = |RecordFilter { column, comparison, value }: &RecordFilter| {
        let number = value.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        Ok((position(column)?, *comparison, name_key(value), number))
    };
    let filters = serde_json::to_string(&request.filters.iter().map(filter).collect::<Result<Vec<_>>>()?)?;
    let (key, summed) = (request.key.as_deref().map(name_key), request.sum.as_deref().map(position).transpose()?);

    let sql = with_found!(
        "SELECT count(*), total(numbers ->> s.at), count(*) FILTER (WHERE numbers ->> s.at IS NULL AND folded ->> s.at <> '')
         FROM (SELECT ? AS at) s CROSS JOIN found"
    );
    let totals = scope.query(sql).bind(request.document).bind(&key).bind(&filters).bind(summed);
    let (count, sum, not_summed): (_, f64, _) = totals.one().await?;
    let sql = with_found!("SELECT part_id, ordinal, cells FROM found ORDER BY position LIMIT ? OFFSET ?");
    let page = scope.query(sql).bind(request.document).bind(&key).bind(&filters).bind(limit);
    let found: Vec<(i64, u32, String)> = page.bind(request.offset.unwrap_or(0)).all().await?;

    let rows = found.iter().map(|(.., cells)| serde_json::from_str(cells)).collect::<Result<_, _>>()?;
    // To the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
    let sum = summed.map(|_| format!("{sum:.14e}").parse().unwrap_or(sum));
    Ok((
        Records { columns, rows, count, sum, not_summed },
        found.into_iter().map(|(part, ordinal, _)| (part, ordinal)).collect(),
    ))
}
