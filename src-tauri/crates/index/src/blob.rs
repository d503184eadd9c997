//! The stored form of one part's terms: a version byte, the body, and a checksum of both.

use std::collections::HashSet;

use foldhash::fast::RandomState;
use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher13;

use crate::analysis::{Kind, Language, Term, Word, grams, words};
use crate::postings::{Postings, PostingsWriter};
use crate::rice::{MAX_COUNT, Posting};

/// Rises with any change to the layout, or to the terms that a text gives.
const VERSION: u8 = 3;

/// In bytes. The parts of a shorter word are not indexed.
const SHORTEST_COMPOUND: usize = 9;

/// Why stored terms or vectors cannot be loaded. Both can be made again from the part's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Corrupt {
    /// The terms are cut short or altered.
    #[error("the stored search terms are damaged; index the document again")]
    Terms,
    /// The terms were made by another version of the text analysis.
    #[error("the stored search terms are from another version of Carrel; index the document again")]
    Version,
    /// The vectors are not whole, sound records, or outnumber the passages.
    #[error("the stored vectors are damaged; index the document again")]
    Vectors,
}

#[derive(Serialize, Deserialize)]
struct Body<'a> {
    languages: &'a [u8],
    lengths: Vec<u16>,
    postings: &'a [u8],
}

/// The terms of some passages, which are numbered from zero.
#[derive(Default)]
pub(crate) struct Terms {
    pub(crate) languages: Vec<Language>,
    /// Each passage's words, not counting stop words.
    pub(crate) lengths: Vec<u16>,
    pub(crate) postings: Postings,
}

/// Analyses one part's passages into a blob for [`Index::insert`](crate::Index::insert).
///
/// The blob depends on these passages alone. Its words can be guessed from it, so it needs the
/// same protection as the text.
pub fn pack_terms(passages: &[&str]) -> Vec<u8> {
    pack(passages, drop)
}

/// The same, with the passages' distinct words for [`Query::complete`](crate::Query::complete): in order, each after a space.
pub fn pack_with_vocabulary(passages: &[&str]) -> (Vec<u8>, String) {
    let mut distinct = HashSet::<_, RandomState>::default();
    let packed = pack(passages, |words| {
        let plain = words.into_iter().filter(|word| matches!(word.kind, Kind::Plain | Kind::Unaccented));
        distinct.extend(plain.map(|word| word.text));
    });
    let mut vocabulary = Vec::from_iter(distinct);
    vocabulary.sort_unstable();
    (packed, vocabulary.iter().flat_map(|word| [" ", word]).collect())
}

/// `take` is given each passage's words.
fn pack(passages: &[&str], mut take: impl FnMut(Vec<Word>)) -> Vec<u8> {
    let mut languages = Vec::with_capacity(passages.len());
    let mut lengths = Vec::with_capacity(passages.len());
    let mut found = Vec::new();
    // A passage that is not clear, such as a heading or a row, goes with the one before it.
    let mut current = None;
    for (passage, text) in (0..).zip(passages) {
        let words = words(text);
        let language = Language::detect(text, &words, current.unwrap_or(Language::ENGLISH))
            .or(current)
            .unwrap_or_else(|| Language::guess(passages));
        current = Some(language);

        let length = words.iter().filter(|w| w.is_written() && !w.stop.contains(language)).count();
        languages.push(language.code());
        lengths.push(length.try_into().unwrap_or(u16::MAX));
        for same in sorted_terms(&words, language).chunk_by(|a, b| a == b) {
            let count = same.len().min(MAX_COUNT.into()) as u8;
            found.push((same[0], Posting { passage, count }));
        }
        take(words);
    }

    found.sort_unstable_by_key(|&(term, posting)| (term, posting.passage));
    let mut writer = PostingsWriter::default();
    let mut postings = Vec::new();
    for same in found.chunk_by(|a, b| a.0 == b.0) {
        postings.clear();
        postings.extend(same.iter().map(|&(_, posting)| posting));
        writer.push(same[0].0, &postings);
    }
    let postings = writer.finish();
    let body = Body { languages: &languages, lengths, postings: postings.bytes() };
    seal(postcard::to_extend(&body, vec![VERSION]).expect("a vector takes any body"))
}

