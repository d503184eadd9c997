//! Hands a file to the reader of its format.

mod attachments;
mod html;
mod kind;
mod mail;
mod markdown;
mod office;
mod omissions;
mod pdf;
mod picture;
mod records;
mod sheets;
mod text;

use crate::limits::MAX_ATTACHMENT_DEPTH;
use crate::writer::Writer;
use crate::{Error, Extracted, Limit, Source};
use kind::Kind;
use omissions::Omissions;
pub(crate) use pdf::draw;
pub(crate) use records::read as read_table;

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
        return Err(omitted.into_refusal());
    }
    Ok(Extracted {
        format: kind.name().to_owned(),
        pages,
        unread_pages: omitted.unread_pages(),
        warnings: omitted.into_warnings(),
    })
}

fn write(kind: Kind, source: Source, depth: usize, writer: &mut Writer, omitted: &mut Omissions) -> Result<(), Error> {
    let bytes = &source.bytes;
    match kind {
        Kind::Pdf => pdf::read(source, depth, writer, omitted)?,
        Kind::Image => picture::read(bytes, writer, omitted)?,
        Kind::Text => text::read(&text::decode(&source, None)?, writer),
        Kind::Code => writer.preformatted(&text::decode(&source, text::declared_by_source(bytes))?),
        Kind::Markdown => markdown::read(&text::decode(&source, None)?, writer, omitted)?,
        Kind::Html => html::read(&text::decode(&source, html::declared(bytes))?, writer, omitted)?,
        Kind::Csv | Kind::Tsv | Kind::Xlsx | Kind::Xls | Kind::Ods => sheets::read(kind, &source, writer, omitted)?,
        Kind::Odp => office::open_slides::read(bytes, writer, omitted)?,
        Kind::Pptx => office::slides::read(bytes, writer, omitted)?,
        Kind::Document(format) => office::document::read(&source, format, depth, writer, omitted)?,
        Kind::Eml => mail::read_eml(&source, depth, writer, omitted)?,
        Kind::Msg => mail::read_msg(&source, depth, writer, omitted)?,
        Kind::LockedOffice => return Err(Error::UnusablePassword),
    }
    Ok(())
}
