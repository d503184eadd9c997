//! Decides where passages begin and end.
//!
//! Text comes as pieces (sentences, lines, rows) with a seam before each. Seams close weakest
//! first, wherever the result still fits. Among equal seams the order is a hash of the text beside
//! them, not their position, so an edit moves only the boundaries near it. Filling passages from
//! the top would shift every later one, and each would have to be embedded again.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::clean::is_unspaced;

/// Sizes are in hundredths of a token.
const TOKEN: usize = 100;
pub(crate) const FULL: usize = 150 * TOKEN;
/// A passage below this joins a neighbour, even one that is full or under another heading.
const TINY: usize = 25 * TOKEN;
/// No passage is larger. A sentence stays whole up to this size.
pub(crate) const LARGEST: usize = 190 * TOKEN;
/// The size of the pieces into which a longer sentence is cut.
const CLAUSE: usize = 40 * TOKEN;
const CLAUSE_BYTES: usize = 512;

const PRONOUNS: [&str; 24] = [
    "It", "Its", "This", "These", "They", "Their", "He", "His", "She", "Her", "Er", "Sie", "Dies", "Diese", "Il",
    "Ils", "Elle", "Cela", "Esto", "Это", "Он", "Она", "Они", "Оно",
];

/// How firmly a piece is parted from the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Seam {
    /// Inside a sentence, or between a heading and what it heads.
    Glued,
    /// Before a sentence whose subject is named in the one before.
    Pronoun,
    Sentence,
    #[default]
    Line,
    Paragraph,
    /// Before a heading, and around a table.
    Section,
    /// Never closes.
    Wall,
}

/// Text that no passage boundary may cut.
pub(crate) struct Piece {
    pub range: Range<usize>,
    pub seam: Seam,
}

/// An estimate of the text's size for a multilingual tokenizer.
pub(crate) fn size(text: &str) -> usize {
    text.chars().map(weight).sum()
}

fn weight(character: char) -> usize {
    match character {
        'a'..='z' => 26,
        ' ' => 2,
        'A'..='Z' | '0'..='9' => 45,
        '\u{e00}'..='\u{eff}' => 33,
        '\u{ac00}'..='\u{d7af}' => 75,
        _ if is_unspaced(character) => 75,
        _ if character.is_alphabetic() => 33,
        _ if character.is_whitespace() => 10,
        _ => 80,
    }
}

/// Cuts a line into sentences, and those that are too long into clauses. Ranges are of `line`.
pub(crate) fn sentences(line: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut offset = 0;
    for part in stretches(line).flat_map(str::split_sentence_bounds) {
        offset += part.len();
        let end = past_reference_marks(line, offset);
        if end < line.len() && ends_in_abbreviation(part) {
            continue;
        }
        let Some(subject) = line.get(start..end).and_then(|text| text.split(' ').next()) else {
            continue;
        };
        let mut seam = if PRONOUNS.contains(&subject) { Seam::Pronoun } else { Seam::Sentence };
        let mut oversized = size(&line[start..end]) > LARGEST;
        while start < end {
            let rest = &line[start..end];
            let length = if oversized { clause(rest) } else { rest.len() };
            oversized &= length < rest.len();
            pieces.push(Piece { range: start..start + length, seam });
            seam = Seam::Glued;
            start += length;
        }
    }
    pieces
}

/// Cuts a line inside long runs of punctuation, over which the segmenter takes quadratic time.
fn stretches(line: &str) -> impl Iterator<Item = &str> {
    let mut run = 0_usize;
    line.split_inclusive(move |character: char| {
        run = if character.is_alphanumeric() { 0 } else { run + 1 };
        run % 64 == 63
    })
}

/// Unicode's rules end `sentence.[12] Next` just inside the bracket.
fn past_reference_marks(line: &str, end: usize) -> usize {
    if !line[..end].ends_with('[') {
        return end;
    }
    let rest = line[end..].trim_start_matches(|c: char| c.is_ascii_digit() || "[]".contains(c));
    line.len() - rest.trim_start().len()
}

/// Unicode's rules end a sentence after `Dr.`, `J.` and a list's `2.` too.
fn ends_in_abbreviation(sentence: &str) -> bool {
    let mut words = sentence.split_whitespace();
    let Some(word) = words.next_back().and_then(|word| word.strip_suffix('.')) else {
        return false;
    };
    let mut letters = word.chars();
    let title = letters.next().is_some_and(char::is_uppercase) && letters.all(char::is_lowercase);
    let dotted = word.contains('.') && word.starts_with(char::is_alphabetic);
    word.chars().count() <= 3 && (title || dotted || words.next().is_none() || word == "vs")
}

/// The length of the text's first clause: up to punctuation, else a space, else any character.
fn clause(text: &str) -> usize {
    let (mut total, mut punctuation, mut space) = (0, None, None);
    let mut previous = "";
    // One grapheme can hold any number of combining marks, so the search for its end is bounded.
    let text = &text[..text.floor_char_boundary(CLAUSE_BYTES)];
    for (offset, grapheme) in text.grapheme_indices(true) {
        total += size(grapheme);
        if total > CLAUSE {
            let forced = || text.floor_char_boundary(CLAUSE / TOKEN);
            let anywhere = if offset > 0 { offset } else { forced() };
            return punctuation.or(space).unwrap_or(anywhere);
        }
        let end = Some(offset + grapheme.len());
        match grapheme {
            " " if matches!(previous, "," | ";" | ":" | "،") => punctuation = end,
            "，" | "、" | "；" => punctuation = end,
            " " => space = end,
            _ => {}
        }
        previous = grapheme;
    }
    text.len()
}

/// Groups the pieces of `text` into passages, each a range of indexes into `pieces`.
pub(crate) fn group(text: &str, pieces: &[Piece]) -> Vec<Range<usize>> {
    let mut before = vec![0];
    for piece in pieces {
        before.push(before[before.len() - 1] + size(&text[piece.range.clone()]));
    }
    let mut seams: Vec<(Seam, u32, usize)> = (pieces.iter().enumerate().skip(1))
        .filter(|(_, piece)| piece.seam != Seam::Wall)
        .map(|(index, piece)| (piece.seam, hash(&text[piece.range.clone()]), index))
        .collect();
    seams.sort_unstable();

    // For the piece at either end of a group, the piece at its other end.
    let mut far_end: Vec<usize> = (0..pieces.len()).collect();
    for rescuing_tiny in [false, true] {
        seams.retain(|&(seam, _, index)| {
            let (first, last) = (far_end[index - 1], far_end[index]);
            let (left, right) = (before[index] - before[first], before[last + 1] - before[index]);
            let closes = if rescuing_tiny || seam == Seam::Glued && left < TINY {
                left.min(right) < TINY && left + right <= LARGEST
            } else {
                seam < Seam::Section && left + right <= FULL
            };
            if closes {
                (far_end[first], far_end[last]) = (last, first);
            }
            !closes
        });
    }

    let mut groups = Vec::new();
    let mut first = 0;
    while let Some(&last) = far_end.get(first) {
        groups.push(first..last + 1);
        first = last + 1;
    }
    groups
}

/// FNV-1a with a final mix. It must stay the same across releases, which the standard library's
/// hasher does not promise.
fn hash(text: &str) -> u32 {
    let folded = text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (folded ^ (folded >> 15)).wrapping_mul(0x9e37_79b1)
}
