//! Decides which numbers open clauses, and under which others they stand.
//!
//! A line can begin with a number for many reasons. One that a program has drawn is a clause's. Any other must have its
//! place in a list: it follows the one before, or the next one follows it.

use super::Node;
use super::candidates::{Candidate, Kind};
use super::marker::{Marker, Punctuation, Rank, Reading, Script};
use crate::passages::Seam;

/// How many candidates further on the next number of a list may stand.
const REACH: usize = 150;
/// No document nests its clauses deeper, and a list that only ever starts again must not.
const DEEPEST: usize = 12;

/// A list that may still go on, with its last number.
struct Level {
    reading: Reading,
    node: Option<usize>,
    is_titled: bool,
    /// It holds all text up to the next clause, and not just its own paragraph.
    is_major: bool,
    /// Other text has come between, so a new list does not stand under it.
    is_closed: bool,
    block_end: usize,
    style: Option<u8>,
}

#[derive(Default)]
struct Sequence {
    nodes: Vec<Node>,
    levels: Vec<Level>,
    /// The open headings without a number, each with its level.
    sections: Vec<(u8, usize)>,
    has_clauses: bool,
}

pub(super) fn nodes(candidates: &[Candidate]) -> Vec<Node> {
    let mut sequence = Sequence::default();
    for (index, candidate) in candidates.iter().enumerate() {
        let later = &candidates[index + 1..candidates.len().min(index + 1 + REACH)];
        match &candidate.kind {
            Kind::Numbered(marker) => sequence.number(candidate, marker, later),
            Kind::Heading(style) => sequence.heading(candidate, *style, later),
            Kind::Closing if sequence.resumes(later) => {}
            Kind::Closing => sequence.close(candidate),
            Kind::Restart => {
                sequence = Sequence { nodes: sequence.nodes, ..Sequence::default() };
                sequence.close(candidate);
            }
        }
    }
    sequence.nodes
}

fn readings<'a>(candidates: &'a [Candidate]) -> impl Iterator<Item = &'a Reading> {
    let same_text = candidates.iter().take_while(|candidate| !matches!(candidate.kind, Kind::Restart));
    same_text.filter_map(Candidate::marker).flat_map(|marker| &marker.readings)
}

/// Whether the next number of its kind follows it, or the very next stands under it.
fn is_confirmed(reading: &Reading, later: &[Candidate]) -> bool {
    // An (i) between (a) and (b) is no letter.
    let is_letter = matches!(reading.family.script, Script::Lower | Script::Upper);
    let is_rival =
        |next: &&Reading| next.family == reading.family && (!is_letter || next.value() <= reading.value() + 3);
    readings(later).find(is_rival).is_some_and(|next| next.follows(reading))
        || readings(later).next().is_some_and(|next| next.extends(reading))
}

impl Sequence {
    /// Whether a later number takes up one of the open clauses' lists.
    fn resumes(&self, later: &[Candidate]) -> bool {
        let mut open = self.levels.iter().filter(|level| level.is_major && !level.is_closed);
        open.any(|level| level.reading.family.rank != Rank::Annex && is_confirmed(&level.reading, later))
    }

    fn close(&mut self, candidate: &Candidate) {
        self.levels.iter_mut().for_each(|level| level.is_closed = true);
        self.nodes.push(Node { start: candidate.line.pieces.start, seam: Seam::Section, ..Node::default() });
    }

    fn heading(&mut self, candidate: &Candidate, style: Option<u8>, later: &[Candidate]) {
        // Without a style, bold words in the midst of the clauses are part of one.
        if style.is_none() && self.resumes(later) {
            return;
        }
        let holds = |level: &Level| {
            level.reading.family.rank == Rank::Annex || level.style.zip(style).is_some_and(|(above, own)| above < own)
        };
        self.levels.iter_mut().for_each(|level| level.is_closed |= !holds(level));
        let level = style.unwrap_or(u8::MAX);
        self.sections.retain(|(above, _)| *above < level);
        let parent = self.open_clause().max(self.sections.last().map(|(_, node)| *node));
        self.sections.push((level, self.nodes.len()));
        let place = Some(candidate.heading.clone());
        self.nodes.push(Node { parent, place, seam: Seam::Section, ..Node::of(candidate) });
    }

    fn open_clause(&self) -> Option<usize> {
        self.levels.iter().rev().filter(|level| !level.is_closed).find_map(|level| level.node)
    }

