//! Text documents, books and presentations.

use carrel_extract::{Cause, Error};

use crate::files::{compound, docx, links, office_xml, open_document, run, zip};
use crate::{passage_with, read, refusal, text};

#[test]
fn a_word_file_is_read_with_its_changes_accepted_and_with_notes_boxes_and_header() {
    let row = |a, b| format!("<w:tr><w:tc><w:p>{}</w:p></w:tc><w:tc><w:p>{}</w:p></w:tc></w:tr>", run(a), run(b));
    let body = format!(
        r#"<w:p>{}<w:del><w:r><w:delText>800</w:delText></w:r></w:del><w:ins>{}</w:ins><w:r><w:footnoteReference w:id="2"/></w:r></w:p><w:p><w:r><w:pict><w:txbxContent><w:p>{}</w:p></w:txbxContent></w:pict></w:r></w:p><w:tbl>{}{}</w:tbl>"#,
        run("The rent is "),
        run("900."),
        run("Boxed"),
        row("Site", "Rent"),
        row("Quay", "900"),
    );
    assert_eq!(
        text("lease.docx", docx(&body)),
        "The rent is 900.[1]\n\nBoxed\n\nSite | Rent\nQuay | 900\n\n[1] Net of tax.\n\nHarbour Ltd"
    );
}

#[test]
fn unbreakable_hyphens_and_words_under_a_reading_aid_are_kept() {
    let ruby = "<w:ruby><w:rt><w:r><w:t>とうきょう</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>東京</w:t></w:r></w:rubyBase></w:ruby>";
    let body = format!("<w:p><w:r><w:t>sub</w:t><w:noBreakHyphen/><w:t>let</w:t><w:tab/>{ruby}</w:r></w:p>");
    assert!(text("lease.docx", docx(&body)).starts_with("sub-let 東京\n"));
}

#[test]
fn an_encrypted_office_file_asks_for_its_password() {
    let file = compound(&[("EncryptionInfo", b"info"), ("EncryptedPackage", b"package")]);
    assert_eq!(refusal("lease.docx", file), Error::NeedsPassword);
}

#[test]
fn opendocument_text_and_rich_text_are_read() {
    let odt = open_document("text", r#"<text:h text:outline-level="1">Terms</text:h><text:p>Café rent</text:p>"#);
    assert_eq!(text("lease.odt", odt), "Terms\n\nCafé rent");
    assert_eq!(text("lease.doc", r"{\rtf1\ansi\ansicpg1252 Terms\par Caf\'e9 {\b rent}\par}"), "Terms\n\nCafé rent");
}

fn book(more: &[(&str, &str)]) -> Vec<u8> {
    let chapter = |title: &str| {
        format!(
            r#"<html xmlns="http://www.w3.org/1999/xhtml"><body><h1>{title}</h1><p>About {title}.</p></body></html>"#
        )
    };
    let item = |id: &str| format!(r#"<item id="{id}" href="{id}.xhtml" media-type="application/xhtml+xml"/>"#);
    let package = format!(
        r#"<package xmlns="http://www.idpf.org/2007/opf"><manifest>{}{}</manifest><spine><itemref idref="b"/><itemref idref="a"/></spine></package>"#,
        item("a"),
        item("b")
    );
    let (a, b) = (chapter("Winter"), chapter("Autumn"));
    let parts = [
        ("mimetype", "application/epub+zip"),
        (
            "META-INF/container.xml",
            r#"<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>"#,
        ),
        ("book.opf", &package),
        ("a.xhtml", &a),
        ("b.xhtml", &b),
    ];
    zip(&[&parts, more].concat())
}

#[test]
fn a_book_is_read_in_the_order_of_its_chapters_unless_it_is_copy_protected() {
    assert_eq!(text("year.epub", book(&[])), "Autumn\n\nAbout Autumn.\n\nWinter\n\nAbout Winter.");
    let protected = book(&[("META-INF/encryption.xml", "<a/>"), ("META-INF/rights.xml", "<a/>")]);
    assert_eq!(refusal("year.epub", protected).code(), Cause::Unsupported);
}

#[test]
fn each_slide_is_a_page_with_its_own_notes() {
    let shape = |kind: &str, text: &str| {
        format!(
            r#"<p:sp><p:nvSpPr><p:nvPr><p:ph type="{kind}"/></p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"#
        )
    };
    let series = r#"<ser><tx><v>Rent</v></tx><cat><pt idx="0"><v>Quay</v></pt></cat><val><pt idx="0"><v>4.4000000000000004</v></pt></val></ser>"#;
    let deck = zip(&[
        ("_rels/.rels", &links(&[("officeDocument", "ppt/presentation.xml")])),
        (
            "ppt/presentation.xml",
            &office_xml(
                "p:presentation",
                r#"<p:sldIdLst><p:sldId id="256" r:id="r1"/><p:sldId id="257" r:id="r0"/></p:sldIdLst>"#,
            ),
        ),
        ("ppt/_rels/presentation.xml.rels", &links(&[("slide", "slides/a.xml"), ("slide", "/ppt/slides/b.xml")])),
        (
            "ppt/slides/a.xml",
            &office_xml("p:sld", &(shape("body", "Up a tenth") + &shape("title", "Costs") + r#"<chart r:id="r1"/>"#)),
        ),
        ("ppt/slides/b.xml", &office_xml("p:sld", &(shape("ctrTitle", "Review") + &shape("sldNum", "1")))),
        ("ppt/slides/_rels/a.xml.rels", &links(&[("notesSlide", "../notes.xml"), ("chart", "../chart.xml")])),
        ("ppt/notes.xml", &office_xml("p:notes", &shape("body", "Pause here"))),
        ("ppt/chart.xml", &office_xml("chartSpace", series)),
    ]);
    let extracted = read("review.pptx", deck);
    let pages: Vec<_> = extracted.pages.iter().map(|page| (page.number, &*page.text)).collect();
    assert_eq!(pages, [(Some(1), "Review"), (Some(2), "Costs\n\nUp a tenth\n\n | Rent\nQuay | 4.4\n\nPause here")]);
    assert_eq!(passage_with(&extracted, "tenth").place.as_deref(), Some("Costs"));
}

#[test]
fn opendocument_slides_are_pages_too() {
    let slide = |text: &str| {
        format!(
            "<draw:page><draw:frame><draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame></draw:page>"
        )
    };
    let extracted = read("review.odp", open_document("presentation", &(slide("Review") + &slide("Costs"))));
    assert_eq!((extracted.pages[1].number, &*extracted.pages[1].text), (Some(2), "Costs"));
}
