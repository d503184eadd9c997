//! Tables that are drawn with rules. The rules tell which lines of text share a cell.

use std::collections::{BTreeMap, BTreeSet};

use hayro::kurbo::Rect;

use super::bidi;
use super::spans::{self, Cell, Span};
use crate::clean;
use crate::hyphens::Compounds;

/// Rules this close, in points, touch or are the same.
const NEAR: f32 = 2.5;
/// A page with more rules in one direction is a drawing.
const MOST_RULES: usize = 400;

/// A horizontal or vertical line: its position across its direction, and its ends along it.
#[derive(Clone, Copy)]
struct Rule {
    at: f32,
    from: f32,
    to: f32,
}

impl Rule {
    fn reaches(&self, position: f32) -> bool {
        self.from - NEAR <= position && position <= self.to + NEAR
    }
}

/// Rules that touch one another.
#[derive(Default)]
struct Grid {
    across: Vec<Rule>,
    down: Vec<Rule>,
}

/// Joins words into spans. The words of each ruled table become one span that holds its rows.
pub(super) fn spans_and_tables(mut words: Vec<Span>, rules: impl Iterator<Item = Rect>) -> Vec<Span> {
    let tables: Vec<Span> = grids(rules).iter().filter_map(|grid| grid.take_table(&mut words)).collect();
    let mut spans = Vec::new();
    words.into_iter().for_each(|word| spans::push(&mut spans, word));
    spans.extend(tables);
    spans
}

fn grids(rules: impl Iterator<Item = Rect>) -> Vec<Grid> {
    let (mut across, mut down) = (Vec::new(), Vec::new());
    for rect in rules {
        let rule = |at: f64, from: f64, to: f64| Rule { at: at as f32, from: from as f32, to: to as f32 };
        if rect.width() > rect.height() {
            across.push(rule(rect.center().y, rect.x0, rect.x1));
        } else {
            down.push(rule(rect.center().x, rect.y0, rect.y1));
        }
    }
    let (mut across, mut down) = (joined(across), joined(down));
    let mut grids = Vec::new();
    if across.len().max(down.len()) > MOST_RULES {
        return grids;
    }
    while let Some(seed) = down.pop() {
        let mut grid = Grid { across: Vec::new(), down: vec![seed] };
        let (mut seen_across, mut seen_down) = (0, 0);
        while seen_down < grid.down.len() {
            let crossed_by = |rules: &[Rule], rule: &Rule| {
                rules.iter().any(|other| other.reaches(rule.at) && rule.reaches(other.at))
            };
            grid.across.extend(across.extract_if(.., |rule| crossed_by(&grid.down[seen_down..], rule)));
            seen_down = grid.down.len();
            grid.down.extend(down.extract_if(.., |rule| crossed_by(&grid.across[seen_across..], rule)));
            seen_across = grid.across.len();
        }
        if grid.across.len() >= 2 {
            grids.push(grid);
        }
    }
    grids
}

/// Makes one rule of those that continue one another, as the borders of single cells do.
fn joined(mut rules: Vec<Rule>) -> Vec<Rule> {
    rules.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut joined: Vec<Rule> = Vec::new();
    for level in rules.chunk_by_mut(|a, b| b.at - a.at < NEAR) {
        let at = level[0].at;
        level.sort_by(|a, b| a.from.total_cmp(&b.from));
        for rule in level {
            match joined.last_mut() {
                Some(last) if last.at == at && rule.from <= last.to + 2.0 * NEAR => last.to = last.to.max(rule.to),
                _ => joined.push(Rule { at, ..*rule }),
            }
        }
    }
    joined
}

/// Where rows or columns begin and end. The ends of the crossing rules stand in for a missing frame.
fn edges(rules: &[Rule], crossing: &[Rule]) -> Vec<f32> {
    let first = crossing.iter().map(|rule| rule.from).fold(f32::MAX, f32::min);
    let last = crossing.iter().map(|rule| rule.to).fold(f32::MIN, f32::max);
    let mut edges: Vec<f32> = rules.iter().map(|rule| rule.at).chain([first, last]).collect();
    edges.sort_by(f32::total_cmp);
    edges.dedup_by(|next, kept| *next - *kept < NEAR);
    edges
}

