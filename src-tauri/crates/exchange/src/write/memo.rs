//! A note as a Word document, with its references as footnotes.

use std::io;

use super::docx::{FOOTNOTE, Writer};
use super::one_line;
use crate::Span;

/// A note, as far as its member may read it.
#[derive(Clone, Debug, Default)]
pub struct Memo {
    /// Plain text.
    pub title: String,
    /// In order.
    pub blocks: Vec<Block>,
}

/// A part of a memo.
#[derive(Clone, Debug)]
pub enum Block {
    /// Plain text.
    Heading(String),
    /// Plain text, with a blank line between paragraphs.
    Text(String),
    /// What came from documents.
    Pinned(Pinned),
}

/// An answer, a cell or a quote.
#[derive(Clone, Debug, Default)]
pub struct Pinned {
    /// What was asked. It may be empty.
    pub question: String,
    /// Markdown. It may be empty.
    pub text: String,
    /// Where `text` refers to a source, as `[1]` does. Each becomes a footnote.
    pub markers: Vec<Span>,
    /// What no passage backs.
    pub unverified: Vec<Span>,
    /// Those that no marker refers to are quoted after the text.
    pub references: Vec<Reference>,
    /// What a reader must know besides.
    pub notices: Vec<String>,
}

/// A quote, and where it stands.
#[derive(Clone, Debug)]
pub struct Reference {
    /// That of its markers.
    pub number: u32,
    /// The document, the clause and the page.
    pub source: String,
    /// The document's words.
    pub quote: String,
}

fn clean(text: &str) -> String {
    text.replace(FOOTNOTE, "")
}

impl Memo {
    /// The bytes of a Word file.
    pub fn to_docx(&self) -> io::Result<Vec<u8>> {
        let mut writer = Writer::titled(&self.title);
        for block in &self.blocks {
            match block {
                Block::Heading(text) => writer.plain("Heading2", &one_line(text)),
                Block::Text(text) => writer.paragraphs("BodyText", text),
                Block::Pinned(pinned) => pinned.write(&mut writer),
            }
        }
        writer.finish()
    }

    /// All its words, in pieces.
    pub fn texts(&self) -> Vec<&str> {
        fn of(block: &Block) -> Vec<&str> {
            match block {
                Block::Heading(text) | Block::Text(text) => vec![text],
                Block::Pinned(Pinned { question, text, references, .. }) => [question, text]
                    .into_iter()
                    .chain(references.iter().map(|one| &one.quote))
                    .map(String::as_str)
                    .collect(),
            }
        }
        self.blocks.iter().flat_map(of).collect()
    }
}

impl Pinned {
    fn write(&self, writer: &mut Writer) {
        if !self.question.is_empty() {
            writer.plain("Heading4", &one_line(&self.question));
        }
        let units = Vec::from_iter(self.text.encode_utf16());
        let part = |start: u32, end: u32| {
            clean(&String::from_utf16_lossy(units.get(start as usize..end as usize).unwrap_or_default()))
        };
        let ends = self.unverified.iter().map(|span| Span { start: span.end, end: span.end });
        let mut spans = Vec::from_iter(ends.chain(self.markers.iter().copied()));
        spans.sort_by_key(|span| (span.start, span.end));
        let (mut text, mut done, mut unmarked) = (String::new(), 0, Vec::from_iter(&self.references));
        for Span { start, end } in spans {
            text += &part(std::mem::replace(&mut done, end), start);
            let marker = part(start, end);
            match self.references.iter().find(|one| marker == format!("[{}]", one.number)) {
                Some(Reference { number, source, quote }) => {
                    unmarked.retain(|other| other.number != *number);
                    writer.footnotes.push_back(format!("{source}: “{}”", one_line(quote)));
                    text.push(FOOTNOTE);
                }
                None if marker.is_empty() => text += r" **\[unverified\]**",
                None => text += &marker,
            }
        }
        writer.markdown(&(text + &part(done, units.len() as u32)));
        writer.footnotes.clear();
        self.notices.iter().for_each(|notice| writer.plain("Notice", notice));
        for Reference { source, quote, .. } in unmarked {
            writer.footnotes.push_back(format!("{source}."));
            writer.paragraphs("Quote", &format!("“{}”{FOOTNOTE}", one_line(&clean(quote))));
        }
    }
}
