//! Keeps the first sheet that shows any data, with its cells clean and its merged cells filled in.

use std::ops::Range;

use calamine::Dimensions;
use carrel_words::{Words, words};

use crate::formats::sheets::book::{Book, Cell, Line, Value};
use crate::limits::MAX_TEXT_BYTES;
use crate::{Error, Limit, clean};

#[derive(Default)]
pub(super) struct Sheet {
    /// In order, and without the empty ones.
    pub lines: Vec<Line>,
    /// These count rows and columns from 0.
    pub merged: Vec<Dimensions>,
    pub warnings: Vec<Words>,
    /// Whether the last sheet is the one that is kept.
    is_current: bool,
    bytes: usize,
}

impl Book for Sheet {
    fn sheet(
        &mut self,
        name: &str,
        hidden: bool,
        lines: impl Iterator<Item = Result<Line, Error>>,
    ) -> Result<(), Error> {
        self.is_current = !hidden && self.lines.is_empty();
        for line in lines {
            let mut line = line?;
            line.cells.iter_mut().for_each(|cell| cell.text = clean::line(&cell.text));
            if self.is_current {
                line.warnings(name).for_each(|warning| self.warn(warning));
            }
            if line.filled().next().is_none() {
                continue;
            }
            if !self.is_current {
                let name = clean::line(name);
                self.warnings.push(match hidden {
                    true => words!(warning.sheet_hidden, name),
                    false => words!(warning.later_sheet, name),
                });
                break;
            }
            count(&mut self.bytes, line.cells.iter().map(|cell| cell.text.len() + 1).sum())?;
            self.lines.push(line);
        }
        self.lines.sort_by_key(|line| line.number);
        Ok(())
    }

    fn warn(&mut self, warning: Words) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// A cell that spans rows stands in each of them. Whatever it covers is not shown, so that is dropped.
    fn merged(&mut self, find: impl FnOnce() -> Result<Vec<Dimensions>, Error>) -> Result<(), Error> {
        if !self.is_current || self.lines.is_empty() {
            return Ok(());
        }
        self.merged = find()?;
        for Dimensions { start: (top, left), end: (bottom, right) } in self.merged.iter().copied() {
            let first = self.lines.partition_point(|line| line.number <= top);
            let (left, right) = (left as usize, right as usize);
            let origin = self.lines.get(first).filter(|line| line.number - 1 == top);
            let mut shown = origin.and_then(|line| line.cells.get(left)).cloned().unwrap_or_default();
            for line in self.lines[first..].iter_mut().take_while(|line| line.number - 1 <= bottom) {
                line.cells.iter_mut().take(right.saturating_add(1)).skip(left).for_each(|cell| *cell = Cell::default());
                if !shown.text.is_empty() {
                    count(&mut self.bytes, shown.text.len())?;
                    line.put(left, shown.clone());
                    // A sum must count it once.
                    shown.value = Value::Other;
                }
            }
        }
        self.lines.retain(|line| line.filled().next().is_some());
        Ok(())
    }
}

impl Sheet {
    /// The merged cells that reach into a row.
    pub fn merged_in(&self, line: &Line) -> impl Iterator<Item = &Dimensions> {
        let row = line.number - 1;
        self.merged.iter().filter(move |merged| (merged.start.0..=merged.end.0).contains(&row))
    }

    /// A name that spans columns names each of them.
    pub fn widen(&self, header: &mut Line) {
        let widest = u32::from(u16::MAX);
        for merged in self.merged_in(header).collect::<Vec<_>>() {
            let name = header.cells.get(merged.start.1 as usize).cloned().unwrap_or_default();
            (merged.start.1..=merged.end.1.min(widest)).for_each(|column| header.put(column as usize, name.clone()));
        }
    }
}

/// Shared strings and repeats let a small file stand for much text.
fn count(total: &mut usize, bytes: usize) -> Result<(), Error> {
    *total += bytes;
    if *total > MAX_TEXT_BYTES { Err(Error::TooLarge(Limit::Text)) } else { Ok(()) }
}

impl Line {
    pub(super) fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// The column and the text of each cell that has any.
    pub(super) fn filled(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> {
        self.cells.iter().map(|cell| cell.text.as_str()).enumerate().filter(|(_, text)| !text.is_empty())
    }

    /// From the first filled cell to the last.
    pub(super) fn span(&self) -> Range<usize> {
        let ends = self.filled().next().zip(self.filled().next_back());
        ends.map_or(0..0, |((first, _), (last, _))| first..last + 1)
    }
}
