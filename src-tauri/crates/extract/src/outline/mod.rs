//! A document's outline: its clauses and sections with their numbers and headings, and its defined terms.
//!
//! It comes from styles where a format has them, and otherwise from the numbers with which lines open. A passage's place
//! is the narrowest clause that holds all of it, so it is never that of a neighbour.

mod candidates;
mod marker;
mod sequence;
mod terms;
mod titles;

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use self::candidates::Candidate;
pub(crate) use self::marker::{is_number, opens as opens_clause};
use crate::passages::{Piece, Seam};
use crate::writer::Look;

/// A clause, a section or a defined term.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Which of the three it is.
    pub kind: EntryKind,
    /// As a clause is cited: `11.3`, `10.2(b)`, `Article IV`. Otherwise empty.
    pub number: String,
    /// The heading, or the term. A clause may have none.
    pub heading: String,
    /// How many entries it stands under.
    pub level: u8,
    /// The passage in which it begins, counted from 0 through all pages.
    pub passage: usize,
}

/// What an [`Entry`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    /// It has a number.
    Clause,
    /// A heading without one, a sheet, or a file inside this one.
    Section,
    /// Where a term is defined.
    Term,
}

/// A line that [`may_open`] something. An empty one marks where another sheet, slide or file begins.
pub(crate) struct Line<'a> {
    pub text: &'a str,
    pub look: &'a Look,
    pub pieces: Range<usize>,
    /// The piece after its paragraph.
    pub block_end: usize,
    /// Whether it is all of its paragraph.
    pub stands_alone: bool,
    /// The line after it on its page, and the piece after that.
    pub next: &'a str,
    pub next_end: usize,
}

pub(crate) fn may_open(text: &str, look: &Look) -> bool {
    let is_marked = look.is_heading() || look.label.is_some();
    is_marked || marker::Marker::parse(text).is_some() || titles::is_shouted(text) || titles::is_closing(text)
}

/// A stretch of the document, from one piece on. One without a place only ends those before it.
#[derive(Default)]
struct Node {
    start: usize,
    /// Where an item ends. Anything else lasts until the next node.
    end: Option<usize>,
    /// The piece after its number and heading, if they have a line to themselves.
    title_end: Option<usize>,
    parent: Option<usize>,
    number: String,
    heading: String,
    /// Its heading, or that of the clause above.
    title: String,
    place: Option<String>,
    /// The schedule or section that its number counts in.
    within: Option<String>,
    /// Its number begins with a word such as "Article".
    is_named: bool,
    is_cited_with_children: bool,
    seam: Seam,
}

impl Node {
    fn of(candidate: &Candidate) -> Self {
        let (start, heading) = (candidate.line.pieces.start, candidate.heading.clone());
        Self { start, title_end: candidate.title_end, heading, ..Self::default() }
    }
}

pub(crate) struct Outline {
    /// In the order of their starts.
    nodes: Vec<Node>,
}

impl Outline {
    /// Also parts the pieces, so that a clause opens a passage and its heading stays with its text.
    pub fn of(lines: &[Line], pieces: &mut [Piece]) -> Self {
        let outline = Self { nodes: sequence::nodes(&candidates::of(lines)) };
        for node in &outline.nodes {
            if let Some(piece) = pieces.get_mut(node.start) {
                piece.seam = piece.seam.max(node.seam);
            }
        }
        for (index, node) in outline.nodes.iter().enumerate() {
            let Some(end) = node.title_end.filter(|_| node.place.is_some()) else { continue };
            let heads_text = outline.at(end).is_some_and(|next| outline.lineage(next).any(|above| above == index));
            let glued = node.start + 1..pieces.len().min(end + usize::from(heads_text));
            for at in glued {
                // A clause's wall gives way to the heading above it. That before a note or another file does not.
                let opens_clause = outline.at(at).is_some_and(|next| outline.nodes[next].start == at);
                if pieces[at].seam < Seam::Wall || opens_clause {
                    pieces[at].seam = Seam::Glued;
                }
            }
        }
        outline
    }

    fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| self.nodes[*node].parent)
    }

    /// The narrowest node that holds a piece.
    fn at(&self, piece: usize) -> Option<usize> {
        let last = self.nodes.partition_point(|node| node.start <= piece).checked_sub(1)?;
        let holds = |node: &usize| {
            *node == last && self.nodes[*node].end.is_none_or(|end| piece < end) || self.nodes[*node].end.is_none()
        };
        self.lineage(last).find(holds)
    }

    /// The place of a passage. The headings with which it opens do not widen that.
    pub fn place(&self, pieces: Range<usize>) -> Option<&str> {
        let mut first = pieces.start;
        while let Some(end) = self.at(first).and_then(|node| self.nodes[node].title_end)
            && (first + 1..pieces.end).contains(&end)
        {
            first = end;
        }
        let mut node = self.at(first)?;
        for piece in first + 1..pieces.end {
            let other = self.at(piece)?;
            node = self.lineage(node).find(|above| self.lineage(other).any(|other| other == *above))?;
        }
        self.nodes[node].place.as_deref()
    }

    /// Its entries, each with its first piece for `passage`. `sentences` are the body's pieces.
    pub fn entries<'a>(&self, sentences: impl Iterator<Item = (usize, &'a str)>) -> Vec<Entry> {
        let listed = self.nodes.iter().enumerate().filter(|(_, node)| node.place.is_some());
        let entry = |(index, node): (usize, &Node)| Entry {
            kind: if node.number.is_empty() { EntryKind::Section } else { EntryKind::Clause },
            number: node.number.clone(),
            heading: node.heading.clone(),
            level: self.lineage(index).skip(1).count().try_into().unwrap_or(u8::MAX),
            passage: node.start,
        };
        let mut entries: Vec<Entry> = listed.map(entry).collect();
        let mut known = HashSet::new();
        for (passage, sentence) in sentences {
            let new = terms::defined(sentence).into_iter().filter(|term| known.insert(*term));
            entries.extend(new.map(|term| Entry {
                kind: EntryKind::Term,
                number: String::new(),
                heading: term.into(),
                level: 0,
                passage,
            }));
        }
        entries
    }
}
