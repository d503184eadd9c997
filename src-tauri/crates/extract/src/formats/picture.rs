//! Image files, such as photos of pages, screenshots and faxes, by themselves or inside a document.

use std::io::Cursor;

use hayro::kurbo::Rect;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, Luma, imageops};

use super::Omissions;
use crate::layout::{Layout, Sight};
use crate::limits::MAX_PIXELS;
use crate::ocr::{self, Picture};
use crate::writer::Writer;
use crate::{Error, Limit};

/// Tesseract misreads letters as small as a screen's, so a picture that is no wider than one is enlarged.
const SCREEN: u32 = 1400;
/// A file this small is a bullet, a rule or a spacer.
const FEWEST_BYTES: usize = 1500;

pub(super) fn has_signature(bytes: &[u8]) -> bool {
    match image::guess_format(bytes) {
        // Its signature is two letters, with which a text can begin too.
        Ok(ImageFormat::Bmp) => bytes.get(6..10) == Some(&[0; 4]),
        Ok(format) => matches!(
            format,
            ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Tiff | ImageFormat::Gif | ImageFormat::WebP
        ),
        Err(_) => false,
    }
}

/// Whether a picture has the pixels for a few legible words, as icons have not.
pub(super) fn could_hold_text(width: u32, height: u32) -> bool {
    width.max(height) >= 160 && width.min(height) >= 20
}

pub(super) fn read(bytes: &[u8], writer: &mut Writer, omitted: &mut Omissions) -> Result<(), Error> {
    let mut layout = Layout::default();
    for (number, (sight, outcome)) in (1..).zip(pages(bytes, Picture::Scan, "")?) {
        outcome.unwrap_or_else(|cause| omitted.page(number, cause));
        layout.add(sight);
    }
    layout.write(writer);
    Ok(())
}

/// Writes the text of a picture that stands inside a document or a message, or reports it as unread.
pub(super) fn embedded(bytes: &[u8], page: Option<u32>, writer: &mut Writer, omitted: &mut Omissions) {
    let is_decoded = matches!(image::guess_format(bytes), Ok(ImageFormat::Png | ImageFormat::Jpeg));
    if !is_decoded && bytes.len() < FEWEST_BYTES {
        return;
    }
    // In a document without text of its own, the pictures are its pages.
    let picture = if writer.sample().is_empty() { Picture::Scan } else { Picture::Figure };
    let found =
        if has_signature(bytes) { pages(bytes, picture, writer.sample()) } else { Err(Error::UnsupportedPicture) };
    let mut layout = Layout::default();
    for (sight, outcome) in found.unwrap_or_else(|cause| vec![(Sight::default(), Err(cause))]) {
        outcome.unwrap_or_else(|cause| omitted.picture(page, cause));
        layout.add(sight);
    }
    layout.write_inline(writer);
}

fn pages(bytes: &[u8], picture: Picture, typed: &str) -> Result<Vec<ocr::Page>, Error> {
    let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) = image::guess_format(bytes) else {
        return ocr::read_file(bytes, picture, typed);
    };
    let mut image = upright(bytes, format)?;
    let (width, height) = image.dimensions();
    if picture == Picture::Figure && !could_hold_text(width, height) {
        return Ok(Vec::new());
    }
    if width.max(height) <= SCREEN {
        image = imageops::resize(&image, 2 * width, 2 * height, imageops::FilterType::CatmullRom);
    }
    let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
    let mut sight = Sight { page: ocr::to_points(pixels).transform_rect_bbox(pixels), ..Sight::default() };
    let outcome = ocr::read(image, picture, typed, ocr::to_points(pixels), &mut sight);
    Ok(vec![(sight, outcome)])
}

/// The picture in grey on white, turned as the camera was held.
fn upright(bytes: &[u8], format: ImageFormat) -> Result<GrayImage, Error> {
    let damaged = |_| Error::damaged(format.extensions_str()[0]);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(Error::TooLarge(Limit::Pixels));
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    let picture = picture.into_luma_alpha8();
    Ok(GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [grey, alpha] = picture.get_pixel(x, y).0;
        Luma([255 - (u16::from(255 - grey) * u16::from(alpha) / 255) as u8])
    }))
}
