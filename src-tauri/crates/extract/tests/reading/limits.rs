//! Empty, cut-off, misnamed and oversized files, and parsers that fail.

use std::path::Path;
use std::time::Duration;

use carrel_extract::{Budget, Cause, Error, Input, Limit, MAX_FILE_BYTES, Parser, Source, extract, extract_within};

use crate::files::{docx, line, open_document, pdf, zip};
use crate::{attempt, parser, read, refusal, run, source};

const PARAGRAPH: &str = "<w:p><w:r><w:t>Terms</w:t></w:r></w:p>";

#[test]
fn a_file_without_text_is_never_a_success() {
    for (name, bytes) in [
        ("a.docx", &b""[..]),
        ("a.txt", b" \r\n\t"),
        ("a.csv", b",,\n,,\n"),
        ("a.html", b"<script>track()</script>"),
        ("a.pdf", &pdf(&[""])),
    ] {
        assert_eq!(refusal(name, bytes).code(), Cause::NoText, "{name}");
    }
}

#[test]
fn a_cut_off_file_is_refused_wherever_it_is_cut() {
    let pages = [line(72, 700, "First"), line(72, 700, "Second")];
    for (name, bytes) in [
        ("a.pdf", pdf(&[&pages[0], &pages[1]])),
        ("a.docx", docx(PARAGRAPH)),
        ("a.odt", open_document("text", "<text:p>Terms</text:p>")),
        ("a.rtf", br"{\rtf1\ansi {\b Terms} of the {\i lease}, in full.\par}".to_vec()),
    ] {
        assert!(attempt(&source(name, &bytes)).is_ok());
        for tenths in 1..10 {
            let error = refusal(name, &bytes[..bytes.len() * tenths / 10]);
            assert!(matches!(error, Error::Damaged { .. }), "{name} at {tenths}: {error}");
        }
    }
}

#[test]
fn a_misnamed_file_is_read_as_what_it_is_or_refused() {
    assert_eq!(read("a.docx", pdf(&[&line(72, 700, "Terms")])).format, "pdf");
    assert_eq!(read("a.txt", docx(PARAGRAPH)).format, "docx");
    assert_eq!(read("a.txt", "Such files begin with %PDF-1.7").format, "text");
    assert_eq!(read("a.txt", "BMW lease, signed in March").format, "text");
    assert_eq!(refusal("a.pdf", "<html>Please log in</html>").code(), Cause::Unreadable);
    assert_eq!(refusal("a.png", "a list of paths").code(), Cause::Unreadable);
    assert_eq!(read("a.zip", zip(&[("a.txt", "Terms")])).format, "zip");
    assert_eq!(refusal("a.mp3", b"ID3\0\0"), Error::Unsupported);
}

#[test]
fn each_limit_on_content_is_named() {
    let mut bomb = docx(PARAGRAPH);
    let entry = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[entry + 24..entry + 28].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    let deep = |tag: &str| format!("<{tag}>").repeat(100_000) + &format!("</{tag}>").repeat(100_000);
    let row = format!(
        r#"<table:table><table:table-row table:number-rows-repeated="4000000000"><table:table-cell><text:p>{}</text:p></table:table-cell></table:table-row></table:table>"#,
        "x".repeat(100_000)
    );
    for (name, bytes, limit) in [
        ("a.docx", bomb, Limit::Unpacked),
        ("a.docx", docx(&deep("w:p")), Limit::Nesting),
        ("a.ods", open_document("spreadsheet", &deep("table:table")), Limit::Nesting),
        ("a.ods", open_document("spreadsheet", &row), Limit::Text),
        ("a.html", deep("div").into_bytes(), Limit::Nesting),
        ("a.txt", vec![b'x'; 100_000_001], Limit::Text),
        ("a.pdf", pdf(&[""; 20_001]), Limit::Pages),
    ] {
        assert_eq!(refusal(name, bytes), Error::TooLarge(limit), "{name}");
    }
}

#[test]
fn an_oversized_file_is_refused_before_a_parser_starts() {
    let file = Source { bytes: vec![0; MAX_FILE_BYTES as usize + 1], ..Source::default() };
    assert_eq!(run(extract(Path::new("missing"), &file)), Err(Error::too_large()));
}

#[test]
fn a_parser_past_its_time_or_memory_is_stopped_and_says_which() {
    let file = source("a.csv", "Quay,900\n".repeat(2_000_000));
    let time = Duration::from_millis(1);
    let hurried = Budget { time, ..Budget::default() };
    assert_eq!(run(extract_within(parser(), &file, hurried)), Err(Error::TooLarge(Limit::Time(time))));
    let cramped = Budget { memory_bytes: 30_000_000, ..Budget::default() };
    assert_eq!(run(extract_within(parser(), &file, cramped)), Err(Error::TooLarge(Limit::Memory(30_000_000))));
}

