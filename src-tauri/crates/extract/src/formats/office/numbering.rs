//! Counts a list's paragraphs as word processors do.

use std::collections::HashMap;

use crate::numerals;
use crate::writer::Label;

/// Word has nine, and OpenDocument ten.
pub(super) const LEVELS: usize = 10;
/// No label is longer, and each of a list's paragraphs repeats it.
const LONGEST_PATTERN: usize = 100;

#[derive(Clone)]
pub(super) struct Level {
    /// As [`numerals::spell`] names it.
    pub format: String,
    /// The label, in which the characters from 0 to 9 stand for the numbers of those levels.
    pub pattern: String,
    pub start: u32,
    /// It starts again after a paragraph of a level below this one. `None` is its own level.
    pub restarts_below: Option<usize>,
    /// It shows the numbers of all levels in digits, as "Section 2.01" does under "Article II".
    pub is_legal: bool,
}

impl Default for Level {
    fn default() -> Self {
        Self { format: "decimal".into(), pattern: String::new(), start: 1, restarts_below: None, is_legal: false }
    }
}

/// The name of a format that DOC and RTF give as a number, as in [MS-OSHARED].
pub(super) fn format_named(code: i32) -> String {
    const NAMES: &str = "decimal upperRoman lowerRoman upperLetter lowerLetter ordinal cardinalText ordinalText hex chicago \
        ideographDigital japaneseCounting aiueo iroha decimalFullWidth decimal japaneseCounting ideographDigital \
        decimalEnclosedCircle decimalFullWidth aiueo iroha decimalZero bullet ganada chosung decimalEnclosedFullstop \
        decimalEnclosedParen decimalEnclosedCircle decimal ideographTraditional ideographZodiac ideographZodiac \
        taiwaneseCounting ideographLegalTraditional taiwaneseCounting taiwaneseDigital chineseCounting \
        chineseLegalSimplified chineseCounting decimal koreanCounting koreanCounting koreanCounting koreanDigital2 hebrew1 \
        arabicAlpha hebrew2 arabicAbjad hindiVowels decimal hindiNumbers decimal thaiLetters thaiNumbers decimal decimal \
        numberInDash russianLower russianUpper";
    NAMES.split(' ').nth(code as usize).unwrap_or(if code == 255 { "none" } else { "decimal" }).to_owned()
}

/// The last number of each level.
#[derive(Clone, Default)]
pub(super) struct Counter([Option<u32>; LEVELS]);

impl Counter {
    pub fn restart_from(&mut self, level: usize) {
        self.0.iter_mut().skip(level).for_each(|count| *count = None);
    }

    /// The label of the next paragraph at a level, which may be told its `number`.
    pub fn next(&mut self, levels: &[Level], at: usize, number: Option<u32>, language: &str) -> Option<Label> {
        let level = levels.get(at).filter(|_| at < LEVELS)?;
        self.0[at] = number.or(self.0[at].map(|last| last.saturating_add(1))).or(Some(level.start));
        for (index, (count, other)) in self.0.iter_mut().zip(levels).enumerate() {
            if index < at {
                // A level that was skipped shows its first number, and has then had it.
                count.get_or_insert(other.start);
            } else if index > at && at < other.restarts_below.unwrap_or(index) {
                *count = None;
            }
        }
        let part = |character: char| match levels.get(character as usize).filter(|_| (character as usize) < LEVELS) {
            Some(shown) => {
                let is_digits = level.is_legal && !shown.format.starts_with("decimalZero");
                let number = self.0[character as usize].unwrap_or(shown.start);
                numerals::spell(if is_digits { "decimal" } else { &shown.format }, number, language)
            }
            None => character.to_string(),
        };
        let text = match level.format.as_str() {
            "bullet" => "•".to_owned(),
            _ => level.pattern.chars().take(LONGEST_PATTERN).map(part).collect(),
        };
        (!text.trim().is_empty()).then_some(Label { text, level: at as u8 })
    }
}

/// One use of a definition.
#[derive(Default)]
pub(super) struct List {
    pub definition: i32,
    pub levels: Vec<Level>,
    /// The number with which its first paragraph at each level starts again.
    pub restarts: [Option<u32>; LEVELS],
}

/// Word's lists by their ids. Those that share a definition share its numbers.
#[derive(Default)]
pub(super) struct Lists {
    pub lists: HashMap<i32, List>,
    counters: HashMap<i32, Counter>,
}

impl Lists {
    pub fn next(&mut self, id: i32, level: usize, language: &str) -> Option<Label> {
        let list = self.lists.get_mut(&id)?;
        let number = list.restarts.get_mut(level)?.take();
        self.counters.entry(list.definition).or_default().next(&list.levels, level, number, language)
    }
}

/// The marks of footnotes and of endnotes.
pub(super) struct NoteMarks {
    pub formats: [String; 2],
    pub next: [u32; 2],
}

impl Default for NoteMarks {
    fn default() -> Self {
        Self { formats: ["decimal".into(), "lowerRoman".into()], next: [1; 2] }
    }
}

impl NoteMarks {
    pub fn next(&mut self, is_endnote: bool) -> String {
        let number = &mut self.next[usize::from(is_endnote)];
        let mark = numerals::spell(&self.formats[usize::from(is_endnote)], *number, "");
        *number = number.saturating_add(1);
        format!("[{mark}]")
    }
}

/// The language of a Windows locale's id, where numbers are spelt in it.
pub(super) fn language_of(locale: i32) -> &'static str {
    [(0, "en"), (7, "de"), (9, "en"), (10, "es"), (12, "fr"), (16, "it"), (22, "pt")]
        .into_iter()
        .find_map(|(id, language)| (id == locale & 0x3ff).then_some(language))
        .unwrap_or("xx")
}
