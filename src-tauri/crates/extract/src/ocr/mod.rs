//! Text recognition: from a picture to its words and where they stand.

mod languages;
mod placing;
mod rules;
mod tesseract;

use std::io::Cursor;

use hayro::kurbo::{Affine, Rect};
use image::{GrayImage, ImageFormat, imageops};

pub use self::languages::scan_languages;
pub(crate) use self::languages::want;
use self::placing::Recognition;
pub(crate) use self::placing::to_points;
use self::rules::Ink;
pub(crate) use self::tesseract::Tesseract;
use self::tesseract::{Mode, TIME_FOR_A_PAGE, Word};
use crate::Error;
use crate::layout::Sight;

/// Below this mean confidence, a line is a picture's texture or a script without data.
const LEAST_CONFIDENCE: f32 = 50.0;
/// From this mean confidence, a page stands the right way up.
const UPRIGHT_CONFIDENCE: f32 = 75.0;
/// With more of its ink outside any word, a page gets a second look.
const MOST_INK_UNREAD: f32 = 0.12;
/// Tesseract sees a few words in any photograph or drawing.
const FEWEST_MISSED: usize = 25;

/// What a picture is to its document.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Picture {
    /// It is there for its text.
    Scan,
    /// It may well have none.
    Figure,
}

/// What a page shows, and why some or all of its text is missing.
pub(crate) type Page = (Sight, Result<(), Error>);

/// Adds the words of a picture to those of a page, at `to_page`. `typed` is text of the same document, which tells its
/// language. An error says why some or all of the picture's text is missing.
pub(crate) fn read(
    mut image: GrayImage,
    picture: Picture,
    typed: &str,
    to_page: Affine,
    sight: &mut Sight,
) -> Result<(), Error> {
    let ink = Ink::without_rules(&mut image);
    if picture == Picture::Figure && !ink.could_be_text() {
        return Ok(());
    }
    let tesseract = Tesseract::installed()?;
    let mut languages = tesseract.languages_for(typed);
    let look = |image: &GrayImage, languages: &str, mode| {
        Ok::<_, Error>(tesseract.recognise(&png(image)?, languages, mode, TIME_FOR_A_PAGE)?.swap_remove(0).words)
    };
    let mut words = look(&image, &languages, if picture == Picture::Scan { Mode::AnyWayUp } else { Mode::Upright })?;

    // Tesseract finds the way up only on a page with many lines.
    let mut turn = 0;
    if picture == Picture::Scan && ink.could_be_text() && confidence(&words) < UPRIGHT_CONFIDENCE {
        for angle in [180, 90, 270] {
            let (turned, back) = turned(&image, angle);
            let mut found = look(&turned, &languages, Mode::Upright)?;
            if sure_letters(&found) > 2 * sure_letters(&words) {
                found.iter_mut().for_each(|word| word.bounds = back.transform_rect_bbox(word.bounds));
                (words, turn) = (found, angle);
            }
            if confidence(&words) >= UPRIGHT_CONFIDENCE {
                break;
            }
        }
    }
    let text = |words: &[Word]| Vec::from_iter(words.iter().take(500).map(|word| word.text.as_str())).join(" ");
    let mut missing = None;
    let better = match confidence(&words) < UPRIGHT_CONFIDENCE && picture == Picture::Scan && !words.is_empty() {
        true => tesseract.other_script(&png(&image)?, &languages),
        false => Ok(None),
    };
    // Another script read as Latin letters is noise, however sure Tesseract is of some of it.
    let better =
        better?.map_or_else(|| tesseract.better_languages(&languages, &text(&words)), |better| Ok(Some(better)));
    let angle = placing::direction(&words).unwrap_or(turn);
    let look_again = |languages: &str, mode| {
        let (turned, back) = turned(&image, angle);
        let found = look(&turned, languages, mode)?.into_iter();
        Ok::<Vec<Word>, Error>(
            found.map(|word| Word { bounds: back.transform_rect_bbox(word.bounds), ..word }).collect(),
        )
    };
    match better {
        Ok(Some(better)) => (words, languages) = (look_again(&better, Mode::Upright)?, better),
        Ok(None) => {}
        Err(error) => missing = Some(error),
    }
    // Its search for columns passes over whole tables. Line by line, it finds them.
    if confidence(&words) >= LEAST_CONFIDENCE
        && ink.outside(&image, legible(&words).map(|word| word.bounds)) > MOST_INK_UNREAD
        || words.is_empty() && picture == Picture::Scan && ink.could_be_text()
    {
        let found = look_again(&languages, Mode::Lines)?;
        let known: Vec<Word> = legible(&words).cloned().collect();
        let is_new = |word: &Word| {
            word.confidence >= UPRIGHT_CONFIDENCE && !known.iter().any(|other| other.bounds.overlaps(word.bounds))
        };
        let line = words.last().map_or(0, |word| word.line + 1);
        let new: Vec<Word> =
            found.into_iter().filter(is_new).map(|word| Word { line: line + word.line, ..word }).collect();
        words.retain(|word| !new.iter().any(|other| other.bounds.overlaps(word.bounds)));
        words.extend(new);
    }
    words.retain(|word| !ink.strikes(word.bounds));

    let outcome = settle(&words, &ink.rules, picture, angle, to_page, sight);
    missing.map_or(outcome, Err)
}

