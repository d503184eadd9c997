//! Sketches, which tell a near copy of a text without holding its words.
//!
//! A text is four sets of keyed hashes: of each three words in a row, and of its figures, codes and longer words. A sketch
//! keeps the smallest of each, which are a random sample that two texts take alike.

use std::borrow::Cow;
use std::hash::Hasher;

use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher24;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use crate::trace::Runs;

const PHRASES: usize = 128;
const OTHERS: usize = 32;
/// A sixteenth of a new text's phrases are looked up, within these bounds.
const PROBES: (usize, usize) = (256, 20_000);
/// A figure of so many characters, such as an account's number, is a code.
const CODE: usize = 8;
/// A text of fewer phrases is short: one word of it may be all that it says.
const SHORT: usize = 20;
/// A share of fewer hashes than this is chance.
const FEWEST: usize = 8;
/// From here on, scripts have no spaces, and each character counts as a word.
const UNSPACED: char = '\u{2e80}';

/// A workspace's key for its hashes.
#[derive(Clone, Copy)]
pub struct SketchKey(pub [u8; 16]);

impl SketchKey {
    /// Recognises some bytes, such as a path, after they have been erased.
    pub fn mark(&self, bytes: &[u8]) -> i64 {
        SipHasher24::new_with_key(&self.0).hash(bytes) as i64
    }

    pub(crate) fn of_words<const N: usize>(&self, words: [i64; N]) -> u32 {
        self.mark(words.map(i64::to_le_bytes).as_flattened()) as u32
    }

    /// Gives each word with its mark. Case, punctuation and the breaks of lines and pages count for nothing.
    pub(crate) fn read(&self, pages: &mut dyn Iterator<Item = &str>, mut take: impl FnMut(&str, i64)) {
        let mut word = String::new();
        let mut end = |word: &mut String| {
            if !word.is_empty() {
                take(word, self.mark(word.as_bytes()));
                word.clear();
            }
        };
        for page in pages {
            let is_normal = is_nfkc_quick(page.chars()) == IsNormalized::Yes;
            let page: Cow<str> = if is_normal { page.into() } else { page.nfkc().collect() };
            for letter in page.chars().chain([' ']) {
                if letter.is_ascii_alphanumeric() {
                    word.push(letter.to_ascii_lowercase());
                    continue;
                } else if letter >= UNSPACED {
                    end(&mut word);
                }
                word.extend(letter.to_lowercase().filter(|letter| letter.is_alphanumeric()));
                if letter >= UNSPACED || !letter.is_alphanumeric() {
                    end(&mut word);
                }
            }
        }
    }
}

/// How alike two texts are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// They have little to do with each other.
    None,
    /// They share much, as two papers from one template also do.
    Loose,
    /// One is the other with small changes, or holds it.
    Near,
}

/// All the hashes of a text, each set in order.
#[derive(Default)]
pub struct Hashes {
    whole: i64,
    pub(crate) phrases: Vec<u32>,
    /// Only the trace of an export is compared with these.
    pub(crate) runs: Vec<u32>,
    /// Its first two words are among its phrases, so that a text of no more has one.
    opening: Option<u32>,
    figures: Vec<u32>,
    codes: Vec<u32>,
    words: Vec<u32>,
}

#[derive(Default, Serialize, Deserialize)]
struct Sample {
    /// Of the whole set.
    size: usize,
    smallest: Vec<u32>,
}

/// What is kept of a text. Its bytes are stored, so its fields and hashes never change.
#[derive(Default, Serialize, Deserialize)]
pub struct Sketch {
    whole: i64,
    phrases: Sample,
    figures: Sample,
    codes: Sample,
    words: Sample,
}

impl Sample {
    fn of(set: &[u32], most: usize) -> Self {
        Self { size: set.len(), smallest: set[..most.min(set.len())].into() }
    }

    /// How much of the sampled set is in `other`, and how much of `other` in it.
    fn shares(&self, other: &[u32]) -> Option<[f32; 2]> {
        let (last, _) = self.smallest.last().zip(other.first())?;
        let common = self.smallest.iter().filter(|hash| other.binary_search(hash).is_ok()).count() as f32;
        let comparable = match self.size == self.smallest.len() {
            true => other.len(),
            false => other.partition_point(|hash| hash <= last).max(FEWEST),
        };
        Some([common / self.smallest.len() as f32, common / comparable as f32])
    }

    /// How much of the smaller set is in the larger.
    fn overlap(&self, other: &[u32]) -> Option<f32> {
        self.shares(other).map(|[one, other]| one.max(other))
    }
}

