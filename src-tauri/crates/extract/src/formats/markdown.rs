//! Markdown as it reads once rendered: no marks, no link targets.

use std::mem;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::html;
use crate::writer::Writer;
use crate::{Error, clean};

pub(super) fn read(source: &str, writer: &mut Writer, omitted: &mut super::Omissions) -> Result<(), Error> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut text = String::new();
    let mut after_soft_break = false;
    let mut lists: Vec<Option<u64>> = Vec::new();
    let mut rows: Vec<Vec<String>> = Vec::new();
    for event in Parser::new_ext(source, options) {
        let wrapped = mem::replace(&mut after_soft_break, event == Event::SoftBreak);
        match event {
            Event::Text(part) if wrapped && part.starts_with(clean::is_unspaced) => {
                text.pop();
                clean::unwrap_onto(&mut text, &part);
            }
            Event::Text(part) | Event::Code(part) | Event::Html(part) => text.push_str(&part),
            Event::SoftBreak => text.push(' '),
            Event::HardBreak => text.push('\n'),
            Event::InlineHtml(tag) if tag.to_ascii_lowercase().starts_with("<br") => text.push('\n'),
            Event::TaskListMarker(done) => text.push_str(if done { "☑ " } else { "☐ " }),
            Event::FootnoteReference(label) => text.push_str(&format!("[{label}]")),
            Event::Start(Tag::FootnoteDefinition(label)) => text = format!("[{label}] "),
            Event::End(TagEnd::HtmlBlock) => html::read(&mem::take(&mut text), writer, omitted)?,
            Event::Start(Tag::List(first)) => {
                writer.lines(&mem::take(&mut text));
                lists.push(first);
            }
            Event::Start(Tag::Item) => match lists.last_mut() {
                Some(Some(number)) => {
                    text = format!("{number}. ");
                    *number += 1;
                }
                _ => text = "• ".to_owned(),
            },
            Event::End(TagEnd::List(_)) => {
                lists.pop();
                if lists.is_empty() {
                    writer.end_block();
                }
            }
            Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::Table(_)) => writer.lines(&mem::take(&mut text)),
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                if let Some(row) = rows.last_mut() {
                    row.push(mem::take(&mut text));
                }
            }
            Event::End(TagEnd::Table) => writer.table(&mem::take(&mut rows)),
            Event::End(TagEnd::Heading(_)) => writer.heading(&mem::take(&mut text)),
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => {
                writer.preformatted(&mem::take(&mut text));
            }
            Event::End(TagEnd::Paragraph) if lists.is_empty() => {
                writer.paragraph(&mem::take(&mut text));
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item) => writer.lines(&mem::take(&mut text)),
            _ => {}
        }
    }
    Ok(())
}
