//! An index for one query, made in one pass over stored terms. Where most parts are tiny and few are searched for, as with
//! messages, that is far quicker than merging all their terms.

use std::collections::BTreeMap;

use crate::analysis::{Language, Term};
use crate::blob::{Blob, Terms};
use crate::bm25::distinct_words;
use crate::postings::{Entries, PostingsWriter};
use crate::rice::Posting;
use crate::segment::{Part, Segment};
use crate::{Index, PartKey};

/// The terms that a query can ask for in a passage of this language, in order.
fn wanted(query: &str, language: Language) -> Vec<Term> {
    let mut terms = Vec::new();
    for word in distinct_words(query) {
        terms.push(word.term(language));
        terms.extend(language.compounds().then(|| word.grams(language)).into_iter().flatten());
    }
    terms.sort_unstable();
    terms
}

impl Index {
    /// An index of `parts` in which [`View::search`](crate::View::search) and [`View::share`](crate::View::share) give
    /// for `query` what they give in a whole one. Also gives the parts whose terms are damaged or of another version.
    pub fn for_query(query: &str, parts: &mut dyn Iterator<Item = (PartKey, &[u8])>) -> (Self, Vec<PartKey>) {
        let mut by_language: Vec<Option<Vec<Term>>> = vec![None; Language::COUNT];
        let (mut all, mut terms, mut damaged) = (Vec::new(), Terms::default(), Vec::new());
        let mut found = BTreeMap::<Term, Vec<Posting>>::new();
        for (key, packed) in parts {
            let first = terms.lengths.len();
            let Some((checksum, entries)) =
                Blob::open(packed).ok().and_then(|blob| Some((blob.checksum, blob.append_to(&mut terms)?)))
            else {
                damaged.push(key);
                continue;
            };
            let languages = &terms.languages[first..];
            for language in languages {
                by_language[language.index()].get_or_insert_with(|| wanted(query, *language));
            }
            let is_wanted = |term: &Term| {
                let mut lists = languages.iter().filter_map(|language| by_language[language.index()].as_ref());
                lists.any(|wanted| wanted.binary_search(term).is_ok())
            };
            for (term, postings) in Entries::of(entries).filter(|(term, _)| is_wanted(term)) {
                let own = postings.filter(|posting| (posting.passage as usize) < languages.len());
                found
                    .entry(term)
                    .or_default()
                    .extend(own.map(|posting| Posting { passage: posting.passage + first as u32, ..posting }));
            }
            all.push(Part { key, checksum, passages: first as u32..terms.lengths.len() as u32 });
        }
        let mut writer = PostingsWriter::default();
        found.iter().for_each(|(term, postings)| writer.push(*term, postings));
        let mut index = Self::default();
        index.add(Segment::new(all, Terms { postings: writer.finish(), ..terms }, Default::default()));
        (index, damaged)
    }
}
