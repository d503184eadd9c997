//! Looking up, filtering, counting and summing rows. The database does it, and every name and value is a parameter.

use std::collections::BTreeMap;

use carrel_access::{PassageKey, Scope, name_key, sql};
use carrel_values::Date;
use carrel_words::words;

use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::session::Call;

const MOST_FILTERS: usize = 16;
const MOST_ROWS: u32 = 1000;

/// `found` is the rows that match. A cell is less or greater than a value only if both are of one kind: numbers,
/// dates or text. Otherwise `matches` is NULL. An empty cell is neither. Two dates are compared as far as the coarser
/// goes, so that a day takes in all its hours.
macro_rules! with_found {
    ($sql:literal) => {
        sql!(concat!(
            ", asked (document, key) AS MATERIALIZED (VALUES (?, ?)),
            filters (at, comparison, text, number, date) AS MATERIALIZED (
                SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM json_each(?)
            ),
            candidates AS (
                SELECT r.part_id, r.ordinal, r.position, r.cells, r.folded, r.numbers, r.currencies, r.dates
                FROM asked a CROSS JOIN records r ON r.key = a.key WHERE r.document_id = a.document AND r.is_current
                UNION ALL
                SELECT r.part_id, r.ordinal, r.position, r.cells, r.folded, r.numbers, r.currencies, r.dates
                FROM asked a CROSS JOIN records_of_parts r ON r.document_id = a.document WHERE a.key IS NULL AND r.is_current
            ),
            weighed AS (
                SELECT *, (
                    SELECT CASE WHEN max(holds IS 0) THEN 0 WHEN max(holds IS NULL) THEN NULL ELSE 1 END FROM (
                        SELECT CASE comparison
                            WHEN 'equals' THEN is_equal
                            WHEN 'not_equals' THEN NOT is_equal
                            WHEN 'contains' THEN instr(cell, text) > 0
                            ELSE CASE WHEN cell = '' THEN 0 WHEN is_less IS NOT NULL THEN CASE comparison
                                WHEN 'less' THEN is_less
                                WHEN 'at_most' THEN is_less OR is_equal
                                WHEN 'greater' THEN NOT is_less AND NOT is_equal
                                ELSE NOT is_less
                            END END
                        END AS holds FROM (
                            SELECT comparison, text, cell,
                                cell = text OR coalesce(r.numbers ->> at = number, own = given, 0) AS is_equal,
                                CASE WHEN number IS NOT NULL THEN r.numbers ->> at < number
                                    WHEN date IS NOT NULL THEN own < given
                                    WHEN coalesce(r.numbers ->> at, r.dates ->> at) IS NULL THEN cell < text
                                END AS is_less
                            FROM (
                                SELECT *, coalesce(r.folded ->> at, r.cells ->> at) AS cell,
                                    substr(r.dates ->> at, 1, length(date)) AS own, substr(date, 1, length(r.dates ->> at)) AS given
                                FROM filters
                            )
                        )
                    )
                ) AS matches FROM candidates r
            ),
            found AS (SELECT * FROM weighed WHERE matches) ",
            $sql
        ))
    };
}

pub(crate) async fn query(call: &Call, request: QueryRecords) -> Result<Records> {
    call.note_source(request.document);
    let Found { records, .. } = run(&mut call.read().await?, &request).await?;
    call.note(|details| details.kept = Some(records.count));
    Ok(records)
}

pub(crate) struct Found {
    pub records: Records,
    /// The passage of each row that it gives.
    pub keys: Vec<PassageKey>,
}

