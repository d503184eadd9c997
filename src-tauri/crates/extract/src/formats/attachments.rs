//! Files inside files: a message's attachments, and the members of an archive or a portfolio.

use carrel_words::words;

use super::Omissions;
use crate::writer::Writer;
use crate::{Error, Source};

/// The password and the encoding that the user gave for a file serve what it holds too.
pub(super) fn inside(outer: &Source, name: String, bytes: &[u8]) -> Source {
    Source { name, bytes: bytes.to_vec(), password: outer.password.clone(), encoding: outer.encoding.clone() }
}

/// Reads a file inside one that is `depth` deep. If it cannot be read, that costs a warning and not the outer file.
pub(super) fn attach(attachment: Source, depth: usize, writer: &mut Writer, omitted: &mut Omissions) {
    let name = attachment.name.clone();
    match super::read(attachment, depth + 1) {
        Ok(extracted) => {
            for warning in &extracted.warnings {
                omitted.warn(words!(warning.in_attachment, name = &name, warning));
            }
            writer.attach(&name, extracted);
        }
        Err(Error::NoText) => {}
        Err(error) => omitted.warn(words!(warning.attachment_unread, name, cause = error.words())),
    }
}
