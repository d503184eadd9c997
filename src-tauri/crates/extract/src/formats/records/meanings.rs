//! The dates of a table's cells, and the currencies of its amounts.

use carrel_values::{Date, currency};

use super::amounts::Ambiguous;
use crate::Row;

/// Gives each date in a column its ISO form. Whether the day or the month comes first is decided for the whole column.
pub(super) fn settle_dates(rows: &mut [Row], column: usize) -> Result<(), Ambiguous> {
    let could_be = |row: &Row| row.numbers[column].is_none() && (6..48).contains(&row.cells[column].len());
    let dates: Vec<Option<Date>> =
        rows.iter().map(|row| could_be(row).then(|| Date::parse(&row.cells[column]))?).collect();
    let fits = |order: usize| dates.iter().flatten().all(|date| date.readings[order].is_some());
    let order = match (fits(0), fits(1)) {
        (true, false) => Some(0),
        (false, true) => Some(1),
        _ => None,
    };
    let mut outcome = Ok(());
    for (row, date) in rows.iter_mut().zip(&dates).filter_map(|(row, date)| Some((row, date.as_ref()?))) {
        row.dates[column] = date.certain().map(String::from).or_else(|| date.readings[order?].clone());
        outcome = row.dates[column].as_ref().map_or(Err(Ambiguous), |_| outcome);
    }
    outcome
}

/// Gives each amount the currency that it shows, or that its column's name does, or that its row has in a column of
/// currencies.
pub(super) fn settle_currencies(rows: &mut [Row], names: &[String]) {
    let code = |text: &str| {
        (text.len() <= 4 && !text.contains(char::is_numeric))
            .then(|| currency(text).or(currency(&text.to_uppercase())))?
    };
    let holds_codes = |column: &usize| {
        let mut filled = rows.iter().map(|row| &row.cells[*column]).filter(|text| !text.is_empty()).peekable();
        filled.peek().is_some() && filled.all(|text| code(text).is_some())
    };
    let of_codes: Vec<usize> = (0..names.len()).filter(holds_codes).collect();
    for (column, name) in names.iter().enumerate() {
        let is_whole = rows.iter().all(|row| {
            row.numbers[column].is_none_or(|number| number.fract() == 0.0 && !row.cells[column].contains(['.', ',']))
        });
        // Whole numbers further off are quantities.
        let beside = of_codes
            .iter()
            .copied()
            .min_by_key(|at| at.abs_diff(column))
            .filter(|at| !is_whole || at.abs_diff(column) == 1 || names.len() <= 4);
        let named = currency(name);
        for row in rows.iter_mut().filter(|row| row.numbers[column].is_some() && !row.cells[column].contains('%')) {
            row.currencies[column] =
                currency(&row.cells[column]).or(named).or_else(|| code(&row.cells[beside?])).map(String::from);
        }
    }
}
