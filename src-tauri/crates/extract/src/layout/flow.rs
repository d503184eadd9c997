//! A sentence that runs over a page break stays whole, on the page where it begins.

use super::blocks::{Block, Paragraph, Role};
use crate::clean;
use crate::hyphens::Compounds;
use crate::passages::{self, Seam};

/// A longer stretch is no sentence's end, and belongs on its own page.
const LONGEST_END: usize = 1500;

pub(super) fn finish_sentence(page: &mut [Block], next_page: &mut Vec<Block>, compounds: &Compounds) {
    let last = page.iter_mut().rfind(|block| !matches!(block, Block::Text(Paragraph { role: Role::Note, .. })));
    let (Some(Block::Text(last)), Some(Block::Text(next))) = (last, next_page.first_mut()) else { return };
    let is_open = !clean::ends_sentence(&last.text) && (last.is_full || next.text.starts_with(char::is_lowercase));
    let are_alike =
        last.role == Role::Body && next.role == Role::Body && super::blocks::alike(&last.style, &next.style, 0.06);
    if !is_open || clean::opens_list_item(&next.text) || !are_alike || !last.style.is_prose() {
        return;
    }
    let line = next.text.split('\n').next().unwrap_or_default();
    let pieces = passages::sentences(line);
    let end =
        pieces.iter().skip(1).find(|piece| piece.seam != Seam::Glued).map_or(line.len(), |piece| piece.range.start);
    if end <= LONGEST_END {
        compounds.join(&mut last.text, next.text.drain(..end).as_str());
        if next.text.trim().is_empty() {
            next_page.remove(0);
        }
    }
}
