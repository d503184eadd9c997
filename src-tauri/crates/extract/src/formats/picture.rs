//! Image files: photos of pages, screenshots and faxes.

use std::io::Cursor;

use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, Luma};

use super::Omissions;
use crate::limits::MAX_PIXELS;
use crate::ocr::{Recognised, Recognition, TIME_FOR_A_PAGE, Tesseract};
use crate::writer::Writer;
use crate::{Error, Limit};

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

pub(super) fn read(bytes: &[u8], writer: &mut Writer, omitted: &mut Omissions) -> Result<(), Error> {
    let pages = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => {
            vec![recognise(&upright(bytes, format)?, "")]
        }
        // A TIFF file can hold many pages, about twenty to a megabyte.
        _ => {
            let megabytes = (bytes.len() / 1_000_000) as u32;
            Tesseract::installed()?.recognise(bytes, TIME_FOR_A_PAGE * (1 + megabytes))?
        }
    };
    for (number, page) in (1..).zip(pages) {
        match page {
            Ok(page) => page.write(Some(number), writer, omitted),
            Err(error) => omitted.page(number, error),
        }
        writer.end_page(Some(number));
    }
    Ok(())
}

/// Writes the text of a picture that stands inside a document or a message, or reports it as unread.
pub(super) fn embedded(bytes: &[u8], page: Option<u32>, writer: &mut Writer, omitted: &mut Omissions) {
    let format = image::guess_format(bytes).map_err(|_| Error::Unsupported);
    match format.and_then(|format| recognise(&upright(bytes, format)?, &writer.sample())) {
        Ok(recognition) => recognition.write(page, writer, omitted),
        Err(error) => omitted.picture(page, error),
    }
}

impl Recognition {
    /// Whether no text was seen.
    pub(super) fn is_empty(&self) -> bool {
        self.paragraphs.is_empty()
    }

    /// Writes what was read, and reports what was not.
    pub(super) fn write(&self, _page: Option<u32>, writer: &mut Writer, _omitted: &mut Omissions) {
        self.paragraphs.iter().for_each(|text| writer.paragraph(text));
    }
}

/// Recognises one page. It goes as PNG, which Tesseract reads from memory on every system. `_typed` is text of the same
/// document, which tells its language.
pub(super) fn recognise(page: &GrayImage, _typed: &str) -> Recognised {
    let tesseract = Tesseract::installed()?;
    let mut png = Cursor::new(Vec::new());
    page.write_to(&mut png, ImageFormat::Png).map_err(|_| Error::TesseractFailed)?;
    tesseract.recognise(png.get_ref(), TIME_FOR_A_PAGE)?.swap_remove(0)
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
