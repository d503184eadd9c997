//! Joins glyphs into words. Many files draw no spaces, so a word ends where a gap is wide enough.

use super::spans::{Span, WORD_GAP};
use crate::inline::BLACKED_OUT;
use crate::letters::Letter;

/// Stands for a glyph that is struck out. It keeps the room, so that its line does not fall apart into cells.
pub(crate) const LEFT_OUT: char = '\u{200b}';

/// TeX draws an accent as a glyph of its own over the letter. These are the accents, and the
/// combining marks that they stand for.
const ACCENTS: [(&str, char); 12] = [
    ("`", '\u{300}'),
    ("´", '\u{301}'),
    ("ˆ", '\u{302}'),
    ("˜", '\u{303}'),
    ("¯", '\u{304}'),
    ("˘", '\u{306}'),
    ("˙", '\u{307}'),
    ("¨", '\u{308}'),
    ("˚", '\u{30a}'),
    ("˝", '\u{30b}'),
    ("ˇ", '\u{30c}'),
    ("¸", '\u{327}'),
];

#[derive(Default)]
pub(crate) struct Words {
    words: Vec<Span>,
    /// An accent that waits to see whether the next glyph is below it.
    accent: Option<(Span, char)>,
    after_space: bool,
}

impl Words {
    pub fn add_run(&mut self, glyphs: Vec<Span>) {
        let word_gap = WORD_GAP + letter_spacing(&glyphs);
        for mut glyph in glyphs {
            if let Some((accent, mark)) = self.accent.take() {
                if (glyph.left..glyph.right).contains(&accent.left.midpoint(accent.right)) {
                    glyph.text = glyph.text.replace('ı', "i");
                    glyph.text.push(mark);
                    glyph.letters.extend(accent.letters.iter().map(|letter| Letter { character: mark, ..*letter }));
                } else {
                    self.add(accent, word_gap);
                }
            }
            match ACCENTS.iter().find(|(accent, _)| *accent == glyph.text) {
                Some(&(_, mark)) => self.accent = Some((glyph, mark)),
                None => self.add(glyph, word_gap),
            }
        }
    }

    fn add(&mut self, mut glyph: Span, word_gap: f32) {
        // A space is left out, so that a row of them counts as the gap that it looks like.
        if !glyph.text.is_empty() && glyph.text.trim().is_empty() {
            self.after_space = true;
            return;
        }
        let after_space = std::mem::take(&mut self.after_space);
        if let Some(word) = self.words.last_mut() {
            let gap = (glyph.left - word.right) / glyph.size;
            let level = (glyph.baseline - word.baseline).abs() < 0.1 * glyph.size;
            let is_mark = glyph.right - glyph.left < 0.01 * glyph.size && word.shares_line_with(&glyph);
            // A blank is a word of its own, so that what is typed over it can take its place.
            let meets_blank = word.text.ends_with('_') != glyph.text.starts_with('_') && !glyph.text.is_empty();
            if after_space && gap > 0.03 {
                glyph.text.insert(0, ' ');
            } else if glyph.text.is_empty() && level
                || (level || is_mark) && !meets_blank && glyph.right > word.left && (-0.8..word_gap).contains(&gap)
            {
                if !(glyph.text.starts_with(BLACKED_OUT) && word.text.ends_with(BLACKED_OUT)) {
                    word.text.push_str(&glyph.text);
                    word.letters.append(&mut glyph.letters);
                }
                word.right = word.right.max(glyph.right);
                word.bold &= glyph.bold;
                return;
            }
        }
        self.words.push(glyph);
    }

    pub fn finish(mut self) -> Vec<Span> {
        self.words.extend(self.accent.map(|(accent, _)| accent));
        for word in self.words.iter_mut().filter(|word| word.text.contains(LEFT_OUT)) {
            word.text.retain(|character| character != LEFT_OUT);
            word.letters.retain(|letter| letter.character != LEFT_OUT);
        }
        self.words
    }
}

/// The room, in ems, that a run such as a spaced-out title leaves between all of its letters.
fn letter_spacing(glyphs: &[Span]) -> f32 {
    let is_letter = |glyph: &Span| glyph.text.starts_with(char::is_alphabetic);
    let mut gaps: Vec<f32> = (glyphs.windows(2))
        .filter(|pair| pair.iter().all(is_letter))
        .map(|pair| (pair[1].left - pair[0].right) / pair[0].size)
        .collect();
    if gaps.len() < 3 {
        return 0.0;
    }
    let third = gaps.len() / 3;
    let usual = *gaps.select_nth_unstable_by(third, f32::total_cmp).1;
    if (0.03..0.5).contains(&usual) { usual } else { 0.0 }
}
