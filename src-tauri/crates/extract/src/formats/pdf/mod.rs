//! PDF. `hayro` interprets a page and says where each glyph, rule and picture lands. What a person sees of those goes
//! to the layout, with the words that OCR finds in its pictures.

mod annotations;
mod canvas;
mod draw;
mod embedded;
mod fonts;
mod forms;
mod pictures;
mod visible;

use std::collections::{BTreeMap, HashSet};

use carrel_words::words;
use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::object::Dict;
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf, PdfData};
use hayro::kurbo::Rect;
use hayro::vello_cpu::Pixmap;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};

use self::annotations::{Annotations, Remark};
use self::canvas::Canvas;
pub(crate) use self::draw::{draw, place_words};
use super::{Omissions, attachments};
use crate::inline::Unseen;
use crate::layout::words::Words;
use crate::layout::{Comment, Layout, Sight, spans};
use crate::limits::MAX_PAGES;
use crate::writer::Writer;
use crate::{Error, Limit, Source};

/// So much of a file's typed text tells its language.
const SAMPLE_BYTES: usize = 1500;

pub(super) fn read(
    mut source: Source,
    depth: usize,
    writer: &mut Writer,
    omitted: &mut Omissions,
) -> Result<(), Error> {
    let pdf = open(std::mem::take(&mut source.bytes), source.password.as_deref())?;
    if pdf.pages().len() > MAX_PAGES {
        return Err(Error::TooLarge(Limit::Pages));
    }
    if let Some(lines) = embedded::dynamic_form(&pdf) {
        lines.iter().for_each(|line| writer.lines(line));
        omitted.warn(words!(warning.dynamic_form));
    } else {
        let (mut viewer, mut layout) = (Viewer::of(&pdf, false), Layout::default());
        for (number, page) in (1..).zip(pdf.pages().iter()) {
            let (sight, outcome) = viewer.look(page);
            outcome.unwrap_or_else(|cause| omitted.page(number, cause));
            layout.add(sight);
        }
        omitted.unseen(viewer.unseen);
        layout.write(writer);
    }
    for (name, stream) in embedded::files(&pdf) {
        let content = stream.decoded().map(|bytes| bytes.into_owned()).map_err(|_| Error::damaged("pdf"));
        attachments::attach(&source, name, content, depth, writer, omitted)?;
    }
    Ok(())
}

/// Looks at the pages of one file.
struct Viewer<'a> {
    cache: InterpreterCache<'a>,
    keeps_letters: bool,
    has_stale_fields: bool,
    known_pictures: HashSet<u128>,
    sample: String,
    unseen: Unseen,
}

impl<'a> Viewer<'a> {
    fn of(pdf: &Pdf, keeps_letters: bool) -> Self {
        let form = embedded::catalogue(pdf).get::<Dict>("AcroForm");
        Self {
            cache: InterpreterCache::new(),
            keeps_letters,
            has_stale_fields: form.and_then(|form| form.get("NeedAppearances")) == Some(true),
            known_pictures: HashSet::new(),
            sample: String::new(),
            unseen: Unseen::default(),
        }
    }

    /// What a person sees on a page, and why any of that is missing.
    fn look(&mut self, page: &'a Page<'a>) -> (Sight, Result<(), Error>) {
        let Annotations { fields, remarks, struck } = Annotations::of(page, self.has_stale_fields);
        let mut canvas = Canvas::of(page, &self.cache, self.keeps_letters);
        canvas.drop_hidden(&mut self.unseen);
        canvas.drop_overprinted();
        let comments = remarks.into_iter().map(|remark| comment(remark, &canvas)).collect();
        canvas.drop_struck(&struck, &mut self.unseen);
        let watermarks = canvas.take_watermarks();
        let mut fields = canvas.settle_fields(fields);
        let boxes = canvas.drawn_boxes().into_iter();
        fields.extend(Vec::from_iter(
            boxes.filter(|drawn| !fields.iter().any(|field| field.bounds.overlaps(drawn.bounds))),
        ));
        let unread = canvas.unread(&mut self.known_pictures);

        let mut directions = BTreeMap::<i32, Words>::new();
        canvas.runs.into_iter().for_each(|run| directions.entry(run.angle).or_default().add_run(run.glyphs));
        let words = directions.into_iter().map(|(angle, words)| (angle, words.finish())).collect();
        let mut sight = Sight { page: canvas.page, words, rules: canvas.rules, watermarks, comments };
        if self.sample.len() < SAMPLE_BYTES {
            self.sample.extend(sight.words.values().flatten().take(300).flat_map(|word| [word.text.trim(), " "]));
        }
        let mut outcome = Ok(());
        if let Some(unread) = unread {
            let typed = unread.replaces_text.then(|| std::mem::take(&mut sight.words));
            outcome = unread.recognise(page, &self.sample, &mut sight);
            if let Some(typed) = typed.filter(|_| sight.words.values().all(Vec::is_empty)) {
                sight.words = typed;
            }
        }
        fields.iter().for_each(|field| forms::typeset(field, self.keeps_letters, &mut sight));
        (sight, outcome)
    }
}

fn comment(Remark { author, text, marked }: Remark, canvas: &Canvas) -> Comment {
    let mut words = Words::default();
    for run in canvas.runs.iter().filter(|run| marked.iter().any(|area| area.overlaps(run.bounds))) {
        let is_marked = |point| marked.iter().any(|area: &Rect| area.contains(point));
        words.add_run(run.glyphs.iter().filter(|glyph| is_marked(run.core(glyph))).cloned().collect());
    }
    let about = Vec::from_iter(spans::lines(words.finish()).iter().map(|line| spans::whole(line).text)).join(" ");
    Comment { author, about, text }
}

fn open(bytes: Vec<u8>, password: Option<&str>) -> Result<Pdf, Error> {
    if is_cut_off(&bytes) {
        return Err(Error::damaged("pdf"));
    }
    let data = PdfData::from(bytes);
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
