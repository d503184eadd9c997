//! Which of a page's glyphs a person reads: not those that are covered, blend in, are struck out or printed twice.

use std::collections::HashMap;

use hayro::kurbo::{Point, Rect};

use super::canvas::{Canvas, Ground, Run};
use crate::inline::{self, BLACKED_OUT, Unseen, WHITE};
use crate::layout::spans::{self, Span};
use crate::layout::upright;
use crate::layout::words::{LEFT_OUT, Words};

/// A page with this many curves may have its letters drawn as outlines.
pub(super) const OUTLINED_TEXT_CURVES: usize = 300;
/// A page with more rules is a drawing, or has a background of thin strips.
const MOST_RULES: usize = 1500;
/// A picture that fills this share of a page is a scan, and text under it is its text layer.
const SCAN: f64 = 0.3;
/// In points. Smaller text is there for programs.
const SMALLEST: f32 = 1.0;

impl Run {
    /// A point in the body of one of its glyphs, on the page.
    pub fn core(&self, glyph: &Span) -> Point {
        let core = Point::new(glyph.left.midpoint(glyph.right).into(), (glyph.baseline - 0.3 * glyph.size).into());
        if self.angle == 0 { core } else { upright(self.angle).inverse() * core }
    }

    fn size(&self) -> f32 {
        self.glyphs.first().map_or(0.0, |glyph| glyph.size)
    }
}

fn replace(glyph: &mut Span, sign: char) {
    glyph.text = sign.into();
    glyph.letters.truncate(1);
    glyph.letters.iter_mut().for_each(|letter| letter.character = sign);
}

impl Canvas {
    pub fn is_scan(&self, ground: &Ground) -> bool {
        ground.picture.is_some() && ground.bounds.area() > SCAN * self.page.area()
    }

    /// Drops the glyphs that nobody can see. Those under black become one sign.
    pub fn drop_hidden(&mut self, unseen: &mut Unseen) {
        let mut runs = std::mem::take(&mut self.runs);
        let paper = (self.rules.len() <= MOST_RULES).then_some(WHITE);
        for run in &mut runs {
            let near: Vec<(usize, &Ground)> =
                self.grounds.iter().enumerate().filter(|(_, ground)| ground.bounds.overlaps(run.bounds)).collect();
            let is_plain =
                run.opacity > 0.0 && !run.ink.is_some_and(|ink| inline::blends(ink, WHITE)) && run.size() >= SMALLEST;
            if near.is_empty() && is_plain {
                continue;
            }
            let mut glyphs = std::mem::take(&mut run.glyphs);
            glyphs.retain_mut(|glyph| {
                let (core, reach) = (run.core(glyph), f64::from(0.25 * glyph.size));
                let here = || near.iter().filter(move |(_, ground)| ground.bounds.contains(core));
                let body = Rect::from_center_size(
                    core,
                    if run.angle % 180 == 0 { (0.0, 2.0 * reach) } else { (2.0 * reach, 0.0) },
                );
                let covers = |(at, ground): &&(usize, &Ground)| {
                    *at >= run.grounds && ground.is_opaque && !self.is_scan(ground) && ground.bounds.contains_rect(body)
                };
                let below = here().rfind(|(at, _)| *at < run.grounds).map_or(paper, |(_, ground)| ground.colour);
                let is_text_layer = here().any(|(_, ground)| ground.picture.is_some())
                    || run.opacity == 0.0 && self.curves > OUTLINED_TEXT_CURVES;
                let hiding = match here().rfind(covers) {
                    Some((_, cover)) => cover.colour,
                    None if is_text_layer && (run.opacity == 0.0 || below.is_none_or(|below| below == WHITE)) => {
                        return true;
                    }
                    None if run.opacity == 0.0 || glyph.size < SMALLEST => None,
                    None if run.ink.zip(below).is_some_and(|(ink, below)| inline::blends(ink, below)) => below,
                    None => return true,
                };
                unseen.covered |= glyph.text.contains(char::is_alphanumeric);
                replace(glyph, BLACKED_OUT);
                hiding.is_some_and(inline::is_dark)
            });
            run.glyphs = glyphs;
        }
        runs.retain(|run| !run.glyphs.is_empty());
        self.runs = runs;
    }

