//! An inverted file in one run of bytes, the same on disk and in memory.
//!
//! Entries rise by term. Each is the term, the length of its postings as a varint, and the postings.

use crate::analysis::{TERM_BYTES, Term};
use crate::rice::{self, Decoder, Posting};

/// A look-up reads at most this many entries after its binary search.
const STRIDE: usize = 16;

#[derive(Default)]
pub(crate) struct Postings {
    bytes: Vec<u8>,
    /// The term and offset of every `STRIDE`th entry.
    directory: Vec<(Term, usize)>,
}

impl Postings {
    /// Takes stored bytes, unless they are out of order, cut short, or name a passage past the last.
    pub(crate) fn parse(bytes: &[u8], passages: usize) -> Option<Self> {
        let mut directory = Vec::new();
        let mut entries = Entries(bytes);
        let mut previous = None;
        let mut seen = 0;
        while !entries.0.is_empty() {
            let offset = bytes.len() - entries.0.len();
            let (term, mut postings) = entries.next()?;
            if previous >= Some(term) || postings.any(|p| p.passage as usize >= passages) {
                return None;
            }
            if seen % STRIDE == 0 {
                directory.push((term, offset));
            }
            previous = Some(term);
            seen += 1;
        }
        Some(Self { bytes: bytes.to_vec(), directory })
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[cfg(test)]
    pub(crate) fn heap_bytes(&self) -> usize {
        self.bytes.capacity() + self.directory.capacity() * size_of::<(Term, usize)>()
    }

    pub(crate) fn entries(&self) -> Entries<'_> {
        Entries(&self.bytes)
    }

    pub(crate) fn find(&self, term: Term) -> Option<Decoder<'_>> {
        let block = self.directory.partition_point(|&(first, _)| first <= term).checked_sub(1)?;
        let mut entries = Entries(&self.bytes[self.directory[block].1..]);
        let (found, postings) = entries.find(|&(found, _)| found >= term)?;
        (found == term).then_some(postings)
    }
}

/// The entries that are yet to be read.
pub(crate) struct Entries<'a>(&'a [u8]);

impl<'a> Entries<'a> {
    pub(crate) fn of(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = (Term, Decoder<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (stored, rest) = self.0.split_first_chunk::<TERM_BYTES>()?;
        let (postings, rest) = postcard::take_from_bytes::<&[u8]>(rest).ok()?;
        self.0 = rest;
        let mut term = [0; 8];
        term[..TERM_BYTES].copy_from_slice(stored);
        Some((Term::from_le_bytes(term), Decoder::new(postings)))
    }
}

#[derive(Default)]
pub(crate) struct PostingsWriter {
    postings: Postings,
    entries: usize,
    coded: Vec<u8>,
}

impl PostingsWriter {
    /// Terms come in rising order. One without postings is left out.
    pub(crate) fn push(&mut self, term: Term, postings: &[Posting]) {
        if postings.is_empty() {
            return;
        }
        let Postings { bytes, directory } = &mut self.postings;
        if self.entries.is_multiple_of(STRIDE) {
            directory.push((term, bytes.len()));
        }
        self.entries += 1;
        self.coded.clear();
        rice::encode(postings, &mut self.coded);
        let mut length = [0; 10];
        let length = postcard::to_slice(&self.coded.len(), &mut length).expect("a varint fits");
        bytes.extend_from_slice(&term.to_le_bytes()[..TERM_BYTES]);
        bytes.extend_from_slice(length);
        bytes.extend_from_slice(&self.coded);
    }

    pub(crate) fn finish(mut self) -> Postings {
        self.postings.bytes.shrink_to_fit();
        self.postings.directory.shrink_to_fit();
        self.postings
    }
}
