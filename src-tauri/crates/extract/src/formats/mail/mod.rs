//! Mail in the Internet's format (EML) and in Outlook's (MSG), with its attachments.

mod compound;

use std::borrow::Cow;

use carrel_words::words;
use mail_parser::{Address, MessageParser, MessagePart, MimeHeaders, PartType};
use msg_parser::{Outlook, Person};

use super::{Omissions, attachments, html, office, picture, text};
use crate::writer::Writer;
use crate::{Error, Source};

pub(super) fn read_eml(
    source: &Source,
    depth: usize,
    writer: &mut Writer,
    omitted: &mut Omissions,
) -> Result<(), Error> {
    let bytes = from_first_header(&source.bytes);
    let message = MessageParser::default().parse(&bytes[..]);
    let message = message
        .filter(|message| message.headers().iter().any(|header| !header.name.is_other()))
        .ok_or(Error::damaged("eml"))?;
    let subtype = message.content_type().and_then(|kind| kind.subtype());
    if matches!(subtype, Some("encrypted" | "pkcs7-mime" | "x-pkcs7-mime")) {
        return Err(Error::UnsupportedEncryption);
    }
    let people = |list: Option<&Address>| {
        let all = list.into_iter().flat_map(Address::iter);
        listed(all.map(|person| (person.name().unwrap_or(""), person.address().unwrap_or(""))))
    };
    let date = message.date().map(|date| date.to_rfc3339().replace('T', " "));
    let fields = [people(message.from()), people(message.to()), people(message.cc()), date.unwrap_or_default()];
    write_head(message.subject().unwrap_or(""), fields, writer);

    // These are the HTML parts, and the plain ones that have no HTML alternative.
    for part in message.html_bodies() {
        match &part.body {
            PartType::Html(body) => html::read(&checked(body, part, &bytes, source)?, writer, omitted)?,
            PartType::Text(body) => text::read(&checked(body, part, &bytes, source)?, writer),
            _ => {}
        }
    }
    for part in message.attachments() {
        let subtype = part.content_type().and_then(|kind| kind.subtype());
        let name = match (part.attachment_name(), &part.body) {
            (Some(name), PartType::Message(_)) if !name.to_lowercase().ends_with(".eml") => {
                format!("{name}.eml")
            }
            (Some(name), _) => name.to_owned(),
            (None, PartType::Message(_)) => "attached message.eml".to_owned(),
            (None, PartType::Html(_)) => "attachment.html".to_owned(),
            (None, _) if subtype == Some("plain") => "attachment.txt".to_owned(),
            (None, _) => format!("attachment.{}", subtype.unwrap_or("bin")),
        };
        let is_inline =
            part.content_id().is_some() && !part.content_disposition().is_some_and(|how| how.is_attachment());
        let mut attachment = attachments::inside(source, name, part.contents());
        // The mail parser has turned text into UTF-8, whatever the text itself declares.
        if part.is_text() {
            attachment.encoding = Some("utf-8".to_owned());
        }
        attach(attachment, is_inline, depth, writer, omitted);
    }
    if message.parts.iter().any(|part| part.is_encoding_problem) {
        omitted.warn(words!(warning.message_damaged));
    }
    Ok(())
}

/// Undoes what a text editor may have done to a saved message.
fn from_first_header(bytes: &[u8]) -> Cow<'_, [u8]> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
    if bytes.contains(&b'\n') {
        return Cow::Borrowed(bytes);
    }
    bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect()
}

/// The mail parser replaces what it cannot decode in a body that declares no encoding.
fn checked(body: &str, part: &MessagePart, bytes: &[u8], mail: &Source) -> Result<String, Error> {
    let declared = part.content_type().is_some_and(|kind| kind.has_attribute("charset"));
    let raw = bytes.get(part.offset_body as usize..part.offset_end as usize);
    match raw {
        Some(raw) if !declared && part.encoding == mail_parser::Encoding::None && body.contains('\u{fffd}') => {
            text::decode(&attachments::inside(mail, String::new(), raw), html::declared(raw))
        }
        _ => Ok(body.to_owned()),
    }
}

pub(super) fn read_msg(
    source: &Source,
    depth: usize,
    writer: &mut Writer,
    omitted: &mut Omissions,
) -> Result<(), Error> {
    let (message, messages) = compound::unpack(source)?;
    let message = Outlook::from_slice(message).map_err(|_| Error::damaged("msg"))?;
    let people = |list: &[Person]| listed(list.iter().map(|person| (&*person.name, &*person.email)));
    let date = message.client_submit_time.replace('T', " ");
    let fields = [people(std::slice::from_ref(&message.sender)), people(&message.to), people(&message.cc), date];
    write_head(&message.subject, fields, writer);

    if !message.html.is_empty() {
        html::read(&message.html, writer, omitted)?;
    } else if !message.body.trim().is_empty() {
        text::read(&message.body, writer);
    } else if let Some(body) = message.html_from_rtf() {
        html::read(&body, writer, omitted)?;
    } else if let Some(body) = message.rtf_decompressed() {
        let body = attachments::inside(source, String::new(), &body);
        office::document::read(&body, anydoc::Format::Rtf, depth, writer, omitted)?;
    }
    for bytes in messages {
        let attachment = attachments::inside(source, "attached message.msg".to_owned(), &bytes);
        attach(attachment, false, depth, writer, omitted);
    }
    for part in message.attachments.iter().filter(|part| !part.is_embedded_message()) {
        let names = [&part.long_file_name, &part.file_name, &part.display_name];
        let name = names.into_iter().find(|name| !name.is_empty()).map_or("attachment", |name| name);
        let attachment = attachments::inside(source, name.to_owned(), &part.payload_bytes);
        attach(attachment, !part.content_id.is_empty(), depth, writer, omitted);
    }
    Ok(())
}

fn listed<'a>(people: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let people = people.map(|person| match person {
        ("", only) | (only, "") => only.to_owned(),
        // Inside one organisation, Exchange gives a directory path in place of an address.
        (name, address) if name == address || address.starts_with('/') => name.to_owned(),
        (name, address) => format!("{name} <{address}>"),
    });
    people.collect::<Vec<_>>().join(", ")
}

fn write_head(subject: &str, fields: [String; 4], writer: &mut Writer) {
    writer.heading(subject);
    for (name, value) in ["From", "To", "Cc", "Date"].into_iter().zip(fields) {
        if !value.is_empty() {
            writer.lines(&format!("{name}: {value}"));
        }
    }
    writer.end_block();
}

fn attach(attachment: Source, is_inline: bool, depth: usize, writer: &mut Writer, omitted: &mut Omissions) {
    // Logos and signatures come with every message, and hold nothing to ask about.
    if !(is_inline && picture::has_signature(&attachment.bytes) || attachment.name.ends_with(".p7s")) {
        attachments::attach(attachment, depth, writer, omitted);
    }
}
