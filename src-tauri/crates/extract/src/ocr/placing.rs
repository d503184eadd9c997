//! Gives recognised words the baselines and sizes that typed ones have, so that one layout serves both.

use hayro::kurbo::{Affine, Rect, Vec2};

use super::tesseract::Word;
use crate::clean;
use crate::layout::spans::Span;
use crate::layout::{self, Sight, bidi};
use crate::letters::Letter;

/// How far capitals and tall letters reach above the baseline, in ems.
const ASCENT: f64 = 0.72;

pub(super) struct Recognition<'a> {
    pub words: &'a [&'a Word],
    pub rules: &'a [Rect],
    /// The direction in which they run.
    pub angle: i32,
    pub to_page: Affine,
}

/// The way from an image's pixels to points, supposing that it is as wide as a sheet of paper.
pub(crate) fn to_points(pixels: Rect) -> Affine {
    Affine::scale(600.0 / pixels.size().min_side().max(600.0))
}

/// The right angle nearest to which the lines run, if any has two words.
pub(super) fn direction(words: &[Word]) -> Option<i32> {
    let lines = words.chunk_by(|one, other| one.line == other.line).filter(|line| line.len() > 1);
    let along = |line: &[Word]| {
        let along = line[line.len() - 1].bounds.center() - line[0].bounds.center();
        if bidi::reads_leftwards(line.iter().map(|word| word.text.as_str())) { -along } else { along }
    };
    let sum = lines.map(along).reduce(|sum, along| sum + along)?;
    Some(layout::angle(if sum.x.abs() > sum.y.abs() { Vec2::new(sum.x, 0.0) } else { Vec2::new(0.0, sum.y) }))
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * share) as usize).copied()
}

impl Recognition<'_> {
    pub fn add_to(&self, sight: &mut Sight) {
        let turn = layout::upright(self.angle) * self.to_page;
        let lines: Vec<&[&Word]> = self.words.chunk_by(|one, other| one.line == other.line).collect();
        let slopes = lines.iter().filter_map(|line| {
            let [first, last] = [line[0], line[line.len() - 1]].map(|word| turn.transform_rect_bbox(word.bounds));
            let (across, down) = (last.x0 - first.x0, [last.y0 - first.y0, last.y1 - first.y1]);
            // Either the tops or the bottoms of two words are level, more often than not.
            let down = if down[0].abs() < down[1].abs() { down[0] } else { down[1] };
            (across.abs() > 12.0 * first.height()).then_some(down / across)
        });
        let straight = Affine::rotate(-quantile(slopes, 0.5).unwrap_or(0.0).atan()) * turn;
        let straightened =
            |bounds: Rect| Rect::from_center_size(straight * bounds.center(), turn.transform_rect_bbox(bounds).size());
        let placed = |word: &Word| straightened(word.bounds);
        sight.rules.extend(
            self.rules.iter().map(|rule| layout::upright(-self.angle).transform_rect_bbox(straightened(*rule))),
        );
        let measure = |line: &[&Word]| {
            let baseline = quantile(line.iter().map(|word| placed(word).y1), 0.3).unwrap_or_default();
            let top = quantile(line.iter().map(|word| placed(word).y0), 0.2).unwrap_or_default();
            (baseline, ((baseline - top) / ASCENT).max(1.0))
        };
        let usual = quantile(lines.iter().flat_map(|line| vec![measure(line).1; line.len()]), 0.5).unwrap_or(1.0);

        let words = sight.words.entry(self.angle).or_default();
        let first_order = words.last().map_or(0, |word| word.order + 1);
        for line in lines {
            let (baseline, size) = measure(line);
            // A line without tall letters, or with brackets, measures a little less or more.
            let size = if (0.62..1.4).contains(&(size / usual)) { usual } else { size };
            let mut line = line.to_vec();
            line.sort_by(|one, other| placed(one).x0.total_cmp(&placed(other).x0));
            for word in line {
                let (bounds, text) = (placed(word), bidi::visual(word.text.clone()));
                words.push(Span {
                    letters: Letter::all(&text, self.to_page.transform_rect_bbox(word.bounds), self.angle % 180 != 0)
                        .collect(),
                    text: if text.starts_with(clean::is_unspaced) { text } else { format!(" {text}") },
                    left: bounds.x0 as f32,
                    right: bounds.x1 as f32,
                    baseline: baseline as f32,
                    size: size as f32,
                    order: first_order + words.len(),
                    ..Span::default()
                });
            }
        }
    }
}
