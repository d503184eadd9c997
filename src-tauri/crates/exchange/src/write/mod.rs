//! Writes a conversation in one of the formats, and holds what they share.

pub(crate) mod certificate;
mod docx;
mod docx_styles;
mod html;
mod markdown;
pub(crate) mod memo;
pub(crate) mod redline;
pub(crate) mod report;

pub use self::markdown::literal as as_markdown;
use std::io::{self, BufWriter, Write};

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use serde::Serialize;

use crate::{Citation, Conversation, Format, JSON_FORMAT, JSON_VERSION, Message, Role};

#[derive(Serialize)]
struct Json<'a> {
    format: &'static str,
    version: u64,
    conversations: [&'a Conversation; 1],
}

/// Writes every branch as JSON, or the current branch in another format.
pub fn write(format: Format, conversation: &Conversation, out: impl Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    match format {
        Format::Markdown => out.write_all(markdown::render(conversation).as_bytes())?,
        Format::Html => out.write_all(html::render(conversation).as_bytes())?,
        Format::Docx => out.write_all(&docx::render(conversation)?)?,
        Format::Json => {
            let json = Json { format: JSON_FORMAT, version: JSON_VERSION, conversations: [conversation] };
            serde_json::to_writer_pretty(&mut out, &json)?;
            out.write_all(b"\n")?;
        }
    }
    out.flush()
}

/// A few words that stand in a written conversation and in no other paper, and tell nothing of what was said. Empty if
/// it has none.
pub fn stamp(format: Format, conversation: &Conversation) -> String {
    match format {
        Format::Json => conversation.id.clone(),
        _ => conversation
            .current_branch()
            .into_iter()
            .find(|message| message.created_at.is_some())
            .map(heading)
            .unwrap_or_default(),
    }
}

fn speaker(message: &Message) -> &'static str {
    if message.role == Role::User { "You" } else { "Carrel" }
}

fn time(message: &Message) -> Option<String> {
    message.created_at.map(|time| time.strftime("%F %R UTC").to_string())
}

fn heading(message: &Message) -> String {
    time(message).map_or_else(|| speaker(message).to_owned(), |time| format!("{}, {time}", speaker(message)))
}

fn source_name(citation: &Citation) -> String {
    let page = citation.page.map(|page| format!(", page {page}")).unwrap_or_default();
    format!("{}{page}", one_line(&citation.name))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_safe_link(url: &str) -> bool {
    let starts_with = |start: &str| url.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start));
    ["http://", "https://", "mailto:"].into_iter().any(starts_with) && !url.contains(char::is_control)
}

/// Markdown's events, with nothing left that loads or runs: HTML is text, an image is its description, and a link
/// that does not lead to the web or to mail is its label.
fn inert_events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut links_kept = Vec::new();
    Parser::new_ext(markdown, options).filter_map(move |event| match event {
        // Models break the lines of a table's cell in this way.
        Event::InlineHtml(html) if matches!(&*html, "<br>" | "<br/>" | "<br />") => Some(Event::HardBreak),
        Event::Html(html) | Event::InlineHtml(html) => Some(Event::Text(html)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::CodeBlock)),
        Event::Start(Tag::Image { .. }) => Some(Event::Text("[Image: ".into())),
        Event::End(TagEnd::Image) => Some(Event::Text("]".into())),
        Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
            let dest_url = if link_type == LinkType::Email { format!("mailto:{dest_url}").into() } else { dest_url };
            let is_kept = is_safe_link(&dest_url);
            links_kept.push(is_kept);
            is_kept.then_some(Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, title, id }))
        }
        Event::End(TagEnd::Link) => links_kept.pop().unwrap_or_default().then_some(event),
        Event::TaskListMarker(is_done) => Some(Event::Text(if is_done { "☑ " } else { "☐ " }.into())),
        event => Some(event),
    })
}
