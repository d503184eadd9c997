//! Draws one page, and places the cited ranges on it. No other page is interpreted.

use std::io::Cursor;

use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::Size;
use image::{ImageFormat, RgbImage};

use super::canvas::Canvas;
use super::{blocks, columns, ocr_scale, open, recognise, render};
use crate::hyphens::Compounds;
use crate::letters::{self, Letter};
use crate::writer::Writer;
use crate::{Drawn, Error, Highlight, Source};

const LONGEST_SIDE: f32 = 8192.0;
const MOST_PIXELS: f32 = 16_000_000.0;

pub(crate) fn draw(source: Source, highlight: &Highlight) -> Result<Drawn, Error> {
    let pdf = open(source)?;
    let index = (highlight.page as usize).checked_sub(1);
    let page = index.and_then(|index| pdf.pages().get(index)).ok_or(Error::NoSuchPage { page: highlight.page })?;
    let (width, height) = page.render_dimensions();
    let scale = (highlight.width as f32 / width)
        .min(LONGEST_SIDE / width.max(height))
        .min((MOST_PIXELS / width / height).sqrt());
    // The renderer rounds down, so each side asks for a little more than its whole pixels.
    let side = |points: f32| ((points * scale + 0.01).floor().max(1.0) + 0.01) / points;
    let pixmap = render(page, side(width), side(height));
    let colours = pixmap.data().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]).collect();
    let image = RgbImage::from_raw(pixmap.width().into(), pixmap.height().into(), colours).ok_or(Error::Crashed)?;
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(|_| Error::Crashed)?;

    let mut areas = Vec::new();
    if !highlight.ranges.is_empty() {
        let (letters, size) = letters_of(page);
        areas = letters::areas(&letters, size, &highlight.text, &highlight.ranges);
    }
    Ok(Drawn { png: png.into_inner(), width: image.width(), height: image.height(), areas })
}

/// The letters in the order in which reading writes them, and the page's size in their units.
fn letters_of(page: &Page) -> (Vec<Letter>, Size) {
    let (width, height) = page.render_dimensions();
    let size = Size::new(width.into(), height.into());
    let canvas = Canvas::with_letters(page, &InterpreterCache::new());
    if canvas.needs_ocr()
        && let Ok(recognition) = recognise(page)
        && !recognition.is_empty()
    {
        return (recognition.letters, size * f64::from(ocr_scale(page)));
    }
    let write = |spans| blocks::write(columns::regions(spans), &Compounds::default(), &mut Writer::default());
    (canvas.into_layers().into_iter().flat_map(write).collect(), size)
}
