use std::io::{Cursor, Read};

use carrel_exchange::{Archive, Citation, Conversation, Format, Message, Role, Source, Span};
use zip::ZipArchive;

use crate::{read_bytes, read_one};

const HOSTILE: &str = "<script>a()</script>\n\n<img src=x onerror=b()>\n\n![pixel](https://example.org/p.png) \
                       [run](JavaScript:c()) [act](https://example.org/?a=1&b=\"2)";

/// A question with a withheld answer, a retry that is current, and a retry that is not.
fn conversation(text: &str) -> Conversation {
    let created_at = Some("2026-03-04T05:06:07.089Z".parse().unwrap());
    let answer =
        Message { parent: Some(0), role: Role::Assistant, created_at, is_markdown: true, ..Message::default() };
    let (name, quote) = ("lease.pdf".into(), "on the\nfirst".into());
    let current = Message {
        text: text.into(),
        reasoning: "private thoughts".into(),
        citations: vec![Citation { number: 1, document_id: Some("d".into()), name, page: Some(4), quote }],
        markers: vec![Span { start: 1, end: 3 }],
        unverified: vec![Span { start: 0, end: 1 }],
        grounding: Some("grounded".into()),
        ending: Some("stopped".into()),
        notices: vec!["It was cut short.".into()],
        ..answer.clone()
    };
    let messages = vec![
        Message { text: "Is *rent* <due>?".into(), created_at, ..Message::default() },
        Message { withheld: true, ..answer.clone() },
        current,
        Message { text: "abandoned".into(), ..answer },
    ];
    Conversation { id: "c".into(), title: "Rent".into(), created_at, updated_at: None, head: Some(2), messages }
}

fn written(format: Format, conversation: &Conversation) -> Vec<u8> {
    let mut bytes = Vec::new();
    carrel_exchange::write(format, conversation, &mut bytes).unwrap();
    bytes
}

fn text(format: Format, conversation: &Conversation) -> String {
    let bytes = written(format, conversation);
    if format == Format::Docx { part(&bytes, "word/document.xml") } else { String::from_utf8(bytes).unwrap() }
}

fn part(zip: &[u8], name: &str) -> String {
    let mut text = String::new();
    ZipArchive::new(Cursor::new(zip)).unwrap().by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

#[test]
fn json_reads_back_equal() {
    let original = conversation(" Due [1]\0\r\n😀 ");
    assert_eq!(read_one(Source::Carrel, text(Format::Json, &original)), original);
}

#[test]
fn markdown_shows_the_current_branch_with_its_sources() {
    let expected = "# Rent\n\n## You, 2026-03-04 05:06 UTC\n\nIs \\*rent\\* \\<due\\>?\n\n\
                    ## Carrel, 2026-03-04 05:06 UTC\n\n**Yes** [1]\n\n*It was cut short.*\n\n\
                    Sources:\n\n- \\[1\\] lease.pdf, page 4: “on the first”\n";
    assert_eq!(text(Format::Markdown, &conversation("**Yes** [1]")), expected);
}

#[test]
fn html_and_docx_show_the_current_branch_with_its_sources() {
    for format in [Format::Html, Format::Docx] {
        let text = text(format, &conversation("Monthly"));
        let shown =
            ["05:06 UTC", "Is *rent* &lt;due&gt;?", "Monthly", "cut short", "lease.pdf, page 4", "on the first"];
        assert!(shown.iter().all(|words| text.contains(words)), "{text}");
        assert!(!text.contains("abandoned") && !text.contains("private thoughts"));
    }
}

#[test]
fn nothing_that_anyone_wrote_loads_or_runs_in_html() {
    let mut hostile = conversation(HOSTILE);
    let answer = &mut hostile.messages[2];
    let citation = &mut answer.citations[0];
    for text in [&mut hostile.title, &mut answer.notices[0], &mut citation.name, &mut citation.quote] {
        *text = format!("</title>{HOSTILE}");
    }
    hostile.messages[0].text = HOSTILE.into();
    let html = text(Format::Html, &hostile);
    assert_eq!(html.matches("&lt;script&gt;a()").count(), 7);
    assert!(!html.contains("<script") && !html.contains("<img") && html.contains("default-src 'none'"));
    let links: Vec<_> = html.split("<a href=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert_eq!(links, ["https://example.org/?a=1&amp;b=%222"]);
}

#[test]
fn docx_has_real_structure_and_only_links_to_the_web() {
    let markdown =
        "# Terms\n\n3. **bold**\n   - *inner*\n\n| a |\n|--:|\n| `b` |\n\n```\nx\u{1b}\u{ffff}y\n```\n\nשלום";
    let docx = written(Format::Docx, &conversation(&format!("{markdown}\n\n{HOSTILE}")));
    let body = part(&docx, "word/document.xml");
    let structure = ["\"Heading2\"", "<w:ilvl w:val=\"1\"", "<w:b ", "<w:i ", "<w:tbl>", "\"Code\"", ">xy<", "<w:bidi"];
    for mark in structure {
        assert!(body.contains(mark), "{mark} is not in {body}");
    }
    assert!(part(&docx, "word/numbering.xml").contains("<w:start w:val=\"3\""));
    let links = part(&docx, "word/_rels/document.xml.rels");
    assert_eq!(links.matches("\"External\"").count(), 1);
    assert!(links.contains("https://example.org/?a=1&amp;b=&quot;2"), "{links}");
}

#[test]
fn no_file_of_an_archive_replaces_another_or_leaves_its_folder() {
    let mut archive = Archive::new(Cursor::new(Vec::new()));
    let files: [(&[&str], &str, &str); 9] = [
        (&["d"], "a.txt", "d/a.txt"),
        (&["d"], "A (2).txt", "d/A (2).txt"),
        (&["d"], "A.TXT", "d/A (3).TXT"),
        (&["D"], "a.txt", "D (2)/a.txt"),
        (&[], "d", "d (3)"),
        (&["d", "a.txt"], "b", "d/a (4).txt/b"),
        (&[], "é", "é"),
        (&[], "e\u{301}", "e\u{301} (2)"),
        (&["..", "aux"], "../x", "Untitled/_aux/Untitled. x"),
    ];
    for (folders, name, path) in files {
        archive.add_file(folders, name, path.as_bytes()).unwrap();
    }
    let zip = archive.finish().unwrap().into_inner();
    for (_, _, path) in files {
        assert_eq!(part(&zip, path), path);
    }
}

#[test]
fn an_archive_reads_back_without_its_documents() {
    let titles = ["thread", "file-1", "conversations", "conversations"];
    let conversations = titles.map(|title| Conversation { title: title.into(), ..conversation("Due") });
    let mut archive = Archive::new(Cursor::new(Vec::new()));
    for conversation in &conversations {
        archive.add_conversation(Format::Json, conversation).unwrap();
    }
    archive.add_file(&["documents"], "old.json", &written(Format::Json, &conversation("A document"))).unwrap();
    let found = read_bytes(archive.finish().unwrap().into_inner()).unwrap();
    assert_eq!(found.len(), 4);
    assert!(conversations.into_iter().all(|conversation| found.contains(&(Source::Carrel, conversation))));
}
