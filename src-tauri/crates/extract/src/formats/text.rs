//! Plain text: bytes to characters, and hard-wrapped lines back to paragraphs.

use encoding_rs::{Encoding, UTF_8};

use crate::limits::MAX_TEXT_BYTES;
use crate::writer::Writer;
use crate::{Error, Limit, Source, clean};

/// The widths at which editors and mail programs wrap prose.
const WRAP_WIDTHS: std::ops::RangeInclusive<usize> = 30..=130;

/// The file's text with `\n` line ends: by its byte order mark, else in the encoding that the user
/// chose, else in the one that it declares, else as UTF-8. Nothing is guessed.
pub(super) fn decode(source: &Source, declared: Option<&'static Encoding>) -> Result<String, Error> {
    if source.bytes.len() > MAX_TEXT_BYTES {
        return Err(Error::TooLarge(Limit::Text));
    }
    let encoding = match &source.encoding {
        Some(label) => Encoding::for_label(label.as_bytes()).ok_or(Error::UnknownEncoding)?,
        None => declared.unwrap_or(UTF_8),
    };
    let (text, encoding, malformed) = encoding.decode(&source.bytes);
    // UTF-16 without its mark is often valid UTF-8, with a zero beside each letter.
    if malformed || text.trim_end_matches('\0').matches('\0').count() * 10 > text.len() {
        return Err(Error::Encoding { encoding: encoding.name().to_owned() });
    }
    Ok(text.replace("\r\n", "\n").replace(['\r', '\u{c}'], "\n"))
}

/// The encoding that the head of an HTML, XML or source file names, as in `charset="latin1"`.
pub(super) fn declared(bytes: &[u8], key: &str) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).to_ascii_lowercase();
    head.split(key).skip(1).find_map(|rest| {
        let value = rest.trim_start().strip_prefix(['=', ':'])?.trim_start_matches([' ', '"', '\'']);
        let label = value.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)).next()?;
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding)
    })
}

/// The encoding in an XML declaration or a `coding:` comment, which stand in the first two lines.
pub(super) fn declared_by_source(bytes: &[u8]) -> Option<&'static Encoding> {
    let lines = bytes.split(|&byte| byte == b'\n').take(2);
    let mut declarations = lines.filter(|line| line.starts_with(b"#") || line.starts_with(b"<?xml"));
    declarations.find_map(|line| declared(line, "coding"))
}

pub(super) fn read(text: &str, writer: &mut Writer) {
    let lines: Vec<String> = text.lines().map(clean::line).collect();
    for block in lines.split(String::is_empty) {
        writer.paragraph(&unwrapped(block));
    }
}

/// Joins the lines that broke for lack of room. Addresses, lists and verse keep theirs.
fn unwrapped(lines: &[String]) -> String {
    let length = |text: &str| text.chars().count();
    // Not the longest line, which may have been added to since the text was wrapped.
    let mut lengths: Vec<usize> = lines.iter().map(|line| length(line)).collect();
    lengths.sort_unstable();
    let width = lengths.get(lengths.len() * 2 / 3).copied().unwrap_or(0);
    let runs_on = |pair: &[String]| {
        let small = pair[1].starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase());
        small && !clean::ends_sentence(&pair[0]) || pair[0].ends_with(',')
    };
    let wrapped = WRAP_WIDTHS.contains(&width) && lines.windows(2).any(runs_on);
    let mut text = lines.first().cloned().unwrap_or_default();
    for pair in lines.windows(2) {
        let word = pair[1].split(' ').next().unwrap_or_default();
        let full = (length(&pair[0]) + 1 + length(word)) * 10 > width * 9;
        let is_aside = pair[1].starts_with('(') && !clean::leads_to_item(&pair[0]);
        if wrapped && full && (is_aside || !clean::opens_list_item(&pair[1])) {
            clean::unwrap_onto(&mut text, &pair[1]);
        } else {
            text.push('\n');
            text.push_str(&pair[1]);
        }
    }
    text
}
