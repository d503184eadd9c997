//! Markdown as it reads once rendered: no marks, no link targets.

use std::mem;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::html;
use crate::inline::{Format, Unseen};
use crate::writer::{Look, Writer};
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
    let (mut format, mut unseen) = (Format::default(), Unseen::default());
    for event in Parser::new_ext(source, options) {
        let wrapped = mem::replace(&mut after_soft_break, event == Event::SoftBreak);
        match event {
            Event::Text(part) if wrapped && format.is_seen() && part.starts_with(clean::is_unspaced) => {
                text.pop();
                clean::unwrap_onto(&mut text, &part);
            }
            Event::Text(part) | Event::Code(part) => format.write(&part, &mut text, &mut unseen),
            Event::Html(part) => text.push_str(&part),
            Event::Start(Tag::Strikethrough) => format.struck = true,
            Event::End(TagEnd::Strikethrough) => format.struck = false,
            Event::SoftBreak => text.push(' '),
            Event::HardBreak => text.push('\n'),
            Event::InlineHtml(tag) => {
                match tag.to_ascii_lowercase().split(['<', '/', '>', ' ']).find(|name| !name.is_empty()) {
                    Some("br") => text.push('\n'),
                    Some("s" | "del" | "strike") => format.struck = !tag.starts_with("</"),
                    Some("sup") => format.raised = !tag.starts_with("</"),
                    _ => {}
                }
            }
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::TableCell) => format = Format::default(),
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
            Event::End(TagEnd::Heading(level)) => writer.styled(&mem::take(&mut text), &Look::heading(level as u8)),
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
    omitted.unseen(unseen);
    Ok(())
}
