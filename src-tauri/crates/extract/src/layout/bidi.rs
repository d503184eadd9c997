//! Right-to-left text. Spans hold their characters as they stand on the page, from left to right,
//! until a line is whole. Only then can it be put in the order in which it is read.

use unicode_bidi::{Level, ParagraphBidiInfo};

use crate::clean::is_right_to_left;
use crate::letters::Letter;

/// The letters of one glyph, such as the lam-alef ligature, from left to right.
pub(crate) fn visual(glyph: String) -> String {
    if glyph.starts_with(is_right_to_left) { glyph.chars().rev().collect() } else { glyph }
}

/// Whether the texts, taken together, read from the right. Latin words inside them are common.
pub(crate) fn reads_leftwards<'a>(texts: impl IntoIterator<Item = &'a str>) -> bool {
    let letters = texts.into_iter().flat_map(str::chars).filter(|c| c.is_alphabetic());
    letters.map(|letter| if is_right_to_left(letter) { 2 } else { -1 }).sum::<i64>() > 0
}

/// Puts a line and its letters in reading order. The reordering that displays a line also undoes itself.
pub(crate) fn logical(line: &str, letters: &mut Vec<Letter>) -> String {
    if !line.contains(is_right_to_left) {
        return line.to_owned();
    }
    let level = if reads_leftwards([line]) { Level::rtl() } else { Level::ltr() };
    let levels = ParagraphBidiInfo::new(line, Some(level)).reordered_levels_per_char(0..line.len());
    let mut unused = std::mem::take(letters).into_iter();
    let paired = line.chars().map(|c| (c, if c.is_whitespace() { None } else { unused.next() }));
    let (paired, order): (Vec<_>, _) = (paired.collect(), ParagraphBidiInfo::reorder_visual(&levels));
    letters.extend(order.iter().filter_map(|&index| paired[index].1));
    let line: String = order.iter().map(|&index| paired[index].0).collect();
    // Some files name a mirrored bracket by its shape, others by its meaning.
    match (line.find('('), line.find(')')) {
        (Some(open), Some(close)) if close < open => line.chars().map(mirrored).collect(),
        _ => line,
    }
}

fn mirrored(character: char) -> char {
    match character {
        '(' => ')',
        ')' => '(',
        other => other,
    }
}
