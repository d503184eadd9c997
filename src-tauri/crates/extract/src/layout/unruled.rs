//! Tables without rules, which show as wide gaps that fall below one another.

use super::bidi;
use super::spans::{Cell, Gap, Span};
use crate::clean;

/// The widest that justifying makes a space, in ems. A typewriter's four spaces are a little less.
const STRETCHED_SPACE: f32 = 2.6;

/// Makes one span of each line of justified prose, whose stretched spaces are as wide as the gaps between cells.
pub(super) fn join_prose(lines: &mut [Vec<Span>]) {
    let is_prose = |index: usize| {
        let line = &lines[index];
        let gaps = || line.windows(2).skip(usize::from(line.len() > 2 && clean::is_marker(&line[0].text)));
        if line.len() < 2 || gaps().any(|pair| pair[1].left - pair[0].right > STRETCHED_SPACE * pair[0].size) {
            return false;
        }
        let words: Vec<&str> = line.iter().flat_map(|span| span.text.split_whitespace()).collect();
        let runs_on = gaps().filter(|pair| pair[1].text.trim_start().starts_with(char::is_lowercase)).count();
        let is_open_in = |other: &Vec<Span>| {
            let is_open =
                |gap: &[Span]| other.windows(2).any(|pair| pair[0].right < gap[1].left && gap[0].right < pair[1].left);
            (other[0].baseline - line[0].baseline).abs() < 2.5 * line[0].size && gaps().all(is_open)
        };
        let aligned = [index.wrapping_sub(1), index + 1]
            .iter()
            .filter_map(|at| lines.get(*at))
            .filter(|other| is_open_in(other))
            .count();
        let is_wordy = words.len() >= 5 && words.iter().filter(|word| clean::is_figure(word)).count() * 3 < words.len();
        let is_long = line[line.len() - 1].right - line[0].left > 22.0 * line[0].size;
        is_wordy && (aligned == 0 || is_long && (runs_on * 2 >= gaps().count() || aligned == 1 && gaps().count() == 1))
    };
    for index in Vec::from_iter((0..lines.len()).filter(|&index| is_prose(index))) {
        let mut spans = std::mem::take(&mut lines[index]).into_iter();
        let Some(mut whole) = spans.next() else { continue };
        spans.for_each(|span| whole.absorb(span));
        whole.gaps.clear();
        lines[index] = vec![whole];
    }
}

/// Parts cells that stand too close to tell by themselves, where a neighbouring row has its gaps in
/// the same places. The stretched spaces of a justified line do not all fall there.
pub(super) fn part_close_cells(lines: &mut [Vec<Span>]) {
    for index in 0..lines.len() {
        let line = &lines[index];
        let neighbours = &lines[index.saturating_sub(1)..lines.len().min(index + 2)];
        let confirms = |other: &Vec<Span>| {
            let near = (other[0].baseline - line[0].baseline).abs() < 2.5 * line[0].size;
            let is_open = |gap: &Gap| other.windows(2).any(|pair| pair[0].right < gap.right && gap.left < pair[1].left);
            near && other.len() == line.len() + line.iter().map(|span| span.gaps.len()).sum::<usize>()
                && line.iter().flat_map(|span| &span.gaps).all(is_open)
        };
        if line.iter().any(|span| !span.gaps.is_empty()) && neighbours.iter().any(confirms) {
            lines[index] = line.iter().flat_map(parted).collect();
        }
    }
}

fn parted(span: &Span) -> Vec<Span> {
    let end = Gap { left: span.right, right: span.right, offset: span.text.len() };
    let (mut left, mut start) = (span.left, 0);
    let mut letters = span.letters.iter().copied();
    let cell = |gap: &Gap| {
        let text = &span.text[start..gap.offset];
        let cell = Span {
            text: text.to_owned(),
            letters: letters.by_ref().take(text.chars().filter(|c| !c.is_whitespace()).count()).collect(),
            left,
            right: gap.left,
            gaps: Vec::new(),
            table: Vec::new(),
            ..*span
        };
        (left, start) = (gap.right, gap.offset);
        cell
    };
    span.gaps.iter().chain([&end]).map(cell).collect()
}

/// How many of the first lines are rows: lines with wide gaps that fall below one another.
pub(super) fn length(lines: &[Vec<Span>]) -> usize {
    if lines[0].len() < 2 {
        return 0;
    }
    let gaps =
        |line: &[Span]| -> Vec<(f32, f32)> { line.windows(2).map(|pair| (pair[0].right, pair[1].left)).collect() };
    let first = gaps(&lines[0]);
    let mut length = 1;
    for (index, line) in lines.iter().enumerate().skip(1) {
        let near = line[0].baseline - lines[index - 1][0].baseline < 3.5 * line[0].size;
        let covered = |gap: &&(f32, f32)| line.iter().any(|s| s.left < gap.0 && gap.1 < s.right);
        // A line of one span counts when a row follows soon: it is a wrapped cell or a subheading.
        if !near || first.iter().filter(covered).count() * 2 > first.len() || index > length + 2 {
            break;
        }
        if line.len() > 1 {
            length = index + 1;
        }
    }
    length
}

/// Puts each span in its column, so that an empty cell does not shift those after it.
pub(super) fn rows(lines: &[Vec<Span>]) -> Vec<Vec<Cell>> {
    // The fullest rows come first, since a span in another may stretch over several columns.
    let mut by_fullness: Vec<&Vec<Span>> = lines.iter().collect();
    by_fullness.sort_by_key(|line| std::cmp::Reverse(line.len()));
    let mut columns: Vec<(f32, f32)> = Vec::new();
    for span in by_fullness.into_iter().flatten() {
        let first = columns.partition_point(|column| column.1 < span.left);
        match columns.partition_point(|column| column.0 <= span.right).saturating_sub(first) {
            0 => columns.insert(first, (span.left, span.right)),
            1 => columns[first] = (columns[first].0.min(span.left), columns[first].1.max(span.right)),
            _ => {}
        }
    }
    let row = |line: &Vec<Span>| {
        let mut cells = vec![Cell::default(); columns.len()];
        for span in line {
            let index = columns.partition_point(|column| column.1 < span.left);
            let (cell, mut letters) = (&mut cells[index.min(columns.len() - 1)], span.letters.clone());
            clean::unwrap_onto(&mut cell.text, &bidi::logical(span.text.trim(), &mut letters));
            cell.letters.extend(letters);
        }
        cells
    };
    let mut rows: Vec<Vec<Cell>> = lines.iter().map(row).collect();
    if bidi::reads_leftwards(rows.iter().flatten().map(Cell::as_ref)) {
        rows.iter_mut().for_each(|row| row.reverse());
    }
    rows
}
