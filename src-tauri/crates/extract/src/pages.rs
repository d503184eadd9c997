//! Makes pages, passages and the outline of all that was written.

use std::ops::Range;

use crate::origin::{Origin, Role, context, place};
use crate::outline::{Entry, Line, Outline};
use crate::passages::{self, Piece, Seam};
use crate::writer::Look;
use crate::{Page, Passage};

/// A document before it is cut into passages. Pieces are counted through all its pages.
#[derive(Default)]
pub(crate) struct Draft {
    /// Without their passages, and each with the piece after its last.
    pub pages: Vec<(Page, usize)>,
    pub pieces: Vec<Piece>,
    pub origins: Vec<Origin>,
    /// The lines that may open a clause or a section, by their pieces.
    pub openings: Vec<(Range<usize>, Look)>,
    /// The outlines of the files inside it, with a piece for each `passage`.
    pub attached: Vec<Entry>,
}

impl Draft {
    pub fn finish(self) -> (Vec<Page>, Vec<Entry>) {
        let Self { mut pages, mut pieces, origins, openings, attached } = self;
        let lines: Vec<Line> =
            openings.iter().map(|(range, look)| line(&pages, &pieces, range.clone(), look)).collect();
        let outline = Outline::of(&lines, &mut pieces);
        let is_prose = |at: &usize| matches!(origins[*at].role, Role::Body) && origins[*at].row.is_none();
        let sentence = |at: usize| (at, &page_of(&pages, at).0.text[pieces[at].range.clone()]);
        let mut entries = outline.entries((0..pieces.len()).filter(is_prose).map(sentence));
        entries.extend(attached);
        entries.sort_by_key(|entry| entry.passage);

        let (mut first, mut ends) = (0, Vec::new());
        for (page, end) in &mut pages {
            for group in passages::group(&page.text, &pieces[first..*end]) {
                let group = first + group.start..first + group.end;
                let Some(range) = trimmed(&page.text, pieces[group.start].range.start..pieces[group.end - 1].range.end)
                else {
                    continue;
                };
                let origins = &origins[group.clone()];
                ends.push(group.end);
                page.passages.push(match &origins[0].role {
                    Role::Body => {
                        let place = place(outline.place(group), origins);
                        Passage { range, place, context: context(origins), is_margin: false }
                    }
                    role @ (Role::Aside | Role::Margin) => {
                        Passage { range, place: None, context: String::new(), is_margin: matches!(role, Role::Margin) }
                    }
                    Role::Attached(passage) => Passage { range, ..Passage::clone(passage) },
                });
            }
            first = *end;
        }
        entries.iter_mut().for_each(|entry| entry.passage = ends.partition_point(|end| *end <= entry.passage));
        entries.retain(|entry| entry.passage < ends.len());
        (pages.into_iter().map(|(page, _)| page).collect(), entries)
    }
}

fn page_of(pages: &[(Page, usize)], piece: usize) -> &(Page, usize) {
    &pages[pages.partition_point(|(_, end)| *end <= piece)]
}

fn line<'a>(pages: &'a [(Page, usize)], pieces: &[Piece], range: Range<usize>, look: &'a Look) -> Line<'a> {
    let (start, end) = (range.start, range.end);
    let mut line = Line { text: "", look, pieces: range, block_end: end, stands_alone: false, next: "", next_end: end };
    if start == end {
        return line;
    }
    let (Page { text, .. }, page_end) = page_of(pages, start);
    let (from, to) = (pieces[start].range.start, pieces[end - 1].range.end);
    let after = text[to..].trim_start_matches('\n');
    // No heading is longer, and the search for a line's end must not take in a whole book for each.
    let near = &after[..after.floor_char_boundary(400)];
    line.text = &text[from..to];
    line.next = near.split('\n').next().unwrap_or_default();
    let following = &pieces[end..*page_end];
    line.next_end += following.partition_point(|piece| piece.range.start < text.len() - after.len() + line.next.len());
    line.block_end += following.iter().take(50).take_while(|piece| piece.seam < Seam::Paragraph).count();
    line.stands_alone = (from == 0 || text[..from].ends_with("\n\n")) && text[to..].starts_with("\n\n");
    line
}

fn trimmed(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let slice = text[range.clone()].trim_end();
    let end = range.start + slice.len();
    Some(end - slice.trim_start().len()..end).filter(|range| !range.is_empty())
}
