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
pub use kind::check_start;
use office::model::Output;
use omissions::Omissions;
pub(crate) use pdf::{draw, place_words};
pub(crate) use records::read as read_table;

/// Reads a file that is `depth` attachments deep.
pub(crate) fn read(mut source: Source, depth: usize) -> Result<Extracted, Error> {
    if source.bytes.is_empty() {
        return Err(Error::Empty);
    }
    if depth > MAX_ATTACHMENT_DEPTH {
        return Err(Error::TooLarge(Limit::Attachments));
    }
    if depth == 0 {
        attachments::begin();
    }
    let mut kind = Kind::of(&source)?;
    if kind == Kind::Signed {
        let name =
            source.name.strip_suffix(".p7m").filter(|name| name.contains('.')).unwrap_or("signed.eml").to_owned();
        return read(Source { name, bytes: mail::signed::content(&source.bytes)?, ..source }, depth + 1);
    }
    if kind == Kind::LockedOffice {
        kind = office::unlock(&mut source)?;
    }
    let (mut writer, mut omitted) = (Writer::default(), Omissions::default());
    write(kind, source, depth, &mut writer, &mut omitted)?;
    writer.check_size()?;

    let sent = writer.sent.take();
    let (pages, outline) = writer.finish();
    if !pages.iter().any(|page| page.text.contains(char::is_alphanumeric)) {
        return Err(omitted.into_refusal());
    }
    Ok(Extracted {
        format: kind.name().to_owned(),
        pages,
        unread_pages: omitted.unread_pages(),
        warnings: omitted.into_warnings(),
        outline,
        sent,
    })
}

fn write(kind: Kind, source: Source, depth: usize, writer: &mut Writer, omitted: &mut Omissions) -> Result<(), Error> {
    let bytes = &source.bytes;
    let output = |writer, omitted| Output { source: &source, depth, writer, omitted, page: None };
    match kind {
        Kind::Pdf => pdf::read(source, depth, writer, omitted),
        Kind::Image => picture::read(bytes, writer, omitted),
        Kind::Text => text::decode(&source, None).map(|text| text::read(&text, writer)),
        Kind::Code => text::decode(&source, text::declared_by_source(bytes)).map(|code| writer.preformatted(&code)),
        Kind::Markdown => markdown::read(&text::decode(&source, None)?, writer, omitted),
        Kind::Html => html::read(&text::decode(&source, html::declared(bytes))?, writer, omitted),
        Kind::Csv | Kind::Tsv | Kind::Xlsx | Kind::Xlsb | Kind::Xls | Kind::Ods => {
            sheets::read(kind, &source, writer, omitted)
        }
        Kind::Docx => office::docx::read(&mut output(writer, omitted)),
        Kind::Doc => office::doc::read(&mut output(writer, omitted)),
        Kind::Odt => office::open::read_text(&mut output(writer, omitted)),
        Kind::Rtf => office::rtf::read(bytes, &mut output(writer, omitted)),
        Kind::Epub => office::book::read(&mut output(writer, omitted)),
        Kind::Pptx => office::slides::read(&mut output(writer, omitted)),
        Kind::Ppt => office::old_slides::read(&mut output(writer, omitted)),
        Kind::Odp => office::open::read_slides(&mut output(writer, omitted)),
        Kind::Eml => mail::read_eml(&mut output(writer, omitted)),
        Kind::Msg => mail::read_msg(bytes, &mut output(writer, omitted)),
        Kind::Tnef => mail::read_tnef(&mut output(writer, omitted)),
        Kind::Mbox => mail::read_mbox(&mut output(writer, omitted)),
        Kind::Zip => attachments::read_zip(&source, depth, writer, omitted),
        Kind::Signed | Kind::LockedOffice => Err(Error::UnusablePassword),
    }
}
