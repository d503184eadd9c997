//! Which sentences of an earlier reading a later one does not have.

use std::ops::Range;

use crate::base::sentences::sentences;

/// How far from the last sentence the next is looked for, in bytes. Notes and margins move, but seldom further.
const REACH: usize = 1 << 20;

/// A reading, without what layout adds or drops: spaces, bars and punctuation.
pub(super) struct Text {
    letters: String,
    /// Where the last sentence was found.
    at: usize,
}

/// The signs that change what a figure or a form says stay.
fn letters(text: &str) -> String {
    let mut characters = text.chars().peekable();
    let mut kept = String::with_capacity(text.len());
    while let Some(character) = characters.next() {
        let signs_figure = "-.,".contains(character) && characters.peek().is_some_and(char::is_ascii_digit);
        kept.extend((character.is_alphanumeric() || signs_figure || "☐☒█".contains(character)).then_some(character));
    }
    kept
}

impl Text {
    pub fn of<'a>(pages: impl Iterator<Item = &'a str>) -> Self {
        Self { letters: pages.map(letters).collect(), at: 0 }
    }

    /// The bytes of a passage that it lacks. Passages come in their order.
    pub fn lacks(&mut self, passage: &str) -> Vec<Range<usize>> {
        let mut start = 0;
        let lines = passage.split_inclusive('\n').flat_map(|line| {
            let offset = std::mem::replace(&mut start, 0);
            start = offset + line.len();
            sentences(line).into_iter().map(move |range| offset + range.start..offset + range.end)
        });
        lines.filter(|range| !self.has(&letters(&passage[range.clone()]))).collect()
    }

    fn has(&mut self, wanted: &str) -> bool {
        let [from, to] =
            [self.at.saturating_sub(REACH), self.at + REACH].map(|edge| self.letters.floor_char_boundary(edge));
        let after = self.letters[self.at..to].find(wanted).map(|offset| self.at + offset);
        // A margin that is now at the page's end must not draw the search past the body.
        self.at = after.filter(|found| found - self.at < 4 * wanted.len() + 2000).unwrap_or(self.at);
        after.is_some() || self.letters[from..to].contains(wanted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_is_lacking_when_its_words_or_signs_differ_and_not_when_its_layout_does() {
        let mut text =
            Text::of(["The fee is EUR 950. It is due monthly.", "Bristol | -8,300.00\n\nHarbour Ltd"].into_iter());
        let before = "Harbour Ltd\nThe fee is EUR 800950. It is | due\nmonthly.\nBristol | 8,300.00";
        let lacking: Vec<&str> = text.lacks(before).into_iter().map(|range| before[range].trim()).collect();
        assert_eq!(lacking, ["The fee is EUR 800950.", "Bristol | 8,300.00"]);
    }
}
