//! A column of amounts. `1,234` has two readings, so the decimal mark is decided for a whole column.

use carrel_values::Amount;

use crate::formats::sheets::book::{Cell, Value};

/// A column could be read in two ways.
pub(super) struct Ambiguous;

/// Gives each written amount in a column its value, unless that would be a guess.
pub(super) fn settle(rows: &mut [Vec<Cell>], column: usize) -> Result<(), Ambiguous> {
    // Beside 007, 123 is an id too.
    let is_ids = rows.iter().any(|row| row[column].value != Value::Other && is_padded(&row[column].text));
    let mut written = Vec::new();
    for cell in rows.iter_mut().map(|row| &mut row[column]) {
        match cell.value {
            _ if is_ids => cell.value = Value::Other,
            Value::Number(_) if is_dashed(&cell.text) => cell.value = Value::Other,
            Value::Written => written.extend(Amount::parse(&cell.text).map(|amount| (cell, amount.readings))),
            _ => {}
        }
    }
    let fits = |mark: usize| written.iter().all(|(_, readings)| readings[mark].is_some());
    let mark = match (fits(0), fits(1)) {
        (true, false) => 0,
        (false, true) => 1,
        _ if written.iter().all(|(_, [point, comma])| point == comma) => 0,
        _ => return Err(Ambiguous),
    };
    for (cell, readings) in written {
        cell.value = readings[mark].map_or(Value::Other, Value::Number);
    }
    Ok(())
}

/// The rows that a sum leaves out, in a settled column that is mostly amounts.
pub(super) fn strays(rows: &[Vec<Cell>], column: usize) -> Vec<usize> {
    let amounts = rows.iter().filter(|row| matches!(row[column].value, Value::Number(_))).count();
    let is_stray = |cell: &Cell| cell.value == Value::Written && !cell.text.is_empty();
    let strays: Vec<_> = (0..rows.len()).filter(|&row| is_stray(&rows[row][column])).collect();
    if strays.len() < amounts { strays } else { Vec::new() }
}

pub(super) fn is_amount(text: &str) -> bool {
    Amount::parse(text).is_some()
}

fn is_padded(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A number that its format shows as a telephone number or a postcode.
fn is_dashed(text: &str) -> bool {
    text.as_bytes().windows(3).any(|three| three[0].is_ascii_digit() && three[1] == b'-' && three[2].is_ascii_digit())
}