/// The row or column in which the cell around a point begins. A merged cell has no rule inside it.
fn cell_start(edges: &[f32], rules: &[Rule], position: f32, along: f32) -> usize {
    let before = rules.iter().filter(|rule| rule.at <= position && rule.reaches(along));
    let nearest = before.map(|rule| rule.at).fold(f32::MIN, f32::max);
    edges.partition_point(|&edge| edge <= nearest).saturating_sub(1)
}

impl Grid {
    /// Moves the words inside the grid into a table, unless it is only a frame or a chart.
    fn take_table(&self, words: &mut Vec<Span>) -> Option<Span> {
        let (xs, ys) = (edges(&self.down, &self.across), edges(&self.across, &self.down));
        if xs.len() < 3 || ys.len() < 2 {
            return None;
        }
        let (width, height) = (xs[0]..xs[xs.len() - 1], ys[0]..ys[ys.len() - 1]);
        let cell_of = |word: &Span| {
            let (x, y) = (word.left.midpoint(word.right), word.baseline - 0.3 * word.size);
            (width.contains(&x) && height.contains(&y))
                .then(|| (cell_start(&ys, &self.across, y, x), cell_start(&xs, &self.down, x, y)))
        };
        let mut rows: BTreeMap<usize, BTreeMap<usize, Vec<Span>>> = BTreeMap::new();
        for word in words.iter() {
            if let Some((row, column)) = cell_of(word) {
                spans::push(rows.entry(row).or_default().entry(column).or_default(), word.clone());
            }
        }
        rows.values_mut().for_each(|row| part_unruled_cells(row, &xs));
        let full_rows = rows.values().filter(|row| row.len() > 1).count();
        if full_rows < 2 && rows.values().all(|row| row.len() < 3) {
            return None;
        }
        let first = words.extract_if(.., |word| cell_of(word).is_some()).min_by_key(|word| word.order)?;
        let used: BTreeSet<usize> = rows.values().flat_map(|row| row.keys().copied()).collect();
        let mut table = Vec::new();
        for mut row in rows.into_values() {
            let lines = |column| {
                spans::lines(row.remove(column).unwrap_or_default()).iter().map(|line| spans::whole(line)).collect()
            };
            table.extend(split_row(&used.iter().map(lines).collect::<Vec<_>>()));
        }
        if bidi::reads_leftwards(table.iter().flatten().map(Cell::as_ref)) {
            table.iter_mut().for_each(|row| row.reverse());
        }
        Some(Span {
            text: String::new(),
            letters: Vec::new(),
            left: width.start,
            right: width.end,
            baseline: height.start + first.size,
            table,
            ..first
        })
    }
}

/// A shaded header often has no rules between its cells, and looks like one merged cell.
fn part_unruled_cells(row: &mut BTreeMap<usize, Vec<Span>>, edges: &[f32]) {
    for (start, spans) in std::mem::take(row) {
        let is_several = spans
            .windows(2)
            .any(|pair| pair[0].shares_line_with(&pair[1]) && pair[1].left - pair[0].right > pair[0].size);
        for span in spans {
            let own = edges.partition_point(|&edge| edge <= span.left.midpoint(span.right)).saturating_sub(1);
            row.entry(if is_several { own } else { start }).or_default().push(span);
        }
    }
}

/// One row, or several where a statement rules only its columns: each line of figures begins one.
fn split_row(cells: &[Vec<Span>]) -> Vec<Vec<Cell>> {
    let mut listings: Vec<&Vec<Span>> = cells.iter().filter(|lines| is_listing(lines)).collect();
    listings.sort_by_key(|lines| lines.len());
    let starts: &[Span] = match listings.as_slice() {
        [_, .., longest] => longest,
        [only] if only.len() > 2 => only,
        _ => &[],
    };
    let mut rows = vec![vec![Cell::default(); cells.len()]; starts.len().max(1)];
    for (column, lines) in cells.iter().enumerate() {
        for line in lines {
            let row = starts.partition_point(|start| start.baseline < line.baseline + 0.4 * line.size);
            let cell = &mut rows[row.saturating_sub(1)][column];
            Compounds::default().join(&mut cell.text, &line.text);
            cell.letters.extend(&line.letters);
        }
    }
    rows
}

/// Several figures below one another, rather than one that was wrapped and left a stub.
fn is_listing(lines: &[Span]) -> bool {
    let is_stub = lines.len() == 2 && lines[1].text.len() * 3 < lines[0].text.len();
    lines.len() > 1 && !is_stub && lines.iter().all(|line| clean::is_figure(&line.text))
}
