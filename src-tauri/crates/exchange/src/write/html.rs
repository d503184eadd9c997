//! A conversation as one page that loads nothing and runs nothing.

use pulldown_cmark::html::push_html;
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

use super::{inert_events, one_line, source_name, speaker, time};
use crate::{Citation, Conversation, Message, Role};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const STYLE: &str = include_str!("page.css");

pub(super) fn render(conversation: &Conversation) -> String {
    let messages: String = conversation.current_branch().into_iter().map(message).collect();
    page(&conversation.title, &messages)
}

/// `title` is text, and `body` is HTML.
pub(super) fn page(title: &str, body: &str) -> String {
    let title = escaped(&one_line(title));
    format!(
        r#"<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<h1 dir="auto">{title}</h1>
{body}</body>
</html>
"#
    )
}

fn message(message: &Message) -> String {
    let class = if message.role == Role::User { "question" } else { "answer" };
    let time = time(message).map(|time| format!(" <span>{time}</span>")).unwrap_or_default();
    let mut html = format!("<article class=\"{class}\">\n<h2>{}{time}</h2>\n", speaker(message));
    if message.is_markdown {
        push_html(&mut html, inert_events(&message.text).map(placed));
    } else if !message.text.is_empty() {
        html += &format!("<p class=\"plain\" dir=\"auto\">{}</p>\n", escaped(&message.text));
    }
    for notice in &message.notices {
        html += &format!("<p class=\"notice\" dir=\"auto\">{}</p>\n", escaped(notice));
    }
    if !message.citations.is_empty() {
        let sources: String = message.citations.iter().map(source).collect();
        html += &format!("<section class=\"sources\">\n<h3>Sources</h3>\n{sources}</section>\n");
    }
    html + "</article>\n"
}

fn source(citation: &Citation) -> String {
    let quote = match one_line(&citation.quote).as_str() {
        "" => String::new(),
        quote => format!("<br><q dir=\"auto\">{}</q>", escaped(quote)),
    };
    format!("<p><b>[{}]</b> <bdi>{}</bdi>{quote}</p>\n", citation.number, escaped(&source_name(citation)))
}

/// Gives each block its own direction, and puts an answer's headings below those of the page.
fn placed(event: Event) -> Event {
    let lowered = |level: HeadingLevel| (level as usize + 2).min(6);
    let html = match event {
        Event::Start(Tag::Paragraph) => "<p dir=\"auto\">".to_owned(),
        Event::Start(Tag::List(None)) => "<ul dir=\"auto\">\n".to_owned(),
        Event::Start(Tag::List(Some(start))) => format!("<ol dir=\"auto\" start=\"{start}\">\n"),
        Event::Start(Tag::Heading { level, .. }) => format!("<h{} dir=\"auto\">", lowered(level)),
        Event::End(TagEnd::Heading(level)) => format!("</h{}>\n", lowered(level)),
        event => return event,
    };
    Event::Html(html.into())
}

/// For the content of an element, not for an attribute.
pub(super) fn escaped(text: &str) -> String {
    let mut html = String::new();
    push_html(&mut html, [Event::Text(text.into())].into_iter());
    html
}
