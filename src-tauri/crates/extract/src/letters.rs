//! Finds where a range of a page's stored text stands on the page.
//!
//! The page is laid out again by the code that wrote its text, with each letter carrying its box.
//! The nth occurrence of some words in the text is then their nth on the page.

use std::ops::Range;

use hayro::kurbo::{Rect, Size};
use imara_diff::{Algorithm, Diff, InternedInput, Interner};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::{Area, PlacedWord, clean};

/// A character other than white space, and its box on the page as shown.
#[derive(Clone, Copy)]
pub(crate) struct Letter {
    pub character: char,
    pub bounds: Rect,
    /// Whether its line runs up or down the page.
    pub sideways: bool,
}

impl Letter {
    /// The letters of a glyph or a word, which share one box.
    pub fn all(text: &str, bounds: Rect, sideways: bool) -> impl Iterator<Item = Self> {
        text.chars().filter(|c| !c.is_whitespace()).map(move |character| Self { character, bounds, sideways })
    }

    /// Its edges across the line, and along it.
    fn extents(&self) -> [(f64, f64); 2] {
        let Rect { x0, y0, x1, y1 } = self.bounds;
        if self.sideways { [(x0, x1), (y0, y1)] } else { [(y0, y1), (x0, x1)] }
    }

    fn shares_line_with(&self, other: &Self) -> bool {
        let ([a, _], [b, _]) = (self.extents(), other.extents());
        self.sideways == other.sideways && overlap(a, b) > 0.5 * (a.1 - a.0).min(b.1 - b.0)
    }

    fn adjoins(&self, other: &Self) -> bool {
        let ([across, a], [_, b]) = (self.extents(), other.extents());
        overlap(a, b) > -0.5 * (across.1 - across.0)
    }
}

fn overlap(a: (f64, f64), b: (f64, f64)) -> f64 {
    a.1.min(b.1) - a.0.max(b.0)
}

fn spelt(letter: &Letter) -> impl Iterator<Item = Letter> {
    skeleton(letter.character.encode_utf8(&mut [0; 4])).into_iter().map(|character| Letter { character, ..*letter })
}

/// Each word of `text` that stands on the page. The two are aligned letter by letter.
pub(crate) fn words(letters: &[Letter], page: Size, text: &str) -> Vec<PlacedWord> {
    /// Fewer letters in a row are the same by chance.
    const SHORTEST: usize = 8;
    let letters: Vec<Letter> = letters.iter().flat_map(spelt).collect();
    let mut words = Vec::<Range<usize>>::new();
    for (at, character) in text.char_indices().filter(|(_, character)| !character.is_whitespace()) {
        match words.last_mut().filter(|word| word.end == at && !clean::is_unspaced(character)) {
            Some(word) => word.end += character.len_utf8(),
            None => words.push(at..at + character.len_utf8()),
        }
    }
    let spell = |(at, word): (usize, &Range<usize>)| {
        skeleton(&text[word.clone()]).into_iter().map(move |character| (at, character))
    };
    let (owners, stored): (Vec<usize>, Vec<char>) = words.iter().enumerate().flat_map(spell).unzip();
    let mut input = InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(0) };
    input.update_before(stored.into_iter());
    input.update_after(letters.iter().map(|letter| letter.character));
    let mut diff = Diff::compute(Algorithm::MyersMinimal, &input);
    diff.postprocess_no_heuristic(&input);
    let kept = (0..owners.len()).filter(|at| !diff.is_removed(*at as u32));
    let pairs = Vec::from_iter(kept.zip((0..letters.len()).filter(|at| !diff.is_added(*at as u32))));
    let runs = pairs.chunk_by(|one, next| (one.0 + 1, one.1 + 1) == *next);
    let aligned = Vec::from_iter(runs.filter(|run| run.len() >= SHORTEST.min(letters.len())).flatten());
    let place = |own: &[&(usize, usize)]| {
        let first = &letters[own[0].1];
        let line = own.iter().map(|(_, at)| &letters[*at]).take_while(|letter| letter.shares_line_with(first));
        let area = fractions(line.fold(first.bounds, |all, letter| all.union(letter.bounds)), page)?;
        Some(PlacedWord { range: words[owners[own[0].0]].clone(), area })
    };
    aligned.chunk_by(|one, next| owners[one.0] == owners[next.0]).filter_map(place).collect()
}

