//! PDF. `hayro` interprets a page and says where each glyph and rule lands. From those come words,
//! then ruled tables and columns, then paragraphs. A page without usable text goes to OCR.

mod bidi;
mod blocks;
mod canvas;
mod columns;
mod draw;
mod fonts;
mod grids;
mod spans;
mod unruled;
mod words;

use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf, PdfData};
use hayro::vello_cpu::Pixmap;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::GrayImage;

use super::{Omissions, picture};
use crate::hyphens::Compounds;
use crate::limits::MAX_PAGES;
use crate::ocr::{Recognised, Tesseract};
use crate::writer::Writer;
use crate::{Error, Limit, Source};
use canvas::Canvas;
pub(crate) use draw::draw;
use spans::Span;

/// Tesseract reads best at 300 dots to the inch, and a point is 1/72 of an inch.
const OCR_SCALE: f32 = 300.0 / 72.0;
/// Some scanners make a point of each pixel, and such a page is already large enough.
const OCR_LONGEST_SIDE: f32 = 5000.0;

pub(super) fn read(source: Source, _depth: usize, writer: &mut Writer, omitted: &mut Omissions) -> Result<(), Error> {
    let pdf = open(source)?;
    if pdf.pages().len() > MAX_PAGES {
        return Err(Error::TooLarge(Limit::Pages));
    }
    let cache = InterpreterCache::new();
    let mut compounds = Compounds::default();
    // A page waits for the compounds of all the others as one block of bytes. Its many small strings would
    // otherwise riddle the heap, and make every later allocation slower.
    let layout = |page| {
        let canvas = Canvas::of(page, &cache);
        let (needs_ocr, layers) = (canvas.needs_ocr(), canvas.into_layers());
        compounds.add(layers.iter().flatten().map(|span| span.text.as_str()));
        (needs_ocr, postcard::to_stdvec(&layers).expect("a vector takes any spans"))
    };
    let pages: Vec<_> = pdf.pages().iter().map(layout).collect();

    for ((number, page), (needs_ocr, packed)) in (1..).zip(pdf.pages().iter()).zip(pages) {
        let mut layers: Vec<Vec<Span>> = postcard::from_bytes(&packed).expect("they were packed above");
        match needs_ocr.then(|| recognise(page)) {
            Some(Ok(recognition)) if !recognition.is_empty() => {
                // The picture shows the page's own text too.
                layers.clear();
                recognition.write(Some(number), writer, omitted);
            }
            Some(Err(error)) => omitted.page(number, error),
            _ => {}
        }
        for spans in layers {
            blocks::write(columns::regions(spans), &compounds, writer);
        }
        writer.end_page(Some(number));
    }
    Ok(())
}

fn open(source: Source) -> Result<Pdf, Error> {
    if is_cut_off(&source.bytes) {
        return Err(Error::damaged("pdf"));
    }
    let (data, password) = (PdfData::from(source.bytes), source.password.as_deref());
    // A file that only forbids copying opens with no password, whichever one was given.
    let opened = Pdf::new(data.clone()).or_else(|error| match password {
        Some(password) => Pdf::new_with_password(data, password),
        None => Err(error),
    });
    opened.map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => Error::locked(password),
        LoadPdfError::Decryption(_) => Error::UnsupportedEncryption,
        LoadPdfError::Invalid => Error::damaged("pdf"),
    })
}

/// The parser mends a file that lacks its end, and the missing pages would pass for blank ones.
fn is_cut_off(bytes: &[u8]) -> bool {
    let last_mark = (0..bytes.len()).rev().find_map(|start| {
        let marks: [&[u8]; 4] = [b"%%EOF", b"startxref", b"trailer", b"endobj"];
        marks.into_iter().find(|mark| bytes[start..].starts_with(mark))
    });
    last_mark.is_none_or(|mark| mark == b"endobj")
}

fn render(page: &Page, x_scale: f32, y_scale: f32) -> Pixmap {
    let pixels = PixmapSettings { x_scale, y_scale, bg_color: WHITE };
    hayro::render(page, &RenderCache::new(), &fonts::settings(), &RenderSettings::default(), &pixels)
}

fn ocr_scale(page: &Page) -> f32 {
    let (width, height) = page.render_dimensions();
    OCR_SCALE.min(OCR_LONGEST_SIDE / width.max(height))
}

fn recognise(page: &Page) -> Recognised {
    Tesseract::installed()?;
    let pixmap = render(page, ocr_scale(page), ocr_scale(page));
    let grey = pixmap
        .data()
        .iter()
        .map(|pixel| ((u16::from(pixel.r) + 2 * u16::from(pixel.g) + u16::from(pixel.b)) / 4) as u8);
    let image = GrayImage::from_raw(pixmap.width().into(), pixmap.height().into(), grey.collect());
    picture::recognise(&image.ok_or(Error::TesseractFailed)?, "")
}
