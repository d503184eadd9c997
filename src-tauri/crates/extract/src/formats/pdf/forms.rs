//! Puts a form's values and ticks among the words of its page.

use hayro::kurbo::Rect;

use super::annotations::Field;
use super::canvas::{Canvas, Run, Small};
use crate::inline::tick;
use crate::layout::spans::Span;
use crate::layout::{Sight, bidi, upright};
use crate::letters::Letter;

/// In points.
const SMALLEST_BOX: f64 = 5.0;
/// A page with more small shapes is a chart or a map.
const MOST_SHAPES: usize = 1000;

impl Canvas {
    /// Marks the glyphs that fields draw, and gives the fields whose values no glyph shows.
    pub fn settle_fields(&mut self, mut fields: Vec<Field>) -> Vec<Field> {
        fields.retain(|field| {
            let is_inside =
                |run: &Run| run.is_annotation && field.bounds.inflate(2.0, 2.0).contains(run.core(&run.glyphs[0]));
            self.runs.retain(|run| !(field.overrides && is_inside(run)));
            let mut is_drawn = false;
            for glyph in self.runs.iter_mut().filter(|run| is_inside(run)).flat_map(|run| &mut run.glyphs) {
                (glyph.is_field, is_drawn) = (true, is_drawn || !glyph.text.trim().is_empty());
            }
            !is_drawn && !field.value.trim().is_empty()
        });
        fields
    }

    /// The boxes of a form that has been flattened or printed to a file. Without one tick, they may be mere bullets.
    pub fn drawn_boxes(&self) -> Vec<Field> {
        let is_box = |shape: &&Small| {
            let (size, beside) = (shape.bounds.size(), shape.bounds.inflate(2.0 * shape.bounds.width(), 0.0));
            let glyphs = || {
                self.runs
                    .iter()
                    .filter(|run| run.bounds.overlaps(beside))
                    .flat_map(|run| run.glyphs.iter().map(|glyph| run.core(glyph)))
            };
            let is_square =
                shape.is_frame && size.min_side() >= SMALLEST_BOX && size.min_side() > 0.85 * size.max_side();
            is_square && glyphs().any(|core| beside.contains(core)) && !glyphs().any(|core| shape.bounds.contains(core))
        };
        let shapes = if self.small_shapes.len() > MOST_SHAPES { &[][..] } else { &self.small_shapes };
        let mut boxes: Vec<Rect> = shapes.iter().filter(is_box).map(|shape| shape.bounds).collect();
        boxes.dedup_by(|next, kept| kept.contains(next.center()));
        let is_ticked = |frame: &Rect| {
            let is_mark = |shape: &Small| !shape.is_frame || shape.bounds.area() < 0.5 * frame.area();
            let is_inside = |shape: &Small| {
                shape.bounds.size().min_side() > 1.5 && frame.inflate(-1.0, -1.0).contains(shape.bounds.center())
            };
            shapes.iter().any(|shape| is_mark(shape) && is_inside(shape))
        };
        if !boxes.iter().any(is_ticked) {
            return Vec::new();
        }
        boxes
            .iter()
            .map(|frame| Field { bounds: *frame, value: tick(is_ticked(frame)).into(), overrides: true })
            .collect()
    }
}

/// Sets a value in its field, as a viewer would.
pub(super) fn typeset(field: &Field, keeps_letters: bool, sight: &mut Sight) {
    let angle = sight.main_angle();
    let bounds = upright(angle).transform_rect_bbox(field.bounds);
    let lines: Vec<&str> = field.value.lines().filter(|line| !line.trim().is_empty()).collect();
    let size = (0.8 * bounds.height()).clamp(6.0, 10.0);
    let is_tall = lines.len() > 1 || bounds.height() > 3.0 * size;
    let first = if is_tall { bounds.y0 + size } else { bounds.center().y + 0.3 * size };
    let words = sight.words.entry(angle).or_default();
    for (index, line) in (0..).zip(lines) {
        let text = bidi::visual(line.trim().to_owned());
        words.push(Span {
            letters: Letter::all(if keeps_letters { &text } else { "" }, field.bounds, angle % 180 != 0).collect(),
            left: bounds.x0 as f32,
            right: bounds.x1.min(bounds.x0 + size * (0.5 * text.chars().count() as f64).max(1.0)) as f32,
            baseline: (first + 1.15 * size * f64::from(index)) as f32,
            size: size as f32,
            order: words.last().map_or(0, |word| word.order + 1),
            is_field: true,
            text: format!(" {text} "),
            ..Span::default()
        });
    }
}
