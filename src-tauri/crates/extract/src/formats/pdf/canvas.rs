//! A drawing surface that notes where a page puts its glyphs, rules, fills and pictures, and in which order.

use hayro::hayro_interpret::font::{Glyph, GlyphRun, PositionedGlyph};
use hayro::hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro::hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, Paint, RenderContent, SoftMask, TransformExt, interpret_page,
};
use hayro::hayro_syntax::object::Dict;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{BezPath, PathEl, PathSeg, Point, Rect, Shape};

use super::annotations::string;
use crate::inline::{Colour, Font};
use crate::layout::spans::Span;
use crate::layout::{angle, bidi, upright};
use crate::letters::Letter;

/// Glyphs are drawn in thousandths of an em.
const EM: f64 = 1000.0;
/// How far a line of text reaches above and below its baseline.
const ASCENT: f64 = 880.0;
const DESCENT: f64 = 240.0;
/// The thickest line that counts as a table's rule, in points.
const RULE_WIDTH: f64 = 3.0;
/// The largest tick box, in points.
const SMALL: f64 = 20.0;

/// Glyphs that are drawn at one go.
pub(super) struct Run {
    pub angle: i32,
    pub glyphs: Vec<Span>,
    pub bounds: Rect,
    /// `None` for a pattern, or a font that has its own colours.
    pub ink: Option<Colour>,
    /// 0 for text that is not painted, as the text layer of a scan is not.
    pub opacity: f32,
    /// How many grounds were there before it.
    pub grounds: usize,
    pub is_annotation: bool,
}

/// Something that text can stand on, or lie under.
pub(super) struct Ground {
    pub bounds: Rect,
    /// `None` unless it is of one colour all over.
    pub colour: Option<Colour>,
    /// Nothing shows through anywhere in its bounds.
    pub is_opaque: bool,
    pub picture: Option<Picture>,
}

pub(super) struct Picture {
    /// The same wherever it is drawn.
    pub key: u128,
    pub pixels: (u32, u32),
}

/// A shape of a tick box's size or less.
pub(super) struct Small {
    pub bounds: Rect,
    pub is_frame: bool,
}

#[derive(Default)]
pub(super) struct Canvas {
    pub page: Rect,
    pub keeps_letters: bool,
    pub runs: Vec<Run>,
    pub grounds: Vec<Ground>,
    pub rules: Vec<Rect>,
    pub small_shapes: Vec<Small>,
    pub curves: usize,
    pub known_glyphs: usize,
    pub unknown_glyphs: usize,
    is_annotation: bool,
    /// What is left to draw on, and whether all of that rectangle is.
    clips: Vec<(Rect, bool)>,
    /// Of the open groups. One that is masked or blended counts as half seen through.
    opacities: Vec<f32>,
    /// For each open stretch of marked content, the text that stands for its glyphs, until used.
    replacements: Vec<Option<String>>,
}

impl Canvas {
    /// With `keeps_letters`, each glyph keeps its box.
    pub fn of<'a>(page: &'a Page<'a>, cache: &InterpreterCache<'a>, keeps_letters: bool) -> Self {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let mut canvas = Self { page: bounds, keeps_letters, ..Self::default() };
        for render_content in [RenderContent::PAGE, RenderContent::ANNOTATIONS] {
            let settings = InterpreterSettings { render_content, ..InterpreterSettings::default() };
            let mut context =
                Context::new(page.initial_transform(true).to_kurbo(), bounds, cache, page.xref(), settings);
            interpret_page(page, &mut context, &mut canvas);
            canvas.is_annotation = true;
        }
        canvas
    }

    fn clip(&self) -> (Rect, bool) {
        self.clips.last().copied().unwrap_or((self.page, true))
    }

    fn opacity(&self, is_plain: bool) -> f32 {
        self.opacities.iter().product::<f32>() * if is_plain { 1.0 } else { 0.7 }
    }

    fn colour(&self, props: &DrawProps) -> (Option<Colour>, f32) {
        let opacity = self.opacity(props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal);
        match &props.paint {
            Paint::Color(colour) => {
                let [red, green, blue, alpha] = colour.to_rgba().to_rgba8();
                (Some([red, green, blue]), opacity * f32::from(alpha) / 255.0)
            }
            Paint::Pattern(_) => (None, opacity * 0.7),
        }
    }

    fn text_of(&mut self, glyph: &PositionedGlyph, font: Font) -> Option<String> {
        if let Some(replacement) = self.replacements.iter_mut().flatten().next() {
            return Some(std::mem::take(replacement));
        }
        let text = match glyph.as_unicode()? {
            BfString::Char(character) => character.to_string(),
            BfString::String(text) => text,
        };
        match text.chars().next()? {
            '\t' | '\n' | '\r' => Some(" ".to_owned()),
            sign @ '\u{f020}'..='\u{f0ff}' if font != Font::Text => Some(font.shows(sign).into()),
            // The bullets of Word's symbol fonts.
            sign @ ('\u{f020}' | '\u{f0b7}' | '\u{f0a7}' | '\u{f0d8}' | '\u{f0fc}' | '\u{f076}') => {
                Some(font.shows(sign).into())
            }
            '\0'..='\u{1f}' | '\u{e000}'..='\u{f8ff}' | '\u{fffd}' => None,
            _ => Some(text),
        }
    }

    /// A filled shape, or a line with its width.
    fn add_shape(&mut self, bounds: Rect, is_solid: bool, (colour, opacity): (Option<Colour>, f32)) {
        let (size, (clip, is_exact)) = (bounds.size(), self.clip());
        if size.min_side() > RULE_WIDTH && opacity > 0.0 {
            let is_opaque = is_solid && is_exact && opacity > 0.98;
            self.grounds.push(Ground {
                bounds: bounds.intersect(clip),
                colour: colour.filter(|_| is_opaque),
                is_opaque,
                picture: None,
            });
        } else if is_solid && size.max_side() > RULE_WIDTH {
            self.rules.push(bounds);
        }
    }
}

