//! Passphrases and keys come from a file or a hidden prompt, and never from an argument.

use std::io::{self, Read};
use std::path::Path;

use carrel_core::api::Secret;
use carrel_words::words;
use secrecy::ExposeSecret;
use zeroize::Zeroizing;

use crate::failure::{Failure, Result};

const MOST_BYTES: usize = 16 << 10;

/// A file's text without one trailing line end.
pub fn from_file(path: &Path) -> Result<Secret> {
    let read = || {
        let mut bytes = Zeroizing::new(Vec::with_capacity(MOST_BYTES + 1));
        std::fs::File::open(path)?.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > MOST_BYTES {
            return Err(io::Error::other(words!(command_line.secret_too_long)));
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let text = Zeroizing::new(text.into_owned());
        if malformed {
            return Err(io::Error::other(words!(command_line.secret_not_unicode)));
        }
        Ok(text.strip_suffix("\r\n").or(text.strip_suffix(['\n', '\r'])).unwrap_or(&text).into())
    };
    read().map_err(|cause| Failure::Secret { path: path.into(), cause })
}

/// From the file, or else asked for.
pub fn existing(file: Option<&Path>, what: &str) -> Result<Secret> {
    match file {
        Some(path) => from_file(path),
        None => rpassword::prompt_password(format!("{what}: "))
            .map(|text| Secret(text.into()))
            .map_err(|_| Failure::Invalid(words!(command_line.no_terminal))),
    }
}

/// From the file, or else asked for twice.
pub fn new(file: Option<&Path>) -> Result<Secret> {
    let passphrase = existing(file, "New passphrase")?;
    if file.is_none() && existing(None, "The same again")?.0.expose_secret() != passphrase.0.expose_secret() {
        return Err(Failure::Invalid(words!(command_line.passphrases_differ)));
    }
    Ok(passphrase)
}