    fn number(&mut self, candidate: &Candidate, marker: &Marker, later: &[Candidate]) {
        let family = marker.family();
        // A filing's cover sheet calls the whole contract an exhibit.
        if family.rank == Rank::Annex && !self.has_clauses {
            let heading = format!("{} {}", marker.number, candidate.heading).trim_end().to_owned();
            self.sections = vec![(u8::MAX, self.nodes.len())];
            self.nodes.push(Node { place: Some(heading.clone()), heading, seam: Seam::Section, ..Node::of(candidate) });
            return;
        }
        // "3.5 (b)" names once more the clause that it stands in.
        let is_same = |level: &Level| level.reading.family == family && level.reading.path == marker.readings[0].path;
        if later.first().is_some_and(|next| next.line.pieces == candidate.line.pieces)
            && self.levels.iter().any(is_same)
        {
            return;
        }
        if let Some(Node { end: Some(end), start, .. }) = self.nodes.last_mut()
            && *start < candidate.line.pieces.start
        {
            *end = candidate.line.pieces.start.min(*end);
        }
        match self.place(candidate, marker, later) {
            Some((kept, reading)) => self.open(candidate, marker, reading, kept.min(DEEPEST)),
            None if candidate.line.look.is_heading() => self.heading(candidate, None, later),
            // It may be a clause after all, and then the last one's number would be wrong for it.
            None if family.depth > 1 && !candidate.is_slight && !self.resumes(later) => self.close(candidate),
            None => {}
        }
    }

    /// How many of the open levels stay above it, and how its marker is to be read.
    fn place(&self, candidate: &Candidate, marker: &Marker, later: &[Candidate]) -> Option<(usize, Reading)> {
        let (first, is_titled) = (&marker.readings[0], !candidate.heading.is_empty());
        if first.family.rank == Rank::Annex {
            return Some((0, first.clone()));
        }
        if first.family.depth > 1 {
            let stays = |level: &&Level| level.reading.family.rank <= Rank::Group || first.extends(&level.reading);
            let kept = self.levels.iter().take_while(stays).count();
            let is_first =
                first.value() <= 1 && self.levels[..kept].last().is_some_and(|above| first.extends(&above.reading));
            let is_next = self.levels.iter().any(|level| first.follows(&level.reading));
            let is_later = |level: &Level| level.reading.family == first.family && first.path >= level.reading.path;
            let is_near = is_titled
                && self.levels.iter().any(|level| is_later(level) && first.path[0] <= level.reading.path[0] + 1);
            return (candidate.is_sure || is_first || is_next || is_near || is_confirmed(first, later))
                .then(|| (kept, first.clone()));
        }

        // The 4 between 3.6 and 4.1 is a clause of the whole, whatever lists are open.
        let is_outer = |level: &Level| level.reading.family.depth > 1 && level.reading.path[0] + 1 == first.value();
        let has_children = readings(later).next().is_some_and(|next| next.extends(first));
        if first.family.rank == Rank::Plain && has_children && (first.value() == 1 || self.levels.iter().any(is_outer))
        {
            return Some((
                self.levels.iter().take_while(|level| level.reading.family.rank <= Rank::Group).count(),
                first.clone(),
            ));
        }
        let open = |test: &dyn Fn(&Reading, &Level) -> bool| {
            let levels = self.levels.iter().enumerate();
            let fits = levels.flat_map(|(at, level)| marker.readings.iter().map(move |reading| (at, level, reading)));
            let fits =
                fits.filter(|(_, level, reading)| reading.family == level.reading.family && test(reading, level));
            let (at, _, reading) = fits.max_by_key(|(at, level, _)| (level.is_titled == is_titled, *at))?;
            Some((at, reading.clone()))
        };
        let begins = |reading: &Reading| {
            let again = open(&|_, level| {
                is_titled && level.is_titled || self.levels.last().is_some_and(|last| std::ptr::eq(last, level))
            });
            let outranks =
                |level: &&Level| reading.family.rank == Rank::Plain || level.reading.family.rank < reading.family.rank;
            let again = again.filter(|(_, again)| again.family == reading.family);
            (again.map_or(self.levels.iter().take_while(outranks).count(), |(at, _)| at), reading.clone())
        };
        let is_named = first.family.rank != Rank::Plain;
        let is_bare = !is_named && first.family.punctuation == Punctuation::None;
        let is_vouched = |reading: &Reading| candidate.is_sure || is_confirmed(reading, later);
        let one = marker.readings.iter().find(|reading| reading.value() == 1);
        // After (h), an (i) is a numeral only if a (ii) comes.
        let is_numeral = one.is_some_and(|one| marker.readings.len() > 1 && is_confirmed(one, later));
        let skips = |reading: &Reading, level: &Level| {
            let step = reading.value().checked_sub(level.reading.value());
            matches!(reading.family.script, Script::Drawn(_))
                || step.is_some_and(|step| step <= 3)
                    && (is_vouched(reading) || is_titled && level.is_titled && !is_bare)
        };
        open(&|reading, level| !is_numeral && reading.follows(&level.reading))
            .or_else(|| {
                one.filter(|one| {
                    is_vouched(one) || is_named || is_titled && !is_bare && one.family.script == Script::Digits
                })
                .map(begins)
            })
            .or_else(|| open(&skips))
            .or_else(|| {
                let is_heading = is_named && candidate.line.look.is_heading();
                marker.readings.iter().find(|reading| is_vouched(reading) || is_heading).map(begins)
            })
    }

