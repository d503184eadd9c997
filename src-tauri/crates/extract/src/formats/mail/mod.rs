//! Mail in the Internet's format (EML) and in Outlook's (MSG), with its attachments, and mailboxes.

mod compound;
pub(super) mod signed;
pub(super) mod tnef;

use std::borrow::Cow;

use carrel_words::words;
use mail_parser::mailbox::mbox::MessageIterator;
use mail_parser::{Address, DateTime, MessageParser, MessagePart, MimeHeaders, PartType};
use msg_parser::{Outlook, Person};

use super::office::model::Output;
use super::{attachments, html, office, picture, text};
use crate::writer::Writer;
use crate::{Error, Sent, Source};

pub(super) fn read_mbox(output: &mut Output) -> Result<(), Error> {
    let bytes = from_first_header(&output.source.bytes);
    if !bytes.starts_with(b"From ") {
        return read_eml(output);
    }
    for (number, message) in (1..).zip(MessageIterator::new(&bytes[..])) {
        let content = message.map(|message| message.unwrap_contents()).map_err(|_| Error::damaged("mbox"));
        attachments::attach(
            output.source,
            format!("message {number}.eml"),
            content,
            output.depth,
            output.writer,
            output.omitted,
        )?;
    }
    Ok(())
}

pub(super) fn read_tnef(output: &mut Output) -> Result<(), Error> {
    read_msg(&tnef::as_msg(&output.source.bytes)?, output)
}

pub(super) fn read_eml(output: &mut Output) -> Result<(), Error> {
    let source = output.source;
    let bytes = from_first_header(&source.bytes);
    let message = MessageParser::default().parse(&bytes[..]);
    let message = message
        .filter(|message| message.headers().iter().any(|header| !header.name.is_other()))
        .ok_or(Error::damaged("eml"))?;
    let subtype = message.content_type().and_then(|kind| kind.subtype());
    let envelope = match subtype {
        Some("encrypted") => return Err(Error::UnsupportedEncryption),
        Some("pkcs7-mime" | "x-pkcs7-mime") => Some(signed::content(message.root_part().contents())?),
        _ => None,
    };
    let people = |list: Option<&Address>| {
        let all = list.into_iter().flat_map(Address::iter);
        listed(all.map(|person| (person.name().unwrap_or(""), person.address().unwrap_or(""))))
    };
    let fields = [people(message.from()), people(message.to()), people(message.cc())];
    write_head(message.subject().unwrap_or(""), fields, message.date(), output.writer);
    let inner = envelope
        .as_ref()
        .map(|inner| MessageParser::default().parse(inner).ok_or(Error::damaged("eml")))
        .transpose()?;
    let (message, bytes) = (inner.as_ref().unwrap_or(&message), envelope.as_deref().unwrap_or(&bytes));

    // These are the HTML parts, and the plain ones that have no HTML alternative.
    for part in message.html_bodies() {
        match &part.body {
            PartType::Html(body) => html::read(&checked(body, part, bytes, source)?, output.writer, output.omitted)?,
            PartType::Text(body) => text::read(&checked(body, part, bytes, source)?, output.writer),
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
        let mut outer = attachments::inside(source, String::new(), Vec::new());
        // The mail parser has turned text into UTF-8, whatever the text itself declares.
        if part.is_text() {
            outer.encoding = Some("utf-8".to_owned());
        }
        attach(name, part.contents(), is_inline, &outer, output)?;
    }
    if message.parts.iter().any(|part| part.is_encoding_problem) {
        output.omitted.warn(words!(warning.message_damaged));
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
            text::decode(&attachments::inside(mail, String::new(), raw.to_vec()), html::declared(raw))
        }
        _ => Ok(body.to_owned()),
    }
}

pub(super) fn read_msg(bytes: &[u8], output: &mut Output) -> Result<(), Error> {
    let (message, messages) = compound::unpack(bytes, output.source)?;
    let message = Outlook::from_slice(message).map_err(|_| Error::damaged("msg"))?;
    let people = |list: &[Person]| listed(list.iter().map(|person| (&*person.name, &*person.email)));
    let fields = [people(std::slice::from_ref(&message.sender)), people(&message.to), people(&message.cc)];
    write_head(&message.subject, fields, DateTime::parse_rfc3339(&message.client_submit_time).as_ref(), output.writer);

    // The plain body has lost what was struck out or hidden, so it comes last.
    if let Some(body) = Some(message.html.clone()).filter(|body| !body.is_empty()).or_else(|| message.html_from_rtf()) {
        html::read(&body, output.writer, output.omitted)?;
    } else if message.rtf_decompressed().is_none_or(|body| office::rtf::read(&body, output).is_err()) {
        text::read(&message.body, output.writer);
    }
    for bytes in messages {
        attach("attached message.msg".to_owned(), &bytes, false, output.source, output)?;
    }
    for part in message.attachments.iter().filter(|part| !part.is_embedded_message()) {
        let names = [&part.long_file_name, &part.file_name, &part.display_name];
        let name = names.into_iter().find(|name| !name.is_empty()).map_or("attachment", |name| name);
        attach(name.to_owned(), &part.payload_bytes, !part.content_id.is_empty(), output.source, output)?;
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

fn write_head(subject: &str, [from, to, copied]: [String; 3], date: Option<&DateTime>, writer: &mut Writer) {
    let date = date.filter(|date| date.is_valid());
    writer.sent = Some(Sent { sender: crate::clean::line(&from), time: date.map(DateTime::to_timestamp) });
    writer.heading(subject);
    let date = date.map(|date| date.to_rfc3339().replace('T', " ")).unwrap_or_default();
    for (name, value) in [("From", from), ("To", to), ("Cc", copied), ("Date", date)] {
        if !value.is_empty() {
            writer.lines(&format!("{name}: {value}"));
        }
    }
    writer.end_block();
}

/// `outer` has the password and the encoding to read it with.
fn attach(name: String, bytes: &[u8], is_inline: bool, outer: &Source, output: &mut Output) -> Result<(), Error> {
    if is_inline && picture::has_signature(bytes) {
        picture::embedded(bytes, None, output.writer, output.omitted);
    // A signature holds nothing to ask about.
    } else if !name.ends_with(".p7s") && !bytes.starts_with(b"-----BEGIN PGP SIGNATURE") {
        attachments::attach(outer, name, Ok(bytes.to_vec()), output.depth, output.writer, output.omitted)?;
    }
    Ok(())
}