pub(crate) async fn run(scope: &mut Scope<'_>, request: &QueryRecords) -> Result<Found> {
    let columns = super::read(scope, request.document).await?.1.ok_or(super::NO_TABLE)?.columns;
    let limit = request.limit.unwrap_or(100);
    if limit > MOST_ROWS || request.filters.len() > MOST_FILTERS {
        return Err(Fault::Invalid(words!(records.limit)));
    }
    let position = |name: &str| {
        let at = columns.iter().position(|column| name_key(column) == name_key(name));
        at.map(|at| at as u32).ok_or_else(|| Fault::NoColumn(columns.to_vec()))
    };
    let filter = |RecordFilter { column, comparison, value }: &RecordFilter| {
        let number = value.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        let (text, is_ordered) =
            (name_key(value), !matches!(comparison, Comparison::Equals | Comparison::NotEquals | Comparison::Contains));
        let date = Date::parse(value).and_then(|date| date.certain().map(String::from));
        // "1,000" or "03/04/2026" would be compared letter by letter.
        if is_ordered && number.is_none() && date.is_none() && !text.contains(char::is_alphabetic) {
            return Err(Fault::Invalid(words!(records.comparison_form)));
        }
        Ok((position(column)?, *comparison, text, number, date))
    };
    let filters = serde_json::to_string(&request.filters.iter().map(filter).collect::<Result<Vec<_>>>()?)?;
    let (key, summed) = (request.key.as_deref().map(name_key), request.sum.as_deref().map(position).transpose()?);

    let sql = with_found!(
        "SELECT coalesce(currencies ->> s.at, '') AS currency, count(*) AS rows, count(*) FILTER (WHERE matches) AS count,
             sum(1.0 * (numbers ->> s.at)) FILTER (WHERE matches) AS sum,
             count(*) FILTER (WHERE matches AND numbers ->> s.at IS NULL AND coalesce(folded ->> s.at, cells ->> s.at) <> '') AS not_summed,
             count(*) FILTER (WHERE matches IS NULL) AS not_compared
         FROM (SELECT ? AS at) s CROSS JOIN weighed GROUP BY 1"
    );
    let totals: Vec<Total> =
        scope.query(sql).bind(request.document).bind(&key).bind(&filters).bind(summed).all().await?;
    let all = |part: fn(&Total) -> u32| totals.iter().map(part).sum::<u32>();
    let (count, not_summed, not_compared) =
        (all(|total| total.count), all(|total| total.not_summed), all(|total| total.not_compared));
    if not_compared > 0 && not_compared == all(|total| total.rows) {
        return Err(Fault::Invalid(words!(records.not_comparable)));
    }
    let sql = with_found!("SELECT part_id, ordinal, cells FROM found ORDER BY position LIMIT ? OFFSET ?");
    let page = scope.query(sql).bind(request.document).bind(&key).bind(&filters).bind(limit);
    let found: Vec<(i64, u32, String)> = page.bind(request.offset.unwrap_or(0)).all().await?;

    let rows = found.iter().map(|(.., cells)| serde_json::from_str(cells)).collect::<Result<_, _>>()?;
    let (sum, sums) = sums(totals.iter().filter_map(|total| Some((total.currency.clone(), total.sum?))));
    // With not one amount to go by, 0 would pass for the answer.
    let sum = sum.filter(|_| summed.is_some() && (not_summed == 0 || totals.iter().any(|total| total.sum.is_some())));
    let keys = found.into_iter().map(|(part, ordinal, _)| PassageKey { part, ordinal }).collect();
    Ok(Found { records: Records { columns, rows, count, sum, sums, not_summed, not_compared }, keys })
}

/// Of the rows whose summed cell is in one currency, or in none.
#[derive(sqlx::FromRow)]
struct Total {
    currency: String,
    rows: u32,
    count: u32,
    sum: Option<f64>,
    not_summed: u32,
    not_compared: u32,
}

/// The one sum, unless there are several currencies, and that of each. Beside a single currency, amounts that name none
/// are taken to be in it.
pub(crate) fn sums(by_currency: impl Iterator<Item = (String, f64)>) -> (Option<f64>, BTreeMap<String, f64>) {
    // To the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
    let shown = |sum: f64| format!("{:.14e}", sum + 0.0).parse().unwrap_or(sum);
    let each: BTreeMap<String, f64> = by_currency.map(|(currency, sum)| (currency, shown(sum))).collect();
    let sum = shown(each.values().sum());
    match Vec::from_iter(each.keys().filter(|currency| !currency.is_empty()))[..] {
        [] => (Some(sum), BTreeMap::new()),
        [only] => (Some(sum), BTreeMap::from([(only.clone(), sum)])),
        _ => (None, each),
    }
}
