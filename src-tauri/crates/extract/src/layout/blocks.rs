//! Finds the headings, paragraphs and tables in a page's regions.

use super::spans::{self, Cell, Span, whole};
use super::unruled;
use crate::hyphens::Compounds;
use crate::letters::Letter;
use crate::writer::{Look, Writer};
use crate::{clean, outline};

pub(super) enum Block {
    Text(Paragraph),
    Table(Vec<Vec<Cell>>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Body,
    Heading,
    Note,
}

pub(super) struct Paragraph {
    pub text: String,
    letters: Vec<Letter>,
    /// Its first line.
    pub style: Span,
    lines: usize,
    /// Its last line has no room for another word.
    pub is_full: bool,
    pub role: Role,
}

impl Block {
    pub fn write(self, writer: &mut Writer) {
        match self {
            Self::Table(rows) => writer.table(&rows),
            Self::Text(Paragraph { text, role: Role::Body, .. }) => writer.paragraph(&text),
            Self::Text(Paragraph { text, role: Role::Note, .. }) => writer.note(&text),
            Self::Text(Paragraph { text, .. }) => writer.styled(&text, &Look { is_prominent: true, ..Look::default() }),
        }
    }

    pub fn into_letters(self) -> Vec<Letter> {
        match self {
            Self::Table(rows) => rows.into_iter().flatten().flat_map(|cell| cell.letters).collect(),
            Self::Text(paragraph) => paragraph.letters,
        }
    }
}

pub(super) fn of(regions: Vec<Vec<Span>>, compounds: &Compounds) -> Vec<Block> {
    let body_size = commonest_size(regions.iter().flatten());
    let mut blocks = Vec::new();
    for region in &regions {
        for part in region.chunk_by(|a, b| a.table.is_empty() && b.table.is_empty()) {
            if part[0].table.is_empty() {
                let mut lines = spans::lines(part.to_vec());
                unruled::join_prose(&mut lines);
                lines.iter_mut().for_each(attach_list_marker);
                unruled::part_close_cells(&mut lines);
                add_region(&lines, compounds, &mut blocks);
            } else {
                blocks.push(Block::Table(part[0].table.clone()));
            }
        }
    }
    let is_small = |block: &Block| matches!(block, Block::Text(paragraph) if paragraph.style.size < 0.9 * body_size);
    let first_small = blocks.len() - blocks.iter().rev().take_while(|block| is_small(block)).count();
    let mut in_notes = false;
    for (index, block) in blocks.iter_mut().enumerate() {
        let Block::Text(Paragraph { text, style, lines, role, .. }) = block else { continue };
        in_notes |= index >= first_small && text.starts_with(|c: char| c.is_numeric() || "*†".contains(c));
        let prominent = *lines == 1 && is_numbered_title(text)
            || style.size > 1.15 * body_size
            || style.bold && style.size > 0.95 * body_size && !text.ends_with('.');
        let short = *lines <= 2 && text.chars().count() <= 120;
        if in_notes {
            *role = Role::Note;
        } else if prominent && short && text.chars().filter(|c| c.is_alphabetic()).count() > 1 {
            *role = Role::Heading;
        }
    }
    blocks
}

/// Such as "5.1 Results".
fn is_numbered_title(text: &str) -> bool {
    text.split_once(' ').is_some_and(|(number, title)| {
        let mut levels = number.trim_end_matches('.').split('.');
        let numbered = levels.clone().count() > 1 && levels.all(|level| level.parse::<u8>().is_ok());
        numbered && title.starts_with(char::is_uppercase) && title.ends_with(char::is_alphabetic)
    })
}

/// The size of the median character.
fn commonest_size<'a>(spans: impl Iterator<Item = &'a Span>) -> f32 {
    let mut sizes: Vec<_> = spans.map(|span| (span.size, span.text.len())).collect();
    sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rest = sizes.iter().map(|size| size.1).sum::<usize>() / 2;
    let median = sizes.iter().find(|(_, length)| {
        rest = rest.saturating_sub(*length);
        rest == 0
    });
    median.map_or(0.0, |size| size.0)
}

