//! Hands a file to the reader of its format.

mod html;
mod kind;
mod mail;
mod markdown;
mod office;
mod pdf;
mod picture;
mod records;
mod sheets;
mod text;

use carrel_words::{Words, words};

use crate::limits::MAX_ATTACHMENT_DEPTH;
use crate::writer::Writer;
use crate::{Error, Extracted, Limit, Source};
use kind::Kind;
pub(crate) use pdf::draw;
pub(crate) use records::read as read_table;

/// What a reader had to leave out of a file that it could otherwise read.
#[derive(Default)]
struct Omissions {
    pages: Vec<(u32, Error)>,
    attachments: Vec<Words>,
}

/// Reads a file that is `depth` attachments deep.
pub(crate) fn read(mut source: Source, depth: usize) -> Result<Extracted, Error> {
    if source.bytes.is_empty() {
        return Err(Error::Empty);
    }
    if depth > MAX_ATTACHMENT_DEPTH {
        return Err(Error::TooLarge(Limit::Attachments));
    }
    let mut kind = Kind::of(&source)?;
    if kind == Kind::LockedOffice {
        kind = office::unlock(&mut source)?;
    }
    let (mut writer, mut omitted) = (Writer::default(), Omissions::default());
    write(kind, source, depth, &mut writer, &mut omitted)?;
    writer.check_size()?;

    let pages = writer.finish();
    if !pages.iter().any(|page| page.text.contains(char::is_alphanumeric)) {
        let reason = omitted.pages.into_iter().next();
        return Err(reason.map_or(Error::NoText, |(_, error)| error));
    }
    Ok(Extracted {
        format: kind.name().to_owned(),
        pages,
        unread_pages: omitted.pages.iter().map(|(page, _)| *page).collect(),
        warnings: omitted.warnings(),
    })
}

fn write(kind: Kind, source: Source, depth: usize, writer: &mut Writer, omitted: &mut Omissions) -> Result<(), Error> {
    let bytes = &source.bytes;
    match kind {
        Kind::Pdf => pdf::read(source, writer, omitted)?,
        Kind::Image => picture::read(bytes, writer, omitted)?,
        Kind::Text => text::read(&text::decode(&source, None)?, writer),
        Kind::Code => writer.preformatted(&text::decode(&source, text::declared_by_source(bytes))?),
        Kind::Markdown => markdown::read(&text::decode(&source, None)?, writer)?,
        Kind::Html => html::read(&text::decode(&source, html::declared(bytes))?, writer)?,
        Kind::Csv | Kind::Tsv => sheets::delimited::read(&text::decode(&source, None)?, kind == Kind::Tsv, writer)?,
        Kind::Xlsx => sheets::excel::read_xlsx(bytes, writer)?,
        Kind::Xls => sheets::excel::read_xls(bytes, writer)?,
        Kind::Ods => office::open_document::read_sheets(bytes, writer)?,
        Kind::Odp => office::open_document::read_slides(bytes, writer)?,
        Kind::Pptx => office::slides::read(bytes, writer)?,
        Kind::Document(format) => office::document::read(bytes, format, kind.name(), writer)?,
        Kind::Eml => mail::read_eml(&source, depth, writer, omitted)?,
        Kind::Msg => mail::read_msg(&source, depth, writer, omitted)?,
        Kind::LockedOffice => return Err(Error::UnusablePassword),
    }
    Ok(())
}

impl Omissions {
    /// One warning for each cause of unread pages, then one for each attachment.
    fn warnings(self) -> Vec<Words> {
        let mut causes: Vec<(Error, usize)> = Vec::new();
        for (_, error) in self.pages {
            match causes.iter_mut().find(|(cause, _)| *cause == error) {
                Some((_, count)) => *count += 1,
                None => causes.push((error, 1)),
            }
        }
        let pages = causes.into_iter().map(|(cause, count)| words!(warning.pages_unread, count, cause = cause.words()));
        pages.chain(self.attachments).collect()
    }
}