/// For each range of `text`, the areas of its lines. `letters` are in reading order.
pub(crate) fn areas(letters: &[Letter], page: Size, text: &str, ranges: &[Range<usize>]) -> Vec<Vec<Area>> {
    let letters: Vec<Letter> = letters.iter().flat_map(spelt).collect();
    let (shown, stored): (Vec<char>, _) = (letters.iter().map(|letter| letter.character).collect(), skeleton(text));
    let find = |range: &Range<usize>| {
        let quote = Some(skeleton(text.get(range.clone())?)).filter(|quote| !quote.is_empty())?;
        let (start, here, there) =
            (skeleton(&text[..range.start]).len(), starts(&quote, &stored), starts(&quote, &shown));
        let nth = here.iter().position(|at| *at == start).filter(|_| here.len() == there.len());
        Some(
            nth.map_or_else(|| stretches(&quote, &shown), |nth| Vec::from([there[nth]].map(|at| at..at + quote.len()))),
        )
    };
    let place = |range| find(range).into_iter().flatten().flat_map(|found| lines(&letters, found));
    ranges.iter().map(|range| place(range).filter_map(|line| fractions(line, page)).collect()).collect()
}

/// The parts of a quote that stand on the page once. Its end may be on the next page, and text that another version of
/// Carrel or Tesseract wrote may be in another order.
fn stretches(mut quote: &[char], shown: &[char]) -> Vec<Range<usize>> {
    const SHORTEST: usize = 20;
    let mut found = Vec::new();
    while quote.len() >= SHORTEST {
        let length = |at: usize| shown[at..].iter().zip(quote).take_while(|(one, other)| one == other).count();
        let mut matches: Vec<Range<usize>> =
            starts(&quote[..SHORTEST], shown).into_iter().map(|at| at..at + length(at)).collect();
        matches.sort_by_key(ExactSizeIterator::len);
        let Some(longest) =
            matches.pop().filter(|longest| matches.last().is_none_or(|next| next.len() < longest.len()))
        else {
            break;
        };
        quote = &quote[longest.len()..];
        found.push(longest);
    }
    found
}

/// The text without what layout adds, drops or changes: spaces, hyphens, the bars between cells,
/// the way in which accents are composed, and the side to which a bracket opens.
fn skeleton(text: &str) -> Vec<char> {
    let plain = |character| match character {
        '-' | '\u{2010}' | '|' => None,
        _ if character.is_whitespace() || is_combining_mark(character) => None,
        ')' => Some('('),
        'ı' => Some('i'),
        _ => Some(character),
    };
    clean::visible(text).nfkd().filter_map(plain).collect()
}

fn starts(quote: &[char], text: &[char]) -> Vec<usize> {
    (0..text.len()).filter(|&start| text[start..].starts_with(quote)).collect()
}

/// One box for each line, or several where it would cover other text, as it can in a line that
/// reads in both directions.
fn lines(letters: &[Letter], found: Range<usize>) -> Vec<Rect> {
    let bounds = |run: &[Letter]| run.iter().fold(run[0].bounds, |all, letter| all.union(letter.bounds));
    let others = || letters[..found.start].iter().chain(&letters[found.end..]);
    let mut boxes = Vec::new();
    for line in letters[found.clone()].chunk_by(Letter::shares_line_with) {
        let whole = bounds(line);
        if others().any(|other| whole.contains(other.bounds.center())) {
            boxes.extend(line.chunk_by(Letter::adjoins).map(bounds));
        } else {
            boxes.push(whole);
        }
    }
    boxes
}

fn fractions(bounds: Rect, page: Size) -> Option<Area> {
    let bounds = bounds.intersect(page.to_rect());
    (bounds.area() > 0.0).then(|| Area {
        x: (bounds.x0 / page.width) as f32,
        y: (bounds.y0 / page.height) as f32,
        width: (bounds.width() / page.width) as f32,
        height: (bounds.height() / page.height) as f32,
    })
}
