//! Amounts, dates and account numbers in the spellings that people use, so that they are compared as values.
//!
//! ```
//! let keys = |text| Vec::from_iter(carrel_values::find(text).into_iter().map(|value| value.key));
//! assert_eq!(keys("1.250,00 € by 15 March 2026"), keys("$1,250 by 2026-03-15"));
//! ```
//!
//! This crate is internal to Carrel: its interface may change in any release.

mod amount;
mod date;
mod find;

pub use amount::{Amount, currency};
pub use date::Date;
pub use find::{Value, find};

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The text's opening digits, and the rest.
fn digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The text's opening letters, and the rest.
fn letters(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()))
}