fn font_name(glyph: &Glyph) -> String {
    let Glyph::Outline(glyph) = glyph else {
        return String::new();
    };
    glyph.font_data().and_then(|font| font.postscript_name).unwrap_or_default()
}

/// The bounds of each closed part of a path, and whether it fills them.
fn parts(path: &BezPath) -> Vec<(Rect, bool)> {
    let parts = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let measured = parts.filter(|part| part.len() > 2 && matches!(part[0], PathEl::MoveTo(_))).map(|part| {
        let mut part = BezPath::from_vec(part.to_vec());
        part.close_path();
        let bounds = part.control_box();
        (bounds, part.area().abs() >= 0.9 * bounds.area())
    });
    let mut parts: Vec<(Rect, bool)> = measured.collect();
    // One inside another is a hole, as in a frame.
    let nests = |outer: &(Rect, bool)| parts.iter().filter(|inner| outer.0.contains_rect(inner.0)).count() > 1;
    if parts.len() > 64 || parts.iter().any(nests) {
        parts.iter_mut().for_each(|(bounds, is_solid)| *is_solid &= bounds.size().min_side() <= RULE_WIDTH);
    }
    parts
}

impl<'a> Device<'a> for Canvas {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let Some(first) = run.glyphs().first() else {
            return;
        };
        let placed = props.transform * first.transform();
        let axis = |x, y| placed * Point::new(x, y) - placed * Point::ZERO;
        let vertical = run.writing_mode() == WritingMode::Vertical;
        let along = if vertical { axis(0.0, -EM) } else { axis(EM, 0.0) };
        let size = axis(EM, 0.0).cross(axis(0.0, EM)).abs() / axis(EM, 0.0).length();
        if !size.is_normal() {
            return;
        }
        let (angle, name) = (angle(along), font_name(first));
        let (turn, bold) = (upright(angle), name.contains("Bold") || name.contains("bold"));
        let font = if name.contains("ingdings") || name.contains("Symbol") { Font::named(&name) } else { Font::Text };
        let shown = self.clip().0.inflate(size, size);
        let mut bounds: Option<Rect> = None;
        let mut glyphs = Vec::with_capacity(run.glyphs().len());
        for glyph in run.glyphs() {
            let placed = props.transform * glyph.transform();
            let origin = placed * Point::ZERO;
            if !shown.contains(origin) {
                continue;
            }
            let Some(text) = self.text_of(glyph, font) else {
                self.unknown_glyphs += 1;
                continue;
            };
            self.known_glyphs += usize::from(!text.trim().is_empty());
            let advance = match &**glyph {
                Glyph::Outline(glyph) => glyph.advance_width(),
                Glyph::Type3(glyph) => glyph.advance_width(),
            };
            let advance = f64::from(advance.unwrap_or(500.0));
            let end = if vertical { Point::new(0.0, -EM) } else { Point::new(advance, 0.0) };
            let (start, end) = (turn * origin, turn * (placed * end));
            let (text, mut letters) = (bidi::visual(text), Vec::new());
            if self.keeps_letters {
                let bounds = placed.transform_rect_bbox(Rect::new(0.0, -DESCENT, advance, ASCENT));
                letters.extend(Letter::all(&text, bounds, along.y.abs() > along.x.abs()));
            }
            bounds = Some(bounds.unwrap_or(Rect::from_points(origin, origin)).union_pt(origin));
            glyphs.push(Span {
                text,
                letters,
                left: start.x.min(end.x) as f32,
                right: start.x.max(end.x) as f32,
                baseline: start.y as f32,
                size: size as f32,
                bold,
                order: self.known_glyphs,
                ..Span::default()
            });
        }
        let Some(bounds) = bounds.map(|origins| origins.inflate(size, size)) else { return };
        let (ink, opacity) = self.colour(&props);
        self.runs.push(Run {
            angle,
            glyphs,
            bounds,
            ink: ink.filter(|_| matches!(**first, Glyph::Outline(_))),
            opacity: if matches!(mode, DrawMode::Invisible) { 0.0 } else { opacity },
            grounds: self.grounds.len(),
            is_annotation: self.is_annotation,
        });
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let curves = path.elements().iter().filter(|element| matches!(element, PathEl::CurveTo(..))).count();
        self.curves += curves;
        let (path, paint) = (props.transform * path, self.colour(&props));
        let bounds = path.control_box();
        if bounds.size().max_side() <= SMALL && !self.is_annotation {
            let is_stroked = matches!(mode, DrawMode::Stroke(_) | DrawMode::FillAndStroke(..));
            let is_closed = path.elements().len() > 4 && path.area().abs() > 0.7 * bounds.area();
            if is_stroked || paint.0.is_some_and(|colour| colour.iter().any(|part| *part < 128)) {
                self.small_shapes.push(Small { bounds, is_frame: is_stroked && is_closed });
            }
        }
        if let DrawMode::Fill(_) | DrawMode::FillAndStroke(..) = mode {
            parts(&path).into_iter().for_each(|(bounds, is_solid)| self.add_shape(bounds, is_solid, paint));
        }
        if let (DrawMode::Stroke(stroke) | DrawMode::FillAndStroke(_, stroke), 0) = (mode, curves) {
            let half = f64::from(stroke.line_width) * props.transform.determinant().abs().sqrt() / 2.0;
            for segment in path.segments() {
                let PathSeg::Line(line) = segment else { continue };
                let line = Rect::from_points(line.p0, line.p1);
                if line.size().min_side() <= RULE_WIDTH && line.size().max_side() > RULE_WIDTH {
                    self.rules.push(line);
                    // A marker pen's stroke.
                    if half > RULE_WIDTH {
                        let (wider, higher) = if line.width() > line.height() { (0.0, half) } else { (half, 0.0) };
                        self.add_shape(line.inflate(wider, higher), stroke.dash_array.is_empty(), paint);
                    }
                }
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let (pixels, (clip, is_exact)) = ((image.width(), image.height()), self.clip());
        let bounds = props.transform.transform_rect_bbox(Rect::new(0.0, 0.0, pixels.0.into(), pixels.1.into()));
        let is_masked = match &image {
            Image::Raster(image) => {
                ["SMask", "Mask", "SMaskInData"].iter().any(|key| image.stream().dict().contains_key(key))
            }
            Image::Stencil(_) => true,
        };
        let is_level = angle((props.transform * Point::new(1.0, 0.0)) - (props.transform * Point::ZERO)) % 90 == 0;
        let opacity = self.opacity(props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal);
        self.grounds.push(Ground {
            bounds: bounds.intersect(clip),
            colour: None,
            is_opaque: !is_masked && is_exact && is_level && opacity > 0.98,
            picture: Some(Picture { key: image.cache_key(), pixels }),
        });
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let text = properties.and_then(|properties| string(properties, "ActualText"));
        self.replacements.push(text.filter(|text| !text.is_empty()));
    }

    fn end_marked_content(&mut self) {
        self.replacements.pop();
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let (outer, is_exact) = self.clip();
        self.clips
            .push((outer.intersect(clip.path.control_box()), is_exact && matches!(parts(&clip.path)[..], [(_, true)])));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(&mut self, opacity: f32, mask: Option<SoftMask<'a>>, blend: BlendMode) {
        self.opacities.push(opacity * if mask.is_none() && blend == BlendMode::Normal { 1.0 } else { 0.7 });
    }

    fn pop_transparency_group(&mut self) {
        self.opacities.pop();
    }
}
