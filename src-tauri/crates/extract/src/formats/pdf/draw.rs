//! Draws one page, and places stored text on it. No other page is interpreted.

use std::io::Cursor;

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::page::Page;
use image::{ImageFormat, RgbImage};

use super::{Viewer, open, render};
use crate::{Drawn, Error, Highlight, PlacedWord, Source, Wording, letters};

const LONGEST_SIDE: f32 = 8192.0;
const MOST_PIXELS: f32 = 16_000_000.0;

fn page(pdf: &Pdf, page: u32) -> Result<&Page<'_>, Error> {
    (page as usize).checked_sub(1).and_then(|index| pdf.pages().get(index)).ok_or(Error::NoSuchPage { page })
}

pub(crate) fn draw(source: Source, highlight: &Highlight) -> Result<Drawn, Error> {
    let pdf = open(source.bytes, source.password.as_deref())?;
    let page = page(&pdf, highlight.page)?;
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
        let (sight, _) = Viewer::of(&pdf, true).look(page);
        let size = sight.page.size();
        areas = letters::areas(&sight.into_letters(), size, &highlight.text, &highlight.ranges);
    }
    Ok(Drawn { png: png.into_inner(), width: image.width(), height: image.height(), areas })
}

pub(crate) fn place_words(source: Source, wording: &Wording) -> Result<Vec<PlacedWord>, Error> {
    let pdf = open(source.bytes, source.password.as_deref())?;
    let (sight, _) = Viewer::of(&pdf, true).look(page(&pdf, wording.page)?);
    let size = sight.page.size();
    Ok(letters::words(&sight.into_letters(), size, &wording.text))
}
