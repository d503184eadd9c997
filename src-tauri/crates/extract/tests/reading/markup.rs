//! Text that is struck out, deleted, hidden, raised or commented on, in every format that has such text.

use crate::files::{open_document_with, run, word};
use crate::{english, passage_with, read, text};

const AGREED: &str = "The fee is 950 a day.";

fn styled(properties: &str, text: &str) -> String {
    run(text).replace("<w:r>", &format!("<w:r><w:rPr>{properties}</w:rPr>"))
}

fn word_fee(old: &str, styles: &str) -> Vec<u8> {
    word(&format!("<w:p>{}{old}{}</w:p>", run("The fee is "), run("950 a day.")), &[("styles", styles)])
}

fn open_fee(old: &str, style: &str) -> Vec<u8> {
    let styles =
        format!(r#"<style:style style:name="Old" style:family="text"><style:text-properties {style}/></style:style>"#);
    open_document_with("text", &styles, &format!("<text:p>The fee is {old}950 a day.</text:p>"))
}

#[test]
fn a_struck_out_fee_is_left_out_and_the_user_is_told() {
    let by_style = r#"<w:style w:type="character" w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>
        <w:style w:type="character" w:styleId="Older"><w:basedOn w:val="Old"/></w:style>"#;
    let span = r#"<text:span text:style-name="Old">800</text:span>"#;
    let files: [(&str, Vec<u8>); 10] = [
        ("a.docx", word_fee(&styled("<w:strike/>", "800"), "")),
        ("a.docx", word_fee(&styled("<w:dstrike/>", "800"), "")),
        ("a.docx", word_fee(&styled(r#"<w:rStyle w:val="Older"/>"#, "800"), by_style)),
        ("a.odt", open_fee(span, r#"style:text-line-through-style="solid""#)),
        ("a.rtf", r"{\rtf1 The fee is {\strike 800}950 a day.\par}".into()),
        ("a.rtf", r"{\rtf1 The fee is \striked1 800\striked0 950 a day.\par}".into()),
        ("a.html", "<p>The fee is <s>800</s>950 a day.".into()),
        ("a.html", r#"<p>The fee is <span style="text-decoration: line-through">800</span>950 a day."#.into()),
        (
            "a.html",
            "<style>p .old{text-decoration:line-through}</style><p>The fee is <b class=old>800</b>950 a day.".into(),
        ),
        ("a.md", "The fee is ~~800~~ 950 a day.".into()),
    ];
    for (index, (name, file)) in files.into_iter().enumerate() {
        let extracted = read(name, file);
        assert_eq!(extracted.pages[0].text, AGREED, "{index}");
        assert!(english(&extracted.warnings).concat().to_lowercase().contains("struck"), "{index}: {extracted:?}");
    }
}

#[test]
fn a_line_that_is_switched_off_strikes_nothing() {
    let struck = r#"<w:style w:type="character" w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>"#;
    let kept = styled(r#"<w:rStyle w:val="Old"/><w:strike w:val="0"/>"#, "now ");
    assert_eq!(text("a.docx", word_fee(&kept, struck)), "The fee is now 950 a day.");
    let span = r#"<text:span text:style-name="Old">now </text:span>"#;
    assert_eq!(text("a.odt", open_fee(span, r#"style:text-line-through-style="none""#)), "The fee is now 950 a day.");
}

#[test]
fn deleted_and_hidden_text_is_left_out() {
    let span = r#"<text:span text:style-name="Old">800</text:span>"#;
    let deletion = r#"<text:tracked-changes><text:changed-region text:id="c"><text:deletion><text:p>800</text:p></text:deletion></text:changed-region></text:tracked-changes>"#;
    let tracked = format!(r#"{deletion}<text:p>The fee is <text:change text:change-id="c"/>950 a day.</text:p>"#);
    let files: [(&str, Vec<u8>); 10] = [
        ("a.docx", word_fee(&styled("<w:vanish/>", "800"), "")),
        ("a.docx", word_fee(&format!("<w:moveFrom>{}</w:moveFrom>", run("800")), "")),
        ("a.docx", word_fee(&styled(r#"<w:color w:val="000000"/><w:highlight w:val="black"/>"#, "800"), "")),
        ("a.odt", open_fee(span, r#"text:display="none""#)),
        ("a.odt", open_document_with("text", "", &tracked)),
        ("a.rtf", r"{\rtf1 The fee is {\deleted\revauthdel1 800}{\revised 950} a day.\par}".into()),
        ("a.rtf", r"{\rtf1 The fee is {\v 800}950 a day.\par}".into()),
        ("a.html", "<p>The fee is <del>800</del><ins>950</ins> a day.".into()),
        ("a.html", "<p>The fee is <span hidden>800</span>950 a day.".into()),
        ("a.html", "<style>#old{display:none}</style><p>The fee is <span id=old>800</span>950 a day.".into()),
    ];
    for (index, (name, file)) in files.into_iter().enumerate() {
        let text = text(name, file);
        assert!(
            !text.contains("800") && text.starts_with("The fee is") && text.ends_with("950 a day."),
            "{index}: {text}"
        );
    }
}

#[test]
fn a_raised_note_mark_does_not_join_the_amount_before_it() {
    let raised = styled(r#"<w:vertAlign w:val="superscript"/>"#, "1");
    let body = format!("<w:p>{}{raised}{}</w:p>", run("The cap is 500"), run(" euros."));
    let span = r#"<text:span text:style-name="Old">1</text:span>"#;
    let style = r#"<style:style style:name="Old" style:family="text"><style:text-properties style:text-position="super 58%"/></style:style>"#;
    for (name, file) in [
        ("a.docx", word(&body, &[])),
        ("a.odt", open_document_with("text", style, &format!("<text:p>The cap is 500{span} euros.</text:p>"))),
        ("a.rtf", r"{\rtf1 The cap is 500{\super 1} euros.\par}".into()),
        ("a.html", "<p>The cap is 500<sup>1</sup> euros.".into()),
    ] {
        assert_eq!(text(name, file), "The cap is 500¹ euros.", "{name}");
    }
}

#[test]
fn a_comment_stands_apart_with_its_author() {
    let range = format!(
        r#"<w:p>{}<w:commentRangeStart w:id="0"/>{}<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>{}</w:p>"#,
        run("The fee is "),
        run("950"),
        run(" a day.")
    );
    let comment = format!(r#"<w:comment w:id="0" w:author="Reviewer"><w:p>{}</w:p></w:comment>"#, run("Ask for 990."));
    let note = "<office:annotation><dc:creator>Reviewer</dc:creator><text:p>Ask for 990.</text:p></office:annotation>";
    let rich =
        r"{\rtf1 The fee is 950{\*\atnid R}{\*\atnauthor Reviewer}\chatn{\*\annotation Ask for 990.} a day.\par}";
    for (name, file) in
        [("a.docx", word(&range, &[("comments", &comment)])), ("a.odt", open_fee(note, "")), ("a.rtf", rich.into())]
    {
        let extracted = read(name, file);
        let (body, comment) = extracted.pages[0].text.split_once("\n\n").unwrap();
        assert_eq!(body, AGREED, "{name}");
        assert!(
            comment.contains("Comment") && comment.contains("Reviewer") && comment.contains("Ask for 990."),
            "{comment}"
        );
        assert_ne!(passage_with(&extracted, "a day"), passage_with(&extracted, "990"));
    }
}

#[test]
fn a_word_form_shows_its_values_and_ticks() {
    let control = |text: &str| format!("<w:sdt><w:sdtPr/><w:sdtContent>{}</w:sdtContent></w:sdt>", run(text));
    let field = |data: &str, code: &str| {
        format!(
            r#"<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r><w:r><w:instrText>{code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>"#
        )
    };
    let list =
        r#"<w:ddList><w:result w:val="1"/><w:listEntry w:val="Monthly"/><w:listEntry w:val="Yearly"/></w:ddList>"#;
    let lines = [
        run("Client: ") + &control("Harbour Ltd"),
        field("<w:checkBox><w:checked/></w:checkBox>", "FORMCHECKBOX") + &run(" Audit"),
        field(r#"<w:checkBox><w:default w:val="0"/></w:checkBox>"#, "FORMCHECKBOX") + &run(" Payroll"),
        run("Billing: ") + &field(list, "FORMDROPDOWN"),
    ];
    let body = lines.map(|line| format!("<w:p>{line}</w:p>")).concat();
    assert_eq!(text("a.docx", word(&body, &[])), "Client: Harbour Ltd\n\n☒ Audit\n\n☐ Payroll\n\nBilling: Yearly");
}

#[test]
fn a_chunk_of_another_format_is_read_where_it_stands() {
    use crate::files::{links, office_xml, zip};
    let body =
        format!(r#"<w:body><w:p>{}</w:p><w:altChunk r:id="r0"/><w:p>{}</w:p></w:body>"#, run("Before"), run("After"));
    let file = zip(&[
        ("_rels/.rels", &links(&[("officeDocument", "word/document.xml")])),
        ("word/_rels/document.xml.rels", &links(&[("aFChunk", "chunk.html")])),
        ("word/document.xml", &office_xml("w:document", &body)),
        ("word/chunk.html", "<html><p>The fee is 950 a day.</p></html>"),
    ]);
    assert_eq!(text("a.docx", file), format!("Before\n\n{AGREED}\n\nAfter"));
}