/// A bullet or a clause's number is no cell, however far it stands from its text.
fn attach_list_marker(line: &mut Vec<Span>) {
    if line.len() == 2
        && clean::is_marker(&line[0].text)
        && (clean::is_list_marker(line[0].text.trim()) || !clean::is_figure(&line[1].text))
        && let Some(text) = line.pop()
    {
        line[0].absorb(text);
        line[0].gaps.clear();
    }
}

fn add_region(lines: &[Vec<Span>], compounds: &Compounds, blocks: &mut Vec<Block>) {
    let wholes: Vec<Span> = lines.iter().map(|line| whole(line)).collect();
    let left = wholes.iter().map(|line| line.left).fold(f32::MAX, f32::min);
    let right = wholes.iter().map(|line| line.right).fold(f32::MIN, f32::max);
    let leading = usual_leading(&wholes);
    let mut start = 0;
    while start < lines.len() {
        let rows = unruled::length(&lines[start..]);
        if rows >= 2 {
            blocks.push(Block::Table(unruled::rows(&lines[start..start + rows])));
            start += rows;
            continue;
        }
        let mut end = start + 1;
        while end < lines.len()
            && continues(&wholes[end - 1], &wholes[end], leading)
            && unruled::length(&lines[end..]) < 2
        {
            end += 1;
        }
        add_paragraphs(&wholes[start..end], right - left, compounds, blocks);
        start = end;
    }
}

/// The distance between the lines of a paragraph, in ems.
fn usual_leading(lines: &[Span]) -> f32 {
    let mut steps: Vec<f32> = (lines.windows(2))
        .filter(|pair| pair[0].is_prose() && !clean::ends_sentence(&pair[0].text))
        .map(|pair| (pair[1].baseline - pair[0].baseline) / pair[1].size)
        .collect();
    steps.sort_by(f32::total_cmp);
    steps.get(steps.len() / 3).map_or(1.2, |step| step.clamp(1.1, 2.6))
}

fn continues(line: &Span, next: &Span, leading: f32) -> bool {
    let step = (next.baseline - line.baseline) / next.size;
    let is_open = !clean::ends_sentence(&line.text);
    if is_open && next.text.starts_with(char::is_lowercase) {
        return step < leading * 1.6 && alike(line, next, 0.15);
    }
    let has_same_weight = line.bold == next.bold || is_open && goes_on_in_capitals(line, next);
    step < leading * 1.25 && alike(line, next, 0.06) && has_same_weight
}

/// A clause in bold capitals begins or ends in the middle of a line. A heading has its line to itself.
fn goes_on_in_capitals(line: &Span, next: &Span) -> bool {
    let are_capitals = |text: &str| text.contains(char::is_uppercase) && !text.contains(char::is_lowercase);
    let begins =
        !are_capitals(&line.text) && line.text.rsplit(' ').take(3).all(are_capitals) && are_capitals(&next.text);
    let ends = are_capitals(&line.text) && next.text.split_once(". ").is_some_and(|(first, _)| are_capitals(first));
    let is_full = line.is_prose() && next.right - line.right < 5.0 * line.size;
    is_full && (begins || ends) && !clean::opens_list_item(&next.text)
}

pub(super) fn alike(a: &Span, b: &Span, tolerance: f32) -> bool {
    (a.size - b.size).abs() <= tolerance * a.size
}

