//! The parts of a page that show text only as a picture of it.

use std::collections::HashSet;

use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Rect};
use image::{GrayImage, Luma};

use super::canvas::{Canvas, Ground};
use super::render;
use super::visible::OUTLINED_TEXT_CURVES;
use crate::Error;
use crate::formats::picture::could_hold_text;
use crate::layout::{Sight, upright};
use crate::ocr::{self, Picture, Tesseract};

/// Tesseract reads best at 300 dots to the inch, and a point is 1/72 of an inch.
const SCALE: f32 = 300.0 / 72.0;
/// Some scanners make a point of each pixel, and such a page is already large enough.
const LONGEST_SIDE: f32 = 5000.0;
/// The share of a page below which a picture is an icon.
const SMALLEST: f64 = 0.01;
/// So many unseen glyphs on a picture are its text layer.
const TEXT_LAYER: usize = 10;

/// What is to be recognised.
pub(super) struct Unread {
    areas: Vec<Rect>,
    picture: Picture,
    /// The page's fonts do not say what their letters are, so what they gave is of no use.
    pub replaces_text: bool,
}

impl Canvas {
    /// `known` are the pictures of earlier pages. One that comes again beside typed text is a logo or a background.
    pub fn unread(&self, known: &mut HashSet<u128>) -> Option<Unread> {
        let pictures =
            || self.grounds.iter().enumerate().filter_map(|(at, ground)| Some((at, ground, ground.picture.as_ref()?)));
        let pictured = pictures().map(|(_, ground, _)| ground.bounds.area()).sum::<f64>() / self.page.area();
        let is_textless = self.known_glyphs == 0 && (pictured > 0.02 || self.curves > OUTLINED_TEXT_CURVES);
        let replaces_text = self.unknown_glyphs > self.known_glyphs;
        if is_textless || replaces_text || self.unknown_glyphs > 40.max(self.known_glyphs / 5) {
            return Some(Unread { areas: vec![self.page], picture: Picture::Scan, replaces_text });
        }
        let has_layer = |at: usize, ground: &Ground| {
            let unseen = self.runs.iter().filter(|run| run.opacity == 0.0 || run.grounds <= at && ground.is_opaque);
            let on_it =
                unseen.flat_map(|run| run.glyphs.iter().filter(|glyph| ground.bounds.contains(run.core(glyph))));
            on_it.take(TEXT_LAYER).count() == TEXT_LAYER
        };
        // Some scanners cut a page into strips, each too thin to count by itself.
        let is_in_strips = pictured > 0.5 && self.runs.iter().all(|run| run.opacity > 0.0);
        let is_sparse = self.known_glyphs < 200;
        let is_telling = |ground: &Ground, (width, height)| {
            is_in_strips && is_sparse
                || ground.bounds.area() > SMALLEST * self.page.area() && could_hold_text(width, height)
        };
        let unread = pictures().filter(|(at, ground, picture)| {
            is_telling(ground, picture.pixels)
                && (known.insert(picture.key) || is_sparse && self.is_scan(ground))
                && !has_layer(*at, ground)
        });
        let areas: Vec<Rect> = unread.map(|(_, ground, _)| ground.bounds).collect();
        let picture = if is_sparse && pictured > 0.5 { Picture::Scan } else { Picture::Figure };
        (!areas.is_empty()).then_some(Unread { areas, picture, replaces_text })
    }
}

impl Unread {
    /// Adds its words to the typed ones. The page is drawn whole, so that what covers a picture covers it here too.
    pub fn recognise(&self, page: &Page, typed: &str, sight: &mut Sight) -> Result<(), Error> {
        Tesseract::installed()?;
        let (width, height) = page.render_dimensions();
        let scale = SCALE.min(LONGEST_SIDE / width.max(height));
        let pixmap = render(page, scale, scale);
        let all = Rect::new(0.0, 0.0, pixmap.width().into(), pixmap.height().into());
        let pixels = |area: Rect| area.scale_from_origin(scale.into()).round().intersect(all);
        let crop = self
            .areas
            .iter()
            .map(|area| pixels(*area))
            .reduce(|all, area| all.union(area))
            .unwrap_or(all)
            .inflate(20.0, 20.0);
        let mut image = GrayImage::from_pixel(crop.width() as u32, crop.height() as u32, Luma([255]));
        let mut paint = |area: Rect, is_blank: bool| {
            let area = area.intersect(crop);
            let (from, to, stride) = (area.x0 as usize, area.x1 as usize, image.width() as usize);
            for y in (area.y0 as usize..area.y1 as usize).filter(|_| from < to) {
                let start = (y as f64 - crop.y0) as usize * stride + (area.x0 - crop.x0) as usize;
                let (row, source) =
                    (&mut (*image)[start..start + to - from], &pixmap.data()[y * all.x1 as usize..][from..to]);
                for (grey, pixel) in row.iter_mut().zip(source) {
                    *grey = if is_blank {
                        255
                    } else {
                        ((u16::from(pixel.r) + 2 * u16::from(pixel.g) + u16::from(pixel.b)) / 4) as u8
                    };
                }
            }
        };
        self.areas.iter().for_each(|area| paint(pixels(*area), false));
        // What is typed has been read already.
        for (angle, words) in sight.words.iter().filter(|(angle, _)| *angle % 90 == 0) {
            for word in words {
                let (top, bottom) = (word.baseline - 0.9 * word.size, word.baseline + 0.25 * word.size);
                let bounds = Rect::new(word.left.into(), top.into(), word.right.into(), bottom.into());
                paint(pixels(upright(*angle).inverse().transform_rect_bbox(bounds)), true);
            }
        }
        let to_page = Affine::scale(1.0 / f64::from(scale)) * Affine::translate(crop.origin().to_vec2());
        ocr::read(image, self.picture, typed, to_page, sight)
    }
}
