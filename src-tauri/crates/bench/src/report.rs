//! The table that a benchmark prints, in Markdown: each figure beside its peer, their ratio, and the target.

use std::fmt::{self, Display, Formatter};
use std::num::NonZero;
use std::{env, thread};

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

/// A measurement and its unit, such as `Figure(2.4, "ms")`.
#[derive(Clone, Copy)]
pub struct Figure(pub f64, pub &'static str);

/// What a ratio, or a figure without a peer, must be.
#[derive(Clone, Copy)]
pub enum Target {
    /// This or less.
    AtMost(f64),
    /// This or more.
    AtLeast(f64),
    /// It is only reported.
    None,
}

/// A benchmark's results.
pub struct Report {
    title: String,
    rows: Vec<[String; 6]>,
    notes: Vec<String>,
}

impl Report {
    /// An empty report.
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), rows: Vec::new(), notes: Vec::new() }
    }

    /// Adds a row whose target is for `ours` divided by `theirs`.
    pub fn compare(&mut self, work: &str, ours: Figure, peer: &str, theirs: Figure, target: Target) {
        let ratio = ours.0 / theirs.0;
        let (ours, theirs) = (ours.to_string(), theirs.to_string());
        self.push([work.into(), ours, peer.into(), theirs, Figure(ratio, "").to_string(), target.verdict(ratio)]);
    }

    /// Adds a row whose target is for the figure itself.
    pub fn figure(&mut self, work: &str, ours: Figure, target: Target) {
        self.push([work.into(), ours.to_string(), String::new(), String::new(), String::new(), target.verdict(ours.0)]);
    }

    /// Adds a sentence on the method, below the table.
    pub fn note(&mut self, sentence: impl Into<String>) {
        self.notes.push(sentence.into());
    }

    /// A run takes minutes, so each row also shows at once, on standard error.
    fn push(&mut self, row: [String; 6]) {
        eprintln!("  {}", row.iter().filter(|cell| !cell.is_empty()).cloned().collect::<Vec<_>>().join("; "));
        self.rows.push(row);
    }
}

impl Target {
    fn verdict(self, value: f64) -> String {
        let (words, bound, is_met) = match self {
            Self::AtMost(bound) => ("at most", bound, value <= bound),
            Self::AtLeast(bound) => ("at least", bound, value >= bound),
            Self::None => return String::new(),
        };
        format!("{words} {bound}: {}", if is_met && value.is_finite() { "met" } else { "**missed**" })
    }
}

impl Display for Figure {
    /// Three significant digits, or all of a larger whole number.
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let Self(value, unit) = *self;
        let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 4.0) as usize;
        let decimals = if unit.is_empty() && value.fract() == 0.0 { 0 } else { decimals };
        write!(formatter, "{value:.decimals$}{}{unit}", if unit.is_empty() { "" } else { " " })
    }
}

impl Display for Report {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "\n## {}\n\n{}\n", self.title, hardware())?;
        let head = ["Work", "Carrel", "Beside", "Its figure", "Ratio", "Target"].map(String::from);
        let widths: [usize; 6] = std::array::from_fn(|column| {
            self.rows.iter().chain([&head]).map(|row| row[column].chars().count()).max().unwrap_or(0)
        });
        for row in [&head, &widths.map(|width| "-".repeat(width))].into_iter().chain(&self.rows) {
            row.iter().zip(widths).try_for_each(|(cell, width)| write!(formatter, "| {cell:<width$} "))?;
            writeln!(formatter, "|")?;
        }
        self.notes.iter().try_for_each(|note| write!(formatter, "\n{note}"))
    }
}

fn hardware() -> String {
    let wanted =
        RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()).with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(wanted).ok();
    let processor = system.as_ref().and_then(|system| system.cpus().first()).map_or("A processor", |cpu| cpu.brand());
    let memory = system.as_ref().map_or(0, System::total_memory) as f64 / f64::from(1 << 30);
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let build = if cfg!(debug_assertions) { "a dev build" } else { "an optimised build" };
    let (os, architecture) = (env::consts::OS, env::consts::ARCH);
    format!("{}, {cores} cores, {memory:.0} GiB, {os} on {architecture}, {build}.", processor.trim())
}

/// The least of `values` that `percent` of them do not exceed. NaN if there are none.
pub fn percentile(values: &[f64], percent: usize) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get((sorted.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_is_judged_before_it_is_rounded_and_a_failed_measurement_is_a_miss() {
        let mut report = Report::new("Test");
        report.compare("over", Figure(11.004, "ms"), "peer", Figure(1.0, "ms"), Target::AtMost(11.0));
        report.compare("level", Figure(1900.0, "ms"), "peer", Figure(2000.0, "ms"), Target::AtLeast(0.95));
        report.compare("failed", Figure(3.0, "ms"), "peer", Figure(0.0, "ms"), Target::AtLeast(1.0));
        assert_eq!(report.rows[0][4..], ["11.0", "at most 11: **missed**"]);
        assert_eq!(report.rows[1][3..], ["2000 ms", "0.950", "at least 0.95: met"]);
        assert_eq!(report.rows[2][5], "at least 1: **missed**");
    }

    #[test]
    fn a_percentile_is_the_value_of_nearest_rank() {
        let values: Vec<f64> = (1..=200).rev().map(f64::from).collect();
        assert_eq!([0, 50, 95, 100].map(|percent| percentile(&values, percent)), [1.0, 100.0, 190.0, 200.0]);
    }
}