    fn open(&mut self, candidate: &Candidate, marker: &Marker, reading: Reading, kept: usize) {
        let (family, start) = (reading.family, candidate.line.pieces.start);
        let sibling = self.levels.drain(kept..).next().filter(|level| level.reading.family == family);
        let is_titled = !candidate.heading.is_empty();
        let is_item =
            matches!(family.script, Script::Lower | Script::LowerRoman) || family.punctuation == Punctuation::Brackets;
        let is_major = family.rank != Rank::Plain
            || family.depth > 1
            || match &sibling {
                Some(sibling) if reading.value() != 1 => sibling.is_major || is_titled && !is_item && kept == 0,
                _ => is_titled && !is_item,
            };
        let parent =
            match sibling.as_ref().filter(|sibling| reading.value() > sibling.reading.value() && family.depth == 1) {
                Some(sibling) if !is_major => sibling.node.map_or(self.open_clause(), |node| self.nodes[node].parent),
                _ => {
                    for level in &mut self.levels {
                        let is_its_own = reading.extends(&level.reading);
                        level.is_closed = !is_its_own
                            && (level.is_closed
                                || !level.is_major && (level.block_end < start && sibling.is_none() || is_major));
                    }
                    self.open_clause()
                }
            };
        if let Some(style) = candidate.line.look.level.or((family.rank == Rank::Annex).then_some(0)) {
            self.sections.retain(|(above, _)| *above < style);
        }
        let parent = parent.or(self.sections.last().map(|(_, node)| *node));
        let node = (is_major || !candidate.is_slight).then(|| {
            self.has_clauses |= family.rank != Rank::Annex;
            self.nodes.push(self.clause(candidate, marker, is_major, parent));
            self.nodes.len() - 1
        });
        let (block_end, style) = (candidate.line.block_end, candidate.line.look.level);
        self.levels.push(Level { reading, node, is_titled, is_major, is_closed: false, block_end, style });
    }

    fn clause(&self, candidate: &Candidate, marker: &Marker, is_major: bool, parent: Option<usize>) -> Node {
        let family = marker.family();
        let above = parent.map(|parent| &self.nodes[parent]);
        let cited = above.filter(|above| above.is_cited_with_children);
        let is_whole = family.rank != Rank::Plain || family.depth > 1;
        let number = match cited {
            Some(above) if !is_whole => format!("{}({})", above.number, marker.number),
            _ if family.punctuation == Punctuation::Brackets => format!("({})", marker.number),
            _ => marker.number.clone(),
        };
        let title = match cited {
            Some(above) if candidate.heading.is_empty() || !is_major => above.title.clone(),
            _ => candidate.heading.clone(),
        };
        // A schedule numbers its clauses afresh, and so may a section whose items are no clauses of the whole.
        let within = match (family.rank, above) {
            (Rank::Annex, _) => Some(marker.number.clone()),
            (_, Some(above)) if above.within.is_none() && above.number.is_empty() && !is_major => above.place.clone(),
            (_, above) => above.and_then(|above| above.within.clone()),
        };
        let is_named = cited.filter(|_| !is_whole).map_or(family.rank != Rank::Plain, |above| above.is_named)
            || matches!(family.script, Script::Drawn(_)) && number.contains(' ');
        let prefix = within.as_ref().filter(|_| family.rank != Rank::Annex).map(|within| format!("{within}, "));
        let place = format!("{}{}{number} {title}", prefix.unwrap_or_default(), if is_named { "" } else { "cl. " });
        Node {
            end: (!is_major).then_some(candidate.line.block_end),
            parent,
            number,
            title,
            place: Some(place.trim_end().to_owned()),
            within,
            is_named,
            is_cited_with_children: family.rank > Rank::Group,
            seam: match (is_major, cited) {
                (true, _) => Seam::Wall,
                (false, None) => Seam::Section,
                (false, Some(_)) => Seam::Paragraph,
            },
            ..Node::of(candidate)
        }
    }
}
