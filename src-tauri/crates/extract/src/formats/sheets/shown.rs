//! A workbook's values as its cells show them, with dates in ISO form.

use calamine::{Data, ExcelDateTime};
use ssfmt::ast::FormatPart;
use ssfmt::{FormatOptions, NumberFormat};

use super::book::{Cell, Value};
use super::plain_number;

/// What a cell's style does to its value.
#[derive(Default)]
pub(super) struct Style {
    /// `None` for the general and text formats, which show a number as it is.
    pub number: Option<NumberFormat>,
    pub is_struck: bool,
}

impl Style {
    pub fn new(code: Option<&str>, is_struck: bool) -> Self {
        Self {
            number: code.filter(|code| code.contains(['0', '#'])).and_then(|code| NumberFormat::parse(code).ok()),
            is_struck,
        }
    }
}

pub(super) fn cell(data: &Data, style: Option<&Style>) -> Cell {
    let number = |value| Cell {
        text: number(value, style.and_then(|style| style.number.as_ref())),
        value: Value::Number(value),
    };
    let other = |text| Cell { text, value: Value::Other };
    let cell = match data {
        Data::Int(value) => number(*value as f64),
        Data::Float(value) => number(*value),
        Data::String(text) => Cell { text: text.clone(), value: Value::Written },
        Data::Bool(value) => other(value.to_string().to_uppercase()),
        Data::DateTime(value) => other(iso(value)),
        Data::DateTimeIso(text) => other(text.trim_end_matches('Z').trim_end_matches("T00:00:00").replace('T', " ")),
        data => other(data.to_string()),
    };
    if style.is_some_and(|style| style.is_struck) && !cell.text.is_empty() { Cell::STRUCK } else { cell }
}

fn number(value: f64, format: Option<&NumberFormat>) -> String {
    let formatted = format.and_then(|format| {
        // The library cuts a whole number off where it counts in thousands, and rounds any other.
        let is_comma = |part: &&FormatPart| **part == FormatPart::ThousandsSeparator;
        let is_scaled = format.sections().iter().any(|section| {
            section
                .parts
                .iter()
                .rev()
                .take_while(|part| !matches!(part, FormatPart::Digit(_)))
                .any(|part| is_comma(&part))
        });
        let value =
            if is_scaled && value != 0.0 && value.fract() == 0.0 { value + 0.001_f64.copysign(value) } else { value };
        format.try_format(value, &FormatOptions::default()).ok()
    });
    formatted.map_or_else(|| plain_number(value), |text| signed(text, value))
}

/// Gives a negative number that only its colour marks a minus.
pub(in crate::formats) fn signed(text: String, value: f64) -> String {
    let is_marked = text.contains(['-', '−', '–', '(', '▲', '△', '<'])
        || ["CR", "DR", "Cr", "Dr"].iter().any(|mark| text.trim_end().ends_with(mark));
    if value < 0.0 && !is_marked && text.contains(|c| ('1'..='9').contains(&c)) {
        format!("-{}", text.trim_start())
    } else {
        text
    }
}

fn iso(value: &ExcelDateTime) -> String {
    const DAY: f64 = 86_400.0;
    let days = value.as_f64();
    let seconds = (days.abs() * DAY).round() as u64;
    let clock = |seconds: u64| format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if value.is_duration() || days < 1.0 {
        return format!("{}{}", if days < 0.0 { "-" } else { "" }, clock(seconds));
    }
    let (year, month, day, hour, ..) = value.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match seconds % DAY as u64 {
        // Rounding must not carry the last half second of a day into a date that is not shown.
        0 if hour == 23 => format!("{date} 23:59:59"),
        0 => date,
        time => format!("{date} {}", clock(time)),
    }
}
