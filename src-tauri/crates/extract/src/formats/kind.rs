//! Tells what a file is: by its content where the format has a signature, else by its name.

use std::io::Cursor;
use std::path::Path;

use anydoc::Format;

use super::mail::{signed, tnef};
use super::office::package::Package;
use super::picture;
use crate::{Error, Source};

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

/// Source code, settings and logs, whose lines are kept as they are.
const CODE: &str = "asm bash bat bib c cc cfg clj cmake cmd conf cpp cs css cxx dart diff el erl ex \
    exs f90 fs go gradle graphql groovy h hpp hs ini java jl js json jsonl jsx kt kts less lisp log \
    lua m mjs ml mm ndjson patch php pl properties proto ps1 py r rb rs sass scala scss sh sql srt \
    svelte swift tex tf toml ts tsx vb vtt vue xml yaml yml zig zsh";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Pdf,
    Image,
    Text,
    Code,
    Markdown,
    Html,
    Csv,
    Tsv,
    Xlsx,
    Xls,
    Ods,
    Pptx,
    Odp,
    Ppt,
    Xlsb,
    Docx,
    Doc,
    Odt,
    Rtf,
    Epub,
    Eml,
    Msg,
    Tnef,
    Mbox,
    Zip,
    /// Another file in a signature's envelope.
    Signed,
    /// A DOCX, XLSX or PPTX file under a password.
    LockedOffice,
}

impl Kind {
    pub fn of(source: &Source) -> Result<Self, Error> {
        let extension = extension(&source.name);
        match by_signature(&source.bytes, &extension)? {
            Some(kind) => Ok(kind),
            None => by_name(&source.bytes, &extension),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Pdf => "pdf",
            Self::Image => "image",
            Self::Text => "text",
            Self::Code => "code",
            Self::Markdown => "markdown",
            Self::Html => "html",
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Xlsx => "xlsx",
            Self::Xls => "xls",
            Self::Ods => "ods",
            Self::Pptx => "pptx",
            Self::Odp => "odp",
            Self::Ppt => "ppt",
            Self::Xlsb => "xlsb",
            Self::Docx | Self::LockedOffice => "docx",
            Self::Doc => "doc",
            Self::Odt => "odt",
            Self::Rtf => "rtf",
            Self::Epub => "epub",
            Self::Tnef => "tnef",
            Self::Mbox => "mbox",
            Self::Zip => "zip",
            Self::Signed => "p7m",
            Self::Eml => "eml",
            Self::Msg => "msg",
        }
    }
}

fn extension(name: &str) -> String {
    Path::new(name.trim()).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Refuses a file whose name and first kilobyte show that it is of no format that Carrel reads. It parses nothing.
pub fn check_start(name: &str, start: &[u8]) -> Result<(), Error> {
    let signatures = [ZIP, COMPOUND_FILE, tnef::SIGNATURE, b"%PDF-", b"{\\rtf"];
    let has_signature = signatures.iter().any(|signature| start.trim_ascii_start().starts_with(signature))
        || picture::has_signature(start)
        || signed::has_signature(start);
    match by_name(start, &extension(name)) {
        Err(Error::Unsupported) if !has_signature && !start.is_empty() => Err(Error::Unsupported),
        _ => Ok(()),
    }
}

fn by_signature(bytes: &[u8], extension: &str) -> Result<Option<Kind>, Error> {
    let mut binary_workbook = false;
    if bytes.starts_with(ZIP) {
        let Some(mut package) = Package::open(bytes, extension).map(Some).or_else(|error| match error {
            Error::Damaged { .. } => Ok(None),
            other => Err(other),
        })?
        else {
            return Ok(None);
        };
        package.check_not_encrypted()?;
        binary_workbook = package.has("xl/workbook.bin");
    } else if bytes.starts_with(COMPOUND_FILE) {
        let file = cfb::CompoundFile::open(Cursor::new(bytes));
        let has = |stream| file.as_ref().is_ok_and(|file| file.exists(stream));
        if has("/EncryptedPackage") {
            return Ok(Some(Kind::LockedOffice));
        } else if has("/__properties_version1.0") {
            return Ok(Some(Kind::Msg));
        }
    } else if picture::has_signature(bytes) {
        return Ok(Some(Kind::Image));
    } else if bytes.starts_with(tnef::SIGNATURE) {
        return Ok(Some(Kind::Tnef));
    } else if signed::has_signature(bytes) {
        return Ok(Some(Kind::Signed));
    }
    Ok(Format::from_bytes(bytes).and_then(|format| match format {
        // The signature may follow other bytes, but then the file could be a text that quotes it.
        Format::Pdf => (extension == "pdf" || bytes.trim_ascii_start().starts_with(b"%PDF-")).then_some(Kind::Pdf),
        Format::Excel if !bytes.starts_with(ZIP) => Some(Kind::Xls),
        Format::Excel if !binary_workbook => Some(Kind::Xlsx),
        Format::Ods => Some(Kind::Ods),
        Format::Odp => Some(Kind::Odp),
        Format::Pptx => Some(Kind::Pptx),
        Format::Excel => Some(Kind::Xlsb),
        Format::Docx => Some(Kind::Docx),
        Format::Doc => Some(Kind::Doc),
        Format::Odt => Some(Kind::Odt),
        Format::Rtf => Some(Kind::Rtf),
        Format::Epub => Some(Kind::Epub),
        Format::Ppt => Some(Kind::Ppt),
        _ => None,
    }))
}

fn by_name(bytes: &[u8], extension: &str) -> Result<Kind, Error> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]).to_ascii_lowercase();
    let head = head.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']);
    let is_html = head.starts_with('<') && (head.contains("<html") || head.contains("<table"));
    let is_binary = head.contains('\0');
    let is_container = bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE);
    Ok(match extension {
        "pdf" | "docx" | "docm" | "dotx" | "odt" | "epub" | "rtf" | "xlsx" | "xlsm" | "xlsb" | "ods" | "pptx"
        | "pptm" | "ppsx" | "ppt" | "odp" | "msg" | "png" | "jpg" | "jpeg" | "tif" | "tiff" | "gif" | "bmp"
        | "webp" => return Err(Error::damaged(extension)),
        // Web applications export HTML, mail and tab-separated text under these two names.
        "doc" | "xls" if is_html => Kind::Html,
        "doc" if head.contains("mime-version:") => Kind::Eml,
        "xls" if !is_container && head.contains('\t') && !head.starts_with('<') => Kind::Tsv,
        "doc" | "xls" => return Err(Error::damaged(extension)),
        "zip" if bytes.starts_with(ZIP) => Kind::Zip,
        "zip" => return Err(Error::damaged(extension)),
        _ if is_container => return Err(Error::Unsupported),
        "txt" | "text" | "rst" | "adoc" | "org" => Kind::Text,
        "mbox" | "mbx" => Kind::Mbox,
        // Mail programs keep their folders without an extension.
        "" if head.starts_with("from ") && head.contains("\nfrom:") => Kind::Mbox,
        "" if !is_binary => Kind::Text,
        "md" | "markdown" | "mdx" => Kind::Markdown,
        "html" | "htm" | "xhtml" => Kind::Html,
        "csv" => Kind::Csv,
        "tsv" | "tab" => Kind::Tsv,
        "eml" | "mht" | "mhtml" | "p7m" => Kind::Eml,
        _ if CODE.split(' ').any(|known| known == extension) => Kind::Code,
        _ => return Err(Error::Unsupported),
    })
}
