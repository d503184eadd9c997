//! Cuts text into the words that can match, in any script and before its language is known.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};
use unicode_normalization::char::is_combining_mark;

use super::language::Languages;
use super::normalize::{lowercase, normalize, unaccented};

/// Unicode's word breaks, with word lists for Thai, Lao, Khmer and Burmese.
static SEGMENTER: LazyLock<WordSegmenterBorrowed<'static>> =
    LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// A word, number or id without accents.
    Plain,
    /// A word with accents. Its `Unaccented` twin comes next.
    Accented,
    Unaccented,
    /// A capitalised word once more, never stemmed, which tells `Roberts` from `Robert`.
    Name,
    /// Two linked pieces with a digit among them: `SKU-4563` as `sku4563`, `4.2(b)` as `4.2b`.
    Code,
    /// Two linked pieces without a digit: `e-mail` as `email`.
    Compound,
    /// One Chinese, Japanese or Korean character.
    Character,
    /// Two such characters, side by side.
    Pair,
    /// An amount, a date or an account number in the one spelling of all: `1.250,00` as `1250`.
    Value,
}

pub(crate) struct Word {
    /// In lower case.
    pub(crate) text: String,
    pub(crate) kind: Kind,
    /// The languages in which this is a stop word.
    pub(crate) stop: Languages,
    /// Capitalised where grammar does not ask for it, as in `IT` or `ask Will`.
    pub(crate) marked: bool,
}

impl Word {
    pub(crate) fn new(text: String, kind: Kind) -> Self {
        Self { text, kind, stop: Languages::NONE, marked: false }
    }

    /// Whether this stands for a stretch of the text, rather than for another form of one.
    pub(crate) fn is_written(&self) -> bool {
        matches!(self.kind, Kind::Plain | Kind::Accented | Kind::Character)
    }
}

pub(crate) fn words(text: &str) -> Vec<Word> {
    let text = normalize(text);
    let shouted = !text.contains(char::is_lowercase) && text.trim().contains(' ');
    let mut words = Vec::new();
    let mut rest = &*text;
    while !rest.is_empty() {
        let (spaced, tail) = rest.split_at(rest.find(is_cjk).unwrap_or(rest.len()));
        push_spaced(spaced, shouted, &mut words);
        let (run, tail) = tail.split_at(cjk_run(tail));
        push_cjk(run, &mut words);
        rest = tail;
    }
    let values = carrel_values::find(&text);
    let numbers =
        words.iter().filter(|word| !values.is_empty() && word.is_written() && word.text.contains(char::is_numeric));
    let numbers: HashSet<&str> = numbers.map(|word| word.text.as_str()).collect();
    let respelt: Vec<_> = values.into_iter().filter(|value| !numbers.contains(value.key.as_str())).collect();
    words.extend(respelt.into_iter().map(|value| Word::new(value.key, Kind::Value)));
    words
}

/// Where the words of a text stand, in bytes of the text as it is written.
pub(crate) fn written(text: &str) -> Vec<Range<usize>> {
    let (mut all, mut from) = (Vec::new(), 0);
    let characters = text.match_indices(is_cjk).map(|(at, character)| at..at + character.len());
    for character in characters.chain(std::iter::once(text.len()..text.len())) {
        if from < character.start {
            all.extend(
                pieces(&text[from..character.start]).into_iter().map(|piece| from + piece.start..from + piece.end),
            );
        }
        from = character.end;
        all.extend((!character.is_empty()).then_some(character));
    }
    all
}

/// The readings of a text that is one value and nothing else, but for a currency.
pub(crate) fn sole_values(text: &str) -> Vec<String> {
    let text = normalize(text);
    let is_all = |value: &carrel_values::Value| {
        let rest = format!("{} {}", &text[..value.range.start], &text[value.range.end..]);
        let letters = rest.chars().filter(|c| c.is_alphanumeric()).count();
        letters == 0
            || letters <= 3
                && !rest.contains(char::is_numeric)
                && carrel_values::currency(&rest.to_uppercase()).is_some()
    };
    carrel_values::find(&text).into_iter().filter(is_all).map(|value| value.key).collect()
}

