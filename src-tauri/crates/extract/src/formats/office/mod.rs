//! The formats of office suites, and EPUB.

pub(super) mod book;
pub(super) mod doc;
pub(super) mod docx;
mod drawings;
pub(super) mod model;
mod numbering;
pub(super) mod old_slides;
pub(super) mod open;
pub(super) mod package;
pub(super) mod rtf;
pub(super) mod slides;

use std::{mem, panic};

use office_crypto::DecryptError;

use super::kind::Kind;
use crate::{Error, Source};

/// Replaces an encrypted Office file with the file inside it, and tells what that is.
pub(super) fn unlock(source: &mut Source) -> Result<Kind, Error> {
    let password = source.password.as_deref().ok_or(Error::NeedsPassword)?;
    let bytes = mem::take(&mut source.bytes);
    source.bytes = match panic::catch_unwind(|| office_crypto::decrypt_from_bytes(bytes, password)) {
        // The library does not verify the password: a wrong one gives noise instead of a zip file.
        Ok(Ok(bytes)) if bytes.starts_with(b"PK\x03\x04") => bytes,
        Ok(Err(DecryptError::Unimplemented(_))) | Err(_) => return Err(Error::UnusablePassword),
        Ok(_) => return Err(Error::WrongPassword),
    };
    Kind::of(source)
}
