//! The rows of a review in some order, without their cells, so that a window need only read those in view.

use std::collections::HashMap;

use carrel_access::{name_key, sql};

use super::{Stored, columns, run, stored};
use crate::base::api::*;
use crate::base::error::Result;
use crate::chat::conversations::sources;
use crate::desk::items;
use crate::session::Call;

/// Dates come before amounts, and those before words.
#[derive(PartialEq, PartialOrd)]
enum Key {
    Date(String),
    Amount(f64),
    Words(String),
}

impl Stored {
    /// `None` without an answer. A quote holds other numbers too, so only a value counts as one.
    fn key(&self) -> Option<Key> {
        let first = carrel_index::values(&self.value).into_iter().next().map(|value| value.key);
        match first {
            Some(date) if date.contains('-') => Some(Key::Date(date)),
            Some(amount) if amount.parse::<f64>().is_ok() => amount.parse().ok().map(Key::Amount),
            _ if !self.value.is_empty() => Some(Key::Words(name_key(&self.value))),
            _ => None,
        }
    }

    fn meets(&self, filter: &RowFilter, is_named: bool) -> bool {
        let texts = || [&self.value].into_iter().chain(self.quotes.iter().map(|quote| &quote.text));
        filter.state.is_none_or(|state| state == self.state)
            && !(filter.undecided && self.decision.is_some())
            && (is_named || texts().any(|text| name_key(text).contains(&filter.text)))
    }
}

pub(crate) async fn list(call: &Call, ListReviewRows { review, order, filter }: ListReviewRows) -> Result<ReviewRows> {
    let (pace, failure) = run::news(call, review).await;
    let mut scope = call.read_in(DeskKind::Review.at(review)).await?;
    let (columns, covered) = (columns::all(&mut scope).await?, super::covered(&mut scope, None).await?);
    let sql = sql!(
        "SELECT document_id, count(*) FILTER (WHERE decision IS NOT NULL OR state <> 'changed'), count(decision) FROM cells GROUP BY 1"
    );
    let counts: Vec<(DocumentId, u32, u32)> = scope.query(sql).all().await?;
    let filled: HashMap<DocumentId, u32> = counts.iter().map(|(id, filled, _)| (*id, *filled)).collect();
    let entry = |(document_id, name, _)| RowEntry {
        document_id,
        name,
        open: columns.len() as u32 - filled.get(&document_id).unwrap_or(&0),
    };
    let mut rows = Vec::from_iter(covered.into_iter().map(entry));
    let (row_count, open) = (rows.len() as u32, rows.iter().map(|row| row.open).sum::<u32>());

    let mut cells = HashMap::new();
    if filter.is_some() || order.as_ref().is_some_and(|order| order.column.is_some()) {
        cells.extend(stored::of(&mut scope, &Vec::from_iter(rows.iter().map(|row| row.document_id))).await?);
    } else {
        // A window asks every second while a run goes on, and learns no more than from a list of documents.
        call.leave_unaudited();
    }
    let pending = Stored::default();
    let cell = |row: &RowEntry, column| cells.get(&(row.document_id, column)).unwrap_or(&pending);
    if let Some(filter) = filter.map(|filter| RowFilter { text: name_key(filter.text.trim()), ..filter }) {
        rows.retain(|row| {
            let (is_named, mut own) =
                (name_key(&row.name).contains(&filter.text), columns.iter().map(|column| column.id));
            own.any(|column| {
                filter.column.is_none_or(|only| only == column) && cell(row, column).meets(&filter, is_named)
            })
        });
    }
    if let Some(RowOrder { column, descending }) = order {
        let keyed = |row: RowEntry| match column.map(|column| cell(&row, column)) {
            Some(cell) => (cell.key(), cell.state, row),
            None => (Some(Key::Words(name_key(&row.name))), CellState::Found, row),
        };
        let mut keyed = Vec::from_iter(rows.into_iter().map(keyed));
        keyed.sort_by(|one, other| {
            let order = (&one.0, one.1).partial_cmp(&(&other.0, other.1)).unwrap_or(std::cmp::Ordering::Equal);
            one.0.is_none().cmp(&other.0.is_none()).then(if descending { order.reverse() } else { order })
        });
        rows = keyed.into_iter().map(|(.., row)| row).collect();
    }
    let running = run::is_running(&mut scope).await?;
    Ok(ReviewRows {
        title: items::title(&mut scope).await?,
        sources: sources::read(&mut scope).await?,
        columns,
        rows,
        row_count,
        open,
        decided: counts.iter().map(|(.., decided)| decided).sum(),
        running,
        seconds_left: pace.filter(|_| running).map(|seconds| seconds * f64::from(open)),
        failure,
    })
}
