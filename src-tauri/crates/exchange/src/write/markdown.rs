//! A conversation as Markdown, in which nothing that a person, document or model wrote can load or run anything.

use std::sync::LazyLock;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};
use regex::Regex;

use super::{heading, is_safe_link, one_line, source_name};
use crate::{Citation, Conversation};

pub(super) fn render(conversation: &Conversation) -> String {
    let mut blocks = vec![format!("# {}", literal(&one_line(&conversation.title)))];
    for message in conversation.current_branch() {
        blocks.push(format!("## {}", heading(message)));
        let keeps_formatting = message.is_markdown && is_inert(&message.text);
        blocks.push(if keeps_formatting { message.text.clone() } else { literal(&message.text) });
        blocks.extend(message.notices.iter().map(|notice| format!("*{}*", literal(&one_line(notice)))));
        if !message.citations.is_empty() {
            blocks.push("Sources:".into());
            blocks.push(message.citations.iter().map(source).collect::<Vec<_>>().join("\n"));
        }
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn source(citation: &Citation) -> String {
    let quote = match one_line(&citation.quote).as_str() {
        "" => String::new(),
        quote => format!(": “{}”", literal(quote)),
    };
    format!("- \\[{}\\] {}{quote}", citation.number, literal(&source_name(citation)))
}

/// Markdown that shows `text` as it stands.
pub fn literal(text: &str) -> String {
    static SPECIAL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\\`*_\[\]<>#|~&$]|^[-+=]").expect("a fixed pattern"));
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(\d+)([.)])").expect("a fixed pattern"));
    let line = |line: &str| NUMBERED.replace(&SPECIAL.replace_all(line.trim(), r"\$0"), r"$1\$2").into_owned();
    // A lone carriage return ends a line in Markdown too.
    text.replace("\r\n", "\n").split(['\n', '\r']).map(line).collect::<Vec<_>>().join("  \n")
}

/// Whether Markdown has no HTML, no image and no link that runs something, and leaves no block open that would
/// swallow what follows it.
fn is_inert(markdown: &str) -> bool {
    // ChatGPT's links to its own files, and links within the page, lead nowhere.
    let is_harmless = |url: &str| is_safe_link(url) || url.starts_with("sandbox:") || url.starts_with('#');
    let probed = format!("{markdown}\n\n<hr>");
    let parser = Parser::new_ext(&probed, Options::ENABLE_TABLES);
    // A definition serves the whole file, so another message can use it.
    let defines_harmless = parser.reference_definitions().iter().all(|(_, link)| is_harmless(&link.dest));
    let first_active = parser.into_offset_iter().find(|(event, _)| match event {
        Event::Start(Tag::Link { link_type: LinkType::Email, .. }) => false,
        Event::Start(Tag::Link { dest_url, .. }) => !is_harmless(dest_url),
        event => matches!(event, Event::Html(_) | Event::InlineHtml(_)),
    });
    defines_harmless && !markdown.contains("![") && first_active.is_some_and(|(_, place)| place.start > markdown.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: [&str; 6] = [
        "<script>alert(1)</script>",
        "a <img src=x onerror=alert(2)> b",
        "![x](http://127.0.0.1/pixel.png)",
        "![x]\n\n[x]: http://127.0.0.1/pixel.png",
        "```\nnever closed",
        "# big\r- item\n1. first\n===\n    *code* &amp; \\",
    ];

    #[test]
    fn literal_text_comes_back_as_the_same_words_and_nothing_else() {
        for text in HOSTILE {
            let mut shown = String::new();
            for event in Parser::new_ext(&literal(text), Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
                match event {
                    Event::Text(words) => shown += &words,
                    Event::HardBreak | Event::Start(Tag::Paragraph) | Event::End(_) => shown += " ",
                    other => panic!("{text:?} gave {other:?}"),
                }
            }
            assert!(shown.split_whitespace().eq(text.split_whitespace()), "{shown:?}");
        }
    }

    #[test]
    fn only_harmless_markdown_keeps_its_formatting() {
        assert!(is_inert("**Bold** [1]\n\n```html\n<b>code</b>\n```\n\n| a |\n|---|\n| `<b>` |"));
        assert!(HOSTILE[..5].iter().all(|text| !is_inert(text)));
        assert!(is_inert("[The act](https://example.org/act)"));
        assert!(!is_inert("[x](javascript:alert(1))") && !is_inert("[1]: javascript:alert(1)"));
    }
}