impl Sketch {
    /// Damaged bytes give a sketch that is like nothing.
    pub fn unpack(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).unwrap_or_default()
    }

    /// Its stored form.
    pub fn pack(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("numbers can be written")
    }

    /// For a text that is gone. Single words and figures are few enough to be tried one by one.
    pub fn without_words(self) -> Self {
        Self { figures: Sample::default(), codes: Sample::default(), words: Sample::default(), ..self }
    }

    /// What it may be looked up by, best first, each with its weight. A text that may be like it has probes that weigh 2.
    pub fn marks(&self) -> impl Iterator<Item = (i64, u8)> {
        let is_short = self.phrases.size < SHORT;
        let hashes = self.codes.smallest.iter().filter(move |_| is_short).chain(&self.phrases.smallest);
        std::iter::once((self.whole, 2)).chain(hashes.map(move |hash| (i64::from(*hash), 1 + u8::from(is_short))))
    }
}

fn probes(set: &[u32]) -> impl Iterator<Item = i64> {
    set.iter().take((set.len() / 16).clamp(PROBES.0, PROBES.1)).map(|hash| i64::from(*hash))
}

impl Hashes {
    /// Of the pages as one text.
    pub fn of<'a>(key: &SketchKey, pages: impl IntoIterator<Item = &'a str>) -> Self {
        Self::of_pages(key, &mut pages.into_iter())
    }

    /// Not generic, so that it is compiled once, and as optimised as this crate is.
    fn of_pages(key: &SketchKey, pages: &mut dyn Iterator<Item = &str>) -> Self {
        let mut all = Self::default();
        let (mut whole, mut last, mut runs) = (SipHasher24::new_with_key(&key.0), [0; 3], Runs::default());
        key.read(pages, |word, mark| {
            last = [last[1], last[2], mark];
            whole.write(&mark.to_le_bytes());
            all.phrases.extend((last[1] != 0).then(|| key.of_words(last)));
            all.runs.extend(runs.after(key, mark));
            if word.contains(char::is_numeric) {
                all.figures.push(mark as u32);
                all.codes.extend((word.len() >= CODE).then_some(mark as u32));
            } else if word.chars().count() > 3 || word.starts_with(|letter| letter >= UNSPACED) {
                all.words.push(mark as u32);
            }
        });
        (all.whole, all.opening) =
            (whole.finish() as i64, all.phrases.first().copied().filter(|_| all.phrases.len() > 1));
        for set in [&mut all.phrases, &mut all.runs, &mut all.figures, &mut all.codes, &mut all.words] {
            set.sort_unstable();
            set.dedup();
        }
        all
    }

    /// The phrases that any text which holds this one has too.
    pub(crate) fn inner_phrases(&self) -> impl Iterator<Item = &u32> + Clone {
        self.phrases.iter().filter(|phrase| Some(**phrase) != self.opening)
    }

    /// What is kept of it.
    pub fn sketch(&self) -> Sketch {
        let inner = self.inner_phrases();
        Sketch {
            whole: self.whole,
            phrases: Sample { size: inner.clone().count(), smallest: inner.take(PHRASES).copied().collect() },
            codes: Sample::of(&self.codes, OTHERS),
            figures: Sample::of(&self.figures, OTHERS),
            words: Sample::of(&self.words, OTHERS),
        }
    }

    /// What is looked up among the [marks](Sketch::marks) of other texts.
    pub fn probes(&self) -> Vec<i64> {
        let codes = self.codes.iter().take(PROBES.1).map(|hash| i64::from(*hash));
        probes(&self.phrases).chain(codes).chain([self.whole]).collect()
    }

    /// What is looked up beside those, among the [marks](crate::Trace::marks) of exports.
    pub fn export_probes(&self) -> Vec<i64> {
        probes(&self.runs).collect()
    }

    /// Whether the two have the same words in the same order.
    pub fn is_same(&self, other: &Sketch) -> bool {
        self.whole == other.whole
    }

    /// The share of the other text that this one holds.
    pub fn holds(&self, other: &Sketch) -> f32 {
        other.phrases.shares(&self.phrases).map_or(0.0, |[theirs, _]| theirs)
    }

    /// Orders texts by how close they come. The same text is closest.
    pub fn closeness(&self, other: &Sketch) -> f32 {
        other.phrases.shares(&self.phrases).map_or(0.0, |[theirs, ours]| theirs + ours) + f32::from(self.is_same(other))
    }

    /// Figures tell a copy from another paper in the same words.
    pub fn likeness(&self, other: &Sketch) -> Likeness {
        let figures_agree = other.figures.overlap(&self.figures).map(|share| share >= 0.5);
        let is_short = self.phrases.len().min(other.phrases.size) < SHORT;
        match (is_short, other.phrases.overlap(&self.phrases).unwrap_or_default(), figures_agree) {
            _ if self.is_same(other) => Likeness::Near,
            (true, 0.6.., Some(true)) | (true, 0.95.., None) | (false, 0.8.., Some(true) | None) => Likeness::Near,
            _ if other.phrases.size < SHORT
                && other.codes.shares(&self.codes).is_some_and(|[theirs, _]| theirs == 1.0) =>
            {
                Likeness::Loose
            }
            (true, 0.3.., Some(true)) | (false, 0.5.., Some(true) | None) | (false, 0.8.., _) => Likeness::Loose,
            _ => Likeness::None,
        }
    }

    /// Whether it may be a later state of the other text, and is not plainly another paper.
    pub fn may_revise(&self, other: &Sketch) -> bool {
        let enough_words = if self.words.len().min(other.words.size) < SHORT { 0.5 } else { 0.8 };
        self.is_same(other)
            || other.phrases.overlap(&self.phrases) >= Some(0.4)
            || other.words.overlap(&self.words) >= Some(enough_words)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn hashes(text: &str) -> Hashes {
        Hashes::of(&SketchKey([7; 16]), [text])
    }

    fn likeness(new: &str, old: &str) -> Likeness {
        hashes(new).likeness(&Sketch::unpack(&hashes(old).sketch().pack()))
    }

    fn paper(seed: u64, length: usize) -> Vec<String> {
        let mut random = StdRng::seed_from_u64(seed);
        (0..length).map(|_| (0..6).map(|_| random.random_range('a'..='z')).collect()).collect()
    }

    #[test]
    fn an_edited_copy_a_large_excerpt_and_a_file_that_holds_the_text_are_near_it() {
        for seed in 0..20 {
            let (words, other) = (paper(seed, 3000), paper(seed + 100, 9000).join(" "));
            let (text, mut edited) = (words.join(" "), words.clone());
            edited.iter_mut().step_by(50).for_each(|word| word.push('s'));
            for near in [edited.join("\n").to_uppercase(), words[500..1500].join(" "), format!("{other} {text}")] {
                assert_eq!(likeness(&near, &text), Likeness::Near);
                let probes = hashes(&near).probes();
                assert!(hashes(&text).sketch().marks().take(25).filter(|(mark, _)| probes.contains(mark)).count() >= 2);
            }
            assert_eq!(likeness(&other, &text), Likeness::None);
            assert!(!hashes(&other).may_revise(&hashes(&text).sketch()));
        }
    }

    #[test]
    fn the_same_words_with_other_figures_are_no_copy() {
        let form = paper(1, 200).join(" ");
        assert_eq!(likeness(&format!("{form} 1001 250"), &format!("{form} 1002 975")), Likeness::Loose);
        assert_eq!(likeness("The code of the safe is 4711.", "The code of the safe is 1234."), Likeness::None);
        assert_eq!(likeness("The code of the safe is 4711. Checked.", "The code of the safe is 4711."), Likeness::Near);
        assert_eq!(
            likeness("租金每月九百欧元，押金三个月。已核对。", "租金每月九百欧元，押金三个月。"),
            Likeness::Near
        );
    }

    #[test]
    fn a_note_is_found_by_its_code_in_other_words_and_in_a_long_file() {
        let note = "Salaries go to account 40473311.";
        assert_eq!(likeness("Pay into 40473311 from May.", note), Likeness::Loose);
        let file = hashes(&format!("{} {note}", paper(1, 50_000).join(" ")));
        assert!(hashes(note).sketch().marks().any(|(mark, weight)| weight == 2 && file.probes().contains(&mark)));
        assert_eq!(file.likeness(&hashes(note).sketch().without_words()), Likeness::Near);
    }

    #[test]
    fn a_short_note_is_revised_by_one_on_its_subject() {
        let revises = |new: &str, old: &str| hashes(new).may_revise(&hashes(old).sketch());
        assert!(revises("Rent: 950 euros", "The rent is 900 euros a month."));
        assert!(!revises("Report of the doctor", "Lease of the flat in Harbour Street"));
    }

    #[test]
    fn a_stored_sketch_is_what_the_same_text_gives_today() {
        assert_eq!(
            Vec::from_iter(hashes("The rent is 900.").sketch().marks().map(|(mark, _)| mark)),
            [-5816148903547726031, 1103846544, 1872856050]
        );
    }
}