#[test]
fn a_parser_that_is_missing_or_dies_gives_an_error() {
    let file = source("a.txt", "Terms");
    assert!(matches!(run(extract(Path::new("missing"), &file)), Err(Error::NotStarted { .. })));
    // The test harness rejects the parser's argument and exits without a reply.
    assert_eq!(run(extract(&std::env::current_exe().unwrap(), &file)), Err(Error::Crashed));
}

#[test]
fn one_process_reads_files_in_a_row_until_one_fails() {
    run(async {
        let shared = Parser::default();
        let read = async |program: &Path, text: &str| {
            let file = source("a.txt", text);
            let extracted = extract(program, Input { parser: Some(&shared), ..Input::from(&file) }).await;
            extracted.map(|extracted| extracted.pages[0].text.clone())
        };
        assert_eq!(read(parser(), "First").await.unwrap(), "First");
        let missing = Path::new("missing");
        assert_eq!(read(missing, "Second").await.unwrap(), "Second");
        assert_eq!(read(missing, " ").await.unwrap_err().code(), Cause::NoText);
        assert!(matches!(read(missing, "Third").await, Err(Error::NotStarted { .. })));
    });
}

#[cfg(unix)]
#[test]
fn dropping_the_future_kills_the_parser() {
    use tokio::io::AsyncReadExt;

    // The stand-in parser holds a named pipe open for as long as it lives.
    let folder = tempfile::tempdir().unwrap();
    let (program, pipe) = (folder.path().join("parser"), folder.path().join("parser.pipe"));
    // A shell writes it: a file that this process holds open while another test forks cannot run.
    let setup = r#"printf '#!/bin/sh\nexec sleep 600 3>"$0.pipe"' >parser && chmod +x parser && mkfifo parser.pipe"#;
    let made = std::process::Command::new("sh").args(["-c", setup]).current_dir(&folder).status();
    assert!(made.unwrap().success());
    run(async {
        let file = source("a.txt", "Terms");
        let mut held = tokio::select! {
            reply = extract(&program, &file) => panic!("the parser ended by itself: {reply:?}"),
            held = tokio::fs::File::open(&pipe) => held.unwrap(),
        };
        let closed = tokio::time::timeout(Duration::from_secs(60), held.read_u8()).await;
        assert_eq!(closed.unwrap().unwrap_err().kind(), std::io::ErrorKind::UnexpectedEof);
    });
}

#[test]
fn a_source_prints_none_of_its_secrets() {
    let file = Source { password: Some("marker".to_owned()), ..source("marker.txt", "marker") };
    assert_eq!(format!("{file:?}"), "Source { .. }");
}

#[test]
fn good_and_bad_files_read_side_by_side_each_end_in_text_or_a_cause_within_a_small_budget() {
    let good = pdf(&[&line(72, 700, "Terms")]);
    let files = [
        ("good.pdf", good.clone(), Ok("Terms")),
        ("cut.pdf", good[..good.len() / 2].to_vec(), Err(Cause::Unreadable)),
        ("good.docx", docx(PARAGRAPH), Ok("Terms")),
        ("empty.xlsx", Vec::new(), Err(Cause::NoText)),
        ("misnamed.xlsx", good, Ok("Terms")),
        ("login.pdf", b"<html>Please log in</html>".to_vec(), Err(Cause::Unreadable)),
        ("deep.html", "<div>".repeat(100_000).into_bytes(), Err(Cause::TooLarge)),
        ("legacy.txt", b"M\xfcller".to_vec(), Err(Cause::Encoding)),
        ("good.csv", b"Site;Terms\r\nQuay;900\r\n".to_vec(), Ok("Site | Terms")),
    ];
    let budget = Budget { time: Duration::from_secs(60), memory_bytes: 200_000_000 };
    std::thread::scope(|scope| {
        for (name, bytes, expected) in files {
            scope.spawn(move || match (run(extract_within(parser(), &source(name, bytes), budget)), expected) {
                (Ok(extracted), Ok(words)) => assert!(extracted.pages[0].text.contains(words), "{name}"),
                (Err(error @ Error::TooLarge(Limit::Time(_) | Limit::Memory(_))), _) => panic!("{name}: {error}"),
                (Err(error), Err(cause)) => {
                    assert!(error.code() == cause && error != Error::Crashed, "{name}: {error}")
                }
                (outcome, _) => panic!("{name}: {outcome:?}"),
            });
        }
    });
}