/// Each page of a picture in a format that only Tesseract decodes.
pub(crate) fn read_file(bytes: &[u8], picture: Picture, typed: &str) -> Result<Vec<Page>, Error> {
    let tesseract = Tesseract::installed()?;
    // A TIFF file can hold many pages, about twenty to a megabyte.
    let time = TIME_FOR_A_PAGE * (1 + (bytes.len() / 1_000_000) as u32);
    let languages = tesseract.languages_for(typed);
    let pages = tesseract.recognise(bytes, &languages, Mode::AnyWayUp, time)?;
    let text =
        Vec::from_iter(pages.iter().flat_map(|page| &page.words).take(500).map(|word| word.text.as_str())).join(" ");
    let (pages, missing) = match tesseract.better_languages(&languages, &text) {
        Ok(Some(better)) => (tesseract.recognise(bytes, &better, Mode::AnyWayUp, time)?, Ok(())),
        other => (pages, other.map(drop)),
    };
    let read = pages.into_iter().map(|page| {
        let to_page = to_points(page.bounds);
        let mut sight = Sight { page: to_page.transform_rect_bbox(page.bounds), ..Sight::default() };
        let outcome =
            settle(&page.words, &[], picture, placing::direction(&page.words).unwrap_or(0), to_page, &mut sight);
        (sight, missing.clone().and(outcome))
    });
    Ok(read.collect())
}

fn settle(
    words: &[Word],
    rules: &[Rect],
    picture: Picture,
    angle: i32,
    to_page: Affine,
    sight: &mut Sight,
) -> Result<(), Error> {
    let is_stray = |word: &Word| picture == Picture::Figure && word.text.chars().count() == 1 && word.confidence < 90.0;
    let kept: Vec<&Word> = legible(words).filter(|word| !is_stray(word)).collect();
    let missed =
        words.iter().filter(|word| word.text.contains(char::is_alphanumeric)).count().saturating_sub(kept.len());
    let is_mostly_noise = kept.len() * 2 < missed;
    if !is_mostly_noise {
        Recognition { words: &kept, rules, angle, to_page }.add_to(sight);
    }
    let is_incomplete =
        missed >= FEWEST_MISSED && missed * 10 > kept.len() || is_mostly_noise && picture == Picture::Scan;
    if is_incomplete { Err(Error::Illegible) } else { Ok(()) }
}

fn legible(words: &[Word]) -> impl Iterator<Item = &Word> {
    let lines = words.chunk_by(|one, other| one.line == other.line).filter(|line| confidence(line) >= LEAST_CONFIDENCE);
    // What is left of a rule reads as a bar or a dash.
    lines.flatten().filter(|word| {
        word.text != "|" && (word.confidence >= LEAST_CONFIDENCE || word.text.contains(char::is_alphanumeric))
    })
}

fn confidence(words: &[Word]) -> f32 {
    words.iter().map(|word| word.confidence).sum::<f32>() / words.len().max(1) as f32
}

fn sure_letters(words: &[Word]) -> usize {
    words.iter().filter(|word| word.confidence >= UPRIGHT_CONFIDENCE).map(|word| word.text.chars().count()).sum()
}

/// The picture with text that runs at `angle` made upright, and the way back to the picture as it is.
fn turned(image: &GrayImage, angle: i32) -> (GrayImage, Affine) {
    let turned = match angle {
        90 => imageops::rotate270(image),
        180 => imageops::rotate180(image),
        270 => imageops::rotate90(image),
        _ => image.clone(),
    };
    let turn = crate::layout::upright(angle);
    let corner = turn.transform_rect_bbox(Rect::new(0.0, 0.0, image.width().into(), image.height().into())).origin();
    (turned, turn.inverse() * Affine::translate(corner.to_vec2()))
}

/// Tesseract reads PNG from memory on every system.
fn png(image: &GrayImage) -> Result<Vec<u8>, Error> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(|_| Error::TesseractFailed)?;
    Ok(png.into_inner())
}