fn sorted_terms(words: &[Word], language: Language) -> Vec<Term> {
    let mut terms = Vec::with_capacity(words.len());
    for word in words {
        let term = word.term(language);
        // Some stemmers drop accents themselves, and the word must not count twice for that.
        if word.kind != Kind::Unaccented || terms.last() != Some(&term) {
            terms.push(term);
        }
        if language.compounds()
            && word.text.len() >= SHORTEST_COMPOUND
            && matches!(word.kind, Kind::Plain | Kind::Unaccented)
        {
            terms.extend(grams(&word.text));
        }
    }
    terms.sort_unstable();
    terms
}

fn seal(mut blob: Vec<u8>) -> Vec<u8> {
    blob.extend(SipHasher13::new().hash(&blob).to_le_bytes());
    blob
}

/// A blob whose checksum and version are right.
pub(crate) struct Blob<'a> {
    body: &'a [u8],
    pub(crate) checksum: u64,
}

impl<'a> Blob<'a> {
    pub(crate) fn open(bytes: &'a [u8]) -> Result<Self, Corrupt> {
        let (sealed, checksum) = bytes.split_last_chunk().ok_or(Corrupt::Terms)?;
        let checksum = u64::from_le_bytes(*checksum);
        if SipHasher13::new().hash(sealed) != checksum {
            return Err(Corrupt::Terms);
        }
        match sealed {
            [VERSION, body @ ..] => Ok(Self { body, checksum }),
            _ => Err(Corrupt::Version),
        }
    }

    /// Adds its passages' languages and lengths to `terms`, and gives its postings unchecked.
    pub(crate) fn append_to(&self, terms: &mut Terms) -> Option<&'a [u8]> {
        let Body { languages, lengths, postings } = postcard::from_bytes(self.body).ok()?;
        let known = || languages.iter().map_while(|&code| Language::from_code(code));
        (known().count() == lengths.len()).then(|| {
            terms.languages.extend(known());
            terms.lengths.extend(lengths);
            postings
        })
    }

    /// The checksum has no secret, so the body is checked in full all the same.
    pub(crate) fn terms(&self) -> Option<Terms> {
        let Body { languages, lengths, postings } = postcard::from_bytes(self.body).ok()?;
        if languages.len() != lengths.len() {
            return None;
        }
        Some(Terms {
            languages: languages.iter().map(|&c| Language::from_code(c)).collect::<Option<_>>()?,
            postings: Postings::parse(postings, lengths.len())?,
            lengths,
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::Index;

    fn unsealed() -> Vec<u8> {
        let mut blob = pack_terms(&["rent is due", "rent, rent and SKU-4563", "合同"]);
        blob.truncate(blob.len() - 8);
        blob
    }

    #[test]
    fn terms_of_another_version_are_refused_as_such() {
        let mut blob = unsealed();
        blob[0] += 1;
        assert_eq!(Index::default().insert(1, &seal(blob), &[]), Err(Corrupt::Version));
    }

    #[test]
    fn a_body_that_claims_a_huge_length_is_refused() {
        let blob = [&[VERSION, 0][..], &[0xff; 8], &[0x7f]].concat();
        assert_eq!(Index::default().insert(1, &seal(blob), &[]), Err(Corrupt::Terms));
    }

    #[test]
    fn damage_under_a_right_checksum_is_refused_or_harmless() {
        let mut rng = StdRng::seed_from_u64(2);
        let (sound, mut index, mut refused) = (unsealed(), Index::default(), 0);
        for round in 0..3000 {
            let mut blob = sound.clone();
            for _ in 0..rng.random_range(1..4) {
                blob[rng.random_range(1..sound.len())] = rng.random();
            }
            let part = round % 20;
            refused += usize::from(index.insert(part, &seal(blob), &[]).is_err());
            for hit in index.within(&[part]).search(Some("rent 4563 合同"), None, 10) {
                assert!(hit.passage < 3 && (0.0..=1.0).contains(&hit.score));
            }
        }
        assert!((100..2900).contains(&refused), "both outcomes are tried");
    }
}