    /// Text is drawn twice to outline it, or several times a little apart to embolden it.
    pub fn drop_overprinted(&mut self) {
        /// A run, and its left and right edges.
        type Drawn = (usize, f32, f32);
        // By the line, in bands of two points.
        let mut drawn: HashMap<(i32, i32), Vec<Drawn>> = HashMap::new();
        for index in 0..self.runs.len() {
            let (earlier, rest) = self.runs.split_at_mut(index);
            let run = &mut rest[0];
            let (Some(first), Some(last)) = (run.glyphs.first(), run.glyphs.last()) else { continue };
            let (left, right, band) =
                (first.left.min(last.left), first.right.max(last.right), (first.baseline / 2.0) as i32);
            let margin = 0.1 * first.size;
            let level = (band - 1..=band + 1)
                .filter_map(|band| drawn.get(&(run.angle, band)))
                .flat_map(|runs| runs.iter().rev().take(256));
            let under: Vec<&Span> = level
                .filter(|(_, from, to)| from + margin < right && left + margin < *to)
                .flat_map(|(at, ..)| &earlier[*at].glyphs)
                .take(2000)
                .collect();
            let is_same = |glyph: &Span, other: &Span| {
                let near = |one: f32, other: f32| (one - other).abs() < 0.1 * glyph.size;
                near(glyph.left, other.left) && near(glyph.baseline, other.baseline) && glyph.text == other.text
            };
            run.glyphs.retain(|glyph| !under.iter().any(|other| is_same(glyph, other)));
            run.glyphs
                .dedup_by(|glyph, before| !glyph.text.is_empty() && glyph.right > glyph.left && is_same(glyph, before));
            drawn.entry((run.angle, band)).or_default().push((index, left, right));
        }
        self.runs.retain(|run| !run.glyphs.is_empty());
    }

    /// Leaves out the words that a line runs through. A table's rule or a chart's would go on past them.
    pub fn drop_struck(&mut self, marked: &[Rect], unseen: &mut Unseen) {
        let drawn = self.rules.iter().filter(|rule| rule.width() > rule.height() && self.rules.len() <= MOST_RULES);
        for (rule, is_marked) in drawn.map(|rule| (*rule, false)).chain(marked.iter().map(|area| (*area, true))) {
            let (from, to, level) = (rule.x0 as f32, rule.x1 as f32, rule.center().y as f32);
            let is_crossed = |glyph: &&mut Span| {
                let height = (glyph.baseline - level) / glyph.size;
                (from..to).contains(&glyph.left.midpoint(glyph.right))
                    && (if is_marked { 0.0..0.7 } else { 0.16..0.42 }).contains(&height)
            };
            let runs =
                self.runs.iter_mut().filter(|run| run.angle == 0 && run.opacity > 0.0 && run.bounds.overlaps(rule));
            let crossed: Vec<&mut Span> = runs.flat_map(|run| &mut run.glyphs).filter(is_crossed).collect();
            let reaches = |end: &dyn Fn(&Span) -> f32| crossed.iter().any(|glyph| end(glyph) < 1.2 * glyph.size);
            let is_filled = crossed.iter().map(|glyph| glyph.right - glyph.left).sum::<f32>() > 0.4 * (to - from);
            let fits =
                is_marked || is_filled && reaches(&|glyph| glyph.left - from) && reaches(&|glyph| to - glyph.right);
            if fits && crossed.iter().any(|glyph| glyph.text.contains(char::is_alphanumeric)) {
                unseen.struck = true;
                crossed
                    .into_iter()
                    .filter(|glyph| !glyph.text.trim().is_empty())
                    .for_each(|glyph| replace(glyph, LEFT_OUT));
            }
        }
    }

    /// Takes out the text that is laid across the page: large and pale, aslant, or on top of other text.
    pub fn take_watermarks(&mut self) -> Vec<String> {
        let mut sizes: Vec<f32> = self.runs.iter().map(Run::size).collect();
        sizes.sort_by(f32::total_cmp);
        let usual = sizes.get(sizes.len() / 3).map_or(0.0, |size| size.min(14.0));
        let is_watermark = |run: &Run| {
            let is_large = run.size() >= (2.0 * usual).max(24.0);
            if run.opacity == 0.0 || !is_large && run.angle % 90 == 0 {
                return false;
            }
            let centre = run.bounds.center();
            let below = self.grounds[..run.grounds]
                .iter()
                .rfind(|ground| ground.bounds.contains(centre))
                .and_then(|ground| ground.colour);
            let is_pale = run.opacity < 0.65
                || run.ink.is_some_and(|ink| (12..100).contains(&inline::contrast(ink, below.unwrap_or(WHITE))));
            let body = |glyph: &Span| {
                Rect::from_center_size(
                    run.core(glyph),
                    (f64::from(glyph.right - glyph.left), f64::from(0.5 * glyph.size)),
                )
            };
            let overlaid = || {
                let bounds = run.glyphs.iter().map(body).reduce(|all, glyph| all.union(glyph)).unwrap_or_default();
                let others =
                    self.runs.iter().filter(|other| other.size() < 0.5 * run.size() && other.bounds.overlaps(bounds));
                others.flat_map(|other| other.glyphs.iter().filter(|glyph| bounds.contains(other.core(glyph)))).count()
            };
            is_pale || is_large && (run.angle % 90 != 0 || overlaid() > 10)
        };
        let mut marks = Vec::from_iter(self.runs.iter().map(is_watermark)).into_iter();
        let mut words = Words::default();
        self.runs.extract_if(.., |_| marks.next() == Some(true)).for_each(|run| words.add_run(run.glyphs));
        let mut lines: Vec<String> = spans::lines(words.finish()).iter().map(|line| spans::whole(line).text).collect();
        lines.dedup();
        lines
    }
}