fn is_cjk(c: char) -> bool {
    matches!(c,
        '\u{3005}'..='\u{3007}' | '\u{3041}'..='\u{3096}' | '\u{30a1}'..='\u{30fa}' | '\u{30fc}'
        | '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}'
        | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// The length of the CJK text that `text` opens with. A line may wrap in the middle of a word.
fn cjk_run(text: &str) -> usize {
    let ends = |c| !is_cjk(c) && c != '\n' && c != '\r';
    text.find(ends).unwrap_or(text.len())
}

/// Characters and their pairs need no word list, so they also find names that no list has.
fn push_cjk(run: &str, words: &mut Vec<Word>) {
    let mut previous = None;
    for c in run.chars().filter(|&c| is_cjk(c)) {
        words.push(Word::new(c.into(), Kind::Character));
        if let Some(previous) = previous.replace(c) {
            words.push(Word::new(String::from_iter([previous, c]), Kind::Pair));
        }
    }
}

fn push_spaced(text: &str, shouted: bool, words: &mut Vec<Word>) {
    let mut previous: Option<(usize, String)> = None;
    for range in pieces(text) {
        let written = &text[range.clone()];
        let mut piece = lowercase(written);
        // Only a grouped number still has its commas.
        piece.retain(|c| c != ',');

        let mut opens_sentence = true;
        if let Some((end, before)) = &previous {
            let gap = &text[*end..range.start];
            opens_sentence = gap.contains(['.', '!', '?', ':', '\n']);
            if is_link(gap) {
                words.push(joined(before, &piece));
            }
        }
        let capitals = written.chars().take_while(|c| c.is_uppercase()).count();
        let marked = !shouted && (capitals > 1 || capitals == 1 && !opens_sentence);
        let stop = Languages::stopping(&piece);
        let mut push = |text, kind| words.push(Word { text, kind, stop, marked });

        let plain = unaccented(&piece);
        if let Some(plain) = &plain {
            push(piece.clone(), Kind::Accented);
            push(plain.clone(), Kind::Unaccented);
        } else {
            push(piece.clone(), Kind::Plain);
        }
        let plain = plain.unwrap_or(piece);
        if capitals > 0 && !plain.contains(char::is_numeric) {
            push(plain.clone(), Kind::Name);
        }
        previous = Some((range.end, plain));
    }
}

/// Unicode's words, cut again at the punctuation that it leaves inside them (`l'eau`, `a_b`,
/// `A1001,4563`), except within a number (`65.2`, `1,250.50`).
fn pieces(text: &str) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut from = 0;
    for to in SEGMENTER.segment_str(text) {
        let word = &text[from..to];
        let grouped = is_grouped_number(word);
        let mut start = 0;
        for (at, c) in word.char_indices().chain([(word.len(), ' ')]) {
            let inside = match c {
                ',' => grouped,
                '.' => ends_in_digit(&word[..at]) && starts_with_digit(&word[at + 1..]),
                _ => c.is_alphanumeric() || at > start && is_combining_mark(c),
            };
            if !inside {
                if at > start {
                    pieces.push(from + start..from + at);
                }
                start = at + c.len_utf8();
            }
        }
        from = to;
    }
    pieces
}

fn is_grouped_number(word: &str) -> bool {
    let digits = |group: &str| group.bytes().all(|b| b.is_ascii_digit());
    if !starts_with_digit(word) {
        return false;
    }
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    let mut groups = whole.split(',');
    digits(fraction)
        && groups.next().is_some_and(|first| first.len() <= 3 && digits(first))
        && groups.all(|group| group.len() == 3 && digits(group))
}

fn is_link(gap: &str) -> bool {
    matches!(gap, "-" | "_" | "/" | "." | ":" | "," | "@" | "#" | "(" | ")(" | "-\n" | "-\r\n")
}

/// Neighbours are joined in pairs, so that `4.2(b)` is found inside `4.2(b)(ii)`.
fn joined(left: &str, right: &str) -> Word {
    // `1-23` is neither `12-3` nor `123`.
    let between = if ends_in_digit(left) && starts_with_digit(right) { "-" } else { "" };
    let text = [left, between, right].concat();
    let text = unaccented(&text).unwrap_or(text);
    let kind = if text.contains(char::is_numeric) { Kind::Code } else { Kind::Compound };
    Word::new(text, kind)
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn ends_in_digit(text: &str) -> bool {
    text.ends_with(|c: char| c.is_ascii_digit())
}
