//! Finds the rows that add up other rows, in any language: by their formulas, or by their arithmetic.
//!
//! A record's amount may equal the sum of those before it by chance. So a row must also be unlike the ones that it adds
//! up, or there must be too many of those for chance.

use super::header::is_value;
use super::layout::mentions_total;
use crate::formats::sheets::book::{Cell, Value};
use crate::formats::sheets::shape;

/// How many groups back a total may reach, unless it is one of all.
const MOST_GROUPS: usize = 64;
/// So many records add up to the next by design alone.
const BEYOND_CHANCE: usize = 3;

fn amount(cell: &Cell) -> Option<f64> {
    if let Value::Number(value) | Value::Total(value) = cell.value { Some(value) } else { None }
}

/// For each row, whether it is a total.
pub(super) fn find(rows: &[Vec<Cell>]) -> Vec<bool> {
    let by_formula = |row: &Vec<Cell>| row.iter().any(|cell| matches!(cell.value, Value::Total(_)));
    let mut totals: Vec<bool> = rows.iter().map(by_formula).collect();
    // Where most rows have such a formula, it is a running balance.
    if totals.iter().filter(|is_total| **is_total).count() * 3 > rows.len() * 2 {
        totals.fill(false);
    }
    by_arithmetic(rows, &mut totals, (0..rows.len()).collect(), true);
    // Some put each total above its rows.
    if !totals.contains(&true) {
        by_arithmetic(rows, &mut totals, (0..rows.len()).rev().collect(), false);
    }
    totals
}

/// Where a group begins: how many records came before, and their sums.
#[derive(Clone)]
struct Start {
    records: usize,
    sums: Vec<f64>,
}

fn by_arithmetic(rows: &[Vec<Cell>], totals: &mut [bool], order: Vec<usize>, is_downwards: bool) {
    let mut now = Start { records: 0, sums: vec![0.0; rows.first().map_or(0, Vec::len)] };
    let (mut starts, mut last, mut last_total) = (vec![now.clone()], None::<&Vec<Cell>>, None::<&Vec<Cell>>);
    for index in order {
        let row = &rows[index];
        let amounts = || row.iter().enumerate().filter_map(|(column, cell)| Some((column, amount(cell)?)));
        let adds_up = |start: &Start, (column, value): (usize, f64)| {
            let sum = now.sums[column] - start.sums[column];
            (sum - value).abs() < 0.006 + 1e-12 * value.abs()
        };
        let is_total_of = |start: &Start| {
            let (Some(record), count @ 1..) = (last, now.records - start.records) else { return false };
            let labels = || row.iter().zip(record).filter(|(cell, _)| amount(cell).is_none());
            // It lacks an id or a date that records have, or has words in its place.
            let lacks_value = labels().any(|(own, other)| {
                is_value(&other.text) && !is_value(&own.text) && shape(&own.text) != shape(&other.text)
            });
            let is_sparser =
                labels().any(|(own, other)| own.text.is_empty() && !other.text.is_empty() && amount(other).is_none());
            let has_id = labels().any(|(own, other)| is_value(&own.text) && shape(&own.text) == shape(&other.text));
            let is_named = labels().any(|(own, other)| mentions_total(&own.text) && !mentions_total(&other.text));
            let is_like_totals = last_total.is_some_and(|total| {
                total.iter().zip(row).all(|(one, other)| one.text.is_empty() == other.text.is_empty())
            });
            let (some, all) = (
                amounts().any(|amount| amount.1 != 0.0 && adds_up(start, amount)),
                amounts().all(|amount| adds_up(start, amount)),
            );
            some && match count {
                _ if is_named => true,
                1 => all && (lacks_value || is_sparser) && !has_id && is_like_totals,
                _ if lacks_value && !has_id || is_sparser && all && !has_id => true,
                _ => all && is_downwards && !has_id && (count >= BEYOND_CHANCE || is_like_totals),
            }
        };
        totals[index] = totals[index] || starts.iter().rev().take(MOST_GROUPS).chain(&starts[..1]).any(is_total_of);
        if totals[index] || amounts().next().is_none() {
            last_total = if totals[index] { Some(row) } else { last_total };
            starts.extend(starts.last().is_some_and(|start| start.records < now.records).then(|| now.clone()));
        } else {
            amounts().for_each(|(column, value)| now.sums[column] += value);
            (now.records, last) = (now.records + 1, Some(row));
        }
    }
}