/// Adds lines that stand close together: one paragraph, or several that only an indent parts.
fn add_paragraphs(lines: &[Span], room: f32, compounds: &Compounds, blocks: &mut Vec<Block>) {
    let width = |line: &Span| line.right - line.left;
    let widest = lines.iter().map(width).fold(0.0, f32::max);
    let right = lines.iter().map(|line| line.right).fold(f32::MIN, f32::max);
    // Where most lines end a sentence, each is an item of its own, however long.
    let sentences = lines.iter().filter(|line| clean::ends_sentence(&line.text)).count();
    let is_listing = lines.len() > 3 && sentences * 4 > lines.len() * 3;
    // A few short lines, or some without any sign of a sentence, were broken on purpose.
    let is_uncased =
        |line: &Span| !line.text.starts_with(char::is_uppercase) || !line.text.contains(char::is_lowercase);
    let is_wrapped = lines.iter().skip(1).any(is_uncased) || sentences > 0 && widest > 14.0 * lines[0].size;
    for (index, line) in lines.iter().enumerate() {
        let small = line.text.starts_with(char::is_lowercase);
        let previous = index.checked_sub(1).map(|index| &lines[index]);
        let fills = widest > 0.6 * room && right - line.right < 5.0 * line.size;
        if let Some(Block::Text(Paragraph { text, letters, style, lines: count, is_full, .. })) = blocks.last_mut() {
            let ended = clean::ends_sentence(text);
            let hangs_out = previous.is_some_and(|previous| previous.left - line.left > 0.7 * line.size && *count > 1);
            let is_aside = line.text.starts_with('(') && *is_full && !hangs_out && !clean::leads_to_item(text);
            let item = clean::opens_list_item(&line.text) && !is_aside;
            let runs_on = small && !ended && !item;
            let indented = previous.is_some_and(|previous| {
                let flush_right =
                    (line.right - previous.right).abs() < 1.0 && line.text.contains(clean::is_right_to_left);
                line.left - previous.left > 0.7 * line.size && *count > 1 && !flush_right
            });
            match previous {
                // A sentence goes on at the top of the next column.
                None if runs_on && *count > 1 && alike(style, line, 0.06) => {
                    compounds.join(text, &line.text);
                    letters.extend(&line.letters);
                    (*count, *is_full) = (*count + 1, fills);
                    continue;
                }
                Some(previous)
                    if !(indented && ended
                        || item && (*count > 1 || style.bold) && outline::opens_clause(&line.text)) =>
                {
                    let spare = (right - previous.right).max(widest - width(previous) - 3.0 * line.size);
                    let full = spare < first_word_width(line) + line.size && widest > 0.6 * room && is_wrapped;
                    if runs_on
                        || full && !item && !(is_listing && ended)
                        || previous.text.ends_with(['-', '\u{ad}']) && !item
                    {
                        compounds.join(text, &line.text);
                    } else {
                        text.push('\n');
                        text.push_str(&line.text);
                    }
                    letters.extend(&line.letters);
                    (*count, *is_full) = (*count + 1, fills);
                    continue;
                }
                _ => {}
            }
        }
        blocks.push(Block::Text(Paragraph {
            text: line.text.clone(),
            letters: line.letters.clone(),
            style: line.clone(),
            lines: 1,
            is_full: fills,
            role: Role::Body,
        }));
    }
}

fn first_word_width(line: &Span) -> f32 {
    let word = line.text.chars().take_while(|&c| c != ' ' && !clean::is_unspaced(c));
    (line.right - line.left) * (word.count() + 1) as f32 / line.text.chars().count().max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clause_in_bold_capitals_stays_whole_and_a_heading_stays_apart() {
        let (begins, middle) = (
            "Liability. Whatever else is agreed, THE SUPPLIER IS NOT",
            "LIABLE FOR LOST PROFITS, NOR FOR ANY LOSS THAT",
        );
        let (heading, ends) = ("LIMITS OF LIABILITY", "WAS NOT FORESEEN. This clause outlasts the agreement.");
        let span = |text: &str, baseline| Span {
            text: text.into(),
            right: 5.0 * text.len() as f32,
            baseline,
            size: 10.0,
            bold: !text.contains(char::is_lowercase),
            ..Span::default()
        };
        for (line, next, is_one) in [
            (begins, middle, true),
            (middle, ends, true),
            (heading, begins, false),
            (heading, ends, false),
            (ends, heading, false),
        ] {
            assert_eq!(continues(&span(line, 0.0), &span(next, 12.0), 1.2), is_one, "{line} / {next}");
        }
    }
}
